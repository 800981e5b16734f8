//! From a listing to the text of its file. The content's own reader is the judge: whatever it
//! refuses becomes a comment with its message, and the rest is read again until nothing is refused.

mod contact;
mod document;
mod entry;
mod keys;
mod request;
mod services;

use anyhow::{Result, ensure};
use serde_json::Value;
use shopsign_content::diagnostics::{Diagnostic, Report, Severity};
use shopsign_content::yaml::{self, LARGEST_FILE};

use super::identity::FINGERPRINT_KEY;
use super::listing::explained;
use super::text::{excerpt, shortened};
use crate::target::Target;
use document::Document;

pub(super) use request::Request;

/// Starts the comment that says where a file came from.
pub(super) const ORIGIN: &str = "Imported from ";
const SCHEMA: &str = "business.schema.json";
const LONGEST_MESSAGE: usize = 600;

pub(super) struct Draft {
    pub(super) text: String,
    /// The comments in it that a person should act on.
    pub(super) notes: Vec<String>,
    /// What a reader finds in it, of what the source says.
    pub(super) keys: Value,
    /// The keys of which something is only a comment.
    pub(super) left_out: Vec<String>,
}

pub(super) fn write(request: &Request<'_>, target: &Target) -> Result<Draft> {
    let mut heading = Vec::new();
    if target.root.join("content").join(SCHEMA).is_file() {
        let up = "../".repeat(request.path.matches('/').count() - 1);
        heading.push(format!("yaml-language-server: $schema={up}{SCHEMA}"));
    }
    heading.push(format!("{ORIGIN}{}", excerpt(request.origin)));
    let mut top = keys::of(request, target);
    loop {
        let document = Document::of(&heading, &top);
        let report =
            target
                .inventory
                .check(&target.root, request.path, request.slug, &document.text);
        let route = |found: &Diagnostic| {
            document
                .route_to(found.at.range.start)
                .filter(|_| found.at.source.path == request.path)
        };
        let errors: Vec<_> = report
            .0
            .iter()
            .filter(|found| found.severity == Severity::Error)
            .collect();
        // Warnings wait until the errors are gone, since they may be about what is then left out.
        let Some(first) = errors.first() else {
            for (found, route) in report
                .0
                .iter()
                .filter_map(|found| Some((found, route(found)?)))
            {
                top.warn(route, &message(found, request.path));
            }
            let Document { text, notes, .. } = Document::of(&heading, &top);
            ensure!(
                text.len() as u64 <= LARGEST_FILE,
                "its file would be over 1 MiB"
            );
            let read = yaml::read_str(text.clone(), request.path, &mut Report::default());
            let mut keys = read.map(|node| node.to_json()).unwrap_or_default();
            if let Value::Object(keys) = &mut keys {
                keys.retain(|key, _| key != "draft" && key != FINGERPRINT_KEY);
            }
            let left_out = top.children.iter().filter(|entry| entry.has_comment());
            return Ok(Draft {
                keys,
                left_out: left_out.map(|entry| entry.key.clone()).collect(),
                text,
                notes,
            });
        };
        let mut has_changed = false;
        for found in &errors {
            let why = message(found, request.path);
            has_changed |= route(found).is_some_and(|route| top.refuse(route, &why));
            ensure!(!top.is_comment, "its name cannot be used: {why}");
        }
        ensure!(
            has_changed,
            "{}: {}",
            first.at.source.path,
            message(first, request.path)
        );
    }
}

/// Without the numbers of lines in this file, which each new comment moves.
fn message(found: &Diagnostic, path: &str) -> String {
    let text = explained(&found.problem);
    let text = match text.split_once(&format!("{path}:")) {
        Some((before, after)) => {
            format!(
                "{before}an earlier line{}",
                after.trim_start_matches(|c: char| c.is_ascii_digit())
            )
        }
        None => text,
    };
    shortened(&text, LONGEST_MESSAGE)
}
