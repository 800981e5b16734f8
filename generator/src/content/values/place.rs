//! Countries, and the numbers of coordinates and distances.

use rlibphonenumber::Region;
use serde::Serialize;
use serde_json::Number;

use super::text_type;
use crate::content::read::Scalar;
use crate::diagnostics::Problem;

text_type! {
    /// An ISO 3166 code of two letters.
    Country
}

impl Scalar for Country {
    fn parse(text: &str) -> Result<Self, Problem> {
        let code = text.to_uppercase();
        if code.len() == 2 && Region::from_code(&code).is_ok() {
            return Ok(Self(code));
        }
        Err(Problem::new(format!("unknown country `{text}`"), "write its two-letter code, such as `US` or `GB`"))
    }
}

/// A finite number.
#[derive(Clone, Debug, Serialize)]
pub struct Decimal(pub Number);

impl Decimal {
    /// Its value.
    pub fn get(&self) -> f64 {
        self.0.as_f64().unwrap_or_default()
    }
}

impl Scalar for Decimal {
    fn parse(text: &str) -> Result<Self, Problem> {
        // A comma before three digits could group thousands.
        let is_decimal_comma = text.split_once(',').is_some_and(|(_, decimals)| decimals.len() != 3);
        let plain = if is_decimal_comma { text.replace(',', ".") } else { text.into() }.replace('−', "-");
        let number = plain.parse::<i64>().map(Number::from).ok().or_else(|| Number::from_f64(plain.parse().ok()?));
        number.map(Self).ok_or_else(|| {
            Problem::new(format!("`{text}` is not a plain number"), "write only digits and a point, such as `30.25`")
        })
    }
}
