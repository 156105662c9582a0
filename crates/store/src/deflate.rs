//! Deflating what is stored for each case. Much of it is the same keys and sentences every time,
//! which a preset dictionary holds once for all.

use std::{
    io::Read,
    sync::{Mutex, PoisonError},
};

use flate2::{Compress, Compression, Decompress, FlushCompress, Status, bufread::ZlibDecoder};

/// Stored rows refer to a dictionary's bytes by their place, so one is never edited.
pub(crate) struct Dictionary(&'static [u8]);

pub(crate) const DOSSIER: Dictionary = Dictionary(include_bytes!("../dictionaries/dossier.txt"));
pub(crate) const CALLS: Dictionary = Dictionary(include_bytes!("../dictionaries/calls.txt"));
pub(crate) const READING: Dictionary = Dictionary(include_bytes!("../dictionaries/reading.txt"));

const ZLIB_HEADER: bool = false;

/// To make a stream's tables anew would add nearly half to the time.
static IDLE_STREAMS: Mutex<Vec<Compress>> = Mutex::new(Vec::new());

impl Dictionary {
    pub(crate) fn deflate(&self, bytes: &[u8]) -> Vec<u8> {
        let idle = || IDLE_STREAMS.lock().unwrap_or_else(PoisonError::into_inner);
        let used = idle().pop();
        let mut stream = used.unwrap_or_else(|| Compress::new(Compression::new(7), ZLIB_HEADER));
        stream.reset();
        stream.set_dictionary(self.0).expect("a stream that was reset takes a dictionary");
        // At worst a byte takes nine bits.
        let mut deflated = Vec::with_capacity(bytes.len() + bytes.len() / 8 + 64);
        let status = stream.compress_vec(bytes, &mut deflated, FlushCompress::Finish);
        assert!(matches!(status, Ok(Status::StreamEnd)), "any bytes can be deflated");
        idle().push(stream);
        deflated.shrink_to_fit();
        deflated
    }

    /// `None` if it is damaged, or longer than `most_bytes`.
    pub(crate) fn inflate(&self, deflated: &[u8], most_bytes: usize) -> Option<Vec<u8>> {
        let mut stream = Decompress::new(ZLIB_HEADER);
        stream.set_dictionary(self.0).ok()?;
        let mut bytes = Vec::new();
        let mut decoder = ZlibDecoder::new_with_decompress(deflated, stream);
        decoder.by_ref().take(most_bytes as u64 + 1).read_to_end(&mut bytes).ok()?;
        let is_whole = bytes.len() <= most_bytes && decoder.into_inner().is_empty();
        is_whole.then_some(bytes)
    }
}

#[cfg(test)]
mod tests {
    use countersign_domain::digest::sha256;

    use super::*;

    #[test]
    fn the_dictionaries_are_those_that_stored_rows_refer_to() {
        let digests = [DOSSIER, CALLS, READING].map(|it| sha256(it.0)[..12].to_owned());
        assert_eq!(digests, ["b1a1496f8f5a", "983d691e55b0", "fe4079d79ef8"]);
    }

    #[test]
    fn only_a_whole_stream_within_the_limit_is_inflated() {
        let text = br#"{"kind":"page","document":0,"page":1,"quote":"Rechnung 7"}"#;
        let deflated = DOSSIER.deflate(text);
        assert!(deflated.len() < text.len() / 2);
        assert_eq!(DOSSIER.inflate(&deflated, text.len()).unwrap(), text);
        assert_eq!(DOSSIER.inflate(&deflated, text.len() - 1), None);
        assert_eq!(DOSSIER.inflate(&deflated[..deflated.len() - 3], text.len()), None);
        assert_eq!(DOSSIER.inflate(&[&deflated[..], b"junk"].concat(), text.len()), None);
    }

    #[test]
    fn each_text_comes_back_whatever_was_deflated_before_it() {
        let noise =
            Vec::from_iter((0..5_000).flat_map(|n| hex::decode(sha256(format!("{n}"))).unwrap()));
        for text in [&noise[..], b"", &noise[..900], &noise[..1], b"{}"] {
            for dictionary in [DOSSIER, CALLS, READING] {
                assert_eq!(
                    dictionary.inflate(&dictionary.deflate(text), text.len()).unwrap(),
                    text
                );
            }
        }
    }

    #[test]
    fn a_stream_made_without_a_dictionary_is_read_too() {
        // One last, stored block of two bytes (RFC 1951, 3.2.4).
        assert_eq!(CALLS.inflate(b"\x01\x02\x00\xfd\xff{}", 2).unwrap(), b"{}");
    }
}
