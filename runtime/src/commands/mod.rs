//! The command line. Each command is a thin layer over the library.

mod leads;
mod serve;

use anyhow::Result;
use clap::{Args, Parser, Subcommand};

use crate::store::Store;

/// Serves a site that `shopsign build` wrote, and looks after its leads.
#[derive(Parser)]
#[command(name = "shopsign-runtime", version)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Serve the site's files, MCP endpoints and lead API
    Serve(serve::Serve),
    /// Read the stored leads
    Leads(leads::Leads),
}

impl Cli {
    /// Runs the chosen command.
    pub async fn run(self) -> Result<()> {
        match self.command {
            Command::Serve(command) => command.run().await,
            Command::Leads(command) => command.run().await,
        }
    }
}

#[derive(Args)]
struct StoreFlag {
    /// The SQLite file that holds the leads
    #[arg(long, env = "SHOPSIGN_STORE", hide_env_values = true, default_value = "data/shopsign.db", global = true)]
    store: String,
}

impl StoreFlag {
    async fn open(&self) -> Result<Store> {
        Store::open(&self.store).await
    }
}
