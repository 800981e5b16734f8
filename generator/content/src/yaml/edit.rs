//! Changes values in a YAML file, and leaves each line that is not concerned as it was typed.
//!
//! A block is cut into its entries by indentation. The result is read back, which catches
//! what that cannot see, such as an alias to a value that changed.

use anyhow::{Result, ensure};
use serde_json::{Map, Value, json};
use shopsign_model::drafts::{EDITABLE_KEYS, as_read};

use super::lines::{Line, lines_of, render};
use super::{Node, read_str};
use crate::diagnostics::Report;

/// The keys by which a list's item is known when the rest of it changes.
const NAMING_KEYS: [&str; 6] = ["name", "question", "date", "from", "title", "label"];

/// An entry of a map or an item of a list, with the comments and blank lines above it.
struct Part<'a> {
    lead: &'a [Line],
    body: &'a [Line],
}

/// The text of the file whose root that is, with `new` as its value.
pub fn rewritten(root: &Node, new: &Value) -> Result<String> {
    let (text, path) = (edited(root, new)?, &root.at.source.path);
    let read_back = read_str(text.clone(), path, &mut Report::default());
    ensure!(
        read_back.is_some_and(|node| as_read(&node.to_json()) == as_read(new)),
        "{path} cannot be edited here without changing something else, as happens with anchors"
    );
    Ok(text)
}

fn edited(root: &Node, new: &Value) -> Result<String> {
    let text = &root.at.source.text;
    let lines = lines_of(text, root);
    let start = lines
        .iter()
        .position(|line| !line.is_filler() && !line.text.starts_with(['%', '-']))
        .unwrap_or(0);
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
    Ok(lines[..start]
        .iter()
        .chain(&body)
        .chain(&lines[end..])
        .flat_map(|line| [&line.text, ending])
        .collect())
}

/// Edits a block part by part, or gives nothing if it must be written anew.
fn edit_block(lines: &[Line], old: &Value, new: &Value) -> Result<Option<Vec<Line>>> {
    let Some(first) = lines.iter().position(|line| !line.is_filler()) else {
        return Ok(None);
    };
    let (indent, is_list) = (lines[first].indent(), lines[first].is_item());
    let starts_part =
        |line: &Line| !line.is_filler() && line.indent() == indent && line.is_item() == is_list;
    let (mut parts, mut gap) = (Vec::new(), &lines[..first]);
    for chunk in lines[first..].chunk_by(|_, next| !starts_part(next)) {
        let (body, after) = chunk.split_at(
            chunk
                .iter()
                .rposition(|line| !line.is_filler())
                .map_or(0, |last| last + 1),
        );
        parts.push(Part {
            lead: std::mem::replace(&mut gap, after),
            body,
        });
    }
    let edited = match (old, new) {
        _ if as_read(new).is_null() => None,
        (Value::Array(old), Value::Array(new)) if is_list && old.len() == parts.len() => {
            Some(edit_list(&parts, indent, old, new)?)
        }
        (Value::Object(_), Value::Object(new)) if !is_list => edit_map(&parts, indent, old, new)?,
        _ => None,
    };
    Ok(edited.map(|edited| [&edited, gap].concat()))
}

