//! Follows the OAuth metadata of the owner's endpoint, as an owner's app would. It starts no login.

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use shopsign_fetch::{Fetcher, Method};
use url::Url;

use super::Audit;
use super::reading::at_origin;
use super::signal::Signal;

const FORWARD: &str = "Run the current shopsign-runtime, build with the address that owners use, and let any proxy pass on the \
                       two /.well-known/oauth-… addresses that the deployment guide names.";

/// `endpoint` is a business's.
pub(super) fn check(audit: &mut Audit, endpoint: &Url) {
    let owners = match endpoint.path().ends_with("/mcp") {
        true => endpoint.join("mcp/owner"),
        false => endpoint.join("owner"),
    };
    let answer = owners
        .ok()
        .and_then(|url| audit.fetcher.send(Method::GET, &url, &[], None).ok());
    let Some(answer) = answer.filter(|answer| answer.status == 401) else {
        let note = "The owner's endpoint is not on this host, so its login was not checked.";
        return audit.report.note(note);
    };
    let outcome = follow(
        &audit.fetcher,
        &answer.url,
        &answer.header("www-authenticate"),
    );
    audit
        .report
        .outcome(&Signal::optional("owner's login", FORWARD), outcome);
}

fn follow(fetcher: &Fetcher, owners: &Url, challenge: &str) -> Result<String> {
    let address = well_known(owners, "oauth-protected-resource");
    ensure!(
        challenge.contains(&format!("resource_metadata=\"{address}\"")),
        "the 401 of {owners} does not name {address}; a runtime with no store has no login"
    );
    let resource = read(fetcher, &address)?;
    ensure!(
        resource["resource"] == owners.as_str(),
        "{address} is for {}",
        resource["resource"]
    );
    let issuer = owners.join("../oauth")?;
    ensure!(
        resource["authorization_servers"] == json!([issuer.as_str()]),
        "{address} does not name {issuer}"
    );
    let address = well_known(&issuer, "oauth-authorization-server");
    let server = read(fetcher, &address)?;
    for (key, expected) in [
        ("issuer", json!(issuer.as_str())),
        ("code_challenge_methods_supported", json!(["S256"])),
    ] {
        ensure!(
            server[key] == expected,
            "in {address}, `{key}` is not {expected}"
        );
    }
    Ok(format!("OAuth at {issuer}"))
}

fn well_known(about: &Url, name: &str) -> Url {
    at_origin(about, &format!(".well-known/{name}{}", about.path()))
}

fn read(fetcher: &Fetcher, address: &Url) -> Result<Value> {
    let answer = fetcher.send(Method::GET, address, &[], None)?;
    ensure!(
        answer.status == 200,
        "{address} answers HTTP {}",
        answer.status
    );
    serde_json::from_str(&answer.text).with_context(|| format!("{address} is not JSON"))
}
