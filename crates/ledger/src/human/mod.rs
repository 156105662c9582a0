//! The human handle. `signature.execute` and `payment.release` are its methods, and exist nowhere
//! else. Only a live session yields one, and the agents crate cannot name the type.

mod account;
mod administer;
mod answer;
mod bank;
mod budgets;
mod callback;
mod casework;
mod changes;
mod closing;
mod colleagues;
mod endorse;
mod erp;
mod invite;
mod login;
mod newcomer;
mod paid_outside;
mod passkeys;
mod pointing;
mod proof;
mod proposals;
mod release;
mod restrict;
mod sign;
mod sso;
mod watch;

use countersign_domain::{
    digest::sha256,
    id::{CaseId, CompanyId, SupplierId},
    supplier::{Stamp, Supplier},
};
use countersign_store::{audit::Event, notary::Notary};
use serde_json::Value;

pub use self::{
    callback::{CallbackReport, Replaces},
    login::Credentials,
    newcomer::Newcomer,
    pointing::Offer,
    release::Release,
    sign::Assent,
};
use crate::{
    cases::Review,
    ledger::{Ledger, Writer},
    people::{LiveSession, Role, User},
    refusal::{Refusal, Result},
};

/// A case, as a person saw it before they acted.
#[derive(Clone, Debug, Default)]
pub struct Seen {
    pub case_id: CaseId,
    /// [`Review::state`], or the digest of the terms. Without one, the act is on the case as it is.
    pub digest: Option<String>,
}

impl From<&Review> for Seen {
    fn from(review: &Review) -> Self {
        Self { case_id: review.case_id().clone(), digest: Some(review.state()) }
    }
}

impl From<&CaseId> for Seen {
    fn from(case_id: &CaseId) -> Self {
        Self { case_id: case_id.clone(), digest: None }
    }
}

/// A logged-in person. It cannot be cloned, stored or sent, and each act checks the session anew.
pub struct Human {
    ledger: Ledger,
    user: User,
    session: String,
    has_second_factor: bool,
    answers: proof::Answers,
}

impl Human {
    /// The only way to a handle.
    pub async fn from_session(ledger: &Ledger, secret: &str) -> Result<Self> {
        let session = sha256(secret);
        let live = LiveSession::of(&mut ledger.read().await?, &session).await?;
        let (user, has_second_factor) = (live.user().clone(), live.has_second_factor());
        Ok(Self {
            ledger: ledger.clone(),
            user,
            session,
            has_second_factor,
            answers: Default::default(),
        })
    }

    pub fn user(&self) -> &User {
        &self.user
    }

    /// For this session's forms. Another site can neither read nor compute it.
    pub fn csrf_token(&self) -> String {
        self.ledger.keys.tag(&["csrf", &self.session])
    }

    pub fn check_csrf(&self, token: &str) -> Result<()> {
        if self.ledger.keys.vouches_for(&["csrf", &self.session], token) {
            return Ok(());
        }
        Err(Refusal::Forbidden("That form is out of date. Reload the page and try again.".into()))
    }

    pub fn require(&self, role: Role) -> Result<()> {
        if self.user.role < role && self.user.promised >= Some(role) {
            return Err(Refusal::Forbidden(
                "A colleague must first confirm your login, under People.".into(),
            ));
        }
        if self.user.role < role {
            return Err(Refusal::Forbidden(format!("That takes the role of {role} or above.")));
        }
        if role >= Role::Approver
            && self.ledger.settings.people.require_totp
            && !self.has_second_factor
        {
            let advice = if self.user.passkeys.is_empty() {
                "That takes a second factor. Add a passkey or an authenticator app on your account page."
            } else {
                "That takes a second factor. Log out, and log in with your passkey."
            };
            return Err(Refusal::Forbidden(advice.into()));
        }
        Ok(())
    }

    pub fn require_company(&self, company: Option<&CompanyId>) -> Result<()> {
        if self.user.acts_for(company) {
            return Ok(());
        }
        Err(Refusal::Forbidden(
            "That belongs to a company that your login does not work for.".into(),
        ))
    }

    /// The case as it stands, if it is for one of this person's companies.
    async fn review_in(&self, writer: &mut Writer, case_id: &CaseId) -> Result<Review> {
        let review = writer.review(case_id).await?;
        self.require_company(review.dues.company.as_ref()).map(|()| review)
    }

    /// Opens the transaction of one act. Any change to a login ends its sessions, so a session
    /// that is still live here belongs to the login as this handle knows it.
    async fn begin(&self, role: Role) -> Result<Writer> {
        self.require(role)?;
        let mut writer = self.ledger.write().await?;
        LiveSession::of(&mut writer, &self.session).await?;
        Ok(writer)
    }

    /// As [`Self::begin`], once these cases have been admitted.
    async fn begin_on(
        &self,
        case_ids: impl IntoIterator<Item = &CaseId>,
        role: Role,
    ) -> Result<Writer> {
        self.require(role)?;
        for case_id in case_ids {
            self.ledger.admit_if_waiting(case_id).await?;
        }
        self.begin(role).await
    }

    /// Opens the transaction of an act on one case, unless the case has changed since it was seen.
    async fn begin_as_seen(&self, seen: &Seen, role: Role) -> Result<(Writer, Review)> {
        let mut writer = self.begin_on([&seen.case_id], role).await?;
        let review = self.review_in(&mut writer, &seen.case_id).await?;
        review.require_unchanged(seen.digest.as_deref())?;
        Ok((writer, review))
    }

    /// Opens the transaction of an act on a supplier's record. What was meant for a duplicate must
    /// not befall the record that it has been merged into since.
    async fn begin_on_supplier(&self, id: &SupplierId) -> Result<(Writer, Supplier)> {
        let mut writer = self.begin(Role::Reviewer).await?;
        let supplier = writer.supplier(id).await?.ok_or(Refusal::NotFound("supplier"))?;
        if supplier.id != *id {
            return Err(Refusal::Changed("supplier"));
        }
        Ok((writer, supplier))
    }

    fn stamp(&self, writer: &Writer, reason: &str) -> Stamp {
        Stamp { by: self.user.actor(), at: writer.now(), reason: reason.to_owned() }
    }

    fn event(&self, action: &str, subject: &str, detail: Value) -> Event {
        Event::new(self.user.actor(), action, subject, detail)
    }

    /// Passes if this is a different person from each of `others`. In a one-approver team it
    /// passes anyway, and returns true so that the act is marked.
    fn stand_apart(&self, others: &[User], rule: &str) -> Result<bool> {
        let is_related = !self.user.is_independent_of_all(others);
        if is_related && !self.ledger.settings.people.single_approver {
            let related = others.iter().find(|other| !self.user.is_independent_of(other));
            let is_oneself = others.iter().any(|other| other.name == self.user.name);
            return Err(Refusal::Forbidden(match related.filter(|_| !is_oneself) {
                None => rule.into(),
                Some(User { name, .. }) => format!(
                    "{rule} You and {name} count as one person until a colleague has confirmed, under People, that each login is in its owner’s hands."
                ),
            }));
        }
        Ok(is_related)
    }
}
