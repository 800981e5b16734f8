//! `shopsign-runtime business`, for a client who leaves.

use std::io::{self, BufWriter, Write};

use anyhow::Result;
use clap::{Args, Subcommand};
use jiff::{Timestamp, civil::Date};
use serde_json::{Value, json};

use super::StoreFlag;
use super::lead_list::{self, Format};
use crate::bookings::for_owner;
use crate::store::{BookingFilter, DraftFilter, LeadFilter, Store};
use crate::terminal::printable_json;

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
                let business = Some(id.clone());
                let bookings = store
                    .bookings(&BookingFilter { business: business.clone(), ..BookingFilter::default() }, 0, i64::MAX)
                    .await?;
                let all_but_leads = json!({
                    "business": id,
                    "bookings": Value::from_iter(bookings.iter().map(for_owner)),
                    "drafts": store.drafts(&DraftFilter { business, ..DraftFilter::default() }, i64::MAX).await?,
                    "keys": store.keys(Some(&id)).await?,
                    "activity": store.activity(&id, Date::ZERO, Timestamp::UNIX_EPOCH).await?,
                });
                // The leads may not fit in memory, so they are written as they are read.
                write!(
                    out,
                    r#"{},"leads":"#,
                    printable_json(&all_but_leads)?.strip_suffix('}').unwrap_or_default().trim_end()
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
                writeln!(out, "Purged {id}, with any keys and drafts. Leads deleted: {}", store.purge(&id).await?)?;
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
