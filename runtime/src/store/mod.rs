//! What outlives the process. Each module holds the SQL for one kind of record.

mod leads;
mod schema;
mod sql;
mod sqlite;

use std::path::Path;

use anyhow::{Context, Result, ensure};

pub use leads::{Lead, LeadFilter, Source};
use sql::{Row, Statement};
use sqlite::Sqlite;

/// The database.
pub struct Store(Sqlite);

impl Store {
    /// Opens the store for serving, creating it if need be.
    pub async fn create(location: &str) -> Result<Self> {
        let store =
            Self(Sqlite::open(Path::new(location)).with_context(|| format!("cannot open the store {location}"))?);
        store.migrate().await.with_context(|| format!("cannot open the store {location}"))?;
        Ok(store)
    }

    /// Opens a store that must exist already, so that a mistyped path does not look like "no leads".
    pub async fn open(location: &str) -> Result<Self> {
        ensure!(Path::new(location).is_file(), "there is no store at {location}; name it with --store");
        Self::create(location).await
    }

    async fn read(&self, statement: Statement) -> Result<Vec<Row>> {
        self.0.read(statement).await
    }

    /// Runs the statements as one durable transaction, and returns the rows of the last.
    async fn write(&self, statements: Vec<Statement>) -> Result<Vec<Row>> {
        self.0.write(statements).await
    }
}
