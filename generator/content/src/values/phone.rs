//! A business's own phone number.

use rlibphonenumber::{PhoneNumber, PhoneNumberFormat, Region};
use serde::{Serialize, Serializer};

use super::Country;
use crate::diagnostics::Problem;

/// A phone number. It serialises as it is [published](Self::published).
#[derive(Clone, Debug)]
pub struct Phone {
    /// For people.
    pub shown: String,
    /// For a `tel:` link, if it validates.
    pub dialled: Option<String>,
}

impl Phone {
    /// Loads the library's patterns, which takes as long as building dozens of businesses.
    pub fn prepare() {
        Self::read("+12025550100", None);
    }

    /// In international form, or as typed if it does not validate or has an extension.
    pub fn published(&self) -> &str {
        let dialled = self.dialled.as_ref();
        dialled
            .filter(|it| !it.contains(';'))
            .unwrap_or(&self.shown)
    }

    /// Reads a number, which may be in the national form of `country`. Text that does not validate
    /// is kept as typed.
    pub fn read(text: &str, country: Option<&Country>) -> (Self, Option<Problem>) {
        let region = country.and_then(|country| Region::from_code(country).ok());
        // The library would keep the first of two numbers, and drop words, in silence.
        let is_one_number = shopsign_model::contact::is_phone(text)
            && !text.contains([',', ';'])
            && text.matches('+').count() <= 1;
        let Some(number) = PhoneNumber::parse(text, region)
            .ok()
            .filter(|number| is_one_number && number.is_valid())
        else {
            let help = match (region, text.starts_with('+')) {
                (None, false) => {
                    "start it with `+` and the country code, or give `address.country`"
                }
                _ => "check the digits, and give one number here; others can go in `links`",
            };
            let problem = Problem::new(
                format!("`{text}` does not validate as a phone number, and is published as typed"),
                help,
            );
            return (
                Self {
                    shown: text.into(),
                    dialled: None,
                },
                Some(problem),
            );
        };
        let e164 = number.format_as(PhoneNumberFormat::E164);
        let is_international_already = text.replace([' ', '-', '.', '(', ')'], "") == e164;
        let shown = if is_international_already {
            text.into()
        } else {
            number
                .format_as(PhoneNumberFormat::International)
                .into_owned()
        };
        let extension = number
            .extension
            .as_ref()
            .map(|digits| format!(";ext={digits}"))
            .unwrap_or_default();
        (
            Self {
                shown,
                dialled: Some(format!("{e164}{extension}")),
            },
            None,
        )
    }
}

impl Serialize for Phone {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.published().serialize(serializer)
    }
}
