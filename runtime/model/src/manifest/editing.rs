//! What an owner's assistant needs in order to draft a change, so that the runtime reads no YAML.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

/// The content contract.
#[derive(Debug, Serialize, Deserialize)]
pub struct Editing {
    /// For a model, in Markdown.
    pub reference: String,
    /// The JSON Schema of a business's file.
    pub schema: Value,
}

/// The keys of a business that a draft may touch, as they were typed. Few calls need them, so they
/// stay unparsed.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Content {
    own: Box<RawValue>,
    inherited: Box<RawValue>,
}

impl Content {
    /// From the business's own file, and from the defaults above it.
    pub fn new<T: Serialize>(own: &T, inherited: &T) -> Self {
        let [own, inherited] =
            [own, inherited].map(|keys| serde_json::value::to_raw_value(keys).unwrap_or_default());
        Self { own, inherited }
    }

    /// From its own file.
    pub fn own(&self) -> Value {
        serde_json::from_str(self.own.get()).unwrap_or_default()
    }

    /// From its defaults.
    pub fn inherited(&self) -> Value {
        serde_json::from_str(self.inherited.get()).unwrap_or_default()
    }
}
