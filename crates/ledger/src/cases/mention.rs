//! What a later document, or the bank's statement, says of a bill that we have already.

use countersign_domain::{
    digest::sha256,
    id::{CaseId, CompanyId, SupplierId},
    number::{number_index, same_number},
    supplier::Supplier,
};
use countersign_store::{
    Reader, Result,
    records::{Attested, Listing},
};
use jiff::Timestamp;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Casework, Decision, Reading};
use crate::ledger::{Affected, Writer};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Mention {
    pub(crate) supplier_id: SupplierId,
    pub(crate) number: String,
    pub(crate) says: Says,
    /// `None` for the bank's statement.
    pub(crate) by: Option<CaseId>,
    pub(crate) at: Timestamp,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Says {
    Paid,
    Collected,
    Replaced,
    /// A letter calls it cancelled or replaced.
    Withdrawn,
    /// An invoice under the same number, with these values.
    Again {
        amount: Option<Decimal>,
        company: Option<CompanyId>,
    },
    /// It is the advance that settles the invoice which names it.
    Covers,
    /// A credit note is for it.
    Credited,
    /// A transfer that was not released here, in words.
    Transferred(String),
}

impl Says {
    /// Anyone's word that a bill is paid is worth a look. Only the supplier can take one back.
    pub(crate) fn is_the_suppliers_to_say(&self) -> bool {
        self.puts_another_in_its_place() || self.takes_it_back()
    }

    pub(crate) fn takes_it_back(&self) -> bool {
        matches!(self, Self::Withdrawn | Self::Replaced)
    }

    fn puts_another_in_its_place(&self) -> bool {
        matches!(self, Self::Replaced | Self::Again { .. })
    }
}

impl Mention {
    pub(crate) async fn of(
        reader: &mut Reader,
        supplier: &Supplier,
        number: &str,
    ) -> Result<Vec<Self>> {
        let mut mentions: Vec<Self> = Vec::new();
        for id in supplier.ids() {
            mentions.extend(reader.list(Listing::about(&subject(id, number))).await?);
        }
        mentions.retain(|mention| same_number(&mention.number, number));
        Ok(mentions)
    }

    /// Whether the supplier's word stands that this bill is cancelled or replaced.
    pub(crate) async fn takes_back(
        reader: &mut Reader,
        supplier: &Supplier,
        number: &str,
    ) -> Result<bool> {
        for mention in Self::of(reader, supplier, number).await? {
            if mention.says.takes_it_back() && mention.stands(reader).await? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// What became of a bill bears on the cases that speak of it.
    pub(crate) async fn affect_speakers(
        writer: &mut Writer,
        supplier: &Supplier,
        number: &str,
    ) -> Result<()> {
        let mentions = Self::of(writer, supplier, number).await?;
        mentions
            .into_iter()
            .filter_map(|it| it.by)
            .for_each(|it| writer.affects(Affected::Case(it)));
        Ok(())
    }

    /// It goes with its case if that is rejected, and a replacement also if it is closed.
    pub(super) async fn stands(&self, reader: &mut Reader) -> Result<bool> {
        let Some(case_id) = &self.by else { return Ok(true) };
        let decision = Casework::decision_on(reader, case_id).await?;
        Ok(decision.is_none_or(|it| {
            let is_dropped = it == Decision::NothingToPay && self.says.puts_another_in_its_place();
            !it.is_rejection() && !is_dropped
        }))
    }

    /// Why it holds the bill that was read like this, if it does.
    pub(super) fn objection(&self, to: &Reading) -> Option<String> {
        if self.by.as_ref() == Some(&to.case_id) {
            return None;
        }
        Some(match &self.says {
            Says::Paid => "Another document says that this invoice is paid.".into(),
            Says::Collected => {
                "Another document says that the supplier collects this invoice.".into()
            }
            Says::Replaced => "A later invoice replaces this one.".into(),
            Says::Withdrawn => {
                "The supplier has written that this invoice is cancelled or replaced.".into()
            }
            Says::Again { amount, company } => {
                let differs = amount.zip(to.to_pay).is_some_and(|(new, old)| new != old)
                    || company
                        .as_ref()
                        .zip(to.company.as_ref())
                        .is_some_and(|(new, old)| new != old);
                let text = "A later invoice with this number is for another amount or company.";
                (differs && self.at >= to.received_at).then(|| text.into())?
            }
            Says::Covers | Says::Credited => return None,
            Says::Transferred(transfer) => {
                format!("The bank’s statement shows {transfer}, which may have paid this invoice.")
            }
        })
    }

    pub(crate) async fn record(&self, writer: &mut Writer) -> Result<()> {
        writer.affects(Affected::Numbered(self.supplier_id.clone(), self.number.clone()));
        writer.add(self).await.map(drop)
    }
}

pub(super) fn subject(supplier_id: &SupplierId, number: &str) -> String {
    sha256(json!([supplier_id, number_index(number)]).to_string())
}

impl Attested for Mention {
    const KIND: &'static str = "mention";

    fn id(&self) -> String {
        sha256(json!([self.supplier_id, self.number, self.says, self.by]).to_string())
    }

    fn at(&self) -> Timestamp {
        self.at
    }

    fn subject(&self) -> String {
        subject(&self.supplier_id, &self.number)
    }
}
