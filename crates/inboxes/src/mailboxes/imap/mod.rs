//! Any mailbox that speaks IMAP, with a password or with OAuth.

mod session;
mod tls;

use std::path::PathBuf;

use anyhow::{Context, bail, ensure};
use countersign_outbound::{Secret, is_this_machine};
use countersign_store::{LONGEST_HEAD, messages::Channel};
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use tokio::net::TcpStream;
use tokio_rustls::{TlsConnector, rustls::pki_types::ServerName};

use self::session::{Login, Session, Stream, in_time};
use super::{
    Mailbox,
    folder::{Fetched, Folder, Source},
    oauth::{Google, Microsoft},
};

const TLS_PORT: u16 = 993;
const PLAIN_PORT: u16 = 143;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Config {
    host: String,
    port: Option<u16>,
    username: String,
    /// Exactly one of these three is given.
    password: Option<Secret>,
    microsoft: Option<Microsoft>,
    google: Option<Google>,
    #[serde(default = "super::inbox_alone")]
    folders: Vec<String>,
    #[serde(default, deserialize_with = "super::day")]
    since: Option<Date>,
    /// Goes without TLS, to a server or bridge on this machine.
    #[serde(default)]
    plain_text: bool,
    /// PEM certificates to trust in place of the system's.
    ca_file: Option<PathBuf>,
}

impl Config {
    fn login(&self) -> anyhow::Result<Login> {
        let tokens = match (&self.password, &self.microsoft, &self.google) {
            (Some(password), None, None) => {
                return password.read().map(Login::Password).context("inboxes.imap.password");
            }
            (None, Some(microsoft), None) => microsoft.tokens("inboxes.imap.microsoft")?,
            (None, None, Some(google)) => google.tokens("inboxes.imap.google")?,
            _ => bail!("inboxes.imap needs exactly one of `password`, `microsoft` and `google`"),
        };
        Ok(Login::OAuth(Box::new(tokens)))
    }
}

pub(super) struct Imap {
    config: Config,
    login: Login,
    tls: Option<(TlsConnector, ServerName<'static>)>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Position {
    /// When the server changes it, every UID means something else.
    uid_validity: u32,
    last_uid: u32,
}

impl Mailbox for Imap {
    const CHANNEL: Channel = Channel::Imap;

    fn account(&self) -> String {
        format!("{}@{}", self.config.username, self.config.host)
    }

    fn folders(&self) -> &[String] {
        &self.config.folders
    }

    fn since(&self) -> Option<Date> {
        self.config.since
    }

    async fn poll(&self, folder: &Folder) -> anyhow::Result<()> {
        let (began, mut progress) = (folder.now(), folder.progress::<Position>().await?);
        let (mut session, uid_validity) = self.open(&folder.name).await?;
        let position = progress.position.filter(|it| it.uid_validity == uid_validity);
        let last_uid = position.map_or(0, |position| position.last_uid);

        let since = progress.since.strftime("%d-%b-%Y").to_string();
        let query = format!("UID {}:* SINCE {since}", last_uid.saturating_add(1));
        let found = session.search(&query).await?;
        let mut visit =
            Visit { imap: self, folder: &folder.name, uid_validity, session: Some(session) };
        // `n:*` includes the last mail even when its UID is below n.
        for uid in found.into_iter().filter(|&uid| uid > last_uid) {
            folder.take(&mut visit, &format!("{uid_validity}/{uid}"), &mut progress).await?;
            progress.position = Some(Position { uid_validity, last_uid: uid });
            folder.save(&progress).await?;
        }
        folder.collect_withheld(&mut visit, &mut progress, began).await?;
        if let Some(session) = visit.session {
            session.log_out().await;
        }
        Ok(())
    }

    async fn count_mails(&self, folder: &str) -> anyhow::Result<u32> {
        let mut session = self.log_in().await?;
        let opened = session.examine(folder).await?;
        session.log_out().await;
        Ok(opened.exists)
    }
}

impl Imap {
    pub(super) fn new(config: &Config) -> anyhow::Result<Self> {
        let host = &config.host;
        let tls = if config.plain_text {
            ensure!(
                is_this_machine(host),
                "inboxes.imap.plain_text is only for a host on this machine"
            );
            None
        } else {
            let name = ServerName::try_from(host.clone()).context("inboxes.imap.host")?;
            Some((tls::trusting(config.ca_file.as_deref())?, name))
        };
        Ok(Self { config: config.clone(), login: config.login()?, tls })
    }

    /// A session in this folder, and the folder's UID validity.
    async fn open(&self, folder: &str) -> anyhow::Result<(Session, u32)> {
        let mut session = self.log_in().await?;
        let opened = session.examine(folder).await?;
        Ok((session, opened.uid_validity.context("the server gave no UIDVALIDITY")?))
    }

    async fn log_in(&self) -> anyhow::Result<Session> {
        let stream = in_time(self.connect()).await.context("cannot connect")?;
        Session::log_in(stream, &self.config.username, &self.login).await
    }

    async fn connect(&self) -> std::io::Result<Box<dyn Stream>> {
        let usual_port = if self.tls.is_some() { TLS_PORT } else { PLAIN_PORT };
        let address = (self.config.host.as_str(), self.config.port.unwrap_or(usual_port));
        let socket = TcpStream::connect(address).await?;
        Ok(match &self.tls {
            Some((connector, name)) => Box::new(connector.connect(name.clone(), socket).await?),
            None => Box::new(socket),
        })
    }
}

/// One poll of a folder, in which a mail's id is `UIDVALIDITY/UID`.
struct Visit<'a> {
    imap: &'a Imap,
    folder: &'a str,
    uid_validity: u32,
    /// `None` after a failure, since some servers hang up on a mail that they cannot read.
    session: Option<Session>,
}

impl Visit<'_> {
    async fn take_session(&mut self) -> anyhow::Result<Session> {
        if let Some(session) = self.session.take() {
            return Ok(session);
        }
        let (session, uid_validity) = self.imap.open(self.folder).await?;
        ensure!(uid_validity == self.uid_validity, "the server has renumbered the folder");
        Ok(session)
    }

    /// `None` for an id from before the folder was renumbered, after which it is all read again.
    fn uid(&self, id: &str) -> Option<u32> {
        id.strip_prefix(&format!("{}/", self.uid_validity))?.parse().ok()
    }
}

impl Source for Visit<'_> {
    async fn fetch(&mut self, id: &str, most_bytes: usize) -> anyhow::Result<Fetched> {
        let Some(uid) = self.uid(id) else { return Ok(Fetched::Gone) };
        let mut session = self.take_session().await?;
        let fetched = match session.peek(uid, "", most_bytes).await {
            Ok(Some(mail)) => Fetched::Mail(mail),
            Ok(None) if session.search(&format!("UID {uid}")).await?.is_empty() => Fetched::Gone,
            Ok(None) => Fetched::Withheld("the server gave it with no contents".into()),
            Err(why) => return Ok(Fetched::Withheld(why.to_string())),
        };
        self.session = Some(session);
        Ok(fetched)
    }

    async fn head(&mut self, id: &str) -> anyhow::Result<Vec<u8>> {
        let uid = self.uid(id).context("the server has renumbered the folder")?;
        let mut session = self.take_session().await?;
        let head = session.peek(uid, "HEADER.FIELDS (FROM SUBJECT)", LONGEST_HEAD).await?;
        self.session = Some(session);
        head.context("the server gave no headers")
    }
}
