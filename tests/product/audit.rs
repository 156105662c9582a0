//! The audit log shows what was done to it.

use countersign::app;
use countersign_domain::digest::sha256;
use countersign_store::{
    Store,
    audit::{Break, Event},
};
use serde_json::json;

use crate::support::{Site, eventually, honest_mail};

async fn site_with_a_case() -> Site {
    let site = Site::start("").await;
    site.investigate(honest_mail("INV-1")).await;
    site
}

async fn verified(site: &Site) -> Result<i64, Break> {
    site.app.store.verify_log(None).await.unwrap()
}

#[tokio::test]
async fn an_edit_a_gap_and_a_reordering_each_show() {
    let swap = "UPDATE audit_log SET seq = -seq WHERE seq IN (3, 4); UPDATE audit_log SET seq = 7 + seq WHERE seq < 0";
    for (tampering, found) in [
        ("UPDATE audit_log SET actor = 'user:someone' WHERE seq = 3", Break::Edited(3)),
        ("UPDATE audit_log SET detail = 'not json' WHERE seq = 3", Break::Edited(3)),
        ("UPDATE audit_log SET at = at + 1 WHERE seq = 3", Break::Edited(3)),
        ("DELETE FROM audit_log WHERE seq = 3", Break::OutOfPlace(3)),
        (swap, Break::OutOfPlace(3)),
    ] {
        let site = site_with_a_case().await;
        assert!(verified(&site).await.unwrap() > 5);
        site.tamper(tampering).await;
        assert_eq!(verified(&site).await, Err(found), "{tampering}");
    }
}

#[tokio::test]
async fn a_chain_that_is_recomputed_without_the_key_shows() {
    let site = site_with_a_case().await;
    let it = site.logged("message.accepted").await.remove(0);
    let hash = sha256(
        json!([it.seq, it.at.as_millisecond(), it.actor, it.action, it.subject, "{}", it.previous])
            .to_string(),
    );
    site.tamper(&format!(
        "UPDATE audit_log SET detail = '{{}}', hash = '{hash}', previous = '{}', signature = '{}', proof = NULL WHERE seq = {}",
        it.previous, it.signature, it.seq
    ))
    .await;
    assert_eq!(verified(&site).await, Err(Break::Unsigned(it.seq)));
}

#[tokio::test]
async fn a_cut_tail_shows_even_when_the_head_is_wound_back() {
    let site = Site::start("").await;
    let store = &site.app.store;
    let early = store.read().await.unwrap().checkpoint().await.unwrap();
    site.investigate(honest_mail("INV-1")).await;
    let kept = store.read().await.unwrap().checkpoint().await.unwrap();
    let cut = Err(Break::CutShort { end: early.end.seq, reached: kept.end.seq });

    site.tamper(&format!("DELETE FROM audit_log WHERE seq > {}", early.end.seq)).await;
    assert_eq!(verified(&site).await, cut);

    let (seq, hash, signature) = (early.end.seq, early.end.hash, early.signature);
    site.tamper(&format!(
        "UPDATE audit_head SET seq = {seq}, hash = '{hash}', signature = '{signature}'"
    ))
    .await;
    assert_eq!(verified(&site).await, Ok(seq));
    assert_eq!(store.verify_log(Some(kept)).await.unwrap(), cut);
}

#[tokio::test]
async fn what_a_worker_logs_cannot_pass_for_a_persons_act() {
    let site = Site::start("").await;
    let worker = Store::open_for_worker(&site.location).await.unwrap();
    worker.log(Event::new("user:cfo", "payment.released", "a-case", json!({}))).await.unwrap();

    let entry = eventually(async || site.logged("payment.released").await.pop()).await;
    assert_eq!(entry.actor, "worker/user:cfo");
    assert_eq!(verified(&site).await, Ok(entry.seq));
}

#[tokio::test]
async fn a_store_does_not_open_without_its_own_key() {
    let site = Site::start("").await;
    let key = site.location.key_file();
    let refusal =
        async || app::open(&site.app.config, &site.location).await.err().unwrap().to_string();

    std::fs::write(&key, "07".repeat(32)).unwrap();
    assert!(refusal().await.contains("another store's key"));
    std::fs::remove_file(&key).unwrap();
    assert!(refusal().await.contains("is missing"));
}
