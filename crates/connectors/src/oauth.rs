//! OAuth's code flow, and the refresh tokens that both systems rotate.

use std::fmt;

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use jiff::{SignedDuration, Timestamp};
use reqwest::StatusCode;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use url::Url;

use crate::{Connector, Fault, System, http};

/// What ties the way to the consent page to the way back.
pub struct Consent {
    pub redirect: String,
    pub state: String,
    /// PKCE's secret.
    pub verifier: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Tokens {
    pub(crate) access: String,
    refresh: String,
    expires_at: Timestamp,
}

impl Tokens {
    /// Early enough for a whole reading to finish.
    pub fn are_running_out(&self, now: Timestamp) -> bool {
        self.expires_at < now + SignedDuration::from_mins(10)
    }
}

impl fmt::Debug for Tokens {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Tokens(..)")
    }
}

#[derive(Deserialize)]
struct Granted {
    access_token: String,
    refresh_token: String,
    expires_in: u32,
}

impl Connector {
    pub fn consent_page(&self, consent: &Consent) -> Url {
        let mut url = self.consent_endpoint();
        url.query_pairs_mut().extend_pairs([
            ("response_type", "code"),
            ("client_id", &self.registration.client_id),
            ("redirect_uri", &consent.redirect),
            ("scope", &self.scopes()),
            ("state", &consent.state),
        ]);
        if self.uses_pkce() {
            let challenge = BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(&consent.verifier));
            let pkce = [("code_challenge", challenge.as_str()), ("code_challenge_method", "S256")];
            url.query_pairs_mut().extend_pairs(pkce);
        }
        url
    }

    pub async fn redeem(
        &self,
        code: &str,
        consent: &Consent,
        now: Timestamp,
    ) -> Result<Tokens, Fault> {
        let mut form = vec![
            ("grant_type", "authorization_code"),
            ("code", code),
            ("redirect_uri", &consent.redirect),
        ];
        form.extend(self.uses_pkce().then_some(("code_verifier", consent.verifier.as_str())));
        self.ask_for_tokens(form, now).await
    }

    /// The old refresh token soon stops working, so store the new ones before anything else.
    pub async fn refresh(&self, old: &Tokens, now: Timestamp) -> Result<Tokens, Fault> {
        let form = vec![("grant_type", "refresh_token"), ("refresh_token", old.refresh.as_str())];
        self.ask_for_tokens(form, now).await
    }

    /// Whether the system knows our app. Using a real refresh token would replace it, so this
    /// offers one that was never issued, which a known app is refused as `invalid_grant`.
    pub async fn probe(&self, now: Timestamp) -> Result<(), Fault> {
        let form = vec![("grant_type", "refresh_token"), ("refresh_token", "never-issued")];
        match self.ask_for_tokens(form, now).await {
            Ok(_) | Err(Fault::CutOff) => Ok(()),
            Err(fault) => Err(fault),
        }
    }

    /// A Xero app has either a secret or PKCE.
    fn uses_pkce(&self) -> bool {
        self.system == System::Xero && self.registration.client_secret.is_none()
    }

    async fn ask_for_tokens<'a>(
        &'a self,
        mut form: Vec<(&'a str, &'a str)>,
        now: Timestamp,
    ) -> Result<Tokens, Fault> {
        let (url, id) = (self.token_endpoint(), &self.registration.client_id);
        let mut request = self.clients.configured(&url).map_err(Fault::Other)?.post(url);
        match &self.registration.client_secret {
            Some(secret) => {
                let unusable = |why| Fault::Other(format!("client_secret cannot be used: {why}"));
                request = request.basic_auth(id, Some(secret.read().map_err(unusable)?.expose()));
            }
            None => form.push(("client_id", id)),
        }
        let reply = http::send(request.form(&form)).await?;
        if reply.status == StatusCode::BAD_REQUEST && reply.text().contains("invalid_grant") {
            return Err(Fault::CutOff);
        }
        if reply.status.is_client_error() && reply.text().contains("invalid_client") {
            return Err(Fault::Other(
                "it does not know our app: check client_id and client_secret".into(),
            ));
        }
        let Granted { access_token: access, refresh_token: refresh, expires_in } = reply.json()?;
        Ok(Tokens {
            access,
            refresh,
            expires_at: now + SignedDuration::from_secs(expires_in.into()),
        })
    }
}
