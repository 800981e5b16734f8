//! Problems in the content, each with its place and a way to fix it.

mod for_programs;
mod text;

use std::collections::HashSet;
use std::ops::{Deref, Range};
use std::sync::Arc;

use serde::{Serialize, Serializer};
pub use shopsign_model::typed::Problem;

/// A file that was read.
#[derive(Clone, Debug)]
pub struct Source {
    /// From the project's root, with forward slashes.
    pub path: String,
    /// Its decoded text.
    pub text: String,
}

/// Some bytes of a [`Source`].
#[derive(Clone, Debug)]
pub struct Location {
    /// The file.
    pub source: Arc<Source>,
    /// The bytes.
    pub range: Range<usize>,
}

impl Location {
    /// A file as a whole, when its text is not at hand.
    pub fn file(path: &str) -> Self {
        Self {
            source: Arc::new(Source {
                path: path.into(),
                text: String::new(),
            }),
            range: 0..0,
        }
    }

    /// The line and column, from 1.
    pub fn position(&self) -> (usize, usize) {
        let before = self.source.text.get(..self.range.start).unwrap_or_default();
        (
            before.matches('\n').count() + 1,
            before
                .rsplit('\n')
                .next()
                .unwrap_or_default()
                .chars()
                .count()
                + 1,
        )
    }

    /// `PATH:LINE`.
    pub fn describe(&self) -> String {
        format!("{}:{}", self.source.path, self.position().0)
    }
}

/// A value that remembers where it was written.
#[derive(Clone, Debug)]
pub struct Located<T> {
    /// The value.
    pub value: T,
    /// Its place.
    pub at: Location,
}

impl<T> Deref for Located<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T: Serialize> Serialize for Located<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.value.serialize(serializer)
    }
}

/// Whether a problem stops the build.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    /// It does.
    Error,
    /// It does not.
    Warning,
    /// Nothing is wrong, but the author should know. Only `check` gives these.
    Note,
}

/// A problem in a place.
#[derive(Debug)]
pub struct Diagnostic {
    /// Whether it stops the build.
    pub severity: Severity,
    /// What is wrong.
    pub problem: Problem,
    /// Where.
    pub at: Location,
}

/// All that one run found.
#[derive(Debug, Default)]
pub struct Report(pub Vec<Diagnostic>);

impl Report {
    /// Adds a problem that stops the build.
    pub fn error(&mut self, at: &Location, problem: Problem) {
        self.0.push(Diagnostic {
            severity: Severity::Error,
            problem,
            at: at.clone(),
        });
    }

    /// Adds a problem that does not.
    pub fn warn(&mut self, at: &Location, problem: Problem) {
        self.0.push(Diagnostic {
            severity: Severity::Warning,
            problem,
            at: at.clone(),
        });
    }

    /// Adds something that the author should know.
    pub fn note(&mut self, at: &Location, problem: Problem) {
        self.0.push(Diagnostic {
            severity: Severity::Note,
            problem,
            at: at.clone(),
        });
    }

    /// The value, or nothing once its problem is noted.
    pub fn ok<T>(&mut self, at: &Location, result: Result<T, Problem>) -> Option<T> {
        result.map_err(|problem| self.error(at, problem)).ok()
    }

    /// How many have that severity.
    pub fn count(&self, severity: Severity) -> usize {
        self.0
            .iter()
            .filter(|diagnostic| diagnostic.severity == severity)
            .count()
    }

    /// Says whose file that is, in each problem that lies in the defaults above it.
    pub(crate) fn name_heir(&mut self, path: &str) {
        for found in self.0.iter_mut().filter(|it| it.at.source.path != path) {
            found.problem.help += &format!(" (inherited by {path})");
        }
    }

    /// Orders by place, and drops the repeats that come from text which several businesses share.
    pub fn tidy(&mut self) {
        let mut seen = HashSet::new();
        self.0.retain(|found| {
            seen.insert((
                found.at.source.path.clone(),
                found.at.range.start,
                found.problem.message.clone(),
            ))
        });
        self.0.sort_by(|a, b| {
            (&a.at.source.path, a.at.range.start).cmp(&(&b.at.source.path, b.at.range.start))
        });
    }
}
