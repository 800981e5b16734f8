//! Plain text from strings in JSON-LD and in sheets, which often hold HTML entities and tags.

use scraper::{Html, Node};

use super::{lines, starts_entity};

const BLOCKS: [&str; 15] = [
    "p", "br", "div", "ul", "ol", "li", "h1", "h2", "h3", "h4", "h5", "h6", "tr", "table", "hr",
];
const OTHER_TAGS: [&str; 22] = [
    "a",
    "b",
    "i",
    "u",
    "em",
    "strong",
    "span",
    "sup",
    "img",
    "font",
    "script",
    "style",
    "meta",
    "link",
    "iframe",
    "video",
    "section",
    "article",
    "blockquote",
    "small",
    "center",
    "figure",
];

/// Each block is a line. Text with no HTML in it stays as it is.
pub fn from_html(text: &str) -> String {
    // Twice, since a page's generator often escapes what its editor has escaped already.
    lines(&decoded(&decoded(text))).join("\n")
}

fn decoded(text: &str) -> String {
    let has_tags = text.split('<').skip(1).any(starts_tag);
    if !has_tags && !text.split('&').skip(1).any(starts_entity) {
        return text.into();
    }
    // HTML would also decode the `&copy` of `?a=1&copy=2`, and drop the `<ann@example.com>` of
    // plain text.
    let mut html = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        match c {
            '&' if !starts_entity(&text[at + 1..]) => html += "&amp;",
            '<' if !has_tags => html += "&lt;",
            _ => html.push(c),
        }
    }
    words(&Html::parse_fragment(&html))
}

fn starts_tag(after: &str) -> bool {
    let Some((name, _)) = after
        .split_once('>')
        .and(after.split_once([' ', '>', '/', '\n']))
    else {
        return false;
    };
    BLOCKS
        .iter()
        .chain(&OTHER_TAGS)
        .any(|tag| name.eq_ignore_ascii_case(tag))
}

/// Each block is a line, and a link's address follows its text.
fn words(html: &Html) -> String {
    let is_one_of = |node: &Node, names: &[&str]| {
        node.as_element()
            .is_some_and(|tag| names.contains(&tag.name()))
    };
    let (mut text, mut open_link) = (String::new(), None);
    for node in html.tree.root().descendants() {
        let follows_block = node
            .prev_sibling()
            .is_some_and(|before| is_one_of(before.value(), &BLOCKS));
        if (follows_block || is_one_of(node.value(), &BLOCKS)) && !text.ends_with("\n- ") {
            text.push('\n');
        }
        match node.value() {
            Node::Text(_)
                if node
                    .parent()
                    .is_some_and(|tag| is_one_of(tag.value(), &["script", "style"])) => {}
            Node::Text(words) => text += words,
            Node::Element(tag) if tag.name() == "li" => text += "- ",
            Node::Element(tag) if tag.name() == "td" => text.push(' '),
            Node::Element(tag) if tag.name() == "a" => {
                let url = tag
                    .attr("href")
                    .filter(|url| url.starts_with("https://") || url.starts_with("http://"));
                open_link = url.zip(node.descendants().last().map(|last| last.id()));
            }
            _ => {}
        }
        if let Some((url, _)) = open_link
            .take_if(|(_, last)| *last == node.id())
            .filter(|(url, _)| !text.ends_with(url))
        {
            text += &format!(" ({url})");
        }
    }
    text
}
