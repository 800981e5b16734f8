//! Takes a draft from where it is kept into a business's file.

mod change;
mod shelf;

pub use change::Change;
pub use shelf::Shelf;
