//! What is known of a language, read from the lists in `words/`: its stems, empty words, phrases
//! and synonyms.

use std::borrow::Cow;
use std::sync::{LazyLock, OnceLock};

use frostem::{Algorithm, Stemmer};

use super::absence::{Absences, Mark};
use super::broad::Ask;
use super::relations::{Kind, Relations};
use super::script::{is_spaced, normalised, without_accents};
use super::term::{Term, TermMap};

const ENGLISH: &str = include_str!("words/en.txt");
const LISTS: [(&str, &str); 16] = [
    ("ar", include_str!("words/ar.txt")),
    ("de", include_str!("words/de.txt")),
    ("en", ENGLISH),
    ("es", include_str!("words/es.txt")),
    ("fi", include_str!("words/fi.txt")),
    ("fr", include_str!("words/fr.txt")),
    ("hi", include_str!("words/hi.txt")),
    ("it", include_str!("words/it.txt")),
    ("ja", include_str!("words/ja.txt")),
    ("ko", include_str!("words/ko.txt")),
    ("nl", include_str!("words/nl.txt")),
    ("pt", include_str!("words/pt.txt")),
    ("ru", include_str!("words/ru.txt")),
    ("th", include_str!("words/th.txt")),
    ("vi", include_str!("words/vi.txt")),
    ("zh", include_str!("words/zh.txt")),
];

/// How much a word says about what is wanted.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    /// Nothing: "the".
    Stop,
    /// Probably nothing, but it may be a word in this language: "the" in French.
    Faint,
    /// Little without another word: "sell".
    Weak,
    /// As much as a piece of a word can.
    Fragment,
    Full,
}

/// What a listed word names.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Use {
    /// What a business may have or lack: "sauna".
    Thing,
    /// A quality or a trouble, which points to a thing: "dripping".
    Sign,
    /// What can be done or had for many things: "rental", "discount".
    Activity,
    /// What can be asked about anything: "price".
    Aspect,
}

#[derive(Default)]
pub(super) struct Lexicon {
    stemmer: Option<Stemmer>,
    pub(super) is_english: bool,
    /// Without a list, the words that say nothing cannot be told from the rest.
    pub(super) has_list: bool,
    /// In Vietnamese, accents alone tell "dog" from "market".
    pub(super) keeps_accents: bool,
    /// Whether words are made by joining others, as in German.
    pub(super) has_compounds: bool,
    /// By a word as it is written.
    written_roles: TermMap<Role>,
    /// By a word's stem.
    stem_roles: TermMap<Role>,
    uses: TermMap<Use>,
    asks: TermMap<Ask>,
    /// By a phrase's unaccented words, joined. The start of a longer phrase has None.
    phrases: TermMap<Option<Term>>,
    pub(super) relations: Relations,
    pub(super) absences: Absences,
}

