//! Running an installation, and what it survives.

mod backup;
mod faults;
mod load;
mod machines;
mod online;
mod process;
mod relay;
mod sandbox;
mod setup;
