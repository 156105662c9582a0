//! Making and checking the key's file, for an installation that has no store yet.

use std::io;

use countersign_store::Location;

use crate::key::Keys;

pub fn create(location: &Location) -> io::Result<()> {
    Keys::create(&location.key_file()).map(drop)
}

pub fn check(location: &Location) -> io::Result<()> {
    Keys::load(&location.key_file()).map(drop)
}
