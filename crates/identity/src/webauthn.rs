//! WebAuthn's two ceremonies, over a challenge that the caller chooses. Both demand user
//! verification.

use std::time::Duration;

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use countersign_domain::digest::sha256;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use url::Url;
use webauthn_rs_core::{
    WebauthnCore,
    error::WebauthnError,
    proto::{
        AuthenticationState, Credential, PublicKeyCredential, RegistrationState,
        UserVerificationPolicy,
    },
};

/// How long a person has to answer.
pub const TIME_LIMIT: Duration = Duration::from_mins(5);

#[derive(Debug, thiserror::Error)]
pub enum Rejected {
    #[error("passkeys need server.public_url to be an address with a host name")]
    NoSite,
    #[error("it cannot be read")]
    Unreadable(#[from] serde_json::Error),
    #[error("{0}")]
    Wrong(#[from] WebauthnError),
}

/// A passkey's public key and id.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Verifier(Credential);

impl Verifier {
    /// Short enough to compare by eye, and too long to forge.
    pub fn fingerprint(&self) -> String {
        sha256(json!(self.0.cred).to_string())[..32].to_owned()
    }

    pub fn gave(&self, answer: &Value) -> bool {
        answer["rawId"] == BASE64_URL_SAFE_NO_PAD.encode(&self.0.cred_id)
    }
}

/// The login that a passkey says it was made for.
pub fn owner_named_in(answer: &Value) -> Option<String> {
    let handle = BASE64_URL_SAFE_NO_PAD.decode(answer["response"]["userHandle"].as_str()?).ok()?;
    String::from_utf8(handle).ok()
}

/// The ceremonies of one site over one text, whose SHA-256 is the challenge.
pub struct Ceremony {
    core: WebauthnCore,
    challenge: String,
}

impl Ceremony {
    pub fn at(site: &str, text: &str) -> Result<Self, Rejected> {
        let origin: Url = site.parse().map_err(|_| Rejected::NoSite)?;
        let host = origin.domain().ok_or(Rejected::NoSite)?.to_owned();
        let any_port = Some(host == "localhost");
        let core = WebauthnCore::new_unsafe_experts_only(
            "Countersign",
            &host,
            vec![origin],
            TIME_LIMIT,
            Some(false),
            any_port,
        );
        Ok(Self { core, challenge: BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(text)) })
    }

    /// The options for `navigator.credentials.create`.
    pub fn ask_to_create(&self, login: &str, existing: &[&Verifier]) -> Result<Value, Rejected> {
        self.registration(login, existing).map(|(options, _)| options)
    }

    pub fn create(
        &self,
        login: &str,
        existing: &[&Verifier],
        answer: &Value,
    ) -> Result<Verifier, Rejected> {
        let (_, state) = self.registration(login, existing)?;
        Ok(Verifier(self.core.register_credential(
            &Deserialize::deserialize(answer)?,
            &state,
            None,
        )?))
    }

    /// The options for `navigator.credentials.get`. With none listed, the browser offers any.
    pub fn ask_to_sign(&self, allowed: &[&Verifier]) -> Result<Value, Rejected> {
        self.authentication(allowed).map(|(options, _)| options)
    }

    /// Returns the verifier with its counter moved on, by which a copied passkey is noticed.
    pub fn check(&self, verifier: &Verifier, answer: &Value) -> Result<Verifier, Rejected> {
        let (_, state) = self.authentication(&[verifier])?;
        let checked = self
            .core
            .authenticate_credential(&PublicKeyCredential::deserialize(answer)?, &state)?;
        Ok(Verifier(Credential { counter: checked.counter(), ..verifier.0.clone() }))
    }

    fn registration(
        &self,
        login: &str,
        existing: &[&Verifier],
    ) -> Result<(Value, RegistrationState), Rejected> {
        let taken = existing.iter().map(|verifier| verifier.0.cred_id.clone()).collect();
        let builder = (self.core.new_challenge_register_builder(login.as_bytes(), login, login)?)
            .user_verification_policy(UserVerificationPolicy::Required)
            .require_resident_key(true)
            .exclude_credentials(Some(taken));
        self.with_our_challenge(self.core.generate_challenge_register(builder)?)
    }

    fn authentication(
        &self,
        allowed: &[&Verifier],
    ) -> Result<(Value, AuthenticationState), Rejected> {
        let credentials = allowed.iter().map(|verifier| verifier.0.clone()).collect();
        let policy = Some(UserVerificationPolicy::Required);
        let builder = self.core.new_challenge_authenticate_builder(credentials, policy)?;
        self.with_our_challenge(
            self.core
                .generate_challenge_authenticate(builder.allow_backup_eligible_upgrade(true))?,
        )
    }

    /// The library draws a random challenge, and offers no other way to set one than the form in
    /// which it stores its state.
    fn with_our_challenge<State: Serialize + DeserializeOwned>(
        &self,
        (options, state): (impl Serialize, State),
    ) -> Result<(Value, State), Rejected> {
        let (mut options, mut state) = (json!(options)["publicKey"].take(), json!(state));
        (options["challenge"], state["challenge"]) = (json!(self.challenge), json!(self.challenge));
        Ok((options, serde_json::from_value(state)?))
    }
}
