//! What waits for a second person, and when it lapses.

use std::fmt;

use countersign_domain::{
    digest::sha256,
    id::{CaseId, RunId},
};
use countersign_store::{Reader, audit::Event, random, records::Attested};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{
    ledger::{Affected, Writer},
    payments::Outgoing,
    people::{Amendment, Passkey, Role, Team, User},
    policy::Policy,
    refusal::Result,
    suppliers,
    suppliers::Baseline,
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
        case_id: CaseId,
        run_id: RunId,
        why: String,
    },
    /// The bank paid nothing of this run.
    RefuseRun {
        run_id: RunId,
        why: String,
    },
    TakeBaseline(Baseline),
    AddPasskey {
        name: String,
        passkey: Box<Passkey>,
        /// Of the login when it asked. A new password turns a thief out, and their passkey with them.
        generation: u32,
    },
}

impl Motion {
    /// The login that it is about.
    pub fn login(&self) -> Option<&str> {
        match self {
            Self::AmendLogin { name, .. } | Self::AddPasskey { name, .. } => Some(name),
            _ => None,
        }
    }

    /// Whether all that it asks of the second person is to know who holds a login.
    pub fn is_of_identity(&self) -> bool {
        matches!(
            self,
            Self::AddPasskey { .. } | Self::AmendLogin { amendment: Amendment::Confirm(_), .. }
        )
    }

    pub(crate) fn digest(&self) -> String {
        sha256(json!(self).to_string())
    }

    /// The run and the bank's reason, if it reports that payments did not arrive.
    pub fn as_return(&self) -> Option<(&RunId, &str)> {
        match self {
            Self::ReturnPayment { run_id, why, .. } | Self::RefuseRun { run_id, why } => {
                Some((run_id, why))
            }
            _ => None,
        }
    }

    /// Whether it would open this transfer's cases again.
    pub fn returns(&self, transfer: &Outgoing) -> bool {
        let is_meant = match self {
            Self::ReturnPayment { case_id, .. } => {
                transfer.payments.iter().any(|it| it.terms.case_id == *case_id)
            }
            _ => transfer.is_sent(),
        };
        is_meant
            && !transfer.has_failed()
            && self.as_return().is_some_and(|(run_id, _)| *run_id == transfer.run_id)
    }

    /// All that it [`Self::returns`].
    pub(crate) async fn transfers(&self, reader: &mut Reader) -> Result<Vec<Outgoing>> {
        let Some((run_id, _)) = self.as_return() else { return Ok(Vec::new()) };
        let mut transfers = Outgoing::of_run(reader, run_id).await?;
        transfers.retain(|transfer| self.returns(transfer));
        Ok(transfers)
    }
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
                Amendment::LimitTo(ids) if ids.is_empty() => {
                    write!(f, "Let {name} work for every company")
                }
                Amendment::LimitTo(ids) => {
                    let ids: Vec<_> = ids.iter().map(|id| id.as_str()).collect();
                    write!(f, "Let {name} work for the companies {}", ids.join(", "))
                }
                Amendment::Disable => write!(f, "Disable the login of {name}"),
                Amendment::Reset(_) => write!(f, "Reset the login of {name}"),
                Amendment::Confirm(role) => {
                    write!(
                        f,
                        "Confirm that the login {name} is in its owner’s hands, and make it {role}"
                    )
                }
                Amendment::Offer(role) => {
                    write!(
                        f,
                        "Allow {name} the role of {role}, which their single sign-on groups give"
                    )
                }
            },
            Self::AddPasskey { name, passkey, .. } => {
                write!(f, "Confirm that the passkey “{}” belongs to {name}", passkey.label)
            }
            Self::ReturnPayment { run_id, why, .. } => {
                write!(
                    f,
                    "Open an invoice of run {run_id} again, since its payment came back: {why}"
                )
            }
            Self::RefuseRun { run_id, why } => {
                write!(
                    f,
                    "Reopen every case of run {run_id}, since the bank paid none of it: {why}"
                )
            }
            Self::SwitchOnPolicy { version } => write!(f, "Switch on policy version {version}"),
            Self::TakeBaseline(baseline) => write!(
                f,
                "Trust the accounts and contacts of {} imported suppliers without calling them",
                baseline.count()
            ),
        }
    }
}

impl Request {
    pub(crate) fn new(motion: Motion, by: &User, at: Timestamp) -> Self {
        Self { id: random::hex::<8>(), motion, by: by.name.clone(), at }
    }

    /// The logins that cannot be its second person.
    pub(crate) fn concerned(&self) -> Vec<&str> {
        [self.by.as_str()].into_iter().chain(self.motion.login()).collect()
    }

    /// Who can approve it. If no approver can say who holds a login, a reviewer may, and so may an
    /// approver who has no second factor yet.
    pub fn seconders<'a>(&self, team: &'a Team) -> Vec<&'a str> {
        let approvers = team.able(Role::Approver, None, &self.concerned());
        let is_stuck = approvers.is_empty() && self.motion.is_of_identity();
        if is_stuck { team.able(Role::Reviewer, None, &self.concerned()) } else { approvers }
    }

    /// Its entry in the log.
    pub(crate) fn made(&self, by: &User, single_approver: bool) -> Event {
        let detail =
            json!({ "motion": self.motion.to_string(), "single_approver": single_approver });
        Event::new(by.actor(), "request.made", &self.id, detail)
    }

    /// Why it can no longer be seconded, if the facts that it was made on have changed.
    pub async fn lapse(&self, reader: &mut Reader) -> Result<Option<String>> {
        // A reset that a thief asked for must not outlive the login that they stole.
        if !User::named(reader, &self.by).await?.has_stood_since(self.at) {
            return Ok(Some("The login that asked has been disabled or reset since.".into()));
        }
        Ok(match &self.motion {
            Motion::AmendLogin { name, .. } => {
                let is_changed =
                    User::named(reader, name).await?.amended_at.is_some_and(|at| at >= self.at);
                is_changed.then(|| format!("The login of {name} has been changed since."))
            }
            Motion::AddPasskey { name, generation, .. } => (User::named(reader, name).await?.generation != *generation)
                .then(|| format!("The login of {name} has been changed since. They can add the passkey again.")),
            Motion::SwitchOnPolicy { .. } => {
                let Policy { version, switched_on_at, .. } = Policy::in_force(reader).await?;
                (switched_on_at >= Some(self.at))
                    .then(|| format!("Policy version {version} has been switched on since."))
            }
            Motion::TakeBaseline(baseline) => (baseline.standing(reader).await?.is_empty())
                .then(|| "Each of those suppliers has been dealt with since.".into()),
            Motion::ReturnPayment { .. } | Motion::RefuseRun { .. } => {
                let transfers = self.motion.transfers(reader).await?;
                for transfer in &transfers {
                    if transfer.was_booked_since(reader, self.at).await? {
                        return Ok(Some(
                            "A statement has shown the payment as booked since.".into(),
                        ));
                    }
                }
                transfers
                    .is_empty()
                    .then(|| "That payment is on record as returned already.".into())
            }
        })
    }
}

/// Changes a login, and voids whatever rested on its word and is not final.
pub(crate) async fn amend_login(
    writer: &mut Writer,
    user: User,
    amendment: Amendment,
    actor: &str,
) -> Result<()> {
    let name = user.name.clone();
    user.amend(writer, amendment, actor).await?;
    let amended = User::named(writer, &name).await?;
    writer.lapse_lessons_of(&amended).await?;
    writer.affects(Affected::Signed(None));
    suppliers::lapse_open_changes(writer).await
}
