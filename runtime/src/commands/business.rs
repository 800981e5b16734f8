//! `shopsign-runtime business`, for a client who leaves.

use std::io::{self, BufWriter, Write};

use anyhow::Result;
use clap::{Args, Subcommand};
use serde_json::Value;

use super::StoreFlag;
use super::bookings::describe;
use super::lead_list::{self, Format, terminal_json};
use crate::store::{BookingFilter, LeadFilter, Store};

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
                note_if_unknown(&store, &id).await?;
                write!(out, r#"{{"business":{},"#, Value::from(id.as_str()))?;
                let bookings = store
                    .bookings(&BookingFilter { business: Some(id.clone()), ..BookingFilter::default() }, 0, i64::MAX)
                    .await?;
                write!(
                    out,
                    r#""bookings":{},"leads":"#,
                    terminal_json(&Value::from_iter(bookings.iter().map(describe)))?
                )?;
                lead_list::print(
                    &store,
                    &LeadFilter { business: Some(id), ..LeadFilter::default() },
                    Format::Json,
                    &mut out,
                )
                .await?;
                writeln!(out, "}}")?;
            }
            Command::Purge { id } => {
                note_if_unknown(&store, &id).await?;
                writeln!(out, "Purged {id}. Leads deleted: {}", store.purge(&id).await?)?;
            }
        }
        Ok(out.flush()?)
    }
}

/// A mistyped id would otherwise look like a business with no leads.
pub(super) async fn note_if_unknown(store: &Store, id: &str) -> Result<()> {
    if !store.businesses().await?.iter().any(|stored| stored == id) {
        writeln!(
            io::stderr(),
            "note: no leads are stored under the id `{id}`; an id is the file's `id`, or else its slug"
        )?;
    }
    Ok(())
}
