//! What counts as an email address or a phone number.

use email_address::{EmailAddress, Options};
use icu_properties::CodePointSetData;
use icu_properties::props::{Dash, DefaultIgnorableCodePoint};
use unicode_normalization::UnicodeNormalization;

/// One bare address with a top-level domain.
pub fn is_email(text: &str) -> bool {
    let options = Options::default()
        .with_required_tld()
        .without_display_text()
        .without_domain_literal();
    !text.contains(|c: char| c.is_whitespace() || c.is_control() || c == '"')
        && EmailAddress::parse_with_options(text, options).is_ok()
}

/// An address as it was meant: without the marks that copying adds, and with full-width letters in
/// their usual form.
pub(crate) fn plain_email(text: &str) -> String {
    let narrow = |c: char| match c {
        '\u{ff01}'..='\u{ff5e}' => c.nfkc().next().unwrap_or(c),
        '。' => '.',
        _ => c,
    };
    text.chars()
        .filter(|&c| !is_invisible(c))
        .map(narrow)
        .collect::<String>()
        .trim()
        .into()
}

/// A number that a person could dial, perhaps with an extension, and no other word.
pub fn is_phone(text: &str) -> bool {
    let text = plain_phone(text);
    let (number, extension) = ["extension", "ext", "x", "#"]
        .iter()
        .find_map(|mark| text.split_once(mark))
        .unwrap_or((&text, ""));
    let extension = extension.trim_start().trim_start_matches([':', '=']);
    has_a_numbers_digits(number) && number.chars().chain(extension.chars()).all(is_dialled)
}

/// For a `tel:` link, if the text is one number in Western or Arabic digits, and nothing else.
pub fn dialled(text: &str) -> Option<String> {
    // In `+44 (0)20`, the zero is not dialled.
    let plain = plain_phone(text);
    let number = plain.replacen("(0)", "", usize::from(plain.starts_with('+')));
    let mut dialled = String::new();
    for c in number.chars() {
        match c {
            '0'..='9' => dialled.push(c),
            '٠'..='٩' | '۰'..='۹' => dialled.push(char::from_digit(u32::from(c) % 16, 10)?),
            '+' if dialled.is_empty() => dialled.push(c),
            ' ' | '-' | '.' | '/' | '(' | ')' => {}
            _ => return None,
        }
    }
    (5..=16).contains(&dialled.len()).then_some(dialled)
}

/// Has a number in it, whatever labels or other numbers stand beside it. Refusing a real number
/// would lose a lead.
pub(crate) fn holds_phone(text: &str) -> bool {
    let text = plain_phone(text);
    // A slip such as `555l0142` leaves nothing to dial, and `x` starts an extension.
    let is_slip = |three: &[u8]| matches!(three, [b'0'..=b'9', letter @ b'a'..=b'z', b'0'..=b'9'] if *letter != b'x');
    if text.contains('@') || text.contains("://") || text.as_bytes().windows(3).any(is_slip) {
        return false;
    }
    let mut runs = text.split(|c| !is_dialled(c));
    runs.any(|run| {
        has_a_numbers_digits(run) || run.split(['/', ',', '+']).any(has_a_numbers_digits)
    })
}

/// Such as a zero-width space, a soft hyphen or a direction mark.
pub(crate) fn is_invisible(c: char) -> bool {
    !c.is_ascii() && CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(c)
}

/// In lower case, with nothing invisible, no full-width form, and `-` for all that people type
/// between digits.
fn plain_phone(text: &str) -> String {
    let is_dash =
        |c: char| CodePointSetData::new::<Dash>().contains(c) || "ー─━⁃˗ـ・·•~_".contains(c);
    let visible = text.nfkc().filter(|&c| !is_invisible(c));
    visible
        .map(|c| if is_dash(c) { '-' } else { c })
        .flat_map(char::to_lowercase)
        .collect()
}

fn is_dialled(c: char) -> bool {
    c.is_numeric() || c.is_whitespace() || "+-()[].,/".contains(c)
}

fn has_a_numbers_digits(number: &str) -> bool {
    (6..=17).contains(&number.chars().filter(|c| c.is_numeric()).count())
}

/// Somebody who asks for their leads to be deleted.
pub enum Person {
    /// By address, in lower case.
    Email(String),
    /// By the digits of a number.
    Phone(String),
}

/// Fewer digits than this could be the end of anybody's number.
const SHORTEST_NATIONAL_NUMBER: usize = 8;

