//! Deliveries that are owed.
