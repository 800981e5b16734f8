//! Makes a stranger's text stay text.

mod html;

pub use html::from_html;

const LONGEST_EXCERPT: usize = 160;

/// Without the characters that cannot be seen, and that could move a cursor, reorder a line or end
/// one.
pub fn visible(text: &str) -> String {
    let shown = |c: char| match c {
        '\n' | '\r' | '\u{b}' | '\u{c}' | '\u{85}' | '\u{2028}' | '\u{2029}' => Some('\n'),
        '\u{200b}'
        | '\u{202a}'..='\u{202e}'
        | '\u{2066}'..='\u{2069}'
        | '\u{feff}'
        | '\u{fffe}'
        | '\u{ffff}' => None,
        _ if c.is_whitespace() => Some(' '),
        _ => Some(c).filter(|c| !c.is_control()),
    };
    text.chars()
        .filter_map(shown)
        .collect::<String>()
        .trim()
        .into()
}

/// With single spaces, and no line break.
pub fn one_line(text: &str) -> String {
    visible(text)
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}

/// The lines that hold anything.
pub fn lines(text: &str) -> Vec<String> {
    visible(text)
        .lines()
        .map(one_line)
        .filter(|line| !line.is_empty())
        .collect()
}

/// One line of at most `most` characters.
pub fn shortened(text: &str, most: usize) -> String {
    let line = one_line(text);
    if line.chars().count() <= most {
        line
    } else {
        line.chars().take(most - 1).chain(['…']).collect()
    }
}

/// Enough to recognise it by in a message.
pub fn excerpt(text: &str) -> String {
    shortened(text, LONGEST_EXCERPT)
}

/// Only the letters and digits, so that two spellings can be compared.
pub fn folded(text: &str) -> String {
    let ascii = deunicode::deunicode_with_tofu(text, "")
        .to_lowercase()
        .replace('&', "and");
    ascii.chars().filter(char::is_ascii_alphanumeric).collect()
}

/// Whether it is what people and programs put where they have no value. `NA` is not, since it is
/// Namibia.
pub fn is_placeholder(text: &str) -> bool {
    [
        "-",
        "--",
        "–",
        "—",
        "n/a",
        "#n/a",
        "null",
        "none",
        "undefined",
    ]
    .iter()
    .any(|word| text.eq_ignore_ascii_case(word))
}

/// Markdown that shows the text as it is: each line is a paragraph, or an item if it has a bullet.
pub fn markdown(text: &str) -> String {
    let (mut result, mut is_in_list) = (String::new(), false);
    for line in lines(text) {
        let item = ["- ", "* ", "• "]
            .iter()
            .find_map(|bullet| line.strip_prefix(bullet));
        if !result.is_empty() {
            result += if is_in_list && item.is_some() {
                "\n"
            } else {
                "\n\n"
            };
        }
        is_in_list = item.is_some();
        result += if is_in_list { "- " } else { "" };
        result += &escaped(item.unwrap_or(&line));
    }
    result
}

fn escaped(line: &str) -> String {
    let mut result = String::with_capacity(line.len());
    for (at, c) in line.char_indices() {
        let (before, after) = (&line[..at], &line[at + c.len_utf8()..]);
        let is_markup = match c {
            '\\' | '*' | '`' | '[' | '<' => true,
            '_' => {
                !(before.ends_with(char::is_alphanumeric)
                    && after.starts_with(char::is_alphanumeric))
            }
            '&' => starts_entity(after),
            '#' | '>' | '~' | '-' => at == 0,
            _ => false,
        };
        result.extend(is_markup.then_some('\\').into_iter().chain([c]));
    }
    result
}

/// Whether the text after an `&` makes it an HTML entity.
fn starts_entity(after: &str) -> bool {
    let name = after.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '#');
    name.len() < after.len() && name.starts_with(';')
}
