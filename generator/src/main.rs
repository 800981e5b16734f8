//! The `shopsign` program.

use std::process::ExitCode;

use clap::Parser;
use shopsign::commands::Cli;
use shopsign_runtime::terminal;

fn main() -> ExitCode {
    terminal::exit_status(Cli::parse().run())
}
