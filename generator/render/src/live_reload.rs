//! Makes a preview's pages refresh after a rebuild, and show the message when one fails.

use super::File;
use super::policy::hash_source;

const SCRIPT: &str = include_str!("live_reload.js");

/// The policy, widened for the script.
pub(super) fn allowed_by(policy: &str) -> String {
    let widen =
        |policy: String, (directive, source): (&str, String)| match policy.contains(directive) {
            true => policy.replacen(directive, &format!("{directive} {source}"), 1),
            false => format!("{policy}; {directive} {source}"),
        };
    [
        ("script-src", hash_source(SCRIPT)),
        ("connect-src", "'self'".into()),
    ]
    .into_iter()
    .fold(policy.into(), widen)
}

pub(super) fn script() -> String {
    format!("<script>{SCRIPT}</script>\n")
}

pub(super) fn add_to(file: &mut File) {
    if file.path.ends_with(".html") {
        file.bytes.extend(script().bytes());
    }
}
