//! One attempt at one job.

use std::sync::Arc;

use countersign_domain::message::Message;
use countersign_store::{ReadOnly, jobs::Job};
use tokio_util::sync::CancellationToken;

use super::{logged, places::Places, turns::Ticket};
use crate::investigator::{Investigator, Slot, Weighed};

/// A message whose job has failed this often is held unread.
const MOST_ATTEMPTS: i64 = 20;
/// So is one that was in hand this often when its process died, all but twice as the only suspect.
const MOST_INTERRUPTIONS: i64 = 8;
/// An original is in memory until its job ends.
const MOST_BYTES_IN_A_LIGHT_ONE: usize = 4 << 20;

pub(super) enum Outcome {
    Done,
    Failed,
    /// The worker was told to stop before the job's turn came.
    NotBegun,
}

pub(super) async fn attempt(
    store: ReadOnly,
    investigator: Arc<Investigator>,
    job: Job,
    ticket: Ticket,
    places: Arc<Places>,
    stop: CancellationToken,
) -> Outcome {
    let beginning = async { (ticket.turn().await, places.take().await) };
    let Some((turn, mut place)) = stop.run_until_cancelled(beginning).await else {
        return Outcome::NotBegun;
    };
    let investigation = async {
        let Some(arrival) = store.read().await?.arrival(&job.message_id).await? else {
            return Ok(Vec::new());
        };
        let message = if job.interruptions >= MOST_INTERRUPTIONS {
            tracing::warn!("message {} keeps stopping the program, and is set aside", arrival.id);
            Message::set_aside(&arrival.original)
        } else if job.attempts > MOST_ATTEMPTS {
            Message::unread(&arrival.original, "every attempt to investigate it failed")
        } else {
            investigator.parser.read_in_own_turn(&arrival.original).await
        };
        let message = Weighed::new(message);
        // A light message needs its sender's turn only to be read.
        let is_heavy = arrival.original.len() > MOST_BYTES_IN_A_LIGHT_ONE || message.is_long();
        let _turn = is_heavy.then_some(turn);
        place.shrink_to_fit(&arrival.original, &message);
        investigator.investigate(arrival, message, Slot::default()).await
    };
    logged("finish a job", investigation.await).map_or(Outcome::Failed, |_| Outcome::Done)
}
