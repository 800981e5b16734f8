//! Makes each file of a site. Text comes from the theme's templates, and JSON from values.
//! [`build`] puts the files in place.
//!
//! A new output is one module and one line in [`WORDED_OUTPUTS`], [`BUSINESS_OUTPUTS`] or
//! [`SITE_OUTPUTS`].

pub mod addresses;
pub mod build;
mod chain;
mod contract;
mod directory;
mod directory_index;
mod discovery;
mod editing;
mod facts;
mod file;
mod forms;
mod hours_text;
mod json_ld;
mod json_ld_hours;
mod language;
mod lapsing;
mod live_reload;
mod manifest;
mod memo;
mod node;
mod openapi;
mod page;
mod place;
mod policy;
mod prepare;
mod products;
mod profile;
pub mod report;
mod roster;
mod search;
pub mod setup;
mod site;
mod site_pages;
mod style;
mod subject;
pub mod theme;
mod trim;
mod views;
mod wording;

use anyhow::Result;
use rayon::prelude::*;

use discovery::{
    ai_catalog, api_catalog, crawlers, llms, mcp_json, poppy, server_card, static_hosts,
};
pub use file::File;
pub use site::Site;
pub use subject::{Listing, Subject};
pub use trim::pruned;
use trim::shortened;

type BusinessOutput = fn(&Subject<'_>) -> Result<Vec<File>>;
type SiteOutput = fn(&Site<'_>, &[&Listing]) -> Result<Vec<File>>;

/// Made in each of a business's languages.
const WORDED_OUTPUTS: &[BusinessOutput] = &[
    page::render,
    products::render,
    profile::render,
    json_ld::render,
    llms::render,
];

const BUSINESS_OUTPUTS: &[BusinessOutput] = &[
    page::render_logo,
    openapi::render,
    setup::render,
    mcp_json::render,
    server_card::render,
    ai_catalog::render,
    api_catalog::render,
    poppy::render,
    crawlers::render,
];

const SITE_OUTPUTS: &[SiteOutput] = &[
    directory::render,
    llms::render_site,
    mcp_json::render_site,
    server_card::render_site,
    ai_catalog::render_site,
    api_catalog::render_site,
    crawlers::render_site,
];

/// Together they make a business's whole document root.
fn business_outputs() -> impl Iterator<Item = BusinessOutput> {
    let own = WORDED_OUTPUTS.iter().chain(BUSINESS_OUTPUTS).copied();
    own.chain([translated_files as BusinessOutput])
}

/// Each in the folder of its language.
fn translated_files(subject: &Subject<'_>) -> Result<Vec<File>> {
    let mut files = Vec::new();
    for translation in &subject.translations {
        let language = &translation.business.profile.language;
        let moved = |file: File| File {
            path: format!("{language}/{}", file.path),
            ..file
        };
        for output in WORDED_OUTPUTS {
            // A well-known address is so only at the top.
            let all = output(translation)?.into_iter();
            files.extend(all.filter(|file| !file.path.starts_with('.')).map(moved));
        }
    }
    Ok(files)
}

/// The files for the site as a whole, which name the given businesses.
fn site_files(site: &Site<'_>, listings: &[&Listing]) -> Result<Vec<File>> {
    let outputs = SITE_OUTPUTS.par_iter().map(|output| output(site, listings));
    let outputs = Vec::from_par_iter(outputs).into_iter();
    let mut files = Vec::from_iter(outputs.collect::<Result<Vec<_>>>()?.into_iter().flatten());
    live_reload::add_to_all(site, &mut files);
    Ok(files)
}

/// The files that tell a static host how to serve the rest.
fn host_files(site: &Site<'_>) -> Result<Vec<File>> {
    static_hosts::render(site)
}
