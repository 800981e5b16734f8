//! `schema.jsonld`: the business, its FAQs and its MCP server in schema.org's terms.

use anyhow::Result;
use serde_json::{Value, json};
use shopsign_content::profile::{Profile, Service};
use shopsign_content::values::{Amount, Markdown, Price};
use shopsign_model::hours::OtherHours;

use super::chain::Sign;
use super::products::title_key;
use super::subject::JsonLd;
use super::{File, Subject, json_ld_hours, pruned};

pub(super) fn render(subject: &Subject<'_>) -> Result<Vec<File>> {
    Ok(vec![File::new("schema.jsonld", &*subject.json_ld.file)])
}

pub(super) fn graph(subject: &Subject<'_>) -> JsonLd {
    let nodes = [business(subject), faq_page(subject), mcp_server(subject)];
    let mut graph = pruned(Value::from_iter([
        ("@context", "https://schema.org".into()),
        ("@graph", Value::from_iter(nodes)),
    ]));
    let file = File::json("", &graph).bytes;
    // On a page, Google takes a `SoftwareApplication` with no offer and no rating for an error.
    if let Some(Value::Object(server)) = graph["@graph"]
        .as_array_mut()
        .and_then(|nodes| nodes.last_mut())
    {
        server.insert("@type".into(), "WebAPI".into());
        server.shift_remove("applicationCategory");
    }
    JsonLd {
        file,
        for_script: for_script(&graph),
    }
}

/// For a `<script>` block, which a `</script>` in any text must not end.
pub(super) fn for_script(document: &Value) -> String {
    let compact = serde_json::to_string(document).unwrap_or_default();
    compact.replace('<', "\\u003c")
}

fn business(subject: &Subject<'_>) -> Value {
    let (profile, addresses) = (&subject.business.profile, &subject.addresses);
    let address = profile.address.as_ref().map(|address| {
        json!({
            "@type": "PostalAddress",
            "streetAddress": address.street,
            "addressLocality": address.city,
            "addressRegion": address.region,
            "postalCode": address.postal_code,
            "addressCountry": address.country,
        })
    });
    let endpoints = [
        ("MCP endpoint", &addresses.mcp),
        ("OpenAPI document", &addresses.openapi),
    ];
    let mut node = json!({
        "@type": profile.r#type,
        "@id": addresses.shared("#business"),
        "name": profile.name,
        "description": profile.summary.as_deref().map(String::from).or_else(|| profile.description.as_ref().map(Markdown::plain)),
        "url": profile.website.as_deref().unwrap_or(&addresses.page),
        "logo": subject.logo_url(),
        "image": subject.logo_url(),
        "telephone": profile.phone,
        "email": profile.email,
        "address": address,
        "geo": profile.geo.as_ref().map(|geo| json!({ "@type": "GeoCoordinates", "latitude": geo.lat, "longitude": geo.lon })),
        "priceRange": profile.price_range,
        "currenciesAccepted": profile.currency,
    });
    node["openingHoursSpecification"] =
        json_ld_hours::specifications(&subject.business.hours).into();
    let feature = |other: &OtherHours| {
        let hours = json_ld_hours::specifications(&other.hours);
        json!({ "@type": "LocationFeatureSpecification", "name": other.name, "value": true, "hoursAvailable": hours })
    };
    node["amenityFeature"] = subject.business.other_hours.iter().map(feature).collect();
    let family = subject.family;
    node["parentOrganization"] = family.brand.map(relative).into();
    node["subOrganization"] = family
        .branches
        .iter()
        .map(|it| relative(&it.sign))
        .collect();
    node["areaServed"] = areas(profile).into();
    node["makesOffer"] = profile
        .services
        .iter()
        .map(|service| offer(service, profile))
        .collect();
    if let Some(overview) = &subject.overview {
        let (property, value) = overview.in_json_ld(subject.words.get(title_key(subject.business)));
        node[property] = value;
    }
    node["hasCredential"] = profile
        .credentials
        .iter()
        .map(|name| json!({ "@type": "Credential", "name": name }))
        .collect();
    node["additionalProperty"] = endpoints
        .iter()
        .map(|(name, url)| json!({ "@type": "PropertyValue", "name": name, "value": url }))
        .collect();
    node
}

