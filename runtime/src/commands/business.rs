//! `shopsign-runtime business`, for a client who leaves, or whose file was taken for another's.

use std::io::{self, BufWriter, Write};

use anyhow::{Result, ensure};
use clap::{Args, Subcommand};
use jiff::Timestamp;
use serde_json::{Value, json};
use shopsign_model::names::Named;
use shopsign_model::printable::{printable, printable_json};

use super::StoreFlag;
use super::lead_list::{self, Format};
use crate::bookings::ForOwner;
use crate::identity;
use crate::store::{
    Amendment, BookingFilter, BusinessKey, BusinessRecord, BusinessState, DraftFilter, LeadFilter,
    Period, Register, Store,
};

#[derive(Args)]
pub(super) struct Business {
    #[command(flatten)]
    store: StoreFlag,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// List each id in the store: live, gone from the site, or set aside for another business
    List {
        #[arg(long, value_parser = ["table", "json"], default_value = "table")]
        format: String,
    },
    /// Give a business the data of one that is gone or set aside, because it is the same after all
    Adopt { from_id: String, to_id: String },
    /// Set a business's data aside and let it start afresh, because it is another after all
    SetAside { id: String },
    /// Print all that is stored about a business as one JSON object
    Export { id: String },
    /// Delete it all for good, including leads that have not been delivered
    Purge {
        id: String,
        /// Even though the business is in the site
        #[arg(long)]
        yes: bool,
    },
}

impl Business {
    pub(super) async fn run(self) -> Result<()> {
        let (store, mut out) = (self.store.open().await?, BufWriter::new(io::stdout()));
        let register = store.register().await?;
        match self.command {
            Command::List { format } => list(&register, format == "json", &mut out)?,
            Command::Adopt { from_id, to_id } => {
                adopt(
                    &store,
                    &register,
                    register.find(&from_id)?,
                    register.find(&to_id)?,
                )
                .await?;
                writeln!(
                    out,
                    "The leads, bookings, drafts, figures and keys of {from_id} are now those of {to_id}."
                )?;
            }
            Command::SetAside { id } => {
                let record = register.find(&id)?;
                ensure!(
                    record.state == BusinessState::Live,
                    "`{id}` is not in the site, so its data is nobody's"
                );
                let records = identity::split(record, &register.records);
                let aside = records[0].id();
                amend(
                    &store,
                    &register,
                    &Amendment {
                        records: records.into(),
                        ..Amendment::default()
                    },
                )
                .await?;
                writeln!(
                    out,
                    "The data of {id} is set aside as {aside}. To undo: business adopt {aside} {id}"
                )?;
            }
            Command::Export { id } => export(&store, &id, &mut out).await?,
            Command::Purge { id, yes } => {
                let (leads, bookings) = match register.find(&id) {
                    Ok(record) => purge(&store, record, yes).await?,
                    Err(unknown) => writeln!(io::stderr(), "note: {unknown}").map(|()| (0, 0))?,
                };
                writeln!(
                    out,
                    "Purged {id}, with any keys and drafts. Leads deleted: {leads}"
                )?;
                if bookings > 0 {
                    writeln!(
                        out,
                        "Bookings among them that were still to come, whose customers are not told: {bookings}"
                    )?;
                }
            }
        }
        Ok(out.flush()?)
    }
}

/// What a `--business` filter stands for. A mistyped id would otherwise look like a business with
/// no leads.
pub(super) async fn filter_for(store: &Store, id: Option<&str>) -> Result<Option<BusinessKey>> {
    let Some(id) = id else { return Ok(None) };
    let key = store.key_of(id).await?;
    if key.is_none() {
        writeln!(
            io::stderr(),
            "note: the store has no business `{id}`; an id is the file's `id`, or else its slug"
        )?;
    }
    Ok(Some(key.unwrap_or_else(BusinessKey::of_nobody)))
}

