//! Prints leads as a table, JSON or CSV, a page at a time.

use std::io::Write;

use anyhow::Result;
use clap::ValueEnum;
use serde_json::Value;
use shopsign_model::names::Named;
use shopsign_model::printable::{printable, printable_json};

use crate::leads::shown;
use crate::store::{LeadFilter, LeadRecord, Store};

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Format {
    Table,
    Json,
    Csv,
}

pub(super) async fn print(
    store: &Store,
    filter: &LeadFilter,
    format: Format,
    out: &mut impl Write,
) -> Result<()> {
    match format {
        Format::Table => table(store, filter, out).await?,
        Format::Json => json(store, filter, out).await?,
        Format::Csv => csv(store, filter, out).await?,
    }
    Ok(out.flush()?)
}

async fn table(store: &Store, filter: &LeadFilter, out: &mut impl Write) -> Result<()> {
    let mut line = |[received, id, business, action, delivery, fields]: [&str; 6]| {
        Ok(writeln!(
            out,
            "{received:20}  {id:41}  {business:22}  {action:18}  {delivery:9}  {fields}"
        )?)
    };
    line([
        "RECEIVED", "LEAD", "BUSINESS", "ACTION", "DELIVERY", "FIELDS",
    ])?;
    let row = |LeadRecord { lead, delivery, .. }| {
        let values: String = lead
            .fields
            .values()
            .map(shown)
            .collect::<Vec<_>>()
            .join(" · ")
            .chars()
            .take(80)
            .collect();
        line([
            &format!("{:.0}", lead.received_at),
            &lead.lead_id,
            &lead.business,
            &lead.action,
            delivery,
            &printable(&values),
        ])
    };
    store.each_lead(filter, row).await
}

async fn json(store: &Store, filter: &LeadFilter, out: &mut impl Write) -> Result<()> {
    let mut separator = "";
    write!(out, "[")?;
    store
        .each_lead(filter, |record| {
            Ok(write!(
                out,
                "{}\n{}",
                std::mem::replace(&mut separator, ","),
                printable_json(&record)?
            )?)
        })
        .await?;
    Ok(writeln!(
        out,
        "{}]",
        if separator.is_empty() { "" } else { "\n" }
    )?)
}

async fn csv(store: &Store, filter: &LeadFilter, out: &mut impl Write) -> Result<()> {
    const OWN: [&str; 8] = [
        "received_at",
        "lead_id",
        "business",
        "action",
        "source",
        "delivery",
        "status",
        "extra",
    ];
    let (mut names, mut last) = (Vec::<String>::new(), 0);
    let note_fields = |record: LeadRecord| {
        let new: Vec<String> = record
            .lead
            .fields
            .into_iter()
            .map(|(name, _)| name)
            .filter(|name| !names.contains(name))
            .collect();
        names.extend(new);
        last = record.seq;
        Ok(())
    };
    store.each_lead(filter, note_fields).await?;
    // Without a byte-order mark, Excel garbles names that are not ASCII.
    write!(out, "\u{feff}")?;
    let mut writer = csv::Writer::from_writer(out);
    let headings = names.iter().map(|name| {
        if OWN.contains(&&**name) {
            format!("fields.{name}")
        } else {
            name.clone()
        }
    });
    writer.write_record(OWN.map(String::from).into_iter().chain(headings))?;
    let row = |LeadRecord {
                   seq,
                   lead,
                   delivery,
                   status,
                   ..
               }| {
        // A lead that came after the first pass may have fields with no column.
        if seq <= last {
            let extra = if lead.extra.is_empty() {
                String::new()
            } else {
                Value::Object(lead.extra).to_string()
            };
            let own = [
                format!("{:.3}", lead.received_at),
                lead.lead_id,
                lead.business,
                lead.action,
                lead.source.name().into(),
                delivery.into(),
                status.name().into(),
                extra,
            ];
            let fields = names
                .iter()
                .map(|name| lead.fields.get(name).map(shown).unwrap_or_default());
            writer.write_record(own.into_iter().chain(fields).map(inert))?;
        }
        Ok(())
    };
    store.each_lead(filter, row).await?;
    Ok(writer.flush()?)
}

/// Keeps a spreadsheet from running a cell as a formula. A sign before plain digits is harmless, so
/// `+1512…` stays.
pub(super) fn inert(cell: String) -> String {
    let cell = cell.replace(|c: char| c.is_control() && c != '\n', " ");
    let is_number = cell.strip_prefix(['+', '-']).is_some_and(|digits| {
        digits
            .chars()
            .all(|c| c.is_ascii_digit() || c == ' ' || c == '.')
    });
    if cell
        .trim_start()
        .starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
        && !is_number
    {
        format!("'{cell}")
    } else {
        cell
    }
}
