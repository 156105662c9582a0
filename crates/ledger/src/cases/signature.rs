//! A person's signature, over terms of any kind.

use countersign_domain::{digest::sha256, id::CompanyId};
use countersign_policy::Ruling;
use countersign_store::{
    Reader,
    notary::{Keyring, Notary, Purpose},
};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Assessment, Terms};
use crate::{
    ledger::Ledger,
    people::{Act, Assertion, PasskeyUse, User},
    refusal::{Result, require},
};

/// Exactly what a signer sees. A change to any of it gives another digest.
pub trait Signable: Clone + Serialize + Sync {
    /// What they are the terms of, as the log's actions name it.
    const OF: &str;

    fn digest(&self) -> String;

    fn company(&self) -> &CompanyId;
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Signature<T = Terms> {
    pub terms: T,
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

impl<T: Signable> Signature<T> {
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

    /// Whether it is genuine, and by someone who may still sign such terms.
    pub(crate) async fn stands(
        &self,
        reader: &mut Reader,
        ledger: &Ledger,
        ruling: &Ruling,
    ) -> Result<bool> {
        let signer: Option<User> = reader.get(&self.signer).await?;
        let may_sign = signer.is_some_and(|user| {
            user.stands_by(self.at, self.passkey.as_ref(), &ledger.settings.people)
                && user.acts_for(Some(self.terms.company()))
        });
        Ok(may_sign && self.is_genuine(ledger.keys.keyring()) && ruling.admits(&self.signer))
    }

    pub(crate) async fn require_borne_out(&self, reader: &mut Reader) -> Result<()> {
        let assertion = match &self.passkey {
            Some(used) => reader.get(&used.assertion).await?,
            None => None,
        };
        let why = format!(
            "The passkey of {} did not sign this payment. Tell your administrator.",
            self.signer
        );
        require(self.is_borne_out_by(assertion.as_ref()), why)
    }
}

pub(crate) fn signatures_needed(
    assessment: &Assessment,
    ruling: &Ruling,
    ledger: &Ledger,
) -> usize {
    let takes_two = assessment.is_grave() && !ledger.settings.people.single_approver;
    ruling.signatures().max(if takes_two { 2 } else { 1 })
}

pub(crate) fn require_signatures(has: usize, needs: usize) -> Result<()> {
    require(has >= needs, format!("It has {has} of the {needs} signatures that it needs."))
}
