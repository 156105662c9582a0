//! The limits on intake. Each refusal names its setting.

use countersign_store::tokens::Scope;
use tokio::io::AsyncReadExt;

use super::{SecretFile, assert_refused, post, status};
use crate::support::{Site, eventually};

#[tokio::test]
async fn each_token_and_provider_has_a_rate_of_its_own() {
    let secret = SecretFile::of("s3cret");
    let tables = format!(
        "[inboxes]\nrequests_per_minute = 1\nsendgrid = {{ username = 'ap', password = {secret} }}"
    );
    let site = Site::start(&tables).await;
    for _ in 0..2 {
        let token = site.token(&[Scope::Inbox]).await;
        let request = || post(&site, "/v1/inbox").bearer_auth(&token).body("a note");
        assert_eq!(status(request()).await, 202);
        assert_refused(request().send().await.unwrap(), 429, "inboxes.requests_per_minute").await;
    }
    let request = |password| {
        let request = post(&site, "/v1/inboxes/sendgrid").basic_auth("ap", Some(password));
        request.form(&[("email", "a note")])
    };
    assert_eq!([status(request("wrong")).await, status(request("s3cret")).await], [503, 200]);
    assert_refused(request("s3cret").send().await.unwrap(), 503, "requests_per_minute").await;
}

#[tokio::test]
async fn a_slow_body_is_cut_off() {
    let site = Site::start("[inboxes]\nbody_seconds = 1").await;
    let mut socket = site.unfinished_post(&site.token(&[Scope::Inbox]).await, 1).await;
    let mut reply = String::new();
    socket.read_to_string(&mut reply).await.unwrap();
    for part in ["HTTP/1.1 503", "retry-after", "inboxes.body_seconds"] {
        assert!(reply.contains(part), "{reply}");
    }
}

#[tokio::test]
async fn the_bytes_in_hand_are_bounded_and_given_back() {
    let tables = "[limits]\nmessage_megabytes = 1\n[inboxes]\nreceiving_megabytes = 1";
    let site = Site::start(tables).await;
    let token = site.token(&[Scope::Inbox]).await;
    let send = async || post(&site, "/v1/inbox").bearer_auth(&token).body("a note").send().await;
    // A note that comes first takes the room, and then it is the large request that is refused.
    let mut large = Vec::new();
    let refused = eventually(async || {
        large.push(site.unfinished_post(&token, (1 << 20) - 1).await);
        send().await.ok().filter(|reply| reply.status() != 202)
    })
    .await;
    assert_refused(refused, 503, "inboxes.receiving_megabytes").await;
    drop(large);
    eventually(async || send().await.ok().filter(|reply| reply.status() == 202)).await;
}

#[tokio::test]
async fn a_full_queue_takes_no_more() {
    let site = Site::start("[inboxes]\nbacklog = 1").await;
    site.hold_a_job().await;
    let request = post(&site, "/v1/inbox").bearer_auth(site.token(&[Scope::Inbox]).await);
    assert_refused(request.body("a note").send().await.unwrap(), 503, "inboxes.backlog").await;
}
