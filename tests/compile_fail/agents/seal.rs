//! Agents return findings. The host makes the dossier of them.

// E0603: struct `Draft` is not publicly re-exported
fn name(_: countersign_fleet::seal::Draft) {}
