//! Cases, suppliers and metrics, as a script reads them.

use countersign_store::tokens::Scope;
use serde_json::Value;

use super::{assert_refused, get, status};
use crate::support::{NAME_SENDER, NOT_ON_FILE, ON_FILE, Site, honest_mail, invoice, mail};

async fn json(site: &Site, token: &str, path: &str) -> Value {
    get(site, path).bearer_auth(token).send().await.unwrap().json().await.unwrap()
}

/// The ids on each page of a list.
async fn pages(site: &Site, token: &str, list: &str) -> Vec<Vec<String>> {
    let (mut pages, mut path) = (Vec::new(), list.to_owned());
    loop {
        let page = json(site, token, &path).await;
        let items = page["items"].as_array().unwrap().iter();
        pages.push(items.map(|item| item["id"].as_str().unwrap().to_owned()).collect());
        let Some(next) = page["next"].as_str() else { return pages };
        path = format!("{list}&after={next}");
    }
}

#[tokio::test]
async fn cases_and_suppliers_come_in_pages() {
    let site = Site::start("").await;
    let token = site.token(&[Scope::Read]).await;
    let first = site.investigate(honest_mail("INV-1001")).await.id.clone();
    let held = site.investigate(mail(NAME_SENDER, &invoice("INV-2002", NOT_ON_FILE))).await;
    let id = held.id.as_str();

    assert_eq!(pages(&site, &token, "/v1/cases?limit=1").await, [[id], [first.as_str()]]);
    assert_eq!(pages(&site, &token, "/v1/cases?level=clear").await, [[first.as_str()]]);
    let case = json(&site, &token, &format!("/v1/cases/{id}")).await;
    assert_eq!([&case["stage"], &case["dossier"]["digest"]], ["open", held.digest()]);

    assert_eq!(pages(&site, &token, "/v1/suppliers?limit=2").await, [&["V1", "V2"][..], &["V3"]]);
    assert_eq!(json(&site, &token, "/v1/suppliers/V1").await["accounts"][0], ON_FILE);

    let metrics = get(&site, "/metrics").bearer_auth(&token).send().await.unwrap();
    let metrics = metrics.text().await.unwrap();
    assert!(metrics.contains("countersign_cases{level=\"clear\",stage=\"open\"} 1\n"), "{metrics}");
    assert!(metrics.contains("\ncountersign_backlog 0\n"), "{metrics}");
}

#[tokio::test]
async fn every_rejection_has_the_one_shape() {
    let site = Site::start("").await;
    let (read, inbox) = (site.token(&[Scope::Read]).await, site.token(&[Scope::Inbox]).await);
    for (path, status, naming) in [
        ("/v1/cases?limit=many", 400, "limit"),
        ("/v1/cases?limit=0", 400, "limit"),
        ("/v1/cases?level=grave", 400, "level"),
        ("/v1/cases?levle=high", 400, "levle"),
        ("/v1/cases?after=%00", 400, "after"),
        ("/v1/suppliers?after=V9", 400, "after"),
        ("/v1/cases/%FF", 400, "UTF-8"),
        ("/v1/cases/none", 404, "case"),
        ("/v1/suppliers/V9", 404, "supplier"),
        ("/v1/nothing", 404, "route"),
        ("/v1/inbox", 405, "method"),
    ] {
        let reply = get(&site, path).bearer_auth(&read).send().await.unwrap();
        assert_refused(reply, status, naming).await;
    }
    let described = json(&site, "", "/openapi.json").await;
    for path in ["/v1/cases", "/v1/cases/{id}", "/v1/suppliers", "/v1/suppliers/{id}", "/metrics"] {
        assert!(described["paths"][path]["get"].is_object(), "{path}");
        assert_refused(get(&site, path).send().await.unwrap(), 401, "token").await;
        assert_refused(get(&site, path).bearer_auth(&inbox).send().await.unwrap(), 403, "read")
            .await;
    }
    for reference in described.to_string().split("\"$ref\":\"#").skip(1) {
        let pointer = reference.split('"').next().unwrap();
        assert!(described.pointer(pointer).is_some(), "{pointer}");
    }
}

#[tokio::test]
async fn a_server_without_its_store_is_alive_but_not_ready() {
    let site = Site::start("").await;
    assert_eq!(status(get(&site, "/readyz")).await, 200);
    site.app.store.close().await;
    assert_refused(get(&site, "/readyz").send().await.unwrap(), 503, "store").await;
    assert_eq!(status(get(&site, "/healthz")).await, 200);
}
