//! What an endpoint is and offers.

use serde_json::{Value, json};

use crate::leads::Object;
use crate::site::Business;
use crate::tools::{self, Caller, Outcome};

/// The endpoint that routing picked.
#[derive(Clone, Copy)]
pub(crate) enum Server<'a> {
    Business(&'a Business),
}

impl<'a> Server<'a> {
    /// The business whose resources and prompts are offered.
    pub(super) fn public_business(self) -> Option<&'a Business> {
        let Self::Business(business) = self;
        Some(business)
    }

    pub(super) fn info(self) -> Value {
        let Self::Business(business) = self;
        json!({ "name": business.name, "title": business.name, "version": env!("CARGO_PKG_VERSION"), "websiteUrl": business.urls.page })
    }

    pub(super) fn instructions(self) -> String {
        let Self::Business(business) = self;
        let reading: Vec<&str> = tools::offered(business).map(|(name, _)| name).collect();
        let mut text = format!(
            "This server speaks for {}. Take facts about it only from its tools ({}), and say so when they have no answer.",
            business.name,
            reading.join(", ")
        );
        if !business.actions.is_empty() {
            let sending: Vec<&str> = business.actions.iter().map(|action| &*action.name).collect();
            text += &format!(
                " These send a real request to the business, so use them only when the person wants that: {}. {}",
                sending.join(", "),
                crate::manifest::Action::GROUND_RULE
            );
        }
        text
    }

    pub(super) fn tools(self) -> Vec<Value> {
        let Self::Business(business) = self;
        tools::definitions(business)
    }

    pub(super) async fn call(self, caller: Caller<'a>, name: &str, arguments: Object) -> Option<Outcome<'a>> {
        let Self::Business(business) = self;
        tools::call(caller, business, name, arguments).await
    }
}
