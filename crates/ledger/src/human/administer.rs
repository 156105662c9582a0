//! Logins and policy. Whatever would widen what someone can do waits for a second person.

use std::collections::BTreeSet;

use countersign_domain::id::CompanyId;
use serde_json::json;

use super::Human;
use crate::{
    ledger::Writer,
    people::{Amendment, PasswordHash, Reset, Role, User, generate_password},
    policy::Policy,
    refusal::{Refusal, Result},
    requests::{Motion, Request, amend_login},
    returns,
};

/// Each of these returns the request if it has to wait, and `None` if it took effect.
impl Human {
    /// Also returns the first password. An approver is a reviewer until someone seconds the role.
    pub async fn create_login(&self, name: &str, role: Role) -> Result<(String, Option<Request>)> {
        self.require(Role::Administrator)?;
        let password = generate_password();
        let hash = PasswordHash::of(&password).await?;
        let mut writer = self.begin(Role::Administrator).await?;
        let user =
            User::create(&mut writer, name, role.min(Role::Reviewer), hash, Some(&self.user))
                .await?;
        if role == user.role {
            writer.commit().await?;
            return Ok((password, None));
        }
        let motion = Motion::AmendLogin { name: user.name, amendment: Amendment::SetRole(role) };
        Ok((password, self.put_forward(writer, motion, true).await?))
    }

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

    /// Also returns the new password, which works once the reset is seconded.
    pub async fn reset_login(&self, name: &str) -> Result<(String, Option<Request>)> {
        self.require(Role::Administrator)?;
        let password = generate_password();
        let reset = Reset::to(&password, Some(&self.user)).await?;
        Ok((password, self.ask_to_amend(name, Amendment::Reset(reset)).await?))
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
            Amendment::SetRole(role) => *role >= Role::Approver && *role > user.role,
            Amendment::LimitTo(ids) => {
                !user.companies.is_empty() && (ids.is_empty() || !ids.is_subset(&user.companies))
            }
            Amendment::Disable => false,
            Amendment::Reset(_) => true,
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
            self.carry_out(&mut writer, request.motion.clone()).await?;
        }
        writer.commit().await?;
        Ok(waits.then_some(request))
    }

    async fn carry_out(&self, writer: &mut Writer, motion: Motion) -> Result<()> {
        let actor = self.user.actor();
        match motion {
            Motion::AmendLogin { name, amendment } => {
                let user = User::named(writer, &name).await?;
                amend_login(writer, user, amendment, &actor).await
            }
            Motion::ReturnPayment { .. } | Motion::RefuseRun { .. } => {
                returns::confirm(writer, &motion, &actor).await
            }
            Motion::TakeBaseline(baseline) => baseline.take(writer, &self.user.name).await,
            Motion::SwitchOnPolicy { version } => {
                Policy::numbered(writer, version).await?.switch_on(writer, &actor).await
            }
        }
    }
}

impl Human {
    pub async fn draft_policy(&self, source: &str) -> Result<Policy> {
        self.require(Role::Administrator)?;
        let rules = Policy::rules_of(&mut self.ledger.read().await?, source).await?;
        let mut writer = self.begin(Role::Administrator).await?;
        let draft = Policy::draft(&mut writer, source, rules, &self.user).await?;
        writer.commit().await?;
        Ok(draft)
    }

    pub async fn second_request(&self, id: &str) -> Result<()> {
        let mut writer = self.begin(Role::Approver).await?;
        let request = self.decide(&mut writer, id, "request.seconded").await?;
        let mut concerned = vec![request.by.as_str()];
        if let Motion::AmendLogin { name, .. } = &request.motion {
            concerned.push(name);
        }
        let why = "The second person cannot be whoever asked, the login concerned, or a login with a creator in common.";
        self.stand_apart(&User::all_named(&mut writer, &concerned).await?, why)?;
        if let Some(why) = request.lapse(&mut writer).await? {
            return Err(Refusal::Conflict(format!("This request has lapsed. {why} Decline it.")));
        }
        self.carry_out(&mut writer, request.motion).await?;
        writer.commit().await
    }

    pub async fn decline_request(&self, id: &str) -> Result<()> {
        let mut writer = self.begin(Role::Approver).await?;
        let request = self.decide(&mut writer, id, "request.declined").await?;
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

    async fn decide(&self, writer: &mut Writer, id: &str, action: &str) -> Result<Request> {
        let request: Request = writer.get(id).await?.ok_or(Refusal::NotFound("request"))?;
        if let Some((run_id, _)) = request.motion.as_return() {
            self.require_run(writer, run_id).await?;
        } else if let Motion::TakeBaseline(_) = request.motion {
            self.require_whole_group()?;
        }
        writer.remove::<Request>(id).await?;
        writer.audit(self.event(action, id, json!({ "motion": request.motion.to_string() })));
        Ok(request)
    }
}
