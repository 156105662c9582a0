//! Outlook's `.msg` files (MS-OXMSG): a compound file with a stream for each property.

use std::{
    io::{self, Cursor, Read},
    path::{Path, PathBuf},
};

use cfb::CompoundFile;

use super::{Letter, Part, mapi::Properties};
use crate::{kind::Kind, limits};

/// Followed by the property's number and type, in hex.
const PROPERTY: &str = "__substg1.0_";
const ATTACHMENT: &str = "__attach_version1.0_";
const EMBEDDED_MESSAGE: &str = "__substg1.0_3701000D";
const FIXED_PROPERTIES: &str = "__properties_version1.0";

struct Msg<'a> {
    file: CompoundFile<Cursor<&'a [u8]>>,
    /// Streams can share sectors, so their sum is not bounded by the size of the file.
    room: u64,
}

impl Letter {
    pub(crate) fn of_msg(bytes: &[u8]) -> Result<Self, String> {
        let damaged = |_| "it is a damaged Outlook or Office file".to_owned();
        let mut msg = Msg {
            file: CompoundFile::open(Cursor::new(bytes)).map_err(damaged)?,
            room: limits::UNPACKED_BYTES,
        };
        let root = Path::new("/");
        if msg.is_message(root) {
            msg.letter(root, 0).map_err(damaged)
        } else {
            Err(Kind::OFFICE.into())
        }
    }
}

impl Msg<'_> {
    fn is_message(&self, storage: &Path) -> bool {
        self.file.is_stream(storage.join(FIXED_PROPERTIES))
    }

    /// The entries whose names begin so, each with the rest of its name.
    fn entries(&self, storage: &Path, prefix: &str) -> io::Result<Vec<(String, PathBuf)>> {
        let entries = self.file.read_storage(storage)?;
        Ok(entries
            .filter_map(|entry| {
                Some((entry.name().strip_prefix(prefix)?.into(), entry.path().into()))
            })
            .collect())
    }

    fn letter(&mut self, storage: &Path, depth: usize) -> io::Result<Letter> {
        let mut parts = Vec::new();
        for (_, attachment) in self.entries(storage, ATTACHMENT)? {
            let embedded = attachment.join(EMBEDDED_MESSAGE);
            parts.push(match self.is_message(&embedded) {
                true if depth >= limits::NESTING => Part::unread(None, limits::too_deep()),
                true => Part::Mail(Box::new(self.letter(&embedded, depth + 1)?)),
                false => self.properties(&attachment)?.into_part(),
            });
        }
        Ok(self.properties(storage)?.into_letter(parts))
    }

    fn properties(&mut self, storage: &Path) -> io::Result<Properties> {
        let mut properties = Properties::default();
        for (tag, path) in self.entries(storage, PROPERTY)? {
            if let Ok(tag) = u32::from_str_radix(&tag, 16)
                && self.file.is_stream(&path)
            {
                let mut stream = self.file.open_stream(&path)?;
                self.room =
                    self.room.checked_sub(stream.len()).ok_or(io::ErrorKind::FileTooLarge)?;
                let mut bytes = Vec::new();
                stream.read_to_end(&mut bytes)?;
                properties.0.insert((tag >> 16) as u16, (tag as u16, bytes));
            }
        }
        Ok(properties)
    }
}
