//! The last stock figure of each sku. One is never deleted, since the content's older word would
//! then count again.

use anyhow::Result;
use jiff::Timestamp;
use shopsign_model::products::Figure;

use super::sql::{Cell, Row, Statement, sql};
use super::{BusinessKey, BusinessStore};

/// A figure as it is stored.
pub struct StockChange {
    /// In lower case.
    pub sku: String,
    /// Nothing if it was withdrawn.
    pub figure: Option<Figure>,
    /// Higher for a later one.
    pub version: i64,
}

impl BusinessStore<'_> {
    /// Stores whether each sku is available, or with nothing withdraws its figure. Of two for the
    /// same item, the later counts.
    pub async fn save_stock(
        &self,
        figures: &[(String, Option<bool>)],
        now: Timestamp,
    ) -> Result<()> {
        const SAVE: &str = "INSERT INTO stock
            VALUES ($1, $2, $3, $4, (SELECT coalesce(max(version), 0) + 1 FROM stock WHERE business = $1))
            ON CONFLICT (business, sku) DO UPDATE
            SET available = excluded.available, pushed_at = excluded.pushed_at, version = excluded.version";
        let key = self.key()?;
        let save = |(sku, available): &(String, Option<bool>)| {
            sql!(SAVE, key, sku, Cell::Int(available.map(i64::from)), now)
        };
        let statements = figures.iter().map(save).collect();
        let lock = format!("stock/{}", key.as_str());
        self.store.write_alone(&lock, statements).await.map(drop)
    }

    /// Up to so many of the figures after that version, in order.
    pub async fn stock_after(&self, version: i64, most: usize) -> Result<Vec<StockChange>> {
        let query = "SELECT sku, available, pushed_at, version FROM stock
            WHERE business = $1 AND version > $2 ORDER BY version LIMIT $3";
        let change = |mut row: Row| {
            let (sku, available, pushed_at) = (row.text()?, row.optional_int()?, row.time()?);
            Ok(StockChange {
                sku,
                figure: available.map(|available| Figure {
                    available: available != 0,
                    pushed_at,
                }),
                version: row.int()?,
            })
        };
        let rows = self
            .store
            .read(sql!(query, self.key()?, version, most as i64));
        rows.await?.into_iter().map(change).collect()
    }
}

/// Gives one business the figures of another, where its own are older. All are then numbered anew,
/// so that one for a whole product and one for a variant are still laid on in order.
pub(super) fn merge(from: &BusinessKey, to: &BusinessKey) -> [Statement; 2] {
    let add = "INSERT INTO stock
        SELECT $2, sku, available, pushed_at, row_number() OVER (ORDER BY pushed_at, version)
            + (SELECT coalesce(max(version), 0) FROM stock WHERE business = $2)
        FROM (SELECT *, row_number() OVER (PARTITION BY sku ORDER BY pushed_at DESC) AS age
            FROM stock WHERE business IN ($1, $2)) AS both_own
        WHERE age = 1
        ON CONFLICT (business, sku) DO UPDATE
        SET available = excluded.available, pushed_at = excluded.pushed_at, version = excluded.version";
    [sql!(add, from, to), forget(from)]
}

pub(super) fn forget(business: &BusinessKey) -> Statement {
    sql!("DELETE FROM stock WHERE business = $1", business)
}
