//! A link by which a person chooses their own password.

use countersign_domain::digest::sha256;
use countersign_store::{Reader, random};
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::{Role, User};
use crate::refusal::{Refusal, Result};

const LIFETIME: SignedDuration = SignedDuration::from_hours(7 * 24);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Invitation {
    /// What the login is to be, once it is confirmed.
    pub role: Role,
    pub by: String,
    pub at: Timestamp,
    hash: String,
}

impl Invitation {
    /// Also returns the link's secret, which is not kept.
    pub(crate) fn new(login: &str, role: Role, by: &User, at: Timestamp) -> (Self, String) {
        let secret = format!("{}.{}", hex::encode(login), random::hex::<32>());
        (Self { role, by: by.name.clone(), at, hash: sha256(&secret) }, secret)
    }

    pub fn expires_at(&self) -> Timestamp {
        self.at + LIFETIME
    }

    /// The login that the link is for, and its invitation, which the login no longer holds.
    pub async fn open(reader: &mut Reader, secret: &str) -> Result<(User, Self)> {
        let spent = || {
            let why = "This link has been used, or has run out. Ask your administrator for a new one. \
                       If you never used it, tell an approver: someone else may have.";
            Refusal::Forbidden(why.into())
        };
        let name = secret
            .split_once('.')
            .and_then(|(name, _)| String::from_utf8(hex::decode(name).ok()?).ok());
        let mut user: User = reader.get(&name.unwrap_or_default()).await?.ok_or_else(spent)?;
        let is_live = |it: &Self| it.hash == sha256(secret) && reader.now() < it.expires_at();
        let invitation = user.invitation.take().filter(is_live).ok_or_else(spent)?;
        // A link that a thief made must not outlive the login that they stole.
        let sender = User::named(reader, &invitation.by).await?;
        let stands = sender.role == Role::Administrator && sender.has_stood_since(invitation.at);
        if stands { Ok((user, invitation)) } else { Err(spent()) }
    }
}
