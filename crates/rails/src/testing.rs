//! Invented payers, payees and services for this crate's tests.

use serde_json::{Value, json};
use tempfile::NamedTempFile;
use wiremock::{Mock, MockServer, ResponseTemplate, matchers::path};

use crate::{Batch, Nacha, Pain001, Service, Transfer};

pub(crate) const DUTCH: &str = "NL61ZZZZ0000004321";
pub(crate) const AMERICAN: &str = "aba:123456780:55501234";
pub(crate) const SECRET: &str = "s3cret-value";

pub(crate) fn transfer(account: &str, amount: &str, currency: &str) -> Transfer {
    Transfer {
        end_to_end_id: "PAY-1".into(),
        payee: "Brindle Tools".into(),
        country: None,
        address: None,
        account: account.parse().unwrap(),
        amount: amount.parse().unwrap(),
        currency: currency.into(),
        invoice_number: Some("INV-4711".into()),
        payment_reference: None,
        note: None,
    }
}

/// Gives each transfer an id of its own.
pub(crate) fn batch(transfers: impl IntoIterator<Item = Transfer>) -> Batch {
    let numbered = (1..).zip(transfers);
    let numbered =
        numbered.map(|(number, it)| Transfer { end_to_end_id: format!("PAY-{number}"), ..it });
    Batch {
        message_id: "RUN-17".into(),
        created: "2027-01-04T09:00:00.25Z".parse().unwrap(),
        earlier_today: 0,
        execution_date: "2027-01-05".parse().unwrap(),
        transfers: numbered.collect(),
    }
}

pub(crate) fn pain001(more: &str) -> Pain001 {
    toml::from_str(&format!("name = 'Quillon GmbH'\naccount = 'DE73999999990000001234'\n{more}"))
        .unwrap()
}

pub(crate) fn nacha() -> Nacha {
    let table = "company_name = 'Quillon Inc'\ncompany_id = '1234567890'\n\
                 routing_number = '987654320'\nbank_name = 'First Example Bank'";
    toml::from_str(table).unwrap()
}

/// A server that hands out a token at `token_path`, its settings, and the file with the secret.
pub(crate) async fn service(token_path: &str) -> (MockServer, Service, NamedTempFile) {
    let server = MockServer::start().await;
    let token = answer(200, json!({ "access_token": "token-1" }));
    Mock::given(path(token_path)).respond_with(token).with_priority(9).mount(&server).await;
    let secret = NamedTempFile::new().unwrap();
    std::fs::write(&secret, SECRET).unwrap();
    let table = json!({ "url": server.uri(), "client_id": "us", "client_secret": { "file": secret.path() } });
    (server, serde_json::from_value(table).unwrap(), secret)
}

pub(crate) fn answer(status: u16, body: Value) -> ResponseTemplate {
    ResponseTemplate::new(status).set_body_json(body)
}

/// Gives these answers at `at`, in order, and expects each to be asked for.
pub(crate) async fn script(
    server: &MockServer,
    at: &str,
    answers: impl IntoIterator<Item = ResponseTemplate>,
) {
    for answer in answers {
        Mock::given(path(at)).respond_with(answer).up_to_n_times(1).expect(1).mount(server).await;
    }
}

pub(crate) async fn requests(server: &MockServer, at: &str) -> Vec<wiremock::Request> {
    let all = server.received_requests().await.unwrap();
    all.into_iter().filter(|request| request.url.path() == at).collect()
}
