//! The agent that is nearest to the money holds nothing that pays. A person does.

use countersign_agents::envelope_preparer::Tokens;
use countersign_ledger::Human;

fn pay() {
    let _ = Human::release;
    // E0599: named `release` found for struct
    let _ = Tokens::release;
}
