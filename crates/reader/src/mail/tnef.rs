//! Outlook's winmail.dat (MS-OXTNEF): a list of attributes, some of which are lists of properties.

use super::{
    Letter, Part,
    mapi::{ATTACHMENT_DATA, BODY, Properties, SHORT_FILE_NAME, SUBJECT, UNICODE},
};
use crate::{kind::Kind, limits};

/// The signature and a key.
const HEADER_BYTES: usize = 6;
const GUID_BYTES: usize = 16;

const SUBJECT_ATTRIBUTE: u16 = 0x8004;
const BODY_ATTRIBUTE: u16 = 0x800C;
const DATA_ATTRIBUTE: u16 = 0x800F;
const TITLE_ATTRIBUTE: u16 = 0x8010;
const NEW_ATTACHMENT: u16 = 0x9002;
const MESSAGE_PROPERTIES: u16 = 0x9003;
const ATTACHMENT_PROPERTIES: u16 = 0x9005;

const OBJECT: u16 = 0x000D;
const STRING: u16 = 0x001E;
const GUID: u16 = 0x0048;
const BINARY: u16 = 0x0102;
/// Double, currency, application time, 64-bit integer and system time.
const EIGHT_BYTE_TYPES: [u16; 5] = [0x0005, 0x0006, 0x0007, 0x0014, 0x0040];
const MULTIPLE: u16 = 0x1000;
const FIRST_NAMED_PROPERTY: u16 = 0x8000;

struct Input<'a>(&'a [u8]);

impl Letter {
    pub(crate) fn of_tnef(bytes: &[u8], depth: usize) -> Result<Self, String> {
        let (message, attachments) = parse(Input(bytes)).ok_or("it is a damaged winmail.dat")?;
        let parts = attachments.into_iter().map(|attachment| match attachment.into_part() {
            // An attached mail is a winmail.dat of its own.
            Part::File { name, bytes } if Kind::of(&bytes) == Kind::Tnef => {
                let inner = if depth < limits::NESTING {
                    Self::of_tnef(&bytes, depth + 1)
                } else {
                    Err(limits::too_deep())
                };
                inner.map_or_else(
                    |why| Part::unread(name, why),
                    |letter| Part::Mail(Box::new(letter)),
                )
            }
            other => other,
        });
        Ok(message.into_letter(parts.collect()))
    }
}

fn parse(mut input: Input) -> Option<(Properties, Vec<Properties>)> {
    let (mut message, mut attachments) = (Properties::default(), Vec::<Properties>::new());
    input.take(HEADER_BYTES)?;
    while !input.0.trim_ascii().is_empty() {
        let (_level, attribute, length) = (input.take(1)?, input.number()? as u16, input.number()?);
        let (data, _checksum) = (input.take(length)?, input.take(2)?);
        let set = |properties: &mut Properties, id| {
            drop(properties.0.insert(id, (STRING, data.to_vec())))
        };
        match attribute {
            SUBJECT_ATTRIBUTE => set(&mut message, SUBJECT),
            BODY_ATTRIBUTE => set(&mut message, BODY),
            MESSAGE_PROPERTIES => Input(data).properties(&mut message)?,
            NEW_ATTACHMENT if attachments.len() > limits::ATTACHMENTS => break,
            NEW_ATTACHMENT => attachments.push(Properties::default()),
            TITLE_ATTRIBUTE => set(attachments.last_mut()?, SHORT_FILE_NAME),
            DATA_ATTRIBUTE => set(attachments.last_mut()?, ATTACHMENT_DATA),
            ATTACHMENT_PROPERTIES => Input(data).properties(attachments.last_mut()?)?,
            _ => {}
        }
    }
    Some((message, attachments))
}

impl<'a> Input<'a> {
    fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        self.0.split_off(..length)
    }

    fn number(&mut self) -> Option<usize> {
        Some(u32::from_le_bytes(self.take(4)?.try_into().ok()?) as usize)
    }

    /// Bytes that are preceded by their length, and padded to a multiple of four.
    fn counted(&mut self) -> Option<&'a [u8]> {
        let length = self.number()?;
        self.take(length.next_multiple_of(4))?.get(..length)
    }

    fn properties(mut self, properties: &mut Properties) -> Option<()> {
        for _ in 0..self.number()? {
            let tag = self.number()?;
            let (id, kind, is_multiple) =
                ((tag >> 16) as u16, tag as u16 & !MULTIPLE, tag as u16 & MULTIPLE != 0);
            if id >= FIRST_NAMED_PROPERTY {
                self.take(GUID_BYTES)?;
                if self.number()? == 0 { self.take(4) } else { self.counted() }?;
            }
            let is_counted = matches!(kind, OBJECT | STRING | UNICODE | BINARY);
            for _ in 0..if is_counted || is_multiple { self.number()? } else { 1 } {
                let value = match kind {
                    OBJECT => self.counted()?.get(GUID_BYTES..),
                    _ if is_counted => self.counted(),
                    GUID => self.take(GUID_BYTES),
                    _ => self.take(if EIGHT_BYTE_TYPES.contains(&kind) { 8 } else { 4 }),
                };
                properties.0.insert(id, (kind, value?.to_vec()));
            }
        }
        Some(())
    }
}
