//! Foxit eSign, for teams that want a signed document as well. It releases nothing.

mod dispatch;

use countersign_agents::tools::documents::Envelope;
use countersign_paper::Heading;
use countersign_rails::{
    Failure, Service,
    foxit::{Draft, Drafter, Sender, Signer, Spot},
};
use serde::Deserialize;

pub use self::dispatch::{Dispatch, DispatchState, follow_envelopes};

/// How the evidence names the service.
pub(crate) const SERVICE: &str = "Foxit eSign";
const SIGNATURES_AT: Spot = Spot { page: 1, x: 56, y: 680 };

/// The `[esign]` table.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Esign {
    foxit: Service,
    signers: Vec<Person>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Person {
    first_name: String,
    last_name: String,
    email: String,
}

/// All that an agent's token holds. [`Drafter`] has no way to send.
pub(crate) struct Drafts {
    drafter: Drafter,
    signers: Vec<Signer>,
}

impl Esign {
    pub(crate) fn drafts(&self) -> Result<Drafts, Failure> {
        Ok(Drafts { drafter: Drafter::new(&self.foxit)?, signers: self.signers() })
    }

    /// Fails only where nothing can have been sent.
    pub(crate) async fn send(&self, dispatch: &Dispatch) -> Result<DispatchState, Failure> {
        let (sender, title) = (Sender::new(&self.foxit)?, title(&dispatch.case_id));
        match sender.send(dispatch.envelope, &title, &self.signers()).await {
            Ok(()) => Ok(DispatchState::Sent),
            Err(Failure::Unknown(_)) => Ok(DispatchState::Unknown),
            Err(refused) => Err(refused),
        }
    }

    fn signers(&self) -> Vec<Signer> {
        let signer =
            |Person { first_name, last_name, email }| Signer { first_name, last_name, email };
        self.signers.iter().cloned().map(signer).collect()
    }
}

impl Drafts {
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

fn title(case_id: &str) -> String {
    format!("Payment authorisation {case_id}")
}
