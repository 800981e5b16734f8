//! Rows from an Excel workbook.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read};

use anyhow::{Context, Result, ensure};
use calamine::{DataRef, Reader as _, SheetType, SheetVisible, Xlsx};
use zip::ZipArchive;

use super::{Reader, Row};
use crate::plain_text::visible;

const DAMAGED: &str =
    "it is damaged, or not an .xlsx workbook; save it again as .xlsx or as CSV UTF-8";

impl Reader {
    /// The name and rows of each visible sheet that holds anything.
    pub fn workbook(&self, bytes: &[u8]) -> Result<Vec<(String, Vec<Row>)>> {
        self.check_expansion(bytes)?;
        let mut workbook = Xlsx::new(Cursor::new(bytes)).context(DAMAGED)?;
        let shown = workbook
            .sheets_metadata()
            .iter()
            .filter(|sheet| sheet.visible == SheetVisible::Visible);
        let names: Vec<String> = shown
            .filter(|sheet| sheet.typ == SheetType::WorkSheet)
            .map(|sheet| sheet.name.clone())
            .collect();
        let (mut sheets, mut earlier_rows, mut weight) = (Vec::new(), 0, 0);
        for name in names {
            let mut rows: BTreeMap<usize, Vec<String>> = BTreeMap::new();
            // Cell by cell, since a whole range would be as large as its farthest cell makes it.
            let mut reader = workbook.worksheet_cells_reader(&name).context(DAMAGED)?;
            while let Some(cell) = reader.next_cell().context(DAMAGED)? {
                let ((row, column), text) = (cell.get_position(), self.text_of(cell.get_value()));
                // Any number of cells can share one long string.
                weight += text.len() as u64;
                let (column, text) = (column as usize, visible(&text));
                self.check_weight(weight)?;
                if text.is_empty() {
                    continue;
                }
                self.check_size(0, column + 1)?;
                let cells = rows.entry(row as usize + 1).or_default();
                cells.resize(cells.len().max(column + 1), String::new());
                cells[column] = text;
                self.check_size(earlier_rows + rows.len(), 0)?;
            }
            earlier_rows += rows.len();
            let rows: Vec<Row> = rows
                .into_iter()
                .map(|(number, cells)| Row {
                    number,
                    cells,
                    has_open_quote: false,
                })
                .collect();
            sheets.extend((!rows.is_empty()).then_some((name, rows)));
        }
        Ok(sheets)
    }

    /// The sizes that an archive declares refuse it at once. They may be false, so it is also unpacked
    /// and measured.
    fn check_expansion(&self, bytes: &[u8]) -> Result<()> {
        let mut archive = ZipArchive::new(Cursor::new(bytes)).context(DAMAGED)?;
        let mut unpacked: u64 = 0;
        for index in 0..archive.len() {
            let part = archive.by_index(index).context(DAMAGED)?;
            self.check_weight(unpacked.saturating_add(part.size()))?;
            unpacked += io::copy(
                &mut part.take((self.most_mebibytes << 20) + 1),
                &mut io::sink(),
            )
            .context(DAMAGED)?;
            self.check_weight(unpacked)?;
        }
        Ok(())
    }

    fn check_weight(&self, bytes: u64) -> Result<()> {
        let most = self.most_mebibytes;
        ensure!(
            bytes <= most << 20,
            "it unpacks to more than {most} MiB; split it, or save it as CSV"
        );
        Ok(())
    }

    fn text_of(&self, value: &DataRef<'_>) -> String {
        match value {
            DataRef::Empty => String::new(),
            DataRef::SharedString(text) => text.to_string(),
            DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
                text.clone()
            }
            DataRef::Int(number) => number.to_string(),
            // A spreadsheet shows 15 digits, and so hides the error of a formula such as 0.1 * 3.
            DataRef::Float(number) => format!("{number:.14e}")
                .parse()
                .unwrap_or(*number)
                .to_string(),
            DataRef::Bool(value) => value.to_string(),
            DataRef::Error(error) => error.to_string(),
            DataRef::DateTime(moment) if self.has_dates => {
                let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
                format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
            }
            DataRef::DateTime(_) => "#DATE!".into(),
        }
    }
}
