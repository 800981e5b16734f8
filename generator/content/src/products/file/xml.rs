//! A Google Merchant feed in RSS or Atom, as the rows that it would have as text.

use std::collections::HashMap;

use anyhow::{Result, bail, ensure};
use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::plain_text::visible;
use crate::sheet::Row;

const MOST_ATTRIBUTES: usize = 200;

/// The header, and then each item, numbered from 1.
pub(super) fn rows(text: &str, most: usize) -> Result<Vec<Row>> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let mut feed = Feed::default();
    // Every feed has these, even one that has no items just now.
    feed.place_of("id").and(feed.place_of("title"))?;
    let read = feed.read(&mut reader, most);
    let before = text
        .get(..reader.buffer_position() as usize)
        .unwrap_or(text);
    read.map_err(|error| match error.downcast_ref::<quick_xml::Error>() {
        Some(error) => anyhow::anyhow!(
            "its XML is broken in line {}: {error}",
            before.lines().count()
        ),
        None => error,
    })?;
    let rows = [feed.headings].into_iter().chain(feed.items).enumerate();
    let row = |(number, cells)| Row {
        number,
        cells,
        has_open_quote: false,
    };
    Ok(rows.map(row).collect())
}

#[derive(Default)]
struct Feed {
    headings: Vec<String>,
    places: HashMap<String, usize>,
    items: Vec<Vec<String>>,
}

impl Feed {
    fn place_of(&mut self, name: &str) -> Result<usize> {
        if !self.places.contains_key(name) {
            ensure!(
                self.headings.len() < MOST_ATTRIBUTES,
                "its items have more than {MOST_ATTRIBUTES} different attributes"
            );
            self.places.insert(name.into(), self.headings.len());
            self.headings.push(name.into());
        }
        Ok(self.places[name])
    }

    fn read(&mut self, reader: &mut Reader<&[u8]>, most: usize) -> Result<()> {
        let (mut depth, mut is_feed) = (0, false);
        loop {
            match reader.read_event()? {
                Event::Start(tag) if matches!(tag.local_name().as_ref(), "item" | "entry") => {
                    ensure!(
                        self.items.len() < most,
                        "it has more than {most} items; split it"
                    );
                    let item = self.read_item(reader)?;
                    self.items.push(item);
                }
                Event::Start(tag) => {
                    is_feed |= matches!(tag.local_name().as_ref(), "rss" | "feed" | "RDF");
                    depth += 1;
                }
                Event::End(_) => depth -= 1,
                Event::Eof if depth > 0 => bail!("it ends before its XML does"),
                Event::Eof if !is_feed => bail!(
                    "it is not an RSS or Atom feed; export a Google Merchant feed, or a CSV file"
                ),
                Event::Eof => return Ok(()),
                _ => {}
            }
        }
    }

    fn read_item(&mut self, reader: &mut Reader<&[u8]>) -> Result<Vec<String>> {
        let mut cells = Vec::new();
        loop {
            match reader.read_event()? {
                Event::Start(tag) => {
                    let at = self.place_of(tag.local_name().as_ref())?;
                    let value = visible(&value_of(&tag, reader)?);
                    cells.resize(cells.len().max(at + 1), String::new());
                    // Google's own element outweighs Atom's of the same name. Of a repeated one, the
                    // first counts.
                    let is_googles = tag.name().prefix().is_some() && at < 2;
                    if cells[at].is_empty() || is_googles {
                        cells[at] = value;
                    }
                }
                Event::End(_) | Event::Eof => return Ok(cells),
                _ => {}
            }
        }
    }
}

/// Its text, with that of any elements in it. The price in `shipping` is so kept from the item's.
fn value_of(tag: &BytesStart<'_>, reader: &mut Reader<&[u8]>) -> Result<String> {
    let mut text = match tag.try_get_attribute("href").ok().flatten() {
        Some(link) => link.normalized_value(XmlVersion::Implicit1_0)?.into_owned(),
        None => String::new(),
    };
    let mut depth = 0;
    loop {
        match reader.read_event()? {
            Event::Text(words) => text += &words.xml10_content(),
            Event::CData(words) => text += &words.xml10_content(),
            Event::GeneralRef(name) => match name.resolve_char_ref()? {
                Some(character) => text.push(character),
                // One of HTML's is read with the rest of the description.
                None => {
                    let name = name.xml10_content();
                    text += &resolve_predefined_entity(&name)
                        .map_or_else(|| format!("&{name};"), String::from);
                }
            },
            Event::Start(_) => depth += 1,
            Event::End(_) if depth > 0 => (depth, text) = (depth - 1, text + " "),
            Event::End(_) => return Ok(text),
            Event::Eof => bail!("it ends before its XML does"),
            _ => {}
        }
    }
}
