//! What waits for a second person, and when it lapses.

use std::fmt;

use countersign_domain::id::{CaseId, RunId};
use countersign_store::{Reader, records::Attested};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{
    cases::Casework,
    ledger::{Affected, Writer},
    people::{Amendment, User},
    policy::Policy,
    refusal::Result,
    suppliers,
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

impl Request {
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
            Motion::SwitchOnPolicy { .. } => {
                let Policy { version, switched_on_at, .. } = Policy::in_force(reader).await?;
                (switched_on_at >= Some(self.at))
                    .then(|| format!("Policy version {version} has been switched on since."))
            }
            Motion::ReturnPayment { case_id, run_id, .. } => {
                let casework: Option<Casework> = reader.get(case_id).await?;
                let stands = casework.is_some_and(|it| it.run_id.as_ref() == Some(run_id));
                (!stands).then(|| "That payment is on record as returned already.".into())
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
    user.amend(writer, amendment, actor).await?;
    writer.affects(Affected::Signed(None));
    suppliers::lapse_open_changes(writer).await
}
