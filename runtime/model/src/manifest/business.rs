//! One business, as the runtime knows it.

use std::sync::Arc;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

use super::{Action, BookingRules, Branches, Content, Field, Lapsing, Place, Template};
use crate::hours::{Holidays, Hours, OtherHours, Part, Timeline};
use crate::search::SearchIndex;

/// The manifest of one published business.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Business {
    /// What the operator and webhooks call it.
    pub id: String,
    /// Names the business in addresses.
    pub slug: String,
    /// Earlier slugs, which are still answered.
    pub former_slugs: Vec<String>,
    /// The hosts that answer for this business alone.
    pub hosts: Vec<String>,
    /// The name that customers know.
    pub name: String,
    /// One sentence about it.
    pub summary: Option<String>,
    /// The language of its content.
    pub language: String,
    /// The argument that picks a language, if it has several. Each has a manifest of its own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub language_field: Option<Field>,
    /// Its IANA time zone.
    pub timezone: Option<String>,
    /// When it is open.
    pub hours: Hours,
    /// When its kitchen, its counter or its emergency line is.
    pub other_hours: Vec<OtherHours>,
    /// The special days in `profile.md`.
    pub lapsing: Lapsing,
    /// What its hours cannot say.
    pub hours_note: Option<String>,
    /// Whose public holidays its hours refer to.
    pub holiday_place: Option<String>,
    /// Those holidays, once the site is loaded.
    #[serde(skip)]
    pub holidays: Option<Arc<Holidays>>,
    /// Where it is and works.
    pub place: Place,
    /// Its branches, if it is a brand.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub branches: Option<Box<Branches>>,
    /// How it takes bookings.
    pub booking: Option<BookingRules>,
    /// The business's advertised addresses.
    pub urls: Urls,
    /// How its MCP server names itself.
    pub identity: Identity,
    /// For its pages.
    pub page_headers: PageHeaders,
    /// Other ways in, for when a call fails.
    pub contact: Contact,
    /// On one line, if its street is public.
    pub address: Option<String>,
    /// Completes "usually answers …".
    pub response_time: Option<String>,
    /// Starts each lead's id.
    pub lead_prefix: String,
    /// What a customer can ask for. The main action comes first.
    pub actions: Vec<Action>,
    /// The facts that `search_business_info` looks through.
    pub search: SearchIndex,
    /// How many products and variants it has. They lie apart, in a `products::Table`.
    #[serde(default, skip_serializing_if = "super::is_default")]
    pub product_items: usize,
    /// What a draft may change.
    pub content: Content,
}

impl Business {
    /// Its time zone, or else UTC.
    pub fn zone(&self) -> TimeZone {
        zone_named(self.timezone.as_deref())
    }

    /// The name of that zone.
    pub fn zone_name(&self) -> &str {
        self.timezone.as_deref().unwrap_or("UTC")
    }

    /// When it is open, or when a part of it is.
    pub fn timeline<'a>(&'a self, part: Option<Part<'a>>) -> Timeline<'a> {
        Timeline {
            hours: &self.hours,
            holidays: self.holidays.as_deref(),
            zone: self.zone(),
            part,
        }
    }

    /// The date where it is.
    pub fn date_at(&self, moment: Timestamp) -> Date {
        self.zone().to_datetime(moment).date()
    }

    /// How many of its special days are over. Its profile changes with nothing else.
    pub fn lapsed_days(&self, now: impl FnOnce() -> Timestamp) -> usize {
        let all = self
            .other_hours
            .iter()
            .map(|other| &other.hours)
            .chain([&self.hours]);
        let mut special = all.flat_map(|hours| &hours.special).peekable();
        let Some(today) = special.peek().map(|_| self.date_at(now())) else {
            return 0;
        };
        special.filter(|special| special.to < today).count()
    }

    /// A moment in its local time, with the offset.
    pub fn local(&self, moment: Timestamp) -> String {
        local_time(moment, &self.zone())
    }

