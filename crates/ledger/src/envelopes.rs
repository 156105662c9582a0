//! An envelope that a person has sent, followed until it is signed or closed.

use countersign_domain::id::CaseId;
use countersign_rails::{
    Failure, foxit,
    foxit::{Esign, Sender, Status},
};
use countersign_store::{
    audit::{Event, SYSTEM},
    records::{Attested, Listing},
};
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{ledger::Ledger, refusal::Result};

/// An envelope that nobody signs or cancels is not asked about for ever.
const FOLLOWED_FOR: SignedDuration = SignedDuration::from_hours(90 * 24);
const FOLLOWED: &str = "followed";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Dispatch {
    pub case_id: CaseId,
    /// Foxit's id for it.
    pub envelope: u64,
    pub sent_by: String,
    pub sent_at: Timestamp,
    pub state: DispatchState,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DispatchState {
    /// Foxit has not answered, or gives a status that we do not know.
    Unknown,
    /// It did not go, and can be sent again.
    Draft,
    Sent,
    /// By every signer.
    Signed,
    /// Cancelled, expired or deleted.
    Closed,
}

impl From<Status> for DispatchState {
    fn from(status: Status) -> Self {
        match status {
            Status::Draft => Self::Draft,
            Status::Sent => Self::Sent,
            Status::Signed => Self::Signed,
            Status::Closed => Self::Closed,
            Status::Other(_) => Self::Unknown,
        }
    }
}

impl Attested for Dispatch {
    const KIND: &'static str = "dispatch";

    fn id(&self) -> String {
        self.case_id.to_string()
    }

    fn at(&self) -> Timestamp {
        self.sent_at
    }

    fn state(&self) -> &'static str {
        match self.state {
            DispatchState::Signed | DispatchState::Closed => "",
            _ => FOLLOWED,
        }
    }
}

impl Dispatch {
    pub fn may_have_gone(&self) -> bool {
        self.state != DispatchState::Draft
    }

    /// Fails only where nothing can have been sent.
    pub(crate) async fn send(&self, esign: &Esign) -> std::result::Result<DispatchState, Failure> {
        let (sender, title) = (Sender::new(&esign.foxit)?, foxit::title(&self.case_id));
        match sender.send(self.envelope, &title, &esign.signers()).await {
            Ok(()) => Ok(DispatchState::Sent),
            Err(Failure::Unknown(_)) => Ok(DispatchState::Unknown),
            Err(refused) => Err(refused),
        }
    }

    pub(crate) async fn restate(&self, ledger: &Ledger, state: DispatchState) -> Result<()> {
        if state == self.state {
            return Ok(());
        }
        let mut writer = ledger.write().await?;
        // Another process may have got further.
        if writer.get::<Self>(&self.case_id).await?.is_some_and(|it| it.state == self.state) {
            writer.put(&Self { state, ..self.clone() }).await?;
            let detail = json!({ "envelope": self.envelope, "state": state });
            writer.audit(Event::new(SYSTEM, "envelope.updated", &self.case_id, detail));
        }
        writer.commit().await
    }
}

impl Ledger {
    /// Asks Foxit about each envelope whose outcome is not final.
    pub async fn follow_envelopes(&self) -> anyhow::Result<()> {
        let Some(esign) = &self.settings.esign else { return Ok(()) };
        let since = Some(self.clock().now() - FOLLOWED_FOR);
        let followed = Listing { since, ..Listing::in_state(FOLLOWED) };
        let dispatches: Vec<Dispatch> = self.read().await?.list(followed).await?;
        let foxit = Sender::new(&esign.foxit)?;
        for dispatch in dispatches {
            match foxit.status(dispatch.envelope).await {
                Ok(status) => dispatch.restate(self, status.into()).await?,
                Err(error) => tracing::warn!("could not ask about an envelope: {error}"),
            }
        }
        Ok(())
    }
}
