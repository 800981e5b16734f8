//! Attributes as they are compared, and the conditions on them, such as `bedrooms>=3`.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use serde::{Deserialize, Serialize};

use crate::manifest::comparable;

/// Each with the outcomes that meet it. The longer comes first.
const OPERATORS: [(&str, &[Ordering]); 10] = [
    (">=", &[Greater, Equal]),
    ("<=", &[Less, Equal]),
    ("!=", UNEQUAL),
    ("==", EQUAL),
    ("≥", &[Greater, Equal]),
    ("≤", &[Less, Equal]),
    ("=", EQUAL),
    (">", &[Greater]),
    ("<", &[Less]),
    (":", EQUAL),
];
const EQUAL: &[Ordering] = &[Equal];
const UNEQUAL: &[Ordering] = &[Less, Greater];

/// The form in which the names of attributes are compared.
pub fn attribute_key(name: &str) -> String {
    comparable(name).replace("colour", "color")
}

/// One value of an attribute.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Value {
    /// In lower case.
    text: Box<str>,
    /// The number that it starts with, and where the unit after that starts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    measure: Option<(f64, usize)>,
}

impl Value {
    pub(super) fn new(text: &str, decimal_mark: char) -> Self {
        let text = text.trim().to_lowercase();
        Self {
            measure: measure(&text, decimal_mark),
            text: text.into(),
        }
    }

    pub(super) fn text(&self) -> &str {
        &self.text
    }

    fn unit(&self) -> &str {
        let start = self.measure.map(|(_, start)| start);
        start
            .and_then(|at| self.text.get(at..))
            .unwrap_or("")
            .trim()
    }

    /// Nothing unless both are numbers, and the wanted one has no unit or this one's.
    fn compare(&self, wanted: &Self) -> Option<Ordering> {
        let is_alike = wanted.unit().is_empty() || wanted.unit() == self.unit();
        let ((own, _), (other, _)) = self.measure.zip(wanted.measure).filter(|_| is_alike)?;
        own.partial_cmp(&other)
    }

    /// `30 cm` is 30, but `3xl` is not 3.
    fn equals(&self, wanted: &Self) -> bool {
        let is_apart = self.unit() == wanted.unit() || self.text.contains(' ');
        self.text == wanted.text || (is_apart && self.compare(wanted) == Some(Equal))
    }
}

/// Reads `45,000 km`. One mark before three digits groups them, unless it is the decimal mark.
fn measure(text: &str, decimal_mark: char) -> Option<(f64, usize)> {
    let is_in_number = |c: char| c.is_ascii_digit() || "-.,' ".contains(c);
    let end = text.find(|c| !is_in_number(c)).unwrap_or(text.len());
    let (number, unit) = (text[..end].trim_end(), &text[end..]);
    // As in `10x20` and `1/2`.
    if unit
        .trim_end_matches(['2', '3'])
        .contains(|c: char| c.is_ascii_digit())
        || unit.starts_with(['/', '×'])
        || unit
            .strip_prefix('x')
            .is_some_and(|rest| rest.trim().parse::<u8>().is_ok())
    {
        return None;
    }
    let (whole, decimals) = match number.rfind(['.', ',']).map(|at| number.split_at(at)) {
        Some((before, rest)) => {
            let (mark, after) = rest.split_at(1);
            let groups = after.len() == 3
                && !matches!(before, "" | "0")
                && (before.contains(mark) || !mark.contains(decimal_mark));
            if groups {
                (number, "")
            } else {
                (before, after)
            }
        }
        None => (number, ""),
    };
    let mut groups = whole.split(['.', ',', '\'', ' ']);
    let digits = String::from_iter(groups.clone());
    let is_grouped = groups.next().is_some() && groups.all(|group| group.len() == 3);
    // As in `82k miles`.
    let is_thousands = unit.split(' ').next() == Some("k");
    let (scale, end) = if is_thousands {
        ("e3", end + 1)
    } else {
        ("", end)
    };
    let number = format!("{digits}.{decimals}{scale}").parse::<f64>().ok();
    number
        .filter(|it| is_grouped && it.is_finite())
        .map(|it| (it, end))
}

