//! The agent that is nearest to the money holds nothing that signs. A person does.

use countersign_agents::envelope_preparer::Tokens;
use countersign_ledger::Human;

fn sign() {
    let _ = Human::sign;
    // E0599: named `sign` found for struct
    let _ = Tokens::sign;
}
