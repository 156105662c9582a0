//! What a pool and its children say to each other: frames that begin with their length.

use std::io::{self, BufRead, Read, Write};

use countersign_domain::message::Message;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::Confinement;
use crate::{RenderError, limits};

/// A child's frames begin after this line. Whatever its program printed first is passed over.
pub(super) const GREETING: &[u8] = b"countersign reader\n";
const LONGEST_PREAMBLE: u64 = 4 << 10;
const USUAL_FRAME: u64 = 4 << 20;
const LONGEST_FRAME: u64 = limits::MEMORY_BYTES / 4;

/// Sent with the original as its payload.
#[derive(Serialize, Deserialize)]
pub(super) enum Request {
    Read,
    Render { sha256: String, page: u32 },
    Attachment { sha256: String },
}

#[derive(Serialize, Deserialize)]
pub(super) enum Reply {
    Ready(Confinement),
    /// The answer will take one run of OCR longer.
    Recognising,
    Message(Message),
    /// The payload is the answer.
    Bytes,
    Refused(RenderError),
}

pub(super) fn send(
    output: &mut impl Write,
    value: &impl Serialize,
    payload: &[u8],
) -> io::Result<()> {
    let value = postcard::to_extend(value, Vec::new()).map_err(io::Error::other)?;
    let lengths = [value.len(), payload.len()].map(|length| (length as u64).to_le_bytes());
    output.write_all(&[lengths.as_flattened(), &value].concat())?;
    output.write_all(payload)?;
    output.flush()
}

pub(super) fn receive<T: DeserializeOwned>(input: &mut impl Read) -> io::Result<(T, Vec<u8>)> {
    let mut lengths = [[0; 8]; 2];
    input.read_exact(lengths.as_flattened_mut())?;
    let [value, payload] = lengths.map(u64::from_le_bytes);
    let value = postcard::from_bytes(&frame(input, value)?).map_err(io::Error::other)?;
    Ok((value, frame(input, payload)?))
}

/// Past the usual, memory is taken as the bytes come, and not on the word of a child that a file
/// may have taken over.
fn frame(input: &mut impl Read, length: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(length.min(USUAL_FRAME) as usize);
    if length > LONGEST_FRAME || input.take(length).read_to_end(&mut bytes)? as u64 != length {
        return Err(io::ErrorKind::InvalidData.into());
    }
    Ok(bytes)
}

pub(super) fn await_greeting(input: &mut impl BufRead) -> io::Result<()> {
    let (mut preamble, mut said) = (input.take(LONGEST_PREAMBLE), Vec::new());
    while !said.ends_with(GREETING) {
        if preamble.read_until(b'\n', &mut said)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
    }
    Ok(())
}
