//! A search among products. What it wishes about allergens and diets is left to their declarations,
//! and never decided by their text.

use super::absence::{Absent, Sentence};
use super::lexicon::Lexicon;
use super::question::{self, Question};
use super::topic::Sort;
use super::{SearchIndex, ranking, script};
use crate::allergens::{Allergens, diet_named};

/// A wish is understood in each of these, whichever the business speaks.
const LANGUAGES_OF_WISHES: [&str; 9] = ["en", "de", "es", "fr", "it", "nl", "pt", "ar", "ru"];
const BEFORE_AN_UNWANTED_DIET: [&str; 6] = ["non", "not", "no", "nicht", "pas", "niet"];

/// What a query asks of products.
#[derive(Default)]
pub struct Sought {
    /// The places of those that match its other words, best first. Nothing if it names nothing to
    /// look for, as in "What can I eat?".
    pub matches: Option<Vec<usize>>,
    /// What they must be free of.
    pub unwanted: Allergens,
    /// The diets that they must suit.
    pub diets: Vec<String>,
}

impl SearchIndex {
    /// For an index of products, which have those diets among them.
    pub fn among_products(&self, query: &str, diets: &[String]) -> Sought {
        let (lexicon, text) = (Lexicon::of(&self.language), question::text_of(query));
        let words = Vec::from_iter(script::runs(&text));
        let mut sought = Sought::default();
        let mut settled = Vec::new();
        for (allergens, absent) in shunned(&text, &words, true) {
            sought.unwanted = sought.unwanted | allergens;
            settled.extend(absent);
        }
        for (at, &word) in words.iter().enumerate() {
            let diet = diet_named(word);
            let before = at.checked_sub(1).map_or("", |before| words[before]);
            if diets.contains(&diet) && !BEFORE_AN_UNWANTED_DIET.contains(&before) {
                sought.diets.push(diet);
                settled.push(word);
            }
        }
        let question = Question::read(self, lexicon, &text, &words, &settled);
        let names_nothing = question.wishes.is_empty()
            && (question.is_broad
                || (question.topics.iter())
                    .all(|topic| matches!(topic.sort, Sort::Slight | Sort::Activity)));
        // A word that most products have is a setting, and still narrows them down.
        let names_nothing = names_nothing && !question.names_trade;
        if names_nothing && !settled.is_empty() {
            return sought;
        }
        let is_allowed = |at: usize| question.wishes.iter().all(|wish| wish.allows(self, at));
        let ranked = ranking::answers(self, lexicon, &question, is_allowed);
        let is_for_all = names_nothing && ranked.is_empty();
        sought.matches = (!is_for_all).then(|| ranked.into_iter().map(|(at, _)| at).collect());
        sought
    }
}

/// What a product's name says that it is free of, as "Gluten-free bread" does.
pub fn denied_in_name(name: &str) -> Allergens {
    let text = script::normalised(name);
    let words = Vec::from_iter(script::runs(&text));
    let has_allergen = |word: &&str| Allergens::asked_as(word).is_some();
    if !words.iter().any(has_allergen) {
        return Allergens::NONE;
    }
    let denial = |[thing, mark]: [&str; 2]| match thing == mark {
        true => Allergens::denied_by(thing),
        false => Allergens::denied_by(&format!("{thing} free")),
    };
    let found = shunned(&text, &words, false).into_iter();
    found.map(|(_, words)| denial(words)).collect()
}

/// The allergens that a text wishes or says to be absent, each with its word and the word that
/// marks it so.
fn shunned<'a>(
    text: &'a str,
    words: &'a [&'a str],
    is_question: bool,
) -> Vec<(Allergens, [&'a str; 2])> {
    let in_one_word = |&word: &&'a str| Some((Allergens::shunned_by(word)?, [word, word]));
    let mut found = Vec::from_iter(words.iter().filter_map(in_one_word));
    if words.iter().any(|word| Allergens::asked_as(word).is_some()) {
        for language in LANGUAGES_OF_WISHES {
            let sentence = Sentence {
                lexicon: Lexicon::of(language),
                text,
                words,
                is_question,
            };
            let allergen = |Absent { written, mark, .. }| {
                Some((Allergens::asked_as(written)?, [written, mark]))
            };
            found.extend(sentence.absent().into_iter().filter_map(allergen));
        }
    }
    found
}
