//! `signature.execute`.

use countersign_agents::signal::Level;
use serde::Deserialize;
use serde_json::json;

use super::Human;
use crate::{
    esign::{Dispatch, DispatchState},
    keys::Purpose,
    payments::{Review, Signature},
    people::{Role, User},
    refusal::{Refusal, Result, require, stated, stated_if_any},
    store::{Writer, cases::Stage},
};

/// A person's yes to the terms that they were shown.
#[derive(Clone, Debug, Deserialize, utoipa::ToSchema)]
pub struct Assent {
    /// The digest of those terms. If anything has changed since, nothing is signed.
    pub digest: String,
    /// Required for a `high` case.
    #[serde(default)]
    pub reason: String,
}

impl Human {
    pub async fn sign(&self, case_id: &str, assent: &Assent) -> Result<()> {
        let mut writer = self.begin(Role::Approver).await?;
        let review = Review::of(&mut writer, &self.app.config, case_id).await?;
        self.add_signature(&mut writer, review, assent).await?;
        Ok(writer.commit().await?)
    }

    /// Signs all of these cases or none. Each is a case's id and the digest of its terms.
    pub async fn sign_batch(&self, shown: &[(String, String)]) -> Result<()> {
        let mut writer = self.begin(Role::Approver).await?;
        for (case_id, digest) in shown {
            let review = Review::of(&mut writer, &self.app.config, case_id).await?;
            require(
                review.suits_batch(),
                format!("Case {case_id} must be signed on its own page."),
            )?;
            let assent = Assent { digest: digest.clone(), reason: String::new() };
            self.add_signature(&mut writer, review, &assent).await?;
        }
        Ok(writer.commit().await?)
    }

    /// Sends the draft that an agent left with Foxit eSign to its signers.
    pub async fn send_envelope(&self, case_id: &str) -> Result<()> {
        let mut writer = self.begin(Role::Approver).await?;
        let review = Review::of(&mut writer, &self.app.config, case_id).await?;
        let no_draft = || Refusal::Conflict("This case has no eSign draft.".into());
        let (draft, esign) = review
            .dossier
            .esign_draft()
            .zip(self.app.config.esign.as_ref())
            .ok_or_else(no_draft)?;
        review.signable_terms()?;
        require(review.casework.corrections.is_empty(), "The draft is from before a correction.")?;
        let earlier: Option<Dispatch> = writer.get(case_id).await?;
        require(
            !earlier.is_some_and(|it| it.may_have_gone()),
            "The envelope has been sent already.",
        )?;

        let dispatch = Dispatch {
            case_id: case_id.to_owned(),
            envelope: draft,
            sent_by: self.user.name.clone(),
            sent_at: writer.now(),
            state: DispatchState::Unknown,
        };
        writer.put(&dispatch).await?;
        writer.audit(self.event("envelope.sending", case_id, json!({ "envelope": draft })));
        writer.commit().await?;

        let sent = esign.send(&dispatch).await;
        dispatch.restate(&self.app.store, sent.clone().unwrap_or(DispatchState::Draft)).await?;
        sent.map(drop).map_err(|refused| Refusal::Conflict(refused.to_string()))
    }

    async fn add_signature(
        &self,
        writer: &mut Writer,
        review: Review,
        assent: &Assent,
    ) -> Result<()> {
        let terms = review.signable_terms()?.clone();
        require(
            terms.digest() == assent.digest,
            "This case has changed since you saw it. Look at it again.",
        )?;
        let earlier: Vec<_> = review.signatures.iter().map(|it| it.signer.as_str()).collect();
        // A double click signs once.
        if earlier.contains(&self.user.name.as_str()) {
            return Ok(());
        }
        let why = "A login that shares a creator with an earlier signer is not a second person.";
        let related = self.stand_apart(&User::all_named(writer, &earlier).await?, why)?;
        if !review.ruling.admits(&self.user.name) {
            return Err(Refusal::Forbidden(
                "Policy names other approvers for this payment.".into(),
            ));
        }

        let high = review.dossier.level == Level::High;
        let read_reason = if high { stated } else { stated_if_any };
        let reason = read_reason(&assent.reason, "your reason for paying")?;
        let mut signature = Signature {
            terms,
            signer: self.user.name.clone(),
            at: writer.now(),
            reason,
            single_approver: related || (high && self.app.config.people.single_approver),
            signature: String::new(),
        };
        signature.signature = writer.keys()?.sign(Purpose::Approval, &signature.digest());
        writer.audit(self.event("case.signed", &review.dossier.id, json!(signature)));

        let Review { mut casework, mut signatures, signatures_needed, .. } = review;
        signatures.push(signature);
        let stage = if signatures.len() >= signatures_needed { Stage::Signed } else { Stage::Open };
        casework.signatures = signatures;
        Ok(casework.save(writer, stage).await?)
    }
}
