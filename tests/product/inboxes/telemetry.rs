//! What the real binary sends to an OTLP collector.

use std::{
    collections::{BTreeMap, BTreeSet},
    io::{BufRead, BufReader},
    process::{Child, Stdio},
};

use wiremock::{Mock, MockServer, ResponseTemplate, matchers::any};

use super::{client, status};
use crate::support::{NOT_ON_FILE, ON_FILE, Shell, eventually, honest_mail, invoice, mail};

const AGENTS: &str =
    "screener extractor public_record domain_sentinel verdict verification_docs envelope_preparer";

struct Serving(Child);

impl Drop for Serving {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// The values of a protobuf message's field that holds bytes, text or messages.
fn field(mut message: &[u8], number: usize) -> Vec<&[u8]> {
    fn varint(bytes: &mut &[u8]) -> usize {
        let length = bytes.iter().position(|byte| byte & 0x80 == 0).unwrap() + 1;
        let digits = bytes.split_off(..length).unwrap();
        digits.iter().rev().fold(0, |value, digit| value << 7 | usize::from(digit & 0x7F))
    }
    let mut values = Vec::new();
    while !message.is_empty() {
        let tag = varint(&mut message);
        let length = match tag & 7 {
            0 => message.iter().position(|byte| byte & 0x80 == 0).unwrap() + 1,
            1 => 8,
            2 => varint(&mut message),
            _ => 4,
        };
        values.extend(message.split_off(..length).filter(|_| tag >> 3 == number));
    }
    values
}

/// The spans or metrics of an export, which lie under its resources and their scopes.
fn items(export: &[u8]) -> impl Iterator<Item = &[u8]> {
    field(export, 1).into_iter().flat_map(|it| field(it, 2)).flat_map(|scope| field(scope, 2))
}

fn text(message: &[u8], number: usize) -> String {
    String::from_utf8(field(message, number)[0].to_vec()).unwrap()
}

#[tokio::test]
async fn each_case_is_one_trace_and_no_export_holds_a_documents_text() {
    let collector = MockServer::builder().start().await;
    Mock::given(any()).respond_with(ResponseTemplate::new(200)).mount(&collector).await;
    let shell = Shell::new(&format!("[telemetry]\notlp_endpoint = '{}'", collector.uri())).await;
    shell.run("--data data vendors import vendors.csv").ok();
    let token = shell.run("--data data token create test --scope inbox").ok().out;

    let mut serve = shell.command("--data data serve --listen 127.0.0.1:0");
    serve.env("OTEL_BSP_SCHEDULE_DELAY", "100").env("OTEL_METRIC_EXPORT_INTERVAL", "200");
    let mut serving = Serving(serve.stdout(Stdio::piped()).spawn().unwrap());
    let mut line = String::new();
    BufReader::new(serving.0.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
    let inbox = format!("{}/v1/inbox", line.split_whitespace().last().unwrap());
    let fraud = mail("accounts@narne.com", &invoice("INV-2002", NOT_ON_FILE));
    for mail in [honest_mail("INV-1001"), fraud] {
        assert_eq!(status(client().post(&inbox).bearer_auth(token.trim()).body(mail)).await, 202);
    }

    let (exports, traces) = eventually(async || {
        let exports = collector.received_requests().await.unwrap();
        let of = |path| exports.iter().filter(move |it| it.url.path() == path);
        let mut traces: BTreeMap<Vec<u8>, BTreeSet<String>> = BTreeMap::new();
        for span in of("/v1/traces").flat_map(|export| items(&export.body)) {
            traces.entry(field(span, 1)[0].to_vec()).or_default().insert(text(span, 5));
        }
        let metrics = of("/v1/metrics").flat_map(|export| items(&export.body));
        let metrics: BTreeSet<_> = metrics.map(|metric| text(metric, 1)).collect();
        let is_whole = traces.values().filter(|spans| spans.contains("case")).count() == 2
            && metrics.contains("countersign_messages_received_total")
            && metrics.contains("countersign_backlog");
        is_whole.then_some((exports, traces))
    })
    .await;

    assert_eq!(traces.len(), 2, "{traces:?}");
    for spans in traces.values() {
        for name in AGENTS.split(' ').chain(["read_document", "execute_signature"]) {
            assert!(spans.contains(name), "{name} is not among {spans:?}");
        }
    }
    for export in exports {
        let sent = String::from_utf8_lossy(&export.body);
        for private in [ON_FILE, NOT_ON_FILE, "INV-", "Name Tools", "narne", "name.com", "250.00"] {
            assert!(!sent.contains(private), "{private}");
        }
    }
}
