//! Whom a connection to an IMAP server trusts.

use std::{path::Path, sync::Arc};

use anyhow::{Context, ensure};
use rustls_platform_verifier::BuilderVerifierExt;
use tokio_rustls::{
    TlsConnector,
    rustls::{
        ClientConfig, RootCertStore,
        crypto::aws_lc_rs,
        pki_types::{CertificateDer, pem::PemObject},
    },
};

pub(super) fn trusting(ca_file: Option<&Path>) -> anyhow::Result<TlsConnector> {
    let tls = ClientConfig::builder_with_provider(aws_lc_rs::default_provider().into());
    let tls = tls.with_safe_default_protocol_versions()?;
    let tls = match ca_file {
        Some(file) => tls.with_root_certificates(roots_in(file).context("inboxes.imap.ca_file")?),
        None => tls.with_platform_verifier()?,
    };
    Ok(Arc::new(tls.with_no_client_auth()).into())
}

fn roots_in(file: &Path) -> anyhow::Result<RootCertStore> {
    let mut roots = RootCertStore::empty();
    for certificate in CertificateDer::pem_file_iter(file)? {
        roots.add(certificate?)?;
    }
    ensure!(!roots.is_empty(), "it holds no PEM certificate");
    Ok(roots)
}
