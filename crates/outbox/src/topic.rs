//! What an entry of the audit log announces, as far as the entry alone says.

use countersign_domain::account::Account;
use countersign_store::audit::{Entry, SYSTEM};
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Topic {
    #[serde(rename = "verdict.reached")]
    VerdictReached,
    #[serde(rename = "case.rejected")]
    CaseRejected,
    #[serde(rename = "payment.released")]
    PaymentReleased,
    #[serde(rename = "payment.returned")]
    PaymentReturned,
    #[serde(rename = "account.verified")]
    AccountVerified,
    #[serde(rename = "account.retired")]
    AccountRetired,
    #[serde(rename = "account.changed_in_erp")]
    AccountChangedInErp,
    #[serde(rename = "erp.cut_off")]
    ErpCutOff,
    #[serde(rename = "inbox.stopped")]
    InboxStopped,
    // These are for people, and no webhook can ask for them.
    #[serde(skip)]
    Assigned,
    #[serde(skip)]
    GoodsAsked,
    #[serde(skip)]
    GoodsAnswered,
    #[serde(skip)]
    RequestWaits,
    #[serde(skip)]
    ChangeWaits,
    #[serde(skip)]
    ChangeDenied,
}

impl Topic {
    /// A worker may report a verdict, and nothing else.
    pub(super) fn of(entry: &Entry) -> Option<Self> {
        let of_worker = entry.actor.strip_prefix("worker/");
        let says = |key, values: &[&str]| values.iter().any(|it| entry.facts()[key] == *it);
        Some(match entry.action.as_str() {
            "dossier.sealed" if of_worker.unwrap_or(&entry.actor) == SYSTEM => Self::VerdictReached,
            _ if of_worker.is_some() => return None,
            "case.decided" if says("decision", &["rejected", "fraud"]) => Self::CaseRejected,
            "payment.released" => Self::PaymentReleased,
            "payment.updated" if says("state", &["failed"]) => Self::PaymentReturned,
            "change.applied" if !accounts_in(&entry.facts()).is_empty() => Self::AccountVerified,
            "account.retired" => Self::AccountRetired,
            "account.changed_in_erp" => Self::AccountChangedInErp,
            "erp.cut_off" => Self::ErpCutOff,
            "inbox.stopped" => Self::InboxStopped,
            "case.assigned" => Self::Assigned,
            "goods.asked" => Self::GoodsAsked,
            "goods.answered" => Self::GoodsAnswered,
            "request.made" if entry.facts()["single_approver"] != true => Self::RequestWaits,
            "change.called_back" => match entry.facts()["callback"]["outcome"].as_str()? {
                "confirmed" => Self::ChangeWaits,
                "denied" => Self::ChangeDenied,
                _ => return None,
            },
            _ => return None,
        })
    }

    /// Whether people should be told at once.
    pub(super) fn is_alarming(self, entry: &Entry) -> bool {
        matches!(
            self,
            Self::AccountChangedInErp | Self::ErpCutOff | Self::InboxStopped | Self::ChangeDenied
        ) || self == Self::VerdictReached && entry.facts()["level"] == "high"
    }
}

/// Those that a supplier gained, lost or was given in the ERP.
pub(super) fn accounts_in(detail: &Value) -> Vec<Account> {
    let each = |key| detail[key].as_array().into_iter().flatten();
    let added = each("edits").map(|edit| &edit["add"]["account"]);
    let written = added.chain(each("accounts")).chain([&detail["account"]]);
    written.filter_map(|account| account.as_str()?.parse().ok()).collect()
}
