//! Takes the wrapping off: mails and archives become a flat list of mails and files.

use countersign_agents::message::{Arrival, Mail};
use sha2::{Digest, Sha256};

use crate::{kind::Kind, mail};

pub(crate) struct File {
    pub name: Option<String>,
    pub bytes: Vec<u8>,
    pub sha256: String,
    pub kind: Kind,
}

#[derive(Default)]
pub(crate) struct Unpacked {
    pub mails: Vec<Mail>,
    pub files: Vec<File>,
}

impl Unpacked {
    pub(crate) fn of(original: &[u8]) -> Self {
        let mut unpacked = Self::default();
        unpacked.add(None, original.to_vec(), Arrival::Delivered);
        unpacked
    }

    fn add(&mut self, name: Option<String>, bytes: Vec<u8>, arrival: Arrival) {
        let kind = Kind::of(&bytes);
        if kind == Kind::Mail
            && let Some((mail, parts)) = mail::read(&bytes, arrival)
        {
            self.mails.push(mail);
            parts.into_iter().for_each(|(name, bytes)| self.add(name, bytes, Arrival::Attached));
        } else {
            self.files.push(File {
                name,
                sha256: hex::encode(Sha256::digest(&bytes)),
                bytes,
                kind,
            });
        }
    }
}
