//! Why something that was typed cannot be read.

use serde::{Deserialize, Serialize};

/// What is wrong, and how to fix it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Problem {
    /// What is wrong.
    pub message: String,
    /// How to fix it.
    pub help: String,
}

impl Problem {
    /// Pairs the two.
    pub fn new(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            help: help.into(),
        }
    }

    /// For a name that is not among the known ones. It suggests the nearest, or else gives
    /// `otherwise`.
    pub fn unknown<'a>(
        what: &str,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
        otherwise: &str,
    ) -> Self {
        let lowered = name.to_lowercase();
        let likeness = |candidate: &str| {
            let candidate = candidate.to_lowercase();
            let is_part = candidate.len().min(lowered.len()) > 3
                && (candidate.ends_with(&lowered) || lowered.ends_with(&candidate));
            strsim::normalized_damerau_levenshtein(&lowered, &candidate).max(if is_part {
                0.7
            } else {
                0.0
            })
        };
        let scored = known
            .into_iter()
            .filter(|_| name.len() < 100)
            .map(|candidate| (likeness(candidate), candidate));
        let nearest = scored
            .filter(|(score, _)| *score >= 0.6)
            .reduce(|best, next| if next.0 > best.0 { next } else { best });
        let help = nearest.map_or(otherwise.into(), |(_, candidate)| {
            format!("did you mean `{candidate}`?")
        });
        Self::new(format!("unknown {what} `{name}`"), help)
    }

    /// Like [`Problem::unknown`], for a set that is short enough to list.
    pub fn not_one_of(what: &str, name: &str, known: &[&str]) -> Self {
        Self::unknown(
            what,
            name,
            known.iter().copied(),
            &format!("use one of: {}", known.join(", ")),
        )
    }
}
