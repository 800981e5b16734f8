//! The kinds of discovery file: where each is, and how it should be served.

use super::link_header::Link;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    Llms,
    McpJson,
    OpenApi,
    JsonLd,
    Profile,
    ServerCard,
    AiCatalog,
    ApiCatalog,
    Robots,
    Sitemap,
}

impl Format {
    /// The relations that lead to files.
    pub(super) const LINKED: [(&str, Self); 6] = [
        ("ard", Self::AiCatalog),
        ("ai-catalog", Self::AiCatalog),
        ("api-catalog", Self::ApiCatalog),
        ("service-desc", Self::OpenApi),
        ("describedby", Self::Llms),
        ("alternate", Self::Profile),
    ];

    pub(super) fn of_link(link: &Link) -> Option<Self> {
        let (_, format) = Self::LINKED.into_iter().find(|(rel, _)| *rel == link.rel)?;
        (format != Self::Profile || link.media_type == "text/markdown").then_some(format)
    }

    /// Its place in a document root.
    pub(super) fn path(self) -> &'static str {
        match self {
            Self::Llms => "llms.txt",
            Self::McpJson => ".well-known/mcp.json",
            Self::OpenApi => "openapi.json",
            Self::JsonLd => "schema.jsonld",
            Self::Profile => "profile.md",
            Self::ServerCard => ".well-known/mcp/server-card.json",
            Self::AiCatalog => ".well-known/ai-catalog.json",
            Self::ApiCatalog => ".well-known/api-catalog",
            Self::Robots => "robots.txt",
            Self::Sitemap => "sitemap.xml",
        }
    }

    /// The best comes first.
    pub(super) fn media_types(self) -> &'static [&'static str] {
        match self {
            Self::Llms => &["text/plain", "text/markdown"],
            Self::McpJson => &["application/json"],
            Self::OpenApi => &["application/json", "application/vnd.oai.openapi+json"],
            Self::JsonLd => &["application/ld+json"],
            Self::Profile => &["text/markdown"],
            Self::ServerCard => &["application/mcp-server-card+json"],
            Self::AiCatalog => &["application/ai-catalog+json"],
            Self::ApiCatalog => &["application/linkset+json"],
            Self::Robots => &["text/plain"],
            Self::Sitemap => &["application/xml", "text/xml"],
        }
    }
}
