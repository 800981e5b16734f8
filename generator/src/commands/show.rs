//! `shopsign show`.

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;
use shopsign_render::pruned;

use super::project::{RootFlag, find};

#[derive(Args)]
pub(super) struct Show {
    /// The business
    slug: String,
    #[command(flatten)]
    root: RootFlag,
}

impl Show {
    pub(super) fn run(self) -> Result<ExitCode> {
        let project = self.root.load_quietly()?;
        let business = find(&project, &self.slug)?;
        // Public facts as they were understood, then all else as it was typed.
        let (mut shown, typed) = (
            pruned(serde_json::to_value(&business.profile)?),
            serde_json::to_value(business.layers.merged())?,
        );
        let hides_location = business.profile.geo.is_none() && typed.get("hide_location").is_some();
        shown["id"] = business.id.as_str().into();
        for (key, value) in typed
            .as_object()
            .into_iter()
            .flatten()
            .filter(|(key, _)| !key.starts_with("x-"))
        {
            if shown.get(key).is_none() || key == "booking" || (key == "address" && hides_location)
            {
                shown[key] = value.clone();
            }
        }
        write!(io::stdout(), "{}", serde_saphyr::to_string(&shown)?)?;
        Ok(ExitCode::SUCCESS)
    }
}
