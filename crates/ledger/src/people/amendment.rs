//! Changes to a login. Each ends its sessions.

use std::collections::BTreeSet;

use countersign_domain::id::CompanyId;
use countersign_store::audit::Event;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Attempts, Invitation, PasswordHash, Role, User};
use crate::{
    ledger::Writer,
    refusal::{Result, require},
};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Amendment {
    SetRole(Role),
    /// Empty for all.
    LimitTo(BTreeSet<CompanyId>),
    Disable,
    Reset(Reset),
    /// A second person has heard from the login's owner that it is in their hands alone.
    Confirm(Role),
    /// What the identity provider's groups give now.
    Offer(Role),
}

/// A new way in and none of the old ones, for a login that is lost or disabled.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reset {
    password: Option<PasswordHash>,
    shown_to: BTreeSet<String>,
    #[serde(default)]
    invitation: Option<Invitation>,
}

impl Reset {
    pub async fn to(password: &str) -> Result<Self> {
        let password = Some(PasswordHash::of(password).await?);
        Ok(Self { password, shown_to: BTreeSet::new(), invitation: None })
    }

    pub(crate) fn by(invitation: Invitation, sender: &User) -> Self {
        Self { password: None, shown_to: sender.with_sponsors(), invitation: Some(invitation) }
    }
}

impl User {
    pub(crate) async fn amend(
        mut self,
        writer: &mut Writer,
        amendment: Amendment,
        actor: &str,
    ) -> Result<()> {
        let was = self.role;
        let (action, detail) = match amendment {
            Amendment::SetRole(role) => {
                self.allow(role);
                ("user.role_set", json!({ "role": self.role }))
            }
            Amendment::Confirm(role) => {
                self.sponsors.clear();
                self.allow(role);
                ("user.confirmed", json!({ "role": self.role }))
            }
            Amendment::Offer(role) => {
                self.sso.iter_mut().for_each(|sso| sso.offered = role);
                self.role = self.sso.as_ref().map_or(was, |sso| sso.role());
                ("user.role_set", json!({ "role": self.role, "by_groups": role }))
            }
            Amendment::LimitTo(companies) => {
                for id in &companies {
                    writer.ledger.settings.company(id)?;
                }
                self.companies = companies;
                ("user.limited", json!({ "companies": self.companies }))
            }
            Amendment::Disable => {
                (self.disabled, self.invitation) = (true, None);
                ("user.disabled", json!({}))
            }
            Amendment::Reset(reset) => {
                self.reset(reset);
                self.reset_at = Some(writer.now());
                Attempts::forget(writer, &self.name).await?;
                ("user.reset", json!({}))
            }
        };
        // Nobody checked the passkeys of a login that could not sign.
        if was < Role::Approver && self.role >= Role::Approver && self.sso.is_none() {
            self.passkeys.clear();
        }
        let why = "An administrator works for every company. Lift the limit, or give another role.";
        require(self.role < Role::Administrator || self.companies.is_empty(), why)?;
        self.generation += 1;
        self.amended_at = Some(writer.now());
        writer.audit(Event::new(actor, action, &self.actor(), detail));
        Ok(writer.put(&self).await?)
    }

    fn allow(&mut self, role: Role) {
        self.promised = None;
        self.invitation.iter_mut().for_each(|invitation| invitation.role = role);
        self.sso.iter_mut().for_each(|sso| sso.allowed = Some(role));
        self.role = self.sso.as_ref().map_or(role, |sso| sso.role());
    }

    fn reset(&mut self, Reset { password, shown_to, invitation }: Reset) {
        (self.second_factor, self.disabled) = (None, false);
        self.passkeys.clear();
        // Whoever holds the link could be anyone, so the login only reads until it is confirmed.
        if invitation.is_some() {
            self.role = Role::Viewer;
        }
        match &mut self.sso {
            Some(sso) if password.is_none() => sso.allowed = None,
            _ => {
                (self.password, self.invitation, self.sso) = (password, invitation, None);
                self.sponsors.extend(shown_to);
            }
        }
    }
}
