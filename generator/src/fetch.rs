//! Requests to other people's servers, each bounded in time, size and redirects.

use std::io::Read;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use ureq::config::Config;
use ureq::http::{HeaderMap, Method, Request, Uri};
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::unversioned::resolver::{DefaultResolver, ResolvedSocketAddrs, Resolver};
use ureq::unversioned::transport::{DefaultConnector, NextTimeout};
use ureq::{Agent, Proxy};
use url::{Host, Position, Url};

const TIMEOUT: Duration = Duration::from_secs(15);
const MOST_MEBIBYTES: u64 = 8;
const MOST_REDIRECTS: usize = 5;

/// Finds a host's addresses in place of the system.
pub trait Lookup: std::fmt::Debug + Send + Sync {
    /// Empty when the host has none.
    fn addresses(&self, host: &str) -> Result<Vec<IpAddr>>;
}

/// An HTTP client.
pub struct Fetcher {
    direct: Agent,
    /// Uses the proxy that the environment names, if any.
    remote: Agent,
}

/// An answer of any status.
pub struct Response {
    /// Where it came from, after any redirects.
    pub url: Url,
    /// The HTTP status.
    pub status: u16,
    /// The body, with anything that is not UTF-8 replaced.
    pub text: String,
    headers: HeaderMap,
}

impl Fetcher {
    /// With a `lookup`, no proxy is used, since a proxy would look names up by itself.
    pub fn new(lookup: Option<Arc<dyn Lookup>>) -> Self {
        let tls = TlsConfig::builder().root_certs(trusted_roots()).build();
        let agent = |proxy| {
            let config = Agent::config_builder()
                .user_agent(concat!("Shopsign/", env!("CARGO_PKG_VERSION")))
                .timeout_global(Some(TIMEOUT))
                .http_status_as_error(false)
                .max_redirects(0)
                // A kept connection that the server has closed would look like a fault of the server's.
                .max_idle_connections(0)
                .tls_config(tls.clone())
                .proxy(proxy);
            Agent::with_parts(config.build(), DefaultConnector::new(), Names(lookup.clone()))
        };
        Self { direct: agent(None), remote: agent(Proxy::try_from_env().filter(|_| lookup.is_none())) }
    }

    /// A GET that follows redirects.
    pub fn get(&self, url: &Url, headers: &[(&str, &str)]) -> Result<Response> {
        let mut url = url.clone();
        for _ in 0..=MOST_REDIRECTS {
            let response = self.send(Method::GET, &url, headers, None)?;
            match response.redirect() {
                Some(next) => url = next,
                None => return Ok(response),
            }
        }
        bail!("more than {MOST_REDIRECTS} redirects")
    }

    /// One request, which follows no redirect.
    pub fn send(&self, method: Method, url: &Url, headers: &[(&str, &str)], body: Option<&str>) -> Result<Response> {
        ensure!(matches!(url.scheme(), "http" | "https"), "not a web address");
        let agent = if is_local(url) { &self.direct } else { &self.remote };
        let request = Request::builder().method(method).uri(&url[..Position::AfterQuery]);
        let request = headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
        let response = match body {
            Some(body) => agent.run(request.body(body)?),
            None => agent.run(request.body(())?),
        };
        let (head, body) = response?.into_parts();
        let (mut bytes, most) = (Vec::new(), MOST_MEBIBYTES << 20);
        body.into_reader().take(most + 1).read_to_end(&mut bytes).context("the answer broke off")?;
        ensure!(bytes.len() as u64 <= most, "the answer is larger than {MOST_MEBIBYTES} MiB");
        let text = String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').into();
        Ok(Response { url: url.clone(), status: head.status.as_u16(), text, headers: head.headers })
    }
}

impl Response {
    /// Every value of a header, joined by commas. Empty when there is none.
    pub fn header(&self, name: &str) -> String {
        let values = self.headers.get_all(name).iter().map(|value| String::from_utf8_lossy(value.as_bytes()));
        values.collect::<Vec<_>>().join(", ")
    }

    /// Whether a header that holds a list has this item, in any case.
    pub fn lists(&self, name: &str, item: &str) -> bool {
        self.header(name).split(',').any(|listed| listed.trim().eq_ignore_ascii_case(item))
    }

    /// The `Content-Type` in lower case, without its parameters.
    pub fn media_type(&self) -> String {
        self.header("content-type").split(';').next().unwrap_or_default().trim().to_ascii_lowercase()
    }

    /// Where a redirect leads.
    pub fn redirect(&self) -> Option<Url> {
        let location = Some(self.header("location")).filter(|location| !location.is_empty())?;
        self.url.join(&location).ok().filter(|_| matches!(self.status, 301..=303 | 307 | 308))
    }
}

/// Whether an address is on this computer.
pub fn is_local(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => is_localhost(name),
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

fn is_localhost(host: &str) -> bool {
    host.trim_end_matches('.').rsplit('.').next() == Some("localhost")
}

/// The system's certificates, or those in `SSL_CERT_FILE`. A bare container has none, and gets Mozilla's.
fn trusted_roots() -> RootCerts {
    let found = rustls_native_certs::load_native_certs().certs;
    let roots: Vec<_> = found.iter().map(|der| Certificate::from_der(der).to_owned()).collect();
    if roots.is_empty() { RootCerts::WebPki } else { RootCerts::new_with_certs(&roots) }
}

#[derive(Debug)]
struct Names(Option<Arc<dyn Lookup>>);

impl Resolver for Names {
    fn resolve(&self, uri: &Uri, config: &Config, timeout: NextTimeout) -> Result<ResolvedSocketAddrs, ureq::Error> {
        let host = uri.host().unwrap_or_default();
        let addresses = match &self.0 {
            // Not every system knows that `NAME.localhost` is loopback (RFC 6761).
            _ if is_localhost(host) => vec![Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()],
            Some(lookup) if matches!(Host::parse(host), Ok(Host::Domain(_))) => {
                lookup.addresses(host).map_err(std::io::Error::other)?
            }
            _ => return DefaultResolver::default().resolve(uri, config, timeout),
        };
        let port = uri.port_u16().unwrap_or(if uri.scheme_str() == Some("https") { 443 } else { 80 });
        let mut found = self.empty();
        for address in addresses {
            if found.try_push(SocketAddr::new(address, port)).is_err() {
                break;
            }
        }
        if found.is_empty() { Err(ureq::Error::HostNotFound) } else { Ok(found) }
    }
}
