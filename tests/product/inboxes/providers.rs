//! The providers' webhooks, with one mail in each of their forms.

use base64::{Engine, prelude::BASE64_STANDARD};
use hmac::{Hmac, KeyInit, Mac};
use reqwest::RequestBuilder;
use serde_json::{Value, json};

use super::{SecretFile, assert_refused, cases, numbers, post, status};
use crate::support::{NAME_SENDER, NOT_ON_FILE, ON_FILE, Site, invoice};

const SECRET: &str = "a secret of ours";
const DATE: &str = "Tue, 1 Sep 2026 09:00:00 +0000";
const MESSAGE_ID: &str = "<1042@name.com>";
const TEXT: &str = "Grüße, and our invoice.";

async fn site(tables: &str) -> (Site, SecretFile) {
    let secret = SecretFile::of(SECRET);
    let tables = format!(
        "{tables}
         [inboxes]
         postmark = {{ username = 'ap', password = {secret} }}
         sendgrid = {{ username = 'ap', password = {secret} }}
         mailgun = {{ signing_key = {secret} }}"
    );
    (Site::start(&tables).await, secret)
}

fn pdf() -> Vec<u8> {
    invoice("INV-1042", ON_FILE).pdf()
}

fn headers(server: &str) -> [(&'static str, String); 6] {
    [
        ("Received", format!("by {server}")),
        ("From", format!("Name Tools <{NAME_SENDER}>")),
        ("To", "ap@harbourlinefoods.example".into()),
        ("Subject", "Our invoice".into()),
        ("Date", DATE.into()),
        ("Message-ID", MESSAGE_ID.into()),
    ]
}

fn head(server: &str) -> String {
    headers(server).map(|(name, value)| format!("{name}: {value}\n")).concat()
}

fn raw(server: &str) -> String {
    format!(
        "{}Content-Type: multipart/mixed; boundary=by-{server}\n\n\
         --by-{server}\nContent-Type: text/plain; charset=utf-8\n\n{TEXT}\n\
         --by-{server}\nContent-Type: application/pdf; name=1042.pdf\n\
         Content-Transfer-Encoding: base64\n\n{}\n--by-{server}--\n",
        head(server),
        BASE64_STANDARD.encode(pdf())
    )
}

fn postmark_json() -> Value {
    json!({
        "From": NAME_SENDER, "FromName": "Name Tools", "To": "ap@harbourlinefoods.example",
        "Cc": "", "ReplyTo": "", "Subject": "Our invoice", "Date": DATE, "TextBody": TEXT,
        "HtmlBody": "", "Headers": [{ "Name": "Message-ID", "Value": MESSAGE_ID }],
        "Attachments": [{
            "Name": "1042.pdf", "ContentType": "application/pdf",
            "Content": BASE64_STANDARD.encode(pdf()),
        }],
    })
}

fn postmark(site: &Site, payload: &Value) -> RequestBuilder {
    post(site, "/v1/inboxes/postmark").basic_auth("ap", Some(SECRET)).json(payload)
}

fn sendgrid(site: &Site, fields: &[(&str, Vec<u8>)]) -> RequestBuilder {
    multipart(post(site, "/v1/inboxes/sendgrid").basic_auth("ap", Some(SECRET)), fields)
}

fn multipart(request: RequestBuilder, fields: &[(&str, Vec<u8>)]) -> RequestBuilder {
    let mut body = Vec::new();
    for (name, value) in fields {
        let file = "; filename=\"1042.pdf\"\r\nContent-Type: application/pdf";
        let file = if name.starts_with("attachment") { file } else { "" };
        let head =
            format!("--form\r\nContent-Disposition: form-data; name=\"{name}\"{file}\r\n\r\n");
        body.extend([head.as_bytes(), value, b"\r\n"].concat());
    }
    body.extend(b"--form--\r\n");
    request.header("content-type", "multipart/form-data; boundary=form").body(body)
}

/// Mailgun's three fields, and one more.
fn signed(token: &str, age: i64, field: (&'static str, String)) -> [(&'static str, String); 4] {
    let timestamp = (jiff::Timestamp::now().as_second() - age).to_string();
    let key = Hmac::<sha2::Sha256>::new_from_slice(SECRET.as_bytes()).unwrap();
    let signature =
        hex::encode(key.chain_update(&timestamp).chain_update(token).finalize().into_bytes());
    [("timestamp", timestamp), ("token", token.into()), ("signature", signature), field]
}

fn in_every_form(site: &Site) -> [RequestBuilder; 6] {
    let latin = encoding_rs::WINDOWS_1252.encode(TEXT).0.into_owned();
    let listed = ("message-headers", json!(headers("mailgun")).to_string());
    let mut mailgun =
        signed("a", 0, listed).map(|(name, value)| (name, value.into_bytes())).to_vec();
    mailgun.extend([("body-plain", TEXT.into()), ("attachment-1", pdf())]);
    [
        postmark(site, &postmark_json()),
        postmark(site, &json!({ "RawEmail": raw("postmark") })),
        sendgrid(site, &[("email", raw("sendgrid").replace('\n', "\r\n").into())]),
        sendgrid(
            site,
            &[
                ("headers", head("sendgrid").into()),
                ("charsets", br#"{"text":"iso-8859-1"}"#.into()),
                ("text", latin),
                ("attachment1", pdf()),
            ],
        ),
        multipart(post(site, "/v1/inboxes/mailgun"), &mailgun),
        post(site, "/v1/inboxes/mailgun/mime").form(&signed("b", 0, ("body-mime", raw("mailgun")))),
    ]
}

#[tokio::test]
async fn one_mail_in_all_six_forms_is_one_case() {
    let (site, _secret) = site("").await;
    for (form, request) in in_every_form(&site).into_iter().enumerate() {
        assert_eq!(status(request).await, 200, "form {form}");
        assert_eq!(site.logged("message.accepted").await.len(), 1, "form {form}");
    }
    let cases = cases(&site, 1).await;
    assert_eq!((numbers(&cases), cases[0].level.name()), (vec!["INV-1042"], "clear"));
}

#[tokio::test]
async fn every_html_part_that_mailgun_posts_is_read() {
    let (site, _secret) = site("").await;
    let listed = ("message-headers", json!(headers("mailgun")).to_string());
    let mut fields = signed("a", 0, listed).to_vec();
    fields.push(("body-html", "<p>Good morning.</p><!--".into()));
    fields.push(("body-html", format!("<p>Please pay to IBAN {NOT_ON_FILE} from now on.</p>")));
    assert_eq!(status(post(&site, "/v1/inboxes/mailgun").form(&fields)).await, 200);
    let accounts = &cases(&site, 1).await[0].fields.accounts;
    assert_eq!(accounts.iter().map(|it| it.value.to_string()).collect::<Vec<_>>(), [NOT_ON_FILE]);
}

#[tokio::test]
async fn a_forgery_that_copies_the_message_id_and_comes_first_hides_nothing() {
    let (site, _secret) = site("").await;
    for (key, value) in [("ReplyTo", "accounts@narne.example"), ("TextBody", "We have moved.")] {
        let mut forged = postmark_json();
        forged[key] = value.into();
        assert_eq!(status(postmark(&site, &forged)).await, 200);
    }
    assert_eq!(status(postmark(&site, &postmark_json())).await, 200);
    cases(&site, 3).await;
}

#[tokio::test]
async fn a_gateways_results_count_only_on_the_channels_behind_it() {
    let mail = "[mail]\ntrusted_authserv = ['mx.example']\nbehind_gateway = ['postmark']";
    let (site, _secret) = site(mail).await;
    assert_eq!(status(postmark(&site, &postmark_json())).await, 200);
    cases(&site, 1).await;
    assert_eq!(status(sendgrid(&site, &[("email", b"Subject: Hello\n\n".into())])).await, 200);
    let mut trusted = Vec::new();
    for case in cases(&site, 2).await {
        let transcript: Option<Value> =
            site.app.store.read().await.unwrap().transcript(&case.id).await.unwrap();
        trusted.push(transcript.unwrap()["trusted_authserv"].take());
    }
    assert_eq!(trusted, [json!(["mx.example"]), json!([])]);
}

#[tokio::test]
async fn each_refusal_has_the_status_that_the_providers_retries_need() {
    let (site, _secret) = site("").await;
    let mime = |fields: [(&str, String); 4]| post(&site, "/v1/inboxes/mailgun/mime").form(&fields);
    let mail = || ("body-mime", raw("mailgun"));
    let mut mistyped = signed("a", 0, mail());
    mistyped[1].1 = "b".into();
    for (request, status, naming) in [
        (post(&site, "/v1/inboxes/postmark").basic_auth("ap", Some("a")), 401, "password"),
        (post(&site, "/v1/inboxes/sendgrid").body("mail"), 401, "password"),
        (post(&site, "/v1/inboxes/sendgrid").basic_auth("ap", Some("a")), 503, "password"),
        (mime(mistyped), 401, "signature"),
        (mime(signed("a", 200_000, mail())), 401, "signature"),
        (postmark(&site, &json!("text")), 403, "JSON"),
        (sendgrid(&site, &[("from", "a".into())]), 400, "`email`"),
        (mime(signed("a", 0, ("subject", "a".into()))), 406, "`body-mime`"),
    ] {
        assert_refused(request.send().await.unwrap(), status, naming).await;
    }
    assert!(site.logged("message.accepted").await.is_empty());

    let mut fields = signed("a", 0, mail());
    assert_eq!([status(mime(fields.clone())).await, status(mime(fields.clone())).await], [200; 2]);
    fields[3].1 = "Subject: Another\n\n".into();
    assert_refused(mime(fields).send().await.unwrap(), 406, "another mail").await;
}

#[tokio::test]
async fn a_provider_without_a_table_is_off() {
    let site = Site::start("").await;
    for request in in_every_form(&site) {
        assert_refused(request.body("mail").send().await.unwrap(), 404, "[inboxes]").await;
    }
}

#[tokio::test]
async fn an_oversized_mail_is_a_held_case() {
    let (site, _secret) = site("[limits]\nmessage_megabytes = 1").await;
    assert_eq!(status(sendgrid(&site, &[("email", super::oversized_mail())])).await, 200);
    super::assert_one_is_held_as_oversized(&cases(&site, 1).await);
}
