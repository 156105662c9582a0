use countersign_domain::tools::domains::SweepLookalikes;
use serde_json::json;
use wiremock::{
    Mock, MockServer, ResponseTemplate,
    matchers::{basic_auth, path},
};

use super::*;
use crate::{dns::mock::*, testing::*};

const AVAILABILITY: &str = "/core/v1/domains:checkAvailability";

fn namecom(server: &MockServer) -> Option<NameCom> {
    let table = format!(
        "url = '{}'\nusername = 'ap'\ntoken = {KEY_SETTING}\nlimits.timeout_ms = 3000",
        server.uri()
    );
    Some(NameCom::new(&toml::from_str(&table).unwrap(), &Shared::default()).unwrap())
}

async fn survey(surveyor: &Surveyor, labels: &[&str]) -> Sweep {
    let names = labels.iter().map(|label| Domain::of(&format!("{label}.example")).unwrap());
    surveyor.survey(names.collect(), &mut Receipts::default()).await
}

#[tokio::test]
async fn each_name_is_settled_by_the_first_source_that_can_tell() {
    let dns = name_server(|name| match name {
        "no-mail.example" => Zone::Records(vec![mx(".")]),
        "mail.example" => Zone::Records(vec![mx("mx.host.example.")]),
        "broken.example" => SERVFAIL,
        _ => NXDOMAIN,
    })
    .await;
    let server = MockServer::start().await;
    serve(&server, "/domain/on-hold.example", ok(json!({}))).await;
    for label in ["broken", "for-sale", "unsold", "reserved"] {
        serve(&server, &format!("/domain/{label}.example"), ResponseTemplate::new(400)).await;
    }
    let offers = json!({"results": [
        {"domainName": "unsold.example", "purchasable": true, "purchaseType": "registration"},
        {"domainName": "for-sale.example", "purchasable": true, "purchaseType": "aftermarket_s"},
        {"domainName": "reserved.example"}]});
    Mock::given(path(AVAILABILITY))
        .and(basic_auth("ap", KEY))
        .respond_with(ok(offers))
        .mount(&server)
        .await;
    let rdap = toml::from_str(&format!("url = '{}'", server.uri())).unwrap();
    let surveyor = Surveyor {
        dns: Some(Dns::new(&toml::from_str(&dns).unwrap(), &Shared::default()).unwrap()),
        rdap: Some(Rdap::new(&rdap, &Shared::default())),
        namecom: namecom(&server),
        pause: Duration::ZERO,
    };
    let labels = ["no-mail", "mail", "on-hold", "free", "broken", "for-sale", "unsold", "reserved"];
    let sweep = survey(&surveyor, &labels).await;
    let registered: Vec<_> = sweep.registered.iter().map(|name| name.value.as_str()).collect();
    assert_eq!(
        registered,
        ["mail.example", "no-mail.example", "on-hold.example", "for-sale.example"]
    );
    assert_eq!((sweep.not_registered, sweep.unknown), (2, 2));
}

#[tokio::test]
async fn names_go_to_namecom_in_batches_and_a_bad_reply_leaves_them_unknown() {
    let throttled = ResponseTemplate::new(429).insert_header("x-ratelimit-reset", "99999999999");
    let malformed = ResponseTemplate::new(200).set_body_string("<html>");
    for (response, asked) in [(ok(json!({})), 2), (malformed, 2), (throttled, 1)] {
        let server = MockServer::start().await;
        serve(&server, AVAILABILITY, response).await;
        let surveyor =
            Surveyor { dns: None, rdap: None, namecom: namecom(&server), pause: Duration::ZERO };
        let sweep = survey(&surveyor, &["name"; 60]).await;
        assert_eq!(sweep, Sweep { unknown: 60, ..Sweep::default() });
        assert_eq!(requests(&server).await, asked);
    }
}

#[tokio::test]
async fn the_first_invoice_does_not_wait_and_later_ones_share_one_sweep() {
    let server = MockServer::start().await;
    let folder = tempfile::tempdir().unwrap();
    let (keep_in, url) = (folder.path(), server.uri());
    let config =
        format!("keep_in = {keep_in:?}\nrdap.url = '{url}'\nsweep = {{ names = 5, pause_ms = 0 }}");
    let lookups = open(&config).await;
    let request = || SweepLookalikes { domain: "brindletools.com".into() };
    assert!(matches!(ask(&lookups, request()).await.0, Err(ToolError::Unavailable(_))));
    let (sweep, kept) = loop {
        if let (Ok(sweep), kept) = ask(&lookups, request()).await {
            break (sweep, kept);
        }
        tokio::task::yield_now().await;
    };
    let names = likeliest_imitations("brindletools.com").len().min(5);
    assert_eq!((sweep.not_registered, kept.len(), requests(&server).await), (names, names, names));

    let after_a_restart = ask(&open(&config).await, request()).await;
    assert_eq!((after_a_restart, requests(&server).await), ((Ok(sweep), kept), names));
}
