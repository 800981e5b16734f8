//! What a client is told about an operation, whether it is built in or is one of a business's
//! actions.

use serde_json::Value;

use crate::manifest::{Action, Field};

/// What an operation does to the world.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    /// Nothing.
    Reads,
    /// Changes a record, in a way that can be undone.
    Changes,
    /// Sends a message that cannot be recalled.
    Sends,
}

/// An operation of one business.
pub struct Definition<'a> {
    /// In lower case, with underscores.
    pub name: &'a str,
    /// For people.
    pub title: &'a str,
    /// For a model.
    pub description: String,
    /// What it does.
    pub effect: Effect,
    /// Its arguments.
    pub fields: Vec<&'a Field>,
    /// The JSON Schema of its answer, unless that is a `Document` or an action's receipt.
    pub answer: Option<&'a Value>,
    /// The action that it is, if it makes a lead.
    pub action: Option<&'a Action>,
}

impl<'a> Definition<'a> {
    /// Of an action.
    pub fn of_action(action: &'a Action) -> Self {
        Self {
            name: &action.name,
            title: &action.title,
            description: action.instructions(),
            effect: Effect::Sends,
            fields: action.fields.iter().collect(),
            answer: None,
            action: Some(action),
        }
    }

    /// Where it is posted, below a business's API address.
    pub fn path(&self) -> String {
        format!(
            "/api/{}/{}",
            if self.action.is_some() {
                "leads"
            } else {
                "tools"
            },
            self.name
        )
    }
}
