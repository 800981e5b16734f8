//! How a content security policy names what it allows.

use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};

/// One inline style or script.
pub(super) fn hash_source(text: &str) -> String {
    format!("'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(text)))
}

pub(super) fn origin(url: &str) -> &str {
    url.match_indices('/')
        .nth(2)
        .map_or(url, |(at, _)| &url[..at])
}

/// A policy, widened for an inline script that fetches from its own origin.
pub(super) fn with_script(policy: &str, script: &str) -> String {
    let widen = |policy: String, (directive, source): (&str, String)| {
        let widened = format!("{directive} {source}");
        match policy.contains(directive) {
            true if policy.contains(&widened) => policy,
            true => policy.replacen(directive, &widened, 1),
            false => format!("{policy}; {widened}"),
        }
    };
    [
        ("script-src", hash_source(script)),
        ("connect-src", "'self'".into()),
    ]
    .into_iter()
    .fold(policy.into(), widen)
}
