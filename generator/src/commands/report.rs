//! `shopsign report`.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::Args;
use jiff::Timestamp;
use serde_json::json;
use shopsign_model::manifest::Business;
use shopsign_model::month::{Month, MonthFigures};
use shopsign_render::addresses::SiteAddresses;
use shopsign_render::{Site, Subject, report};

use super::data::DataFlags;
use super::project::{RootFlag, find};
use crate::data::Data;
use crate::default_theme;

#[derive(Args)]
pub(super) struct Report {
    /// The business
    slug: String,
    /// Such as 2027-01 [default: the last month that is over]
    #[arg(long)]
    month: Option<Month>,
    /// The file to write [default: SLUG-MONTH.html]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    data: DataFlags,
    #[command(flatten)]
    root: RootFlag,
}

impl Report {
    pub(super) fn run(self) -> Result<ExitCode> {
        let project = self.root.load_quietly()?;
        let addresses = SiteAddresses::of(&project.site);
        let site = Site::new(
            &project.root,
            &project.site,
            addresses,
            default_theme::files(),
        )?;
        let subject = Subject::new(&site, find(&project, &self.slug)?)?;
        let business = &subject.manifest;
        let today = business.date_at(Timestamp::now());
        let month = self.month.unwrap_or(Month::of(today).previous());
        ensure!(month.first() <= today, "{month} has not begun");
        let data = self.data.open(&self.root, Some(&business.slug))?;
        let report = report::Report {
            month,
            figures: figures(&data, business, month)?,
            before: figures(&data, business, month.previous())?,
            today,
        };
        let usual = || format!("{}-{month}.html", business.slug).into();
        let out = self.out.unwrap_or_else(usual);
        fs::write(&out, report.render(&subject)?)
            .with_context(|| format!("cannot write {}", out.display()))?;
        writeln!(io::stdout(), "Wrote {}", out.display())?;
        Ok(ExitCode::SUCCESS)
    }
}

fn figures(data: &Data, business: &Business, month: Month) -> Result<MonthFigures> {
    match data {
        Data::Store(store, tokio) => tokio.block_on(async {
            let id = &business.id;
            // A report full of zeros would hide that this is the wrong store.
            let key = store.key_of(id).await?;
            let key =
                key.with_context(|| format!("no runtime with this store has served `{id}`"))?;
            store.of_key(&key).month(month, &business.zone()).await
        }),
        Data::Endpoint(endpoint) => {
            let answer = endpoint.call("get_month", &json!({ "month": month.to_string() }))?;
            Ok(serde_json::from_value(answer)?)
        }
    }
}
