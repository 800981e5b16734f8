//! Owners' keys. Only a hash is stored, and a plain one will do, since a key has 122 random bits.

use anyhow::Result;
use jiff::Timestamp;
use serde::Serialize;
use shopsign_model::manifest::hash;
use shopsign_model::operations::Principal;
use uuid::Uuid;

use super::business_key::ID;
use super::sql::{Row, Statement, sql};
use super::{BusinessKey, Store};

const PREFIX: &str = "shopsign_";
const COLUMNS: &str = "id, business, read_only, stock_only, with_branches, label, created_at";

/// What is known about a key.
#[derive(Debug, Serialize)]
pub struct Key {
    /// The part that follows the key's prefix. It is no secret.
    pub id: String,
    /// The business that it opens.
    #[serde(skip)]
    pub opens: BusinessKey,
    /// That business's id.
    pub business: String,
    /// Whether it can change nothing.
    pub read_only: bool,
    /// Whether it can only update stock.
    pub stock_only: bool,
    /// Whether it opens the business's branches too.
    pub with_branches: bool,
    /// Who has it.
    pub label: Option<String>,
    /// When it was made.
    pub created_at: Timestamp,
}

impl Key {
    /// Who its holder is.
    pub fn principal(&self) -> Principal {
        if self.stock_only {
            Principal::Till
        } else if self.read_only {
            Principal::Reader
        } else {
            Principal::Owner
        }
    }
}

impl Store {
    /// Makes a key, which cannot be had again.
    pub async fn create_key(
        &self,
        business: &BusinessKey,
        holder: Principal,
        with_branches: bool,
        label: Option<String>,
    ) -> Result<String> {
        let id = format!("{:08x}", Uuid::new_v4().as_fields().0);
        let key = format!("{PREFIX}{id}_{}", Uuid::new_v4().simple());
        let insert = format!(
            "INSERT INTO owner_keys ({COLUMNS}, hash) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)"
        );
        let insert = sql!(
            insert,
            id,
            business,
            i64::from(holder == Principal::Reader),
            i64::from(holder == Principal::Till),
            i64::from(with_branches),
            label,
            Timestamp::now(),
            hash(key.as_bytes())
        );
        self.write(vec![insert]).await.map(|_| key)
    }

    /// Looks a key up afresh, so that a revoked one stops at once.
    pub async fn find_key(&self, key: &str) -> Result<Option<Key>> {
        if !key.starts_with(PREFIX) || !self.exists() {
            return Ok(None);
        }
        self.key_where(sql!("hash = $1", hash(key.as_bytes())))
            .await
    }

    pub(super) async fn key_where(&self, mut query: Statement) -> Result<Option<Key>> {
        query.sql = format!("SELECT {COLUMNS}, {ID} FROM owner_keys WHERE {}", query.sql).into();
        self.read(query).await?.pop().map(key_from).transpose()
    }

    /// The keys of one business or of all, oldest first.
    pub async fn keys(&self, business: Option<&BusinessKey>) -> Result<Vec<Key>> {
        let mut query: Statement =
            sql!(format!("SELECT {COLUMNS}, {ID} FROM owner_keys WHERE TRUE"));
        query.and("business = $?", business);
        query.sql.to_mut().push_str(" ORDER BY created_at, id");
        self.read(query).await?.into_iter().map(key_from).collect()
    }

    /// Deletes a key, given itself or its id.
    pub async fn revoke_key(&self, key_or_id: &str) -> Result<Option<Key>> {
        let delete =
            format!("DELETE FROM owner_keys WHERE id = $1 OR hash = $2 RETURNING {COLUMNS}, {ID}");
        self.write(vec![sql!(delete, key_or_id, hash(key_or_id.as_bytes()))])
            .await?
            .pop()
            .map(key_from)
            .transpose()
    }
}

fn key_from(mut row: Row) -> Result<Key> {
    Ok(Key {
        id: row.text()?,
        opens: row.key()?,
        read_only: row.int()? != 0,
        stock_only: row.int()? != 0,
        with_branches: row.int()? != 0,
        label: row.optional_text()?,
        created_at: row.time()?,
        business: row.text()?,
    })
}