/// Its own page has the rest, under the same id.
fn relative(sign: &Sign) -> Value {
    let face = sign.original();
    json!({ "@type": "Organization", "@id": format!("{}#business", face.page), "name": face.name, "url": face.page })
}

fn areas(profile: &Profile) -> Vec<Value> {
    let Some(area) = &profile.service_area else {
        return Vec::new();
    };
    let places = area
        .places
        .iter()
        .map(|name| json!({ "@type": "Place", "name": name }));
    let country = profile
        .address
        .as_ref()
        .and_then(|address| address.country.as_ref());
    let codes = (!area.postal_codes.is_empty())
        .then(|| json!({ "@type": "DefinedRegion", "postalCode": area.postal_codes, "addressCountry": country }));
    // A hidden location has no coordinates in the profile, and so no circle.
    let circle = area.radius_km.as_ref().zip(profile.geo.as_ref()).map(|(km, geo)| {
        let midpoint = json!({ "@type": "GeoCoordinates", "latitude": geo.lat, "longitude": geo.lon });
        json!({ "@type": "GeoCircle", "geoMidpoint": midpoint, "geoRadius": (km.get() * 1000.0).round() as u64 })
    });
    places.chain(codes).chain(circle).collect()
}

fn offer(service: &Service, profile: &Profile) -> Value {
    let mut offer = json!({ "@type": "Offer", "itemOffered": null });
    offer["itemOffered"] = json!({ "@type": "Service", "name": service.name, "description": service.description.as_ref().map(Markdown::plain) });
    if let Some(price) = service.price.as_ref().filter(|price| !price.on_request) {
        add_price(&mut offer, price, profile.currency.as_deref());
    }
    offer
}

pub(super) fn add_price(offer: &mut Value, price: &Price, currency: Option<&str>) {
    let number = |amount: &Option<Amount>| {
        amount
            .as_ref()
            .and_then(|amount| amount.parse::<serde_json::Number>().ok())
    };
    let exact = (price.min == price.max).then(|| price.min.as_deref().unwrap_or("0"));
    if exact.is_some() && price.per.is_none() && price.tax.is_none() {
        offer["price"] = exact.into();
        offer["priceCurrency"] = currency.into();
    } else {
        offer["priceSpecification"] = json!({
            "@type": if price.per.is_some() { "UnitPriceSpecification" } else { "PriceSpecification" },
            "price": exact,
            "minPrice": number(&price.min).filter(|_| exact.is_none()),
            "maxPrice": number(&price.max).filter(|_| exact.is_none()),
            "priceCurrency": currency,
            "unitText": price.per,
            "valueAddedTaxIncluded": price.tax.as_ref().map(|tax| tax.is_included),
        });
    }
}

fn faq_page(subject: &Subject<'_>) -> Value {
    let profile = &subject.business.profile;
    if profile.faqs.is_empty() {
        return Value::Null;
    }
    let mut page = json!({ "@type": "FAQPage", "@id": subject.addresses.file("#faq"), "inLanguage": profile.language });
    let questions = profile.faqs.iter().map(|faq| {
        json!({ "@type": "Question", "name": faq.question, "acceptedAnswer": { "@type": "Answer", "text": faq.answer.plain() } })
    });
    page["mainEntity"] = questions.collect();
    page
}

/// `documentation` belongs to `WebAPI`, so the node has both types.
fn mcp_server(subject: &Subject<'_>) -> Value {
    let addresses = &subject.addresses;
    json!({
        "@type": ["SoftwareApplication", "WebAPI"],
        "@id": addresses.shared("#software-mcp"),
        "name": format!("{} MCP server", subject.business.profile.name),
        "applicationCategory": "BusinessApplication",
        "url": addresses.mcp,
        "documentation": addresses.openapi,
        "provider": { "@id": addresses.shared("#business") },
    })
}
