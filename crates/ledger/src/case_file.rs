//! The auditor's download: all that is on record about one case, in one signed file that can be
//! checked offline with the public key.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, ensure};
use base64::{Engine, prelude::BASE64_STANDARD};
use countersign_domain::{
    digest::sha256,
    dossier::Dossier,
    id::{CaseId, RunId},
};
use countersign_store::{
    StoreError,
    audit::Entry,
    notary::{Keyring, PublicKey, Purpose},
    records::Listing,
};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};

use crate::{
    cases::{Casework, Review},
    ledger::Ledger,
    payments::{Payment, Run},
    people::{Act, Assertion, PasskeyUse},
    refusal::{Refusal, Result},
    suppliers::Change,
};

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Signed {
    format: u32,
    public_key: String,
    /// Over the SHA-256 of `contents`, as the file spells it.
    signature: String,
    contents: Box<RawValue>,
}

#[derive(Serialize, Deserialize)]
pub struct CaseFile {
    pub case_id: CaseId,
    pub exported_at: Timestamp,
    /// With its evidence, as it was sealed.
    dossier: Box<RawValue>,
    /// Corrections, signatures and decisions.
    pub casework: Casework,
    /// With their callbacks and second approvals.
    pub changes: Vec<Change>,
    /// The latest that stands.
    payment: Option<Payment>,
    /// Oldest first, with every instalment and those that came back.
    #[serde(default)]
    payments: Vec<Payment>,
    /// The passkey with which each of their runs was released.
    #[serde(default)]
    releases: BTreeMap<RunId, PasskeyUse>,
    /// What the passkeys that any of these name have said.
    #[serde(default)]
    assertions: Vec<Assertion>,
    /// The keys before the one that signs the file, each after the last entry that it signed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    retired_keys: Vec<(i64, String)>,
    pub audit: Vec<Entry>,
    /// The message as it arrived, in base 64.
    original: String,
}

/// An act that a passkey can make.
pub struct PasskeyAct {
    pub by: String,
    pub act: Act,
    /// `None` if it was done without one.
    pub passkey: Option<PasskeyUse>,
    digest: String,
}

impl CaseFile {
    /// Every signature, approval and release in it.
    pub fn acts(&self) -> Vec<PasskeyAct> {
        let paid_on = self.payments.iter().flat_map(|payment| &payment.signatures);
        let standing = self
            .casework
            .signatures
            .iter()
            .filter(|_| self.casework.run_id.is_none() || self.payments.is_empty());
        let signed = paid_on
            .chain(standing)
            .map(|it| (&it.signer, Act::Sign, it.passkey.as_ref(), it.terms.digest()));
        let approved = self.changes.iter().filter_map(|change| {
            change
                .seconding
                .as_ref()
                .map(|it| (&it.by, Act::ApproveChange, it.passkey.as_ref(), change.substance()))
        });
        let released = self.payments.iter().map(|it| {
            (&it.released_by, Act::Release, self.releases.get(&it.run_id), it.substance())
        });
        let acts = approved.chain(signed).chain(released);
        acts.map(|(by, act, passkey, digest)| PasskeyAct {
            by: by.clone(),
            act,
            passkey: passkey.cloned(),
            digest,
        })
        .collect()
    }
}

