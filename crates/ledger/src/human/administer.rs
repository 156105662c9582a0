//! Logins and policy. Whatever would widen what someone can do waits for a second person.

use std::collections::BTreeSet;

use countersign_domain::id::CompanyId;
use serde_json::json;

use super::Human;
use crate::{
    ledger::Writer,
    people::{Act, Amendment, Role, Team, User},
    policy::Policy,
    refusal::{Refusal, Result, require},
    requests::{Motion, Request},
    returns,
};

/// Whatever returns an optional request returns it if it has to wait, and `None` if it took effect.
impl Human {
    pub async fn set_role(&self, name: &str, role: Role) -> Result<Option<Request>> {
        self.ask_to_amend(name, Amendment::SetRole(role)).await
    }

    pub async fn limit_login(
        &self,
        name: &str,
        to: BTreeSet<CompanyId>,
    ) -> Result<Option<Request>> {
        self.ask_to_amend(name, Amendment::LimitTo(to)).await
    }

    pub async fn disable_login(&self, name: &str) -> Result<Option<Request>> {
        self.ask_to_amend(name, Amendment::Disable).await
    }

    /// For a login that its sponsor may still have a way into.
    pub async fn ask_to_confirm(&self, name: &str) -> Result<Option<Request>> {
        let user = User::named(&mut self.ledger.read().await?, name).await?;
        require(user.invitation.is_none(), "Its invitation has not been accepted yet.")?;
        self.ask_to_amend(name, Amendment::Confirm(user.promised.unwrap_or(user.role))).await
    }

    /// A draft that keeps every rule in force can only tighten, and needs nobody else. `replaces`
    /// is the version that the person saw in force.
    pub async fn switch_on_policy(
        &self,
        version: u32,
        replaces: Option<u32>,
    ) -> Result<Option<Request>> {
        let mut writer = self.begin(Role::Administrator).await?;
        let draft = Policy::numbered(&mut writer, version).await?;
        let in_force = Policy::in_force(&mut writer).await?;
        if replaces.is_some_and(|seen| seen != in_force.version) {
            return Err(Refusal::Changed("policy"));
        }
        draft.require_unused()?;
        let loosens = !in_force.rules_beyond(&draft).is_empty();
        self.put_forward(writer, Motion::SwitchOnPolicy { version }, loosens).await
    }

    async fn ask_to_amend(&self, name: &str, amendment: Amendment) -> Result<Option<Request>> {
        let mut writer = self.begin(Role::Administrator).await?;
        let user = User::named(&mut writer, name).await?;
        let widens = match &amendment {
            Amendment::SetRole(role) => match &user.sso {
                Some(sso) => *role > sso.allowed.map_or(Role::Viewer, |it| it.max(Role::Reviewer)),
                None => *role >= Role::Approver && *role > user.role,
            },
            Amendment::LimitTo(ids) => {
                !user.companies.is_empty() && (ids.is_empty() || !ids.is_subset(&user.companies))
            }
            Amendment::Disable => false,
            Amendment::Reset(_) | Amendment::Confirm(_) | Amendment::Offer(_) => true,
        };
        self.put_forward(writer, Motion::AmendLogin { name: user.name, amendment }, widens).await
    }

    pub(super) async fn put_forward(
        &self,
        mut writer: Writer,
        motion: Motion,
        needs_second: bool,
    ) -> Result<Option<Request>> {
        let waits = needs_second && !self.ledger.settings.people.single_approver;
        let request = Request::new(motion, &self.user, writer.now());
        if needs_second {
            writer.audit(request.made(&self.user, !waits));
        }
        if waits {
            writer.put(&request).await?;
        } else {
            if needs_second {
                self.prove_approval(&mut writer, &request.motion).await?;
            }
            request.motion.carry_out(&mut writer, &self.user.actor()).await?;
        }
        writer.commit().await?;
        Ok(waits.then_some(request))
    }

    pub async fn draft_policy(&self, source: &str) -> Result<Policy> {
        self.require(Role::Administrator)?;
        let rules = Policy::rules_of(&mut self.ledger.read().await?, source).await?;
        let mut writer = self.begin(Role::Administrator).await?;
        let draft = Policy::draft(&mut writer, source, rules, &self.user).await?;
        writer.commit().await?;
        Ok(draft)
    }

    pub async fn second_request(&self, id: &str) -> Result<()> {
        let (mut writer, request) = self.decide(id, "request.seconded").await?;
        let why = "The second person cannot be whoever asked, or the person whom it is about.";
        self.stand_apart(&User::all_named(&mut writer, &request.concerned()).await?, why)?;
        if let Some(why) = request.lapse(&mut writer).await? {
            return Err(Refusal::Conflict(format!("This request has lapsed. {why} Decline it.")));
        }
        self.prove_approval(&mut writer, &request.motion).await?;
        request.motion.carry_out(&mut writer, &self.user.actor()).await?;
        writer.commit().await
    }

    /// A team's first passkey must be confirmed by someone who has none.
    async fn prove_approval(&self, writer: &mut Writer, motion: &Motion) -> Result<()> {
        let digests = vec![motion.digest()];
        if motion.is_of_identity() {
            self.proof_if_able(writer, Act::ApproveRequest, digests).await?.require()
        } else {
            self.proof(writer, Act::ApproveRequest, digests).await?.require()
        }
    }

    pub async fn decline_request(&self, id: &str) -> Result<()> {
        let (mut writer, request) = self.decide(id, "request.declined").await?;
        let transfers = request.motion.transfers(&mut writer).await?;
        returns::log(
            &mut writer,
            &transfers,
            &self.user.actor(),
            "payment.return_declined",
            &json!({}),
        );
        writer.commit().await
    }

    async fn decide(&self, id: &str, action: &str) -> Result<(Writer, Request)> {
        let mut writer = self.begin(Role::Reviewer).await?;
        let request: Request = writer.get(id).await?.ok_or(Refusal::NotFound("request"))?;
        let team = Team::of(&mut writer, &self.ledger.settings).await?;
        let is_among = |names: Vec<&str>| names.contains(&self.user.name.as_str());
        let stands_in =
            is_among(request.seconders(&team)) && !is_among(team.able(Role::Approver, None, &[]));
        if !stands_in {
            self.require(Role::Approver)?;
        }
        if let Some((run_id, _)) = request.motion.as_return() {
            self.require_run(&mut writer, run_id).await?;
        } else if let Motion::TakeBaseline(_) = request.motion {
            self.require_whole_group()?;
        }
        writer.remove::<Request>(id).await?;
        writer.audit(self.event(action, id, json!({ "motion": request.motion.to_string() })));
        Ok((writer, request))
    }
}
