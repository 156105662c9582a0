//! A requested change to a supplier's record, and the proof that it gathers on its way.

use countersign_domain::{
    account::Account,
    digest::sha256,
    id::{CaseId, ChangeId, SupplierId},
    supplier::{Stamp, Supplier},
};
use countersign_store::{
    Reader, Result,
    audit::Event,
    random,
    records::{Attested, Listing},
};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Detail, Edit, Merger, caution::cautions_on, same_phone};
use crate::{
    ledger::{Affected, Writer},
    people::PasskeyUse,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub id: ChangeId,
    pub supplier_id: SupplierId,
    pub supplier_name: String,
    pub edits: Vec<Edit>,
    /// The case whose document asked for it.
    pub case_id: Option<CaseId>,
    /// The id of the export's row that asked for it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub erp_id: Option<SupplierId>,
    /// As the audit log names the actor.
    pub requested_by: String,
    pub requested_at: Timestamp,
    /// The numbers that were on file before the request. A fraudster swaps the number first.
    pub phones_on_file: Vec<String>,
    /// Those that a new account may replace.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub accounts_on_file: Vec<Account>,
    /// What the caller and the second person should know, in whole sentences.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cautions: Vec<String>,
    pub callbacks: Vec<Callback>,
    pub seconding: Option<Seconding>,
    pub state: ChangeState,
    /// Who turned it down, or what made it lapse. A denial is among the callbacks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ending: Option<Stamp>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ChangeState {
    AwaitingCallback,
    AwaitingApproval,
    CoolingOff,
    Applied,
    Rejected,
    /// The facts overtook it, and nobody judged it.
    Lapsed,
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
            Self::Lapsed => "lapsed",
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
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub passkey: Option<PasskeyUse>,
}

impl Change {
    pub(crate) fn request(supplier: &Supplier, edits: Vec<Edit>, by: &str, at: Timestamp) -> Self {
        Self {
            id: random::hex::<8>().into(),
            supplier_id: supplier.id.clone(),
            supplier_name: supplier.name.clone(),
            edits,
            case_id: None,
            erp_id: None,
            requested_by: by.to_owned(),
            requested_at: at,
            phones_on_file: supplier.phones.clone(),
            accounts_on_file: supplier.accounts.clone(),
            cautions: Vec::new(),
            callbacks: Vec::new(),
            seconding: None,
            state: ChangeState::AwaitingCallback,
            ending: None,
        }
    }

    /// Those that are under way, for one supplier or for all.
    pub async fn open(reader: &mut Reader, of: Option<&SupplierId>) -> Result<Vec<Self>> {
        let listings = match of {
            Some(id) => vec![Listing::about(id)],
            None => ChangeState::OPEN.map(|state| Listing::in_state(state.name())).into(),
        };
        let mut open = Vec::new();
        for listing in listings {
            open.extend(reader.list(listing).await?.into_iter().filter(Self::is_open));
        }
        Ok(open)
    }

    /// Puts the request on record, unless one that waits asks for all of it: that one is returned.
    pub(crate) async fn file(mut self, writer: &mut Writer) -> Result<Self> {
        let earlier: Vec<Self> = writer.list(Listing::about(&self.supplier_id)).await?;
        let covers_it = |it: &&Self| it.is_open() && self.edits.iter().all(|edit| it.has(edit));
        if let Some(same) = earlier.iter().find(covers_it) {
            return Ok(same.clone());
        }
        let cautions = cautions_on(writer, &self, &earlier).await?;
        self.cautions.extend(cautions);
        self.save(writer).await?;
        let detail = json!({ "change": self.id, "edits": self.edits, "case": self.case_id });
        writer.audit(Event::new(&self.requested_by, "change.requested", &self.supplier_id, detail));
        Ok(self)
    }

    /// A digest of all that the change's card says.
    pub fn digest(&self) -> String {
        sha256(json!(self).to_string())
    }

    /// Of what it does, which is what a passkey approves. Unlike [`Self::digest`], it stays the same
    /// once the change is approved.
    pub(crate) fn substance(&self) -> String {
        sha256(json!([self.id, self.edits]).to_string())
    }

    pub fn is_open(&self) -> bool {
        ChangeState::OPEN.contains(&self.state)
    }

    /// Ends it as rejected or lapsed.
    pub(crate) async fn end(
        &mut self,
        writer: &mut Writer,
        state: ChangeState,
        stamp: Stamp,
    ) -> Result<()> {
        let action =
            if state == ChangeState::Lapsed { "change.dropped" } else { "change.rejected" };
        let detail = json!({ "change": self.id, "reason": stamp.reason });
        writer.audit(Event::new(&stamp.by, action, &self.supplier_id, detail));
        (self.state, self.ending) = (state, Some(stamp));
        self.save(writer).await
    }

    /// It may have begun or ceased to hold the payments to an account.
    pub(crate) async fn save(&self, writer: &mut Writer) -> Result<()> {
        writer.affects(Affected::Undecided(Some(self.supplier_id.clone())));
        writer.put(self).await
    }

    /// Whether a number from an independent source will do: none is on file, or this is a change of
    /// phone numbers alone, and each on file has gone unanswered.
    pub fn takes_another_number(&self) -> bool {
        let is_of_phone = |edit: &Edit| {
            matches!(edit, Edit::Add(Detail::Phone(_)) | Edit::Remove(Detail::Phone(_)))
        };
        let was_tried = |phone: &String| {
            self.callbacks.iter().any(|call| !call.lapsed && same_phone(phone, &call.number))
        };
        self.phones_on_file.is_empty()
            || self.edits.iter().all(is_of_phone) && self.phones_on_file.iter().all(was_tried)
    }

    pub(crate) fn has(&self, edit: &Edit) -> bool {
        self.edits.iter().any(|own| own.same_as(edit))
    }

    pub(crate) fn adds(&self, account: &Account) -> bool {
        self.new_accounts().any(|new| new.same_as(account))
    }

    /// Whether it is under way, and would retire this account.
    pub(crate) fn would_retire(&self, account: &Account) -> bool {
        self.is_open() && self.has(&Edit::Remove(Detail::Account(account.clone())))
    }

    pub fn merger(&self) -> Option<&Merger> {
        self.edits.iter().find_map(|edit| match edit {
            Edit::Merge(merger) => Some(merger),
            _ => None,
        })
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
