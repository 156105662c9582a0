//! Logging in: throttled attempts, and the session that a good one earns.

use countersign_domain::digest::sha256;
use countersign_identity::webauthn::owner_named_in;
use countersign_store::{audit::Event, notary::Notary, random, records::Listing};
use jiff::SignedDuration;
use serde::Deserialize;
use serde_json::json;

use super::{proof, proof::Answers};
use crate::{
    ledger::{Ledger, Writer},
    people::{Act, Attempts, PasswordHash, Session, User, normalised},
    refusal::{Refusal, Result},
};

const LOGIN_FORM: &str = "countersign_login";
const DEVICE: &str = "device";
const FREE_ATTEMPTS: u32 = 5;
const FIRST_WAIT: SignedDuration = SignedDuration::from_secs(30);
/// The wait doubles this many times, to 16 minutes.
const MOST_DOUBLINGS: u32 = 5;
const BUCKET_DIGITS: usize = 3;

#[derive(Deserialize)]
pub struct Credentials {
    pub name: String,
    pub password: String,
    /// From the authenticator app, if the login has one.
    #[serde(default)]
    pub code: String,
}

impl Ledger {
    /// For the login form of the browser that holds this nonce. No other site can compute it.
    pub fn login_token(&self, nonce: &str) -> String {
        self.keys.tag(&[LOGIN_FORM, nonce])
    }

    pub fn is_login_token(&self, nonce: &str, token: &str) -> bool {
        self.keys.vouches_for(&[LOGIN_FORM, nonce], token)
    }

    /// For a browser in which this person has logged in. Its attempts are counted apart, so that a
    /// stranger's guesses do not lock them out of it.
    pub fn device_token(&self, name: &str) -> String {
        let id = random::hex::<8>();
        format!("{id}.{}", self.keys.tag(&[DEVICE, &normalised(name), &id]))
    }

    pub async fn log_in(&self, credentials: &Credentials) -> Result<String> {
        self.log_in_on(credentials, "").await
    }

    /// Returns the new session's secret. A refusal never says which part was wrong.
    pub async fn log_in_on(&self, credentials: &Credentials, device_token: &str) -> Result<String> {
        let name = normalised(&credentials.name);
        let device = device_token
            .split_once('.')
            .filter(|(id, tag)| self.keys.vouches_for(&[DEVICE, &name, id], tag));
        let mut writer = self.write().await?;
        let known: Option<User> = writer.get(&name).await?;
        // Unknown names are throttled alike, in a bounded number of rows.
        let counter = match (&known, device) {
            (None, _) => format!("?{}", &sha256(&name)[..BUCKET_DIGITS]),
            (_, Some((id, _))) => format!("{name} on {id}"),
            (_, None) => name.clone(),
        };
        // Counted before the password is checked, so that guesses sent all at once are throttled too.
        let wait = count_attempt(&mut writer, &counter, &name).await?;
        writer.commit().await?;
        let refusal =
            || wait.map_or(Refusal::WrongCredentials, |seconds| Refusal::Throttled { seconds });
        if wait.is_some() && credentials.code.is_empty() {
            return Err(refusal());
        }
        let password = known.as_ref().and_then(|user| user.password.as_ref());
        let accepted = PasswordHash::accepts(password, &credentials.password).await;
        let known = known.filter(|_| accepted || wait.is_none()).ok_or_else(refusal)?;

        let mut writer = self.write().await?;
        let mut user = User::named(&mut writer, &name).await?;
        let mut proven = accepted && !user.disabled && user.generation == known.generation;
        proven = proven
            && match &mut user.second_factor {
                None => wait.is_none(),
                // The right password and code get past the wait. Codes have a count of their own, which
                // only someone with the password can run up.
                Some(factor) => {
                    count_attempt(&mut writer, &format!("{name} by code"), &name).await?.is_none()
                        && factor.spend(&credentials.code, &name, writer.keys(), writer.now())
                }
            };
        let (action, outcome) = if proven {
            writer.put(&user).await?;
            writer.remove::<Attempts>(&counter).await?;
            writer.remove::<Attempts>(&format!("{name} by code")).await?;
            ("login.succeeded", Ok(open_session(&mut writer, &user, false).await?))
        } else {
            ("login.failed", Err(refusal()))
        };
        writer.audit(Event::new(user.actor(), action, &user.actor(), json!({})));
        writer.commit().await?;
        outcome
    }

    /// Without `answers`, it refuses with what to ask the browser that holds this nonce.
    pub async fn log_in_by_passkey(&self, browser: &str, answers: Option<&str>) -> Result<String> {
        let answer = answers.map(Answers::read).transpose()?.and_then(|answers| answers.get);
        let statement = self.statement(("", Act::LogIn), Vec::new(), browser, answer.as_ref())?;
        let Some(answer) = answer else {
            return Err(Refusal::NeedsPasskey(self.ask_to_sign(&statement, &[])?));
        };
        let mut writer = self.write().await?;
        let owner: Option<User> =
            writer.get(&owner_named_in(&answer.credential).unwrap_or_default()).await?;
        // Someone who has left the organisation must not get in past its identity provider.
        let owner = owner.filter(|user| !user.disabled && user.sso.is_none());
        let user = owner.ok_or_else(|| proof::refused("no login here can be opened with it"))?;
        proof::spend(&mut writer, user.clone(), statement, &answer).await?;
        writer.audit(Event::new(
            user.actor(),
            "login.succeeded",
            &user.actor(),
            json!({ "by": "passkey" }),
        ));
        let secret = open_session(&mut writer, &user, true).await?;
        writer.commit().await.map(|()| secret)
    }
}

/// Returns the seconds that are left to wait, if there are any.
async fn count_attempt(writer: &mut Writer, counter: &str, login: &str) -> Result<Option<i64>> {
    let first =
        Attempts { id: counter.to_owned(), login: format!("{login:.64}"), ..Attempts::default() };
    let mut attempts = writer.get(counter).await?.unwrap_or(first);
    let wait = attempts.not_before.duration_since(writer.now());
    if wait.is_positive() {
        return Ok(Some(wait.as_secs() + 1));
    }
    attempts.count += 1;
    if let Some(doublings) = attempts.count.checked_sub(FREE_ATTEMPTS) {
        attempts.not_before = writer.now() + FIRST_WAIT * (1 << doublings.min(MOST_DOUBLINGS));
    }
    writer.put(&attempts).await?;
    Ok(None)
}

pub(super) async fn open_session(
    writer: &mut Writer,
    user: &User,
    without_password: bool,
) -> Result<String> {
    let lifetime = SignedDuration::from_hours(writer.ledger.settings.people.session_hours.into());
    let now = writer.now();
    for old in writer.list::<Session>(Listing::about(&user.name)).await? {
        if old.expires_at <= now {
            writer.remove::<Session>(&old.hash).await?;
        }
    }
    let secret = random::hex::<32>();
    let session = Session {
        hash: sha256(&secret),
        user: user.name.clone(),
        generation: user.generation,
        expires_at: now + lifetime,
        without_password,
    };
    writer.put(&session).await?;
    Ok(secret)
}
