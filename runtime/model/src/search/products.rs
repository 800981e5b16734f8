//! A search among products. What it wishes about allergens and diets is left to their declarations,
//! and never decided by their text.

use super::absence::{Absent, Sentence};
use super::broad::Ask;
use super::lexicon::Lexicon;
use super::question::{self, Question};
use super::topic::Sort;
use super::{SearchIndex, ranking, script};
use crate::allergens::{Allergens, diet_named};

/// A wish is understood in each of these, whichever the business speaks.
const LANGUAGES_OF_WISHES: [&str; 9] = ["en", "de", "es", "fr", "it", "nl", "pt", "ar", "ru"];
/// People word a wish in more ways than any grammar has. So every allergen after one of these is
/// unwanted, since leaving out too much does less harm.
const WARNING_WORDS: &str = "no not t cant cannot dont doesnt never without except avoid avoiding avoids hold skip minus \
    omit off safe ohne kein keine keinen nicht sans pas sin senza non zonder geen sem nao";
/// The same for a word that starts so, and also for the allergen right before it.
const WARNING_STARTS: &str =
    "allerg alerg alérg intoler intolér sensitiv anaphyla react unverträg unvertrag";
const BEFORE_AN_UNWANTED_DIET: [&str; 6] = ["non", "not", "no", "nicht", "pas", "niet"];

/// What a query asks of products.
#[derive(Default)]
pub struct Sought {
    /// The places of those that match its other words, best first. Nothing if it names nothing to
    /// look for, as in "What can I eat?".
    pub matches: Option<Vec<usize>>,
    /// Whether those lack some of its words.
    pub is_partial: bool,
    /// Whether it asks for the cheapest, or else for the dearest.
    pub wants_cheapest: Option<bool>,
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
        let names_allergen = words.iter().any(|word| Allergens::asked_as(word).is_some());
        let mut is_warned = false;
        for (at, &word) in words.iter().enumerate().filter(|_| names_allergen) {
            let next = words.get(at + 1).copied().unwrap_or_default();
            let is_warning =
                is_about_allergy(word) || WARNING_WORDS.split(' ').any(|it| it == word);
            is_warned |= is_warning;
            if let Some(allergens) =
                Allergens::asked_as(word).filter(|_| is_warned || is_about_allergy(next))
            {
                sought.unwanted = sought.unwanted | allergens;
                settled.push(word);
            }
            settled.extend(is_warning.then_some(word));
        }
        for (at, &word) in words.iter().enumerate() {
            let diet = diet_named(word);
            let before = at.checked_sub(1).map_or("", |before| words[before]);
            if diets.contains(&diet)
                && !settled.contains(&word)
                && !BEFORE_AN_UNWANTED_DIET.contains(&before)
            {
                sought.diets.push(diet);
                settled.push(word);
            }
            if let Some(ask @ (Ask::Cheapest | Ask::Dearest)) = lexicon.ask_of(lexicon.term(word)) {
                sought.wants_cheapest = Some(ask == Ask::Cheapest);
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
        let (ranked, is_whole) = ranking::fullest(self, lexicon, &question, is_allowed);
        // "My son can't have peanuts" names no product, and is answered by all that are safe.
        let is_for_all = ranked.is_empty() && (names_nothing || !sought.unwanted.is_empty());
        sought.is_partial = !is_whole && !names_nothing && (is_for_all || !ranked.is_empty());
        sought.matches = (!is_for_all).then_some(ranked);
        sought
    }
}

fn is_about_allergy(word: &str) -> bool {
    WARNING_STARTS
        .split(' ')
        .any(|start| word.starts_with(start))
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
