//! Meets the endpoint as MCP clients of both eras do. It lists tools and calls none.

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};
use shopsign_fetch::{self as fetch, Fetcher, Method, Response};
use url::Url;

use super::reading::{LEADS_PATH, at_origin};
use super::signal::{PASS_THROUGH, REBUILD, Signal};
use super::{Audit, cors};

const HANDSHAKE_VERSION: &str = "2025-11-25";
const STATELESS_VERSION: &str = "2026-07-28";
const MOST_VIEWS: usize = 10;
const REACH: &str =
    "Start shopsign-runtime at that address, or correct `base_url`, `runtime_url` or `domain`.";

/// What the endpoint said of itself, as far as it answered.
pub(super) struct Server {
    /// From `server/discover`.
    pub(super) info: Option<Value>,
    pub(super) tools: Option<Vec<String>>,
}

/// Nothing if the endpoint cannot be reached.
pub(super) fn check(audit: &mut Audit, endpoint: &Url) -> Option<Server> {
    let (client, report) = (
        Client {
            fetcher: &audit.fetcher,
            endpoint,
        },
        &mut audit.report,
    );
    let needed = |name| Signal::needed(name, PASS_THROUGH);
    if is_lead_address(endpoint) {
        let message = format!("{endpoint} is an address for leads, so nothing was sent to it");
        report.broken(&Signal::needed("MCP initialize", REBUILD), &message);
        return None;
    }
    let params = json!({ "protocolVersion": HANDSHAKE_VERSION, "capabilities": {}, "clientInfo": client_info() });
    let greeting = match client.post(None, &request("initialize", params)) {
        // Nothing is there, so every further step would fail for the same reason.
        Ok(greeting) if greeting.status == 404 || greeting.status >= 500 => {
            report.outcome(
                &Signal::needed("MCP initialize", REACH),
                client.finish_handshake(&greeting),
            );
            return None;
        }
        Ok(greeting) => greeting,
        Err(error) => {
            report.broken(
                &Signal::needed("MCP initialize", REACH),
                &format!("cannot reach {endpoint}: {error:#}"),
            );
            return None;
        }
    };
    report.outcome(
        &needed("MCP initialize"),
        client.finish_handshake(&greeting),
    );
    let info = client.discover();
    report.outcome(
        &needed("MCP server/discover"),
        described(&info, |info| {
            format!(
                "{}, speaking {STATELESS_VERSION}",
                info["name"].as_str().unwrap_or_default()
            )
        }),
    );
    let tools = client.tools();
    report.outcome(
        &needed("MCP tools/list"),
        described(&tools, |tools| tools.join(", ")),
    );
    match client.views() {
        Ok(tools) if tools.is_empty() => {}
        views => report.outcome(&needed("MCP views"), views.map(|tools| tools.join(", "))),
    }
    report.outcome(&needed("MCP stream GET"), client.refuses_stream());
    report.outcome(
        &needed("MCP CORS"),
        cors::check_mcp(client.fetcher, &greeting),
    );
    let no_login = Signal::optional(
        "MCP no login",
        "Answer 404 there, or give the endpoint a host of its own.",
    );
    report.outcome(&no_login, client.asks_no_login());
    if endpoint.scheme() != "https" && !fetch::is_local(endpoint) {
        let signal = Signal::optional(
            "MCP HTTPS",
            "Serve it over HTTPS, and rebuild with that address.",
        );
        report.broken(&signal, "hosted assistants connect only over HTTPS");
    }
    Some(Server {
        info: info.ok(),
        tools: tools.ok(),
    })
}

fn is_lead_address(url: &Url) -> bool {
    percent_encoding::percent_decode_str(url.path())
        .decode_utf8_lossy()
        .to_lowercase()
        .contains(LEADS_PATH)
}

fn described<T>(outcome: &Result<T>, describe: impl Fn(&T) -> String) -> Result<String> {
    outcome
        .as_ref()
        .map(describe)
        .map_err(|error| anyhow::anyhow!("{error:#}"))
}

struct Client<'a> {
    fetcher: &'a Fetcher,
    endpoint: &'a Url,
}

