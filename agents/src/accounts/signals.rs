//! The signals that this module raises.

use crate::signal::Signal;

pub(crate) static ALL: &[&Signal] = &[];
