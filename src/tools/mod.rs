//! The I/O behind the tokens.

mod documents;
mod outside;
mod records;

use countersign_agents::{
    evidence::Receipts,
    token::{Request, ToolError},
};
use countersign_lookups::Lookups;

use crate::{esign::Drafts, fleet::Ledger, store::Store};

/// Opened once, at start-up. Only a granted token refers to them.
pub(crate) struct Resources {
    pub(crate) store: Store,
    pub(crate) lookups: Lookups,
    pub(crate) esign: Option<Drafts>,
}

/// Serves one tool for the case whose ledger is given.
pub(crate) trait Serve<R: Request> {
    /// Whether the reply depends on anything beyond the case, so that a replay needs it kept.
    const RECORDED: bool = true;

    fn serve(
        &self,
        request: &R,
        ledger: &Ledger,
        receipts: &mut Receipts,
    ) -> impl Future<Output = Reply<R>> + Send;
}

type Reply<R> = Result<<R as Request>::Reply, ToolError>;
