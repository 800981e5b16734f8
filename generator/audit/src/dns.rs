//! Checks the TXT records, and that a business's own domain resolves.

use anyhow::{Context, Result, ensure};
use shopsign_fetch::{self as fetch, Lookup};
use shopsign_model::platforms::Control;
use url::Url;

use super::page::Page;
use super::reading::{Reading, Target, is_same, web_address};
use super::resolver::Resolver;
use super::signal::{SET_UP, Signal};
use super::{Audit, documents};

const ADD_CNAME: &str =
    "Add the CNAME that `shopsign setup SLUG` prints, or set `domain_pending: true` until then.";
const TRY_ANOTHER: &str = "Try again, or name another DNS server with --resolver.";

/// A record's label, its version, and the keys that may hold the address.
const RECORDS: [(&str, &str, &[&str]); 2] = [
    ("_mcp", "mcp1", &["url"]),
    ("_agent", "aid2", &["u", "uri"]),
];

/// A deployment on an IP address or on this computer is a trial, of which public DNS knows nothing.
fn resolver_for(audit: &mut Audit, url: &Url) -> Option<Resolver> {
    if audit.resolver.is_some() {
        return audit.resolver;
    }
    if [url, &audit.start]
        .into_iter()
        .any(|url| url.domain().is_none() || fetch::is_local(url))
    {
        audit.report.note(
            "DNS checks were skipped for an IP or localhost address. Give --resolver to run them.",
        );
        return None;
    }
    let resolver = Resolver::of_system();
    if resolver.is_none() {
        audit.report.note("DNS checks were skipped, as the system names no DNS server. Give --resolver to run them.");
    }
    resolver
}

pub(super) fn check_domain(audit: &mut Audit, root: &Url) {
    let Some(resolver) = resolver_for(audit, root) else {
        return;
    };
    let Some(domain) = root
        .domain()
        .filter(|_| root.path() == "/" && !fetch::is_local(root))
    else {
        return;
    };
    let check = "DNS domain";
    match resolver.addresses(domain).as_deref() {
        Ok([address, ..]) => audit
            .report
            .pass(check, &format!("{domain} resolves to {address}")),
        Ok([]) => audit.report.broken(
            &Signal::needed(check, ADD_CNAME),
            &format!("{domain} does not resolve"),
        ),
        Err(error) => audit
            .report
            .broken(&Signal::optional(check, TRY_ANOTHER), &format!("{error:#}")),
    }
}

/// The records belong to the website that the page names, or else to the business's own domain.
pub(super) fn check_records_of_business(audit: &mut Audit, page: Option<&Page>, root: &Url) {
    let named = page.and_then(|page| web_address(page.node("#business")?.1["url"].as_str()?).ok());
    let website = named.filter(|website| !is_same(website, root));
    if let Some(website) = &website {
        audit.report.note(&format!(
            "The business's website was not read. To check it: shopsign audit {website}"
        ));
    }
    if resolver_for(audit, root).is_none() {
        return;
    }
    match website
        .as_ref()
        .or(Some(root).filter(|root| root.path() == "/"))
    {
        Some(url) => check_records(audit, url),
        None => audit
            .report
            .note("TXT records were not checked, as the business has no website or domain."),
    }
}

pub(super) fn check_records(audit: &mut Audit, website: &Url) {
    let Some(resolver) = resolver_for(audit, website) else {
        return;
    };
    let host = website.host_str().unwrap_or_default();
    if Control::of(website) != Control::All {
        let note =
            format!("TXT records were not checked, as the DNS of {host} is not the business's.");
        return audit.report.note(&note);
    }
    let zone = host.strip_prefix("www.").unwrap_or(host);
    // An agent looks for `_agent` under the very host that it was given.
    let under_www = (host != zone).then_some((RECORDS[1], host, " (www)"));
    for ((label, version, keys), host, mark) in RECORDS
        .map(|record| (record, zone, ""))
        .into_iter()
        .chain(under_www)
    {
        let (name, check) = (format!("{label}.{host}"), format!("DNS {label}{mark}"));
        match resolver.texts(&name) {
            Ok(texts) => {
                let reading = read(&texts, version, keys).context(name);
                documents::record(audit, Signal::optional(check, SET_UP), reading);
            }
            Err(error) => audit
                .report
                .broken(&Signal::optional(check, TRY_ANOTHER), &format!("{error:#}")),
        }
    }
}

/// Each record is a claim of its own, since an agent may take any of them.
fn read(texts: &[String], version: &str, address_keys: &[&str]) -> Result<Reading> {
    let mut reading = Reading::default();
    for text in texts {
        let field = |keys: &[&str]| {
            let mut fields = text.split(';').filter_map(|field| field.split_once('='));
            fields
                .find(|(key, _)| keys.contains(&&*key.trim().to_ascii_lowercase()))
                .map(|(_, value)| value.trim())
        };
        let is_for_mcp = field(&["p", "proto"]).is_none_or(|protocol| protocol == "mcp");
        if field(&["v", "version"]) == Some(version) && is_for_mcp {
            let address =
                field(address_keys).with_context(|| format!("`{text}` has no address"))?;
            reading.claim(Target::Mcp, vec![web_address(address)?]);
        }
    }
    ensure!(
        reading.endpoint().is_some(),
        "there is no TXT record for MCP with `v={version}`"
    );
    Ok(reading)
}
