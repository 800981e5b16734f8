//! What owners have let apps do. A login belongs to a key, and is deleted with it. Its secrets are
//! stored as hashes.

use anyhow::Result;
use jiff::Timestamp;
use serde::Serialize;
use shopsign_model::limits;
use shopsign_model::manifest::hash;

use super::sql::{Row, Statement, sql};
use super::{Key, Store};

const COLUMNS: &str = "id, key_id, app_id, app_name, redirect_uri, challenge, resource, created_at, expires_at, refresh_hash";

/// An OAuth grant.
#[derive(Serialize)]
pub struct Login {
    /// It is no secret.
    pub id: String,
    /// Of the key that was pasted.
    #[serde(skip)]
    pub key_id: String,
    /// The app's client id.
    pub app_id: String,
    /// What the app calls itself.
    pub app_name: String,
    /// Where the code went.
    pub redirect_uri: String,
    /// Of PKCE.
    #[serde(skip)]
    pub challenge: String,
    /// The endpoint that it opens.
    pub resource: String,
    /// When the owner agreed.
    pub created_at: Timestamp,
    /// Unless it is renewed.
    pub expires_at: Timestamp,
    /// Of the one refresh token that works. Empty until the code has been exchanged.
    #[serde(skip)]
    pub refresh_hash: String,
}

/// By which a login is found.
#[derive(Clone, Copy)]
pub enum Secret<'a> {
    /// Its authorization code, used or not.
    Code(&'a str),
    /// What all its refresh tokens start with, by which a spent one is recognised.
    Family(&'a str),
    /// Its latest access token.
    Access(&'a str),
}

/// A login's next secrets, and how long they last.
#[allow(missing_docs)]
pub struct Tokens {
    pub family: String,
    pub refresh: String,
    pub access: String,
    pub access_expires_at: Timestamp,
    pub login_expires_at: Timestamp,
    pub app_expires_at: Timestamp,
}

impl Store {
    /// With the code that will be exchanged for its tokens.
    pub async fn add_login(&self, login: &Login, code: &str) -> Result<()> {
        let insert = sql!(
            format!(
                "INSERT INTO logins ({COLUMNS}, code_hash) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, '', $10)"
            ),
            &login.id,
            &login.key_id,
            &login.app_id,
            &login.app_name,
            &login.redirect_uri,
            &login.challenge,
            &login.resource,
            login.created_at,
            login.expires_at,
            hash(code.as_bytes())
        );
        let make_room = sql!(
            "DELETE FROM logins WHERE id IN (
                SELECT id FROM logins WHERE key_id = $1 ORDER BY expires_at DESC LIMIT 100 OFFSET $2)",
            &login.key_id,
            limits::LOGINS_PER_KEY - 1
        );
        self.write_alone("logins", vec![make_room, insert])
            .await
            .map(drop)
    }

    /// Unless it has expired.
    pub async fn login(&self, secret: Secret<'_>, now: Timestamp) -> Result<Option<Login>> {
        let (column, secret) = match secret {
            Secret::Code(code) => ("code_hash", code),
            Secret::Family(family) => ("family_hash", family),
            Secret::Access(token) => ("access_hash", token),
        };
        let query = format!("SELECT {COLUMNS} FROM logins WHERE {column} = $1 AND expires_at > $2");
        let found = self.read(sql!(query, hash(secret.as_bytes()), now)).await?;
        found.into_iter().next().map(login_from).transpose()
    }

    /// The key behind an access token that is still good for that endpoint.
    pub async fn key_for_token(
        &self,
        token: &str,
        resource: &str,
        now: Timestamp,
    ) -> Result<Option<Key>> {
        self.key_where(sql!(
            "id = (SELECT key_id FROM logins WHERE access_hash = $1 AND resource = $2 AND access_expires_at > $3)",
            hash(token.as_bytes()),
            resource,
            now
        ))
        .await
    }

    /// The one that was pasted for a login.
    pub async fn key_of_login(&self, login: &Login) -> Result<Option<Key>> {
        self.key_where(sql!("id = $1", &login.key_id)).await
    }

    /// False if it has been renewed or ended since it was read.
    pub async fn renew_login(&self, login: &Login, tokens: &Tokens) -> Result<bool> {
        let keep_app = sql!(
            "UPDATE apps SET has_logged_in = 1, expires_at = $2 WHERE id = $1",
            &login.app_id,
            tokens.app_expires_at
        );
        let renew = sql!(
            "UPDATE logins SET family_hash = $3, refresh_hash = $4, access_hash = $5, access_expires_at = $6, expires_at = $7
             WHERE id = $1 AND refresh_hash = $2 RETURNING id",
            &login.id,
            &login.refresh_hash,
            hash(tokens.family.as_bytes()),
            hash(tokens.refresh.as_bytes()),
            hash(tokens.access.as_bytes()),
            tokens.access_expires_at,
            tokens.login_expires_at
        );
        Ok(!self.write(vec![keep_app, renew]).await?.is_empty())
    }

    /// Gives it, if there was one of that id.
    pub async fn end_login(&self, id: &str) -> Result<Option<Login>> {
        let delete = sql!(
            format!("DELETE FROM logins WHERE id = $1 RETURNING {COLUMNS}"),
            id
        );
        self.write(vec![delete])
            .await?
            .pop()
            .map(login_from)
            .transpose()
    }

    /// Those that have tokens, oldest first.
    pub async fn logins(&self, now: Timestamp) -> Result<Vec<Login>> {
        let query = format!(
            "SELECT {COLUMNS} FROM logins WHERE refresh_hash <> '' AND expires_at > $1 ORDER BY created_at, id"
        );
        self.read(sql!(query, now))
            .await?
            .into_iter()
            .map(login_from)
            .collect()
    }

    /// Deletes the logins and the apps that have expired.
    pub async fn forget_logins(&self, now: Timestamp) -> Result<()> {
        let forget = |table| -> Statement {
            sql!(format!("DELETE FROM {table} WHERE expires_at <= $1"), now)
        };
        self.write(["apps", "logins"].map(forget).into())
            .await
            .map(drop)
    }
}

fn login_from(mut row: Row) -> Result<Login> {
    Ok(Login {
        id: row.text()?,
        key_id: row.text()?,
        app_id: row.text()?,
        app_name: row.text()?,
        redirect_uri: row.text()?,
        challenge: row.text()?,
        resource: row.text()?,
        created_at: row.time()?,
        expires_at: row.time()?,
        refresh_hash: row.text()?,
    })
}
