//! What the rest of a chain says of one of its businesses.

use serde::{Deserialize, Serialize};
use shopsign_content::Business;
use shopsign_model::manifest::{Opening, Place, closest_language};

use crate::addresses::Addresses;
use crate::{Site, manifest, place};

/// It follows from the business's YAML alone.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Relative {
    pub(crate) sign: Sign,
    /// The slug of its brand.
    pub(crate) brand: Option<String>,
    pub(super) address: Option<String>,
    pub(super) phone: Option<String>,
    pub(super) place: Place,
    pub(super) opening: Opening,
    pub(super) services: Vec<Service>,
}

/// What it is called, and where it is found.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Sign {
    pub(crate) slug: String,
    pub(crate) id: String,
    pub(super) mcp_url: String,
    original: Face,
    translations: Vec<Face>,
}

/// In one language.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Face {
    language: String,
    pub(crate) name: String,
    pub(crate) page: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Service {
    /// In the order of the business's languages.
    pub(super) names: Vec<String>,
    pub(super) keywords: Vec<String>,
}

impl Relative {
    pub(crate) fn of(site: &Site<'_>, business: &Business) -> Self {
        let (profile, addresses) = (&business.profile, Addresses::of(&site.addresses, business));
        let face = |(edition, addresses): (&Business, Addresses)| Face {
            language: edition.profile.language.to_string(),
            name: edition.profile.name.clone(),
            page: addresses.page,
        };
        let service = |at: usize| {
            let each = business.editions().map(|it| &it.profile.services[at]);
            let keywords = each.clone().flat_map(|it| &it.keywords);
            Service {
                names: each.map(|it| it.name.to_string()).collect(),
                keywords: keywords.map(ToString::to_string).collect(),
            }
        };
        let editions = business.editions().zip(addresses.of_editions(business));
        Self {
            sign: Sign {
                slug: business.slug.to_string(),
                id: business.id.value.clone(),
                mcp_url: addresses.mcp.clone(),
                translations: editions.skip(1).map(face).collect(),
                original: face((business, addresses)),
            },
            brand: business.brand.as_deref().map(ToString::to_string),
            address: profile.address.as_ref().map(|address| address.line()),
            phone: profile.phone.as_ref().map(|phone| phone.shown.clone()),
            place: place::of(business),
            opening: manifest::opening(business),
            services: (0..profile.services.len()).map(service).collect(),
        }
    }
}

impl Sign {
    pub(crate) fn original(&self) -> &Face {
        &self.original
    }

    fn faces(&self) -> impl Iterator<Item = &Face> + Clone {
        [&self.original].into_iter().chain(&self.translations)
    }

    /// The place among its languages of the one for a reader of that.
    pub(super) fn place_of(&self, language: &str) -> usize {
        closest_language(language, self.faces().map(|face| &*face.language)).unwrap_or(0)
    }

    pub(super) fn face(&self, language: &str) -> &Face {
        let found = self.faces().nth(self.place_of(language));
        found.unwrap_or(&self.original)
    }
}
