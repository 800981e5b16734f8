//! Downloads a feed within limits. Its address is a secret, so no error holds it.

use std::time::Duration;

use http_body_util::{BodyExt, Limited};
use hyper::Method;
use hyper::header::LOCATION;

use crate::manifest::webhook_url;
use crate::outbound;

const LARGEST: usize = 10 * 1024 * 1024;
const TIME: Duration = Duration::from_secs(20);
const MOST_REDIRECTS: usize = 3;

pub(super) async fn text(address: &str) -> Result<String, String> {
    tokio::time::timeout(TIME, follow(address.replacen("webcal://", "https://", 1)))
        .await
        .map_err(|_| format!("no whole answer in {} seconds", TIME.as_secs()))?
}

async fn follow(mut address: String) -> Result<String, String> {
    let mut scheme = None;
    for _ in 0..=MOST_REDIRECTS {
        let url = webhook_url(&address).map_err(|fault| format!("its address {fault}"))?;
        // Plain HTTP is for private hosts, to which a public one must not be able to send us.
        if *scheme.get_or_insert(url.scheme().to_owned()) != url.scheme() && url.scheme() == "http" {
            return Err("it redirects to plain HTTP".into());
        }
        let response = outbound::send(outbound::request(Method::GET, &url), "").await?;
        let next = response.headers().get(LOCATION).and_then(|location| url.join(location.to_str().ok()?).ok());
        match next.filter(|_| response.status().is_redirection()) {
            Some(next) => address = next.into(),
            None if !response.status().is_success() => return Err(format!("HTTP {}", response.status())),
            None => {
                let body = Limited::new(response.into_body(), LARGEST)
                    .collect()
                    .await
                    .map_err(|_| "it broke off, or is over 10 MiB")?;
                return Ok(String::from_utf8_lossy(&body.to_bytes()).into_owned());
            }
        }
    }
    Err("it redirects too often".into())
}
