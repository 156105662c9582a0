//! What a person signs to have a supplier's invoice paid.

use countersign_domain::{
    account::Account,
    digest::sha256,
    id::{CaseId, CompanyId, SupplierId},
    money::Money,
};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Signable;
use crate::payables::Debt;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Terms {
    pub case_id: CaseId,
    pub dossier_digest: String,
    /// Whose account it leaves. Terms that version 1 signed have none.
    #[serde(default = "CompanyId::main", skip_serializing_if = "CompanyId::is_main")]
    pub company: CompanyId,
    pub supplier_id: SupplierId,
    pub payee: String,
    pub account: Account,
    /// The next instalment, where there are instalments. Credits and a discount may come off it.
    #[serde(flatten)]
    pub money: Money,
    pub invoice_number: String,
    pub payment_reference: Option<String>,
    pub policy_version: u32,
    /// The digest of the assessment. Terms that version 1 signed have none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub assessment: Option<String>,
}

impl Terms {
    /// Of a JSON array in this order, so that it does not depend on how the struct is laid out.
    pub fn digest(&self) -> String {
        let mut terms = json!([
            self.case_id,
            self.dossier_digest,
            self.supplier_id,
            self.payee,
            self.account,
            self.money.amount,
            self.money.currency,
            self.invoice_number,
            self.payment_reference,
            self.policy_version,
        ]);
        if let Some(terms) = terms.as_array_mut() {
            terms.extend(self.assessment.iter().map(|digest| json!(digest)));
            terms.extend((!self.company.is_main()).then(|| json!({ "company": self.company })));
        }
        sha256(terms.to_string())
    }

    pub(crate) fn debt(&self) -> Debt {
        let Self { case_id, supplier_id, invoice_number: number, money, .. } = self.clone();
        Debt { case_id, supplier_id, number, money }
    }
}

impl Signable for Terms {
    const OF: &str = "case";

    fn digest(&self) -> String {
        self.digest()
    }

    fn company(&self) -> &CompanyId {
        &self.company
    }
}