fn edit_map(
    parts: &[Part<'_>],
    indent: usize,
    old: &Value,
    new: &Map<String, Value>,
) -> Result<Option<Vec<Line>>> {
    let mut entries: Vec<(&str, Vec<Line>)> = Vec::new();
    for Part { lead, body } in parts {
        let Some((key, rest)) = body[0].entry() else {
            return Ok(None);
        };
        let opens_block = rest.is_empty() || (rest.starts_with('&') && !rest.contains(' '));
        let edited = match new.get(key) {
            _ if as_read(&old[key]) == new.get(key).map(as_read).unwrap_or_default() => {
                [lead, *body].concat()
            }
            None => orphaned(lead),
            Some(value) => {
                match edit_block(if opens_block { &body[1..] } else { &[] }, &old[key], value)? {
                    Some(block) => [lead, &body[..1], &block].concat(),
                    None => [*lead, &replace(body, &json!({ key: value }))?].concat(),
                }
            }
        };
        entries.push((key, edited));
    }
    for (key, value) in new
        .iter()
        .filter(|(key, value)| as_read(&old[key]) != as_read(value))
    {
        if entries.iter().all(|(written, _)| written != key) {
            // A business's new key goes after the one that it follows in the reference.
            let earlier = EDITABLE_KEYS
                .iter()
                .rev()
                .skip_while(|known| *known != key)
                .filter(|_| indent == 0);
            let mut places = earlier
                .filter_map(|known| entries.iter().position(|(written, _)| written == known));
            entries.insert(
                places.next().map_or(entries.len(), |at| at + 1),
                (key, render(indent, &json!({ key: value }))?),
            );
        }
    }
    Ok(Some(
        entries.into_iter().flat_map(|(_, lines)| lines).collect(),
    ))
}

fn edit_list(parts: &[Part<'_>], indent: usize, old: &[Value], new: &[Value]) -> Result<Vec<Line>> {
    let origins = origins(old, new);
    let (mut lines, mut removed) = (
        Vec::new(),
        (0..old.len())
            .filter(|at| !origins.contains(&Some(*at)))
            .peekable(),
    );
    for (item, origin) in new.iter().zip(&origins) {
        while let Some(at) = removed.next_if(|&at| Some(at) < *origin) {
            lines.extend(orphaned(parts[at].lead));
        }
        lines.extend(match *origin {
            Some(at) if as_read(&old[at]) == as_read(item) => {
                [parts[at].lead, parts[at].body].concat()
            }
            Some(at) => [
                parts[at].lead,
                &edit_item(parts[at].body, indent, &old[at], item)?,
            ]
            .concat(),
            None => render(indent, &json!([item]))?,
        });
    }
    Ok(lines
        .into_iter()
        .chain(removed.flat_map(|at| orphaned(parts[at].lead)))
        .collect())
}

/// For each new item, the old one that it is: an equal one, else one of the same name, else a like
/// one in its place.
fn origins(old: &[Value], new: &[Value]) -> Vec<Option<usize>> {
    let [old, new] = [old, new].map(|items| Vec::from_iter(items.iter().map(as_read)));
    let share = |key: &str, from: usize, to: usize| {
        !old[from][key].is_null() && old[from][key] == new[to][key]
    };
    let tests: [&dyn Fn(usize, usize) -> bool; 3] = [
        &|from, to| old[from] == new[to],
        &|from, to| NAMING_KEYS.iter().any(|key| share(key, from, to)),
        &|from, to| {
            from == to
                && old[from]
                    .as_object()
                    .is_some_and(|item| item.keys().any(|key| share(key, from, to)))
        },
    ];
    let (mut origins, mut unclaimed) = (vec![None; new.len()], Vec::from_iter(0..old.len()));
    for is_same in tests {
        for (to, origin) in origins
            .iter_mut()
            .enumerate()
            .filter(|(_, origin)| origin.is_none())
        {
            *origin = unclaimed
                .iter()
                .position(|&from| is_same(from, to))
                .map(|at| unclaimed.remove(at));
        }
    }
    origins
}

/// Comments above a removed part stay, since they may head a whole section.
fn orphaned(lead: &[Line]) -> Vec<Line> {
    if lead.iter().any(|line| line.comment.is_some()) {
        lead.to_vec()
    } else {
        Vec::new()
    }
}

/// With its dash taken away, an item is a block like any other.
fn edit_item(body: &[Line], indent: usize, old: &Value, new: &Value) -> Result<Vec<Line>> {
    let mut block = body.to_vec();
    block[0].text.replace_range(indent..=indent, " ");
    let Some(mut edited) = edit_block(&block, old, new)? else {
        return replace(body, &json!([new]));
    };
    let is_dash_alone = block[0].is_filler();
    if let Some(first) = edited
        .iter_mut()
        .find(|line| (is_dash_alone || !line.is_filler()) && line.indent() > indent)
    {
        first.text.replace_range(indent..=indent, "-");
    }
    Ok(edited)
}

/// Writes a part anew. The comment on its first line stays there, and its other comments go above
/// it.
fn replace(body: &[Line], value: &Value) -> Result<Vec<Line>> {
    let indent = body.first().map_or(0, Line::indent);
    let mut lines = render(indent, value)?;
    if let (
        Some(first),
        Some(
            old @ Line {
                comment: Some(_), ..
            },
        ),
    ) = (lines.first_mut(), body.first())
    {
        first.text += &old.text[old.code().trim_end().len()..];
    }
    let moved = |line: &Line| {
        Some(Line {
            text: format!("{:indent$}{}", "", &line.text[line.comment?..]),
            comment: Some(indent),
        })
    };
    Ok(body.iter().skip(1).filter_map(moved).chain(lines).collect())
}
