//! Finds a business's facts by a customer's words. The generator builds the index; the runtime only looks things up.

mod analyzer;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use analyzer::Analyzer;

/// BM25's usual constants: how soon repeats stop counting, and how much length matters.
const SATURATION: f32 = 1.2;
const LENGTH_EFFECT: f32 = 0.75;
/// A word in a title counts as this many in the text.
const TITLE_WEIGHT: f32 = 2.0;

/// One answer that a search can give.
#[derive(Debug, Serialize, Deserialize)]
pub struct Fact {
    /// Such as `service`, `faq`, `policy`, `hours` or `contact`.
    pub kind: String,
    /// A service's name, or an FAQ's question.
    pub title: String,
    /// The answer.
    pub text: String,
}

/// Facts, and for each word the facts that hold it with their BM25 score in thousandths.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct SearchIndex {
    language: String,
    facts: Vec<Fact>,
    postings: BTreeMap<String, Vec<(u32, u32)>>,
}

impl SearchIndex {
    /// Indexes facts, each with further words that should find it.
    pub fn build(language: &str, entries: Vec<(Fact, String)>) -> Self {
        let analyzer = Analyzer::new(language);
        let mut counts: BTreeMap<String, BTreeMap<u32, f32>> = BTreeMap::new();
        let mut lengths = vec![0.0; entries.len()];
        for (at, (fact, keywords)) in entries.iter().enumerate() {
            for (text, weight) in [(&fact.title, TITLE_WEIGHT), (keywords, TITLE_WEIGHT), (&fact.text, 1.0)] {
                for term in analyzer.terms(text) {
                    *counts.entry(term).or_default().entry(at as u32).or_default() += weight;
                    lengths[at] += weight;
                }
            }
        }
        let total = entries.len() as f32;
        let usual_length = lengths.iter().sum::<f32>() / total;
        let scored = |holders: BTreeMap<u32, f32>| {
            let rarity = ((total + 1.0) / (holders.len() as f32 + 0.5)).ln();
            let score = |(at, count): (u32, f32)| {
                let damping = SATURATION * (1.0 - LENGTH_EFFECT + LENGTH_EFFECT * lengths[at as usize] / usual_length);
                (at, (1000.0 * rarity * count * (SATURATION + 1.0) / (count + damping)).ceil() as u32)
            };
            holders.into_iter().map(score).collect()
        };
        let postings = counts.into_iter().map(|(term, holders)| (term, scored(holders))).collect();
        Self { language: language.into(), facts: entries.into_iter().map(|(fact, _)| fact).collect(), postings }
    }

    /// The facts that match, best first.
    pub fn search(&self, query: &str, limit: usize) -> Vec<&Fact> {
        self.ranked(query).iter().take(limit).filter_map(|&(at, _)| self.facts.get(at)).collect()
    }

    /// The place and score of each fact that matches, best first.
    pub fn ranked(&self, query: &str) -> Vec<(usize, f32)> {
        let mut scores: BTreeMap<u32, u32> = BTreeMap::new();
        for term in Analyzer::new(&self.language).terms(query) {
            for (at, score) in self.postings.get(&term).into_iter().flatten() {
                *scores.entry(*at).or_default() += score;
            }
        }
        let mut ranked = Vec::from_iter(scores);
        ranked.sort_by_key(|&(_, score)| std::cmp::Reverse(score));
        ranked.into_iter().map(|(at, score)| (at as usize, score as f32)).collect()
    }
}
