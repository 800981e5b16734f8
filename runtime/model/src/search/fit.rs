//! Whether a fact is about what an English question asks, and does not just share a word with it.
//!
//! What the fact matches is weighed against what it leaves out. "Hair extensions" is not answered
//! by a haircut, while "a designated smoking area" is by the rule on smoking. docs/search.md says
//! on which questions the weights were chosen.

use super::SearchIndex;
use super::topic::{Sort, Topic};

/// A fact answers if it fits so well. Those beside it need only half the fit of the best.
const ENOUGH: f32 = 0.7;
const BESIDE_THE_BEST: f32 = 0.5;
/// So many of the best matches are tested. Any after them stand or fall with the last.
const MOST_TESTED: usize = 64;

/// A relation counts for nothing up to the first, and in full from the second.
const WORTHLESS: f32 = 0.35;
const AS_GOOD: f32 = 0.7;
/// The weight of a word in a title of the usual length.
const IN_TITLE: f32 = 0.55;
/// What every fact is taken to lack, so that slight words alone prove little.
const LEAST_LACK: f32 = 0.3;

/// What it adds for a fact to have a topic, and what it costs to lack it.
fn stakes(sort: Sort) -> (f32, f32) {
    match sort {
        Sort::Slight => (0.1, 0.03),
        Sort::Setting => (0.4, 0.1),
        Sort::Activity => (0.8, 0.2),
        Sort::Thing => (1.0, 1.0),
        Sort::Other => (0.9, 0.19),
        Sort::Unknown => (0.9, 0.75),
    }
}

/// How far a term of that worth stands for its topic, from 0 to 1.
pub(super) fn strength(worth: f32) -> f32 {
    ((worth - WORTHLESS) / (AS_GOOD - WORTHLESS)).clamp(0.0, 1.0)
}

/// How well a fact has a topic.
#[derive(Clone, Copy, Default)]
struct Hold {
    /// What its best term is worth as the topic.
    worth: f32,
    /// How much that matters to it: most in a short title, and least in a long text.
    weight: f32,
    /// How many facts have that term.
    holders: usize,
}

impl Hold {
    fn of(index: &SearchIndex, topic: &Topic, fact: usize) -> Self {
        let of_term = |&(place, worth): &(usize, f32)| {
            let holders = index.postings.holders(place);
            let posting = holders[holders
                .binary_search_by_key(&fact, |posting| posting.fact())
                .ok()?];
            Some(Self {
                worth,
                weight: posting.weight(),
                holders: holders.len(),
            })
        };
        let rank = |hold: &Self| hold.worth + 0.6 * hold.weight;
        let holds = topic.matches.iter().filter_map(of_term);
        holds
            .max_by(|one, other| rank(one).total_cmp(&rank(other)))
            .unwrap_or_default()
    }

    /// From 0 to 1.
    fn strength(self) -> f32 {
        strength(self.worth)
    }

    /// How far the fact is about it, more than others are.
    fn prominence(self) -> f32 {
        (self.weight / IN_TITLE).powf(0.7) * (self.holders.max(1) as f32).powf(-0.1)
    }
}

/// Leaves those of the ranked facts that answer.
pub(super) fn keep_fitting(index: &SearchIndex, topics: &[Topic], ranked: &mut Vec<(usize, f32)>) {
    let tested = ranked.iter().take(MOST_TESTED);
    let fits = Vec::from_iter(tested.map(|&(fact, _)| fit(index, topics, fact)));
    let best = fits.iter().copied().fold(0.0, f32::max);
    let least = (best * BESIDE_THE_BEST).min(ENOUGH);
    let mut each = fits.iter().chain(fits.last().into_iter().cycle());
    ranked.retain(|_| best >= ENOUGH && each.next().is_some_and(|&fit| fit >= least));
}

fn fit(index: &SearchIndex, topics: &[Topic], fact: usize) -> f32 {
    let holds = Vec::from_iter(topics.iter().map(|topic| Hold::of(index, topic, fact)));
    let is_held = |neighbour: Option<usize>| neighbour.is_some_and(|at| holds[at].strength() > 0.5);
    let (mut gain, mut lack) = (0.0, LEAST_LACK);
    for (topic, hold) in topics.iter().zip(&holds) {
        let (if_held, if_lacked) = stakes(topic.sort);
        let by_place = match (is_held(topic.before), is_held(topic.after)) {
            // The last word of a compound says what it is.
            (true, _) if topic.after.is_none() => 2.0,
            (true, _) | (_, true) => 1.4,
            // Apart, it is often the circumstance: "my shower is clogged".
            _ if topics.len() > 3 => 0.55,
            _ => 0.7,
        };
        // The business has it, so another result may tell of it.
        let elsewhere = if topic.is_elsewhere { 0.5 } else { 1.0 };
        let alternative = if topic.is_alternative { 0.2 } else { 1.0 };
        gain += if_held * hold.strength() * hold.prominence();
        lack += if_lacked * (1.0 - hold.strength()) * by_place * elsewhere * alternative;
    }
    gain / lack
}
