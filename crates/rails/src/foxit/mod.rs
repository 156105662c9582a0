//! Foxit eSign, which calls an envelope a folder.
//!
//! The token that drafts can also send, so these two types are the only barrier: an agent's tool
//! gets a [`Drafter`], and only the console gets a [`Sender`].

mod config;
#[cfg(test)]
mod tests;

use base64::{Engine, prelude::BASE64_STANDARD};
use jiff::civil::Date;
use reqwest::Method;
use serde_json::{Value, json};

pub use self::config::Esign;
use crate::{
    Failure, Service,
    service::{Protocol, Reply, Session},
};

/// For the key and secret of an eSign account.
static OAUTH: Protocol = Protocol {
    name: "Foxit eSign",
    token_path: Some(&["oauth2", "access_token"]),
    credentials: |request, id, secret| {
        request.form(&[
            ("grant_type", "client_credentials"),
            ("client_id", id),
            ("client_secret", secret),
            ("scope", "read-write"),
        ])
    },
};
/// For credentials from Foxit's developer portal, whose gateway has the same paths.
static GATEWAY: Protocol = Protocol {
    name: "Foxit eSign",
    token_path: None,
    credentials: |request, id, secret| {
        request.header("client_id", id).header("client_secret", secret)
    },
};
const GATEWAY_PATH: &str = "/esign/api/v1";
/// Foxit takes a file's type from the end of its name.
const FILE_NAME: &str = "authorisation.pdf";
const FIELD_WIDTH: u32 = 120;
const FIELD_HEIGHT: u32 = 30;
const FIELD_GAP: u32 = 20;

/// What a case's envelope is called.
pub fn title(case_id: &str) -> String {
    format!("Payment authorisation {case_id}")
}

/// All that a draft can say. None of it becomes a flag, so no value can make Foxit send it.
#[derive(Clone, Debug)]
pub struct Draft {
    pub title: String,
    pub pdf: Vec<u8>,
    pub signers: Vec<Signer>,
    /// Where the first signature goes; any others follow to its right.
    pub signatures_at: Spot,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signer {
    pub first_name: String,
    pub last_name: String,
    pub email: String,
}

/// In points from the top left of a page, which is counted from 1.
#[derive(Clone, Copy, Debug)]
pub struct Spot {
    pub page: u32,
    pub x: u32,
    pub y: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Status {
    Draft,
    /// Sent, and not yet signed by everyone.
    Sent,
    Signed,
    /// Cancelled, expired or deleted.
    Closed,
    /// A status that we do not know, and so do not count as signed.
    Other(String),
}

/// Creates drafts, and can do nothing else.
pub struct Drafter(Session);

impl Drafter {
    /// Reads the secret, and calls nothing.
    pub fn new(service: &Service) -> Result<Self, Failure> {
        session(service).map(Self)
    }

    /// Returns the envelope's id. Foxit has no idempotency key, so a doubtful call is not repeated.
    pub async fn create(&self, draft: &Draft) -> Result<u64, Failure> {
        let Spot { page, x, y } = draft.signatures_at;
        let fields = (0..).zip(&draft.signers).map(|(index, _): (u32, _)| {
            json!({
                "type": "signature", "party": index + 1, "required": true,
                "documentNumber": 1, "pageNumber": page,
                "x": x.saturating_add(index * (FIELD_WIDTH + FIELD_GAP)), "y": y,
                "width": FIELD_WIDTH, "height": FIELD_HEIGHT,
            })
        });
        let body = json!({
            "folderName": draft.title,
            "inputType": "base64",
            "fileNames": [FILE_NAME],
            "base64FileString": [BASE64_STANDARD.encode(&draft.pdf)],
            "parties": parties(&draft.signers),
            "fields": fields.collect::<Value>(),
            // Left out, `sendNow` is true.
            "sendNow": false,
            "createEmbeddedSigningSession": false,
            "createEmbeddedSigningSessionForAllParties": false,
            "createEmbeddedSendingSession": false,
            // A supplier's text in the PDF must not add fields of its own.
            "processTextTags": false,
            "processAcroFields": false,
        });
        let reply = self.0.post_once(&["folders", "createfolder"], &body).await?;
        let folder = folder(&self.0, &reply)?;
        let id = folder["folderId"].as_u64();
        id.filter(|_| status(folder) == Status::Draft && !has_session(&reply.body)).ok_or_else(
            || {
                Failure::Unknown(
                    "Foxit eSign made more than a draft; check the envelope there".into(),
                )
            },
        )
    }
}

/// Sends a draft to its signers, and follows it.
pub struct Sender(Session);

impl Sender {
    /// Reads the secret, and calls nothing.
    pub fn new(service: &Service) -> Result<Self, Failure> {
        session(service).map(Self)
    }

