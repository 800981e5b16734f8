//! Reads hours, prices and durations as people type them. A build reads the content with these, and the runtime
//! refuses a draft that a build would.

mod duration;
pub mod hours;
mod money;
mod price;
mod price_words;
mod problem;

pub use duration::Duration;
pub use money::{Amount, Currency};
pub use price::{Price, Tax};
pub use problem::Problem;

/// Declares a checked string.
#[macro_export]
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
