//! The one model of where things are. Every file takes its addresses from here, so no two can
//! disagree.

use serde::{Deserialize, Serialize};
use shopsign_content::Business;
use shopsign_content::format::SiteFile;
use shopsign_content::values::BaseUrl;
use shopsign_model::operations::Definition;

/// The path in a document root of the catalog of Agentic Resource Discovery.
pub const ARD: &str = ".well-known/ard.json";
/// The same under its older name.
pub const AI_CATALOG: &str = ".well-known/ai-catalog.json";
/// The API catalog's.
pub const API_CATALOG: &str = ".well-known/api-catalog";

/// The OpenAPI document for ChatGPT.
pub const OPENAPI_3_1: &str = "openapi-3.1.json";

/// The host in an address.
pub fn host_of(url: &str) -> String {
    url::Url::parse(url)
        .ok()
        .and_then(|url| url.host_str().map(String::from))
        .unwrap_or_default()
}

/// Where a site is served.
#[derive(Debug, Serialize)]
pub struct SiteAddresses {
    /// Where the files are, with no trailing slash.
    pub base: String,
    /// Where the runtime is, with no trailing slash.
    pub runtime: String,
    /// The host of `base`.
    pub base_host: String,
    /// False in a preview, where businesses' own domains do not lead here.
    pub advertises_domains: bool,
}

impl SiteAddresses {
    /// As `site.yaml` gives them.
    pub fn of(site: &SiteFile) -> Self {
        Self::at(&site.base_url, site)
    }

    /// The same, with another `base_url`.
    pub fn at(base_url: &BaseUrl, site: &SiteFile) -> Self {
        Self {
            base: base_url.to_string(),
            runtime: site.runtime_url.as_ref().unwrap_or(base_url).to_string(),
            base_host: base_url.host(),
            advertises_domains: true,
        }
    }

    /// The site's index page.
    pub fn root(&self) -> String {
        format!("{}/", self.base)
    }

    /// The domain that generated files name for a business.
    pub fn domain_of<'a>(&self, business: &'a Business) -> Option<&'a str> {
        business
            .domain
            .as_ref()
            .filter(|_| self.advertises_domains && !business.domain_pending)
            .map(|domain| &***domain)
    }

    /// Whether this is a one-business site, in which that business has the root.
    pub fn is_home_of(&self, business: &Business) -> bool {
        self.domain_of(business) == Some(&self.base_host)
    }
}

/// A business's advertised addresses.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Addresses {
    /// The page, with a trailing slash.
    pub page: String,
    /// The same in the original language, beside which lie the files that no translation has.
    pub root: String,
    /// The MCP endpoint.
    pub mcp: String,
    /// What REST paths are added to.
    pub api: String,
    /// The host that vouches for the business in catalogs and registries.
    pub publisher: String,
    /// `llms.txt`.
    pub llms: String,
    /// `openapi.json`.
    pub openapi: String,
}

impl Addresses {
    /// On its own domain if it has one, and otherwise on the shared host.
    pub fn of(site: &SiteAddresses, business: &Business) -> Self {
        let slug = &business.slug.value;
        let own = site
            .domain_of(business)
            .map(|domain| format!("https://{domain}"));
        // A one-business site on a static host has its files on its domain, and its runtime
        // elsewhere.
        let own_runtime = own
            .clone()
            .filter(|_| site.runtime == site.base || !site.is_home_of(business));
        let page = own.unwrap_or_else(|| format!("{}/{slug}", site.base)) + "/";
        Self {
            mcp: own_runtime.as_ref().map_or_else(
                || format!("{}/mcp/{slug}", site.runtime),
                |own| format!("{own}/mcp"),
            ),
            api: own_runtime.unwrap_or_else(|| format!("{}/{slug}", site.runtime)),
            publisher: host_of(&page)
                .replace(|c: char| !c.is_ascii_alphanumeric() && c != '.', "-"),
            llms: format!("{page}llms.txt"),
            openapi: format!("{page}openapi.json"),
            root: page.clone(),
            page,
        }
    }

    /// Those of a translation. What is posted to them is answered in its language.
    pub fn in_language(&self, language: &str) -> Self {
        let page = format!("{}{language}/", self.root);
        Self {
            api: format!("{}/{language}", self.api),
            llms: format!("{page}llms.txt"),
            page,
            ..self.clone()
        }
    }

    /// For each of a business's editions, where these are the original's.
    pub fn of_editions(&self, business: &Business) -> Vec<Self> {
        let translations = business.translations.editions.iter();
        let translated = translations.map(|it| self.in_language(&it.profile.language));
        [self.clone()].into_iter().chain(translated).collect()
    }

    /// A file that is the same in every language.
    pub fn shared(&self, path: &str) -> String {
        format!("{}{path}", self.root)
    }

    /// A file beside the page.
    pub fn file(&self, path: &str) -> String {
        format!("{}{path}", self.page)
    }

    /// The runtime's route for the MCP server card, which has the right media type wherever the
    /// files are.
    pub fn server_card(&self) -> String {
        format!("{}/server-card", self.mcp)
    }

    /// Where an operation is posted.
    pub fn operation(&self, definition: &Definition<'_>) -> String {
        format!("{}{}", self.api, definition.path())
    }
}
