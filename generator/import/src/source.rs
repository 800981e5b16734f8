//! Gets a source's bytes, and hands them to the reader for their format.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use shopsign_content::sheet::{WORKBOOK_SIGNATURE, is_workbook};
use shopsign_content::yaml::decode;
use shopsign_fetch::Fetcher;
use url::{Position, Url};

use super::listing::{Findings, explained};
use super::{page, sheet};

const MOST_MEBIBYTES: u64 = 8;
/// Parsing HTML is quadratic in the depth of nesting, so a limit on size does not bound it.
const PAGE_TIME: Duration = Duration::from_secs(20);
const WORKBOOK_TIME: Duration = Duration::from_secs(120);

/// What to call a source in a file that will be committed: without folders, a login or a query.
pub(super) fn label(source: &str) -> String {
    match Url::parse(source) {
        Ok(url) if url.has_host() => format!(
            "{}://{}",
            url.scheme(),
            &url[Position::BeforeHost..Position::AfterPath]
        ),
        _ => Path::new(source)
            .file_name()
            .map_or(source.into(), |name| name.to_string_lossy().into()),
    }
}

pub(super) fn read(source: &str) -> Result<Findings> {
    if source.contains("://") {
        return read_address(&Url::parse(source).context("this is not a web address")?);
    }
    let file = File::open(source).map_err(|error| match error.kind() {
        std::io::ErrorKind::NotFound => {
            anyhow!("there is no file {source}; a web address must start with https://")
        }
        _ => error.into(),
    })?;
    let (mut bytes, most) = (Vec::new(), MOST_MEBIBYTES << 20);
    file.take(most + 1)
        .read_to_end(&mut bytes)
        .context("it cannot be read")?;
    ensure!(
        bytes.len() as u64 <= most,
        "it is larger than {MOST_MEBIBYTES} MiB; split it"
    );
    if is_workbook(&bytes)? {
        return within(WORKBOOK_TIME, move || sheet::read_workbook(&bytes));
    }
    read_text(
        decode(&bytes).map_err(|problem| anyhow!(explained(&problem)))?,
        None,
    )
}

fn read_address(url: &Url) -> Result<Findings> {
    ensure!(
        url.username().is_empty() && url.password().is_none(),
        "save a page behind a login, and import the file"
    );
    let accepted = [("accept", "text/html, application/ld+json;q=0.9, */*;q=0.1")];
    let response = Fetcher::new(None)
        .get(url, &accepted)
        .context("it cannot be fetched")?;
    let status = response.status;
    ensure!(
        status == 200,
        "it answers HTTP {status}; if a browser can open it, save the page and import the file"
    );
    ensure!(
        !response.text.as_bytes().starts_with(WORKBOOK_SIGNATURE),
        "download the workbook, and import the file"
    );
    read_text(response.text, Some(response.url))
}

fn read_text(text: String, url: Option<Url>) -> Result<Findings> {
    let start = text.trim_start();
    ensure!(!start.is_empty(), "it is empty");
    let is_json = start
        .trim_start_matches(|c: char| c == '[' || c.is_whitespace())
        .starts_with('{');
    if is_json {
        within(PAGE_TIME, move || page::read_json(&text, url))
    } else if start.starts_with('<') || start.contains("application/ld+json") {
        within(PAGE_TIME, move || page::read_html(&text, url))
    } else {
        sheet::read_csv(&text)
    }
}

/// Keeps a parser that hangs or gives up on one source from stopping the others.
fn within(
    limit: Duration,
    parse: impl FnOnce() -> Result<Findings> + Send + 'static,
) -> Result<Findings> {
    let (sender, parsed) = mpsc::channel();
    std::thread::Builder::new().spawn(move || _ = sender.send(parse()))?;
    match parsed.recv_timeout(limit) {
        Ok(findings) => findings,
        Err(RecvTimeoutError::Timeout) => {
            bail!("it is too tangled to read in {} seconds", limit.as_secs())
        }
        Err(RecvTimeoutError::Disconnected) => bail!("it is damaged"),
    }
}
