//! Logins: who they are, how they prove it, and which of them count as different people.

mod password;
mod session;
mod totp;

use std::{collections::BTreeSet, fmt};

use countersign_domain::id::CompanyId;
use countersign_store::{
    Reader,
    audit::{COMMAND_LINE, Event},
    records::{Attested, Listing},
};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::json;

pub(crate) use self::{
    password::PasswordHash,
    session::{Attempts, LiveSession, Session},
    totp::SecondFactor,
};
pub use self::{
    password::generate_password,
    totp::{Authenticator, code_at},
};
use crate::{
    ledger::Writer,
    refusal::{Refusal, Result, require},
};

const LONGEST_NAME: usize = 64;

/// Each role can do all that the ones before it can.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, clap::ValueEnum,
)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// Reads
    Viewer,
    /// Uploads, corrects, calls back and rejects
    Reviewer,
    /// Seconds changes, signs and releases
    Approver,
    /// Manages logins and policy
    Administrator,
}

impl Role {
    pub const ALL: [Self; 4] = [Self::Viewer, Self::Reviewer, Self::Approver, Self::Administrator];
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Viewer => "viewer",
            Self::Reviewer => "reviewer",
            Self::Approver => "approver",
            Self::Administrator => "administrator",
        })
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct User {
    pub name: String,
    pub role: Role,
    pub disabled: bool,
    pub created_at: Timestamp,
    /// Whoever has been shown this login's password, and their sponsors in turn.
    pub sponsors: BTreeSet<String>,
    /// The companies whose cases and runs it is limited to. Empty for all.
    #[serde(default)]
    pub companies: BTreeSet<CompanyId>,
    pub(crate) password: PasswordHash,
    pub(crate) second_factor: Option<SecondFactor>,
    pub(crate) reset_at: Option<Timestamp>,
    /// When it was last disabled, reset or given a role.
    #[serde(default)]
    pub(crate) amended_at: Option<Timestamp>,
    /// Goes up to end every session that the login has.
    pub(crate) generation: u32,
}

impl Attested for User {
    const KIND: &'static str = "user";

    fn id(&self) -> String {
        self.name.clone()
    }

    fn at(&self) -> Timestamp {
        self.created_at
    }
}

impl User {
    pub fn has_second_factor(&self) -> bool {
        self.second_factor.is_some()
    }

    /// A case whose company is not known is everyone's.
    pub fn acts_for(&self, company: Option<&CompanyId>) -> bool {
        self.companies.is_empty() || company.is_none_or(|id| self.companies.contains(id))
    }

    pub fn actor(&self) -> String {
        format!("user:{}", self.name)
    }

    /// Whoever made a login could be the one using it. So it never counts as a second person beside
    /// its maker, nor beside another login of the same maker.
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

    pub(crate) fn stands_by_signature_of(&self, signed_at: Timestamp) -> bool {
        self.role >= Role::Approver && self.has_stood_since(signed_at)
    }

    pub(crate) async fn create(
        writer: &mut Writer,
        name: &str,
        role: Role,
        password: PasswordHash,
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
        let actor = creator.map_or(COMMAND_LINE.to_owned(), Self::actor);
        writer.audit(Event::new(actor, "user.created", &user.actor(), json!({ "role": role })));
        Ok(user)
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

    pub(crate) async fn amend(
        mut self,
        writer: &mut Writer,
        amendment: Amendment,
        actor: &str,
    ) -> Result<()> {
        let (action, detail) = match amendment {
            Amendment::SetRole(role) => {
                self.role = role;
                ("user.role_set", json!({ "role": role }))
            }
            Amendment::LimitTo(companies) => {
                for id in &companies {
                    writer.ledger.settings.company(id)?;
                }
                self.companies = companies;
                ("user.limited", json!({ "companies": self.companies }))
            }
            Amendment::Disable => {
                self.disabled = true;
                ("user.disabled", json!({}))
            }
            Amendment::Reset(Reset { password, shown_to }) => {
                (self.password, self.second_factor, self.disabled) = (password, None, false);
                self.sponsors.extend(shown_to);
                self.reset_at = Some(writer.now());
                writer.remove::<Attempts>(&self.name).await?;
                ("user.reset", json!({}))
            }
        };
        let why = "An administrator works for every company. Lift the limit, or give another role.";
        require(self.role < Role::Administrator || self.companies.is_empty(), why)?;
        self.generation += 1;
        self.amended_at = Some(writer.now());
        writer.audit(Event::new(actor, action, &self.actor(), detail));
        Ok(writer.put(&self).await?)
    }
}

/// A change to a login. Each ends its sessions.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Amendment {
    SetRole(Role),
    /// Empty for all.
    LimitTo(BTreeSet<CompanyId>),
    Disable,
    Reset(Reset),
}

/// A new password and no second factor, for a login that is lost or disabled.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reset {
    password: PasswordHash,
    shown_to: BTreeSet<String>,
}

impl Reset {
    pub async fn to(password: &str, shown_to: Option<&User>) -> Result<Self> {
        let shown_to = shown_to.map(User::with_sponsors).unwrap_or_default();
        Ok(Self { password: PasswordHash::of(password).await?, shown_to })
    }
}

pub fn is_login_name(name: &str) -> bool {
    let plain = |c: char| c.is_ascii_alphanumeric() || "._-@+".contains(c);
    (1..=LONGEST_NAME).contains(&name.len()) && name.chars().all(plain)
}

pub(crate) fn normalised(name: &str) -> String {
    name.trim().to_ascii_lowercase()
}
