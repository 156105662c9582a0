use std::net::SocketAddr;

use axum::routing::post;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    task::JoinHandle,
};

use super::*;

const NEVER: Duration = Duration::from_secs(100_000);
const AT_ONCE: Duration = Duration::from_millis(20);
const HALF_A_HEAD: &str = "POST / HTTP/1.1\r\nHost: a";
/// The server answers `100 Continue` once the handler waits for the body.
const HEAD: &str =
    "POST / HTTP/1.1\r\nHost: a\r\nExpect: 100-continue\r\nContent-Length: 4\r\n\r\n";

struct Echo {
    address: SocketAddr,
    stop: CancellationToken,
    serving: JoinHandle<()>,
}

impl Echo {
    async fn start(connections: usize, patience: Duration, time_to_finish: Duration) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let (address, stop) = (listener.local_addr().unwrap(), CancellationToken::new());
        let router = Router::new().route("/", post(async |body: String| body));
        let (limits, told) = (Limits { connections, patience, time_to_finish }, stop.clone());
        let serving = tokio::spawn(async move { serve(listener, router, limits, &told).await });
        Self { address, stop, serving }
    }

    async fn send(&self, text: &str) -> TcpStream {
        let mut stream = TcpStream::connect(self.address).await.unwrap();
        stream.write_all(text.as_bytes()).await.unwrap();
        stream
    }

    async fn request_in_hand(&self) -> TcpStream {
        let mut stream = self.send(HEAD).await;
        stream.read_exact(&mut [0; "HTTP/1.1 100 Continue\r\n\r\n".len()]).await.unwrap();
        stream
    }
}

/// All that the server says before it hangs up.
async fn rest_of(mut stream: TcpStream) -> String {
    let mut said = Vec::new();
    drop(stream.read_to_end(&mut said).await);
    String::from_utf8(said).unwrap()
}

#[tokio::test]
async fn a_client_that_falls_silent_is_hung_up_on() {
    let echo = Echo::start(9, AT_ONCE, NEVER).await;
    for sent in ["", HALF_A_HEAD] {
        assert_eq!(rest_of(echo.send(sent).await).await, "");
    }
    assert!(rest_of(echo.send(HEAD).await).await.contains("the client stopped sending"));
}

#[tokio::test]
async fn the_stalest_connection_makes_room_for_a_new_one() {
    let echo = Echo::start(2, NEVER, NEVER).await;
    let (idle, mut busy) = (echo.send("").await, echo.request_in_hand().await);
    let _new = echo.request_in_hand().await;
    assert_eq!(rest_of(idle).await, "");

    echo.stop.cancel();
    busy.write_all(b"kept").await.unwrap();
    assert!(rest_of(busy).await.ends_with("kept"));
}

#[tokio::test]
async fn stopping_waits_for_a_request_in_hand_and_not_for_half_a_head() {
    let echo = Echo::start(9, NEVER, NEVER).await;
    let (_half, mut whole) = (echo.send(HALF_A_HEAD).await, echo.request_in_hand().await);
    echo.stop.cancel();
    whole.write_all(b"done").await.unwrap();
    assert!(rest_of(whole).await.ends_with("done"));
    echo.serving.await.unwrap();
}

#[tokio::test]
async fn stopping_cuts_off_a_request_that_does_not_end() {
    let echo = Echo::start(9, NEVER, AT_ONCE).await;
    let endless = echo.request_in_hand().await;
    echo.stop.cancel();
    echo.serving.await.unwrap();
    assert_eq!(rest_of(endless).await, "");
}
