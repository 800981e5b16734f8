//! One business, as the runtime knows it.

use serde::{Deserialize, Serialize};

use super::{Action, Destination, Template};
use crate::search::SearchIndex;

/// The manifest of one published business.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Business {
    /// Keys all stored data.
    pub id: String,
    /// Names the business in addresses.
    pub slug: String,
    /// Earlier slugs, which are still answered.
    pub former_slugs: Vec<String>,
    /// The hosts that answer for this business alone.
    pub hosts: Vec<String>,
    /// The name that customers know.
    pub name: String,
    /// The language of its content.
    pub language: String,
    /// Its IANA time zone.
    pub timezone: Option<String>,
    /// The business's advertised addresses.
    pub urls: Urls,
    /// How its MCP server names itself.
    pub identity: Identity,
    /// For its pages.
    pub page_headers: PageHeaders,
    /// For answering its forms.
    pub forms: Forms,
    /// Other ways in, for when a call fails.
    pub contact: Contact,
    /// Completes "usually answers …".
    pub response_time: Option<String>,
    /// Starts each lead's id.
    pub lead_prefix: String,
    /// What a customer can ask for. The main action comes first.
    pub actions: Vec<Action>,
    /// Where its leads go: its own destinations, or else the site's.
    pub notify: Vec<Destination>,
    /// The facts that `search_business_info` looks through.
    pub search: SearchIndex,
}

impl Business {
    /// Its time zone, or else UTC.
    pub fn zone(&self) -> jiff::tz::TimeZone {
        self.timezone.as_deref().and_then(|name| jiff::tz::TimeZone::get(name).ok()).unwrap_or(jiff::tz::TimeZone::UTC)
    }

    /// The action of that name.
    pub fn action(&self, name: &str) -> Option<&Action> {
        self.actions.iter().find(|action| action.name == name)
    }
}

/// The two addresses from which a business's others follow.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Urls {
    /// The page, with a trailing slash. Each file's address is this and its path.
    pub page: String,
    /// The MCP endpoint.
    pub mcp: String,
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
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Forms {
    /// Has the slots `title`, `message`, `note` and `form`.
    pub page: Template,
    /// Each has `value:FIELD`, `choice:FIELD=VALUE`, `error:FIELD` and `invalid:FIELD`.
    pub by_action: Vec<(String, Template)>,
}

/// A business's public phone and email.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Contact {
    /// As it is shown to people.
    pub phone: Option<String>,
    /// The public address.
    pub email: Option<String>,
}

impl Contact {
    /// "PHONE or EMAIL", or as much of that as there is.
    pub fn ways_in(&self) -> Option<String> {
        let ways: Vec<&str> = [&self.phone, &self.email].into_iter().flatten().map(String::as_str).collect();
        (!ways.is_empty()).then(|| ways.join(" or "))
    }
}
