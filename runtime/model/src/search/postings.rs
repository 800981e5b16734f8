//! For each term, the facts that hold it: flat arrays in memory, and two strings in a manifest.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::spelling::Spellings;
use super::term::Term;

/// A fact's place, and in the low byte how much the term matters to it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Posting(u32);

impl Posting {
    pub(super) const MOST_FACTS: usize = 1 << 24;

    /// The weight is from 0 to 1.
    pub(super) fn new(fact: usize, weight: f32) -> Self {
        Self((fact as u32) << 8 | u32::from((weight * 255.0).ceil() as u8))
    }

    pub(super) fn fact(self) -> usize {
        (self.0 >> 8) as usize
    }

    pub(super) fn weight(self) -> f32 {
        f32::from(self.0 as u8) / 255.0
    }
}

#[derive(Debug, Default)]
pub(super) struct Postings {
    /// In order.
    terms: Vec<Term>,
    /// Where each term's holders end.
    ends: Vec<u32>,
    holders: Vec<Posting>,
    /// One way in which each term was written.
    pub(super) spellings: Spellings,
}

impl Postings {
    /// Terms must come in order.
    pub(super) fn push(
        &mut self,
        term: Term,
        spelling: &str,
        holders: impl IntoIterator<Item = Posting>,
    ) {
        self.terms.push(term);
        self.holders.extend(holders);
        self.ends.push(self.holders.len() as u32);
        self.spellings.push(spelling);
    }

    pub(super) fn finished(mut self) -> Self {
        self.terms.shrink_to_fit();
        self.ends.shrink_to_fit();
        self.holders.shrink_to_fit();
        self.spellings.shrink_to_fit();
        self
    }

    pub(super) fn place(&self, term: Term) -> Option<usize> {
        self.terms.binary_search(&term).ok()
    }

    pub(super) fn term(&self, place: usize) -> Term {
        self.terms.get(place).copied().unwrap_or(Term::EMPTY)
    }

    pub(super) fn holders(&self, place: usize) -> &[Posting] {
        let end_of = |at| self.ends.get(at).map_or(0, |&end| end as usize);
        self.holders
            .get(place.checked_sub(1).map_or(0, end_of)..end_of(place))
            .unwrap_or_default()
    }

    pub(super) fn is_held_by(&self, term: Term, fact: usize) -> bool {
        let holders = self
            .place(term)
            .map_or(&[][..], |place| self.holders(place));
        holders
            .binary_search_by_key(&fact, |posting| posting.fact())
            .is_ok()
    }

    fn unpack(packed: &Packed) -> Option<Self> {
        let mut bytes = STANDARD_NO_PAD.decode(&packed.holders).ok()?.into_iter();
        let (mut postings, mut spellings) = (Self::default(), packed.spellings.split(' '));
        let mut holders = Vec::new();
        while bytes.len() > 0 {
            let term = Term(u32::from_le_bytes([
                bytes.next()?,
                bytes.next()?,
                bytes.next()?,
                bytes.next()?,
            ]));
            for _ in 0..read_number(&mut bytes)? {
                holders.push(Posting(
                    read_number(&mut bytes)? << 8 | u32::from(bytes.next()?),
                ));
            }
            if postings.terms.last().is_some_and(|&before| before >= term) {
                return None;
            }
            postings.push(term, spellings.next()?, holders.drain(..));
        }
        Some(postings.finished())
    }
}

#[derive(Serialize, Deserialize)]
struct Packed {
    /// With a space after each.
    spellings: String,
    /// Base64 of each term, its number of holders, and each holder's place and weight.
    holders: String,
}

impl Serialize for Postings {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (mut spellings, mut bytes) = (String::new(), Vec::new());
        for (place, term) in self.terms.iter().enumerate() {
            spellings.extend([self.spellings.get(place), " "]);
            bytes.extend(term.0.to_le_bytes());
            write_number(&mut bytes, self.holders(place).len() as u32);
            for posting in self.holders(place) {
                write_number(&mut bytes, posting.0 >> 8);
                bytes.push(posting.0 as u8);
            }
        }
        Packed {
            spellings,
            holders: STANDARD_NO_PAD.encode(bytes),
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Postings {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::unpack(&Packed::deserialize(deserializer)?)
            .ok_or_else(|| de::Error::custom("the search index is damaged"))
    }
}

/// Seven bits a byte, lowest first. The top bit says that more follow.
fn write_number(bytes: &mut Vec<u8>, mut number: u32) {
    while number >= 128 {
        bytes.push(number as u8 | 128);
        number >>= 7;
    }
    bytes.push(number as u8);
}

fn read_number(bytes: &mut impl Iterator<Item = u8>) -> Option<u32> {
    let mut number = 0;
    for shift in [0, 7, 14, 21] {
        let byte = bytes.next()?;
        number |= u32::from(byte & 127) << shift;
        if byte < 128 {
            return Some(number);
        }
    }
    None
}
