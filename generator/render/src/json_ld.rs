//! `schema.jsonld`: the business, its FAQs and its MCP server in schema.org's terms.

use anyhow::Result;
use serde_json::Number;
use shopsign_content::format::{Address, Faq, Geo};
use shopsign_content::profile::{Profile, Service};
use shopsign_content::values::{Amount, Markdown, Price};
use shopsign_model::hours::OtherHours;

use super::chain::Sign;
use super::node::{Node, Property, list};
use super::products::title_key;
use super::{File, Subject, json_ld_hours};

/// Of the graph, and of its document.
const END: &str = "]}";

/// One document that has two endings. It is safe in a `<script>` block.
#[derive(Default)]
pub(super) struct JsonLd {
    /// All but the last node of its graph.
    pub(super) start: String,
    pub(super) on_page: String,
}

pub(super) fn render(subject: &Subject<'_>) -> Result<Vec<File>> {
    let start = &subject.json_ld.start;
    let text = ended(start, &mcp_server(subject, false)) + "\n";
    Ok(vec![File::new("schema.jsonld", text).sharing(start)])
}

pub(super) fn graph(subject: &Subject<'_>) -> JsonLd {
    let nodes = list([Some(business(subject)), faq_page(subject)]);
    let mut start = Node::document().with("@graph", nodes).for_script();
    start.truncate(start.len().saturating_sub(END.len()));
    JsonLd {
        on_page: ended(&start, &mcp_server(subject, true)),
        start,
    }
}

fn ended(start: &str, last: &Node<'_>) -> String {
    [start, ",", &last.for_script(), END].concat()
}

fn business<'a>(subject: &'a Subject<'_>) -> Node<'a> {
    let (profile, addresses) = (&subject.business.profile, &subject.addresses);
    let description = match profile.summary.as_deref() {
        Some(summary) => Property::from(summary),
        None => profile.description.as_ref().map(Markdown::plain).into(),
    };
    let branches = subject.family.branches.iter();
    let services = profile.services.iter();
    let kind = match profile.r#type.in_schema_org()[..] {
        [only] => Property::from(only),
        ref several => list(several.iter().copied()),
    };
    let mut node = Node::new(kind)
        .with("@id", addresses.shared("#business"))
        .with("name", &*profile.name)
        .with("description", description)
        .with("url", profile.website.as_deref().unwrap_or(&addresses.page))
        .with("logo", subject.logo_url())
        .with("image", subject.logo_url())
        .with("telephone", profile.phone.as_ref().map(|it| it.published()))
        .with("email", profile.email.as_deref())
        .with("address", profile.address.as_ref().map(address))
        .with("geo", profile.geo.as_ref().map(coordinates))
        .with("priceRange", profile.price_range.as_deref())
        .with("currenciesAccepted", profile.currency.as_deref())
        .with(
            "openingHoursSpecification",
            list(json_ld_hours::specifications(&subject.business.hours)),
        )
        .with(
            "amenityFeature",
            list(subject.business.other_hours.iter().map(feature)),
        )
        .with("parentOrganization", subject.family.brand.map(relative))
        .with(
            "subOrganization",
            list(branches.map(|it| relative(&it.sign))),
        )
        .with("areaServed", areas(profile))
        .with("makesOffer", list(services.map(|it| offer(it, profile))));
    if let Some(overview) = &subject.overview {
        node = overview.added_to(node, subject.words.get(title_key(subject.business)));
    }
    let credentials = profile.credentials.iter();
    let credentials = credentials.map(|name| Node::new("Credential").with("name", &**name));
    let endpoints = [
        ("MCP endpoint", &*addresses.mcp),
        ("OpenAPI document", &*addresses.openapi),
    ];
    let endpoint = |(name, url): (&'a str, &'a str)| {
        Node::new("PropertyValue")
            .with("name", name)
            .with("value", url)
    };
    node.with("hasCredential", list(credentials))
        .with("additionalProperty", list(endpoints.map(endpoint)))
}

fn address(address: &Address) -> Node<'_> {
    Node::new("PostalAddress")
        .with("streetAddress", address.street.as_deref())
        .with("addressLocality", address.city.as_deref())
        .with("addressRegion", address.region.as_deref())
        .with("postalCode", address.postal_code.as_deref())
        .with("addressCountry", address.country.as_deref())
}

fn coordinates(geo: &Geo) -> Node<'_> {
    Node::new("GeoCoordinates")
        .with("latitude", geo.lat.0.clone())
        .with("longitude", geo.lon.0.clone())
}

