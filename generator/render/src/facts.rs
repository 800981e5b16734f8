//! A business's facts as finished phrases in one language, so that templates need no logic.

use serde::Serialize;
use shopsign_content::format::ServiceArea;
use shopsign_content::values::{Amount, Currency, Duration, Markdown, Price};
use shopsign_content::{Business, profile};
use shopsign_model::hours::Join;
use shopsign_model::manifest::Words;

use super::hours_text::{self, Row};

#[derive(Serialize)]
pub(super) struct Facts<'a> {
    pub(super) phone: Option<&'a str>,
    /// For a `tel:` link.
    dialled: Option<&'a str>,
    pub(super) address: Option<String>,
    pub(super) hours: Vec<Row>,
    /// Whether later rows of `hours` take precedence over earlier ones.
    pub(super) hours_have_exceptions: bool,
    pub(super) special_hours: Vec<Row>,
    pub(super) other_hours: Vec<OtherHours<'a>>,
    pub(super) service_area: Vec<String>,
    pub(super) services: Vec<Service<'a>>,
    /// Until when a booking can be cancelled, as a sentence.
    pub(super) cancel_until: Option<String>,
}

#[derive(Serialize)]
pub(super) struct OtherHours<'a> {
    pub(super) name: &'a str,
    /// The usual ones, and then the special days.
    pub(super) rows: Vec<Row>,
}

#[derive(Serialize)]
pub(super) struct Service<'a> {
    pub(super) name: &'a str,
    pub(super) description: Option<&'a Markdown>,
    pub(super) price: Option<String>,
    pub(super) duration: Option<String>,
    /// Who does it, when it starts, or for how many it is.
    pub(super) booking: Vec<String>,
}

impl<'a> Facts<'a> {
    /// With money written as the language does.
    pub(super) fn for_people(mut self, business: &Business, words: &Words) -> Self {
        for (service, typed) in self.services.iter_mut().zip(&business.profile.services) {
            service.price = (typed.price.as_ref()).map(|it| price_for_people(it, business, words));
        }
        self
    }

    /// With currency codes, which cannot be misread.
    pub(super) fn for_agents(business: &'a Business, words: &Words) -> Self {
        let (profile, regular) = (&business.profile, business.hours.regular.as_ref());
        let services = profile.services.iter().map(|service| Service {
            name: &service.name,
            description: service.description.as_ref(),
            price: service
                .price
                .as_ref()
                .map(|value| price_for_agents(value, business, words)),
            duration: service.duration.map(|value| duration(value, words)),
            booking: how_it_is_booked(service, words),
        });
        let other_hours = |other: &'a shopsign_model::hours::OtherHours| {
            let usual = other
                .hours
                .regular
                .iter()
                .flat_map(|schedule| hours_text::regular(schedule, words));
            let special = other
                .hours
                .special
                .iter()
                .map(|special| hours_text::special(special, words));
            OtherHours {
                name: &other.name,
                rows: usual.chain(special).collect(),
            }
        };
        Self {
            phone: profile.phone.as_ref().map(|phone| &*phone.shown),
            dialled: profile
                .phone
                .as_ref()
                .and_then(|phone| phone.dialled.as_deref()),
            address: profile
                .address
                .as_ref()
                .map(|address| address.joined_by(words.get("comma"))),
            hours: regular
                .map(|schedule| hours_text::regular(schedule, words))
                .unwrap_or_default(),
            hours_have_exceptions: regular.is_some_and(hours_text::has_exceptions),
            special_hours: business
                .hours
                .special
                .iter()
                .map(|special| hours_text::special(special, words))
                .collect(),
            other_hours: business.other_hours.iter().map(other_hours).collect(),
            service_area: profile
                .service_area
                .as_ref()
                .map(|area| service_area(area, words))
                .unwrap_or_default(),
            services: services.collect(),
            cancel_until: (profile.booking.as_ref())
                .and_then(|booking| booking.cancel_until)
                .map(|length| words.fill("cancel_until", &[&duration(length, words)])),
        }
    }
}

fn money_for_agents(amount: &Amount, currency: &Currency) -> String {
    format!("{amount} {currency}")
}

fn money_for_people(
    amount: &Amount,
    currency: &Currency,
    business: &Business,
    words: &Words,
) -> String {
    let amount = for_people(amount, words);
    let symbols = [("USD", "$"), ("EUR", "€"), ("GBP", "£")];
    match symbols.into_iter().find(|(code, _)| *code == &**currency) {
        Some((_, symbol)) => words.fill("money", &[&amount, symbol]),
        // Isolated, so that the code stays on one side of the amount in right-to-left text.
        None if business.profile.language.direction() == "rtl" => {
            format!("\u{2066}{amount}\u{a0}{currency}\u{2069}")
        }
        None => format!("{amount}\u{a0}{currency}"),
    }
}

