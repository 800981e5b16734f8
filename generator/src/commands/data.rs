//! The flags that say where a runtime's data is.

use anyhow::Result;
use clap::Args;
use url::Url;

use super::project::RootFlag;
use crate::data::Data;
use crate::owner_endpoint::OwnerEndpoint;

#[derive(Args)]
pub(super) struct DataFlags {
    /// The runtime's store: a SQLite file or a postgres:// URL [default: ROOT/data/shopsign.db]
    #[arg(long, env = "SHOPSIGN_STORE", hide_env_values = true, global = true)]
    store: Option<String>,
    /// The owner's endpoint, in place of a store: https://HOST/mcp/owner
    #[arg(long, env = "SHOPSIGN_OWNER_URL", global = true)]
    url: Option<Url>,
    /// The key for --url. Prefer the variable, which other users of the machine cannot see
    #[arg(long, env = "SHOPSIGN_KEY", hide_env_values = true, global = true)]
    key: Option<String>,
}

impl DataFlags {
    /// `location` is the business that a key must open.
    pub(super) fn open(&self, root: &RootFlag, location: Option<&str>) -> Result<Data> {
        match (self.url.clone(), &self.store) {
            (Some(url), _) => Ok(Data::Endpoint(
                OwnerEndpoint::new(url, self.key.as_deref())?.at(location),
            )),
            (None, Some(store)) => Data::store(store),
            (None, None) => Data::store(&root.root.join("data/shopsign.db").to_string_lossy()),
        }
    }
}
