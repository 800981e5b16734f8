//! What can be asked of a business. An operation has typed arguments and a typed answer, and knows
//! nothing of MCP or HTTP.
//!
//! Its MCP tool, REST route, OpenAPI operation and lines in llms.txt all follow from its
//! [`Definition`]. A new public operation is one file and one line in [`public`].

mod arguments;
mod catalogue;
mod definition;
pub mod public;
mod schema;

pub use arguments::{Argument, Arguments, Between, Cursor, Each, Moment, page_size, point};
pub use catalogue::{
    About, Abridged, Answer, Catalogue, Document, Entry, Later, Operation, Output, Principal, Scope,
};
pub use definition::{Definition, Effect};
pub use schema::flat_schema;
