//! `shopsign-runtime business`, for a client who leaves.

use std::io::{self, BufWriter, Write};

use anyhow::Result;
use clap::{Args, Subcommand};
use serde_json::Value;

use super::StoreFlag;
use super::lead_list::{self, Format};
use crate::store::LeadFilter;

#[derive(Args)]
pub(super) struct Business {
    #[command(flatten)]
    store: StoreFlag,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Print it all as one JSON object
    Export { id: String },
    /// Delete it all for good, including leads that have not been delivered
    Purge { id: String },
}

impl Business {
    pub(super) async fn run(self) -> Result<()> {
        let (store, mut out) = (self.store.open().await?, BufWriter::new(io::stdout()));
        match self.command {
            Command::Export { id } => {
                write!(out, r#"{{"business":{},"leads":"#, Value::from(id.as_str()))?;
                lead_list::print(
                    &store,
                    &LeadFilter { business: Some(id), ..LeadFilter::default() },
                    Format::Json,
                    &mut out,
                )
                .await?;
                writeln!(out, "}}")?;
            }
            Command::Purge { id } => writeln!(out, "Purged {id}. Leads deleted: {}", store.purge(&id).await?)?,
        }
        Ok(out.flush()?)
    }
}
