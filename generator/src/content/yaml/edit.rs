//! Changes values in a YAML file, and leaves each line that is not concerned as it was typed.
//!
//! A block is cut into its entries by indentation. The caller reads the result back, which catches what that cannot
//! see, such as an alias to a value that changed.

use std::ops::Range;

use anyhow::Result;
use serde_json::{Map, Value, json};
use shopsign_runtime::drafts::as_read;
use similar::{Algorithm, capture_diff_slices};

use super::{Node, Yaml};

#[derive(Clone)]
struct Line {
    text: String,
    /// Where its comment starts.
    comment: Option<usize>,
}

/// An entry of a map or an item of a list, and the comments and blank lines that follow it.
struct Part<'a> {
    body: &'a [Line],
    gap: &'a [Line],
}

/// The text of the file whose root that is, with `new` as its value.
pub fn rewritten(root: &Node, new: &Value) -> Result<String> {
    let text = &root.at.source.text;
    let lines = lines_of(text, root);
    let start = lines.iter().position(|line| !line.is_filler() && !line.text.starts_with(['%', '-'])).unwrap_or(0);
    let end = lines
        .iter()
        .skip(start)
        .position(|line| matches!(line.code().trim_end(), "..." | "---"))
        .map_or(lines.len(), |at| start + at);
    let body = match edit_block(&lines[start..end], &root.to_json(), new)? {
        Some(edited) => edited,
        None => replace(&lines[start..end], new)?,
    };
    let ending = if text.contains("\r\n") { "\r\n" } else { "\n" };
    Ok(lines[..start].iter().chain(&body).chain(&lines[end..]).flat_map(|line| [&line.text, ending]).collect())
}

fn lines_of(text: &str, root: &Node) -> Vec<Line> {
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
        let comment = raw.match_indices('#').map(|(at, _)| at).find(starts_comment);
        offset += raw.len();
        Line { text: raw.trim_end_matches(['\r', '\n']).into(), comment }
    };
    text.split_inclusive('\n').map(line).collect()
}

impl Line {
    fn code(&self) -> &str {
        &self.text[..self.comment.unwrap_or(self.text.len())]
    }

    fn indent(&self) -> usize {
        self.text.len() - self.text.trim_start_matches(' ').len()
    }

    fn is_filler(&self) -> bool {
        self.code().trim().is_empty()
    }

    fn is_item(&self) -> bool {
        self.code().split_whitespace().next() == Some("-")
    }

    /// The key and what follows its colon.
    fn entry(&self) -> Option<(&str, &str)> {
        let code = self.code();
        let colon = code
            .match_indices(':')
            .map(|(at, _)| at)
            .find(|at| code[at + 1..].chars().next().is_none_or(char::is_whitespace))?;
        Some((code[..colon].trim().trim_matches(['"', '\'']), code[colon + 1..].trim()))
            .filter(|(key, _)| !key.starts_with(['{', '[', '&']))
    }
}

/// Edits a block entry by entry, or gives nothing if it must be written anew.
fn edit_block(lines: &[Line], old: &Value, new: &Value) -> Result<Option<Vec<Line>>> {
    let Some(first) = lines.iter().position(|line| !line.is_filler()) else { return Ok(None) };
    let (indent, is_list) = (lines[first].indent(), lines[first].is_item());
    let starts_part = |line: &Line| !line.is_filler() && line.indent() == indent && line.is_item() == is_list;
    let parts = lines[first..].chunk_by(|_, next| !starts_part(next)).map(|lines| {
        let (body, gap) = lines.split_at(lines.iter().rposition(|line| !line.is_filler()).map_or(0, |last| last + 1));
        Part { body, gap }
    });
    let parts = Vec::from_iter(parts);
    let edited = match (old, new) {
        _ if as_read(new).is_null() => None,
        (Value::Array(old), Value::Array(new)) if is_list && old.len() == parts.len() => {
            Some(edit_list(&parts, indent, old, new)?)
        }
        (Value::Object(_), Value::Object(new)) if !is_list => edit_map(&parts, indent, old, new)?,
        _ => None,
    };
    // What follows the last part belongs to whatever comes next, so additions go before it.
    let last_gap = parts.last().map_or(&[][..], |part| part.gap);
    Ok(edited.map(|edited| [&lines[..first], &edited, last_gap].concat()))
}

