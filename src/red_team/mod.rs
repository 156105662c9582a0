//! Attacks on a scratch copy of the product, to show that the boundary holds.
