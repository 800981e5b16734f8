//! Fetches each discovery file, and checks how it is served.

use anyhow::{Context, Result, ensure};
use shopsign_fetch::Response;
use url::Url;

use super::format::Format;
use super::reading::{Reading, at_origin, below};
use super::signal::{PASS_THROUGH, REBUILD, SET_UP, Signal};
use super::status::Status;
use super::{Audit, cors, json_readers, text_readers};

/// A website's pointer, the catalog that it names, and the card that the catalog names.
const DEEPEST_POINTER: usize = 3;
const MOST_FILES: usize = 40;

/// Only the business's own root is read. The files at the top of a shared host list every business.
pub(super) fn check_root(audit: &mut Audit, root: &Url) {
    use Format::*;
    let name = |path: &'static str| path.rsplit('/').next().unwrap_or(path);
    for format in [Llms, McpJson, OpenApi, JsonLd] {
        check_file(
            audit,
            Signal::needed(name(format.path()), REBUILD),
            format,
            &below(root, format.path()),
        );
    }
    let optional = [Profile, ServerCard, AiCatalog, ApiCatalog, Robots, Sitemap]
        .map(|format| (format, format.path()));
    for (format, path) in optional.into_iter().chain([
        (AiCatalog, ".well-known/ard.json"),
        (OpenApi, "openapi-3.1.json"),
    ]) {
        check_file(
            audit,
            Signal::optional(name(path), REBUILD),
            format,
            &below(root, path),
        );
    }
    // The registry's file is shaped like a card, and served as plain JSON.
    if let Some(response) = read(
        audit,
        Signal::optional("server.json", REBUILD),
        ServerCard,
        &below(root, "server.json"),
    ) {
        check_headers(audit, Status::Warning, "server.json", McpJson, &response);
    }
}

pub(super) fn check_website(audit: &mut Audit, website: &Url) {
    for format in [Format::Robots, Format::Llms] {
        let signal = Signal::optional(format!("website {}", format.path()), SET_UP);
        read(audit, signal, format, &at_origin(website, format.path()));
    }
}

/// The runtime serves this card wherever the files are, so its headers have no excuse.
pub(super) fn check_live_card(audit: &mut Audit, endpoint: &Url) {
    let (signal, url) = (
        Signal::needed("MCP server card", PASS_THROUGH),
        below(endpoint, "server-card"),
    );
    if let Some(response) = read(audit, signal.clone(), Format::ServerCard, &url) {
        check_headers(
            audit,
            Status::Fail,
            &signal.name,
            Format::ServerCard,
            &response,
        );
    }
}

/// Reads the files that signals lead to and that were not read already, such as another business's.
pub(super) fn follow_pointers(audit: &mut Audit) {
    let mut followed = 0;
    for _ in 0..DEEPEST_POINTER {
        let pointers = audit
            .readings
            .iter()
            .skip(followed)
            .flat_map(|(signal, reading)| {
                reading
                    .pointers
                    .iter()
                    .map(move |(format, url)| (signal.clone(), *format, url.clone()))
            });
        let pointers: Vec<_> = pointers.collect();
        followed = audit.readings.len();
        for (signal, format, url) in pointers {
            if !audit.visited.contains(&url) && audit.visited.len() < MOST_FILES {
                read(
                    audit,
                    Signal::optional(signal.name, signal.fix),
                    format,
                    &url,
                );
            }
        }
    }
}

fn check_file(audit: &mut Audit, signal: Signal, format: Format, url: &Url) {
    if let Some(response) = read(audit, signal.clone(), format, url) {
        check_headers(audit, Status::Warning, &signal.name, format, &response);
    }
}

fn read(audit: &mut Audit, signal: Signal, format: Format, url: &Url) -> Option<Response> {
    audit.visited.push(url.clone());
    let outcome = audit.fetcher.get(url, &[]).and_then(|response| {
        ensure!(
            response.status == 200,
            "it answers HTTP {}",
            response.status
        );
        // Many hosts answer every unknown path with their home page.
        let opening = response
            .text
            .trim_start()
            .get(..5)
            .unwrap_or_default()
            .to_ascii_lowercase();
        ensure!(
            opening != "<!doc" && opening != "<html",
            "it is a web page, and not that file"
        );
        Ok((parse(format, &response)?, response))
    });
    let (reading, response) = match outcome {
        Ok((reading, response)) => (Ok(reading), Some(response)),
        Err(error) => (Err(error.context(url.to_string())), None),
    };
    record(audit, signal, reading);
    response
}

fn parse(format: Format, Response { text, url, .. }: &Response) -> Result<Reading> {
    let json = || serde_json::from_str(text).context("it is not JSON");
    match format {
        Format::Llms => text_readers::llms(text),
        Format::McpJson => json_readers::mcp_json(&json()?),
        Format::OpenApi => json_readers::openapi(&json()?),
        Format::JsonLd => json_readers::json_ld_nodes(&super::page::nodes_of(json()?)),
        Format::Profile => text_readers::profile(text),
        Format::ServerCard => json_readers::server_card(json()?),
        Format::AiCatalog => json_readers::ai_catalog(&json()?, url),
        Format::ApiCatalog => json_readers::api_catalog(&json()?, url),
        Format::Robots => text_readers::robots(text),
        Format::Sitemap => text_readers::sitemap(text),
    }
}

/// Reports on a signal, and keeps what it says.
pub(super) fn record(audit: &mut Audit, signal: Signal, reading: Result<Reading>) {
    let reading = match reading {
        Ok(reading) => reading,
        Err(error) => return audit.report.broken(&signal, &format!("{error:#}")),
    };
    let named = reading
        .endpoint()
        .or_else(|| reading.claims.first()?.1.first());
    audit.report.pass(
        &signal.name,
        &named.map_or_else(|| "can be read".into(), |url| format!("names {url}")),
    );
    for flaw in &reading.flaws {
        audit
            .report
            .problem(Status::Warning, &signal.name, flaw, signal.fix);
    }
    audit.readings.push((signal, reading));
}

fn check_headers(
    audit: &mut Audit,
    status: Status,
    check: &str,
    format: Format,
    response: &Response,
) {
    let (mut faults, mut wanted) = (Vec::new(), Vec::new());
    let (served, allowed) = (response.media_type(), format.media_types());
    let needs_charset = matches!(format, Format::Llms | Format::Profile);
    let content_type = response
        .header("content-type")
        .to_ascii_lowercase()
        .replace('"', "");
    if !allowed.contains(&&*served) {
        faults.push(format!("is served as `{served}`"));
    } else if needs_charset && !content_type.contains("charset=utf-8") {
        faults.push("is served without `charset=utf-8`".into());
    }
    if let Some(best) = allowed.first().filter(|_| !faults.is_empty()) {
        wanted.push(format!(
            "`Content-Type: {best}{}`",
            if needs_charset { "; charset=utf-8" } else { "" }
        ));
    }
    // Only crawlers read these two, and they are not bound by CORS.
    if !matches!(format, Format::Robots | Format::Sitemap) && !cors::is_open(response) {
        faults.push("is closed to agents in a browser (CORS)".into());
        wanted.push("`Access-Control-Allow-Origin: *`".into());
    }
    if !faults.is_empty() {
        let fix = format!("Serve it with {}.", wanted.join(" and "));
        audit
            .report
            .problem(status, check, &faults.join(", and "), &fix);
    }
}