fn edit_map(parts: &[Part<'_>], indent: usize, old: &Value, new: &Map<String, Value>) -> Result<Option<Vec<Line>>> {
    let (mut lines, mut written) = (Vec::new(), Vec::new());
    for (at, Part { body, gap }) in parts.iter().enumerate() {
        let Some((key, rest)) = body[0].entry() else { return Ok(None) };
        written.push(key);
        match new.get(key) {
            _ if as_read(&old[key]) == new.get(key).map(as_read).unwrap_or_default() => lines.extend_from_slice(body),
            None => {}
            Some(value) => match edit_block(if rest.is_empty() { &body[1..] } else { &[] }, &old[key], value)? {
                Some(edited) => lines.extend([&body[..1], &edited].concat()),
                None => lines.extend(replace(body, &json!({ key: value }))?),
            },
        }
        lines.extend_from_slice(if at + 1 < parts.len() { gap } else { &[] });
    }
    for (key, value) in
        new.iter().filter(|(key, value)| !written.contains(&key.as_str()) && as_read(&old[key]) != as_read(value))
    {
        lines.extend(render(indent, &json!({ key: value }))?);
    }
    Ok(Some(lines))
}

fn edit_list(parts: &[Part<'_>], indent: usize, old: &[Value], new: &[Value]) -> Result<Vec<Line>> {
    let [before, after] = [old, new].map(|items| {
        let comparable = |item| {
            let mut item = as_read(item);
            item.sort_all_objects();
            item.to_string()
        };
        Vec::from_iter(items.iter().map(comparable))
    });
    let mut lines = Vec::new();
    for step in capture_diff_slices(Algorithm::Myers, &before, &after) {
        let mut coming = step.new_range().peekable();
        for at in step.old_range() {
            // Among fewer items than before, only one that shares a value can be told to be the same.
            let is_counterpart = |&next: &usize| {
                step.old_range().len() == step.new_range().len() || shares_a_value(&old[at], &new[next])
            };
            match coming.next_if(is_counterpart) {
                Some(next) if before[at] == after[next] => lines.extend_from_slice(parts[at].body),
                Some(next) => lines.extend(edit_item(parts[at].body, indent, &old[at], &new[next])?),
                None => {}
            }
            lines.extend_from_slice(if at + 1 < parts.len() { parts[at].gap } else { &[] });
        }
        for next in coming {
            lines.extend(render(indent, &json!([new[next]]))?);
        }
    }
    Ok(lines)
}

fn shares_a_value(old: &Value, new: &Value) -> bool {
    old.as_object().into_iter().flatten().any(|(key, value)| as_read(value) == as_read(&new[key]))
}

/// With its dash taken away, an item is a block like any other.
fn edit_item(body: &[Line], indent: usize, old: &Value, new: &Value) -> Result<Vec<Line>> {
    let mut block = body.to_vec();
    block[0].text.replace_range(indent..=indent, " ");
    let Some(mut edited) = edit_block(&block, old, new)? else { return replace(body, &json!([new])) };
    if let Some(first) = edited.iter_mut().find(|line| !line.is_filler() && line.indent() > indent) {
        first.text.replace_range(indent..=indent, "-");
    }
    Ok(edited)
}

/// Writes a part anew. The comment on its first line stays there, and its other comments go above it.
fn replace(body: &[Line], value: &Value) -> Result<Vec<Line>> {
    let indent = body.first().map_or(0, Line::indent);
    let mut lines = render(indent, value)?;
    if let (Some(first), Some(old @ Line { comment: Some(_), .. })) = (lines.first_mut(), body.first()) {
        first.text += &old.text[old.code().trim_end().len()..];
    }
    let moved = |line: &Line| {
        Some(Line { text: format!("{:indent$}{}", "", &line.text[line.comment?..]), comment: Some(indent) })
    };
    Ok(body.iter().skip(1).filter_map(moved).chain(lines).collect())
}

fn render(indent: usize, value: &Value) -> Result<Vec<Line>> {
    let line = |text: &str| Line {
        text: if text.is_empty() { String::new() } else { format!("{:indent$}{text}", "") },
        comment: None,
    };
    Ok(serde_saphyr::to_string(value)?.lines().map(line).collect())
}