/// One entry of the `attributes` argument.
#[derive(Debug)]
pub struct Condition {
    /// See [`attribute_key`].
    pub(super) key: String,
    outcomes: &'static [Ordering],
    /// Any of them.
    values: Vec<Value>,
}

impl Condition {
    /// Says what is wrong with one that cannot be read.
    pub fn read(text: &str) -> Result<Self, String> {
        let found =
            |&(sign, outcomes): &(&'static str, _)| Some((text.find(sign)?, sign, outcomes));
        // A colon is an operator only for want of another.
        let first =
            (OPERATORS.iter().filter_map(found)).min_by_key(|&(at, sign, _)| (sign == ":", at));
        let parts =
            first.map(|(at, sign, outcomes)| (&text[..at], outcomes, &text[at + sign.len()..]));
        let Some((name, outcomes, values)) = parts.filter(|(name, _, values)| {
            !attribute_key(name).is_empty() && !values.trim().is_empty()
        }) else {
            return Err("Write each as NAME=VALUE, or with one of != < <= > >=.".into());
        };
        let values = Vec::from_iter(values.split('|').map(|value| Value::new(value, '.')));
        let is_ordered = outcomes != EQUAL && outcomes != UNEQUAL;
        if is_ordered && !matches!(&values[..], [value] if value.measure.is_some()) {
            return Err("Give one number after < <= > or >=.".into());
        }
        Ok(Self {
            key: attribute_key(name),
            outcomes,
            values,
        })
    }

    pub(super) fn is_met_by(&self, value: &Value) -> bool {
        let mut wanted = self.values.iter();
        match self.outcomes {
            EQUAL => wanted.any(|wanted| value.equals(wanted)),
            UNEQUAL => !wanted.any(|wanted| value.equals(wanted)),
            outcomes => wanted.any(|it| value.compare(it).is_some_and(|it| outcomes.contains(&it))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_compared_as_text_or_as_the_numbers_that_they_start_with() {
        for (condition, value, mark, is_met) in [
            ("Colour = RED", "Red", '.', true),
            ("colour=red", "Dark red", '.', false),
            ("colour=red|blue", "Blue", '.', true),
            ("colour!=red|blue", "Blue", '.', false),
            ("size=1.5", "15", '.', false),
            ("size=1.50", "1,5", ',', true),
            ("size=3", "3XL", '.', false),
            ("size=S", "S+", '.', false),
            ("width=30", "30 cm", '.', true),
            ("width=30cm", "30 cm", '.', true),
            ("km<50000", "45,000 km", '.', true),
            ("km>44999", "45.000", ',', true),
            ("km>44999", "45 000", ',', true),
            ("km<50000", "82k", '.', false),
            ("km>80k", "82,000", '.', true),
            ("kg>2", "1.250", '.', false),
            ("weight<=2 kg", "1 lb", '.', false),
            ("area>=80", "85 m2", '.', true),
            ("area>=1", "10x20", '.', false),
            ("area>=1", "2x3", '.', false),
            ("rooms>=3", "3-4", '.', false),
            ("rooms>=3", "3", '.', true),
            ("rooms>3", "3", '.', false),
            ("low<0", "-5 °C", '.', true),
            ("ratio=16:9", "16:9", '.', true),
        ] {
            let met = Condition::read(condition)
                .unwrap()
                .is_met_by(&Value::new(value, mark));
            assert_eq!(met, is_met, "{condition} for {value}");
        }
        for unreadable in ["red", "=red", "colour=", "size>large", "size>1|2"] {
            assert!(Condition::read(unreadable).is_err(), "{unreadable}");
        }
    }
}
