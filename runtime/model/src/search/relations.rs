//! Which listed words can stand in for which.

use super::term::{Term, TermMap};

/// How far one word stands in for another: "cab" for "taxi", "dog" for "pet", "drip" for "washer",
/// and "dog" for "cat".
pub(super) const SYNONYM: f32 = 0.85;
const KIND_OF: f32 = 0.75;
const POINTS_TO: f32 = 0.7;
const SIBLING: f32 = 0.25;

/// What a line of a list says of the words on its two sides.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// The first are synonyms, and any others are kinds of them.
    Family,
    /// Whoever says one of the first may want one of the others.
    Pointer,
}

/// Kept by line, since the pairs of a line are many more than its words.
#[derive(Default)]
pub(super) struct Relations {
    lines: Vec<(Kind, [Box<[Term]>; 2])>,
    /// The lines in which a term stands, each with whether that is on the second side.
    places: TermMap<Vec<(u16, bool)>>,
}

impl Relations {
    pub(super) fn add(&mut self, kind: Kind, first: Vec<Term>, second: Vec<Term>) {
        let line = self.lines.len() as u16;
        for (side, terms) in [(false, &first), (true, &second)] {
            for &term in terms {
                self.places.entry(term).or_default().push((line, side));
            }
        }
        self.lines.push((kind, [first.into(), second.into()]));
    }

    /// Each with its worth. A term may come twice, and the term itself is among them.
    pub(super) fn of(&self, term: Term) -> impl Iterator<Item = (Term, f32)> {
        let places = self.places.get(&term).into_iter().flatten();
        places.flat_map(|&(line, is_second)| {
            let (kind, sides) = &self.lines[usize::from(line)];
            let worths = match (kind, is_second) {
                (Kind::Family, false) => [SYNONYM, KIND_OF],
                (Kind::Family, true) => [KIND_OF, SIBLING],
                (Kind::Pointer, false) => [0.0, POINTS_TO],
                (Kind::Pointer, true) => [0.0, 0.0],
            };
            let related = sides.iter().zip(worths).filter(|(_, worth)| *worth > 0.0);
            related.flat_map(|(terms, worth)| terms.iter().map(move |&term| (term, worth)))
        })
    }
}
