//! The few IMAP commands that we send. `EXAMINE` and `BODY.PEEK` leave even a mail's flags alone.

use std::fmt::Debug;

use anyhow::{Context, anyhow, bail};
use async_imap::{
    Authenticator, Client,
    error::Error,
    imap_proto::{AttributeValue, MailboxDatum, Response, Status},
    types::Mailbox,
};
use countersign_outbound::SecretValue;
use tokio::io::{AsyncRead, AsyncWrite};

use crate::mailboxes::{PATIENCE, oauth::Tokens, reply::shortened};

pub(super) trait Stream: AsyncRead + AsyncWrite + Debug + Send + Unpin {}

impl<T: AsyncRead + AsyncWrite + Debug + Send + Unpin> Stream for T {}

pub(super) enum Login {
    Password(SecretValue),
    OAuth(Box<Tokens>),
}

pub(super) struct Session(async_imap::Session<Box<dyn Stream>>);

impl Session {
    pub(super) async fn log_in(
        stream: Box<dyn Stream>,
        username: &str,
        login: &Login,
    ) -> anyhow::Result<Self> {
        let mut client = Client::new(stream);
        in_time(client.read_response()).await?.context("the server hung up")?;
        let session = match login {
            Login::Password(password) => {
                let refused = |(why, _)| anyhow!(password.redact(&explain(why).to_string()));
                in_time(async { client.login(username, password.expose()).await.map_err(refused) })
                    .await
            }
            Login::OAuth(tokens) => {
                let token = tokens.get().await?;
                let proof = XOAuth2(format!("user={username}\x01auth=Bearer {token}\x01\x01"));
                let attempt = client.authenticate("XOAUTH2", proof);
                let session =
                    in_time(async { attempt.await.map_err(|(why, _)| explain(why)) }).await;
                if session.is_err() {
                    tokens.forget().await;
                }
                session
            }
        };
        session.map(Self).context("cannot log in")
    }

    pub(super) async fn examine(&mut self, folder: &str) -> anyhow::Result<Mailbox> {
        in_time(async { self.0.examine(folder).await.map_err(explain) }).await
    }

    /// The UIDs of the mails that match, in order.
    pub(super) async fn search(&mut self, query: &str) -> anyhow::Result<Vec<u32>> {
        let mut uids = Vec::new();
        let collect = |response: &Response<'_>| {
            if let Response::MailboxData(MailboxDatum::Search(found)) = response {
                uids.extend(found);
            }
        };
        in_time(self.run(format!("UID SEARCH {query}"), collect)).await?;
        uids.sort_unstable();
        Ok(uids)
    }

    /// The start of a section of a mail, or of all of it if `section` is empty.
    pub(super) async fn peek(
        &mut self,
        uid: u32,
        section: &str,
        most_bytes: usize,
    ) -> anyhow::Result<Option<Vec<u8>>> {
        let mut bytes = None;
        let collect = |response: &Response<'_>| {
            let Response::Fetch(_, attributes) = response else { return };
            for attribute in attributes {
                if let AttributeValue::BodySection { data: Some(data), .. } = attribute
                    && attributes.contains(&AttributeValue::Uid(uid))
                {
                    bytes = Some(data.to_vec());
                }
            }
        };
        let command = format!("UID FETCH {uid} (UID BODY.PEEK[{section}]<0.{most_bytes}>)");
        in_time(self.run(command, collect)).await?;
        Ok(bytes.filter(|bytes| !bytes.is_empty()))
    }

    /// By now all is stored, so a server that hangs up first has done no harm.
    pub(super) async fn log_out(mut self) {
        let _ = in_time(self.0.logout()).await;
    }

    /// The library's own search and fetch take a refusal, or a hang-up, for an empty answer.
    async fn run(
        &mut self,
        command: String,
        mut collect: impl FnMut(&Response<'_>),
    ) -> anyhow::Result<()> {
        let ours = self.0.run_command(command).await?;
        loop {
            // The library's own message would quote the mail that it could not parse.
            let response = self.0.read_response().await;
            let response = response.map_err(|_| anyhow!("the server's answer broke off"))?;
            match response.context("the server hung up")?.parsed() {
                Response::Done { tag, status: Status::Ok, .. } if *tag == ours => return Ok(()),
                Response::Done { information, .. }
                | Response::Data { status: Status::Bye, information, .. } => {
                    let words = shortened(information.as_deref().unwrap_or_default());
                    bail!("the server refused: {words}")
                }
                other => collect(other),
            }
        }
    }
}

/// Google's and Microsoft's SASL mechanism. A second challenge describes a refusal, and the server
/// waits for an empty answer to it.
struct XOAuth2(String);

impl Authenticator for XOAuth2 {
    type Response = String;

    fn process(&mut self, _challenge: &[u8]) -> String {
        std::mem::take(&mut self.0)
    }
}

/// The library wraps a server's words in its own notation.
fn explain(error: Error) -> anyhow::Error {
    let (Error::No(wrapped) | Error::Bad(wrapped)) = &error else { return error.into() };
    let words = wrapped.split_once("info: Some(\"").and_then(|(_, rest)| rest.strip_suffix("\")"));
    anyhow!("the server refused: {}", shortened(words.unwrap_or(wrapped)))
}

pub(super) async fn in_time<T, E: Into<anyhow::Error>>(
    command: impl Future<Output = Result<T, E>>,
) -> anyhow::Result<T> {
    let answer = tokio::time::timeout(PATIENCE, command).await;
    answer.context("the server did not answer")?.map_err(Into::into)
}
