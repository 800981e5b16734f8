//! `shopsign import`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;
use shopsign_content::read::Scalar;
use shopsign_content::values::{Country, Timezone};
use shopsign_import::{Importer, Options, Outcome};
use shopsign_model::printable::printable;

use super::project::RootFlag;
use crate::diff;

#[derive(Args)]
pub(super) struct Import {
    /// A page's https:// address, a saved page, or a sheet as CSV or xlsx
    #[arg(required = true, value_name = "SOURCE")]
    sources: Vec<String>,
    #[command(flatten)]
    root: RootFlag,
    /// Write businesses that the next build publishes, and not drafts
    #[arg(long)]
    publish: bool,
    /// Bring what the sources have changed into the files that the project has
    #[arg(long)]
    update: bool,
    /// Print what would change as a diff, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// The folder in content/businesses/ for new files
    #[arg(long, value_name = "DIR")]
    into: Option<PathBuf>,
    /// The country of businesses whose source names none
    #[arg(long, value_name = "CC", value_parser = scalar::<Country>)]
    country: Option<Country>,
    /// Their time zone, such as America/Chicago [default: from their coordinates or country]
    #[arg(long, value_name = "ZONE", value_parser = scalar::<Timezone>)]
    timezone: Option<Timezone>,
}

/// Prints what became of each business, and counts that.
struct Account {
    is_dry_run: bool,
    /// A reader that stops early, such as `head`, must not stop the import.
    printed: io::Result<()>,
    counts: Counts,
}

#[derive(Default)]
struct Counts {
    written: usize,
    updated: usize,
    present: usize,
    disputed: usize,
    left: usize,
    refused: usize,
}

impl Import {
    pub(super) fn run(self) -> Result<ExitCode> {
        let root = &self.root.root;
        let options = Options {
            publish: self.publish,
            update: self.update,
            dry_run: self.dry_run,
            into: self.into,
            country: self.country,
            timezone: self.timezone,
        };
        let mut importer = Importer::new(root, options)?;
        let mut account = Account {
            is_dry_run: self.dry_run,
            printed: Ok(()),
            counts: Counts::default(),
        };
        let outcomes = self
            .sources
            .iter()
            .flat_map(|source| importer.import(source));
        outcomes.for_each(|outcome| account.tell(outcome));
        importer
            .finish()
            .into_iter()
            .for_each(|outcome| account.tell(outcome));
        account.say("");
        account.say(&account.counts.summary(self.update));
        let has_site = ["content/site.yaml", "content/site.yml"]
            .iter()
            .any(|path| root.join(path).exists());
        if self.dry_run {
            account.say("This was a dry run, so nothing was written.");
        } else if account.counts.written > 0 && !has_site {
            let init = format!("shopsign init {}", root.display());
            account.say(&format!(
                "There is no content/site.yaml yet. Add one with: {init}"
            ));
        } else if account.counts.written > 0 && !self.publish {
            account.say("Preview with `shopsign serve --drafts`, and remove `draft: true` from each file that is right.");
        }
        Ok(match account.counts.refused {
            0 => account.printed.map(|()| ExitCode::SUCCESS)?,
            _ => ExitCode::FAILURE,
        })
    }
}

impl Account {
    fn say(&mut self, line: &str) {
        if self.printed.is_ok() {
            self.printed = writeln!(io::stdout(), "{}", printable(line));
        }
    }

    fn tell(&mut self, outcome: Outcome) {
        match outcome {
            Outcome::Written {
                origin,
                path,
                text,
                notes,
            } => {
                self.counts.written += 1;
                self.say(&format!("wrote   {path} from {origin}"));
                self.details(&notes, &path, ["", &text]);
            }
            Outcome::Present { origin, name, path } => {
                self.counts.present += 1;
                self.say(&format!("skipped {origin}: {name} is already in {path}"));
            }
            Outcome::Compared {
                origin,
                path,
                before,
                after,
                changes,
                conflicts,
                notes,
            } => {
                if !changes.is_empty() {
                    self.counts.updated += 1;
                    self.say(&format!(
                        "updated {path} from {origin}: {}",
                        changes.join(", ")
                    ));
                } else {
                    self.counts.present += 1;
                    if !conflicts.is_empty() || !notes.is_empty() {
                        self.say(&format!("kept    {path}, which is {origin}"));
                    }
                }
                self.counts.disputed += usize::from(!conflicts.is_empty());
                let conflicts = conflicts
                    .iter()
                    .map(|it| format!("conflict, not applied: {it}"));
                self.details(
                    &Vec::from_iter(conflicts.chain(notes)),
                    &path,
                    [&before, &after],
                );
            }
            Outcome::Left { source, path } => {
                self.counts.left += 1;
                self.say(&format!(
                    "missing {path} is no longer in {source}; if it has closed, delete it"
                ));
            }
            Outcome::Refused { origin, cause } => {
                self.counts.refused += 1;
                self.say(&format!("refused {origin}: {cause}"));
            }
            Outcome::Remark { origin, text } => self.say(&format!("note    {origin}: {text}")),
        }
    }

    fn details(&mut self, notes: &[String], path: &str, [before, after]: [&str; 2]) {
        notes
            .iter()
            .for_each(|note| self.say(&format!("        - {note}")));
        if self.is_dry_run {
            diff::unified(path, before, after)
                .lines()
                .for_each(|line| self.say(line));
        }
    }
}

impl Counts {
    fn summary(&self, is_update: bool) -> String {
        let Self {
            written,
            updated,
            present,
            disputed,
            left,
            refused,
        } = self;
        match is_update {
            true => format!(
                "{written} written, {updated} updated, {present} unchanged, {refused} refused; \
                 {disputed} with conflicts, {left} no longer in the source"
            ),
            false => format!("{written} written, {present} already there, {refused} refused"),
        }
    }
}

fn scalar<T: Scalar>(text: &str) -> Result<T, String> {
    T::parse(text.trim())
        .map_err(|problem| printable(&format!("{}; {}", problem.message, problem.help)))
}
