//! The entries of the audit log that other systems hear of, and the events that say so.

use countersign_domain::{account::Account, dossier::Dossier, id::CompanyId};
use countersign_store::{
    Reader, Result,
    audit::{Entry, EntryFilter},
};
use serde_json::{Value, json};

use super::topic::{Topic, accounts_in};

pub(super) struct News {
    pub(super) entry: Entry,
    pub(super) topic: Topic,
    pub(super) detail: Value,
    /// If it is about a case.
    pub(super) dossier: Option<Dossier>,
    /// Its page in the console.
    pub(super) link: Option<String>,
}

impl News {
    /// `None` unless our key signed the entry, and it announces something.
    pub(super) async fn at(
        reader: &mut Reader,
        seq: i64,
        site: Option<&str>,
    ) -> Result<Option<Self>> {
        let filter = EntryFilter { before: Some(seq.saturating_add(1)), ..Default::default() };
        let key = reader.keyring()?;
        let entry = reader.entries(&filter, 1).await?.pop();
        let entry = entry.filter(|entry| entry.seq == seq && entry.check(&key).is_ok());
        let Some((topic, entry)) = entry.as_ref().and_then(Topic::of).zip(entry) else {
            return Ok(None);
        };
        let (page, dossier) = match topic {
            Topic::AccountVerified | Topic::AccountRetired | Topic::AccountChangedInErp => {
                (vec!["suppliers", &entry.subject], None)
            }
            Topic::ErpCutOff => (vec!["connections"], None),
            Topic::InboxStopped => (vec![""], None),
            Topic::RequestWaits => (vec!["people"], None),
            Topic::ChangeWaits | Topic::ChangeDenied => (vec!["suppliers", &entry.subject], None),
            _ => match reader.dossier(&entry.subject.as_str().into()).await? {
                Some(dossier) => (vec!["cases", &entry.subject], Some(dossier)),
                None => return Ok(None),
            },
        };
        let site = site.and_then(|site| site.parse().ok());
        let link = site.map(|site| countersign_outbound::under(&site, &page).into());
        Ok(Some(Self { detail: entry.facts(), entry, topic, dossier, link }))
    }

    /// The same on every attempt and from every process.
    pub(super) fn id(&self) -> String {
        format!("msg_{}", self.entry.hash)
    }

    /// As a webhook's body. It names no whole account.
    pub(super) fn event(&self) -> Value {
        let mut data = match &self.dossier {
            Some(dossier) => self.of_case(dossier),
            None if self.topic == Topic::ErpCutOff => json!({ "company": self.entry.subject }),
            None if self.topic == Topic::InboxStopped => json!({ "inbox": self.entry.subject }),
            None => {
                let endings: Vec<_> =
                    accounts_in(&self.detail).iter().map(Account::ending).collect();
                json!({ "supplier_id": self.entry.subject, "account_endings": endings })
            }
        };
        data["url"] = json!(self.link);
        json!({ "type": self.topic, "timestamp": self.entry.at, "data": data })
    }

    fn of_case(&self, dossier: &Dossier) -> Value {
        let (detail, fields) = (&self.detail, &dossier.fields);
        let supplier_id = dossier.supplier.as_ref().map(|supplier| &supplier.id);
        let invoice_number = fields.invoice_number.as_ref().map(|it| &it.value);
        let terms = &detail["terms"];
        match self.topic {
            Topic::PaymentReleased => json!({
                "case_id": dossier.id,
                "run_id": detail["run"],
                "rail": detail["rail"],
                "supplier_id": terms["supplier_id"],
                "invoice_number": terms["invoice_number"],
                "currency": terms["currency"],
                "amount": terms["amount"],
                // Version 1 took nothing off, and logged none.
                "transferred": detail.get("transferred").unwrap_or(&terms["amount"]),
                "company": terms.get("company").unwrap_or(&json!(CompanyId::main())),
            }),
            Topic::PaymentReturned => json!({
                "case_id": dossier.id,
                "run_id": detail["run"],
                "supplier_id": terms["supplier_id"],
                "invoice_number": terms["invoice_number"],
                "currency": terms["currency"],
                "amount": terms["amount"],
            }),
            Topic::CaseRejected => json!({
                "case_id": dossier.id,
                "supplier_id": supplier_id,
                "invoice_number": invoice_number,
                "fraud": detail["decision"] == "fraud",
            }),
            _ => json!({
                "case_id": dossier.id,
                "message_id": dossier.message_id,
                "level": dossier.level,
                "signals": dossier.raising_signals(),
                "supplier_id": supplier_id,
                "invoice_number": invoice_number,
                "currency": fields.currency.as_ref().map(|it| &it.value),
                "amount": fields.payable().map(|it| it.value),
            }),
        }
    }
}
