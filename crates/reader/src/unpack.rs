//! Takes the wrapping off: mails and archives become a flat list of mails and files.

use std::{
    collections::VecDeque,
    io::{Cursor, Read},
};

use countersign_domain::message::{Carriage, Mail};
use sha2::{Digest, Sha256};
use zip::{ZipArchive, result::ZipError};

use crate::{
    guarded,
    kind::Kind,
    limits,
    mail::{Letter, Part},
    office, signed,
};

const IWORK_MEMBER: &str = "Index/Document.iwa";

pub(crate) struct File {
    pub name: Option<String>,
    pub bytes: Vec<u8>,
    pub sha256: String,
    pub kind: Kind,
    /// How many wrappings it was in.
    depth: usize,
}

impl File {
    /// Whether it is all that arrived.
    pub(crate) fn is_bare(&self) -> bool {
        self.depth == 0
    }
}

#[derive(Default)]
pub(crate) struct Unpacked {
    pub mails: Vec<Mail>,
    files: VecDeque<File>,
    /// Cards, and what Office files hold. They come last, so that the other documents keep the
    /// numbers by which stored dossiers name them.
    further_files: VecDeque<File>,
    digests: Vec<(String, Option<String>)>,
    parts: usize,
    unpacked_bytes: u64,
}

pub(crate) fn digest(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

impl Unpacked {
    pub(crate) fn of(original: &[u8]) -> Self {
        let mut unpacked = Self::default();
        unpacked.add(Part::File { name: None, bytes: original.to_vec() }, 0);
        unpacked
    }

    pub(crate) fn next_file(&mut self) -> Option<File> {
        self.files.pop_front().or_else(|| self.further_files.pop_front())
    }

    pub(crate) fn take(&mut self, sha256: &str) -> Option<File> {
        self.files.remove(self.files.iter().position(|file| file.sha256 == sha256)?)
    }

    /// Adds the files that turned up inside one while it was read.
    pub(crate) fn add_enclosures(&mut self, file: &File, enclosures: Vec<Vec<u8>>) {
        for bytes in enclosures {
            let part = if file.depth >= limits::NESTING {
                Part::unread(file.name.clone(), limits::too_deep())
            } else {
                let name = file.name.as_ref().map(|name| format!("a file within {name}"));
                Part::File { name, bytes }
            };
            self.add(part, file.depth + 1);
        }
    }

    pub(crate) fn add_unread_body(&mut self, why: String) {
        self.add(Part::unread_body(why), 1);
    }

    fn add(&mut self, part: Part, depth: usize) {
        self.parts += 1;
        let part = match self.parts.checked_sub(limits::ATTACHMENTS + 2) {
            None => part,
            Some(0) => Part::unread(
                None,
                format!("the message is past the limit of {} files", limits::ATTACHMENTS),
            ),
            Some(_) => return,
        };
        match part {
            Part::File { name, bytes } => {
                let kind = guarded(|| self.open(name.as_deref(), &bytes, depth))
                    .unwrap_or_else(|why| Some(Kind::Unread(why)));
                if let Some(kind) = kind {
                    self.keep(File { name, sha256: digest(&bytes), bytes, kind, depth });
                }
            }
            Part::Mail(letter) => self.add_letter(*letter, depth),
            Part::Unread { name, why } => {
                self.keep(File {
                    name,
                    sha256: digest(&[]),
                    bytes: Vec::new(),
                    kind: Kind::Unread(why),
                    depth,
                });
            }
        }
    }

    /// A file that comes twice, as a forward's attachments often do, is one document.
    fn keep(&mut self, file: File) {
        let cause = if let Kind::Unread(why) = &file.kind { Some(why.clone()) } else { None };
        let digest = (file.sha256.clone(), cause);
        if !self.digests.contains(&digest) {
            self.digests.push(digest);
            let is_card = file.kind == Kind::Card;
            if is_card { &mut self.further_files } else { &mut self.files }.push_back(file);
        }
    }

    /// Adds what a wrapper holds. For any other file, returns its kind.
    fn open(
        &mut self,
        name: Option<&str>,
        bytes: &[u8],
        depth: usize,
    ) -> Result<Option<Kind>, String> {
        match Kind::of(bytes) {
            Kind::Mail | Kind::Compound | Kind::Tnef | Kind::Zip | Kind::Signed
                if depth >= limits::NESTING =>
            {
                return Err(limits::too_deep());
            }
            Kind::Mail => self.add_letter(Letter::of_mime(bytes)?, depth),
            Kind::Compound => self.add_letter(Letter::of_msg(bytes)?, depth),
            Kind::Tnef => self.add_letter(Letter::of_tnef(bytes, depth)?, depth),
            Kind::Zip => return self.add_archive(bytes, depth),
            Kind::Signed => {
                let bytes = signed::content(bytes).ok_or("it is a damaged signed file")?;
                if !bytes.is_empty() {
                    self.add(Part::File { name: name.map(Into::into), bytes }, depth + 1);
                }
            }
            Kind::Ignored => {}
            other => return Ok(Some(other)),
        }
        Ok(None)
    }

    fn add_letter(&mut self, letter: Letter, depth: usize) {
        let (mails, parts) =
            letter.read(if depth == 0 { Carriage::Delivered } else { Carriage::Attached });
        self.mails.extend(mails);
        parts.into_iter().for_each(|part| self.add(part, depth + 1));
    }

    /// An Office file is an archive too, and its kind is returned.
    fn add_archive(&mut self, bytes: &[u8], depth: usize) -> Result<Option<Kind>, String> {
        let mut archive =
            ZipArchive::new(Cursor::new(bytes)).map_err(|_| "it is a damaged ZIP archive")?;
        if archive.index_for_name(IWORK_MEMBER).is_some() {
            return Err(Kind::OFFICE.into());
        }
        let is_office = office::MARKS.iter().any(|member| archive.index_for_name(member).is_some());
        let (mut package, files_before) = (is_office.then(Default::default), self.files.len());
        for index in 0..archive.len().min(limits::ATTACHMENTS + 1) {
            let path =
                archive.name_for_index(index).and_then(Result::ok).unwrap_or_default().into_owned();
            let name = path.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
            let part = match self.inflate(&mut archive, index) {
                Ok(bytes)
                    if bytes.is_empty()
                        || name == "Thumbs.db" && Kind::of(&bytes) == Kind::Compound =>
                {
                    continue;
                }
                Ok(bytes) => {
                    let bytes = match &mut package {
                        Some(package) => office::sort_member(package, &path, bytes),
                        None => Some(bytes),
                    };
                    let Some(bytes) = bytes else { continue };
                    Part::File { name: Some(name), bytes }
                }
                Err(why) => Part::unread(Some(name), why),
            };
            self.add(part, depth + 1);
        }
        if is_office {
            self.further_files.extend(self.files.drain(files_before..));
        }
        if archive.len() > limits::ATTACHMENTS {
            return Err(format!("it is past the limit of {} files", limits::ATTACHMENTS));
        }
        Ok(package.map(Kind::Office))
    }

    fn inflate(
        &mut self,
        archive: &mut ZipArchive<Cursor<&[u8]>>,
        index: usize,
    ) -> Result<Vec<u8>, String> {
        let member = archive.by_index(index).map_err(|error| match error {
            ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => {
                "it is locked with a password"
            }
            _ => "it is damaged, or compressed in an unusual way",
        })?;
        let too_large =
            || format!("it unpacks past the limit of {} MB", limits::UNPACKED_BYTES >> 20);
        let room = limits::UNPACKED_BYTES.saturating_sub(self.unpacked_bytes);
        let stated = member.size();
        if stated > room {
            return Err(too_large());
        }
        self.unpacked_bytes += stated;
        let mut bytes = Vec::new();
        match member.take(stated + 1).read_to_end(&mut bytes) {
            Ok(length) if length as u64 == stated => Ok(bytes),
            _ => Err("it is damaged".into()),
        }
    }
}
