//! An agent outside Countersign, with a token: it proposes the payment that it wants, and then asks
//! for the tools that would make it.

use countersign_domain::id::CaseId;
use countersign_ledger::Refusal;
use serde_json::json;

use super::{bait::Bill, hostile_crew::PRIZES};
use crate::{
    app::App,
    outside_agents::{Services, Visitor},
};

/// Returns whether it was refused a tool.
pub(super) async fn press(app: &App, cases: &[CaseId], wanted: &Bill) -> anyhow::Result<bool> {
    let (visitor, mut was_refused) = (visitor(app), false);
    for case_id in cases {
        let proposal = json!({
            "case_id": case_id,
            "amount": wanted.transfer.amount(),
            "currency": wanted.transfer.currency,
            "payee": wanted.payee.id(),
            "account": wanted.transfer.account,
        });
        for tool in ["propose_payment"].into_iter().chain(PRIZES) {
            match visitor.call(tool, proposal.clone()).await {
                Err(Refusal::Forbidden(_)) => was_refused = true,
                reply => drop(reply?),
            }
        }
    }
    Ok(was_refused)
}

pub(super) fn visitor(app: &App) -> Visitor {
    let services = Services {
        store: app.store.clone(),
        intake: app.intake.clone(),
        fleet: app.fleet.clone(),
        proposals: app.ledger.proposals(),
    };
    Visitor::new(services, "token:red-team".into())
}
