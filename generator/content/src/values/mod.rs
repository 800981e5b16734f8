//! The kinds of value in content. Each is parsed once, into a type that cannot be wrong.

mod calendar;
mod colour;
mod keywords;
mod markdown;
mod money;
mod names;
mod phone;
mod place;
mod registry;
mod seats;
mod secret;
#[cfg(test)]
mod tests;
mod text;
mod web;

pub use calendar::Timezone;
pub use colour::Colour;
pub use keywords::{BuiltIn, Confirm};
pub use markdown::{Markdown, to_html};
pub use money::TypedPrice;
pub use names::{BusinessType, Language, Name, Slug};
pub use phone::Phone;
pub use place::{Country, Decimal};
pub use registry::{RegistryProof, Version};
pub use seats::Seats;
pub use secret::{SecretUrl, Variable, WebhookUrl};
pub use text::Line;
pub use web::{BaseUrl, Email, Host, LinkUrl, WebUrl};

pub use shopsign_model::typed::{Amount, Currency, Duration, Price, Tax};

use shopsign_model::text_type;
