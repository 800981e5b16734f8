//! Google Business Profile sheets: `columns` finds the header, and `row` reads the rest.

mod columns;
mod hours;
mod row;

use anyhow::{Context, Result, ensure};
use shopsign_content::sheet::{Reader, Row};

use super::listing::{Findings, Found};
use super::text::{excerpt, folded};
use columns::Header;

const READER: Reader = Reader {
    most_rows: 10_000,
    most_mebibytes: 64,
    has_dates: false,
};
const NO_HEADER: &str = "no row has the heading `Business name`, so this is neither a web page nor a Google Business \
                         Profile sheet with its headings in English";

pub(super) fn read_csv(text: &str) -> Result<Findings> {
    let headings = |start: &[Row]| Header::find(start).map(|(_, header)| header.known());
    finish(read_rows(&READER.text(text, headings)?, "", true))
}

pub(super) fn read_workbook(bytes: &[u8]) -> Result<Findings> {
    let sheets = READER.workbook(bytes)?;
    let (mut findings, mut remarks) = (None::<Findings>, Vec::new());
    for (name, rows) in &sheets {
        let sheet = format!("sheet {}", excerpt(name));
        let prefix = if sheets.len() > 1 {
            format!("{sheet}, ")
        } else {
            String::new()
        };
        match read_rows(rows, &prefix, false) {
            Some(found) => findings.get_or_insert_default().extend(found),
            None => remarks.push((
                sheet,
                Found::Remark("passed over, since it has no `Business name` column".into()),
            )),
        }
    }
    Ok(finish(findings)?.into_iter().chain(remarks).collect())
}

fn finish(findings: Option<Findings>) -> Result<Findings> {
    let findings = findings.context(NO_HEADER)?;
    ensure!(
        findings
            .iter()
            .any(|(_, found)| !matches!(found, Found::Remark(_))),
        "it has headings, but no businesses"
    );
    Ok(findings)
}

/// Nothing if there is no header. Only in text can a stray separator shift the cells.
fn read_rows(rows: &[Row], prefix: &str, can_shift: bool) -> Option<Findings> {
    let (at, header) = Header::find(rows)?;
    let read = |row: &Row| {
        if row.has_open_quote {
            Found::Unreadable("a quotation mark in it is not closed".into())
        } else if can_shift
            && row
                .cells
                .iter()
                .skip(header.width())
                .any(|cell| !cell.is_empty())
        {
            let cause = "it has more cells than there are headings; put quotes around text that holds the separator";
            Found::Unreadable(cause.into())
        } else if let Some(first) = row
            .cells
            .first()
            .filter(|_| header.known() > 2 && is_footer(&row.cells))
        {
            Found::Remark(format!(
                "passed over as a remark or a total: `{}`",
                excerpt(first)
            ))
        } else {
            Found::Business(Box::new(row::read(&header, &row.cells)))
        }
    };
    // Sheets that were pasted together repeat their header.
    let body = rows[at + 1..]
        .iter()
        .filter(|row| row.cells != rows[at].cells);
    Some(
        body.map(|row| (format!("{prefix}row {}", row.number), read(row)))
            .collect(),
    )
}

/// Only its first cell is filled, or it is a row of sums.
fn is_footer(cells: &[String]) -> bool {
    let [first, rest @ ..] = cells else {
        return false;
    };
    let is_total = ["total", "totals", "grandtotal", "sum"].contains(&&*folded(first));
    rest.iter()
        .all(|cell| cell.is_empty() || (is_total && !cell.contains(char::is_alphabetic)))
}