impl Person {
    /// From an email address or a phone number.
    pub fn identified_by(text: &str) -> Option<Self> {
        let address = plain_email(text);
        if is_email(&address) {
            return Some(Self::Email(address.to_lowercase()));
        }
        let digits = numbers_in(text)
            .into_iter()
            .find(|digits| (5..=17).contains(&digits.chars().count()));
        digits.filter(|_| holds_phone(text)).map(Self::Phone)
    }

    /// Whether text holds the address or the number, however that is spaced and with or without its
    /// country code.
    pub fn is_named_in(&self, text: &str) -> bool {
        match self {
            Self::Email(address) => {
                let text = plain_email(text).to_lowercase();
                let mut words =
                    text.split(|c: char| c.is_whitespace() || "<>()[],;:\"".contains(c));
                words.any(|word| word.trim_end_matches(['.', '!', '?']) == address)
            }
            Self::Phone(digits) => numbers_in(text).iter().any(|found| {
                let (short, long) = if found.len() < digits.len() {
                    (found, digits)
                } else {
                    (digits, found)
                };
                short == long
                    || (short.len() >= SHORTEST_NATIONAL_NUMBER
                        && long.len() - short.len() <= 3
                        && long.ends_with(short))
            }),
        }
    }
}

/// The digits of each number in the text.
fn numbers_in(text: &str) -> Vec<String> {
    let mut numbers = Vec::new();
    for run in plain_phone(text).split(|c: char| c.is_alphabetic() || ",;#\n".contains(c)) {
        // A `/` also follows an area code, so it parts only what is too long for one number.
        if has_a_numbers_digits(run) {
            numbers.push(significant_digits(run));
        } else {
            numbers.extend(run.split(['/', '+']).map(significant_digits));
        }
    }
    numbers
}

fn significant_digits(number: &str) -> String {
    number
        .replace("(0)", "")
        .chars()
        .filter(|c| c.is_numeric())
        .skip_while(|&c| c == '0')
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn phones_are_taken_as_people_write_them() {
        for phone in [
            "+1 (512) 555-0142",
            "020 7946 0958",
            "512.555.0142 ext. 12",
            "\u{202a}+971 4 555 0100\u{202c}",
            "٠٥٠١٢٣٤٥٦٧",
            "512\u{200b}555\u{ad}0142\u{feff}",
            "\u{2066}+49 30 23125001\u{2069}",
            "090ー1234ｰ5678",
            "（０３）１２３４－５６７８",
            "512 555 0142 ext: 12",
            "512 555 0142ｘ１２",
        ] {
            assert!(is_phone(phone) && holds_phone(phone), "{phone}");
        }
        for text in [
            "512 555 0142 (cell)",
            "Tel.: 030/23125001",
            "携帯090-1234-5678",
            "555-0142 after five",
            "512 555 0142 / 512 555 0143",
            "01 23 45 67 89 poste 12",
        ] {
            assert!(holds_phone(text) && !is_phone(text), "{text}");
        }
        for text in [
            "123",
            "call me",
            "at 9 or 10",
            "5125550l42",
            "ann1234567@mail",
            "1".repeat(30).as_str(),
        ] {
            assert!(!is_phone(text) && !holds_phone(text), "{text}");
        }
    }

    #[test]
    fn a_person_is_found_however_either_side_was_typed() {
        let finds =
            |given: &str, stored: &str| Person::identified_by(given).unwrap().is_named_in(stored);
        assert!(finds("090 1234 5678", "０９０ー1234ー5678"));
        assert!(finds(
            "512 555 0142 ext: 12",
            "+1 512\u{200b} 555 0142 (cell)"
        ));
        assert!(finds("512 555 0143", "512 555 0142 / 512 555 0143"));
        assert!(finds(
            "ann@mail.example",
            "Write to \u{200e}Ann@mail.example\u{200b}."
        ));
        assert!(!finds("040 23125001", "030/23125001"));
        assert!(!finds("512 555 0144", "512 555 0142 / 512 555 0143"));
    }

    #[test]
    fn an_email_is_one_bare_address() {
        assert!(is_email("zoë+quotes@mail.example"));
        for text in [
            "ann@localhost",
            "Ann <ann@mail.example>",
            "ann@[127.0.0.1]",
            "a@mail.example\nBcc: b@mail.example",
        ] {
            assert!(!is_email(text), "{text}");
        }
    }
}
