//! Turns text into terms, in the same way for a fact and for a question.

use super::lexicon::{Lexicon, Role};
use super::script::{Script, clusters, is_spaced, runs};
use super::term::Term;

/// No word is longer, and stemming has no bound of its own.
const LONGEST_WORD_BYTES: usize = 96;
const LONGEST_LISTED_CLUSTERS: usize = 8;

pub(super) struct Token<'a> {
    pub(super) term: Term,
    /// Empty for a phrase or a fragment, in which no typo is looked for.
    pub(super) written: &'a str,
    pub(super) role: Role,
    /// The first and the last of the text's words that it stands for.
    pub(super) words: (usize, usize),
}

/// What a word is, wherever it stands.
#[derive(Clone, Copy)]
pub(super) struct Word {
    /// Nothing for a stop word.
    meaning: Option<(Term, Role)>,
    starts_phrase: bool,
}

impl Word {
    /// Nothing for a run in a script without spaces.
    pub(super) fn of(lexicon: &Lexicon, written: &str) -> Option<Self> {
        is_spaced(written).then_some(())?;
        let listed = lexicon.written_role(Term::of(written));
        let counts = listed != Some(Role::Stop) && written.len() <= LONGEST_WORD_BYTES;
        let term = counts.then(|| lexicon.term(written));
        let role = |term| listed.or(lexicon.stem_role(term)).unwrap_or(Role::Full);
        Some(Self {
            meaning: term.map(|term| (term, role(term))),
            starts_phrase: lexicon.starts_phrase(written),
        })
    }
}

/// The terms of normalised text, without its stop words.
pub(super) fn tokens<'a>(lexicon: &Lexicon, text: &'a str) -> Vec<Token<'a>> {
    tokens_by(lexicon, &Vec::from_iter(runs(text)), |run| {
        Word::of(lexicon, run)
    })
}

/// The same for its runs, where `word_of` gives what [`Word::of`] does.
pub(super) fn tokens_by<'a>(
    lexicon: &Lexicon,
    runs: &[&'a str],
    mut word_of: impl FnMut(&str) -> Option<Word>,
) -> Vec<Token<'a>> {
    let mut tokens = Vec::with_capacity(runs.len());
    let mut phrase_end = 0;
    for (at, &written) in runs.iter().enumerate() {
        let Some(word) = word_of(written) else {
            add_unspaced(lexicon, (at, written), &mut tokens);
            continue;
        };
        if word.starts_phrase
            && let Some((term, length)) = lexicon.phrase(&runs[at..])
            && at + length > phrase_end
        {
            tokens.push(Token {
                term,
                written: "",
                role: Role::Full,
                words: (at, at + length - 1),
            });
            phrase_end = at + length;
        }
        if let Some((term, role)) = word.meaning {
            tokens.push(Token {
                term,
                written,
                words: (at, at),
                role: if at < phrase_end {
                    role.min(Role::Weak)
                } else {
                    role
                },
            });
        }
    }
    tokens
}

/// Takes the listed words whole, and covers the rest with overlapping pairs, which needs no
/// dictionary.
fn add_unspaced(lexicon: &Lexicon, (place, run): (usize, &str), tokens: &mut Vec<Token<'_>>) {
    let clusters: Vec<_> = clusters(run).collect();
    let mut add = |term, role| {
        tokens.push(Token {
            term,
            written: "",
            role,
            words: (place, place),
        })
    };
    let (mut word_end, mut word_role) = (0, Role::Stop);
    let mut before: Option<(Term, Script, Role)> = None;
    for (at, &(cluster, script)) in clusters.iter().enumerate() {
        if at >= word_end
            && let Some((term, length, role)) = listed_word(lexicon, &clusters[at..])
        {
            (word_end, word_role) = (at + length, role);
            if role != Role::Stop {
                add(term, role);
            }
        }
        let role = match script {
            _ if at < word_end && word_role == Role::Stop => Role::Stop,
            _ if at < word_end => Role::Faint,
            // Hiragana mostly spells grammar.
            Script::Hiragana => Role::Faint,
            _ => Role::Fragment,
        };
        let alone = Term::of(cluster);
        if role != Role::Stop && (script == Script::Han || clusters.len() == 1) {
            add(
                alone,
                if role == Role::Fragment {
                    Role::Weak
                } else {
                    role
                },
            );
        }
        match before.filter(|&(_, script_before, _)| script_before == script) {
            Some((_, _, Role::Stop)) if role == Role::Stop => {}
            Some((first, _, Role::Fragment)) if role == Role::Fragment => {
                add(first.followed_by(cluster), role)
            }
            Some((first, ..)) => add(first.followed_by(cluster), Role::Faint),
            None => {}
        }
        before = Some((alone, script, role));
    }
}

fn listed_word(lexicon: &Lexicon, clusters: &[(&str, Script)]) -> Option<(Term, usize, Role)> {
    let (mut so_far, mut longest) = (Term::EMPTY, None);
    for (at, (cluster, _)) in clusters.iter().take(LONGEST_LISTED_CLUSTERS).enumerate() {
        so_far = so_far.followed_by(cluster);
        longest = lexicon
            .written_role(so_far)
            .map(|role| (so_far, at + 1, role))
            .or(longest);
    }
    longest
}
