//! `shopsign check`.

use std::io::Write;
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;

use super::RootFlag;
use crate::content::Project;

#[derive(Args)]
pub(super) struct Check {
    #[command(flatten)]
    root: RootFlag,
}

impl Check {
    pub(super) fn run(self) -> Result<ExitCode> {
        let (project, report) = Project::load(&self.root.root);
        writeln!(anstream::stderr(), "{}{}", report.to_text(), report.summary())?;
        Ok(if project.is_some() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}
