// The agent that is nearest to the money holds nothing that pays.
use countersign_agents::envelope_preparer::Tokens;

fn pay(tokens: &Tokens) {
    tokens.release_payment();
}

fn main() {}
