//! Running an installation: setting it up, examining it, and moving its store.

pub mod sandbox;

pub(crate) mod backup;
pub(crate) mod doctor;
pub(crate) mod init;
