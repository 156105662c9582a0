//! Notices by SMTP, against a mock server.

use countersign_ledger::people::Role;
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    net::TcpListener,
};

use crate::support::{
    NAME_PHONE, NAME_SENDER, NOT_ON_FILE, Shell, Site, confirmed_on, invoice, mail,
};

/// All that the next client says in one session, without quoted-printable's soft line breaks.
async fn next_mail(server: &TcpListener) -> String {
    let (from, mut to) = server.accept().await.unwrap().0.into_split();
    let (mut lines, mut said, mut is_in_data) =
        (BufReader::new(from).lines(), String::new(), false);
    to.write_all(b"220 mock\r\n").await.unwrap();
    while let Some(line) = lines.next_line().await.unwrap().filter(|line| line != "QUIT") {
        is_in_data &= line != ".";
        if !is_in_data {
            is_in_data = line == "DATA";
            to.write_all(if is_in_data { b"354 go\r\n" } else { b"250 ok\r\n" }).await.unwrap();
        }
        said += &(line + "\n");
    }
    to.write_all(b"221 bye\r\n").await.ok();
    said.replace("=\n", "")
}

#[tokio::test]
async fn a_notice_carries_a_link_and_nothing_that_a_sender_wrote() {
    let server = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let site = Site::start(&format!(
        "[server]\npublic_url = 'https://pay.example'
         [notify.mail]\nhost = '127.0.0.1'\nport = {}\nfrom = 'ap@us.example'\nto = ['team@us.example']",
        server.local_addr().unwrap().port()
    ))
    .await;
    let (rita, vic) =
        (site.person("rita", Role::Reviewer).await, site.person("vic", Role::Viewer).await);
    vic.set_email("vic@us.example").await.unwrap();
    let case = site.investigate(mail(NAME_SENDER, &invoice("A-100", NOT_ON_FILE))).await.id.clone();

    rita.ask_about_goods(&site.seen(&case).await, "vic", "").await.unwrap();
    let question = next_mail(&server).await;
    assert!(
        question.contains("RCPT TO:<vic@us.example>") && !question.contains("team@"),
        "{question}"
    );
    assert!(question.contains(&format!("https://pay.example/cases/{case}")), "{question}");

    rita.call_back_case(&site.seen(&case).await, &confirmed_on(NAME_PHONE)).await.unwrap();
    let approval = next_mail(&server).await;
    assert!(
        approval.contains("RCPT TO:<team@us.example>") && approval.contains("waits for approval"),
        "{approval}"
    );
    for theirs in ["A-100", "Name Tools", &NOT_ON_FILE[4..12]] {
        assert!(!question.contains(theirs) && !approval.contains(theirs), "{theirs}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn doctor_greets_the_relay_and_sends_nothing() {
    let server = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let port = server.local_addr().unwrap().port();
    let relay = format!("[notify.mail]\nhost = '127.0.0.1'\nport = {port}\nfrom = 'ap@us.example'");
    let shell = Shell::new(&relay).await;
    shell.run("init").ok();
    let session = tokio::spawn(async move { next_mail(&server).await });
    assert!(shell.run("doctor --online").ok().out.contains("notify.mail: it let us in"));
    let said = session.await.unwrap();
    assert!(said.contains("NOOP") && !said.contains("MAIL FROM"), "{said}");
}
