//! Logins, policy and returned payments. Whatever would widen what someone can do waits for a
//! second person.

use std::fmt;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Human;
use crate::{
    keys,
    payments::{self, Payment, PaymentState},
    people::{Amendment, PasswordHash, Reset, Role, User, generate_password},
    policy::Policy,
    refusal::{Refusal, Result, require, stated},
    store::{
        Writer,
        records::{Attested, Listing},
    },
};

/// A motion that waits for its second person. It is removed once it is decided.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Request {
    pub id: String,
    pub motion: Motion,
    pub by: String,
    pub at: Timestamp,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Motion {
    AmendLogin {
        name: String,
        amendment: Amendment,
    },
    SwitchOnPolicy {
        version: u32,
    },
    /// The bank refused or returned it, which only a person can know.
    ReturnPayment {
        case_id: String,
        run_id: String,
        why: String,
    },
}

impl Attested for Request {
    const KIND: &'static str = "request";

    fn id(&self) -> String {
        self.id.clone()
    }

    fn at(&self) -> Timestamp {
        self.at
    }
}

impl fmt::Display for Motion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::AmendLogin { name, amendment } => match amendment {
                Amendment::SetRole(role) => write!(f, "Give {name} the role of {role}"),
                Amendment::Disable => write!(f, "Disable the login of {name}"),
                Amendment::Reset(_) => write!(f, "Reset the login of {name}"),
            },
            Self::ReturnPayment { case_id, run_id, why } => {
                write!(
                    f,
                    "Reopen case {case_id}, since its payment in run {run_id} came back: {why}"
                )
            }
            Self::SwitchOnPolicy { version } => write!(f, "Switch on policy version {version}"),
        }
    }
}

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
        self.amend_login(name, Amendment::SetRole(role)).await
    }

    pub async fn disable_login(&self, name: &str) -> Result<Option<Request>> {
        self.amend_login(name, Amendment::Disable).await
    }

    /// Also returns the new password, which works once the reset is seconded.
    pub async fn reset_login(&self, name: &str) -> Result<(String, Option<Request>)> {
        self.require(Role::Administrator)?;
        let password = generate_password();
        let reset = Reset::to(&password, Some(&self.user)).await?;
        Ok((password, self.amend_login(name, Amendment::Reset(reset)).await?))
    }

    /// A draft that keeps every rule in force can only tighten, and needs nobody else.
    pub async fn switch_on_policy(&self, version: u32) -> Result<Option<Request>> {
        let mut writer = self.begin(Role::Administrator).await?;
        let draft = Policy::numbered(&mut writer, version).await?;
        let loosens = !draft.keeps_all_of(&Policy::in_force(&mut writer).await?);
        self.put_forward(writer, Motion::SwitchOnPolicy { version }, loosens).await
    }

    /// It lets an invoice be paid again, so it takes a second person.
    pub async fn report_returned(
        &self,
        run_id: &str,
        case_id: &str,
        why: &str,
    ) -> Result<Option<Request>> {
        let mut writer = self.begin(Role::Approver).await?;
        self.standing_payment(&mut writer, case_id, run_id).await?;
        let why = stated(why, "what the bank said")?;
        let motion = Motion::ReturnPayment { case_id: case_id.into(), run_id: run_id.into(), why };
        self.put_forward(writer, motion, true).await
    }

    async fn standing_payment(
        &self,
        writer: &mut Writer,
        case_id: &str,
        run_id: &str,
    ) -> Result<Payment> {
        let of_run: Vec<Payment> = writer.list(Listing::about(run_id)).await?;
        let stands = |payment: &Payment| payment.terms.case_id == case_id && !payment.has_failed();
        of_run.into_iter().find(stands).ok_or(Refusal::NotFound("payment"))
    }

    async fn amend_login(&self, name: &str, amendment: Amendment) -> Result<Option<Request>> {
        let mut writer = self.begin(Role::Administrator).await?;
        let user = User::named(&mut writer, name).await?;
        let widens = match &amendment {
            Amendment::SetRole(role) => *role >= Role::Approver && *role > user.role,
            Amendment::Disable => false,
            Amendment::Reset(_) => true,
        };
        self.put_forward(writer, Motion::AmendLogin { name: user.name, amendment }, widens).await
    }

    async fn put_forward(
        &self,
        mut writer: Writer,
        motion: Motion,
        needs_second: bool,
    ) -> Result<Option<Request>> {
        let waits = needs_second && !self.app.config.people.single_approver;
        let id = hex::encode(keys::random::<8>());
        let request = Request { id, motion, by: self.user.name.clone(), at: writer.now() };
        if needs_second {
            let detail = json!({ "motion": request.motion.to_string(), "single_approver": !waits });
            writer.audit(self.event("request.made", &request.id, detail));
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
                User::named(writer, &name).await?.amend(writer, amendment, &actor).await
            }
            Motion::ReturnPayment { case_id, run_id, why } => {
                let payment = self.standing_payment(writer, &case_id, &run_id).await?;
                payments::restate(writer, payment, PaymentState::Failed { why }, &actor).await
            }
            Motion::SwitchOnPolicy { version } => {
                Policy::numbered(writer, version).await?.switch_on(writer, &actor).await
            }
        }
    }
}

impl Human {
    pub async fn draft_policy(&self, source: &str) -> Result<Policy> {
        let mut writer = self.begin(Role::Administrator).await?;
        let draft = Policy::draft(&mut writer, source, &self.user).await?;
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
        // A reset that a thief asked for must not outlive the login that they stole.
        let asker = User::named(&mut writer, &request.by).await?;
        require(
            asker.has_stood_since(request.at),
            "The login that asked has been disabled or reset since. Decline it.",
        )?;
        self.carry_out(&mut writer, request.motion).await?;
        Ok(writer.commit().await?)
    }

    pub async fn decline_request(&self, id: &str) -> Result<()> {
        let mut writer = self.begin(Role::Approver).await?;
        self.decide(&mut writer, id, "request.declined").await?;
        Ok(writer.commit().await?)
    }

    async fn decide(&self, writer: &mut Writer, id: &str, action: &str) -> Result<Request> {
        let request: Request = writer.get(id).await?.ok_or(Refusal::NotFound("request"))?;
        writer.remove::<Request>(id).await?;
        writer.audit(self.event(action, id, json!({ "motion": request.motion.to_string() })));
        Ok(request)
    }
}
