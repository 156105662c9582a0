//! Logging in: throttled attempts, and the session that a good one earns.

use countersign_domain::digest::sha256;
use countersign_store::{audit::Event, notary::Notary, random, records::Listing};
use jiff::SignedDuration;
use serde::Deserialize;
use serde_json::json;

use crate::{
    ledger::{Ledger, Writer},
    people::{Attempts, PasswordHash, Session, User, normalised},
    refusal::{Refusal, Result},
};

const LOGIN_FORM: &str = "countersign_login";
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

    /// Returns the new session's secret. A refusal never says which part was wrong.
    pub async fn log_in(&self, credentials: &Credentials) -> Result<String> {
        let known = count_attempt(self, &normalised(&credentials.name)).await?;
        let password = known.as_ref().map(|user| &user.password);
        let accepted = PasswordHash::accepts(password, &credentials.password).await;
        let known = known.ok_or(Refusal::WrongCredentials)?;

        let mut writer = self.write().await?;
        let mut user = User::named(&mut writer, &known.name).await?;
        let proven = accepted
            && !user.disabled
            && user.generation == known.generation
            && user.second_factor.as_mut().is_none_or(|factor| {
                factor.spend(&credentials.code, &known.name, writer.keys(), writer.now())
            });
        let (action, outcome) = if proven {
            let lifetime = SignedDuration::from_hours(self.settings.people.session_hours.into());
            ("login.succeeded", Ok(open_session(&mut writer, &user, lifetime).await?))
        } else {
            ("login.failed", Err(Refusal::WrongCredentials))
        };
        writer.audit(Event::new(user.actor(), action, &user.actor(), json!({})));
        writer.commit().await?;
        outcome
    }
}

/// Counted before the password is checked, so that guesses sent all at once are throttled too.
async fn count_attempt(ledger: &Ledger, name: &str) -> Result<Option<User>> {
    let mut writer = ledger.write().await?;
    let user: Option<User> = writer.get(name).await?;
    // Unknown names are throttled alike, in a bounded number of rows.
    let bucket = || format!("?{}", &sha256(name)[..BUCKET_DIGITS]);
    let id = if user.is_some() { name.to_owned() } else { bucket() };
    let mut attempts = writer.get(&id).await?.unwrap_or(Attempts { id, ..Attempts::default() });
    let wait = attempts.not_before.duration_since(writer.now());
    if wait.is_positive() {
        return Err(Refusal::Throttled { seconds: wait.as_secs() + 1 });
    }
    attempts.count += 1;
    if let Some(doublings) = attempts.count.checked_sub(FREE_ATTEMPTS) {
        attempts.not_before = writer.now() + FIRST_WAIT * (1 << doublings.min(MOST_DOUBLINGS));
    }
    writer.put(&attempts).await?;
    writer.commit().await?;
    Ok(user)
}

async fn open_session(
    writer: &mut Writer,
    user: &User,
    lifetime: SignedDuration,
) -> Result<String> {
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
    };
    writer.put(&session).await?;
    writer.put(user).await?;
    writer.remove::<Attempts>(&user.name).await?;
    Ok(secret)
}
