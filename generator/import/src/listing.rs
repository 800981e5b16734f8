//! What a source says about a business, before anything is checked. Empty text means that it does
//! not say.

use jiff::civil::Date;
use shopsign_content::diagnostics::Problem;
use shopsign_content::read::Scalar;
use shopsign_content::values::Decimal;

use super::week::Week;

/// The parts of a source, each with its place there, such as `row 4`.
pub(super) type Findings = Vec<(String, Found)>;

pub(super) enum Found {
    Business(Box<Listing>),
    /// Why not.
    Unreadable(String),
    Remark(String),
}

impl Found {
    pub(super) fn listing(&self) -> Option<&Listing> {
        if let Self::Business(listing) = self {
            Some(listing)
        } else {
            None
        }
    }
}

#[derive(Default)]
pub(super) struct Listing {
    pub(super) name: String,
    pub(super) store_code: String,
    pub(super) kind: String,
    pub(super) language: String,
    pub(super) summary: String,
    /// Plain text, as are all descriptions and answers here.
    pub(super) description: String,
    pub(super) website: String,
    pub(super) phone: String,
    pub(super) other_phones: Vec<String>,
    pub(super) email: String,
    /// Labels and addresses.
    pub(super) links: Vec<(String, String)>,
    pub(super) address: Address,
    pub(super) latitude: String,
    pub(super) longitude: String,
    pub(super) timezone: String,
    pub(super) hours: Option<Hours>,
    pub(super) special_hours: Vec<SpecialDays>,
    pub(super) places: Vec<String>,
    pub(super) postal_codes: Vec<String>,
    pub(super) radius_km: String,
    pub(super) currency: String,
    pub(super) price_range: String,
    pub(super) services: Vec<Service>,
    /// Questions and answers.
    pub(super) faqs: Vec<(String, String)>,
    pub(super) credentials: Vec<String>,
    pub(super) booking_url: String,
    /// The keys of which the source says nothing, so that an update removes none of them.
    pub(super) unstated: Vec<&'static str>,
    /// The keys whose values are too doubtful to be published unseen.
    pub(super) doubted: Vec<&'static str>,
    /// Whether that is so of the business as a whole.
    pub(super) is_unsure: bool,
    /// The cell that says that it has closed, with its heading.
    pub(super) closed: Option<String>,
    /// What a person should look at, by the content's key, or by none.
    pub(super) notes: Vec<(&'static str, String)>,
}

#[derive(Default)]
pub(super) struct Address {
    pub(super) street: String,
    pub(super) city: String,
    pub(super) region: String,
    pub(super) postal_code: String,
    pub(super) country: String,
}

pub(super) enum Hours {
    Week(Box<Week>),
    /// What a plain week cannot hold, in OpenStreetMap's syntax.
    Text(String),
}

pub(super) struct SpecialDays {
    pub(super) from: Date,
    pub(super) to: Date,
    pub(super) hours: String,
    pub(super) note: String,
}

#[derive(Default)]
pub(super) struct Service {
    pub(super) name: String,
    pub(super) description: String,
    pub(super) price: String,
    pub(super) currency: String,
}

impl Listing {
    pub(super) fn note(&mut self, key: &'static str, text: impl Into<String>) {
        self.notes.push((key, text.into()));
    }
}

/// A problem as one sentence.
pub(super) fn explained(problem: &Problem) -> String {
    format!("{}; {}", problem.message, problem.help)
}

/// No coordinate is in the thousands, so its comma is a decimal one.
pub(super) fn degrees(text: &str) -> Option<f64> {
    Decimal::parse(&text.replace(',', "."))
        .ok()
        .map(|it| it.get())
}
