//! A posted form whose values need not be UTF-8.

use std::{borrow::Cow, collections::HashMap};

use axum::{
    body::Body,
    extract::{DefaultBodyLimit, FromRequest, Multipart, Request},
    http::{HeaderMap, header::CONTENT_TYPE},
};
use percent_encoding::percent_decode;

use super::{Malformed, malformed};
use crate::{aside, rebuild::File};

/// A field for each header and attachment of a mail, with room to spare.
const MOST_FIELDS: usize = 10_000;

/// Names are case-sensitive. The first of a name stands, since a provider also posts the sender's
/// headers as fields. Any more are kept for [`Form::repeats`].
#[derive(Default)]
pub struct Form {
    first: HashMap<String, File>,
    later: Vec<(String, File)>,
}

impl Form {
    pub async fn parse(headers: &HeaderMap, body: Vec<u8>) -> Result<Self, Malformed> {
        let kind = headers.get(CONTENT_TYPE).ok_or_else(|| malformed("it has no Content-Type"))?;
        if kind.as_bytes().starts_with(b"application/x-www-form-urlencoded") {
            return aside(move || Self::of_pairs(&body)).await;
        }
        let mut request = Request::new(Body::from(body));
        request.headers_mut().insert(CONTENT_TYPE, kind.clone());
        DefaultBodyLimit::disable().apply(&mut request);
        Self::of_parts(Multipart::from_request(request, &()).await.map_err(malformed)?).await
    }

    fn of_pairs(body: &[u8]) -> Result<Self, Malformed> {
        let decode = |encoded: &[u8]| {
            let words = encoded.split(|&byte| byte == b'+').collect::<Vec<_>>().join(&b' ');
            percent_decode(&words).collect::<Vec<u8>>()
        };
        let mut form = Self::default();
        for (pair, count) in body.split(|&byte| byte == b'&').zip(1..) {
            let mut halves = pair.splitn(2, |&byte| byte == b'=').map(decode);
            let key = String::from_utf8_lossy(&halves.next().unwrap_or_default()).into_owned();
            let bytes = halves.next().unwrap_or_default();
            form.add(count, key, File { name: String::new(), media_type: String::new(), bytes })?;
        }
        Ok(form)
    }

    async fn of_parts(mut parts: Multipart) -> Result<Self, Malformed> {
        let mut form = Self::default();
        for count in 1.. {
            let Some(part) = parts.next_field().await.map_err(malformed)? else { break };
            let [key, name, media_type] = [part.name(), part.file_name(), part.content_type()]
                .map(|text| text.unwrap_or_default().to_owned());
            let bytes = part.bytes().await.map_err(malformed)?.into();
            form.add(count, key, File { name, media_type, bytes })?;
        }
        Ok(form)
    }

    fn add(&mut self, count: usize, key: String, value: File) -> Result<(), Malformed> {
        if count > MOST_FIELDS {
            return Err(malformed(format!("it is past the limit of {MOST_FIELDS} fields")));
        }
        if self.has(&key) {
            self.later.push((key, value));
        } else {
            self.first.insert(key, value);
        }
        Ok(())
    }

    pub(super) fn has(&self, key: &str) -> bool {
        self.first.contains_key(key)
    }

    /// Empty for a field that is absent.
    pub(super) fn bytes(&self, key: &str) -> &[u8] {
        self.first.get(key).map_or(&[], |value| &value.bytes)
    }

    pub(super) fn text(&self, key: &str) -> Cow<'_, str> {
        String::from_utf8_lossy(self.bytes(key))
    }

    pub(super) fn take(&mut self, key: &str) -> Result<Vec<u8>, Malformed> {
        let bytes =
            self.first.remove(key).map(|value| value.bytes).filter(|bytes| !bytes.is_empty());
        bytes.ok_or_else(|| malformed(format!("it has no `{key}`")))
    }

    /// The values of this name after its first.
    pub(super) fn repeats(&mut self, key: &str) -> Vec<Vec<u8>> {
        self.later.extract_if(.., |(name, _)| name == key).map(|(_, value)| value.bytes).collect()
    }

    /// The fields that are named by this prefix and a number, in the order of those numbers.
    pub(super) fn into_files(self, prefix: &str) -> Vec<(String, File)> {
        let number = |key: &str| key.strip_prefix(prefix)?.parse::<u32>().ok();
        let mut files: Vec<_> =
            self.first.into_iter().filter(|it| number(&it.0).is_some()).collect();
        files.sort_by_cached_key(|(key, _)| (number(key), key.clone()));
        files
    }
}
