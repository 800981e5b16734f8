//! The facts that `search_business_info` looks through.

use shopsign_content::Business;
use shopsign_content::profile::Profile;
use shopsign_content::values::{Line, Markdown};
use shopsign_model::manifest::{Lapsing, Words};
use shopsign_model::search::{CONTACT, Fact, OVERVIEW, SERVICE, SearchIndex};

use super::chain::Family;
use super::facts::{Facts, price_for_agents};
use super::hours_text::Row;
use super::lapsing;
use super::products::{Overview, title_key};

/// In a list of services that is one fact.
const MOST_LISTED: usize = 40;

/// Facts, each with further words that should find it.
struct Entries<'a> {
    list: Vec<(Fact, String)>,
    words: &'a Words,
}

/// A fact has the same place in each of a business's languages.
pub(super) fn index(
    business: &Business,
    facts: &Facts<'_>,
    family: &Family<'_>,
    overview: Option<&Overview>,
    words: &Words,
) -> SearchIndex {
    let profile = &business.profile;
    let mut entries = Entries {
        list: Vec::new(),
        words,
    };
    for faq in &profile.faqs {
        entries.add(
            "faq",
            &faq.question,
            [Some(faq.answer.plain())],
            joined(&faq.keywords),
        );
    }
    if let Some(overview) = overview {
        entries.add_catalogue(business, overview);
    }
    let by_price = entries.add_services(profile, facts);
    for policy in &profile.policies {
        entries.add(
            "policy",
            &policy.title,
            [Some(policy.text.plain())],
            String::new(),
        );
    }
    for link in &profile.links {
        entries.add(
            "link",
            &link.label,
            [Some(link.url.to_string())],
            String::new(),
        );
    }
    entries.add_hours(profile, facts);
    entries.add_family(family, profile, facts);
    entries.add_essentials(profile, facts);
    entries.add_staff(business);
    SearchIndex::build(&profile.language, entries.list)
        .about(&profile.name, &trade(profile))
        .priced(by_price)
}

/// Its type in words: `CafeOrCoffeeShop` is found as "coffee shop".
pub(super) fn trade(profile: &Profile) -> String {
    let spaced = |c: char| [c.is_uppercase().then_some(' '), Some(c)];
    profile
        .r#type
        .replace("LocalBusiness", "")
        .chars()
        .flat_map(spaced)
        .flatten()
        .collect()
}

