//! Gives tokens for a code or for a refresh token. Each works once: a second use shows that it has
//! leaked, and ends the login.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use jiff::SignedDuration;
use serde_json::json;
use sha2::{Digest, Sha256};
use shopsign_model::manifest::hash;

use super::{Failure, Outcome, Visit, metadata, new_secret, refused};
use crate::http::posted::{self, Sent};
use crate::http::reply;
use crate::store::{Login, Secret, Tokens};

/// No key starts so.
pub(super) const ACCESS_PREFIX: &str = "shopsign-access_";
const REFRESH_PREFIX: &str = "shopsign-refresh_";
const ACCESS_TIME: SignedDuration = SignedDuration::from_hours(1);
/// From its last renewal.
const LOGIN_TIME: SignedDuration = SignedDuration::from_hours(90 * 24);
/// Longer, since an app logs in again under the id that it has.
const APP_TIME: SignedDuration = SignedDuration::from_hours(400 * 24);

pub(super) async fn issue(visit: &Visit<'_>) -> Outcome {
    let outcome = exchange(visit, &posted::form_values(visit.request).await).await;
    if let Err(Failure::Refused(..)) = outcome {
        visit.count_failure()?;
    }
    outcome
}

async fn exchange(visit: &Visit<'_>, sent: &Sent) -> Outcome {
    metadata::check_resources(visit.site, sent.all("resource"))?;
    let (login, family) = match required(sent, "grant_type")? {
        "authorization_code" => (for_code(visit, sent).await?, new_secret(REFRESH_PREFIX)),
        "refresh_token" => for_refresh_token(visit, sent).await?,
        _ => {
            return refused(
                "unsupported_grant_type",
                "Use `authorization_code` or `refresh_token`.",
            );
        }
    };
    let key = visit.store.key_of_login(&login).await?;
    let opens_something = key.is_some_and(|key| visit.site.by_key(&key.opens).is_some());
    if !opens_something || login.resource != metadata::resource(visit.site) {
        return invalid_grant();
    }
    let tokens = Tokens {
        refresh: new_secret(&format!("{family}.")),
        access: new_secret(ACCESS_PREFIX),
        family,
        access_expires_at: visit.after(ACCESS_TIME),
        login_expires_at: visit.after(LOGIN_TIME),
        app_expires_at: visit.after(APP_TIME),
    };
    if !visit.store.renew_login(&login, &tokens).await? {
        return end(visit, &login).await;
    }
    let answer = json!({
        "access_token": tokens.access,
        "token_type": "Bearer",
        "expires_in": ACCESS_TIME.as_secs(),
        "refresh_token": tokens.refresh,
    });
    Ok(reply::json(200, answer.to_string()))
}

async fn for_code(visit: &Visit<'_>, sent: &Sent) -> Outcome<Login> {
    let [code, verifier, app] =
        ["code", "code_verifier", "client_id"].map(|name| required(sent, name));
    let (code, verifier, app) = (code?, verifier?, app?);
    let Some(login) = visit.store.login(Secret::Code(code), visit.now).await? else {
        return invalid_grant();
    };
    // OAuth 2.1 lets an app leave the redirect address out here.
    let is_proven = BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(verifier)) == login.challenge
        && app == login.app_id
        && sent
            .all("redirect_uri")
            .all(|uri| uri == login.redirect_uri);
    match (is_proven, login.refresh_hash.is_empty()) {
        (true, true) => Ok(login),
        // A spent code stays in a browser's history, and is not enough to end its login.
        (false, false) => invalid_grant(),
        _ => end(visit, &login).await,
    }
}

/// With the token's family.
async fn for_refresh_token(visit: &Visit<'_>, sent: &Sent) -> Outcome<(Login, String)> {
    let token = required(sent, "refresh_token")?;
    let login = visit
        .store
        .login(Secret::Family(family_of(token)), visit.now)
        .await?;
    match login.filter(|login| sent.all("client_id").all(|app| app == login.app_id)) {
        Some(login) if login.refresh_hash == hash(token.as_bytes()) => {
            Ok((login, family_of(token).into()))
        }
        Some(login) => end(visit, &login).await,
        None => invalid_grant(),
    }
}

/// RFC 7009, by which an app logs out. An unknown token is no error.
pub(super) async fn revoke(visit: &Visit<'_>) -> Outcome {
    visit.count_step()?;
    let sent = posted::form_values(visit.request).await;
    let secret = match required(&sent, "token")? {
        token if token.starts_with(ACCESS_PREFIX) => Secret::Access(token),
        token => Secret::Family(family_of(token)),
    };
    if let Some(login) = visit.store.login(secret, visit.now).await? {
        visit.store.end_login(&login.id).await?;
    }
    Ok(reply::json(200, "{}"))
}

fn family_of(refresh_token: &str) -> &str {
    refresh_token.split('.').next().unwrap_or_default()
}

fn required<'a>(sent: &'a Sent, name: &str) -> Outcome<&'a str> {
    let missing = || refused("invalid_request", format!("Send one `{name}`, in a form."));
    sent.only(name).map_or_else(missing, Ok)
}

async fn end<T>(visit: &Visit<'_>, login: &Login) -> Outcome<T> {
    visit.store.end_login(&login.id).await?;
    invalid_grant()
}

fn invalid_grant<T>() -> Outcome<T> {
    refused(
        "invalid_grant",
        "That is wrong, spent or expired. Log in again.",
    )
}
