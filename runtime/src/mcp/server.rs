//! What an endpoint is and offers.

use serde_json::{Value, json};

use super::version::Era;
use crate::leads::Object;
use crate::manifest::{Action, Identity};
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

    /// From 2026-07-28 it must agree with the server card. Older clients show `name`, so they get the title there.
    pub(super) fn info(self, era: Era) -> Value {
        let Self::Business(business) = self;
        let Identity { name, title, version } = &business.identity;
        let name = if era == Era::Stateless { name } else { &business.name };
        json!({ "name": name, "title": title, "version": version, "websiteUrl": business.urls.page })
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
                Action::GROUND_RULE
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
