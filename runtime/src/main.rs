//! The `shopsign-runtime` program.

use std::process::ExitCode;

use shopsign_runtime::{commands::Cli, terminal};

/// It gives memory back after a reload or a burst of connections, where glibc keeps it.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[tokio::main]
async fn main() -> ExitCode {
    terminal::exit_status(Cli::run().await.map(|()| ExitCode::SUCCESS))
}
