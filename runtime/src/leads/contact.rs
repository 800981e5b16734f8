//! What counts as an email address or a phone number.

use email_address::{EmailAddress, Options};

/// One bare address with a top-level domain.
pub fn is_email(text: &str) -> bool {
    let options = Options::default().with_required_tld().without_display_text().without_domain_literal();
    !text.contains(|c: char| c.is_whitespace() || c.is_control() || c == '"')
        && EmailAddress::parse_with_options(text, options).is_ok()
}

/// Something that a person could dial. This is lenient on purpose: refusing a real number would lose a lead.
pub fn is_phone(text: &str) -> bool {
    let text = text.to_lowercase();
    let (number, extension) =
        ["extension", "ext", "x", "#"].iter().find_map(|mark| text.split_once(mark)).unwrap_or((&text, ""));
    // Numbers copied from a phone's contacts carry direction marks and unusual dashes.
    let is_layout = |c: char| c.is_whitespace() || matches!(c, '\u{200e}'..='\u{2015}' | '\u{202a}'..='\u{202e}');
    let is_dialled = |c: char| c.is_numeric() || is_layout(c) || "+＋-−－().,/".contains(c);
    let digits = number.chars().filter(|c| c.is_numeric()).count();
    (6..=17).contains(&digits) && number.chars().chain(extension.chars()).all(is_dialled)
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
        let text = text.trim();
        if is_email(text) {
            return Some(Self::Email(text.to_lowercase()));
        }
        Some(significant_digits(text)).filter(|digits| is_phone(text) && digits.len() >= 5).map(Self::Phone)
    }

    /// Whether text holds the address or the number, however that is spaced and with or without its country code.
    pub fn is_named_in(&self, text: &str) -> bool {
        match self {
            Self::Email(address) => {
                let words = text.split(|c: char| c.is_whitespace() || "<>()[],;:\"".contains(c));
                words.map(|word| word.trim_end_matches(['.', '!', '?'])).any(|word| word.to_lowercase() == *address)
            }
            Self::Phone(digits) => {
                text.split(|c: char| c.is_alphabetic() || ",;#\n".contains(c)).map(significant_digits).any(|found| {
                    let (short, long) = if found.len() < digits.len() { (&found, digits) } else { (digits, &found) };
                    short == long
                        || (short.len() >= SHORTEST_NATIONAL_NUMBER
                            && long.len() - short.len() <= 3
                            && long.ends_with(short))
                })
            }
        }
    }
}

fn significant_digits(number: &str) -> String {
    number.replace("(0)", "").chars().filter(|c| c.is_numeric()).skip_while(|&c| c == '0').collect()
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
        ] {
            assert!(is_phone(phone), "{phone}");
        }
        for text in ["123", "call me", "555-0142 after five", "1".repeat(30).as_str()] {
            assert!(!is_phone(text), "{text}");
        }
    }

    #[test]
    fn an_email_is_one_bare_address() {
        assert!(is_email("zoë+quotes@mail.example"));
        for text in
            ["ann@localhost", "Ann <ann@mail.example>", "ann@[127.0.0.1]", "a@mail.example\nBcc: b@mail.example"]
        {
            assert!(!is_email(text), "{text}");
        }
    }
}