impl Entries<'_> {
    /// Its text is the parts that there are, each on a line. With none, only a service is a fact.
    fn add(
        &mut self,
        kind: &str,
        title: &str,
        parts: impl IntoIterator<Item = Option<String>>,
        keywords: String,
    ) -> Option<&mut Fact> {
        let text = Vec::from_iter(parts.into_iter().flatten()).join("\n");
        if text.is_empty() && kind != SERVICE {
            return None;
        }
        self.list.push((Fact::new(kind, title, text), keywords));
        self.list.last_mut().map(|(fact, _)| fact)
    }

    /// With the title and the keywords that the theme has under those keys.
    fn add_worded(
        &mut self,
        kind: &str,
        [title, keywords]: [&str; 2],
        parts: impl IntoIterator<Item = Option<String>>,
    ) {
        self.add(
            kind,
            self.words.get(title),
            parts,
            self.words.get(keywords).into(),
        );
    }

    fn labelled(&self, label: &str, value: Option<&str>) -> Option<String> {
        value.map(|value| format!("{}: {value}", self.words.get(label)))
    }

    /// Gives the places of those that have an amount, from the cheapest up.
    fn add_services(&mut self, profile: &Profile, facts: &Facts<'_>) -> Vec<usize> {
        let first = self.list.len();
        for (service, typed) in facts.services.iter().zip(&profile.services) {
            let parts = [
                service.description.map(Markdown::plain),
                self.labelled("price", service.price.as_deref()),
                self.labelled("duration", service.duration.as_deref()),
            ];
            let parts = parts
                .into_iter()
                .chain(service.booking.iter().cloned().map(Some));
            let mut keywords = joined(&typed.keywords);
            if !typed.classes.is_empty() {
                keywords = format!("{keywords}. {}", self.words.get("search_classes"));
            }
            self.add(SERVICE, service.name, parts, keywords);
        }
        let least = |at: usize| profile.services[at].price.as_ref()?.lowest();
        let mut order = Vec::from_iter((0..profile.services.len()).map(|at| (least(at), at)));
        order.sort_by(|(one, _), (other, _)| {
            one.unwrap_or(f64::MAX)
                .total_cmp(&other.unwrap_or(f64::MAX))
        });
        let line = |&(_, at): &(_, usize)| {
            let service = &facts.services[at];
            Some(service.price.as_ref().map_or_else(
                || service.name.into(),
                |price| format!("{}: {price}", service.name),
            ))
        };
        let lines = order
            .iter()
            .take(MOST_LISTED)
            .map(line)
            .chain([self.more_than_listed(order.len())]);
        self.add(OVERVIEW, self.words.get("services"), lines, String::new());
        order
            .iter()
            .filter(|(least, _)| least.is_some())
            .map(|(_, at)| first + at)
            .collect()
    }

    /// The products themselves have an index of their own.
    fn add_catalogue(&mut self, business: &Business, overview: &Overview) {
        let words = self.words;
        let overview = overview.worded(|it| price_for_agents(it, business, words));
        let count = business.catalogue.products.len().to_string();
        let categories = overview.categories.into_iter().map(|it| match it.price {
            Some(price) => Some(format!("{}: {price}", it.name)),
            None => Some(it.name),
        });
        let lines = [Some(words.fill("products_listed", &[&count]))]
            .into_iter()
            .chain(categories);
        self.add_worded(OVERVIEW, [title_key(business), "search_products"], lines);
    }

    fn add_family(&mut self, family: &Family<'_>, profile: &Profile, facts: &Facts<'_>) {
        let language = &profile.language;
        let branches = family.branches_in(language);
        let lines = branches.iter().take(MOST_LISTED).map(|branch| {
            let address = branch.address.map(|line| format!(": {line}"));
            Some(format!("{}{}", branch.name, address.unwrap_or_default()))
        });
        let more = self.more_than_listed(branches.len());
        let brand = family.brand_in(language).map(|brand| {
            let sentence = self.words.fill("branch_of", &[brand.name]);
            format!("{sentence}: {}", brand.url)
        });
        // What the brand itself lacks is for its branches to answer.
        let topics = [
            ("search_locations", true),
            ("opening_hours", facts.hours.is_empty()),
            ("search_hours", facts.hours.is_empty()),
            ("search_booking", profile.booking.is_none()),
        ];
        let topics = topics.iter().filter(|(_, is_theirs)| *is_theirs);
        let keywords = Vec::from_iter(topics.map(|(key, _)| self.words.get(key))).join(". ");
        let title = self.words.get("locations");
        self.add("locations", title, lines.chain([more]), keywords);
        self.add_worded("link", ["all_locations", "search_brand"], [brand]);
    }

    fn more_than_listed(&self, count: usize) -> Option<String> {
        (count > MOST_LISTED).then(|| {
            self.words
                .fill("and_more", &[&(count - MOST_LISTED).to_string()])
        })
    }

    fn add_hours(&mut self, profile: &Profile, facts: &Facts<'_>) {
        let words = self.words;
        let lines = |rows: &[Row]| Vec::from_iter(rows.iter().map(|row| Some(row.line())));
        let zone = self.labelled("timezone", profile.timezone.as_deref());
        let notes = vec![
            facts
                .hours_have_exceptions
                .then(|| words.get("exceptions").into()),
            profile.hours_note.as_deref().map(String::from),
        ];
        let has_times = !facts.hours.is_empty() || !facts.special_hours.is_empty();
        let own_zone = vec![zone.clone().filter(|_| has_times)];
        let own = [
            lines(&facts.hours),
            notes,
            lines(&facts.special_hours),
            own_zone,
        ]
        .concat();
        let others = facts.other_hours.iter();
        let others = others.map(|other| {
            (
                other.name,
                [lines(&other.rows), vec![zone.clone()]].concat(),
                &other.rows,
            )
        });
        for (at, (title, parts, rows)) in [(words.get("opening_hours"), own, &facts.special_hours)]
            .into_iter()
            .chain(others)
            .enumerate()
        {
            let keywords = words.get(if at == 0 {
                "search_hours"
            } else {
                "opening_hours"
            });
            if let Some(fact) = self.add("hours", title, parts, keywords.into()) {
                fact.lapsing = Lapsing::new(lapsing::lines(&fact.text, rows.iter()));
            }
        }
    }

    fn add_staff(&mut self, business: &Business) {
        let staff = business.booking.iter().flat_map(|rules| &rules.staff);
        let names = staff.clone().take(MOST_LISTED);
        let lines = names.map(|member| Some(member.label.name.clone()));
        let more = self.more_than_listed(staff.count());
        self.add_worded("booking", ["staff", "search_staff"], lines.chain([more]));
    }

    fn add_essentials(&mut self, profile: &Profile, facts: &Facts<'_>) {
        let contact = [
            self.labelled("phone", facts.phone),
            self.labelled("email", profile.email.as_deref()),
            self.labelled("website", profile.website.as_deref()),
            profile
                .response_time
                .as_deref()
                .map(|time| self.words.fill("usually_answers", &[time])),
        ];
        self.add_worded(CONTACT, ["contact", "search_contact"], contact);
        self.add_worded(
            CONTACT,
            ["address", "search_address"],
            [facts.address.clone()],
        );
        self.add_worded(
            "area",
            ["service_area", "search_area"],
            facts.service_area.iter().cloned().map(Some),
        );
        let credentials = profile
            .credentials
            .iter()
            .map(|line| Some(line.to_string()));
        self.add_worded(
            "credentials",
            ["credentials", "search_credentials"],
            credentials,
        );
        if let Some(booking) = &profile.booking {
            let names = self
                .words
                .list(booking.services.iter().take(MOST_LISTED).cloned());
            let (kind, text) = match &booking.url {
                Some(url) => ("link", url.to_string()),
                None => ("booking", self.words.fill("bookable", &[&names])),
            };
            let more = self.more_than_listed(booking.services.len());
            let parts = [Some(text), more, facts.cancel_until.clone()];
            self.add_worded(kind, ["book_online", "search_booking"], parts);
        }
        let about = [
            profile.summary.as_deref().map(String::from),
            profile.description.as_ref().map(Markdown::plain),
        ];
        let keywords = format!("{} {}", profile.name, self.words.get("search_about"));
        self.add("about", self.words.get("about"), about, keywords);
    }
}

fn joined(keywords: &[Line]) -> String {
    Vec::from_iter(keywords.iter().map(|word| &**word)).join(". ")
}
