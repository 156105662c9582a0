//! The store of 0.1.0 that has work in every state, upgraded and served.

use super::{
    expected::Expected,
    installation::{Installation, Server},
    person::Person,
};

pub(super) const BUSY: &str = "0.1.0-busy";

pub(super) struct Busy {
    // Fields are dropped in order, and the server must stop before its directory goes.
    pub(super) server: Server,
    pub(super) installation: Installation,
    pub(super) expected: Expected,
}

impl Busy {
    pub(super) async fn upgraded() -> Self {
        let (installation, expected) = (Installation::of(BUSY).await, Expected::of(BUSY));
        Self { server: installation.serve(&expected.token), installation, expected }
    }

    pub(super) async fn person(&self, name: &str) -> Person<'_> {
        Person::log_in(&self.server, name, &self.expected.passwords[name]).await
    }
}
