//! An audit's findings, and what is asserted of them.

use serde_json::Value;

use crate::fixture::{Run, shopsign};

pub(super) struct Report(pub(super) Value);

impl Report {
    #[track_caller]
    pub(super) fn of(arguments: &[&str]) -> Self {
        let run = Run::of(
            shopsign()
                .args(["audit", "--format", "json"])
                .args(arguments),
        );
        let report =
            Self(serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{}", run.stderr)));
        run.exits(if report.with("fail").is_empty() { 0 } else { 1 });
        report
    }

    pub(super) fn lines(&self) -> impl Iterator<Item = &Value> {
        self.0["checks"].as_array().unwrap().iter()
    }

    pub(super) fn with(&self, status: &str) -> Vec<&str> {
        let lines = self.lines().filter(|line| line["status"] == status);
        lines.map(|line| line["check"].as_str().unwrap()).collect()
    }

    #[track_caller]
    pub(super) fn is_clean(&self) -> &Self {
        assert!(
            self.with("fail").is_empty() && self.with("warning").is_empty(),
            "{:#}",
            self.0
        );
        assert!(self.with("pass").contains(&"one endpoint"), "{:#}", self.0);
        self
    }

    /// That check has that problem and a fix, and no other check fails.
    #[track_caller]
    pub(super) fn blames(&self, status: &str, check: &str, words: &str) {
        let is_it = |line: &Value| {
            line["check"] == check
                && line["status"] == status
                && line["message"].as_str().unwrap().contains(words)
        };
        assert!(
            self.lines()
                .any(|line| is_it(line) && line["fix"].is_string()),
            "no {check}: {words}\n{:#}",
            self.0
        );
        assert!(
            self.with("fail")
                .iter()
                .all(|failed| *failed == check && status == "fail"),
            "{:#}",
            self.0
        );
    }
}
