//! `shopsign serve`.

use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, Result};
use clap::Args;
use shopsign_runtime::delivery::Courier;
use shopsign_runtime::http::{self, App, Door};
use shopsign_runtime::leads::shown;
use shopsign_runtime::services::Services;
use shopsign_runtime::site::Site;
use shopsign_runtime::store::{Lead, Store};
use shopsign_runtime::terminal::printable;

use super::RootFlag;
use crate::build::build;
use crate::render::addresses::SiteAddresses;

const MOST_LISTED: usize = 10;

#[derive(Args)]
pub(super) struct Serve {
    #[command(flatten)]
    root: RootFlag,
    /// Where to listen
    #[arg(long, default_value = "127.0.0.1:8080", value_name = "ADDR")]
    listen: String,
}

impl Serve {
    #[tokio::main]
    pub(super) async fn run(self) -> Result<ExitCode> {
        let project = self.root.load()?;
        let listener = http::listen(&self.listen).await.context("try another --listen")?;
        let base = format!("http://{}", listener.local_addr()?).replace("0.0.0.0", "127.0.0.1");
        let folder = tempfile::Builder::new().prefix("shopsign-preview-").tempdir()?;
        let addresses =
            SiteAddresses { runtime: base.clone(), base, base_host: String::new(), advertises_domains: false };
        build(&project, addresses, &folder.path().join("site"))?;
        let site = Site::load(&folder.path().join("site"))?;
        let store = Store::create(&folder.path().join("leads.db").to_string_lossy()).await?;
        let shutdown = http::shutdown_signal()?;
        announce(&site)?;
        let app = Arc::new(App::new(
            site,
            Services { on_lead: Some(Box::new(print_lead)), ..Services::new(store, Courier::printing()) },
        ));
        tokio::spawn(app.dispatcher().run(std::future::pending()));
        http::serve(listener, Door::Public, app, shutdown).await?;
        Ok(ExitCode::SUCCESS)
    }
}

fn announce(site: &Site) -> io::Result<()> {
    let mut out = io::stdout().lock();
    writeln!(
        out,
        "Previewing at {}/ until Ctrl-C. Leads are printed here. They are not kept or sent.",
        site.settings.base_url
    )?;
    for business in site.businesses.iter().take(MOST_LISTED) {
        writeln!(
            out,
            "\n{}\n  page  {}\n  MCP   {}",
            printable(&business.name),
            business.urls.page,
            business.urls.mcp
        )?;
    }
    if site.businesses.len() > MOST_LISTED {
        writeln!(out, "\nand {} more", site.businesses.len() - MOST_LISTED)?;
    }
    Ok(())
}

fn print_lead(lead: &Lead) {
    let mut text =
        format!("\nLead {} for {}: {} by {}\n", lead.lead_id, lead.business, lead.action, lead.source.name());
    for (name, value) in lead.fields.iter().chain(&lead.extra) {
        text += &printable(&format!("  {name}: {}", shown(value)));
        text.push('\n');
    }
    let _ = io::stdout().write_all(text.as_bytes());
}
