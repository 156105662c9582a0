//! Setting up, checking, backing up and moving an installation.
