//! The tables, as numbered migrations. A released migration never changes; a new one is appended.

use anyhow::{Result, ensure};

use super::Store;
use super::sql::sql;

/// Times are milliseconds since 1970.
const MIGRATIONS: &[&str] = &[include_str!("migrations/1-leads.sql")];

impl Store {
    pub(super) async fn migrate(&self) -> Result<()> {
        self.write(vec![sql!("CREATE TABLE IF NOT EXISTS schema_versions (version BIGINT PRIMARY KEY)")]).await?;
        let (found, known) = (self.schema_version().await?, MIGRATIONS.len() as i64);
        ensure!(
            found <= known,
            "its schema version {found} is newer than this runtime's {known}; upgrade shopsign-runtime"
        );
        for (version, script) in (1..).zip(MIGRATIONS).filter(|&(version, _)| version > found) {
            let mut statements = vec![sql!("INSERT INTO schema_versions VALUES ($1)", version)];
            statements.extend(script.trim().split_terminator(';').map(|step| sql!(step)));
            let outcome = self.write(statements).await;
            // Another process may have made the same step first.
            if outcome.is_err() && self.schema_version().await? < version {
                return outcome.map(drop);
            }
        }
        Ok(())
    }

    async fn schema_version(&self) -> Result<i64> {
        let mut rows = self.read(sql!("SELECT coalesce(max(version), 0) FROM schema_versions")).await?;
        rows.pop().map_or(Ok(0), |mut row| row.int())
    }
}
