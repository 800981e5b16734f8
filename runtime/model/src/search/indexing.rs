//! Works out, at build time, how much each term matters to each fact (BM25F).
//!
//! Only arithmetic that IEEE 754 fixes exactly is used, so that every machine builds the same
//! bytes.

use std::cell::RefCell;

use super::Fact;
use super::absence::Sentence;
use super::analyzer::{Token, tokens_by};
use super::lexicon::{Lexicon, Role};
use super::postings::{Posting, Postings};
use super::script::{normalised, runs, without_accents};
use super::term::Term;

/// How soon repeats stop counting.
const SATURATION: f32 = 1.2;
/// What one mention counts for in each field, and how much less in a long one.
const TITLE: f32 = 1.5;
const TITLE_LENGTH_EFFECT: f32 = 0.6;
const TEXT: f32 = 0.5;
const TEXT_LENGTH_EFFECT: f32 = 0.6;
const KEYWORD: f32 = 1.5;
/// What a word that says little adds to a field's length.
const WEAK_LENGTH: f32 = 0.4;

struct Mention<'a> {
    term: Term,
    fact: usize,
    written: &'a str,
    weight: f32,
}

pub(super) fn postings(lexicon: &'static Lexicon, entries: &[(Fact, String)]) -> Postings {
    let entries = entries.iter().take(Posting::MOST_FACTS);
    let texts: Vec<_> = entries
        .map(|(fact, keywords)| [&fact.title, keywords, fact.searched_text()].map(normalised))
        .collect();
    let (mut mentions, mut absences) = (Vec::new(), Vec::new());
    // Keywords have no length effect, so that adding one never weakens another.
    let fields = [
        (TITLE, TITLE_LENGTH_EFFECT),
        (KEYWORD, 0.0),
        (TEXT, TEXT_LENGTH_EFFECT),
    ];
    for (field, (weight, length_effect)) in fields.into_iter().enumerate() {
        let analysed = Vec::from_iter(texts.iter().map(|texts| analyse(lexicon, &texts[field])));
        let lengths: Vec<f32> = analysed.iter().map(|(tokens, _)| length(tokens)).collect();
        let usual_length = (lengths.iter().sum::<f32>() / lengths.len() as f32).max(1.0);
        for (fact, ((tokens, absent), length)) in analysed.into_iter().zip(lengths).enumerate() {
            let weight = weight / (1.0 - length_effect + length_effect * length / usual_length);
            mentions.extend(tokens.iter().map(|token| Mention {
                term: token.term,
                fact,
                written: token.written,
                weight,
            }));
            mentions.extend(absent.iter().map(|&(thing, _)| Mention {
                term: thing.absent(),
                fact,
                written: "",
                weight,
            }));
            absences.extend(
                absent
                    .into_iter()
                    .map(|(thing, is_named)| (fact, thing, is_named)),
            );
        }
    }
    mentions.extend(also_present(&mentions, absences));
    // A stable sort, because the order of a sum decides its last bit.
    mentions.sort_by_key(|mention| (mention.term, mention.fact));
    let mut postings = Postings::default();
    for of_term in mentions.chunk_by(|one, next| one.term == next.term) {
        let holders = of_term
            .chunk_by(|one, next| one.fact == next.fact)
            .map(|in_fact| {
                let count: f32 = in_fact.iter().map(|mention| mention.weight).sum();
                Posting::new(in_fact[0].fact, count / (count + SATURATION))
            });
        let written = of_term
            .iter()
            .map(|mention| mention.written)
            .find(|written| !written.is_empty());
        postings.push(
            of_term[0].term,
            &without_accents(written.unwrap_or_default()),
            holders,
        );
    }
    postings.finished()
}

/// A text's tokens, and each thing that it says is absent, with whether a token names that.
fn analyse<'a>(lexicon: &'static Lexicon, text: &'a str) -> (Vec<Token<'a>>, Vec<(Term, bool)>) {
    let words = Vec::from_iter(runs(text));
    let tokens = tokens_by(lexicon, &words, |word| remembered_term(lexicon, word));
    let stated = Sentence {
        lexicon,
        text,
        words: &words,
        is_question: false,
    }
    .absent();
    let absent = stated
        .iter()
        .map(|absent| (absent.thing, absent.written != absent.mark))
        .collect();
    (tokens, absent)
}

/// For each thing that a fact names more often than it says that it is absent.
fn also_present<'a>(
    mentions: &[Mention<'_>],
    absences: Vec<(usize, Term, bool)>,
) -> Vec<Mention<'a>> {
    let mut surplus = foldhash::HashMap::<_, i32>::default();
    for (fact, thing, is_named) in absences {
        *surplus.entry((fact, thing)).or_default() -= i32::from(is_named);
    }
    if surplus.is_empty() {
        return Vec::new();
    }
    for mention in mentions {
        surplus
            .entry((mention.fact, mention.term))
            .and_modify(|count| *count += 1);
    }
    let both = surplus.into_iter().filter(|(_, count)| *count > 0);
    both.map(|((fact, thing), _)| Mention {
        term: thing.absent_and_present(),
        fact,
        written: "",
        weight: TEXT,
    })
    .collect()
}

/// Businesses use much the same words, and stemming one costs several times as much as looking it
/// up.
fn remembered_term(lexicon: &'static Lexicon, word: &str) -> Term {
    type Terms = foldhash::HashMap<Box<str>, Term>;
    thread_local!(static KNOWN: RefCell<Vec<(&'static Lexicon, Terms)>> = RefCell::default());
    KNOWN.with_borrow_mut(|known| {
        let at = known
            .iter()
            .position(|(own, _)| std::ptr::eq(*own, lexicon))
            .unwrap_or(known.len());
        if at == known.len() {
            known.push((lexicon, Terms::default()));
        }
        let terms = &mut known[at].1;
        terms
            .get(word)
            .copied()
            .unwrap_or_else(|| *terms.entry(word.into()).or_insert(lexicon.term(word)))
    })
}

fn length(tokens: &[Token]) -> f32 {
    tokens
        .iter()
        .map(|token| {
            if token.role == Role::Full {
                1.0
            } else {
                WEAK_LENGTH
            }
        })
        .sum()
}
