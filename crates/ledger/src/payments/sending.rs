//! Seeing anything through PayPal. It is on record before the first call, and every later call
//! carries the same key, so a crash at any point does it once.

use countersign_rails::{
    Failure,
    paypal::{Instruction, PayPal, Status},
};
use jiff::SignedDuration;

use super::PaymentState;

/// Longer than a first try and its retries can take. Were a second try to overlap it, a refusal of
/// the first would no longer mean that nothing was paid.
const FIRST_TRY: SignedDuration = SignedDuration::from_mins(15);
/// A first try that began later could still be going when its time is over.
const LATEST_START: SignedDuration = SignedDuration::from_mins(5);

const OVERTAKEN: &str = "PayPal has no record of it, and meanwhile someone made another at PayPal itself, so it was not sent again";

#[derive(Clone, Copy)]
pub(crate) enum Occasion {
    /// Straight after the release.
    Release,
    Later {
        is_frozen: bool,
    },
    /// Later, when someone has done at PayPal what may be the same thing.
    Overtaken,
}

impl PaymentState {
    pub fn is_unsettled(&self) -> bool {
        matches!(self, Self::Sending { .. } | Self::Pending { .. })
    }

    /// Does the next thing that is safe, `age` after the release, and returns how it then stands.
    pub(crate) async fn advanced(
        &self,
        paypal: &PayPal,
        instruction: &Instruction<'_>,
        occasion: Occasion,
        age: SignedDuration,
    ) -> Self {
        let made = match (self, occasion) {
            (Self::Pending { payout_id, .. }, _) => Ok(payout_id.clone()),
            (Self::Sending { .. }, Occasion::Release) if age < LATEST_START => {
                paypal.send(instruction).await
            }
            (Self::Sending { .. }, Occasion::Later { is_frozen }) => {
                match paypal.find(instruction).await {
                    Ok(Some(id)) => Ok(id),
                    Ok(None) if age >= FIRST_TRY && !is_frozen => {
                        paypal.send_again(instruction, age).await
                    }
                    _ => return self.clone(),
                }
            }
            (Self::Sending { .. }, Occasion::Overtaken) => match paypal.find(instruction).await {
                Ok(Some(id)) => Ok(id),
                Ok(None) if age >= FIRST_TRY => Err(Failure::Refused(OVERTAKEN.into())),
                _ => return self.clone(),
            },
            _ => return self.clone(),
        };
        match made {
            Err(Failure::Refused(why)) => Self::Failed { why },
            Err(Failure::Unknown(why)) => Self::Sending { doubt: Some(why) },
            Ok(payout_id) => match paypal.outcome(instruction, &payout_id).await {
                Ok(Status::Done) => Self::Paid { payout_id },
                Ok(Status::Failed(why)) => Self::Failed { why },
                Ok(Status::Pending(status)) => Self::Pending { payout_id, status },
                Err(_) => Self::Pending { payout_id, status: "not known yet".into() },
            },
        }
    }
}
