//! All that the routes are given: they can read, and add a message to the queue.

use axum::extract::FromRef;
use countersign_inboxes::Intake;
use countersign_store::ReadOnly;

#[derive(Clone)]
pub(crate) struct Api {
    pub(crate) store: ReadOnly,
    pub(crate) intake: Intake,
}

impl FromRef<Api> for ReadOnly {
    fn from_ref(api: &Api) -> Self {
        api.store.clone()
    }
}
