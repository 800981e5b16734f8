//! The problems of one product file, each with its row and column.

use std::collections::HashMap;

use super::cells::Line;
use super::columns::Column;
use crate::diagnostics::{Diagnostic, Located, Problem, Report, Severity};

/// A column that is wrong in one row is often wrong in thousands.
const MOST_IN_A_COLUMN: usize = 5;

pub(super) struct Faults<'a> {
    file: &'a Located<String>,
    report: &'a mut Report,
    counts: HashMap<(Option<Column>, bool), usize>,
}

impl<'a> Faults<'a> {
    pub(super) fn new(file: &'a Located<String>, report: &'a mut Report) -> Self {
        Self {
            file,
            report,
            counts: HashMap::new(),
        }
    }

    pub(super) fn error_in_file(&mut self, problem: Problem) {
        self.add(Severity::Error, "", problem);
    }

    pub(super) fn warn_of_file(&mut self, problem: Problem) {
        self.add(Severity::Warning, "", problem);
    }

    /// The value, or nothing once the cell's problem is noted.
    pub(super) fn ok<T>(
        &mut self,
        line: Line<'_>,
        column: Column,
        read: Result<T, Problem>,
    ) -> Option<T> {
        read.map_err(|problem| self.in_row(Severity::Error, line, Some(column), problem))
            .ok()
    }

    pub(super) fn warn(&mut self, line: Line<'_>, column: Column, problem: Problem) {
        self.in_row(Severity::Warning, line, Some(column), problem);
    }

    pub(super) fn in_row(
        &mut self,
        severity: Severity,
        line: Line<'_>,
        column: Option<Column>,
        mut problem: Problem,
    ) {
        let count = self
            .counts
            .entry((column, severity == Severity::Error))
            .or_default();
        *count += 1;
        if *count > MOST_IN_A_COLUMN {
            return;
        }
        if *count == MOST_IN_A_COLUMN {
            problem.help += "; further rows like this are not listed";
        }
        let heading = column.and_then(|column| line.header.heading(column));
        let column = heading
            .map(|it| format!(", column `{it}`"))
            .unwrap_or_default();
        let place = format!(", {} {}{column}", line.header.row_word, line.row.number);
        self.add(severity, &place, problem);
    }

    fn add(&mut self, severity: Severity, place: &str, problem: Problem) {
        self.report.0.push(Diagnostic {
            severity,
            problem: Problem {
                message: format!("{}{place}: {}", self.file.value, problem.message),
                ..problem
            },
            at: self.file.at.clone(),
        });
    }
}
