//! The command line. Each command is a thin layer over the library.

mod build;
mod check;
mod serve;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{Args, Parser, Subcommand};

use crate::content::Project;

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
}

impl Cli {
    /// Runs the chosen command.
    pub fn run(self) -> Result<ExitCode> {
        match self.command {
            Command::Build(command) => command.run(),
            Command::Check(command) => command.run(),
            Command::Serve(command) => command.run(),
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
        let (project, report) = Project::load(&self.root);
        write!(anstream::stderr(), "{}", report.to_short_text())?;
        project.with_context(|| format!("the content has {}", report.summary()))
    }
}