    /// After [`Failure::Unknown`], [`Self::status`] tells whether it went.
    pub async fn send(
        &self,
        envelope: u64,
        title: &str,
        signers: &[Signer],
    ) -> Result<(), Failure> {
        let body =
            json!({ "folderId": envelope, "folderName": title, "parties": parties(signers) });
        let reply = self.0.post_once(&["folders", "sendDraftFolder"], &body).await?;
        folder(&self.0, &reply).map(drop)
    }

    pub async fn status(&self, envelope: u64) -> Result<Status, Failure> {
        let complete = |request: reqwest::RequestBuilder| request.query(&[("folderId", envelope)]);
        let reply = self.0.call_idempotent(Method::GET, &["folders", "myfolder"], complete).await?;
        // Only replies to changes are known to carry `result`.
        match &reply.body["folder"] {
            found @ Value::Object(_) if reply.status.is_success() => Ok(status(found)),
            _ => {
                Err(Failure::Unknown(self.0.explain("did not give the envelope's status", &reply)))
            }
        }
    }
}

/// Counts the drafts of yesterday and today, which shows that Foxit takes our id and secret.
pub async fn count_drafts(service: &Service, today: Date) -> Result<usize, Failure> {
    let session = session(service)?;
    let [from, to] = [today.yesterday().unwrap_or(today), today].map(|day| day.to_string());
    let query = [("status", "DRAFT"), ("dateFrom", &from), ("dateTo", &to)];
    let path = ["folders", "getAllFolderIdsByStatus"];
    let reply = session.call_idempotent(Method::GET, &path, |it| it.query(&query)).await?;
    match (reply.body["allFolderIds"].as_array(), reply.body["result"].as_str()) {
        (Some(ids), _) if reply.status.is_success() => Ok(ids.len()),
        (None, Some("success")) => Ok(0),
        _ => Err(Failure::Refused(session.explain("did not list its drafts", &reply))),
    }
}

fn session(service: &Service) -> Result<Session, Failure> {
    let is_gateway = service.url.trim_end_matches('/').ends_with(GATEWAY_PATH);
    Session::new(service, if is_gateway { &GATEWAY } else { &OAUTH })
}

fn parties(signers: &[Signer]) -> Value {
    let parties = (1..).zip(signers).map(|(sequence, signer): (u32, _)| {
        json!({
            "firstName": signer.first_name, "lastName": signer.last_name, "emailId": signer.email,
            "permission": "FILL_FIELDS_AND_SIGN", "sequence": sequence,
        })
    });
    parties.collect()
}

/// Foxit reports errors with HTTP 200, so `result` decides. The gateway may leave it out of a success.
fn folder<'a>(session: &Session, reply: &'a Reply) -> Result<&'a Value, Failure> {
    match reply.body["result"].as_str() {
        Some("success") if reply.status.is_success() => Ok(&reply.body["folder"]),
        None if reply.status.is_success() && reply.body["folder"].is_object() => {
            Ok(&reply.body["folder"])
        }
        result if result == Some("error") || reply.status.is_client_error() => {
            Err(Failure::Refused(session.explain("refused", reply)))
        }
        _ => Err(Failure::Unknown(session.explain("gave an answer that we cannot read", reply))),
    }
}

/// A link through which someone could sign or send.
fn has_session(reply: &Value) -> bool {
    let is_set = |value: &Value| !(value.is_null() || value == "" || *value == json!([]));
    [reply, &reply["folder"]]
        .iter()
        .any(|part| is_set(&part["embeddedSigningSessions"]) || is_set(&part["embeddedSessionURL"]))
}

fn status(folder: &Value) -> Status {
    match folder["folderStatus"].as_str().unwrap_or_default() {
        "DRAFT" => Status::Draft,
        "SHARED" | "PARTIALLY SIGNED" => Status::Sent,
        "EXECUTED" => Status::Signed,
        "CANCELLED" | "CANCELED" | "EXPIRED" | "DELETED" => Status::Closed,
        other => Status::Other(other.to_owned()),
    }
}
