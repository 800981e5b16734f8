//! Postal codes, however they are spaced, and the lists that take them.

use crate::manifest::comparable;

/// For the countries whose whole code is as narrow as a street or a house: its length, and that of
/// its district.
const DISTRICTS: [(&str, usize, usize); 20] = [
    ("US PR GU VI SA", 9, 5),
    ("AR", 8, 5),
    ("BR", 8, 5),
    ("CA", 6, 3),
    ("CL", 7, 3),
    ("IE", 7, 3),
    ("IL", 7, 3),
    ("IR", 10, 5),
    ("JP", 7, 3),
    ("KR", 5, 3),
    ("KZ", 7, 3),
    ("LT", 5, 2),
    ("MT", 7, 3),
    ("NL", 6, 4),
    ("PL", 5, 2),
    ("PT", 7, 4),
    ("RO", 6, 3),
    ("SE", 5, 3),
    ("SG", 6, 2),
    ("TW", 6, 3),
];

/// A whole code, or its start.
pub struct PostalCode {
    /// In lower case, with no spaces.
    whole: String,
    /// The length of its first part, as in `SW1A 1AA` and `78704-1234`.
    district: usize,
    /// In a British code the district has no fixed length, so `NG1` is no start of `NG10`.
    is_british: bool,
}

/// How a code stands to an entry of a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Overlap {
    None,
    /// One starts like the other, which does not settle it.
    Partial,
    Within,
}

/// `A` for each letter and `9` for each digit.
fn shape(code: &str) -> String {
    let mark = |c: char| if c.is_ascii_digit() { '9' } else { 'A' };
    code.chars().map(mark).collect()
}

fn is_british_district(shape: &str) -> bool {
    matches!(shape, "A9" | "A99" | "A9A" | "AA9" | "AA99" | "AA9A")
}

impl PostalCode {
    /// `country` may be empty.
    pub fn new(text: &str, country: &str) -> Self {
        let spaced = comparable(text).replace(|c: char| !c.is_ascii_alphanumeric(), " ");
        let whole = spaced.replace(' ', "");
        let (shape, length) = (shape(&whole), whole.len());
        let first = spaced.split_whitespace().next().map_or(0, str::len);
        let british = [shape.strip_suffix("9AA").map_or(first, str::len), first]
            .into_iter()
            .find(|&district| is_british_district(&shape[..district]))
            .filter(|_| matches!(country, "" | "GB" | "GG" | "IM" | "JE"));
        let by_country = DISTRICTS.iter().find(|(countries, whole, _)| {
            *whole == length && countries.split(' ').any(|one| one == country)
        });
        let by_shape = match &*shape {
            "999999999" => 5,
            "A9A9A9" => 3,
            "9999AA" => 4,
            // `D-10115` starts with its country.
            _ if !shape[..first].contains('9') => length,
            _ => first,
        };
        Self {
            district: british
                .or(by_country.map(|rule| rule.2))
                .unwrap_or(by_shape),
            is_british: british.is_some(),
            whole,
        }
    }

    /// As much of a code as can be published without leading to a door.
    pub fn public_part(typed: &str, country: &str) -> String {
        let code = Self::new(typed, country);
        let is_narrow = code.is_british
            || code.whole.len() > 6
            || code.whole.contains(|c: char| c.is_ascii_alphabetic())
            || DISTRICTS.iter().any(|rule| rule.0 == country);
        if code.district == code.whole.len() || !is_narrow {
            return typed.into();
        }
        code.district().to_uppercase()
    }

    fn district(&self) -> &str {
        &self.whole[..self.district]
    }

    /// With a listed code, district, or start that ends in `*`.
    pub(super) fn overlap(&self, listed: &str, country: &str) -> Overlap {
        let (is_start, entry) = (listed.ends_with('*'), Self::new(listed, country));
        let starts_alike = self.whole.starts_with(&entry.whole);
        if self.is_british && !self.shares_district(&entry, listed) {
            Overlap::None
        } else if starts_alike
            && (is_start || [&*self.whole, self.district()].contains(&&*entry.whole))
        {
            Overlap::Within
        } else if starts_alike || entry.whole.starts_with(&self.whole) {
            Overlap::Partial
        } else {
            Overlap::None
        }
    }

    /// `N*` is an area, `NG1*` takes NG1 and NG10, `NG1 *` takes one district, and `SW1A1*` a sector.
    fn shares_district(&self, entry: &Self, listed: &str) -> bool {
        let Some(start) = listed
            .strip_suffix('*')
            .filter(|start| !start.contains(' '))
        else {
            return self.district() == entry.district();
        };
        if start.chars().all(|c| c.is_ascii_alphabetic()) {
            self.whole.split(|c: char| c.is_ascii_digit()).next() == Some(start)
        } else {
            !entry.is_british || self.district().starts_with(start)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_is_within_a_listed_one_only_if_all_of_it_is() {
        use Overlap::*;
        for (country, listed, code, overlap) in [
            ("GB", "NG1 *", "ng15fs", Within),
            ("GB", "NG1 *", "NG1", Within),
            ("GB", "NG1 *", "NG10 1AA", None),
            ("GB", "NG1", "NG10 1AA", None),
            ("GB", "NG10", "NG1", None),
            ("GB", "NG1*", "NG10 1AA", Within),
            ("", "PA67*", "PA6 7LN", None),
            ("GB", "PA67*", "pa676ln", Within),
            ("GB", "PA6 7*", "PA67 6LN", None),
            ("GB", "PA6 7*", "PA6", Partial),
            ("GB", "SW1A1*", "SW1A 1AA", Within),
            ("GB", "N*", "NG1 5FS", None),
            ("GB", "N*", "N1 9GU", Within),
            ("GB", "NG1 5FS", "NG1", Partial),
            ("US", "78704", "787041234", Within),
            ("", "78704", "78704-1234", Within),
            ("US", "787*", "78704", Within),
            ("US", "78704", "787", Partial),
            ("US", "78704", "78705", None),
            ("CA", "M5V", "m5v3l9", Within),
            ("CA", "M*", "M5V 3L9", Within),
            ("NL", "1012", "1012AB", Within),
            ("IE", "D02", "D02X285", Within),
        ] {
            let found = PostalCode::new(code, country).overlap(&comparable(listed), country);
            assert_eq!(found, overlap, "{code} in {listed}");
        }
    }

    #[test]
    fn a_public_code_is_no_narrower_than_a_district() {
        for (country, typed, public) in [
            ("US", "78704-1234", "78704"),
            ("", "787041234", "78704"),
            ("US", "78704", "78704"),
            ("GB", "ng15fs", "NG1"),
            ("", "SW1A 1AA", "SW1A"),
            ("CA", "M5V 3L9", "M5V"),
            ("NL", "1012 AB", "1012"),
            ("IE", "D02 X285", "D02"),
            ("SG", "238823", "23"),
            ("DE", "D-10115", "D-10115"),
            ("CZ", "110 00", "110 00"),
        ] {
            assert_eq!(PostalCode::public_part(typed, country), public);
        }
    }
}