impl Client<'_> {
    fn post(&self, version: Option<&str>, message: &Value) -> Result<Response> {
        let mut headers = vec![
            ("content-type", "application/json"),
            ("accept", "application/json, text/event-stream"),
        ];
        headers.extend(version.map(|version| ("mcp-protocol-version", version)));
        if version == Some(STATELESS_VERSION) {
            headers.extend(
                message["method"]
                    .as_str()
                    .map(|method| ("mcp-method", method)),
            );
        }
        self.fetcher.send(
            Method::POST,
            self.endpoint,
            &headers,
            Some(&message.to_string()),
        )
    }

    fn finish_handshake(&self, greeting: &Response) -> Result<String> {
        let result = result_of(greeting)?;
        let version = result["protocolVersion"]
            .as_str()
            .context("the answer has no `protocolVersion`")?;
        let name = result["serverInfo"]["name"]
            .as_str()
            .context("the answer does not name the server")?;
        let notice = json!({ "jsonrpc": "2.0", "method": "notifications/initialized" });
        let status = self.post(Some(version), &notice)?.status;
        ensure!(
            status == 202,
            "notifications/initialized gets HTTP {status}, where clients need 202"
        );
        Ok(format!("{name}, speaking {version}"))
    }

    fn stateless(&self, method: &str) -> Result<Value> {
        let meta = json!({
            "io.modelcontextprotocol/protocolVersion": STATELESS_VERSION,
            "io.modelcontextprotocol/clientCapabilities": {},
            "io.modelcontextprotocol/clientInfo": client_info(),
        });
        let result = result_of(&self.post(
            Some(STATELESS_VERSION),
            &request(method, json!({ "_meta": meta })),
        )?)?;
        // Some clients drop every tool when one of these is missing.
        for key in ["resultType", "ttlMs", "cacheScope"] {
            ensure!(!result[key].is_null(), "the result has no `{key}`");
        }
        Ok(result)
    }

    fn discover(&self) -> Result<Value> {
        let result = self.stateless("server/discover")?;
        let versions = result["supportedVersions"].as_array();
        ensure!(
            versions.is_some_and(|all| all.contains(&STATELESS_VERSION.into())),
            "it lacks {STATELESS_VERSION}"
        );
        let info = &result["_meta"]["io.modelcontextprotocol/serverInfo"];
        ensure!(
            info["name"].is_string(),
            "the answer does not name the server"
        );
        Ok(info.clone())
    }

    fn tools(&self) -> Result<Vec<String>> {
        let names = |result: Value| -> Vec<String> {
            let tools = result["tools"].as_array().into_iter().flatten();
            tools
                .filter_map(|tool| tool["name"].as_str().map(String::from))
                .collect()
        };
        let older = names(result_of(
            &self.post(Some(HANDSHAKE_VERSION), &request("tools/list", json!({})))?,
        )?);
        ensure!(
            older.iter().any(|name| name == "get_business_profile"),
            "there is no `get_business_profile` tool"
        );
        let newer = names(
            self.stateless("tools/list")
                .with_context(|| format!("under {STATELESS_VERSION}"))?,
        );
        ensure!(
            older == newer,
            "{HANDSHAKE_VERSION} and {STATELESS_VERSION} get different tools"
        );
        Ok(older)
    }

    /// The tools that have a view.
    fn views(&self) -> Result<Vec<String>> {
        let call = |method, params| {
            result_of(&self.post(Some(HANDSHAKE_VERSION), &request(method, params))?)
        };
        // A list that cannot be read has a line of its own.
        let listed = call("tools/list", json!({})).unwrap_or_default();
        let tools = listed["tools"].as_array().into_iter().flatten();
        let views = tools.filter_map(|it| {
            it["name"]
                .as_str()
                .zip(it["_meta"]["ui"]["resourceUri"].as_str())
        });
        let check = |(tool, uri): (&str, &str)| {
            let read = call("resources/read", json!({ "uri": uri }))?;
            let view = &read["contents"][0];
            ensure!(
                uri.starts_with("ui://") && view["mimeType"] == "text/html;profile=mcp-app",
                "the view of `{tool}` is no MCP App"
            );
            let html = view["text"].as_str().unwrap_or_default();
            ensure!(
                html.contains("ui/initialize"),
                "the view of `{tool}` has no script that greets its host"
            );
            Ok(tool.to_owned())
        };
        views.take(MOST_VIEWS).map(check).collect()
    }

    fn refuses_stream(&self) -> Result<String> {
        let status = self
            .fetcher
            .send(
                Method::GET,
                self.endpoint,
                &[("accept", "text/event-stream")],
                None,
            )?
            .status;
        ensure!(
            status == 405,
            "it gets HTTP {status}, and clients loop or give up on anything but 405"
        );
        Ok("refused with 405, as clients expect".into())
    }

    fn asks_no_login(&self) -> Result<String> {
        for path in [
            ".well-known/oauth-protected-resource",
            ".well-known/oauth-authorization-server",
        ] {
            let url = at_origin(self.endpoint, path);
            let status = self.fetcher.send(Method::GET, &url, &[], None)?.status;
            ensure!(
                status != 200,
                "{url} answers, so some clients will start a login"
            );
        }
        Ok("the host's root has no OAuth metadata".into())
    }
}

fn client_info() -> Value {
    json!({ "name": "shopsign-audit", "version": env!("CARGO_PKG_VERSION") })
}

fn request(method: &str, params: Value) -> Value {
    json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params })
}

fn result_of(response: &Response) -> Result<Value> {
    let Response {
        url, status, text, ..
    } = response;
    if let Some(next) = response.redirect() {
        bail!("{url} redirects to {next}, and MCP clients do not follow");
    }
    let answer: Value = serde_json::from_str(text).unwrap_or_default();
    if let Some(message) = answer["error"]["message"].as_str() {
        bail!(
            "{url} answers HTTP {status} with error {}: {message}",
            answer["error"]["code"]
        );
    }
    ensure!(*status == 200, "{url} answers HTTP {status}");
    ensure!(
        response.media_type() == "application/json",
        "the answer is served as `{}`",
        response.media_type()
    );
    ensure!(
        answer["id"] == 1 && answer["result"].is_object(),
        "the answer is not a JSON-RPC result"
    );
    Ok(answer["result"].clone())
}
