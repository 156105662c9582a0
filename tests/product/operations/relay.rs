//! A way to PostgreSQL that can be cut.

use std::net::SocketAddr;

use reqwest::Url;
use tokio::{
    io::copy_bidirectional,
    net::{TcpListener, TcpStream},
    task::{JoinHandle, JoinSet},
};

const USUAL_PORT: u16 = 5432;

pub(super) struct Relay {
    /// The database, by way of the relay.
    pub(super) url: Url,
    server: (String, u16),
    address: SocketAddr,
    carrying: JoinHandle<()>,
}

impl Relay {
    pub(super) async fn to(database: &str) -> Self {
        let mut url = Url::parse(database).unwrap();
        let server = (url.host_str().unwrap().to_owned(), url.port().unwrap_or(USUAL_PORT));
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let address = listener.local_addr().unwrap();
        url.set_ip_host(address.ip()).and_then(|()| url.set_port(Some(address.port()))).unwrap();
        Self { url, address, carrying: tokio::spawn(carry(listener, server.clone())), server }
    }

    /// Drops every connection, and refuses new ones.
    pub(super) async fn cut(&mut self) {
        self.carrying.abort();
        (&mut self.carrying).await.unwrap_err();
    }

    pub(super) async fn mend(&mut self) {
        let listener = TcpListener::bind(self.address).await.unwrap();
        self.carrying = tokio::spawn(carry(listener, self.server.clone()));
    }
}

async fn carry(listener: TcpListener, server: (String, u16)) {
    let mut connections = JoinSet::new();
    loop {
        let (mut near, _) = listener.accept().await.unwrap();
        let mut far = TcpStream::connect(server.clone()).await.unwrap();
        connections.spawn(async move { copy_bidirectional(&mut near, &mut far).await });
    }
}
