//! A place as people write it, such as `12 Elm St, Austin TX`.

use std::collections::BTreeSet;

use crate::manifest::{Names, Place, comparable};

/// Read once, so that testing it against a business costs little however long it is.
pub(super) struct WrittenPlace {
    whole: String,
    /// What stands between its commas, without numbers. Each is here once, in order of text.
    parts: Vec<Part>,
}

struct Part {
    text: String,
    /// Where it first and last stands.
    first: usize,
    last: usize,
    /// Whether it has a number, as a street does.
    is_numbered: bool,
}

impl WrittenPlace {
    pub(super) fn new(text: &str) -> Self {
        let plain: Vec<String> = text
            .split(',')
            .map(comparable)
            .filter(|part| !part.is_empty())
            .collect();
        let part = |(at, part): (usize, &String)| {
            let words: Vec<&str> = part
                .split(' ')
                .filter(|word| !word.contains(|c: char| c.is_ascii_digit()))
                .collect();
            Part {
                text: words.join(" "),
                first: at,
                last: at,
                is_numbered: words.len() < part.split(' ').count(),
            }
        };
        let mut parts: Vec<Part> = plain
            .iter()
            .enumerate()
            .map(part)
            .filter(|part| !part.text.is_empty())
            .collect();
        parts.sort_by(|one, other| one.text.cmp(&other.text));
        parts.dedup_by(|later, kept| {
            let is_repeat = later.text == kept.text;
            if is_repeat {
                kept.last = later.last;
            }
            is_repeat
        });
        Self {
            whole: plain.join(" "),
            parts,
        }
    }

    /// Whether it has one of those names, and is no namesake far from that business.
    pub(super) fn is_among(&self, names: &Names, business: &Place) -> bool {
        if names.has(&self.whole) {
            return true;
        }
        let Some(at) = names
            .iter()
            .filter_map(|name| self.first_named(name, business))
            .min()
        else {
            return false;
        };
        if self.may_mean_the_state(at, business) {
            return false;
        }
        // `Austin, MN` is not the Austin of a business in TX.
        let agrees = |later: &Part| business.is_called(&later.text) || names.has(&later.text);
        self.parts.iter().filter(|part| part.last > at).all(agrees)
    }

    /// In `Buffalo, New York` the second is no town. Elsewhere, as in `Marina, Dubai`, it is.
    fn may_mean_the_state(&self, at: usize, business: &Place) -> bool {
        let is_both = |part: &Part| business.town.has(&part.text) && business.wider.has(&part.text);
        matches!(&*business.country, "US" | "CA" | "BR" | "MX")
            && self
                .parts
                .iter()
                .any(|part| part.first == at && is_both(part))
            && self
                .parts
                .iter()
                .any(|part| part.first < at && !part.is_numbered)
    }

    /// Whether it names a business's region or country, and nothing narrower.
    pub(super) fn is_around(&self, business: &Place) -> bool {
        let is_wider = |part: &Part| business.wider.has(&part.text);
        let has_number = self.whole.contains(|c: char| c.is_ascii_digit());
        !has_number && !self.parts.is_empty() && self.parts.iter().all(is_wider)
    }

    /// Where the name first stands, alone or followed by the business's region.
    fn first_named(&self, name: &str, business: &Place) -> Option<usize> {
        let from_name = &self.parts[self.parts.partition_point(|part| *part.text < *name)..];
        let with_rest = from_name
            .iter()
            .map_while(|part| Some((part, part.text.strip_prefix(name)?)));
        let fits = |rest: &str| {
            rest.is_empty()
                || rest
                    .strip_prefix(' ')
                    .is_some_and(|rest| business.is_called(rest))
        };
        with_rest
            .filter(|(_, rest)| fits(rest))
            .map(|(part, _)| part.first)
            .min()
    }

    /// Whether it holds one of those names, is held in one, or is one typo from one.
    pub(super) fn is_like_any(&self, names: &Names) -> bool {
        let (spaced, length) = (format!(" {} ", self.whole), self.whole.chars().count());
        // This rules out nearly every name without a search of the whole text.
        let words: BTreeSet<&str> = self.whole.split(' ').collect();
        names.iter().any(|name| {
            let spaced_name = format!(" {name} ");
            (name.split(' ').all(|word| words.contains(word)) && spaced.contains(&spaced_name))
                || (spaced.len() < spaced_name.len() && spaced_name.contains(&spaced))
                || (name.chars().count().abs_diff(length) <= 1
                    && strsim::osa_distance(name, &self.whole) <= 1)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The same rule, part by part in the order written.
    fn read_in_order(text: &str, names: &Names, business: &Place) -> bool {
        let without_numbers = |part| {
            Vec::from_iter(comparable(part).split(' ').filter(|word| *word != "12")).join(" ")
        };
        let parts: Vec<String> = text
            .split(',')
            .map(without_numbers)
            .filter(|part| !part.is_empty())
            .collect();
        let is_named = |part: &String| {
            let with_region = |name| {
                part.strip_prefix(&format!("{name} "))
                    .is_some_and(|rest| business.is_called(rest))
            };
            names.has(part) || names.iter().any(with_region)
        };
        let agrees = |later: &String| business.is_called(later) || names.has(later);
        names.has(&comparable(text))
            || parts
                .iter()
                .position(is_named)
                .is_some_and(|at| parts[at + 1..].iter().all(agrees))
    }

    #[test]
    fn any_text_is_judged_as_if_it_were_read_in_order() {
        let words = [
            "Austin",
            "Austin Hills",
            "Austins",
            "Buda",
            "TX",
            "Texas",
            "MN",
            "US",
            "12",
            "Elm St",
            "",
        ];
        let (mut dice, mut matches) = (fastrand::Rng::with_seed(7), 0);
        for _ in 0..5_000 {
            let business = Place {
                town: Names::from_iter(["austin"]),
                wider: Names::from_iter(["us", "tx", "texas"].iter().take(dice.usize(1..=3))),
                ..Place::default()
            };
            let served = Names::from_iter(["buda", "austin hills"]);
            let names = if dice.bool() { &business.town } else { &served };
            let text: String = (0..dice.usize(1..7))
                .flat_map(|_| {
                    [
                        words[dice.usize(..words.len())],
                        [", ", ", ", " "][dice.usize(..3)],
                    ]
                })
                .collect();
            let is_among = WrittenPlace::new(&text).is_among(names, &business);
            assert_eq!(
                is_among,
                read_in_order(&text, names, &business),
                "{text} in {names:?}"
            );
            matches += usize::from(is_among);
        }
        assert!((400..4_000).contains(&matches), "{matches}");
    }
}
