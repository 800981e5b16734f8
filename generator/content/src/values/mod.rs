//! The kinds of value in content. Each is parsed once, into a type that cannot be wrong.

mod calendar;
mod colour;
mod keywords;
mod markdown;
mod money;
mod names;
mod phone;
mod place;
mod price;
mod price_words;
mod registry;
mod seats;
mod secret;
#[cfg(test)]
mod tests;
mod text;
mod web;

pub use calendar::{Duration, Timezone};
pub use colour::Colour;
pub use keywords::{BuiltIn, Confirm};
pub use markdown::{Markdown, to_html};
pub use money::{Amount, Currency};
pub use names::{BusinessType, Language, Name, Slug};
pub use phone::Phone;
pub use place::{Country, Decimal};
pub use price::{Price, Tax};
pub use registry::{RegistryProof, Version};
pub use seats::Seats;
pub use secret::{SecretUrl, Variable, WebhookUrl};
pub use text::Line;
pub use web::{BaseUrl, Email, Host, LinkUrl, WebUrl};

/// Declares a checked string.
macro_rules! text_type {
    ($(#[$meta:meta])* $name:ident) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
        pub struct $name(String);

        impl std::ops::Deref for $name {
            type Target = str;

            fn deref(&self) -> &str {
                &self.0
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(&self.0)
            }
        }
    };
}
use text_type;
