// An agent cannot name the human handle, and no capability stands for signing.
use countersign::human::Human;
use countersign_domain::capability::Capability;

fn main() {
    let _ = Capability::SignatureExecute;
}
