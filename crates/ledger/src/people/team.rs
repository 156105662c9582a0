//! Who can act next.

use countersign_domain::id::CompanyId;
use countersign_store::{Reader, records::Listing};

use super::{Role, User};
use crate::{
    refusal::Result,
    settings::{People, Settings},
};

#[derive(Clone, Debug)]
pub struct Team {
    /// In order of name, with the disabled ones.
    pub users: Vec<User>,
    single_approver: bool,
    require_totp: bool,
}

impl Team {
    pub async fn of(reader: &mut Reader, settings: &Settings) -> Result<Self> {
        let mut users: Vec<User> = reader.list(Listing::default()).await?;
        users.sort_by(|a, b| a.name.cmp(&b.name));
        let People { single_approver, require_totp, .. } = settings.people;
        Ok(Self { users, single_approver, require_totp })
    }

    /// Those with this role or above who work for the company, and count as someone else than each
    /// of `others`.
    pub fn able(&self, role: Role, company: Option<&CompanyId>, others: &[&str]) -> Vec<&str> {
        let others = self.users.iter().filter(|user| others.contains(&user.name.as_str()));
        let others: Vec<_> = others.filter(|_| !self.single_approver).cloned().collect();
        let is_able = |user: &&User| {
            !user.disabled
                && user.invitation.is_none()
                && user.role >= role
                && (role < Role::Approver || !self.require_totp || user.can_prove_itself())
                && user.acts_for(company)
                && user.is_independent_of_all(&others)
        };
        self.users.iter().filter(is_able).map(|user| user.name.as_str()).collect()
    }
}
