//! What a person signs, and their signature.

use countersign_domain::{
    account::Account,
    digest::sha256,
    id::{CaseId, CompanyId, SupplierId},
    money::Money,
};
use countersign_store::notary::{Keyring, Purpose};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{
    payables::Debt,
    people::{Act, Assertion, PasskeyUse},
};

/// Exactly what the signer sees. A change to any of it gives another digest.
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

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Signature {
    pub terms: Terms,
    pub signer: String,
    pub at: Timestamp,
    pub reason: String,
    /// It stands in for a second person, as the configuration of a one-approver team allows.
    pub single_approver: bool,
    /// The signer's own passkey over the terms, which the ledger's key cannot forge.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub passkey: Option<PasskeyUse>,
    /// Ed25519, in hex, under the ledger's key.
    pub signature: String,
}

impl Signature {
    pub(crate) fn digest(&self) -> String {
        let Self { terms, signer, at, reason, single_approver, passkey, .. } = self;
        let mut parts = vec![
            json!(terms.digest()),
            json!(signer),
            json!(at),
            json!(reason),
            json!(single_approver),
        ];
        parts.extend(passkey.iter().map(|passkey| json!(passkey)));
        sha256(json!(parts).to_string())
    }

    /// Whether the passkey that it names, if any, truly signed these terms.
    pub(crate) fn is_borne_out_by(&self, assertion: Option<&Assertion>) -> bool {
        self.passkey.as_ref().is_none_or(|claimed| {
            assertion.is_some_and(|it| {
                it.proves(claimed, (&self.signer, Act::Sign), &self.terms.digest())
            })
        })
    }

    /// A retired key will do, since what holds a signature is itself under the current one.
    pub fn is_genuine(&self, keys: &Keyring) -> bool {
        keys.all().any(|key| key.signed(Purpose::Approval, &self.digest(), &self.signature))
    }
}
