//! What the ledger read in the original for itself, when it admitted the case's dossier.

use countersign_agents::verdict;
use countersign_domain::{
    digest::sha256,
    dossier::{Dossier, Field},
    habits::Specimen,
    id::{CaseId, CompanyId, SupplierId},
    invoice::{Discount, Instalment, PastInvoice, Settlement},
};
use countersign_store::{Reader, StoreError, records::Attested};
use jiff::{Timestamp, civil::Date};
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Letter, Says};
use crate::refusal::{Refusal, Result};

/// Its tag covers the dossier's digest, so a dossier that is changed afterwards is noticed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Reading {
    pub(crate) case_id: CaseId,
    pub(crate) dossier_digest: String,
    pub(crate) received_at: Timestamp,
    pub(crate) sender: Option<String>,
    #[serde(default)]
    pub(crate) letter: Option<Letter>,
    /// Every address outside that the mail is from or asks for replies to.
    pub(crate) outsiders: Vec<String>,
    /// A file with no mail around it, which takes a login or a token to hand in.
    pub(crate) is_bare_file: bool,
    pub(crate) bill: PastInvoice,
    pub(crate) to_pay: Option<Decimal>,
    pub(crate) net: Option<Decimal>,
    pub(crate) company: Option<CompanyId>,
    pub(crate) settlement: Option<Settlement>,
    pub(crate) due_date: Option<Date>,
    pub(crate) discount: Option<Discount>,
    pub(crate) instalments: Vec<Instalment>,
    pub(crate) payment_reference: Option<String>,
    /// What it says of the supplier's other bills, by their numbers.
    pub(crate) mentions: Vec<(String, Says)>,
    /// The other invoices that it names.
    pub(crate) names: Vec<String>,
    /// The pro forma or the deposit that asked for all of this invoice's money.
    pub(crate) advance: Option<PastInvoice>,
    /// What it would teach of its supplier, once it is signed.
    pub(crate) specimen: Option<Specimen>,
    /// When the original and the dossier were removed, for their age.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) removed_on: Option<Date>,
    /// The claims that the dossier should have made, and lacks.
    pub(crate) raised: Vec<Raised>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Raised {
    pub(crate) signal: String,
    pub(crate) text: String,
}

impl Reading {
    /// The numbers of the other bills of which it says this.
    pub(crate) fn calls(&self, what: Says) -> impl Iterator<Item = &str> {
        self.mentions.iter().filter(move |(_, says)| *says == what).map(|(it, _)| it.as_str())
    }

    /// What is owed by the agents' word alone, for a dossier that nothing will be paid on.
    pub(super) fn as_reported(dossier: &Dossier) -> Self {
        fn value<T: Clone>(field: &Option<Field<T>>) -> Option<T> {
            field.as_ref().and_then(Field::by_rule)
        }
        let fields = &dossier.fields;
        Self {
            bill: PastInvoice {
                kind: dossier.kind(),
                issue_date: value(&fields.issue_date),
                currency: value(&fields.currency),
                total: value(&fields.total),
                ..PastInvoice::default()
            },
            to_pay: fields.payable().and_then(Field::by_rule),
            company: value(&fields.company),
            settlement: verdict::settlement(value(&fields.settlement), |signal| {
                dossier.claims.iter().any(|claim| claim.signal == signal.name)
            }),
            due_date: value(&fields.due_date),
            instalments: value(&fields.instalments).unwrap_or_default(),
            ..Self::default()
        }
    }

    /// Only what it takes to know the bill if it comes again.
    pub(crate) fn bare(self, day: Date) -> Self {
        let (outsiders, raised) = (Vec::new(), Vec::new());
        Self {
            removed_on: Some(day),
            sender: None,
            letter: None,
            specimen: None,
            outsiders,
            raised,
            ..self
        }
    }

    /// The same for two copies of one document, whatever people have corrected in either.
    pub(super) fn likeness(&self, supplier_id: Option<&SupplierId>) -> String {
        let PastInvoice { number, issue_date, .. } = &self.bill;
        sha256(json!([supplier_id, number, issue_date, self.to_pay]).to_string())
    }

    /// The case's dossier, if it is the one that was admitted, and the reading.
    pub(crate) async fn with_dossier(
        reader: &mut Reader,
        case_id: &CaseId,
    ) -> Result<(Dossier, Self)> {
        let dossier = match reader.dossier(case_id).await {
            Err(StoreError::Dossier(_) | StoreError::Forged(_)) => return Err(Refusal::Tampered),
            dossier => dossier?,
        };
        let Some(dossier) = dossier else {
            let removed_on = reader.get::<Self>(case_id).await?.and_then(|it| it.removed_on);
            return Err(removed_on.map_or(Refusal::NotFound("case"), Refusal::Removed));
        };
        let admitted = |reading: &Self| reading.dossier_digest == dossier.digest();
        let reading = reader.get(case_id).await?.filter(admitted).ok_or(Refusal::Tampered)?;
        Ok((dossier, reading))
    }
}

impl Attested for Reading {
    const KIND: &'static str = "reading";
    const IS_DEFLATED: bool = true;

    fn id(&self) -> String {
        self.case_id.to_string()
    }

    fn at(&self) -> Timestamp {
        self.received_at
    }

    fn subject(&self) -> String {
        self.likeness(self.bill.supplier_id.as_ref())
    }
}
