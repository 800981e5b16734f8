//! `shopsign-runtime leads`.

use std::io::{self, Write};

use anyhow::Result;
use clap::{Args, Subcommand, ValueEnum};

use super::StoreFlag;
use crate::store::LeadFilter;
use crate::terminal::printable;

#[derive(Args)]
pub(super) struct Leads {
    #[command(flatten)]
    store: StoreFlag,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// List leads, oldest first
    List {
        /// Only this business's leads
        #[arg(long, value_name = "ID")]
        business: Option<String>,
        #[arg(long, value_enum, default_value = "table")]
        format: Format,
    },
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Table,
    Json,
}

impl Leads {
    pub(super) async fn run(self) -> Result<()> {
        let Command::List { business, format } = self.command;
        let leads = self.store.open().await?.leads(&LeadFilter { business }).await?;
        let mut out = io::stdout().lock();
        match format {
            Format::Json => writeln!(out, "{}", serde_json::to_string_pretty(&leads)?)?,
            Format::Table => {
                for lead in leads {
                    let fields = printable(&serde_json::to_string(&lead.fields)?);
                    writeln!(
                        out,
                        "{:.0}  {}  {}  {}  {fields}",
                        lead.received_at, lead.lead_id, lead.business, lead.action
                    )?;
                }
            }
        }
        Ok(())
    }
}
