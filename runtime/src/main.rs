//! The `shopsign-runtime` program.

use std::process::ExitCode;

use shopsign_runtime::{commands::Cli, terminal};

#[tokio::main]
async fn main() -> ExitCode {
    terminal::exit_status(Cli::run().await.map(|()| ExitCode::SUCCESS))
}
