//! `doctor --online`, and what look-ups keep between runs.

use serde_json::json;
use wiremock::{Mock, MockServer, ResponseTemplate, matchers::path};

use crate::support::{NOT_ON_FILE, Shell, invoice, mail};

#[tokio::test(flavor = "multi_thread")]
async fn doctor_calls_each_service_only_when_asked_and_says_what_came_back() {
    let server = MockServer::builder().start().await;
    let message = json!({ "content": r#"{"ready": true}"# });
    let token = json!({ "access_token": "granted", "expires_in": 3599 });
    let denial =
        json!({ "error": { "code": "ErrorAccessDenied", "message": "Access is denied." } });
    let calls = [
        ("/domain/example.com", 200, json!({ "ldhName": "EXAMPLE.COM" })),
        (
            "/chat/completions",
            200,
            json!({ "choices": [{ "finish_reason": "stop", "message": message }] }),
        ),
        ("/esign/api/v1/folders/getAllFolderIdsByStatus", 200, json!({ "allFolderIds": [1, 2] })),
        ("/tenant/oauth2/v2.0/token", 200, token),
        ("/v1.0/users/ap/mailFolders/INBOX", 403, denial),
        ("/v1/oauth2/token", 401, json!({ "error": "invalid_client" })),
        ("/connect/token", 400, json!({ "error": "invalid_grant" })),
        ("/oauth2/v1/tokens/bearer", 401, json!({ "error": "invalid_client" })),
        ("/channel", 405, json!({})),
    ];
    for (at, status, body) in &calls {
        let answer = ResponseTemplate::new(*status).set_body_json(body);
        Mock::given(path(*at)).respond_with(answer).mount(&server).await;
    }
    let (url, client) = (server.uri(), "client_id = 'us'\nclient_secret.file = 'secret.txt'");
    let shell = Shell::new(&format!(
        "[lookups.rdap]\nurl = '{url}'
         [models]\nprovider = 'ollama'\nmodel = 'small'\nurl = '{url}'
         [esign]\nsigners = []\n[esign.foxit]\nurl = '{url}/esign/api/v1'\n{client}
         [payments.paypal]\nurl = '{url}'\n{client}
         [connectors.xero]\nlogin_url = '{url}'\n{client}
         [connectors.quickbooks]\nlogin_url = '{url}'\n{client}
         [notify.slack]\nurl.file = 'slack.txt'
         [server]\npublic_url = 'https://countersign.example.com'
         [inboxes.graph]\ntenant_id = 'tenant'\nmailbox = 'ap'\n{client}
         url = '{url}'\nlogin_url = '{url}'"
    ))
    .await;
    shell.write("secret.txt", "s3cret");
    shell.write("slack.txt", format!("{url}/channel"));
    shell.run("init").ok();
    shell.run("vendors import vendors.csv").ok();
    assert!(shell.run("doctor").ok().out.contains("connect it under Suppliers"));
    assert!(server.received_requests().await.unwrap().is_empty());

    let ran = shell.run("doctor --online --json");
    let online: Vec<_> =
        ran.json_lines().into_iter().filter(|it| it["check"] == "online").collect();
    let expected = [
        ("ok", "lookups.rdap: example.com is registered"),
        ("ok", "models: small kept to a schema"),
        ("ok", "esign.foxit: it took our secret; drafts since yesterday: 2"),
        ("fault", "(ErrorAccessDenied: Access is denied.)"),
        ("fault", "PayPal did not accept our client id and secret (401, invalid_client)"),
        ("ok", "connectors.xero: it did not refuse our app"),
        ("fault", "connectors.quickbooks: it does not know our app: check client_id"),
        ("ok", "notify.slack: it can be reached, and answered 405"),
    ];
    assert_eq!((ran.code, online.len()), (Some(1), expected.len()), "{ran:#?}");
    for (finding, (health, words)) in online.iter().zip(expected) {
        let detail = finding["detail"].as_str().unwrap();
        assert!(finding["health"] == health && detail.contains(words), "{finding}");
    }
    let asked = server.received_requests().await.unwrap();
    assert_eq!(asked.last().unwrap().method, "HEAD");
    let asked: Vec<_> = asked.iter().map(|request| request.url.path()).collect();
    assert_eq!(asked, calls.map(|(at, ..)| at));
}

#[tokio::test(flavor = "multi_thread")]
async fn doctor_does_not_take_a_wrong_address_for_a_working_one() {
    let server = MockServer::builder().start().await;
    Mock::given(path("/right/v1/traces"))
        .respond_with(ResponseTemplate::new(200))
        .mount(&server)
        .await;
    let url = server.uri();
    for (collector, health, words) in [("right", "ok", "an empty batch"), ("wrong", "fault", "404")]
    {
        let shell = Shell::new(&format!(
            "[telemetry]\notlp_endpoint = '{url}/{collector}'
             [payments.paypal]\nurl = '{url}'\nclient_id = 'us'\nclient_secret.file = 'slack.txt'
             [notify.slack]\nurl.file = 'slack.txt'"
        ))
        .await;
        shell.write("slack.txt", format!("{url}/channel"));
        shell.run("init").ok();
        let mut online = shell.run("doctor --online --json").json_lines();
        online.retain(|it| it["check"] == "online");
        let expected = [(health, words), ("fault", "check its `url`"), ("unsure", "a wrong URL")];
        assert_eq!(online.len(), expected.len(), "{online:#?}");
        for (finding, (health, words)) in online.iter().zip(expected) {
            let detail = finding["detail"].as_str().unwrap();
            assert!(finding["health"] == health && detail.contains(words), "{finding}");
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn an_answer_is_kept_for_the_next_run_only_where_there_is_a_data_directory() {
    let server = MockServer::builder().start().await;
    let nothing = ResponseTemplate::new(200).set_body_json(json!({ "data": [] }));
    Mock::given(path("/lei-records")).respond_with(nothing).mount(&server).await;
    let shell = Shell::new(&format!("[lookups.gleif]\nurl = '{}'", server.uri())).await;
    let runs = [("", 1), ("", 2), ("--data data", 3), ("--data data", 3)];
    for (number, (flags, asked_so_far)) in runs.into_iter().enumerate() {
        let invoice = invoice(&format!("INV-100{number}"), NOT_ON_FILE);
        shell.write("mail.eml", mail("ar@stranger.example", &invoice));
        shell.run(&format!("{flags} investigate mail.eml")).ok();
        assert_eq!(server.received_requests().await.unwrap().len(), asked_so_far, "run {number}");
    }
}

#[tokio::test]
async fn doctor_finds_a_notice_secret_that_would_stop_the_server() {
    let shell = Shell::new("[notify.slack]\nurl.file = 'slack.txt'").await;
    shell.write("slack.txt", "hooks/s3cret");
    shell.run("init").ok();
    let ran = shell.run("doctor");
    assert!(ran.code == Some(1) && ran.out.contains("must be an http or https URL"), "{ran:#?}");
    assert!(!ran.out.contains("s3cret"));
}

#[tokio::test]
async fn an_erp_that_cannot_be_reached_is_named_by_its_host() {
    let closed = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let shell = Shell::new(&format!(
        "[server]\npublic_url = 'https://countersign.example.com'
         [connectors.xero]\nlogin_url = 'http://{closed}'
         client_id = 'us'\nclient_secret.file = 'secret.txt'"
    ))
    .await;
    shell.write("secret.txt", "s3cret");
    shell.run("init").ok();
    let ran = shell.run("doctor --online");
    assert!(ran.out.contains("127.0.0.1 did not answer: Connection refused"), "{ran:#?}");
}
