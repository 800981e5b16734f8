//! From other people's formats to content: a `source` is read by `page` or `sheet` into listings,
//! the `register` gives each new one a slug, and `draft` turns it into YAML that the content's own
//! reader accepts.

mod draft;
mod identity;
mod listing;
mod page;
mod register;
mod sheet;
mod source;
mod target;
mod week;

use std::collections::{HashMap, HashSet};
use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use shopsign_content::plain_text as text;
use shopsign_content::read::Scalar;
use shopsign_content::values::Country;

use identity::Identity;
use listing::{Found, Listing};
use register::Register;
use target::Target;

pub use target::Options;

const FOLDER: &str = "content/businesses";

/// What became of a source, or of one row or location in it, which `origin` names. The text may be
/// a stranger's.
#[derive(Debug)]
#[allow(missing_docs)]
pub enum Outcome {
    /// A new file, with what a person should look at in it.
    Written {
        origin: String,
        path: String,
        notes: Vec<String>,
    },
    /// The project has this business already.
    Present {
        origin: String,
        name: String,
        path: String,
    },
    /// Nothing could be written.
    Refused { origin: String, cause: String },
    /// Something to know that belongs to no one business.
    Remark { origin: String, text: String },
}

/// Adds businesses to one project.
pub struct Importer {
    target: Target,
    register: Register,
}

impl Importer {
    /// Looks at what the project holds. Errors in its businesses are no obstacle.
    pub fn new(root: &Path, options: Options) -> Result<Self> {
        let target = Target::new(root, options)?;
        Ok(Self {
            register: Register::of(&target.inventory.files),
            target,
        })
    }

    /// Imports a file or a web address.
    pub fn import(&mut self, source: &str) -> Vec<Outcome> {
        let label = source::label(source);
        let found = match source::read(source) {
            Ok(found) => found,
            Err(error) => {
                return vec![Outcome::Refused {
                    origin: label,
                    cause: format!("{error:#}"),
                }];
            }
        };
        let listings = || found.iter().filter_map(|(_, found)| found.listing());
        let mut chains: HashMap<String, Vec<Identity>> = HashMap::new();
        for identity in listings().map(Identity::of_listing) {
            chains
                .entry(identity.name.clone())
                .or_default()
                .push(identity);
        }
        let countries =
            listings().filter_map(|listing| Country::parse(&listing.address.country).ok());
        let is_spread = countries
            .map(|country| country.to_string())
            .collect::<HashSet<_>>()
            .len()
            > 1;
        let mut outcomes = Vec::new();
        for (place, found) in found {
            let origin = if place.is_empty() {
                label.clone()
            } else {
                format!("{label}, {place}")
            };
            outcomes.push(match found {
                Found::Business(listing) => {
                    self.add(&listing, &origin, &chains)
                        .unwrap_or_else(|error| Outcome::Refused {
                            origin,
                            cause: format!("{error:#}"),
                        })
                }
                Found::Unreadable(cause) => Outcome::Refused { origin, cause },
                Found::Remark(text) => Outcome::Remark { origin, text },
            });
        }
        if let Some(zone) = self.target.options.timezone.as_ref().filter(|_| is_spread) {
            let text = format!(
                "these businesses are in several countries, so check that {zone} suits each"
            );
            outcomes.push(Outcome::Remark {
                origin: label,
                text,
            });
        }
        outcomes
    }

    fn add(
        &mut self,
        listing: &Listing,
        origin: &str,
        chains: &HashMap<String, Vec<Identity>>,
    ) -> Result<Outcome> {
        let (name, origin) = (text::excerpt(&listing.name), origin.to_owned());
        ensure!(!name.is_empty(), "it has no business name");
        let identity = Identity::of_listing(listing);
        let chain = chains
            .get(&identity.name)
            .map(Vec::as_slice)
            .unwrap_or_default();
        if let Some(path) = self.register.find(listing, &identity, chain) {
            return Ok(Outcome::Present {
                origin,
                name,
                path: path.into(),
            });
        }
        let slug = self
            .register
            .free_slug(listing, &identity, chain)
            .context("no slug is free for it")?;
        let path = format!("{FOLDER}/{slug}.yaml");
        let namesake = self.register.earlier_namesake(&identity);
        let request = draft::Request {
            listing,
            origin: &origin,
            slug: &slug,
            path: &path,
            namesake,
        };
        let draft = draft::write(&request, &self.target)?;
        create(
            &self.target.root.join(FOLDER),
            &self.target.root.join(&path),
            &draft.text,
        )
        .with_context(|| format!("cannot write {path}"))?;
        self.register.add(&slug, &path, identity);
        Ok(Outcome::Written {
            origin,
            path,
            notes: draft.notes,
        })
    }
}

fn create(folder: &Path, path: &Path, text: &str) -> std::io::Result<()> {
    fs::create_dir_all(folder)?;
    // Half a file would pass for an imported business on the next run.
    fs::File::create_new(path)?
        .write_all(text.as_bytes())
        .inspect_err(|_| _ = fs::remove_file(path))
}
