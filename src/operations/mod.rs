//! Running an installation: setting it up, examining it, and moving its store.

pub(crate) mod backup;
pub(crate) mod doctor;
pub(crate) mod init;

mod progress;
