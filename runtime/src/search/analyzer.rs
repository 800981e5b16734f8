//! Turns text into the terms that the index holds.

use frostem::Stemmer;
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

const ENGLISH_STOP_WORDS: [&str; 34] = [
    "a", "an", "and", "any", "are", "at", "be", "can", "do", "does", "for", "have", "how", "i", "if", "in", "is", "it",
    "me", "my", "of", "on", "or", "s", "that", "the", "there", "this", "to", "we", "what", "with", "you", "your",
];

pub(super) struct Analyzer {
    stemmer: Option<Stemmer>,
    english: bool,
}

impl Analyzer {
    pub(super) fn new(language: &str) -> Self {
        let language = language.split('-').next().unwrap_or(language);
        Self { stemmer: Stemmer::try_from_name(language).ok(), english: language == "en" }
    }

    pub(super) fn terms(&self, text: &str) -> Vec<String> {
        let text = text.to_lowercase();
        let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        words
            .filter(|word| !(self.english && ENGLISH_STOP_WORDS.contains(word)))
            .map(|word| self.stemmer.map_or(word.into(), |stemmer| stemmer.stem(word)))
            .map(|stem| stem.nfkd().filter(|&c| !is_combining_mark(c)).collect())
            .collect()
    }
}