fn feature(other: &OtherHours) -> Node<'_> {
    Node::new("LocationFeatureSpecification")
        .with("name", &*other.name)
        .with("value", true)
        .with(
            "hoursAvailable",
            list(json_ld_hours::specifications(&other.hours)),
        )
}

/// Its own page has the rest, under the same id.
fn relative(sign: &Sign) -> Node<'_> {
    let face = sign.original();
    Node::new("Organization")
        .with("@id", format!("{}#business", face.page))
        .with("name", &*face.name)
        .with("url", &*face.page)
}

fn areas(profile: &Profile) -> Option<Property<'_>> {
    let area = profile.service_area.as_ref()?;
    let places = area.places.iter();
    let places = places.map(|name| Node::new("Place").with("name", &**name));
    let country = (profile.address.as_ref()).and_then(|address| address.country.as_deref());
    let codes = (!area.postal_codes.is_empty()).then(|| {
        Node::new("DefinedRegion")
            .with("postalCode", list(area.postal_codes.iter().map(|it| &**it)))
            .with("addressCountry", country)
    });
    // A hidden location has no coordinates in the profile, and so no circle.
    let circle = area.radius_km.as_ref().zip(profile.geo.as_ref());
    let circle = circle.map(|(km, geo)| {
        Node::new("GeoCircle")
            .with("geoMidpoint", coordinates(geo))
            .with(
                "geoRadius",
                Number::from((km.get() * 1000.0).round() as u64),
            )
    });
    Some(list(places.chain(codes).chain(circle)))
}

fn offer<'a>(service: &'a Service, profile: &'a Profile) -> Node<'a> {
    let offered = Node::new("Service").with("name", &**service.name).with(
        "description",
        service.description.as_ref().map(Markdown::plain),
    );
    let offer = Node::new("Offer").with("itemOffered", offered);
    match service.price.as_ref().filter(|price| !price.on_request) {
        Some(price) => priced(offer, price, profile.currency.as_deref()),
        None => offer,
    }
}

pub(super) fn priced<'a>(offer: Node<'a>, price: &'a Price, currency: Option<&'a str>) -> Node<'a> {
    let exact = (price.min == price.max).then(|| price.min.as_deref().unwrap_or("0"));
    if exact.is_some() && price.per.is_none() && price.tax.is_none() {
        return offer.with("price", exact).with("priceCurrency", currency);
    }
    let bound = |amount: &Option<Amount>| {
        let amount = amount.as_ref().filter(|_| exact.is_none())?;
        amount.parse::<Number>().ok()
    };
    let kind = match price.per {
        Some(_) => "UnitPriceSpecification",
        None => "PriceSpecification",
    };
    let specification = Node::new(kind)
        .with("price", exact)
        .with("minPrice", bound(&price.min))
        .with("maxPrice", bound(&price.max))
        .with("priceCurrency", currency)
        .with("unitText", price.per.as_deref())
        .with(
            "valueAddedTaxIncluded",
            price.tax.as_ref().map(|tax| tax.is_included),
        );
    offer.with("priceSpecification", specification)
}

fn faq_page<'a>(subject: &'a Subject<'_>) -> Option<Node<'a>> {
    let profile = &subject.business.profile;
    (!profile.faqs.is_empty()).then(|| {
        Node::new("FAQPage")
            .with("@id", subject.addresses.file("#faq"))
            .with("inLanguage", &*profile.language)
            .with("mainEntity", list(profile.faqs.iter().map(question)))
    })
}

fn question(faq: &Faq) -> Node<'_> {
    Node::new("Question").with("name", &**faq.question).with(
        "acceptedAnswer",
        Node::new("Answer").with("text", faq.answer.plain()),
    )
}

/// `documentation` belongs to `WebAPI`, so the node has both types. On a page, though, Google takes
/// a `SoftwareApplication` with no offer and no rating for an error.
fn mcp_server<'a>(subject: &'a Subject<'_>, is_on_page: bool) -> Node<'a> {
    let addresses = &subject.addresses;
    let kind = match is_on_page {
        true => "WebAPI".into(),
        false => list(["SoftwareApplication", "WebAPI"]),
    };
    Node::new(kind)
        .with("@id", addresses.shared("#software-mcp"))
        .with(
            "name",
            format!("{} MCP server", subject.business.profile.name),
        )
        .with(
            "applicationCategory",
            (!is_on_page).then_some("BusinessApplication"),
        )
        .with("url", &*addresses.mcp)
        .with("documentation", &*addresses.openapi)
        .with(
            "provider",
            Node::default().with("@id", addresses.shared("#business")),
        )
}
