//! Compares the JSON-LD that was pasted into a website with what the business publishes now.

use serde_json::Value;

use super::Audit;
use super::page::Page;
use super::signal::SET_UP;
use super::status::Status;

const CHECK: &str = "website facts";

/// Each property, what people call it, and what it is for it to be out of date.
const FACTS: [(&str, &str, Status); 10] = [
    ("telephone", "phone number", Status::Fail),
    ("email", "email address", Status::Fail),
    ("address", "address", Status::Fail),
    ("openingHoursSpecification", "opening hours", Status::Fail),
    ("amenityFeature", "other hours", Status::Fail),
    ("makesOffer", "services or prices", Status::Fail),
    ("areaServed", "service area", Status::Fail),
    ("name", "name", Status::Warning),
    ("geo", "coordinates", Status::Warning),
    ("description", "description", Status::Warning),
];

pub(super) fn check(audit: &mut Audit, website: &Page, own: &Page) {
    let Some((root, current)) = own.node("#business") else {
        return;
    };
    let is_ours = |node: &&Value| {
        let endpoint = |node: &Value| node["additionalProperty"][0]["value"].clone();
        node["@id"] == format!("{root}#business")
            || (endpoint(node).is_string() && endpoint(node) == endpoint(current))
    };
    let Some(copy) = website.nodes.iter().find(is_ours) else {
        return;
    };
    let mut is_current = true;
    // A webmaster may have left some out, which misleads nobody.
    for (key, noun, status) in FACTS.into_iter().filter(|(key, ..)| !copy[key].is_null()) {
        if copy[key] == current[key] {
            continue;
        }
        is_current = false;
        let message = match (copy[key].as_str(), current[key].as_str()) {
            (Some(old), Some(new)) if key != "description" => {
                format!("its JSON-LD gives the {noun} `{old}`, but the business now has `{new}`")
            }
            _ => format!("its JSON-LD does not give the {noun} that the business has now"),
        };
        audit.report.problem(status, CHECK, &message, SET_UP);
    }
    if is_current {
        audit.report.pass(CHECK, "its JSON-LD is a current copy");
    }
}
