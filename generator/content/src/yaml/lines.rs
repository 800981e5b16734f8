//! A YAML file as lines, each knowing where its comment starts.

use std::ops::Range;

use anyhow::Result;
use serde_json::Value;

use super::{Node, Yaml};

#[derive(Clone)]
pub(super) struct Line {
    pub(super) text: String,
    /// Where its comment starts.
    pub(super) comment: Option<usize>,
}

pub(super) fn lines_of(text: &str, root: &Node) -> Vec<Line> {
    fn gather(node: &Node, scalars: &mut Vec<Range<usize>>) {
        match &node.value {
            Yaml::List(items) => items.iter().for_each(|item| gather(item, scalars)),
            Yaml::Map(entries) => entries.iter().for_each(|(_, value)| gather(value, scalars)),
            Yaml::Text(_) => scalars.push(node.at.range.clone()),
            Yaml::Empty => {}
        }
    }
    let (mut scalars, mut offset) = (Vec::new(), 0);
    gather(root, &mut scalars);
    let line = |raw: &str| {
        let starts_comment = |&at: &usize| {
            (at == 0 || raw[..at].ends_with([' ', '\t']))
                && !scalars.iter().any(|scalar| scalar.contains(&(offset + at)))
        };
        let comment = raw
            .match_indices('#')
            .map(|(at, _)| at)
            .find(starts_comment);
        offset += raw.len();
        Line {
            text: raw.trim_end_matches(['\r', '\n']).into(),
            comment,
        }
    };
    text.split_inclusive('\n').map(line).collect()
}

impl Line {
    pub(super) fn code(&self) -> &str {
        &self.text[..self.comment.unwrap_or(self.text.len())]
    }

    pub(super) fn indent(&self) -> usize {
        self.text.len() - self.text.trim_start_matches(' ').len()
    }

    pub(super) fn is_filler(&self) -> bool {
        self.code().trim().is_empty()
    }

    pub(super) fn is_item(&self) -> bool {
        self.code().split_whitespace().next() == Some("-")
    }

    /// The key and what follows its colon.
    pub(super) fn entry(&self) -> Option<(&str, &str)> {
        let code = self.code();
        let colon = code.match_indices(':').map(|(at, _)| at).find(|at| {
            code[at + 1..]
                .chars()
                .next()
                .is_none_or(char::is_whitespace)
        })?;
        Some((
            code[..colon].trim().trim_matches(['"', '\'']),
            code[colon + 1..].trim(),
        ))
        .filter(|(key, _)| !key.starts_with(['{', '[', '&']))
    }
}

/// A value in block style.
pub(super) fn render(indent: usize, value: &Value) -> Result<Vec<Line>> {
    let text = serde_saphyr::to_string_with_options(
        value,
        serde_saphyr::ser_options! { compact_list_indent: false },
    )?;
    let json = value.to_string();
    let line = |text: &str| {
        // Our reader takes numbers and dates as text anyway, and people write them bare.
        let bare = text
            .strip_suffix('"')
            .and_then(|rest| rest.rsplit_once('"'))
            .filter(|(before, inside)| {
                let is_figures = (inside.strip_prefix('-').unwrap_or(inside))
                    .starts_with(|c| matches!(c, '1'..='9'))
                    && inside
                        .chars()
                        .all(|c| c.is_ascii_digit() || c == '.' || c == '-');
                is_figures
                    && (before.ends_with(": ") || before.ends_with("- "))
                    && json.contains(&format!("\"{inside}\""))
            });
        let text = bare.map_or(text.into(), |(before, inside)| format!("{before}{inside}"));
        Line {
            text: if text.is_empty() {
                text
            } else {
                format!("{:indent$}{text}", "")
            },
            comment: None,
        }
    };
    Ok(text.lines().map(line).collect())
}
