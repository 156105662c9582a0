// Agents return findings. The dossier is the host's type.
use countersign::dossier::Dossier;

fn main() {}