/// As [`Facts::for_agents`] words one.
pub(super) fn price_for_agents(value: &Price, business: &Business, words: &Words) -> String {
    let currency = business.profile.currency.as_ref();
    let money = |amount: &Amount| currency.map(|it| money_for_agents(amount, it));
    price(value, &|amount| money(amount).unwrap_or_default(), words)
}

/// As [`Facts::for_people`] words one.
pub(super) fn price_for_people(value: &Price, business: &Business, words: &Words) -> String {
    let currency = business.profile.currency.as_ref();
    let money = |amount: &Amount| currency.map(|it| money_for_people(amount, it, business, words));
    price(value, &|amount| money(amount).unwrap_or_default(), words)
}

fn how_it_is_booked(service: &profile::Service, words: &Words) -> Vec<String> {
    let with = |names: String| words.fill("with_staff", &[&names]);
    let class = |class: &profile::ClassTimes| {
        // Each row stands by itself, and is no exception to another.
        let mut starts = class.starts.clone();
        starts
            .0
            .iter_mut()
            .for_each(|rule| rule.join = Join::Replace);
        let rows = hours_text::regular(&starts, words);
        let times = Vec::from_iter(rows.iter().map(Row::line)).join("; ");
        let seats = words.fill("class_seats", &[&class.seats.to_string()]);
        let parts = [Some(times), class.staff.clone().map(with), Some(seats)];
        Vec::from_iter(parts.into_iter().flatten()).join(" · ")
    };
    let staff = (!service.staff.is_empty()).then(|| with(words.list(service.staff.clone())));
    let party =
        (service.largest_party).map(|most| words.fill("largest_party", &[&most.to_string()]));
    (staff.into_iter().chain(party))
        .chain(service.classes.iter().map(class))
        .collect()
}

/// Groups the digits of amounts from ten thousand.
fn for_people(amount: &str, words: &Words) -> String {
    let (whole, decimals) = amount.split_at(amount.find('.').unwrap_or(amount.len()));
    let groups = whole
        .as_bytes()
        .rchunks(if whole.len() > 4 { 3 } else { 4 })
        .rev()
        .map(String::from_utf8_lossy);
    groups.collect::<Vec<_>>().join(words.get("group_mark"))
        + &decimals.replace('.', words.get("decimal_mark"))
}

fn price(price: &Price, money: &dyn Fn(&Amount) -> String, words: &Words) -> String {
    let amounts = match (&price.min, &price.max) {
        _ if price.on_request => words.get("on_request").into(),
        (None, None) => words.get("free").into(),
        (Some(min), None) => words.fill("price_from", &[&money(min)]),
        (None, Some(max)) => words.fill("price_up_to", &[&money(max)]),
        (Some(min), Some(max)) if min == max => money(min),
        (Some(min), Some(max)) => words.fill("range", &[&money(min), &money(max)]),
    };
    let with_unit = match &price.per {
        // Any other unit is shown as the owner wrote it.
        Some(unit) => words.fill(
            "price_per",
            &[
                &amounts,
                words.find(&format!("unit_{unit}")).unwrap_or(unit),
            ],
        ),
        None => amounts,
    };
    let Some(tax) = &price.tax else {
        return with_unit;
    };
    let name = words
        .find(&format!("tax_{}", tax.name.to_lowercase()))
        .unwrap_or(tax.name);
    let key = if tax.is_included {
        "price_with_tax"
    } else {
        "price_plus_tax"
    };
    words.fill(key, &[&with_unit, &tax.called(name)])
}

fn duration(Duration(minutes): Duration, words: &Words) -> String {
    let (unit, count) = match minutes {
        1440 => ("day", 1),
        1441.. if minutes % 1440 == 0 => ("days", minutes / 1440),
        61.. if minutes % 60 == 0 => ("hours", minutes / 60),
        _ => ("minutes", minutes),
    };
    words.fill(unit, &[&count.to_string()])
}

fn service_area(area: &ServiceArea, words: &Words) -> Vec<String> {
    let list = |names: &[_]| {
        Some(words.list(names.iter().map(ToString::to_string))).filter(|list| !list.is_empty())
    };
    let postal_codes = list(&area.postal_codes).map(|codes| words.fill("postal_codes", &[&codes]));
    let radius = area
        .radius_km
        .as_ref()
        .map(|km| words.fill("within_km", &[&km.0.to_string()]));
    [list(&area.places), postal_codes, radius]
        .into_iter()
        .flatten()
        .collect()
}
