//! Finds the special days in a finished text, however the theme has laid it out.

use std::ops::Range;

use jiff::civil::Date;
use shopsign_model::manifest::Lapsing;

use super::hours_text::Row;

/// The line of each row that has a last day, where rows stand in their order on lines of their own.
pub(super) fn lines<'a>(
    text: &str,
    rows: impl Iterator<Item = &'a Row>,
) -> Vec<(Date, Range<usize>)> {
    let (mut found, mut from) = (Vec::new(), 0);
    for (row, last_day) in rows.filter_map(|row| Some((row, row.last_day?))) {
        let line_at = |at: usize| {
            let start = text[..at].rfind('\n').map_or(0, |end| end + 1);
            start
                ..text[at..]
                    .find('\n')
                    .map_or(text.len(), |length| at + length + 1)
        };
        let mut mentions = text[from..]
            .match_indices(&row.days)
            .map(|(at, _)| line_at(from + at));
        if let Some(line) = mentions.find(|line| is_only(&text[line.clone()], row)) {
            from = line.end;
            found.push((last_day, line));
        }
    }
    found
}

/// A line that says anything else must stay.
fn is_only(line: &str, row: &Row) -> bool {
    let said = [&row.days, &row.times].into_iter().chain(&row.note);
    let rest = said.fold(line.to_owned(), |rest, part| rest.replacen(part, "", 1));
    line.contains(&row.times) && !rest.contains(char::is_alphanumeric)
}

/// For a text, and the same rendered with no special days. What they differ in goes with the last.
pub(super) fn with_heading(
    text: &str,
    without: &str,
    mut lines: Vec<(Date, Range<usize>)>,
    last_day: Date,
) -> Lapsing {
    let start = text
        .bytes()
        .zip(without.bytes())
        .take_while(|(one, other)| one == other)
        .count();
    let length = text.len().saturating_sub(without.len());
    if text.get(start + length..) == without.get(start..) && text.is_char_boundary(start) {
        lines.push((last_day, start..start + length));
    }
    Lapsing::new(lines)
}
