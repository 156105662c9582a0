//! A requested change to a supplier's record, and the proof that it gathers on its way.

use countersign_domain::{
    account::Account,
    digest::sha256,
    id::{CaseId, ChangeId, SupplierId},
    supplier::Supplier,
};
use countersign_store::{
    Result,
    audit::Event,
    random,
    records::{Attested, Listing},
};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Detail, Edit};
use crate::ledger::Writer;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub id: ChangeId,
    pub supplier_id: SupplierId,
    pub supplier_name: String,
    pub edits: Vec<Edit>,
    /// The case whose document asked for it.
    pub case_id: Option<CaseId>,
    /// As the audit log names the actor.
    pub requested_by: String,
    pub requested_at: Timestamp,
    /// The numbers that were on file before the request. A fraudster swaps the number first.
    pub phones_on_file: Vec<String>,
    pub callbacks: Vec<Callback>,
    pub seconding: Option<Seconding>,
    pub state: ChangeState,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ChangeState {
    AwaitingCallback,
    AwaitingApproval,
    CoolingOff,
    Applied,
    Rejected,
}

impl ChangeState {
    pub const OPEN: [Self; 3] = [Self::AwaitingCallback, Self::AwaitingApproval, Self::CoolingOff];

    pub fn name(self) -> &'static str {
        match self {
            Self::AwaitingCallback => "awaiting_callback",
            Self::AwaitingApproval => "awaiting_approval",
            Self::CoolingOff => "cooling_off",
            Self::Applied => "applied",
            Self::Rejected => "rejected",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Callback {
    pub caller: String,
    pub at: Timestamp,
    pub number: String,
    pub number_source: NumberSource,
    pub answered_by: String,
    pub outcome: CallbackOutcome,
    pub note: String,
    /// The caller's login was disabled or reset before the change took effect, so the call is void.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub lapsed: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum NumberSource {
    OnFile,
    /// For a supplier with no number on file: where the caller says that it came from.
    Independent(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum CallbackOutcome {
    Confirmed,
    Denied,
    NoAnswer,
}

/// The second person's approval.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Seconding {
    pub by: String,
    pub at: Timestamp,
    /// The end of the cooling-off period.
    pub effective_at: Timestamp,
    /// There was no second person, as the configuration of a one-approver team allows.
    pub single_approver: bool,
}

impl Change {
    pub(crate) fn request(supplier: &Supplier, edits: Vec<Edit>, by: &str, at: Timestamp) -> Self {
        Self {
            id: random::hex::<8>().into(),
            supplier_id: supplier.id.clone(),
            supplier_name: supplier.name.clone(),
            edits,
            case_id: None,
            requested_by: by.to_owned(),
            requested_at: at,
            phones_on_file: supplier.phones.clone(),
            callbacks: Vec::new(),
            seconding: None,
            state: ChangeState::AwaitingCallback,
        }
    }

    /// Puts the request on record, unless the same one already waits: that one is returned.
    pub(crate) async fn file(self, writer: &mut Writer) -> Result<Self> {
        let earlier: Vec<Self> = writer.list(Listing::about(&self.supplier_id)).await?;
        if let Some(same) = earlier.into_iter().find(|it| it.is_open() && it.edits == self.edits) {
            return Ok(same);
        }
        writer.put(&self).await?;
        let detail = json!({ "change": self.id, "edits": self.edits, "case": self.case_id });
        writer.audit(Event::new(&self.requested_by, "change.requested", &self.supplier_id, detail));
        Ok(self)
    }

    /// A digest of all that the change's card says.
    pub fn digest(&self) -> String {
        sha256(json!(self).to_string())
    }

    pub fn is_open(&self) -> bool {
        ChangeState::OPEN.contains(&self.state)
    }

    /// None, once every number has gone unanswered on a change of phone numbers alone: a supplier
    /// whose line is dead is then reached as a newcomer is, from an independent source.
    pub fn numbers_to_call(&self) -> &[String] {
        let is_of_phone = |edit: &Edit| {
            matches!(edit, Edit::Add(Detail::Phone(_)) | Edit::Remove(Detail::Phone(_)))
        };
        let was_tried = |phone: &String| {
            let phone = Detail::Phone(phone.clone());
            self.callbacks
                .iter()
                .any(|call| !call.lapsed && phone.same_as(&Detail::Phone(call.number.clone())))
        };
        let is_dead =
            self.edits.iter().all(is_of_phone) && self.phones_on_file.iter().all(was_tried);
        if is_dead { &[] } else { &self.phones_on_file }
    }

    /// The logins that asked for it or confirmed it by telephone.
    pub fn authors(&self) -> Vec<&str> {
        let confirming =
            self.callbacks.iter().filter(|it| it.outcome == CallbackOutcome::Confirmed);
        let callers = confirming.map(|callback| callback.caller.as_str());
        self.requested_by.strip_prefix("user:").into_iter().chain(callers).collect()
    }

    pub fn new_accounts(&self) -> impl Iterator<Item = &Account> {
        self.edits.iter().filter_map(|edit| match edit {
            Edit::Add(Detail::Account(account)) => Some(account),
            _ => None,
        })
    }
}

impl Attested for Change {
    const KIND: &'static str = "change";

    fn id(&self) -> String {
        self.id.to_string()
    }

    fn at(&self) -> Timestamp {
        self.requested_at
    }

    fn subject(&self) -> String {
        self.supplier_id.to_string()
    }

    fn state(&self) -> &'static str {
        self.state.name()
    }
}
