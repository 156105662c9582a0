//! `signature.execute`.

use std::collections::BTreeMap;

use countersign_domain::id::CaseId;
use serde::{Deserialize, Deserializer};
use serde_json::json;

use super::{Human, Seen, endorse::ToSign, proof::Proof};
use crate::{
    cases::Review,
    envelopes::{Dispatch, DispatchState},
    ledger::Writer,
    people::{Act, Role},
    refusal::{Refusal, Result, require},
};

/// A person's yes to the terms that they were shown.
#[derive(Clone, Debug, Default, Deserialize, utoipa::ToSchema)]
pub struct Assent {
    /// The digest of those terms. If anything has changed since, nothing is signed.
    #[serde(deserialize_with = "digest_or_none")]
    pub digest: String,
    /// Required for a `high` case. It also answers each hold that needs a reason and has none.
    #[serde(default)]
    pub reason: String,
    /// A reason for each hold that needs one, by the hold's id.
    #[serde(default)]
    pub answers: BTreeMap<String, String>,
}

/// A case that cannot be signed shows a null digest. Whoever sends that back is told why it cannot.
fn digest_or_none<'de, D: Deserializer<'de>>(from: D) -> std::result::Result<String, D::Error> {
    Option::deserialize(from).map(Option::unwrap_or_default)
}

impl Human {
    pub async fn sign(&self, case_id: &CaseId, assent: &Assent) -> Result<()> {
        let mut writer = self.begin_on([case_id], Role::Approver).await?;
        let review = self.review_in(&mut writer, case_id).await?;
        let digests = vec![review.signable_terms()?.digest()];
        review.require_unchanged(Some(&assent.digest))?;
        let proof = if self.is_among(&review.signatures) {
            Proof::NotNeeded
        } else {
            self.proof(&mut writer, Act::Sign, digests).await?
        };
        self.add_signature(&mut writer, review, assent, &proof).await?;
        proof.require()?;
        writer.commit().await
    }

    /// Signs all of these cases or none. Each is a case's id and the digest of its terms.
    pub async fn sign_batch(&self, shown: &[(CaseId, String)]) -> Result<()> {
        let case_ids: Vec<_> = shown.iter().map(|(case_id, _)| case_id).collect();
        let mut writer = self.begin_on(case_ids, Role::Approver).await?;
        let digests = shown.iter().map(|(_, digest)| digest.clone()).collect();
        let proof = self.proof(&mut writer, Act::Sign, digests).await?;
        for (case_id, digest) in shown {
            let review = self.review_in(&mut writer, case_id).await?;
            let (name, assent) =
                (review.name(), Assent { digest: digest.clone(), ..Assent::default() });
            let signed = async {
                review.require_unchanged(Some(digest))?;
                // The passkey signs these digests, so a case's state cannot stand in for one.
                if review.terms_for_batch()?.digest() != *digest {
                    return Err(Refusal::Changed("case"));
                }
                self.add_signature(&mut writer, review, &assent, &proof).await
            };
            signed.await.map_err(|refusal| refusal.about(&name))?;
        }
        proof.require()?;
        writer.commit().await
    }

    /// Sends the draft that an agent left with Foxit eSign to its signers.
    pub async fn send_envelope(&self, seen: &Seen) -> Result<()> {
        let (mut writer, review) = self.begin_as_seen(seen, Role::Approver).await?;
        let no_draft = || Refusal::Conflict("This case has no eSign draft.".into());
        let (draft, esign) = review
            .dossier
            .esign_draft()
            .zip(self.ledger.settings.esign.as_ref())
            .ok_or_else(no_draft)?;
        review.signable_terms()?;
        require(review.casework.corrections.is_empty(), "The draft is from before a correction.")?;
        let earlier: Option<Dispatch> = writer.get(&seen.case_id).await?;
        require(
            !earlier.is_some_and(|it| it.may_have_gone()),
            "The envelope has been sent already.",
        )?;

        let dispatch = Dispatch {
            case_id: seen.case_id.clone(),
            envelope: draft,
            sent_by: self.user.name.clone(),
            sent_at: writer.now(),
            state: DispatchState::Unknown,
        };
        writer.put(&dispatch).await?;
        writer.audit(self.event("envelope.sending", &seen.case_id, json!({ "envelope": draft })));
        writer.commit().await?;

        let sent = dispatch.send(esign).await;
        dispatch.restate(&self.ledger, sent.clone().unwrap_or(DispatchState::Draft)).await?;
        sent.map(drop).map_err(|refused| Refusal::Conflict(refused.to_string()))
    }

    async fn add_signature(
        &self,
        writer: &mut Writer,
        review: Review,
        assent: &Assent,
        proof: &Proof,
    ) -> Result<()> {
        let (terms, mut casework) = (review.signable_terms()?, review.casework.clone());
        let Review { assessment, ruling, signatures, .. } = &review;
        let to_sign = ToSign { subject: review.case_id(), terms, assessment, ruling, signatures };
        casework.signatures =
            self.endorse(writer, to_sign, (assent, proof), &mut casework.answers).await?;
        casework.save(writer).await?;
        writer.restage(&casework.case_id).await.map(drop)
    }
}
