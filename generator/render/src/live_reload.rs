//! Makes a preview's pages refresh after a rebuild, and show the message when one fails.

use super::File;
use super::policy::with_script;

const SCRIPT: &str = include_str!("live_reload.js");

/// The policy, widened for the script.
pub(super) fn allowed_by(policy: &str) -> String {
    with_script(policy, SCRIPT)
}

pub(super) fn script() -> String {
    format!("<script>{SCRIPT}</script>\n")
}

pub(super) fn add_to(file: &mut File) {
    if file.path.ends_with(".html") {
        file.bytes.extend(script().bytes());
    }
}
