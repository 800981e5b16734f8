//! An OAuth client, which takes each step as a test tells it to.

use serde_json::{Value, json};
use url::Url;

use crate::fixture::{Client, Reply};

pub(super) const BACK: &str = "https://app.example/back?from=here";
/// The pair in RFC 7636.
pub(super) const VERIFIER: &str = "dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk";
pub(super) const CHALLENGE: &str = "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM";
pub(super) const RESOURCE: &str = "https://agents.example/mcp/owner";

type Fields<'a> = &'a [(&'a str, &'a str)];

/// An app that has registered.
pub(crate) struct App<'a> {
    pub(super) server: &'a Client,
    pub(super) id: String,
}

fn changed<'a>(
    usual: &[(&'a str, &'a str)],
    changes: &[(&'a str, &'a str)],
) -> Vec<(&'a str, &'a str)> {
    let kept = usual
        .iter()
        .filter(|(name, _)| changes.iter().all(|it| it.0 != *name));
    kept.chain(changes).copied().collect()
}

pub(super) fn returned(reply: &Reply) -> Value {
    assert_eq!(reply.status, 303, "{}", reply.body);
    let url = Url::parse(reply.header("location")).unwrap();
    url.query_pairs()
        .map(|(name, value)| (name, Value::from(value)))
        .collect()
}

pub(crate) fn text<'a>(json: &'a Value, key: &str) -> &'a str {
    json[key]
        .as_str()
        .unwrap_or_else(|| panic!("no {key} in {json}"))
}

impl<'a> App<'a> {
    pub(crate) fn at(server: &'a Client) -> Self {
        let metadata = json!({ "client_name": "<b>Chat</b>", "redirect_uris": [BACK] });
        let id = text(
            &server.post("/oauth/register", &metadata).expect(201),
            "client_id",
        )
        .into();
        Self { server, id }
    }

    pub(super) fn request<'b>(&'b self, changes: &[(&'b str, &'b str)]) -> Vec<(&'b str, &'b str)> {
        let usual = [
            ("response_type", "code"),
            ("client_id", &*self.id),
            ("redirect_uri", BACK),
            ("code_challenge", CHALLENGE),
            ("code_challenge_method", "S256"),
            ("resource", RESOURCE),
            ("state", "a \"b\" & c"),
        ];
        changed(&usual, changes)
    }

    pub(super) fn open(&self, changes: Fields<'_>) -> Reply {
        let mut query = url::form_urlencoded::Serializer::new(String::new());
        let query = query.extend_pairs(self.request(changes)).finish();
        self.server
            .as_browser()
            .get(&format!("/oauth/authorize?{query}"))
    }

    pub(super) fn agree(&self, changes: Fields<'_>) -> Reply {
        self.server
            .submit("/oauth/authorize", &self.request(changes))
    }

    pub(super) fn code(&self, key: &str) -> String {
        text(&returned(&self.agree(&[("key", key)])), "code").into()
    }

    pub(super) fn exchange(&self, code: &str, changes: Fields<'_>) -> Reply {
        let usual = [
            ("grant_type", "authorization_code"),
            ("code", code),
            ("code_verifier", VERIFIER),
            ("client_id", &self.id),
            ("redirect_uri", BACK),
            ("resource", RESOURCE),
        ];
        self.server
            .submit("/oauth/token", &changed(&usual, changes))
    }

    pub(crate) fn log_in(&self, key: &str) -> Value {
        self.exchange(&self.code(key), &[]).expect(200)
    }

    pub(super) fn refresh(&self, tokens: &Value) -> Reply {
        let fields = [
            ("grant_type", "refresh_token"),
            ("refresh_token", text(tokens, "refresh_token")),
            ("client_id", &self.id),
        ];
        self.server.submit("/oauth/token", &fields)
    }

    pub(super) fn knock(&self, tokens: &Value) -> u16 {
        let holder = self.server.with_key(text(tokens, "access_token"));
        holder.rpc("/mcp/owner", "tools/list", json!({})).status
    }

    /// Whether its access token is refused, and its refresh token too.
    pub(super) fn is_out(&self, tokens: &Value) -> bool {
        (self.knock(tokens), self.refresh(tokens).status) == (401, 400)
    }
}
