//! The `shopsign-runtime` program.

use std::process::ExitCode;

use clap::Parser;
use shopsign_runtime::{commands::Cli, terminal};

#[tokio::main]
async fn main() -> ExitCode {
    terminal::exit_status(Cli::parse().run().await.map(|()| ExitCode::SUCCESS))
}
