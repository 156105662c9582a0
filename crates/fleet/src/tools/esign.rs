//! Leaves a draft envelope with Foxit eSign.

use countersign_domain::tools::documents::Envelope;
use countersign_paper::Heading;
use countersign_rails::{
    Failure,
    foxit::{Draft, Drafter, Esign, Signer, Spot, title},
};

const SIGNATURES_AT: Spot = Spot { page: 1, x: 56, y: 680 };

/// All that an agent's token holds. [`Drafter`] has no way to send.
pub(crate) struct Drafts {
    drafter: Drafter,
    signers: Vec<Signer>,
}

impl Drafts {
    pub(crate) fn open(esign: &Esign) -> Result<Self, Failure> {
        Ok(Self { drafter: Drafter::new(&esign.foxit)?, signers: esign.signers() })
    }

    /// Returns the draft's id.
    pub(crate) async fn create(
        &self,
        heading: &Heading<'_>,
        envelope: &Envelope,
    ) -> anyhow::Result<u64> {
        let draft = Draft {
            title: title(heading.case_id),
            pdf: countersign_paper::payment_authorisation(heading, envelope)?,
            signers: self.signers.clone(),
            signatures_at: SIGNATURES_AT,
        };
        Ok(self.drafter.create(&draft).await?)
    }
}
