//! The tools of a business's endpoint. A new tool is one file and one line in [`BUILT_IN`].

mod action;
mod availability;
mod booking;
mod directory;
mod hours;
mod owner;
mod profile;
mod search;
mod service_area;
mod tool;

use std::sync::LazyLock;

use serde_json::Value;

use crate::leads::Object;
use crate::manifest;
use crate::site::{Business, Site};

pub(crate) use owner::Owner;
pub(crate) use tool::{Answer, Caller, Outcome, Tool};

static BUILT_IN: LazyLock<Vec<Tool<Business>>> = LazyLock::new(|| {
    vec![
        profile::tool(),
        search::tool(),
        hours::tool(),
        service_area::tool(),
        availability::tool(),
        booking::get_tool(),
        booking::cancel_tool(),
    ]
});

/// The tool of the directory endpoint.
pub(crate) static DIRECTORY: LazyLock<Tool<Site>> = LazyLock::new(directory::tool);

/// The name and description of each tool that a business offers beside its actions.
pub fn offered(business: &manifest::Business) -> impl Iterator<Item = (&'static str, String)> {
    built_in(business).map(|tool| (tool.name, tool.describe(&business.name)))
}

/// The definitions of the tools that REST callers need around `request_booking`.
pub fn for_rest(business: &manifest::Business) -> impl Iterator<Item = Value> {
    built_in(business).filter(|tool| FOR_REST.contains(&tool.name)).map(|tool| tool.definition(&business.name))
}

/// These are also answered at `POST /api/tools/NAME`.
pub(crate) const FOR_REST: [&str; 3] = ["check_availability", "get_booking", "cancel_booking"];

fn built_in(business: &manifest::Business) -> impl Iterator<Item = &'static Tool<Business>> {
    BUILT_IN.iter().filter(|tool| (tool.offered)(business))
}

/// The entries of `tools/list`.
pub(crate) fn definitions(business: &Business) -> Vec<Value> {
    let built_in = built_in(business).map(|tool| tool.definition(&business.name));
    built_in.chain(business.actions.iter().map(action::definition)).collect()
}

/// Runs a tool, or gives nothing if the business has none of that name.
pub(crate) async fn call<'a>(
    caller: Caller<'a>,
    business: &'a Business,
    name: &str,
    arguments: Object,
) -> Option<Outcome> {
    if let Some(tool) = BUILT_IN.iter().find(|tool| tool.name == name && (tool.offered)(business)) {
        return Some(tool.call(caller, business, arguments).await);
    }
    // Boxed, like all that waits for the store, so that the frequent calls move less memory.
    Some(Box::pin(action::call(caller, business, business.action(name)?, arguments)).await)
}