    /// Reads ISO 8601, which is in the business's local time if it has no offset. A date is its
    /// first moment.
    pub fn moment(&self, text: &str) -> Option<Timestamp> {
        text.parse()
            .ok()
            .or_else(|| self.zone().to_timestamp(text.parse().ok()?).ok())
    }

    /// Whether a built-in tool should list that argument.
    pub fn has_use_for(&self, argument: &str) -> bool {
        match argument {
            "staff" | "party_size" => {
                (self.booking.as_ref()).is_some_and(|rules| rules.picks_slot_by(argument))
            }
            "language" => self.language_field.is_some(),
            _ => true,
        }
    }

    /// Whether it has a catalogue.
    pub fn has_products(&self) -> bool {
        self.product_items > 0
    }

    /// The action of that name.
    pub fn action(&self, name: &str) -> Option<&Action> {
        self.actions.iter().find(|action| action.name == name)
    }
}

/// That time zone, or else UTC.
pub fn zone_named(name: Option<&str>) -> TimeZone {
    name.and_then(|name| TimeZone::get(name).ok())
        .unwrap_or(TimeZone::UTC)
}

/// RFC 3339 with a zone's offset, in whole seconds.
pub fn local_time(moment: Timestamp, zone: &TimeZone) -> String {
    format!("{:.0}", moment.display_with_offset(zone.to_offset(moment)))
}

/// The addresses from which a business's others follow.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Urls {
    /// The page, with a trailing slash. Each file's address is this and its path.
    pub page: String,
    /// The MCP endpoint.
    pub mcp: String,
    /// What REST paths are added to.
    pub api: String,
}

/// An MCP server's name, as its server card gives it.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Identity {
    /// In reverse-DNS form.
    pub name: String,
    /// For people.
    pub title: String,
    /// Of its entry in the MCP Registry.
    pub version: String,
}

/// Header values that go with a page.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct PageHeaders {
    /// `Link`.
    pub link: String,
    /// `Content-Security-Policy`.
    pub policy: String,
}

/// The HTML with which a form is answered.
#[derive(Debug, Default)]
pub struct Forms {
    /// Has the slots `css`, `style`, `title`, `message`, `note` and `form`.
    pub page: Template,
    /// Each has `value:FIELD`, `choice:FIELD=VALUE`, `error:FIELD` and `invalid:FIELD`. The one
    /// that books also has `times`.
    pub by_action: Vec<(String, Template)>,
    /// A button with which an owner answers a booking. It has `value`, `label` and `seen`.
    pub button: Template,
    /// What a view in a chat shows in this language. It has `form:ACTION`.
    pub view: Template,
}

impl Forms {
    /// No content can hold it.
    const DIVIDER: &str = "\u{2}";

    /// As a pack holds it. In JSON, every quotation mark of the HTML would be escaped.
    pub fn to_text(&self) -> String {
        let forms = self
            .by_action
            .iter()
            .flat_map(|(name, form)| [&**name, &form.0]);
        let fixed = [&*self.page.0, &self.button.0, &self.view.0];
        Vec::from_iter(fixed.into_iter().chain(forms)).join(Self::DIVIDER)
    }

    /// The reverse.
    pub fn from_text(text: &str) -> Option<Self> {
        let mut pieces = text.split(Self::DIVIDER).map(String::from);
        let mut next = || pieces.next().map(Template);
        let (page, button, view) = (next()?, next()?, next()?);
        let by_action = std::iter::from_fn(|| Some((next()?.0, next()?))).collect();
        Some(Self {
            page,
            by_action,
            button,
            view,
        })
    }
}

/// A business's public phone and email.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Contact {
    /// As it is shown to people.
    pub phone: Option<String>,
    /// The same for a `tel:` link.
    #[serde(default)]
    pub dialled: Option<String>,
    /// The public address.
    pub email: Option<String>,
}

impl Contact {
    /// Whether there is either.
    pub fn is_given(&self) -> bool {
        self.phone.is_some() || self.email.is_some()
    }
}
