//! Checks a live deployment as an agent meets it.
//!
//! `entry` finds the business's document root from any starting address. `page_signals`,
//! `documents` and `dns` read each signal, and note which addresses it names. `agreement` picks the
//! addresses that most of them name, and `mcp`, `login` and `cors` try those. No tool is called, and nothing
//! is posted but MCP requests that read.

mod agreement;
mod cors;
mod dns;
mod documents;
mod entry;
mod format;
mod json_readers;
mod link_header;
mod login;
mod mcp;
mod page;
mod page_signals;
mod reading;
mod report;
mod resolver;
mod signal;
mod stale_copy;
mod state;
mod status;
mod text_readers;

use std::net::SocketAddr;
use std::sync::Arc;

use shopsign_fetch::{Fetcher, Lookup};
use url::Url;

use self::reading::Target;
pub use self::report::Report;
pub use self::resolver::DNS_PORT;
use self::resolver::Resolver;
use self::state::Audit;

/// Audits the business at `start`. Whatever goes wrong is a line in the report.
pub fn run(start: &Url, resolver: Option<SocketAddr>) -> Report {
    let resolver = resolver.map(Resolver);
    let mut audit = Audit {
        start: start.clone(),
        fetcher: Fetcher::new(resolver.map(|resolver| Arc::new(resolver) as Arc<dyn Lookup>)),
        resolver,
        report: Report::new(start),
        readings: Vec::new(),
        visited: Vec::new(),
    };
    if let Some(entry) = entry::find(&mut audit) {
        check_business(&mut audit, &entry);
    }
    audit.report
}

fn check_business(audit: &mut Audit, entry: &entry::Entry) {
    let root = &entry.root;
    audit.report.page = Some(root.clone());
    dns::check_domain(audit, root);
    if let Some(page) = &entry.page {
        documents::check_root(audit, root);
        page_signals::check_business_page(audit, page, root);
    }
    if let (Some(website), Some(page)) = (&entry.website, &entry.page) {
        stale_copy::check(audit, website, page);
    }
    match (&entry.website, &entry.page) {
        (Some(website), _) => page_signals::check_website(audit, website, root),
        (None, page) => dns::check_records_of_business(audit, page.as_ref(), root),
    }
    if let Some(endpoint) = agreement::favourite(audit, Target::Mcp) {
        if let Some(server) = mcp::check(audit, &endpoint) {
            documents::check_live_card(audit, &endpoint);
            agreement::check_against_server(audit, &server);
            login::check(audit, &endpoint);
        }
        audit.report.endpoint = Some(endpoint);
    }
    documents::follow_pointers(audit);
    if let Some(base) = agreement::favourite(audit, Target::Rest) {
        cors::check_rest(audit, &base);
    }
    agreement::check(audit, Target::Mcp);
    agreement::check(audit, Target::Rest);
}
