//! The apps that ask for a login. One registers here, or has its metadata at the address that is its
//! id. None has a secret: PKCE and its redirect addresses protect it.

use jiff::SignedDuration;
use serde::Deserialize;
use serde_json::json;
use shopsign_model::printable::printable;
use url::{Host, Url};

use super::{Outcome, Visit, document, new_secret, refused};
use crate::http::reply;
use crate::store::RegisteredApp;

const IDLE_TIME: SignedDuration = SignedDuration::from_hours(24);
const MOST_ADDRESSES: usize = 20;
const ADDRESS_BYTES: usize = 500;
const NAME_CHARS: usize = 80;

/// What is used of RFC 7591's metadata.
#[derive(Deserialize)]
struct Metadata {
    client_id: Option<String>,
    client_name: Option<String>,
    redirect_uris: Vec<String>,
}

impl Metadata {
    fn read(json: &[u8]) -> Outcome<Self> {
        let cause = "The app's metadata must be a JSON object with `redirect_uris`.";
        serde_json::from_slice(json).or_else(|_| refused("invalid_client_metadata", cause))
    }

    /// An app may also list addresses for other servers, which are left out.
    fn into_app(mut self, id: String) -> Outcome<RegisteredApp> {
        self.redirect_uris.retain(|uri| redirect_url(uri).is_some());
        if !(1..=MOST_ADDRESSES).contains(&self.redirect_uris.len()) {
            let cause = format!(
                "Give 1 to {MOST_ADDRESSES} `redirect_uris` of at most {ADDRESS_BYTES} bytes, each HTTPS or loopback and with no fragment."
            );
            return refused("invalid_redirect_uri", cause);
        }
        let name = printable(self.client_name.as_deref().unwrap_or_default().trim());
        Ok(RegisteredApp {
            id,
            name: name.chars().take(NAME_CHARS).collect(),
            redirect_uris: self.redirect_uris,
        })
    }
}

pub(super) async fn register(visit: &Visit<'_>) -> Outcome {
    visit.count_step()?;
    let metadata = Metadata::read(visit.request.body().as_deref().unwrap_or_default())?;
    let app = metadata.into_app(new_secret("app_"))?;
    visit.store.add_app(&app, visit.after(IDLE_TIME)).await?;
    let registered = json!({
        "client_id": app.id,
        "client_id_issued_at": visit.now.as_second(),
        "client_name": app.name,
        "redirect_uris": app.redirect_uris,
        "grant_types": ["authorization_code", "refresh_token"],
        "response_types": ["code"],
        "token_endpoint_auth_method": "none",
    });
    Ok(reply::json(201, registered.to_string()))
}

pub(super) async fn find(visit: &Visit<'_>, id: &str) -> Outcome<RegisteredApp> {
    if !id.contains("://") {
        let app = visit.store.app(id, visit.now).await?;
        return app.map_or_else(
            || {
                refused(
                    "invalid_client",
                    "This `client_id` is unknown, or has expired.",
                )
            },
            Ok,
        );
    }
    match document::fetch(id).await {
        Ok(json) => from_document(id, &json),
        Err(cause) => refused(
            "invalid_client",
            format!("The app's metadata cannot be read: {cause}."),
        ),
    }
}

fn from_document(address: &str, json: &[u8]) -> Outcome<RegisteredApp> {
    let metadata = Metadata::read(json)?;
    if metadata.client_id.as_deref() != Some(address) {
        return refused(
            "invalid_client",
            "The app's metadata has another `client_id` than its address.",
        );
    }
    metadata.into_app(address.into())
}

/// The address that a login asks to return to, if the app has it. A program on the owner's device
/// takes whichever port is free.
pub(super) fn own_redirect(app: &RegisteredApp, asked: &str) -> Option<Url> {
    let url = redirect_url(asked)?;
    let is_same = |own: &String| {
        own == asked || (is_loopback(&url) && without_port(own) == without_port(asked))
    };
    app.redirect_uris.iter().any(is_same).then_some(url)
}

fn without_port(uri: &str) -> Option<Url> {
    let mut url = Url::parse(uri).ok()?;
    url.set_port(None).ok().map(|()| url)
}

fn redirect_url(uri: &str) -> Option<Url> {
    let url = Url::parse(uri)
        .ok()
        .filter(|_| uri.len() <= ADDRESS_BYTES)?;
    let is_private = url.scheme() == "https" || (url.scheme() == "http" && is_loopback(&url));
    let is_plain =
        url.fragment().is_none() && url.username().is_empty() && url.password().is_none();
    (is_private && is_plain).then_some(url)
}

pub(super) fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        host => host == Some(Host::Domain("localhost")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ID: &str = "https://app.example/client.json";

    fn described(id: &str) -> Option<RegisteredApp> {
        let uris = [
            "https://app.example/back",
            "http://localhost/cb",
            "http://app.example/back",
            "app://back",
        ];
        let json =
            json!({ "client_id": id, "client_name": "An\u{202e}App", "redirect_uris": uris });
        from_document(ID, json.to_string().as_bytes()).ok()
    }

    #[test]
    fn a_document_speaks_only_for_its_own_address() {
        assert_eq!(
            described(ID).map(|app| app.name).as_deref(),
            Some("An\\u{202e}App")
        );
        assert!(described("https://other.example/client.json").is_none());
    }

    #[test]
    fn only_a_loopback_address_may_differ_and_only_in_its_port() {
        let is_taken = |uri| {
            described(ID)
                .and_then(|app| own_redirect(&app, uri))
                .is_some()
        };
        assert!(is_taken("https://app.example/back") && is_taken("http://localhost:4711/cb"));
        for uri in [
            "https://app.example:8443/back",
            "https://app.example/back/",
            "https://app.example/back?to=x",
            "https://app.example/x/../back",
            "http://app.example/back",
            "http://localhost:4711/other",
            "http://localhost.app.example/cb",
            "app://back",
        ] {
            assert!(!is_taken(uri), "{uri}");
        }
    }
}
