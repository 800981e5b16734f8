//! Scores facts against a question's topics, and leaves out those that answer too little of it.

use super::SearchIndex;
use super::fit;
use super::lexicon::Lexicon;
use super::question::Question;
use super::topic::Topic;

/// The share of a question that some fact must match for there to be an answer at all.
const ANSWERED: f32 = 0.3;
/// That fact must also have a word at least this close to a subject of the question, if it has one.
const ON_SUBJECT: f32 = 0.4;
/// A question weighs no more than this, so that small talk around it does not hide the answer.
const HEAVIEST_QUESTION: f32 = 2.5;
/// In a language with no list, the words that say nothing count against every fact.
const ANSWERED_WITHOUT_LIST: f32 = 0.22;
/// A further result needs this share of the best score, or else to match this share of the
/// question.
const RUNNER_UP: f32 = 0.3;
const MOSTLY_MATCHED: f32 = 0.6;
/// What a fact gains from each further word for a topic, after its best.
const FURTHER_WORD: f32 = 0.25;
/// In subjects.
const NEARLY_AS_FULL: f32 = 0.35;

#[derive(Clone, Copy, Default)]
struct Tally {
    score: f32,
    /// How much of the question it matches. A loose relation adds almost nothing.
    matched: f32,
    on_subject: bool,
    /// How many of its subjects it has, in their own words or in ones as good.
    covered: f32,
    /// For the topic in hand: how well its best term stands for it, and its terms' best and total
    /// scores.
    worth: f32,
    best: f32,
    sum: f32,
}

/// The matches that are allowed, less those that do not fit.
pub(super) fn answers(
    index: &SearchIndex,
    lexicon: &Lexicon,
    question: &Question<'_>,
    is_allowed: impl Fn(usize) -> bool,
) -> Vec<(usize, f32)> {
    let tallies = allowed_tallies(index, question, is_allowed);
    let mut ranked = close_to_best(&tallies, lexicon, &question.topics);
    // Only the English list knows enough things, and a fragment is no word.
    if lexicon.is_english
        && question
            .topics
            .iter()
            .any(|topic| topic.is_subject && topic.weight >= 1.0)
    {
        fit::keep_fitting(index, &question.topics, &mut ranked);
    }
    ranked
}

/// Whoever asks a shop for a blue shirt wants no red one, unless there is no other. Also says
/// whether those have every subject of the question.
pub(super) fn fullest(
    index: &SearchIndex,
    lexicon: &Lexicon,
    question: &Question<'_>,
    is_allowed: impl Fn(usize) -> bool,
) -> (Vec<usize>, bool) {
    let tallies = allowed_tallies(index, question, is_allowed);
    let mut ranked = close_to_best(&tallies, lexicon, &question.topics);
    let covered = |&(at, _): &(usize, f32)| tallies[at].covered;
    let most = ranked.iter().map(covered).fold(0.0, f32::max);
    ranked.retain(|found| covered(found) >= most - NEARLY_AS_FULL);
    let subjects = question.topics.iter().filter(|topic| topic.is_subject);
    let is_whole = most >= subjects.map(|topic| topic.need).sum::<f32>() - NEARLY_AS_FULL;
    (ranked.into_iter().map(|(at, _)| at).collect(), is_whole)
}

fn allowed_tallies(
    index: &SearchIndex,
    question: &Question<'_>,
    is_allowed: impl Fn(usize) -> bool,
) -> Vec<Tally> {
    let mut tallies = tallies(index, &question.topics);
    for (at, tally) in tallies.iter_mut().enumerate() {
        if tally.score > 0.0 && !is_allowed(at) {
            *tally = Tally::default();
        }
    }
    tallies
}

/// Those that match enough of the topics, best first.
pub(super) fn matches(
    index: &SearchIndex,
    lexicon: &Lexicon,
    topics: &[Topic],
) -> Vec<(usize, f32)> {
    close_to_best(&tallies(index, topics), lexicon, topics)
}

fn tallies(index: &SearchIndex, topics: &[Topic]) -> Vec<Tally> {
    let (postings, fact_count) = (&index.postings, index.count);
    let mut tallies = vec![Tally::default(); fact_count];
    let mut holders = Vec::new();
    for topic in topics {
        for &(place, worth) in &topic.matches {
            for posting in postings.holders(place) {
                let Some(tally) = tallies.get_mut(posting.fact()) else {
                    continue;
                };
                if tally.worth == 0.0 {
                    holders.push(posting.fact());
                }
                tally.worth = tally.worth.max(worth);
                tally.best = tally.best.max(worth * posting.weight());
                tally.sum += worth * posting.weight();
            }
        }
        // Rarity is the topic's, not each term's, or a rare synonym would beat the word that was
        // asked for.
        let spread: f32 = holders
            .iter()
            .map(|&fact| tallies[fact].worth.powi(2))
            .sum();
        let rarity = ((fact_count as f32 + 1.0) / (spread.max(1.0) - 0.5)).ln();
        for fact in holders.drain(..) {
            let Tally {
                score,
                matched,
                on_subject,
                covered,
                worth,
                best,
                sum,
            } = tallies[fact];
            let score =
                score + topic.weight * rarity * (best + FURTHER_WORD * (sum - best).min(1.0));
            let matched = matched + topic.need * worth * worth;
            let on_subject = on_subject || topic.is_subject && worth >= ON_SUBJECT;
            tallies[fact] = Tally {
                score,
                matched,
                on_subject,
                covered: covered
                    + if topic.is_subject {
                        topic.need * fit::strength(worth)
                    } else {
                        0.0
                    },
                ..Tally::default()
            };
        }
    }
    tallies
}

fn close_to_best(tallies: &[Tally], lexicon: &Lexicon, topics: &[Topic]) -> Vec<(usize, f32)> {
    let asked = topics
        .iter()
        .map(|topic| topic.need)
        .sum::<f32>()
        .min(HEAVIEST_QUESTION);
    let needed = asked
        * if lexicon.has_list {
            ANSWERED
        } else {
            ANSWERED_WITHOUT_LIST
        };
    let has_subject = topics.iter().any(|topic| topic.is_subject);
    let answers = tallies.iter().filter(|tally| {
        tally.matched >= needed && tally.score > 0.0 && tally.on_subject == has_subject
    });
    let Some(best) = answers.map(|tally| tally.score).reduce(f32::max) else {
        return Vec::new();
    };
    let is_close =
        |tally: &Tally| tally.score >= best * RUNNER_UP || tally.matched >= asked * MOSTLY_MATCHED;
    let close = tallies
        .iter()
        .enumerate()
        .filter(|(_, tally)| is_close(tally));
    let mut ranked: Vec<_> = close.map(|(at, tally)| (at, tally.score)).collect();
    ranked.sort_by(|one, other| other.1.total_cmp(&one.1));
    ranked
}
