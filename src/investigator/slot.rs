//! Keeps the messages of a batch in order.

use tokio::sync::oneshot::{self, error::TryRecvError};

/// A message's place in a batch. Of two copies of an invoice, the later one in the batch is then
/// the duplicate, however the threads are scheduled.
#[derive(Default)]
pub struct Slot {
    after: Option<oneshot::Receiver<()>>,
    /// Dropping it lets the next message go.
    _next: Option<oneshot::Sender<()>>,
    /// The mail is old, and the paid history may already hold its invoice.
    pub(super) backdated: bool,
}

impl Slot {
    pub fn in_order() -> impl Iterator<Item = Self> {
        let mut previous = None;
        std::iter::repeat_with(move || {
            let (next, done) = oneshot::channel();
            Self { after: previous.replace(done), _next: Some(next), backdated: false }
        })
    }

    pub fn backdated(self) -> Self {
        Self { backdated: true, ..self }
    }

    /// Whether no message before this one is still to be waited for.
    pub(super) fn is_next(&mut self) -> bool {
        self.after.take_if(|previous| previous.try_recv() != Err(TryRecvError::Empty));
        self.after.is_none()
    }

    /// Waits for the messages before this one. Even a message that is skipped must wait, or those
    /// behind it would overtake those in front.
    pub async fn wait(&mut self) {
        if let Some(previous) = self.after.take() {
            let _ = previous.await;
        }
    }
}
