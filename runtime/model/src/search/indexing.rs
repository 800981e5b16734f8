//! Works out, at build time, how much each term matters to each fact (BM25F).
//!
//! Only arithmetic that IEEE 754 fixes exactly is used, so that every machine builds the same
//! bytes.

use std::cell::RefCell;
use std::collections::BTreeMap;

use super::Fact;
use super::absence::Sentence;
use super::analyzer::{Token, Word, tokens_by};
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
/// Keywords have no length effect, so that adding one never weakens another.
const FIELDS: [(f32, f32); 3] = [
    (TITLE, TITLE_LENGTH_EFFECT),
    (KEYWORD, 0.0),
    (TEXT, TEXT_LENGTH_EFFECT),
];
/// What a word that says little adds to a field's length.
const WEAK_LENGTH: f32 = 0.4;

struct Mention<'a> {
    term: Term,
    fact: usize,
    written: &'a str,
    weight: f32,
}

/// What a text says.
struct Analysed<'a> {
    tokens: Vec<Token<'a>>,
    /// Each thing that it says is absent, with whether a token names that.
    absent: Vec<(Term, bool)>,
    length: f32,
}

/// Businesses use much the same words, and stemming one costs several times as much as looking it
/// up. Each is kept with whether it may tell of an absence.
type Known = foldhash::HashMap<Box<str>, (Option<Word>, bool)>;

thread_local!(static KNOWN: RefCell<Vec<(&'static Lexicon, Known)>> = RefCell::default());

pub(super) fn postings(lexicon: &'static Lexicon, entries: &[(Fact, String)]) -> Postings {
    let entries = entries.iter().take(Posting::MOST_FACTS);
    let texts: Vec<_> = entries
        .map(|(fact, keywords)| [&fact.title, keywords, fact.searched_text()].map(normalised))
        .collect();
    let facts = KNOWN.with_borrow_mut(|all| {
        let at = all.iter().position(|(own, _)| std::ptr::eq(*own, lexicon));
        let at = at.unwrap_or_else(|| {
            all.push((lexicon, Known::default()));
            all.len() - 1
        });
        let mut analyse = |text| analyse(lexicon, text, &mut all[at].1);
        Vec::from_iter(
            texts
                .iter()
                .map(|fields| fields.each_ref().map(|it| analyse(it))),
        )
    });
    let mentions = mentions(&facts);
    // Those of one term keep their order, which decides the last bit of a sum.
    let keys = (0..)
        .zip(&mentions)
        .map(|(at, it): (u64, _)| u64::from(it.term.0) << 32 | at);
    let mut keys = Vec::from_iter(keys);
    keys.sort_unstable();
    let sorted = Vec::from_iter(keys.iter().map(|&key| &mentions[key as u32 as usize]));
    let mut postings = Postings::default();
    for of_term in sorted.chunk_by(|one, next| one.term == next.term) {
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

/// In the order of the facts.
fn mentions<'a>(facts: &[[Analysed<'a>; 3]]) -> Vec<Mention<'a>> {
    let usual_lengths = [0, 1, 2].map(|field| {
        let lengths = facts.iter().map(|fields| fields[field].length);
        (lengths.sum::<f32>() / facts.len() as f32).max(1.0)
    });
    let mut mentions = Vec::with_capacity(facts.iter().flatten().map(|it| it.tokens.len()).sum());
    for (fact, fields) in facts.iter().enumerate() {
        let mention = |term, written, weight| Mention {
            term,
            fact,
            written,
            weight,
        };
        for ((text, (weight, length_effect)), usual_length) in
            fields.iter().zip(FIELDS).zip(usual_lengths)
        {
            let weight =
                weight / (1.0 - length_effect + length_effect * text.length / usual_length);
            mentions.extend(
                text.tokens
                    .iter()
                    .map(|token| mention(token.term, token.written, weight)),
            );
            mentions.extend(
                text.absent
                    .iter()
                    .map(|(thing, _)| mention(thing.absent(), "", weight)),
            );
        }
        mentions.extend(
            also_present(fields).map(|thing| mention(thing.absent_and_present(), "", TEXT)),
        );
    }
    mentions
}

fn analyse<'a>(lexicon: &'static Lexicon, text: &'a str, known: &mut Known) -> Analysed<'a> {
    let mut words = Vec::with_capacity(text.len() / 4);
    words.extend(runs(text));
    let mut may_tell_absence = false;
    let tokens = tokens_by(lexicon, &words, |run| {
        let (word, may_tell) = known.get(run).copied().unwrap_or_else(|| {
            let new = (Word::of(lexicon, run), lexicon.absences.may_be_told_by(run));
            *known.entry(run.into()).or_insert(new)
        });
        may_tell_absence |= may_tell;
        word
    });
    let sentence = Sentence {
        lexicon,
        text,
        words: &words,
        is_question: false,
    };
    let stated = may_tell_absence.then(|| sentence.absent());
    Analysed {
        absent: (stated.iter().flatten())
            .map(|absent| (absent.thing, absent.written != absent.mark))
            .collect(),
        length: length(&tokens),
        tokens,
    }
}

/// The things that a fact names more often than it says that they are absent.
fn also_present(fields: &[Analysed<'_>]) -> impl Iterator<Item = Term> {
    let mut surplus = BTreeMap::<_, i32>::new();
    for &(thing, is_named) in fields.iter().flat_map(|text| &text.absent) {
        *surplus.entry(thing).or_default() -= i32::from(is_named);
    }
    for token in fields.iter().flat_map(|text| &text.tokens) {
        if let Some(count) = surplus.get_mut(&token.term) {
            *count += 1;
        }
    }
    let both = surplus.into_iter().filter(|(_, count)| *count > 0);
    both.map(|(thing, _)| thing)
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
