//! A customer's request, from its arguments to its receipt. Every surface calls the one [`submit`].

mod booking;
mod notice;
mod products;
mod receipt;
mod repeats;
mod slot;
mod submit;

pub use notice::shown;
pub(crate) use notice::{notice_of_stored, test_notice};
pub(crate) use receipt::thanks;
pub(crate) use submit::{Submission, submit};
