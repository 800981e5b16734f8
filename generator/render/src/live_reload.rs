//! Makes a preview's pages refresh after a rebuild, and show the message when one fails.

use super::policy::with_script;
use super::{File, Site};

const SCRIPT: &str = include_str!("live_reload.js");

/// The policy, widened for the script.
pub(super) fn allowed_by(policy: &str) -> String {
    with_script(policy, SCRIPT)
}

pub(super) fn script() -> String {
    format!("<script>{SCRIPT}</script>\n")
}

/// To each page, if the site is a preview.
pub(super) fn add_to_all(site: &Site<'_>, files: &mut [File]) {
    for file in files
        .iter_mut()
        .filter(|file| site.live_reload && file.path.ends_with(".html"))
    {
        file.bytes.extend(script().bytes());
    }
}
