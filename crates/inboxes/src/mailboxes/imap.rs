//! Any other mailbox, through IMAP. `EXAMINE` and `BODY.PEEK` leave even its flags as they are.

use std::{
    fmt::Debug,
    net::IpAddr,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, anyhow, ensure};
use async_imap::{Client, Session};
use countersign_outbound::{Secret, SecretValue};
use countersign_store::messages::Channel;
use futures_util::TryStreamExt;
use jiff::civil::Date;
use rustls_platform_verifier::BuilderVerifierExt;
use serde::{Deserialize, Serialize};
use tokio::{
    io::{AsyncRead, AsyncWrite},
    net::TcpStream,
};
use tokio_rustls::{
    TlsConnector,
    rustls::{
        ClientConfig, RootCertStore,
        crypto::aws_lc_rs,
        pki_types::{CertificateDer, ServerName, pem::PemObject},
    },
};

use super::{Folder, Mailbox, PATIENCE};

const TLS_PORT: u16 = 993;
const PLAIN_PORT: u16 = 143;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Config {
    host: String,
    port: Option<u16>,
    username: String,
    password: Secret,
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

pub(super) struct Imap {
    config: Config,
    password: SecretValue,
    tls: Option<(TlsConnector, ServerName<'static>)>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Position {
    /// When the server changes it, every UID means something else.
    uid_validity: u32,
    last_uid: u32,
}

trait Stream: AsyncRead + AsyncWrite + Debug + Send + Unpin {}

impl<T: AsyncRead + AsyncWrite + Debug + Send + Unpin> Stream for T {}

impl Mailbox for Imap {
    const CHANNEL: Channel = Channel::Imap;

    fn name(&self) -> String {
        format!("{}@{}", self.config.username, self.config.host)
    }

    fn folders(&self) -> &[String] {
        &self.config.folders
    }

    fn since(&self) -> Option<Date> {
        self.config.since
    }

    async fn poll(&self, folder: &mut Folder) -> anyhow::Result<()> {
        let mut progress = folder.progress::<Position>().await?;
        let mut session = in_time(self.log_in()).await?;
        let opened = in_time(session.examine(&folder.name)).await?;
        let uid_validity = opened.uid_validity.context("the server gave no UIDVALIDITY")?;
        let position = progress.position.filter(|it| it.uid_validity == uid_validity);
        let last_uid = position.map_or(0, |position| position.last_uid);

        let since = progress.since.strftime("%d-%b-%Y").to_string();
        let query = format!("UID {}:* SINCE {since}", last_uid.saturating_add(1));
        // `n:*` includes the last mail even when its UID is below n.
        let found = in_time(session.uid_search(query)).await?;
        let mut uids: Vec<_> = found.into_iter().filter(|&uid| uid > last_uid).collect();
        uids.sort_unstable();
        for uid in uids {
            match in_time(fetch(&mut session, uid, folder.most_bytes())).await? {
                Some(mail) => folder.keep(mail).await?,
                None => folder.refused(&format!("{uid_validity}/{uid}"), "it had no body").await?,
            }
            progress.position = Some(Position { uid_validity, last_uid: uid });
            folder.save(&progress).await?;
        }
        // All is stored, so a server that hangs up first has done no harm.
        let _ = in_time(session.logout()).await;
        Ok(())
    }
}

impl Imap {
    pub(super) fn new(config: &Config) -> anyhow::Result<Self> {
        let host = &config.host;
        let tls = if config.plain_text {
            let is_local =
                host == "localhost" || host.parse().is_ok_and(|it: IpAddr| it.is_loopback());
            ensure!(is_local, "inboxes.imap.plain_text is only for a host on this machine");
            None
        } else {
            let trust = trusting(config.ca_file.as_deref())?;
            let name = ServerName::try_from(host.clone()).context("inboxes.imap.host")?;
            Some((Arc::new(trust).into(), name))
        };
        let password = config.password.read().context("inboxes.imap.password")?;
        Ok(Self { config: config.clone(), password, tls })
    }

    async fn log_in(&self) -> anyhow::Result<Session<Box<dyn Stream>>> {
        let usual_port = if self.tls.is_some() { TLS_PORT } else { PLAIN_PORT };
        let address = (self.config.host.as_str(), self.config.port.unwrap_or(usual_port));
        let socket = TcpStream::connect(address).await.context("cannot connect")?;
        let stream: Box<dyn Stream> = match &self.tls {
            Some((connector, name)) => Box::new(connector.connect(name.clone(), socket).await?),
            None => Box::new(socket),
        };
        let mut client = Client::new(stream);
        client.read_response().await?.context("the server hung up")?;
        let session = client.login(&self.config.username, self.password.expose()).await;
        session.map_err(|(why, _)| {
            anyhow!("cannot log in: {}", self.password.redact(&why.to_string()))
        })
    }
}

fn trusting(ca_file: Option<&Path>) -> anyhow::Result<ClientConfig> {
    let tls = ClientConfig::builder_with_provider(aws_lc_rs::default_provider().into());
    let tls = tls.with_safe_default_protocol_versions()?;
    let tls = match ca_file {
        Some(file) => tls.with_root_certificates(roots_in(file).context("inboxes.imap.ca_file")?),
        None => tls.with_platform_verifier()?,
    };
    Ok(tls.with_no_client_auth())
}

fn roots_in(file: &Path) -> anyhow::Result<RootCertStore> {
    let mut roots = RootCertStore::empty();
    for certificate in CertificateDer::pem_file_iter(file)? {
        roots.add(certificate?)?;
    }
    ensure!(!roots.is_empty(), "it holds no PEM certificate");
    Ok(roots)
}

async fn fetch(
    session: &mut Session<Box<dyn Stream>>,
    uid: u32,
    most_bytes: usize,
) -> anyhow::Result<Option<Vec<u8>>> {
    let query = format!("(UID BODY.PEEK[]<0.{most_bytes}>)");
    let mut replies = session.uid_fetch(uid.to_string(), query).await?;
    let mut mail = None;
    // The library's own message would quote the mail that it could not parse.
    while let Some(reply) = replies.try_next().await.map_err(|_| anyhow!("the fetch broke off"))? {
        let body = reply.body().filter(|_| reply.uid == Some(uid));
        mail = mail.or(body.map(<[u8]>::to_vec));
    }
    Ok(mail)
}

async fn in_time<T, E: Into<anyhow::Error>>(
    command: impl Future<Output = Result<T, E>>,
) -> anyhow::Result<T> {
    let answer = tokio::time::timeout(PATIENCE, command).await;
    answer.context("the server did not answer")?.map_err(Into::into)
}
