//! `countersign serve` and its workers, each in a process of its own.

use std::{net::SocketAddr, process::Stdio, time::Duration};

use anyhow::{Context, ensure};
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    net::TcpStream,
    process::{Child, Command},
    time::timeout,
};

use crate::{client::Client, installation::Installation, program};

pub(crate) const ANY_PORT: &str = "127.0.0.1:0";
/// As long as the systemd unit waits.
const TIME_TO_STOP: Duration = Duration::from_secs(90);

/// Dropping it kills them.
pub(crate) struct Servers<'a> {
    pub(crate) installation: &'a Installation,
    pub(crate) client: Client,
    server: Child,
    workers: Vec<Child>,
    idle: Vec<TcpStream>,
}

impl<'a> Servers<'a> {
    /// With no workers, the server investigates.
    pub(crate) async fn start(
        installation: &'a Installation,
        workers: usize,
    ) -> anyhow::Result<Self> {
        let (server, address) = serve(installation, ANY_PORT, workers == 0).await?;
        let client = Client::new(address, &installation.token)?;
        let mut servers =
            Self { installation, client, server, workers: Vec::new(), idle: Vec::new() };
        for _ in 0..workers {
            servers.add_worker().await?;
        }
        Ok(servers)
    }

    pub(crate) fn has_workers(&self) -> bool {
        !self.workers.is_empty()
    }

    /// Kills it with no warning, and starts another at its address.
    pub(crate) async fn replace_server(&mut self) -> anyhow::Result<()> {
        self.server.kill().await?;
        self.start_again().await
    }

    /// Sends SIGTERM while a request is half sent, and starts another once the server has ended.
    pub(crate) async fn restart_in_mid_request(&mut self) -> anyhow::Result<()> {
        let mut request = TcpStream::connect(self.client.address).await?;
        request.write_all(b"GET /healthz HTTP/1.1\r\nHost:").await?;
        let process = self.server.id().context("the server has ended")?;
        program::output(Command::new("sh").args(["-c", &format!("kill {process}")])).await?;
        let ended = timeout(TIME_TO_STOP, self.server.wait()).await;
        ensure!(ended.context("the server did not stop")??.success(), "the server stopped badly");
        self.start_again().await
    }

    /// Opens connections that say nothing, in place of any that were opened before.
    pub(crate) async fn leave_idle(&mut self, connections: usize) -> anyhow::Result<()> {
        self.idle.clear();
        for _ in 0..connections {
            self.idle.push(TcpStream::connect(self.client.address).await?);
        }
        Ok(())
    }

    async fn start_again(&mut self) -> anyhow::Result<()> {
        let address = self.client.address.to_string();
        (self.server, _) = serve(self.installation, &address, !self.has_workers()).await?;
        Ok(())
    }

    /// Kills the oldest with no warning, and starts another.
    pub(crate) async fn replace_worker(&mut self) -> anyhow::Result<()> {
        self.workers.remove(0).kill().await?;
        self.add_worker().await
    }

    async fn add_worker(&mut self) -> anyhow::Result<()> {
        self.workers.push(work(self.installation).await?);
        Ok(())
    }
}

pub(crate) async fn work(installation: &Installation) -> anyhow::Result<Child> {
    Ok(start(installation.command(&["worker"])).await?.0)
}

pub(crate) async fn serve(
    installation: &Installation,
    address: &str,
    investigates: bool,
) -> anyhow::Result<(Child, SocketAddr)> {
    let mut command = installation.command(&["serve", "--listen", address]);
    command.args((!investigates).then_some("--no-worker"));
    let (server, greeting) = start(command).await?;
    let (_, address) = greeting.split_once("http://").context("the server named no address")?;
    Ok((server, address.parse()?))
}

/// Returns once the process has printed its first line, which says that it is ready.
async fn start(mut command: Command) -> anyhow::Result<(Child, String)> {
    let mut process = command.stdin(Stdio::null()).stdout(Stdio::piped()).spawn()?;
    let output = process.stdout.as_mut().context("it has no output")?;
    let greeting = BufReader::new(output).lines().next_line().await?;
    Ok((process, greeting.context("a server or worker ended as it started")?))
}
