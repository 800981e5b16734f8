//! Fetches an app's metadata from an address that a stranger chose.

use std::net::SocketAddr;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use bytes::Bytes;
use http_body_util::{BodyExt, Full, Limited};
use hyper::Method;
use hyper::header::{ACCEPT, HOST};
use hyper_util::rt::TokioIo;
use rustls::pki_types::ServerName;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpStream, lookup_host};
use tokio::sync::Semaphore;
use tokio_rustls::TlsConnector;
use url::{Position, Url};

use super::public_address::is_public;
use crate::outbound;

const ADDRESS_BYTES: usize = 500;
const DOCUMENT_BYTES: usize = 16 * 1024;
const TIME: Duration = Duration::from_secs(5);
/// The same for every failure to connect, so that nobody can learn which private names exist.
const UNREACHABLE: &str = "no public HTTPS server answers there";

static AT_ONCE: Semaphore = Semaphore::const_new(16);
static TLS: LazyLock<Option<TlsConnector>> = LazyLock::new(|| {
    let config = outbound::tls_builder()
        .ok()?
        .with_root_certificates(outbound::system_roots());
    Some(Arc::new(config.with_no_client_auth()).into())
});

pub(super) async fn fetch(address: &str) -> Result<Bytes, &'static str> {
    let url = parse(address)
        .ok_or("its address must be HTTPS, with a host name, a path and no fragment")?;
    in_time(async {
        let _turn = AT_ONCE.acquire().await;
        get(connect(&url).await.ok_or(UNREACHABLE)?, &url).await
    })
    .await
}

async fn in_time(
    work: impl Future<Output = Result<Bytes, &'static str>>,
) -> Result<Bytes, &'static str> {
    tokio::time::timeout(TIME, work)
        .await
        .unwrap_or(Err("it took over 5 seconds"))
}

/// It must be written as it is read, which rules out `..` and the like.
fn parse(address: &str) -> Option<Url> {
    let url = Url::parse(address)
        .ok()
        .filter(|url| url.as_str() == address)?;
    let is_plain =
        url.username().is_empty() && url.password().is_none() && url.fragment().is_none();
    let is_whole = url.scheme() == "https" && url.domain().is_some() && url.path() != "/";
    (is_plain && is_whole && address.len() <= ADDRESS_BYTES).then_some(url)
}

/// To the very addresses that were checked, so that a second lookup cannot give others.
async fn connect(url: &Url) -> Option<impl AsyncRead + AsyncWrite + Send + Unpin + use<>> {
    let host = url.domain()?;
    let addresses: Vec<SocketAddr> = lookup_host((host, url.port_or_known_default()?))
        .await
        .ok()?
        .collect();
    addresses
        .iter()
        .all(|it| is_public(it.ip()))
        .then_some(())?;
    let stream = TcpStream::connect(&addresses[..]).await.ok()?;
    let name = ServerName::try_from(host.to_owned()).ok()?;
    TLS.as_ref()?.connect(name, stream).await.ok()
}

async fn get(
    stream: impl AsyncRead + AsyncWrite + Send + Unpin + 'static,
    url: &Url,
) -> Result<Bytes, &'static str> {
    let request = outbound::request(Method::GET, url)
        .uri(&url[Position::BeforePath..])
        .header(HOST, &url[Position::BeforeHost..Position::AfterPort])
        .header(ACCEPT, "application/json")
        .body(Full::<Bytes>::default());
    let handshake = hyper::client::conn::http1::handshake(TokioIo::new(stream)).await;
    let (request, (mut sender, connection)) =
        request.ok().zip(handshake.ok()).ok_or(UNREACHABLE)?;
    let exchange = async move {
        let response = sender
            .send_request(request)
            .await
            .map_err(|_| UNREACHABLE)?;
        if response.status() != 200 {
            return Err("its server does not answer with 200, and no redirect is followed");
        }
        let body = Limited::new(response.into_body(), DOCUMENT_BYTES)
            .collect()
            .await;
        body.map(|it| it.to_bytes())
            .map_err(|_| "it is over 16 KiB, or broke off")
    };
    // The connection lives no longer than the exchange, whose body may outlast it.
    let driven = async {
        let _ = connection.await;
        std::future::pending().await
    };
    tokio::select! {
        outcome = exchange => outcome,
        never = driven => never,
    }
}

#[cfg(test)]
mod tests {
    use tokio::io::{AsyncReadExt, AsyncWriteExt};

    use super::*;

    /// From a server that says this and then keeps silent.
    async fn answered(answer: String) -> Result<Bytes, &'static str> {
        let (near, mut far) = tokio::io::duplex(64 * 1024);
        tokio::spawn(async move {
            let mut request = [0; 1024];
            let length = far.read(&mut request).await.unwrap();
            assert!(request[..length].starts_with(b"GET /client.json HTTP/1.1\r\n"));
            far.write_all(answer.as_bytes()).await.unwrap();
            std::future::pending::<()>().await;
        });
        in_time(get(
            near,
            &parse("https://app.example/client.json").unwrap(),
        ))
        .await
    }

    #[tokio::test(start_paused = true)]
    async fn a_document_must_come_at_once_whole_and_small() {
        let with = |length, body: &str| {
            format!("HTTP/1.1 200 OK\r\ncontent-length: {length}\r\n\r\n{body}")
        };
        assert_eq!(answered(with(2, "{}")).await, Ok("{}".into()));
        let moved = "HTTP/1.1 302 Found\r\nlocation: /other.json\r\ncontent-length: 0\r\n\r\n";
        for (answer, cause) in [
            (moved.into(), "no redirect"),
            (with(20_000, &" ".repeat(20_000)), "over 16 KiB"),
            (with(2, "{"), "over 5 seconds"),
        ] {
            assert!(
                answered(answer).await.unwrap_err().contains(cause),
                "{cause}"
            );
        }
    }

    #[test]
    fn an_address_must_be_https_with_a_name_and_a_path() {
        for address in [
            "http://app.example/client.json",
            "https://app.example/",
            "https://app.example/a/../client.json",
            "https://me@app.example/client.json",
            "https://app.example/client.json#x",
            "https://127.0.0.1/client.json",
            "https://2130706433/client.json",
            "https://[::1]/client.json",
        ] {
            assert_eq!(parse(address), None, "{address}");
        }
    }
}
