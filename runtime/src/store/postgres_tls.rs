//! `sslmode` and `sslrootcert` as libpq means them, since people paste the URL that their provider gives.

use std::sync::Arc;

use anyhow::{Context, Result, bail};
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{WebPkiSupportedAlgorithms, verify_tls12_signature, verify_tls13_signature};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime, pem::PemObject};
use rustls::{DigitallySignedStruct, RootCertStore, SignatureScheme};
use tokio_postgres::Config;
use tokio_postgres::config::{Host, SslMode};
use tokio_postgres_rustls::MakeRustlsConnect;

use crate::manifest::is_private_host;
use crate::outbound::{system_roots, tls_builder};

pub(super) fn configure(location: &str) -> Result<(Config, MakeRustlsConnect)> {
    let (address, query) = location.split_once('?').unwrap_or((location, ""));
    let (ours, others): (Vec<&str>, Vec<&str>) =
        query.split('&').partition(|pair| pair.starts_with("sslmode=") || pair.starts_with("sslrootcert="));
    let option = |name: &str| {
        ours.iter()
            .find_map(|pair| pair.strip_prefix(name))
            .map(|value| percent_encoding::percent_decode_str(value).decode_utf8_lossy())
    };
    let mut config: Config = format!("{address}?{}", others.join("&")).parse().context("the URL is not valid")?;
    let is_nearby = config.get_hosts().iter().all(|host| !matches!(host, Host::Tcp(name) if !is_private_host(name)));
    let root_file = option("sslrootcert=");
    // Unlike libpq, leads do not cross the internet unverified unless the URL says so.
    let default = if is_nearby && root_file.is_none() { "prefer" } else { "verify-full" };
    let (mode, verifies) = match option("sslmode=").as_deref().unwrap_or(default) {
        "disable" => (SslMode::Disable, false),
        "allow" | "prefer" => (SslMode::Prefer, false),
        "require" => (SslMode::Require, root_file.is_some()),
        "verify-ca" | "verify-full" => (SslMode::Require, true),
        other => bail!("`{other}` is not an sslmode; use verify-full, require, prefer or disable"),
    };
    config.ssl_mode(mode);
    let tls = match root_file.as_deref() {
        _ if !verifies => {
            let builder = tls_builder()?;
            let verifier = AnyCertificate(builder.crypto_provider().signature_verification_algorithms);
            builder.dangerous().with_custom_certificate_verifier(Arc::new(verifier))
        }
        None | Some("system") => tls_builder()?.with_root_certificates(system_roots()),
        Some(file) => {
            tls_builder()?.with_root_certificates(roots_in(file).with_context(|| format!("cannot read {file}"))?)
        }
    };
    Ok((config, MakeRustlsConnect::new(tls.with_no_client_auth())))
}

fn roots_in(file: &str) -> Result<RootCertStore> {
    let mut roots = RootCertStore::empty();
    for certificate in CertificateDer::pem_file_iter(file)? {
        roots.add(certificate?)?;
    }
    Ok(roots)
}

/// Encrypts without asking who the server is, which is what `require` and `prefer` mean.
#[derive(Debug)]
struct AnyCertificate(WebPkiSupportedAlgorithms);

type Checked<T> = Result<T, rustls::Error>;

impl ServerCertVerifier for AnyCertificate {
    fn verify_server_cert(
        &self,
        _: &CertificateDer<'_>,
        _: &[CertificateDer<'_>],
        _: &ServerName<'_>,
        _: &[u8],
        _: UnixTime,
    ) -> Checked<ServerCertVerified> {
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Checked<HandshakeSignatureValid> {
        verify_tls12_signature(message, certificate, signed, &self.0)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Checked<HandshakeSignatureValid> {
        verify_tls13_signature(message, certificate, signed, &self.0)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.0.supported_schemes()
    }
}
