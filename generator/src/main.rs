//! The `shopsign` program.

use std::process::ExitCode;

use clap::Parser;
use shopsign::commands::Cli;
use shopsign_runtime::terminal;

/// Rendering makes many small values on all cores.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    terminal::exit_status(Cli::parse().run())
}
