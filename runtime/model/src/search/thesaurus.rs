//! English words, and which are close in meaning. `words/derive_related.py` writes the table.

use std::ops::Range;
use std::sync::LazyLock;

use super::lexicon::Lexicon;
use super::spelling::{Spellings, Wanted};
use super::term::{Term, TermMap};

pub(super) static THESAURUS: LazyLock<Thesaurus> =
    LazyLock::new(|| Thesaurus::read(include_str!("words/related-en.txt")));

#[derive(Default)]
pub(super) struct Thesaurus {
    /// Where each known word's relations lie in `related`.
    entries: TermMap<Range<u32>>,
    related: Vec<(Term, f32)>,
    /// The words that have relations, by first letter, for mending typos.
    by_initial: [(Spellings, Vec<Term>); 26],
}

impl Thesaurus {
    fn read(table: &str) -> Self {
        let english = Lexicon::of("en");
        let lines = || {
            table
                .lines()
                .filter(|line| !line.starts_with('#'))
                .map(|line| line.split_once(' ').unwrap_or((line, "")))
        };
        let stems: TermMap<Term> = lines()
            .map(|(word, _)| (Term::of(word), english.term(word)))
            .collect();
        let stem = |word| stems.get(&Term::of(word)).copied().unwrap_or(Term::EMPTY);
        let ninths = |digit: &str| {
            digit
                .parse()
                .map_or(0.0, |digit: u8| f32::from(digit) / 9.0)
        };
        let each_pair = |visit: &mut dyn FnMut(Term, (Term, f32))| {
            for (word, rest) in lines() {
                let pairs = rest.split(' ').filter_map(|pair| pair.split_at_checked(1));
                for (closeness, other) in pairs {
                    let (word, other, closeness) = (stem(word), stem(other), ninths(closeness));
                    visit(word, (other, closeness));
                    visit(other, (word, closeness));
                }
            }
        };
        // Counted first and then put in place, since a list to sort would double the memory.
        let mut entries = TermMap::from_iter(stems.values().map(|&term| (term, 0..0)));
        each_pair(&mut |term, _| entries.entry(term).or_default().end += 1);
        let mut total = 0;
        for range in entries.values_mut() {
            total += std::mem::replace(range, total..total).end;
        }
        let mut related = vec![(Term::EMPTY, 0.0); total as usize];
        each_pair(&mut |term, relation| {
            let range = entries.entry(term).or_default();
            related[range.end as usize] = relation;
            range.end += 1;
        });
        let mut thesaurus = Self {
            entries,
            related,
            ..Self::default()
        };
        for (word, _) in lines() {
            let term = stem(word);
            if !thesaurus.related(term).is_empty()
                && let Some((spellings, terms)) =
                    initial(word).and_then(|at| thesaurus.by_initial.get_mut(at))
            {
                spellings.push(word);
                terms.push(term);
            }
        }
        thesaurus
    }

    pub(super) fn knows(&self, term: Term) -> bool {
        self.entries.contains_key(&term)
    }

    /// Each with its closeness, from 0 to 1.
    pub(super) fn related(&self, term: Term) -> &[(Term, f32)] {
        self.entries
            .get(&term)
            .and_then(|range| self.related.get(range.start as usize..range.end as usize))
            .unwrap_or_default()
    }

    /// The known word that an unknown one is most likely a typo of, and how likely.
    pub(super) fn mended(&self, wanted: &Wanted) -> Option<(Term, f32)> {
        let (spellings, terms) = self.by_initial.get(initial(wanted.word)?)?;
        let (at, likeness) = spellings
            .like(wanted)
            .max_by(|one, other| one.1.total_cmp(&other.1))?;
        Some((*terms.get(at)?, likeness))
    }
}

fn initial(word: &str) -> Option<usize> {
    word.bytes().next()?.checked_sub(b'a').map(usize::from)
}
