//! OpenID Connect's code flow, with PKCE.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use countersign_outbound::{Clients, Secret, describe, is_local, read_body};
use jsonwebtoken::{AlgorithmFamily, DecodingKey, Validation, jwk::Jwk};
use reqwest::{Method, RequestBuilder};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;
use sha2::{Digest, Sha256};
use url::Url;

const TIME_LIMIT: Duration = Duration::from_secs(20);
const LARGEST_REPLY: usize = 1 << 20;

/// The `[sso]` table. `Role` is whatever the caller calls its roles.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Provider<Role: Ord> {
    /// Exactly as the provider's tokens write it.
    pub issuer: String,
    client_id: String,
    client_secret: Option<Secret>,
    #[serde(default)]
    extra_scopes: Vec<String>,
    #[serde(default = "usual_claim")]
    groups_claim: String,
    /// The groups, or the verified mail addresses, that give each role.
    roles: BTreeMap<Role, Vec<String>>,
    #[serde(skip)]
    clients: Arc<Clients>,
}

fn usual_claim() -> String {
    "groups".into()
}

/// What ties the way to the provider to the way back.
pub struct Attempt {
    pub redirect: String,
    pub state: String,
    pub nonce: String,
    /// PKCE's secret.
    pub verifier: String,
}

/// Someone whom the provider vouches for.
pub struct Member<Role> {
    /// Never reassigned, unlike a name or an address.
    pub subject: String,
    pub name: Option<String>,
    pub email: Option<String>,
    /// The highest that their groups give.
    pub role: Option<Role>,
}

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Failed(String);

fn failed(why: impl ToString) -> Failed {
    Failed(why.to_string())
}

#[derive(Deserialize)]
struct Discovery {
    issuer: String,
    authorization_endpoint: Url,
    token_endpoint: Url,
    jwks_uri: Url,
}

#[derive(Deserialize)]
struct Granted {
    id_token: String,
}

#[derive(Deserialize)]
struct KeySet {
    keys: Vec<Value>,
}

impl<Role: Ord + Copy> Provider<Role> {
    pub async fn sign_in_page(&self, attempt: &Attempt) -> Result<Url, Failed> {
        let mut url = self.discover().await?.authorization_endpoint;
        url.query_pairs_mut().extend_pairs([
            ("response_type", "code"),
            ("client_id", &self.client_id),
            ("redirect_uri", &attempt.redirect),
            ("scope", format!("openid profile email {}", self.extra_scopes.join(" ")).trim_end()),
            ("state", &attempt.state),
            ("nonce", &attempt.nonce),
            ("code_challenge", &BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(&attempt.verifier))),
            ("code_challenge_method", "S256"),
        ]);
        Ok(url)
    }

    pub async fn redeem(&self, code: &str, attempt: &Attempt) -> Result<Member<Role>, Failed> {
        let discovery = self.discover().await?;
        let mut request = self.request(Method::POST, discovery.token_endpoint)?;
        if let Some(secret) = &self.client_secret {
            let secret =
                secret.read().map_err(|why| failed(format!("sso.client_secret: {why}")))?;
            let escaped = |text: &str| {
                String::from_iter(url::form_urlencoded::byte_serialize(text.as_bytes()))
            };
            request = request.basic_auth(escaped(&self.client_id), Some(escaped(secret.expose())));
        }
        let mut form = vec![
            ("grant_type", "authorization_code"),
            ("code", code),
            ("redirect_uri", &attempt.redirect),
            ("code_verifier", &attempt.verifier),
        ];
        form.extend(self.client_secret.is_none().then_some(("client_id", self.client_id.as_str())));
        let Granted { id_token } = fetch(request.form(&form)).await?;
        let keys = fetch(self.request(Method::GET, discovery.jwks_uri)?).await?;
        let claims = self
            .claims_of(&id_token, keys)
            .map_err(|why| failed(format!("its token is not valid: {why}")))?;
        let is_ours = claims.get("azp").is_none_or(|party| *party == *self.client_id);
        if claims["nonce"] != *attempt.nonce || !is_ours {
            return Err(failed("its token is for another sign-in"));
        }
        Ok(self.member(&claims))
    }

    fn claims_of(&self, token: &str, KeySet { keys }: KeySet) -> Result<Value, Failed> {
        let header = jsonwebtoken::decode_header(token).map_err(failed)?;
        let named =
            keys.into_iter().find(|key| header.kid.as_ref().is_none_or(|id| key["kid"] == **id));
        let key: Jwk = serde_json::from_value(named.unwrap_or_default())
            .map_err(|_| failed("its key is unknown"))?;
        let key = DecodingKey::from_jwk(&key).map_err(failed)?;
        if key.family() == AlgorithmFamily::Hmac {
            return Err(failed("its key is a published secret"));
        }
        let mut validation = Validation::new(header.alg);
        validation.set_issuer(&[&self.issuer]);
        validation.set_audience(&[&self.client_id]);
        validation.set_required_spec_claims(&["iss", "aud", "exp", "sub"]);
        validation.validate_nbf = true;
        Ok(jsonwebtoken::decode(token, &key, &validation).map_err(failed)?.claims)
    }

    fn member(&self, claims: &Value) -> Member<Role> {
        let text = |name: &str| claims[name].as_str().map(str::to_owned);
        let listed = &claims[&self.groups_claim];
        let groups = listed.as_array().into_iter().flatten().chain([listed]);
        // Anyone can type an address into some providers' profiles.
        let verified = Some(&claims["email"]).filter(|_| claims["email_verified"] == true);
        let held: Vec<_> = groups.chain(verified).filter_map(Value::as_str).collect();
        let is_given =
            |(_, by): &(&Role, &Vec<String>)| by.iter().any(|it| held.contains(&it.as_str()));
        Member {
            subject: text("sub").unwrap_or_default(),
            name: text("preferred_username").or(text("email")),
            email: text("email"),
            role: self.roles.iter().rfind(is_given).map(|(role, _)| *role),
        }
    }

    async fn discover(&self) -> Result<Discovery, Failed> {
        let url = format!("{}/.well-known/openid-configuration", self.issuer.trim_end_matches('/'));
        let discovery: Discovery =
            fetch(self.request(Method::GET, url.parse().map_err(failed)?)?).await?;
        if discovery.issuer != self.issuer {
            return Err(failed(format!(
                "it calls itself {}, so set sso.issuer to that",
                discovery.issuer
            )));
        }
        Ok(discovery)
    }

    fn request(&self, method: Method, url: Url) -> Result<RequestBuilder, Failed> {
        let is_on_this_machine =
            is_local(&url) && self.issuer.parse().is_ok_and(|it| is_local(&it));
        if url.scheme() != "https" && !is_on_this_machine {
            return Err(failed(format!("{url} is not https")));
        }
        Ok(self.clients.configured(&url).map_err(Failed)?.request(method, url).timeout(TIME_LIMIT))
    }
}

async fn fetch<T: DeserializeOwned>(request: RequestBuilder) -> Result<T, Failed> {
    let response = request.send().await.map_err(describe).map_err(Failed)?;
    let (status, body) =
        (response.status(), read_body(response, LARGEST_REPLY).await.map_err(failed)?);
    if !status.is_success() {
        let reply: Value = serde_json::from_slice(&body).unwrap_or_default();
        return Err(failed(format!(
            "it answered {status} {}",
            reply["error"].as_str().unwrap_or_default()
        )));
    }
    serde_json::from_slice(&body).map_err(|_| failed("its reply is not OpenID Connect's"))
}
