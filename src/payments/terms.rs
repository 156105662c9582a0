//! What a person signs, and their signature.

use countersign_agents::{account::Account, identity::number_key};
use jiff::Timestamp;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::keys::{PublicKey, Purpose, sha256};

/// Exactly what the signer sees. A change to any of it gives another digest.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Terms {
    pub case_id: String,
    pub dossier_digest: String,
    pub supplier_id: String,
    pub payee: String,
    pub account: Account,
    pub amount: Decimal,
    pub currency: String,
    pub invoice_number: String,
    pub payment_reference: Option<String>,
    pub policy_version: u32,
}

impl Terms {
    /// Of a JSON array in this order, so that it does not depend on how the struct is laid out.
    pub fn digest(&self) -> String {
        let terms = json!([
            self.case_id,
            self.dossier_digest,
            self.supplier_id,
            self.payee,
            self.account,
            self.amount,
            self.currency,
            self.invoice_number,
            self.payment_reference,
            self.policy_version,
        ]);
        sha256(terms.to_string())
    }

    /// The key under which this invoice is released once, however its number is spelt.
    pub(super) fn payable(&self) -> String {
        sha256(json!([self.supplier_id, number_key(&self.invoice_number)]).to_string())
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
    /// Ed25519, in hex, under the console's key.
    pub signature: String,
}

impl Signature {
    pub(crate) fn digest(&self) -> String {
        let Self { terms, signer, at, reason, single_approver, .. } = self;
        sha256(json!([terms.digest(), signer, at, reason, single_approver]).to_string())
    }

    pub fn is_genuine(&self, key: &PublicKey) -> bool {
        key.signed(Purpose::Approval, &self.digest(), &self.signature)
    }
}
