//! Logins: who they are, how they prove it, and which of them count as different people.

mod amendment;
mod invitation;
mod passkey;
mod password;
mod session;
mod team;
mod totp;

use std::collections::BTreeSet;

use countersign_domain::{host::Address, id::CompanyId};
use countersign_store::{
    Reader,
    audit::Event,
    records::{Attested, Listing},
};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::json;

pub use self::{
    amendment::{Amendment, Reset},
    invitation::Invitation,
    passkey::{Act, Assertion, Passkey, PasskeyUse},
    password::generate_password,
    team::Team,
    totp::{Authenticator, code_at},
};
pub(crate) use self::{
    passkey::Statement,
    password::PasswordHash,
    session::{Attempts, LiveSession, Session},
    totp::SecondFactor,
};
pub use crate::role::Role;
use crate::{
    ledger::Writer,
    refusal::{Refusal, Result, require},
    settings::People,
};

const LONGEST_NAME: usize = 64;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct User {
    pub name: String,
    pub role: Role,
    pub disabled: bool,
    pub created_at: Timestamp,
    /// Whoever could have used this login's invitation, and their sponsors in turn, until a second
    /// person has confirmed who did.
    pub sponsors: BTreeSet<String>,
    /// The companies whose cases and runs it is limited to. Empty for all.
    #[serde(default)]
    pub companies: BTreeSet<CompanyId>,
    /// For notices.
    #[serde(default)]
    pub email: Option<String>,
    #[serde(default)]
    pub passkeys: Vec<Passkey>,
    #[serde(default)]
    pub invitation: Option<Invitation>,
    /// The role of its accepted invitation, until it is confirmed.
    #[serde(default)]
    pub promised: Option<Role>,
    #[serde(default)]
    pub sso: Option<Federated>,
    /// `None` until its invitation is accepted, and for single sign-on.
    pub(crate) password: Option<PasswordHash>,
    pub(crate) second_factor: Option<SecondFactor>,
    pub(crate) reset_at: Option<Timestamp>,
    /// When it was last disabled, reset or given a role.
    #[serde(default)]
    pub(crate) amended_at: Option<Timestamp>,
    /// Goes up to end every session that the login has.
    pub(crate) generation: u32,
}

/// A login that the identity provider vouches for. Its role is the lower of these two.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Federated {
    /// A digest of the issuer and of its id for the person.
    pub(crate) subject: String,
    /// What its groups gave at its last sign-in.
    pub offered: Role,
    /// What people here have allowed it. Until they have, it can only read.
    pub allowed: Option<Role>,
}

impl Federated {
    pub(crate) fn role(&self) -> Role {
        self.offered.min(self.allowed.unwrap_or(Role::Viewer))
    }
}

impl Attested for User {
    const KIND: &'static str = "user";

    fn id(&self) -> String {
        self.name.clone()
    }

    fn at(&self) -> Timestamp {
        self.created_at
    }

    fn subject(&self) -> String {
        self.sso.as_ref().map(|sso| sso.subject.clone()).unwrap_or_default()
    }
}

impl User {
    pub fn has_second_factor(&self) -> bool {
        self.second_factor.is_some()
    }

    /// Whether it has any way to meet `require_totp`.
    pub fn can_prove_itself(&self) -> bool {
        self.has_second_factor() || !self.passkeys.is_empty() || self.sso.is_some()
    }

    /// A case whose company is not known is everyone's.
    pub fn acts_for(&self, company: Option<&CompanyId>) -> bool {
        self.companies.is_empty() || company.is_none_or(|id| self.companies.contains(id))
    }

    pub fn actor(&self) -> String {
        format!("user:{}", self.name)
    }

    /// A sponsor could be the one using a login. So it is no second person beside its sponsor, nor
    /// beside another login with that sponsor.
    pub fn is_independent_of(&self, other: &Self) -> bool {
        self.with_sponsors().is_disjoint(&other.with_sponsors())
    }

    pub(crate) fn is_independent_of_all(&self, others: &[Self]) -> bool {
        others.iter().all(|other| self.is_independent_of(other))
    }

    /// A login that was disabled or reset may have been in other hands, so its earlier word is void.
    pub(crate) fn has_stood_since(&self, then: Timestamp) -> bool {
        !self.disabled && self.reset_at.is_none_or(|at| at < then)
    }

    /// Whether what it signed or approved then, and with that passkey or none, still counts.
    pub(crate) fn stands_by(
        &self,
        signed_at: Timestamp,
        passkey: Option<&PasskeyUse>,
        rules: &People,
    ) -> bool {
        let is_kept =
            |used: &PasskeyUse| self.passkeys.iter().any(|it| it.fingerprint() == used.fingerprint);
        self.role >= Role::Approver
            && self.has_stood_since(signed_at)
            && passkey.map_or(!rules.require_passkey, is_kept)
    }

    pub(crate) async fn create(
        writer: &mut Writer,
        name: &str,
        role: Role,
        password: Option<PasswordHash>,
        creator: Option<&Self>,
    ) -> Result<Self> {
        let name = normalised(name);
        if !is_login_name(&name) {
            let rule = format!("A login's name is 1 to {LONGEST_NAME} of a-z, 0-9 and . _ - @ +");
            return Err(Refusal::Invalid(rule));
        }
        let user = Self {
            name,
            role,
            disabled: false,
            created_at: writer.now(),
            sponsors: creator.map(Self::with_sponsors).unwrap_or_default(),
            companies: BTreeSet::new(),
            email: None,
            passkeys: Vec::new(),
            invitation: None,
            promised: None,
            sso: None,
            password,
            second_factor: None,
            reset_at: None,
            amended_at: None,
            generation: 0,
        };
        require(
            writer.add(&user).await?,
            format!("There is already a login named {}.", user.name),
        )?;
        Ok(user)
    }

    pub(crate) fn created_by(&self, actor: &str) -> Event {
        Event::new(actor, "user.created", &self.actor(), json!({ "role": self.role }))
    }

    pub async fn enabled_names(reader: &mut Reader) -> Result<BTreeSet<String>> {
        let users: Vec<Self> = reader.list(Listing::default()).await?;
        Ok(users.into_iter().filter(|user| !user.disabled).map(|user| user.name).collect())
    }

    pub(crate) async fn named(reader: &mut Reader, name: &str) -> Result<Self> {
        reader.get(&normalised(name)).await?.ok_or(Refusal::NotFound("login"))
    }

    pub(crate) async fn all_named(reader: &mut Reader, names: &[&str]) -> Result<Vec<Self>> {
        let mut users = Vec::new();
        for name in names {
            users.push(Self::named(reader, name).await?);
        }
        Ok(users)
    }

    fn with_sponsors(&self) -> BTreeSet<String> {
        self.sponsors.iter().chain([&self.name]).cloned().collect()
    }
}

pub fn is_login_name(name: &str) -> bool {
    let plain = |c: char| c.is_ascii_alphanumeric() || "._-@+".contains(c);
    (1..=LONGEST_NAME).contains(&name.len()) && name.chars().all(plain)
}

pub(crate) fn normalised(name: &str) -> String {
    name.trim().to_ascii_lowercase()
}

/// `None` for an empty field.
pub(crate) fn mail_address(typed: &str) -> Result<Option<String>> {
    let typed = typed.trim();
    let is_one = Address::parse(typed).is_some()
        && !typed.contains(|c: char| c.is_whitespace() || ",;<>".contains(c));
    match typed {
        "" => Ok(None),
        _ if is_one && !typed.starts_with('@') => Ok(Some(typed.to_owned())),
        _ => Err(Refusal::Invalid("That is not a mail address.".into())),
    }
}
