//! What a file is written from.

use shopsign_content::values::Slug;
use shopsign_content::yaml::Node;

use crate::listing::Listing;

pub(crate) struct Request<'a> {
    pub(crate) listing: &'a Listing,
    pub(crate) origin: &'a str,
    pub(crate) slug: &'a Slug,
    pub(crate) path: &'a str,
    /// The keys that it has so far, if it is being updated.
    pub(crate) existing: Option<&'a Node>,
    /// The file of another business with this name.
    pub(crate) namesake: Option<&'a str>,
}
