//! `shopsign stock`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow, ensure};
use clap::{Args, Subcommand};
use serde_json::{Value, json};
use shopsign_content::diagnostics::{Report, Severity};
use shopsign_content::products::{Encoding, StockList};
use shopsign_content::read::Scalar;
use shopsign_model::limits;
use shopsign_model::printable::printable;
use url::Url;

use crate::owner_endpoint::OwnerEndpoint;

/// What is left of a request for its items.
const BYTES_AT_ONCE: usize = limits::BODY_BYTES - 1024;

#[derive(Args)]
pub(super) struct Stock {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Tell a running site what is in stock
    Push(Push),
}

#[derive(Args)]
struct Push {
    /// A product file of any format, or a sheet with the columns sku and quantity
    file: PathBuf,
    /// The owner's endpoint: https://HOST/mcp/owner
    #[arg(long, env = "SHOPSIGN_OWNER_URL")]
    url: Url,
    /// The business's key. Prefer the variable, which other users of the machine cannot see
    #[arg(long, env = "SHOPSIGN_KEY", hide_env_values = true)]
    key: Option<String>,
    /// For a key with branches, the slug of the branch whose stock this is
    #[arg(long, value_name = "SLUG")]
    location: Option<String>,
    /// The file's encoding, such as windows-1252
    #[arg(long, default_value = "utf-8")]
    encoding: String,
    /// Withdraw the figures of the file's skus, so that the published content counts again
    #[arg(long)]
    forget: bool,
}

impl Stock {
    pub(super) fn run(self) -> Result<ExitCode> {
        let Command::Push(push) = self.command;
        let endpoint = OwnerEndpoint::new(push.url.clone(), push.key.as_deref())?;
        let endpoint = endpoint.at(push.location.as_deref());
        let (items, unsaid) = push.items()?;
        let (mut sent, mut updated, mut unknown) = (0, 0, Vec::new());
        for some in in_requests(&items) {
            let stopped = || {
                format!(
                    "{sent} of {} were sent; it is safe to push the file again",
                    items.len()
                )
            };
            let mut answer = endpoint
                .call("update_stock", &json!({ "items": some }))
                .with_context(stopped)?;
            updated += answer["updated"].as_u64().unwrap_or_default();
            unknown.extend(serde_json::from_value::<Vec<String>>(
                answer["unknown_skus"].take(),
            )?);
            sent += some.len();
            writeln!(io::stderr(), "Sent {sent} of {}", items.len())?;
        }
        let mut out = io::stdout().lock();
        writeln!(out, "Updated {updated}.")?;
        if unsaid > 0 {
            writeln!(
                out,
                "Passed over {unsaid} whose stock the file does not give."
            )?;
        }
        if !unknown.is_empty() {
            writeln!(
                out,
                "Unknown skus, which the published catalogue lacks ({}):",
                unknown.len()
            )?;
            unknown
                .iter()
                .try_for_each(|sku| writeln!(out, "  {}", printable(sku)))?;
        }
        ensure!(
            updated > 0,
            "no sku of the file is known; is the key that of this business?"
        );
        Ok(ExitCode::SUCCESS)
    }
}

impl Push {
    /// As `update_stock` takes them, and how many more the file lists with no stock.
    fn items(&self) -> Result<(Vec<Value>, usize)> {
        let encoding =
            Encoding::parse(&self.encoding).map_err(|it| anyhow!("{}; {}", it.message, it.help))?;
        let mut report = Report::default();
        let list = StockList::read(&self.file, encoding, &mut report);
        write!(anstream::stderr(), "{}", report.to_text())?;
        let list = list.filter(|_| report.count(Severity::Error) == 0);
        let StockList(list) =
            list.with_context(|| format!("nothing was sent: the file has {}", report.summary()))?;
        let item = |(sku, available): &(String, Option<bool>)| match self.forget {
            true => Some(json!({ "sku": sku, "forget": true })),
            false => available.map(|available| json!({ "sku": sku, "available": available })),
        };
        let items = Vec::from_iter(list.iter().filter_map(item));
        ensure!(
            !items.is_empty(),
            "nothing was sent: the file gives no stock; head its columns `sku`, and `quantity` or `available`"
        );
        let unsaid = list.len() - items.len();
        Ok((items, unsaid))
    }
}

fn in_requests(items: &[Value]) -> Vec<&[Value]> {
    let (mut requests, mut start, mut bytes) = (Vec::new(), 0, 0);
    for (at, item) in items.iter().enumerate() {
        let own = item.to_string().len() + 1;
        if bytes + own > BYTES_AT_ONCE && at > start {
            requests.push(&items[start..at]);
            (start, bytes) = (at, 0);
        }
        bytes += own;
    }
    requests.push(&items[start..]);
    requests
}
