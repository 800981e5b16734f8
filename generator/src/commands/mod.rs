//! The command line. Each command is a thin layer over the library.

mod build;
mod check;
mod serve;
mod setup;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{Args, Parser, Subcommand};

use crate::content::{Business, Project};
use crate::diagnostics::{Problem, Severity};

/// Makes a business something that AI agents can find, understand and act on.
#[derive(Parser)]
#[command(name = "shopsign", version)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Check the content and write the site
    Build(build::Build),
    /// Report every problem in the content, and write nothing
    Check(check::Check),
    /// Preview the site with the real runtime
    Serve(serve::Serve),
    /// Print the DNS records and snippets for a business's own website
    Setup(setup::Setup),
}

impl Cli {
    /// Runs the chosen command.
    pub fn run(self) -> Result<ExitCode> {
        match self.command {
            Command::Build(command) => command.run(),
            Command::Check(command) => command.run(),
            Command::Serve(command) => command.run(),
            Command::Setup(command) => command.run(),
        }
    }
}

#[derive(Args)]
struct RootFlag {
    /// The folder that holds content/
    #[arg(long, default_value = ".", value_name = "DIR", global = true)]
    root: PathBuf,
}

impl RootFlag {
    /// Reads the project and prints what is wrong with it.
    fn load(&self) -> Result<Project> {
        self.load_reporting(|_| true)
    }

    /// The same without warnings, for a command that is about something else.
    fn load_quietly(&self) -> Result<Project> {
        self.load_reporting(|severity| severity == Severity::Error)
    }

    fn load_reporting(&self, is_shown: fn(Severity) -> bool) -> Result<Project> {
        let (project, mut report) = Project::load(&self.root);
        report.0.retain(|diagnostic| is_shown(diagnostic.severity));
        write!(anstream::stderr(), "{}", report.to_short_text())?;
        project.with_context(|| format!("the content has {}", report.summary()))
    }
}

fn find<'a>(project: &'a Project, slug: &str) -> Result<&'a Business> {
    project.businesses.iter().find(|business| *business.slug.value == *slug).with_context(|| {
        let slugs = project.businesses.iter().map(|business| &*business.slug.value);
        let Problem { message, help } =
            Problem::unknown("business", slug, slugs, "its slug is the name of its file, in lower case");
        format!("{message}; {help}")
    })
}