fn list(register: &Register, as_json: bool, out: &mut impl Write) -> Result<()> {
    let mut records = Vec::from_iter(
        register
            .records
            .iter()
            .filter(|record| record.state != BusinessState::Removed),
    );
    records.sort_by_cached_key(|record| record.id());
    if as_json {
        let entry = |record: &&BusinessRecord| json!({ "id": record.id(), "name": record.memory.name, "state": record.state });
        return Ok(writeln!(
            out,
            "{}",
            printable_json(&Value::from_iter(records.iter().map(entry)))?
        )?);
    }
    writeln!(out, "{:32}  {:9}  NAME", "ID", "STATE")?;
    for record in records {
        let name = printable(record.memory.name.as_deref().unwrap_or_default());
        writeln!(out, "{:32}  {:9}  {name}", record.id(), record.state.name())?;
    }
    Ok(())
}

async fn adopt(
    store: &Store,
    register: &Register,
    from: &BusinessRecord,
    to: &BusinessRecord,
) -> Result<()> {
    ensure!(from.key != to.key, "give two different ids");
    ensure!(
        from.state != BusinessState::Live,
        "`{}` is in the site and keeps its data; the first id is the one that is gone or set aside",
        from.id()
    );
    // A rollback to the earlier facts then finds the joined data.
    let mut joined = to.clone();
    joined.memory.likenesses.extend(&from.memory.likenesses);
    let merges = vec![(from.key.clone(), to.key.clone())];
    amend(
        store,
        register,
        &Amendment {
            records: vec![from.removed(), joined],
            merges,
            alerts: Vec::new(),
        },
    )
    .await
}

/// Says how many leads that was, and how many bookings to come.
async fn purge(
    store: &Store,
    record: &BusinessRecord,
    is_confirmed: bool,
) -> Result<(usize, usize)> {
    let coming = BookingFilter {
        after: Some(Timestamp::now()),
        ..BookingFilter::default()
    };
    let bookings = store
        .of_key(&record.key)
        .bookings(&coming, 0, i64::MAX)
        .await?;
    let bookings = bookings
        .iter()
        .filter(|booking| booking.status.is_active())
        .count();
    let is_live = record.state == BusinessState::Live;
    ensure!(
        !is_live || is_confirmed,
        "`{}` is still in the site, with bookings to come: {bookings}. Nothing was deleted; add --yes to delete its \
         leads, bookings, drafts and keys all the same",
        record.id()
    );
    let leads = store.purge(&record.key).await?;
    if !is_live {
        amend(
            store,
            &store.register().await?,
            &Amendment {
                records: vec![record.removed()],
                ..Amendment::default()
            },
        )
        .await?;
    }
    Ok((leads, bookings))
}

async fn amend(store: &Store, register: &Register, amendment: &Amendment) -> Result<()> {
    ensure!(
        store.amend(register.revision, amendment).await?,
        "a site was loaded meanwhile; run this again"
    );
    Ok(())
}

async fn export(store: &Store, id: &str, out: &mut impl Write) -> Result<()> {
    let key = filter_for(store, Some(id))
        .await?
        .unwrap_or_else(BusinessKey::of_nobody);
    let own = store.of_key(&key);
    let bookings = own.bookings(&BookingFilter::default(), 0, i64::MAX).await?;
    let all_but_leads = json!({
        "business": id,
        "bookings": Vec::from_iter(bookings.iter().map(ForOwner::of)),
        "blocks": own.blocks(Timestamp::UNIX_EPOCH).await?,
        "drafts": own.drafts(&DraftFilter::default(), i64::MAX).await?,
        "keys": store.keys(Some(&key)).await?,
        "activity": own.activity(id, &Period::ALL).await?,
    });
    // The leads may not fit in memory, so they are written as they are read.
    write!(
        out,
        r#"{},"leads":"#,
        printable_json(&all_but_leads)?
            .strip_suffix('}')
            .unwrap_or_default()
            .trim_end()
    )?;
    lead_list::print(
        store,
        &LeadFilter {
            business: Some(key.clone()),
            ..LeadFilter::default()
        },
        Format::Json,
        out,
    )
    .await?;
    Ok(writeln!(out, "}}")?)
}
