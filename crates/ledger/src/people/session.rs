//! Sessions, and the count of attempts to open one.

use countersign_store::{
    Reader,
    records::{Attested, Listing},
};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::User;
use crate::{
    ledger::Writer,
    refusal::{Refusal, Result},
};

/// The proof that a person is logged in at this moment. Only their session's hash yields it.
pub(crate) struct LiveSession(User, Session);

impl LiveSession {
    pub(crate) async fn of(reader: &mut Reader, hash: &str) -> Result<Self> {
        let session: Session = reader.get(hash).await?.ok_or(Refusal::SessionEnded)?;
        let user: Option<User> = reader.get(&session.user).await?;
        let live = |user: &User| {
            user.generation == session.generation && reader.now() < session.expires_at
        };
        user.filter(live).map(|user| Self(user, session)).ok_or(Refusal::SessionEnded)
    }

    pub(crate) fn user(&self) -> &User {
        &self.0
    }

    pub(crate) fn has_second_factor(&self) -> bool {
        self.0.has_second_factor() || self.1.without_password && self.0.can_prove_itself()
    }
}

/// Stored under the hash of its secret.
#[derive(Serialize, Deserialize)]
pub(crate) struct Session {
    pub(crate) hash: String,
    pub(crate) user: String,
    pub(crate) generation: u32,
    pub(crate) expires_at: Timestamp,
    /// It was opened by a passkey, or by the identity provider.
    #[serde(default)]
    pub(crate) without_password: bool,
}

impl Attested for Session {
    const KIND: &'static str = "session";

    fn id(&self) -> String {
        self.hash.clone()
    }

    fn at(&self) -> Timestamp {
        self.expires_at
    }

    fn subject(&self) -> String {
        self.user.clone()
    }
}

/// Attempts since the last good one.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Attempts {
    pub(crate) id: String,
    pub(crate) count: u32,
    pub(crate) not_before: Timestamp,
    /// Whose they are. A login has a count for each way in.
    #[serde(default)]
    pub(crate) login: String,
}

impl Attempts {
    pub(crate) async fn forget(writer: &mut Writer, login: &str) -> Result<()> {
        for attempts in writer.list::<Self>(Listing::about(login)).await? {
            writer.remove::<Self>(&attempts.id).await?;
        }
        Ok(writer.remove::<Self>(login).await.map(drop)?)
    }
}

impl Attested for Attempts {
    const KIND: &'static str = "login_attempts";

    fn id(&self) -> String {
        self.id.clone()
    }

    fn at(&self) -> Timestamp {
        self.not_before
    }

    fn subject(&self) -> String {
        self.login.clone()
    }
}
