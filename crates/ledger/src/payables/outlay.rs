//! What a released proposal adds to its day's total. It settles no payable, so it has no allocation.

use countersign_domain::money::Money;
use countersign_store::records::Attested;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(crate) struct Outlay {
    pub(crate) proposal_id: String,
    pub(crate) money: Money,
    pub(crate) at: Timestamp,
}

impl Attested for Outlay {
    const KIND: &'static str = "outlay";

    fn id(&self) -> String {
        self.proposal_id.clone()
    }

    fn at(&self) -> Timestamp {
        self.at
    }
}
