//! From a file's bytes to a header and the rows under it.

use anyhow::{Context, Result, bail};

use super::cells::{Line, is_one_of};
use super::columns::{Column, Format, Header};
use super::faults::Faults;
use super::xml;
use crate::diagnostics::{Problem, Severity};
use crate::plain_text::excerpt;
use crate::read::Scalar;
use crate::sheet::{Reader, Row, is_workbook};
use crate::yaml::decode_as;

/// An export has rows for pictures and drafts too.
const READER: Reader = Reader {
    most_rows: 200_000,
    most_mebibytes: 256,
    has_dates: true,
};
const WOOCOMMERCE_TYPES: &str = "simple variable variation grouped external";

/// What a file's bytes are read as, unless a byte-order mark says otherwise.
#[derive(Clone, Copy)]
pub struct Encoding(&'static encoding_rs::Encoding);

impl Default for Encoding {
    fn default() -> Self {
        Self(encoding_rs::UTF_8)
    }
}

impl Scalar for Encoding {
    fn parse(text: &str) -> Result<Self, Problem> {
        let known = encoding_rs::Encoding::for_label_no_replacement(text.as_bytes());
        known
            .map(Self)
            .ok_or_else(|| Problem::not_one_of("encoding", text, &Self::examples()))
    }

    fn examples() -> Vec<&'static str> {
        vec![
            "utf-8",
            "windows-1252",
            "windows-1250",
            "windows-1251",
            "windows-1256",
            "macintosh",
            "shift_jis",
        ]
    }
}

pub(super) struct Table {
    pub(super) header: Header,
    rows: Vec<Row>,
}

impl Table {
    pub(super) fn read(bytes: &[u8], encoding: Encoding, faults: &mut Faults<'_>) -> Option<Self> {
        let table = Self::of(bytes, encoding, faults).map_err(|error| {
            let said = format!("{error}");
            let (message, help) = said.split_once("; ").unwrap_or((&said, "export it again"));
            faults.error_in_file(Problem::new(message, help));
        });
        table.ok()
    }

    fn of(bytes: &[u8], encoding: Encoding, faults: &mut Faults<'_>) -> Result<Self> {
        let (mut rows, mut row_word, mut can_shift) = (Vec::new(), "row", false);
        if is_workbook(bytes)? {
            let mut sheets = READER.workbook(bytes)?.into_iter();
            let is_list = |(_, rows): &(String, Vec<Row>)| {
                Header::find(rows).is_some_and(|it| it.1.known() > 1)
            };
            rows = sheets.find(is_list).map_or(rows, |(_, rows)| rows);
            // Another sheet may as well list what the suppliers charge.
            for (name, _) in sheets.filter(is_list) {
                let message = format!(
                    "only the first sheet of products is read, and not `{}`",
                    excerpt(&name)
                );
                faults.warn_of_file(Problem::new(
                    message,
                    "to publish it, save it as a file of its own",
                ));
            }
        } else {
            let text = match decode_as(bytes, encoding.0) {
                Ok(text) => text,
                Err(problem) => bail!(
                    "{}; save it as CSV UTF-8, or name its encoding, such as windows-1252, in `product_encoding` or with --encoding",
                    problem.message
                ),
            };
            if text.trim_start().starts_with('<') {
                (rows, row_word) = (xml::rows(&text, READER.most_rows)?, "item");
            } else {
                let headings =
                    |start: &[Row]| Header::find(start).map(|(_, header)| header.known());
                (rows, can_shift) = (READER.text(&text, headings)?, true);
            }
        }
        let no_header =
            "no row has a heading such as `name` or `sku`; put the headings above the products";
        let (at, mut header) = Header::find(&rows).context(no_header)?;
        if let Some(heading) = &header.doubled {
            bail!("two columns are headed `{heading}`; rename the one that is not for customers");
        }
        let headings = rows.drain(..=at).next_back().map(|row| row.cells);
        // Sheets that were pasted together repeat their header.
        rows.retain(|row| Some(&row.cells) != headings.as_ref());
        header.row_word = row_word;
        rows.retain(|row| {
            is_whole(
                Line {
                    header: &header,
                    row,
                },
                can_shift,
                faults,
            )
        });
        let table = Self { header, rows };
        if table.is_translated_export() {
            bail!(
                "it seems to be a WooCommerce export, but lacks its English headings; export all columns, \
                 with your WordPress profile's language set to English"
            );
        }
        Ok(table)
    }

    pub(super) fn lines(&self) -> impl Iterator<Item = Line<'_>> + Clone {
        let header = &self.header;
        self.rows.iter().map(move |row| Line { header, row })
    }

    /// As a plain sheet, it would have its drafts published and its variations taken for products.
    fn is_translated_export(&self) -> bool {
        let is_type =
            |cell: &str| is_one_of(cell.split(',').next().unwrap_or(cell), WOOCOMMERCE_TYPES);
        let holds_types = |at: usize| self.lines().all(|line| line.at(at).is_some_and(is_type));
        self.header.format == Format::Plain
            && !self.rows.is_empty()
            && self.header.headings.len() > 10
            && (0..self.header.headings.len()).any(holds_types)
    }
}

/// Only in text can a stray separator shift the cells.
fn is_whole(line: Line<'_>, can_shift: bool, faults: &mut Faults<'_>) -> bool {
    let (cells, width) = (&line.row.cells, line.header.headings.len());
    let is_digits = |at: usize| {
        line.at(at)
            .is_some_and(|cell| cell.bytes().all(|it| it.is_ascii_digit()))
    };
    let is_cut_price = |at: usize| is_digits(at) && is_digits(at + 1) && cells[at + 1].len() == 2;
    let is_shifted = cells.iter().skip(width).any(|cell| !cell.is_empty())
        || (cells.len() > width
            && line
                .header
                .place_of(Column::Price)
                .is_some_and(is_cut_price));
    let problem = if line.row.has_open_quote {
        Problem::new(
            "a quotation mark is not closed",
            "close it, or write it twice",
        )
    } else if can_shift && is_shifted {
        let help = "put quotes around a cell that holds the separator, such as \"11,50\"";
        Problem::new("it has more cells than there are headings", help)
    } else {
        return true;
    };
    faults.in_row(Severity::Error, line, None, problem);
    false
}