impl Ledger {
    pub async fn case_file(&self, case_id: &CaseId) -> Result<String> {
        let review = self.review(case_id).await?;
        let mut reader = self.read().await?;
        let audit = review.log_entries(&mut reader).await?;
        let Review { dossier, casework, changes, .. } = review;
        let arrival =
            reader.arrival(&dossier.message_id).await?.ok_or(Refusal::NotFound("message"))?;
        // The log has an entry for each run that paid the case.
        let runs = audit.iter().filter(|entry| entry.action == "run.recorded");
        let runs: BTreeSet<_> =
            runs.map(|entry| &*entry.subject).chain(casework.run_id.as_deref()).collect();
        let mut payments: Vec<Payment> = Vec::new();
        for run_id in runs {
            payments.extend(reader.list(Listing::about(run_id)).await?);
        }
        payments.sort_by_key(|payment| payment.released_at);
        payments.retain(|payment| payment.terms.case_id == *case_id);
        let payment = payments.iter().rfind(|payment| !payment.has_failed()).cloned();

        let mut releases = BTreeMap::new();
        for payment in &payments {
            let run = Run::numbered(&mut reader, &payment.run_id).await?;
            releases.extend(run.passkey.map(|passkey| (run.id, passkey)));
        }
        let mut file = CaseFile {
            case_id: dossier.id.clone(),
            exported_at: reader.now(),
            dossier: RawValue::from_string(dossier.json().to_owned()).map_err(StoreError::from)?,
            casework,
            changes,
            payment,
            payments,
            releases,
            assertions: Vec::new(),
            retired_keys: reader
                .keyring()?
                .retired
                .iter()
                .map(|(last, key)| (*last, key.to_string()))
                .collect(),
            audit,
            original: BASE64_STANDARD.encode(&arrival.original),
        };
        for used in file.acts().into_iter().filter_map(|act| act.passkey) {
            file.assertions.extend(reader.get::<Assertion>(&used.assertion).await?);
        }

        let keys = &self.keys;
        let sign = || {
            let contents = to_raw_value(&file)?;
            let signature = keys.sign(Purpose::CaseFile, &sha256(contents.get()));
            serde_json::to_string(&Signed {
                format: FORMAT,
                public_key: keys.public().to_string(),
                signature,
                contents,
            })
        };
        Ok(sign().map_err(StoreError::from)?)
    }
}

/// A case file in which every signature and digest held.
pub struct Verified {
    pub file: CaseFile,
    pub dossier: Dossier,
    pub original: Vec<u8>,
}

pub fn verify(json: &str, key: &PublicKey) -> anyhow::Result<Verified> {
    let signed: Signed = serde_json::from_str(json).context("this is not a case file")?;
    ensure!(
        signed.format == FORMAT,
        "the file is of format {}, from a later version",
        signed.format
    );
    ensure!(
        signed.public_key == key.to_string(),
        "the file names another key: {}. If `countersign audit key --all` lists that one, give it as --key",
        signed.public_key
    );
    let intact = key.signed(Purpose::CaseFile, &sha256(signed.contents.get()), &signed.signature);
    ensure!(intact, "the file has been changed since it was exported");

    let file: CaseFile = serde_json::from_str(signed.contents.get())?;
    let dossier =
        Dossier::load(file.dossier.get().to_owned()).context("the dossier was rejected")?;
    let original = BASE64_STANDARD.decode(&file.original)?;
    let retired = file.retired_keys.iter().map(|(last, key)| key.parse().map(|key| (*last, key)));
    let keys = &Keyring { current: *key, retired: retired.collect::<Result<_, _>>()? };
    file.audit.iter().try_for_each(|entry| entry.check(keys)).context("the audit log is broken")?;

    // The export's own signature says only what the store held that day. The log says what it held
    // at the time.
    let logged = |action: &str, digest: &str| {
        file.audit.iter().any(|entry| entry.action == action && entry.detail.get().contains(digest))
    };
    ensure!(
        logged("message.accepted", &sha256(&original)),
        "the original is not the one that arrived"
    );
    ensure!(
        logged("dossier.sealed", dossier.digest()),
        "the dossier is not the one that was sealed"
    );
    for signature in &file.casework.signatures {
        let holds =
            signature.is_genuine(keys) && signature.terms.dossier_digest == dossier.digest();
        ensure!(holds, "the signature of {} is not over this dossier", signature.signer);
    }
    for PasskeyAct { by, act, passkey, digest } in file.acts() {
        let is_proven = |used: &PasskeyUse| {
            file.assertions.iter().any(|it| it.proves(used, (&by, act), &digest))
        };
        ensure!(
            passkey.as_ref().is_none_or(is_proven),
            "the passkey of {by} did not sign what the file says it did"
        );
    }
    Ok(Verified { file, dossier, original })
}
