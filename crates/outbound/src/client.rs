//! HTTP clients that follow no redirect, and the reading of their replies.

use std::{
    error::Error,
    iter,
    net::{IpAddr, SocketAddr},
    sync::OnceLock,
    time::Duration,
};

use reqwest::{
    Client, ClientBuilder, Response,
    dns::{Addrs, Name, Resolve, Resolving},
    redirect,
};
use url::Url;

const USER_AGENT: &str = concat!("Countersign/", env!("CARGO_PKG_VERSION"));
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

/// A client for the service at `url`. It follows no redirect, which would carry a credential to
/// a host that the configuration never named.
pub fn client_builder(url: &Url) -> ClientBuilder {
    let builder = Client::builder()
        .user_agent(USER_AGENT)
        .connect_timeout(CONNECT_TIMEOUT)
        .redirect(redirect::Policy::none());
    // Loading the system's certificates costs more than investigating an invoice.
    if is_local(url) { builder.no_proxy().tls_certs_only([]) } else { builder }
}

/// Plain HTTP to this machine, which needs neither a proxy nor certificates.
pub fn is_local(url: &Url) -> bool {
    url.scheme() == "http" && url.host_str().is_some_and(is_this_machine)
}

/// By its name or address. An IPv6 address may be in a URL's brackets.
pub fn is_this_machine(host: &str) -> bool {
    host == "localhost"
        || host.trim_matches(['[', ']']).parse().is_ok_and(|it: IpAddr| it.is_loopback())
}

/// Clients for any number of services, each built when it is first needed.
#[derive(Debug, Default)]
pub struct Clients {
    local: OnceLock<Result<Client, String>>,
    remote: OnceLock<Result<Client, String>>,
    public: OnceLock<Result<Client, String>>,
}

impl Clients {
    /// For a URL that the configuration names.
    pub fn configured(&self, url: &Url) -> Result<Client, String> {
        let slot = if is_local(url) { &self.local } else { &self.remote };
        slot.get_or_init(|| client_builder(url).build().map_err(describe)).clone()
    }

    /// For a URL that another server names: HTTPS to a public host, and never our own network.
    pub fn referred(&self, url: &Url) -> Result<Client, String> {
        // An address in the URL would skip the resolver, and so its check.
        if url.scheme() != "https" || url.domain().is_none() {
            return Err("only HTTPS to a named public host is followed".into());
        }
        let build = || client_builder(url).dns_resolver(PublicOnly).build().map_err(describe);
        self.public.get_or_init(build).clone()
    }
}

/// Checks the addresses that are connected to, so a name cannot change between check and use.
struct PublicOnly;

impl Resolve for PublicOnly {
    fn resolve(&self, name: Name) -> Resolving {
        Box::pin(async move {
            let found = tokio::net::lookup_host((name.as_str(), 0)).await?;
            let public: Vec<SocketAddr> = found.filter(|found| is_public(found.ip())).collect();
            if public.is_empty() {
                return Err("the host has no public address".into());
            }
            Ok(Box::new(public.into_iter()) as Addrs)
        })
    }
}

fn is_public(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(address) => {
            // "This network", carrier-grade NAT, protocol use, benchmarks, multicast and reserved.
            let special = matches!(
                address.octets(),
                [0, ..]
                    | [100, 64..=127, ..]
                    | [192, 0, 0, _]
                    | [198, 18..=19, ..]
                    | [224..=255, ..]
            );
            !(special || address.is_private() || address.is_loopback() || address.is_link_local())
        }
        // Global unicast, but for 6to4, which wraps any IPv4 address.
        IpAddr::V6(address) => matches!(address.segments()[0], 0x2000..=0x2001 | 0x2003..=0x3fff),
    }
}

/// `base` with these segments added to its path, each escaped, whether or not it ends in a slash.
pub fn under(base: &Url, segments: &[&str]) -> Url {
    let mut url = base.clone();
    if let Ok(mut path) = url.path_segments_mut() {
        path.pop_if_empty().extend(segments);
    }
    url
}

/// The root cause of a failed call, without its URL, which may hold a key.
pub fn describe(error: reqwest::Error) -> String {
    let error = error.without_url();
    let causes = iter::successors(error.source(), |&cause| cause.source());
    causes.last().unwrap_or(&error).to_string()
}

#[derive(Debug, thiserror::Error)]
pub enum BodyError {
    #[error("the reply is larger than {0} bytes")]
    TooLarge(usize),
    #[error("the reply broke off: {0}")]
    Broken(String),
}

/// Reads a reply's body, and stops as soon as it passes `max_bytes`.
pub async fn read_body(mut response: Response, max_bytes: usize) -> Result<Vec<u8>, BodyError> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(describe).map_err(BodyError::Broken)? {
        if body.len() + chunk.len() > max_bytes {
            return Err(BodyError::TooLarge(max_bytes));
        }
        body.extend_from_slice(&chunk);
    }
    Ok(body)
}

#[cfg(test)]
mod tests {
    use wiremock::MockServer;

    use super::*;

    #[test]
    fn only_addresses_on_the_internet_are_public() {
        for inside in ["127.0.0.1", "10.1.2.3", "100.64.0.1", "::1", "fd00::1", "::ffff:10.0.0.1"] {
            assert!(!is_public(inside.parse().unwrap()), "{inside}");
        }
        for outside in ["203.0.113.7", "2001:db8::7"] {
            assert!(is_public(outside.parse().unwrap()), "{outside}");
        }
    }

    #[tokio::test]
    async fn a_referral_cannot_reach_this_machine() {
        let server = MockServer::start().await;
        let port = server.address().port();
        for url in [server.uri(), format!("https://127.0.0.1:{port}")] {
            assert!(Clients::default().referred(&url.parse().unwrap()).is_err(), "{url}");
        }
        assert!(PublicOnly.resolve("localhost".parse().unwrap()).await.is_err());
    }

    #[test]
    fn a_segment_cannot_leave_its_path() {
        for base in ["https://register.example/v1", "https://register.example/v1/"] {
            let url = under(&base.parse().unwrap(), &["company", "../a?b"]);
            assert_eq!(url.as_str(), "https://register.example/v1/company/..%2Fa%3Fb");
        }
    }
}
