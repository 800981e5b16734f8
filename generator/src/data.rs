//! What a runtime has stored, as a command reaches it.

use anyhow::{Context, Result};
use shopsign_runtime::store::Store;
use tokio::runtime::Runtime;

use crate::owner_endpoint::OwnerEndpoint;

/// A store that can be opened from here, or one behind an owner's endpoint.
pub enum Data {
    /// That of every business.
    Store(Store, Runtime),
    /// That of one.
    Endpoint(OwnerEndpoint),
}

impl Data {
    /// Opens a store.
    pub fn store(location: &str) -> Result<Self> {
        let tokio = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()?;
        let store = tokio.block_on(Store::open(location));
        let store = store.context("this reads a store, or with --url an owner's endpoint")?;
        Ok(Self::Store(store, tokio))
    }
}
