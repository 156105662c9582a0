use base64::{Engine, prelude::BASE64_STANDARD};
use countersign_domain::tools::domains::DkimOutcome;
use hickory_resolver::proto::rr::rdata::{A, TXT};
use mail_auth::{
    common::{crypto::Ed25519Key, headers::HeaderWriter},
    dkim::DkimSigner,
};

use super::{mock::*, *};
use crate::testing::{open, replies};

#[tokio::test]
async fn each_kind_of_answer_is_told_apart() {
    let address = || RData::A(A::new(192, 0, 2, 1));
    let setting = name_server(move |name| match name {
        "mail.example" => Zone::Records(vec![mx("mx.host.example.")]),
        "null.example" => Zone::Records(vec![mx("."), address()]),
        "mixed.example" => Zone::Records(vec![mx("."), mx("mx.host.example.")]),
        "web.example" => Zone::Records(vec![address()]),
        "parked.example" => Zone::Records(vec![]),
        "broken.example" => SERVFAIL,
        _ if name.ends_with(".test") => Zone::Records(vec![address()]),
        _ => NXDOMAIN,
    })
    .await;
    let dns = Dns::new(&toml::from_str(&setting).unwrap(), &Shared::default()).unwrap();
    let present = |receives_mail| Some(Presence::Present { receives_mail });
    let expected = [
        ("mail.example", present(true)),
        ("null.example", present(false)),
        ("mixed.example", present(true)),
        ("web.example", present(true)),
        ("parked.example", present(false)),
        ("free.example", Some(Presence::Absent)),
        ("broken.example", None),
        ("wildcard.test", None),
    ];
    for (name, presence) in expected {
        let found = dns.presence(&Domain::of(name).unwrap(), &mut Receipts::default()).await;
        assert_eq!(found.ok().map(|cited| cited.value), presence, "{name}");
    }
}

#[tokio::test]
async fn a_silent_name_server_is_no_answer() {
    let config = format!("{}\nlimits.timeout_ms = 50", name_server(|_| Zone::Silent).await);
    let dns = Dns::new(&toml::from_str(&config).unwrap(), &Shared::default()).unwrap();
    let found = dns.presence(&Domain::of("a.example").unwrap(), &mut Receipts::default()).await;
    assert!(matches!(found, Err(ToolError::Unavailable(_))));
}

const MAIL: &str = "From: billing@brindle.example\r\nSubject: Invoice 7\r\n\r\nPlease pay 100.\r\n";

#[tokio::test]
async fn dkim_tells_a_pass_from_a_changed_body_a_forgery_and_a_missing_key() {
    let pkcs8 = Ed25519Key::generate_pkcs8().unwrap();
    let key = || Ed25519Key::from_pkcs8_der(&pkcs8).unwrap();
    let sign = |selector: &str| {
        let signer = DkimSigner::from_key(key()).domain("Brindle.example").selector(selector);
        signer.headers(["From", "Subject"]).sign(MAIL.as_bytes()).unwrap().to_header()
    };
    let record = ["v=DKIM1; k=ed25519; p=".into(), BASE64_STANDARD.encode(key().public_key())];
    let setting = name_server(move |name| match name {
        "live._domainkey.brindle.example" => Zone::Records(vec![RData::TXT(
            TXT::try_new(record.clone().into_iter().map(String::into_bytes)).unwrap(),
        )]),
        "broken._domainkey.brindle.example" => SERVFAIL,
        _ => NXDOMAIN,
    })
    .await;
    let lookups = open(&format!("[dns]\n{setting}")).await;

    let signed = sign("live") + MAIL;
    let mails = [
        (signed.clone(), vec![DkimOutcome::Pass]),
        (signed.replace("\r\n", "\n"), vec![DkimOutcome::Pass]),
        (signed.replace("pay 100", "pay 900"), vec![DkimOutcome::BodyChanged]),
        (signed.replace("Invoice 7", "Invoice 8"), vec![DkimOutcome::Fail]),
        (sign("withdrawn") + &sign("broken") + MAIL, vec![DkimOutcome::Unknown; 2]),
        (sign("live").repeat(50) + MAIL, vec![DkimOutcome::Pass; 5]),
        (MAIL.to_owned(), vec![]),
        (format!("DKIM-Signature: v=1; d=\r\n{MAIL}"), vec![]),
    ];
    for (mail, outcomes) in mails {
        let mut receipts = Receipts::default();
        let found = lookups.verify_dkim(mail.as_bytes(), &mut receipts).await.unwrap();
        assert_eq!(
            found.iter().map(|found| found.value.outcome).collect::<Vec<_>>(),
            outcomes,
            "{mail}"
        );
        assert!(found.iter().all(|found| found.value.domain == "brindle.example"));
        assert_eq!(replies(receipts).is_empty(), outcomes.is_empty());
    }
}