impl Lexicon {
    /// The lexicon for a language tag, read when it is first needed.
    pub(super) fn of(tag: &str) -> &'static Self {
        // One place for each list, one for each stemmer of a language with no list, and one for all
        // the rest.
        static READ: LazyLock<Vec<OnceLock<Lexicon>>> = LazyLock::new(|| {
            (0..=LISTS.len() + Algorithm::all().len())
                .map(|_| OnceLock::new())
                .collect()
        });
        let primary = tag.split(['-', '_']).next().unwrap_or(tag);
        let language = if matches!(primary, "nb" | "nn") {
            "no"
        } else {
            primary
        };
        let algorithm = || Algorithm::from_name(language).ok();
        let place = LISTS
            .iter()
            .position(|(name, _)| name.eq_ignore_ascii_case(language))
            .unwrap_or_else(|| {
                let (wanted, all) = (algorithm(), Algorithm::all());
                LISTS.len()
                    + all
                        .iter()
                        .position(|&known| Some(known) == wanted)
                        .unwrap_or(all.len())
            });
        READ[place]
            .get_or_init(|| Self::read(LISTS.get(place).copied().unwrap_or_default(), algorithm()))
    }

    fn read((language, list): (&str, &str), algorithm: Option<Algorithm>) -> Self {
        let mut lexicon = Self {
            stemmer: algorithm.map(Stemmer::new),
            is_english: language == "en",
            has_list: !list.is_empty(),
            keeps_accents: language == "vi",
            has_compounds: !matches!(
                language,
                "en" | "es" | "fr" | "hi" | "it" | "pt" | "ru" | "vi"
            ),
            ..Self::default()
        };
        // Agents often ask in English, whatever the business speaks.
        for word in ENGLISH
            .lines()
            .filter_map(|line| line.strip_prefix("stop "))
            .flat_map(str::split_whitespace)
        {
            lexicon.written_roles.insert(Term::of(word), Role::Faint);
        }
        // A script of its own gives a language away, so these serve a business that never set
        // `language`.
        let by_script: &[&str] = if matches!(language, "ja" | "zh") {
            &[]
        } else {
            &["ja", "ko", "th", "zh"]
        };
        let lists = LISTS
            .iter()
            .filter(|(name, _)| by_script.contains(name) && *name != language);
        for list in lists.map(|&(_, list)| list).chain([list]) {
            normalised(list)
                .lines()
                .for_each(|line| lexicon.read_line(line));
        }
        lexicon
    }

    fn read_line(&mut self, line: &str) {
        match line.split_once(' ') {
            None | Some(("#", _)) => {}
            Some(("stop", words)) => {
                for word in words.split_whitespace() {
                    self.written_roles
                        .entry(Term::of(&without_accents(word)))
                        .or_insert(Role::Faint);
                    self.written_roles.insert(Term::of(word), Role::Stop);
                }
            }
            Some(("weak", words)) => {
                for word in words.split_whitespace() {
                    self.stem_roles.insert(self.term(word), Role::Weak);
                    let written = if is_spaced(word) {
                        without_accents(word)
                    } else {
                        word.into()
                    };
                    self.written_roles
                        .entry(Term::of(&written))
                        .or_insert(Role::Weak);
                }
            }
            Some(("aspect", words)) => drop(self.learn(words, Use::Aspect)),
            Some(("activity", words)) => drop(self.learn(words, Use::Activity)),
            Some(("sign", words)) => drop(self.learn(words, Use::Sign)),
            Some(("thing", words)) => drop(self.learn(words, Use::Thing)),
            Some(("ask", rest)) => self.read_asks(rest),
            Some(("absent", rest)) => self.read_marks(rest),
            Some(("avoid", rest)) => {
                let (names, kinds) = self.learn_sides(rest, ':', Use::Thing);
                let avoided = names
                    .iter()
                    .chain(&kinds)
                    .map(|&thing| (thing, names.clone()));
                self.absences.avoided.extend(avoided);
            }
            Some(("lacks", rest)) => {
                let (words, things) = rest.split_once(':').unwrap_or_default();
                let things = self.learn(things, Use::Thing);
                let written = words
                    .split_whitespace()
                    .map(|word| Term::of(word.trim_end_matches('s')));
                self.absences
                    .implied
                    .extend(written.map(|word| (word, things.clone())));
            }
            Some(_) if line.contains('>') => {
                let (signs, things) = self.learn_sides(line, '>', Use::Sign);
                self.relations.add(Kind::Pointer, signs, things);
            }
            Some(_) => {
                let (general, kinds) =
                    self.learn_sides(line.trim_start_matches('='), ':', Use::Thing);
                self.relations.add(Kind::Family, general, kinds);
            }
        }
    }

    fn read_asks(&mut self, line: &str) {
        let (ask, words) = match line.split_once(':') {
            Some(("services", words)) => (Ask::Services, words),
            Some(("cheapest", words)) => (Ask::Cheapest, words),
            Some(("dearest", words)) => (Ask::Dearest, words),
            Some(("place", words)) => (Ask::Place, words),
            Some(("booking", words)) => (Ask::Booking, words),
            _ => return,
        };
        for word in words.split_whitespace() {
            let term = if word.contains('_') {
                self.learn(word, Use::Aspect)[0]
            } else {
                self.term(word)
            };
            self.asks.insert(term, ask);
        }
    }

    fn read_marks(&mut self, line: &str) {
        let (mark, words) = match line.split_once(':') {
            Some(("without", words)) => (Mark::Without, words),
            Some(("free", words)) => (Mark::Free, words),
            Some(("allergy", words)) => (Mark::Allergy, words),
            Some(("not", words)) => (Mark::Not, words),
            Some(("filler", words)) => (Mark::Filler, words),
            Some(("joiner", words)) => (Mark::Joiner, words),
            Some(("needed", words)) => (Mark::Needed, words),
            Some(("ending", words)) => {
                return self
                    .absences
                    .endings
                    .extend(words.split_whitespace().map(String::from));
            }
            _ => return,
        };
        self.absences
            .marks
            .extend(words.split_whitespace().map(|word| (Term::of(word), mark)));
    }

    /// Those before the mark and those after it.
    fn learn_sides(&mut self, line: &str, mark: char, first_use: Use) -> (Vec<Term>, Vec<Term>) {
        let (first, second) = line.split_once(mark).unwrap_or((line, ""));
        (self.learn(first, first_use), self.learn(second, Use::Thing))
    }

    /// The first line that has a word says what it names.
    fn learn(&mut self, words: &str, used_as: Use) -> Vec<Term> {
        let mut learn_one = |word: &str| {
            if !is_spaced(word) {
                self.written_roles.insert(Term::of(word), Role::Full);
                return Term::of(word);
            }
            // "Accessible" says much, although "access", which has the same stem, says little.
            self.written_roles
                .entry(Term::of(word))
                .or_insert(Role::Full);
            let term = self.term(&word.replace('_', ""));
            if word.contains('_') {
                let mut so_far = Term::EMPTY;
                for part in word.split('_') {
                    so_far = so_far.followed_by(&without_accents(part));
                    self.phrases.entry(so_far).or_default();
                }
                self.phrases
                    .extend([(so_far, Some(term)), (so_far.followed_by("s"), Some(term))]);
            }
            term
        };
        let terms = Vec::from_iter(words.split_whitespace().map(&mut learn_one));
        for &term in &terms {
            self.uses.entry(term).or_insert(used_as);
        }
        terms
    }

    pub(super) fn term(&self, word: &str) -> Term {
        if self.keeps_accents || !is_spaced(word) {
            return Term::of(word);
        }
        let stem = self
            .stemmer
            .map_or(Cow::Borrowed(word), |stemmer| stemmer.stem(word));
        Term::of(&without_accents(&stem))
    }

    pub(super) fn written_role(&self, written: Term) -> Option<Role> {
        self.written_roles.get(&written).copied()
    }

    pub(super) fn stem_role(&self, term: Term) -> Option<Role> {
        self.stem_roles.get(&term).copied()
    }

    pub(super) fn use_of(&self, term: Term) -> Option<Use> {
        self.uses.get(&term).copied()
    }

    pub(super) fn ask_of(&self, term: Term) -> Option<Ask> {
        self.asks.get(&term).copied()
    }

    pub(super) fn starts_phrase(&self, word: &str) -> bool {
        self.phrases.contains_key(&Term::of(&without_accents(word)))
    }

    /// The longest listed phrase that these words start with, and how many of them it takes.
    pub(super) fn phrase(&self, words: &[&str]) -> Option<(Term, usize)> {
        let (mut so_far, mut longest) = (Term::EMPTY, None);
        for (at, word) in words.iter().enumerate() {
            so_far = so_far.followed_by(&without_accents(word));
            let Some(phrase) = self.phrases.get(&so_far) else {
                break;
            };
            longest = phrase
                .filter(|_| at > 0)
                .map(|term| (term, at + 1))
                .or(longest);
        }
        longest
    }
}
