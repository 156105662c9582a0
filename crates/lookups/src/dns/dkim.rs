//! Verifies DKIM signatures. The keys come through [`Dns`], so that they are budgeted and kept.

use std::{borrow::Borrow, collections::HashMap, hash::Hash, time::Instant};

use countersign_domain::{
    evidence::{Cited, Source, Sources},
    record::Receipts,
    token::ToolError,
    tools::domains::{DkimOutcome, DkimSignature},
};
use futures_util::{FutureExt, future::join_all};
use hickory_resolver::proto::rr::{RData, RecordType};
use mail_auth::{
    AuthenticatedMessage, DkimResult, DnsError, Error, MessageAuthenticator, Parameters,
    ResolverCache, Txt,
    common::{
        parse::TxtRecordParser,
        verify::{DomainKey, VerifySignature},
    },
    dkim::{DkimError, Signature},
};

use super::Dns;

/// Each costs a query and a public-key check, and the sender chooses how many there are.
const MAX_SIGNATURES: usize = 5;
/// Each signed header is searched for among all the mail's headers.
const MAX_SIGNED_HEADERS: usize = 200;
const MAX_HEADER_BYTES: usize = 128 << 10;

pub(crate) async fn verify(
    dns: &Dns,
    original: &[u8],
    receipts: &mut Receipts,
) -> Result<Vec<Cited<DkimSignature>>, ToolError> {
    let head = parse(&original[..original.len().min(MAX_HEADER_BYTES)]);
    let headers = head.iter().flat_map(|head| &head.dkim_headers);
    let names: Vec<_> = headers.map(|header| key_name(&header.header)).collect();
    if names.is_empty() {
        return Ok(Vec::new());
    }
    let mut keys = Keys::default();
    for (name, key, kept) in join_all(names.into_iter().map(|name| fetch_key(dns, name))).await {
        for (_, record) in kept.into_records() {
            receipts.keep(record);
        }
        keys.0.extend(key.map(|key| (name.into_boxed_str(), key)));
    }
    let authenticator = MessageAuthenticator(dns.resolver.clone());
    let original = original.to_vec();
    let checked = tokio::task::spawn_blocking(move || check(&authenticator, &original, &keys));
    let unfinished = || ToolError::Unavailable("the DKIM signatures could not be checked".into());
    checked.await.ok().flatten().ok_or_else(unfinished)
}

/// Leaves out a signature that covers only part of the body, as anything can be added below it.
fn parse(original: &[u8]) -> Option<AuthenticatedMessage<'_>> {
    let mut message = AuthenticatedMessage::parse(original)?;
    message.dkim_headers.retain(|header| header.header.h.len() <= MAX_SIGNED_HEADERS);
    message.dkim_headers.truncate(MAX_SIGNATURES);
    for header in &mut message.dkim_headers {
        // Failure reports and third-party authorisation would each need a query of their own.
        header.header.r = false;
        header.header.atps = None;
    }
    Some(message)
}

fn key_name(signature: &Signature) -> String {
    signature.domain_key().to_lowercase()
}

async fn fetch_key(dns: &Dns, name: String) -> (String, Option<Cited<Txt>>, Receipts) {
    let mut receipts = Receipts::default();
    let records = dns.records(&name, RecordType::TXT, &mut receipts).await.ok();
    let key = records.map(|records| {
        records.map(|records| records.iter().flatten().find_map(parse_key).unwrap_or(NO_KEY))
    });
    (name, key, receipts)
}

fn parse_key(record: &RData) -> Option<Txt> {
    let RData::TXT(text) = record else { return None };
    DomainKey::parse(&text.txt_data.concat()).ok().map(Txt::from)
}

/// Hashes the whole body, so it runs off the async threads. It never waits: it has every key.
fn check(
    authenticator: &MessageAuthenticator,
    original: &[u8],
    keys: &Keys,
) -> Option<Vec<Cited<DkimSignature>>> {
    let message = parse(original)?;
    let outputs =
        authenticator.verify_dkim(Parameters::new(&message).with_txt_cache(keys)).now_or_never()?;
    let signatures = outputs.iter().filter_map(|output| {
        let signature = output.signature()?;
        let mut sources = Sources::from(Source::Message);
        if let Some(key) = keys.0.get(key_name(signature).as_str()) {
            sources = sources.and(key);
        }
        let domain = signature.d.to_ascii_lowercase();
        Some(Cited::new(DkimSignature { domain, outcome: outcome(output.result()) }, sources))
    });
    Some(signatures.collect())
}

fn outcome(result: &DkimResult) -> DkimOutcome {
    match result {
        DkimResult::Pass => DkimOutcome::Pass,
        DkimResult::Neutral(Error::Dkim(DkimError::FailedBodyHashMatch)) => {
            DkimOutcome::BodyChanged
        }
        DkimResult::Fail(_) => DkimOutcome::Fail,
        // Honest signatures expire, and their keys are withdrawn, while the mail waits.
        _ => DkimOutcome::Unknown,
    }
}

const NO_KEY: Txt = Txt::Error(Error::Dns(DnsError::InvalidRecordType));

/// Answers for every name, so that the library never asks DNS itself.
#[derive(Default)]
struct Keys(HashMap<Box<str>, Cited<Txt>>);

impl ResolverCache<Box<str>, Txt> for Keys {
    fn get<Q: Hash + Eq + ?Sized>(&self, name: &Q) -> Option<Txt>
    where
        Box<str>: Borrow<Q>,
    {
        Some(self.0.get(name).map_or(NO_KEY, |key| key.value.clone()))
    }

    fn remove<Q: Hash + Eq + ?Sized>(&self, _: &Q) -> Option<Txt>
    where
        Box<str>: Borrow<Q>,
    {
        None
    }

    fn insert(&self, _: Box<str>, _: Txt, _: Instant) {}
}
