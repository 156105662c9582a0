//! What banks have said of an account. Bad news holds every payment to it until a person answers,
//! and no good news from a file lifts that hold.

use std::collections::BTreeSet;

use countersign_domain::{account::Account, digest::sha256};
use countersign_store::{
    Reader, Result,
    audit::Event,
    records::{Attested, Listing},
};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::holders_of;
use crate::ledger::{Affected, Writer};

const OPEN: &str = "open";
const ID_DIGITS: usize = 24;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AccountNotice {
    pub id: String,
    pub account: Account,
    pub kind: NoticeKind,
    /// Whole sentences, which name the account.
    pub text: String,
    /// The id of the reply that brought it.
    pub reply_id: String,
    pub at: Timestamp,
    pub answer: Option<NoticeAnswer>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum NoticeKind {
    NameMatches,
    NameDiffers,
    /// It is closed or blocked, or does not exist.
    Unusable,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct NoticeAnswer {
    pub by: String,
    pub at: Timestamp,
    pub reason: String,
    /// They put the account on file themselves, as a one-approver team's configuration allows.
    pub single_approver: bool,
}

impl AccountNotice {
    /// The same words on the same `occasion` are one notice, however many files bring them.
    pub(crate) fn new(
        account: &Account,
        kind: NoticeKind,
        text: String,
        occasion: &str,
        reply_id: &str,
        at: Timestamp,
    ) -> Self {
        let id = sha256(json!([account.key(), text, occasion]).to_string())[..ID_DIGITS].to_owned();
        Self {
            id,
            account: account.clone(),
            kind,
            text,
            reply_id: reply_id.to_owned(),
            at,
            answer: None,
        }
    }

    /// Newest first.
    pub async fn about(reader: &mut Reader, account: &Account) -> Result<Vec<Self>> {
        reader.list(Listing::about(&account.key())).await
    }

    /// As [`Self::about`], with only the latest of those that say the same.
    pub async fn current(reader: &mut Reader, account: &Account) -> Result<Vec<Self>> {
        let (mut notices, mut said) = (Self::about(reader, account).await?, BTreeSet::new());
        notices.retain(|notice| said.insert(notice.text.clone()));
        Ok(notices)
    }

    pub async fn holding(reader: &mut Reader, account: &Account) -> Result<Vec<Self>> {
        reader.list(Listing { state: Some(OPEN), ..Listing::about(&account.key()) }).await
    }

    /// Of every account, newest first.
    pub async fn unanswered(reader: &mut Reader) -> Result<Vec<Self>> {
        reader.list(Listing::in_state(OPEN)).await
    }

    pub fn holds(&self) -> bool {
        self.kind != NoticeKind::NameMatches && self.answer.is_none()
    }

    /// Whether one answer serves for both.
    pub fn repeats(&self, other: &Self) -> bool {
        self.account.same_as(&other.account) && self.text == other.text
    }

    /// Stores it, logs the act under each supplier that has the account, and has their cases assessed anew.
    pub(crate) async fn save(&self, writer: &mut Writer, actor: &str, action: &str) -> Result<()> {
        writer.put(self).await?;
        for supplier in holders_of(writer, &self.account).await? {
            writer.audit(Event::new(actor, action, &supplier.id, json!(self)));
            if self.kind != NoticeKind::NameMatches {
                writer.affects(Affected::Undecided(Some(supplier.id)));
            }
        }
        Ok(())
    }
}

impl Attested for AccountNotice {
    const KIND: &'static str = "account_notice";

    fn id(&self) -> String {
        self.id.clone()
    }

    fn at(&self) -> Timestamp {
        self.at
    }

    fn subject(&self) -> String {
        self.account.key()
    }

    fn state(&self) -> &'static str {
        if self.holds() { OPEN } else { "" }
    }
}
