//! The command line. Each command is a thin layer over the library.

mod audit;
mod build;
mod check;
mod data;
mod drafts;
mod import;
mod init;
mod project;
mod report;
mod schema;
mod serve;
mod setup;
mod show;
mod stock;

use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};
use shopsign_runtime::terminal::print_completions;

const EXAMPLES: &str = "\
Examples:
  shopsign init my-agency                     start a project
  shopsign import https://plumber.example     draft a business from its website
  shopsign serve --drafts                     preview, and rebuild on save
  shopsign check --strict                     fail on warnings too
  shopsign build                              write site/";

/// Makes a business something that AI agents can find, understand and act on.
#[derive(Parser)]
#[command(name = "shopsign", version, after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Write a new project that builds at once. Nothing is overwritten
    #[command(after_help = "Example:\n  shopsign init my-agency")]
    Init(init::Init),
    /// Draft businesses from web pages or Google Business Profile sheets, or update them
    #[command(
        after_help = "Examples:\n  shopsign import https://plumber.example --timezone America/Chicago\n  \
                            shopsign import locations.xlsx --into fern --publish\n  \
                            shopsign import locations.xlsx --into fern --update --dry-run"
    )]
    Import(import::Import),
    /// Check the content and write the site
    #[command(
        after_help = "Example:\n  shopsign build --base-url https://agency.example/agents --out release"
    )]
    Build(build::Build),
    /// Report every problem in the content, and write nothing
    #[command(after_help = "Example:\n  shopsign check --strict --format json")]
    Check(check::Check),
    /// Preview the site with the real runtime, and rebuild it on save
    #[command(after_help = "Example:\n  shopsign serve --drafts --listen 127.0.0.1:9000")]
    Serve(serve::Serve),
    /// Print the DNS records and snippets for a business's own website
    #[command(after_help = "Example:\n  shopsign setup my-business")]
    Setup(setup::Setup),
    /// Print one business as it was read, with its defaults applied
    #[command(after_help = "Example:\n  shopsign show my-business")]
    Show(show::Show),
    /// Review and apply the changes that owners' assistants have drafted
    #[command(
        after_help = "Example:\n  shopsign drafts apply draft-3f2a9c1b7d40 --url https://agents.example/mcp/owner"
    )]
    Drafts(drafts::Drafts),
    /// Write a client's monthly report, as one HTML file
    #[command(
        after_help = "Example:\n  shopsign report my-business --month 2027-01 --out january.html"
    )]
    Report(report::Report),
    /// Send stock figures to a running site
    #[command(
        after_help = "Example:\n  shopsign stock push till.csv --url https://agents.example/mcp/owner"
    )]
    Stock(stock::Stock),
    /// Print the JSON Schema that gives editors completion and help
    #[command(after_help = "Example:\n  shopsign schema > content/business.schema.json")]
    Schema(schema::Schema),
    /// Print a shell's completions
    #[command(
        after_help = "Example:\n  shopsign completions bash > ~/.local/share/bash-completion/completions/shopsign"
    )]
    Completions { shell: clap_complete::Shell },
    /// Check a live deployment, as an agent would meet it
    #[command(after_help = "Example:\n  shopsign audit https://greenvalley.example")]
    Audit(audit::Audit),
}

impl Cli {
    /// Runs the chosen command.
    pub fn run(self) -> Result<ExitCode> {
        match self.command {
            Command::Audit(command) => command.run(),
            Command::Build(command) => command.run(),
            Command::Check(command) => command.run(),
            Command::Drafts(command) => command.run(),
            Command::Report(command) => command.run(),
            Command::Serve(command) => command.run(),
            Command::Setup(command) => command.run(),
            Command::Init(command) => command.run(),
            Command::Import(command) => command.run(),
            Command::Show(command) => command.run(),
            Command::Stock(command) => command.run(),
            Command::Schema(command) => command.run(),
            Command::Completions { shell } => {
                Ok(print_completions::<Self>(shell).map(|()| ExitCode::SUCCESS)?)
            }
        }
    }
}
