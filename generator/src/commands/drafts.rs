//! `shopsign drafts`.

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::{Args, Subcommand};
use shopsign_content::diagnostics::Severity;
use shopsign_model::names::Named;
use shopsign_model::printable::{printable, printable_json};
use shopsign_runtime::store::{Draft, DraftStatus};

use super::data::DataFlags;
use super::project::RootFlag;
use crate::drafts::{Change, Shelf};

#[derive(Args)]
pub(super) struct Drafts {
    #[command(flatten)]
    root: RootFlag,
    #[command(flatten)]
    data: DataFlags,
    /// With --url and a key with branches, the slug of the branch whose drafts are meant
    #[arg(long, value_name = "SLUG", global = true, requires = "url")]
    location: Option<String>,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// List the drafts that wait for a decision, newest first
    List {
        /// Also those that were applied or rejected
        #[arg(long)]
        all: bool,
        #[arg(long, value_parser = ["table", "json"], default_value = "table")]
        format: String,
    },
    /// Print a draft as a diff
    Show { draft_id: String },
    /// Write a draft into the business's file, if the content then passes the check
    Apply { draft_id: String },
    /// Turn a draft down
    Reject { draft_id: String },
}

impl Drafts {
    pub(super) fn run(self) -> Result<ExitCode> {
        let shelf = Shelf(self.data.open(&self.root, self.location.as_deref())?);
        match &self.command {
            Command::List { all, format } => list(
                &shelf.list(None, (!all).then_some(DraftStatus::Pending))?,
                format == "json",
            )?,
            Command::Show { draft_id } => self.show(&find(&shelf, draft_id)?)?,
            Command::Apply { draft_id } => self.apply(&shelf, &pending(&shelf, draft_id)?)?,
            Command::Reject { draft_id } => {
                shelf.settle(&pending(&shelf, draft_id)?, DraftStatus::Rejected)?;
                print(&format!("Rejected {draft_id}."))?;
            }
        }
        Ok(ExitCode::SUCCESS)
    }

    fn show(&self, draft: &Draft) -> Result<()> {
        print(&line(draft))?;
        let project = self.root.load_quietly()?;
        let change = Change::of(&project, draft)?;
        print_diff(&change)?;
        // What `apply` would refuse is worth knowing, and no failure of this command.
        if let Err(obstacle) = check(&change) {
            writeln!(io::stderr(), "note: {obstacle}")?;
        }
        Ok(())
    }

    fn apply(&self, shelf: &Shelf, draft: &Draft) -> Result<()> {
        let project = self.root.load_quietly()?;
        let change = Change::of(&project, draft)?;
        check(&change).with_context(|| format!("{} is left as it was", change.path()))?;
        change.write()?;
        if let Err(error) = shelf.settle(draft, DraftStatus::Applied) {
            writeln!(
                io::stderr(),
                "note: the draft is still listed as pending: {}",
                printable(&format!("{error:#}"))
            )?;
        }
        print_diff(&change)?;
        print(&format!(
            "Applied {}. Commit {} and rebuild to publish it.",
            draft.draft_id,
            change.path()
        ))
    }
}

fn find(shelf: &Shelf, draft_id: &str) -> Result<Draft> {
    let found = shelf
        .list(Some(draft_id), None)?
        .into_iter()
        .find(|draft| draft.draft_id == draft_id);
    found.with_context(|| {
        format!("there is no draft {draft_id}; `shopsign drafts list` shows their ids")
    })
}

fn pending(shelf: &Shelf, draft_id: &str) -> Result<Draft> {
    let draft = find(shelf, draft_id)?;
    ensure!(
        draft.status == DraftStatus::Pending,
        "{draft_id} was {} already",
        draft.status.name()
    );
    Ok(draft)
}

fn check(change: &Change<'_>) -> Result<()> {
    let keys = change.overtaken.join("`, `");
    ensure!(
        keys.is_empty(),
        "`{keys}` has changed since this draft was made; reject it and ask for a new one"
    );
    let mut report = change.check();
    report
        .0
        .retain(|found| found.severity == Severity::Error || found.at.source.path == change.path());
    write!(anstream::stderr(), "{}", report.to_text())?;
    ensure!(
        report.count(Severity::Error) == 0,
        "with this draft the content would have {}",
        report.summary()
    );
    Ok(())
}

fn list(drafts: &[Draft], as_json: bool) -> Result<()> {
    match (as_json, drafts) {
        (true, _) => Ok(writeln!(io::stdout(), "{}", printable_json(&drafts)?)?),
        (false, []) => print("No drafts."),
        (false, _) => drafts.iter().try_for_each(|draft| print(&line(draft))),
    }
}

fn line(
    Draft {
        draft_id,
        business,
        status,
        created_at,
        reason,
        ..
    }: &Draft,
) -> String {
    format!(
        "{draft_id}  {:8}  {created_at:.0}  {business}  {reason}",
        status.name()
    )
}

fn print_diff(change: &Change<'_>) -> Result<()> {
    match change.diff() {
        diff if diff.is_empty() => print(&format!("{} already has this change.", change.path())),
        diff => diff.lines().try_for_each(print),
    }
}

/// An assistant wrote much of what is printed here.
fn print(line: &str) -> Result<()> {
    Ok(writeln!(io::stdout(), "{}", printable(line))?)
}
