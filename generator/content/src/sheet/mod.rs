//! A spreadsheet's rows as text, for product files and for the importer.

mod csv;
mod xlsx;

use anyhow::{Result, ensure};

const MOST_COLUMNS: usize = 1_000;
/// How many rows may stand above the header.
pub const MOST_TITLE_ROWS: usize = 50;
/// An `.xlsx` file starts so.
pub const WORKBOOK_SIGNATURE: &[u8] = b"PK\x03\x04";
const OLD_OFFICE_SIGNATURE: &[u8] = b"\xd0\xcf\x11\xe0";

/// A row that holds something.
pub struct Row {
    /// From 1, as a spreadsheet or an editor shows it.
    pub number: usize,
    /// Trimmed.
    pub cells: Vec<String>,
    /// If so, it has no cells.
    pub has_open_quote: bool,
}

/// Reads sheets of one kind.
pub struct Reader {
    /// Rows that hold anything, the header among them.
    pub most_rows: usize,
    /// Of a workbook, once it is unpacked.
    pub most_mebibytes: u64,
    /// Whether any column holds dates. If not, a date is what a spreadsheet made of something like
    /// `9-17`, and is read as `#DATE!`.
    pub has_dates: bool,
}

impl Reader {
    fn check_size(&self, rows: usize, columns: usize) -> Result<()> {
        ensure!(
            rows <= self.most_rows,
            "it has more than {} rows; split it",
            self.most_rows
        );
        ensure!(
            columns <= MOST_COLUMNS,
            "it has more than {MOST_COLUMNS} columns"
        );
        Ok(())
    }
}

/// Refuses one of a kind that cannot be read.
pub fn is_workbook(bytes: &[u8]) -> Result<bool> {
    ensure!(
        !bytes.starts_with(OLD_OFFICE_SIGNATURE),
        "it is an old .xls file, or has a password; save it as .xlsx with no password, or as CSV UTF-8"
    );
    Ok(bytes.starts_with(WORKBOOK_SIGNATURE))
}
