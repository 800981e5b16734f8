//! `shopsign-runtime serve`.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use arc_swap::ArcSwap;
use clap::Args;
use tokio::net::TcpListener;

use super::StoreFlag;
use crate::clock::Clock;
use crate::http::{self, App};
use crate::services::Services;
use crate::site::Site;
use crate::store::Store;

#[derive(Args)]
pub(super) struct Serve {
    /// The folder that `shopsign build` wrote
    #[arg(long, env = "SHOPSIGN_SITE", default_value = "site", value_name = "DIR")]
    site: PathBuf,
    /// Where to listen [default: 127.0.0.1:8080, or 0.0.0.0:$PORT if PORT is set]
    #[arg(long, env = "SHOPSIGN_LISTEN", value_name = "ADDR")]
    listen: Option<String>,
    #[command(flatten)]
    store: StoreFlag,
}

impl Serve {
    pub(super) async fn run(self) -> Result<()> {
        tracing_subscriber::fmt().json().flatten_event(true).with_target(false).with_writer(std::io::stderr).init();
        let site = Site::load(&self.site)?;
        let services =
            Services { store: Store::create(&self.store.store).await?, clock: Clock::default(), on_lead: None };
        let from_port = || std::env::var("PORT").ok().map(|port| format!("0.0.0.0:{port}"));
        let address = self.listen.or_else(from_port).unwrap_or_else(|| "127.0.0.1:8080".into());
        let listener = TcpListener::bind(&address).await.with_context(|| format!("cannot listen on {address}"))?;
        let shutdown = http::shutdown_signal()?;
        tracing::info!(
            url = format!("http://{}", listener.local_addr()?),
            businesses = site.businesses.len(),
            "listening"
        );
        let app = App { site: Arc::new(ArcSwap::from_pointee(site)), services };
        http::serve(listener, Arc::new(app), shutdown).await
    }
}
