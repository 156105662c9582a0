//! Each kind happens once, and only after a person has signed and released it.

use countersign_corpus::paypal::GENUINE;
use countersign_ledger::{
    cases::Signable,
    people::{Amendment, Role},
};
use serde_json::{Value, json};

use super::{Mishap, Shop, refused, with};
use crate::{console::Visitor, support::eventually};

/// Each tool, the end of the path that carries it out, and what that does.
const KINDS: [(&str, &str, &str); 3] = [
    ("propose_refund", "/refund", "buyer@customer.example EUR 2000"),
    ("propose_purchase", "/capture", "pay@tern.example EUR 8450"),
    ("propose_invoice", "/send", "buyer@customer.example EUR 11906"),
];

async fn arguments(shop: &Shop, tool: &str) -> Value {
    match tool {
        "propose_refund" => shop.refund(),
        "propose_purchase" => shop.purchase().await,
        _ => shop.invoice(),
    }
}

#[tokio::test]
async fn nothing_is_sent_until_it_is_signed_and_released_and_a_double_click_sends_it_once() {
    for (tool, ending, effect) in KINDS {
        let shop = Shop::open("").await;
        let asked = arguments(&shop, tool).await;
        let id = shop.held(tool, asked.clone()).await;
        assert_eq!(shop.held(tool, asked.clone()).await, id);
        assert_eq!(shop.warnings(&id).await, [""; 0]);
        refused(shop.release(&id).await, "0 of the 1 signatures");
        let reviewer = shop.site.person("rev", Role::Reviewer).await;
        assert!(shop.sign_as(&reviewer, &id, "").await.is_err());

        let (mut ada, path) =
            (Visitor::person(&shop.site, "ada", Role::Approver).await, format!("/proposals/{id}"));
        ada.get("/cases").await.says(&path);
        let digest = ada.get(&path).await.says("PayPal").field("digest");
        for _ in 0..2 {
            ada.act(&format!("{path}/sign"), &[("digest", &digest)]).await.says("Release it");
        }
        shop.after(20).await;
        assert_eq!(shop.status(&id).await, "signed");
        assert!(
            shop.calls_to(ending).await.is_empty() && shop.calls_to("/invoices").await.is_empty()
        );

        let (first, second) = tokio::join!(shop.release(&id), shop.release(&id));
        first.and(second).unwrap();
        ada.act(&format!("{path}/release"), &[("digest", &digest)])
            .await
            .says("nothing more was sent");
        shop.after(20).await;
        assert_eq!(shop.effects(), [effect]);
        assert_eq!(shop.calls_to(ending).await.len(), 1);
        assert_eq!(shop.agent.call(tool, asked).await["done"], true);
        assert_eq!(shop.site.logged("proposal.signed").await.len(), 1);
        ada.get("/audit").await.says("released");
    }
}

#[tokio::test]
async fn a_crash_in_mid_release_does_it_once_whether_or_not_paypal_got_the_call() {
    for (tool, ending, effect) in KINDS {
        for (mishap, calls) in [(Mishap::AnswerLost, 1), (Mishap::CallLost, 2)] {
            let shop = Shop::open("").await;
            let id = shop.signed(tool, arguments(&shop, tool).await).await;
            shop.plan(Some((ending, mishap)));
            tokio::select! {
                _ = shop.release(&id) => panic!("PayPal has not answered"),
                _ = eventually(async || shop.calls_to(ending).await.pop()) => {}
            }
            shop.plan(None);
            shop.release(&id).await.unwrap();
            shop.after(1).await;
            assert_eq!(shop.calls_to(ending).await.len(), 1);

            shop.after(20).await;
            assert_eq!(shop.effects(), [effect]);
            let sent = shop.calls_to(ending).await;
            assert_eq!(sent.len(), calls, "{tool}");
            assert_eq!(
                sent[0].headers["paypal-request-id"],
                sent[calls - 1].headers["paypal-request-id"]
            );
            assert_eq!(shop.agent.call("check_approval", json!({ "id": id })).await["done"], true);
        }
    }
}

#[tokio::test]
async fn an_unknown_outcome_is_settled_before_another_refund_of_the_payment() {
    let shop = Shop::open("").await;
    let asked = shop.refund();
    let first = shop.signed("propose_refund", asked.clone()).await;
    shop.plan(Some(("/refund", Mishap::Outage)));
    shop.release(&first).await.unwrap();
    shop.plan(None);

    let second = shop.held("propose_refund", with(&asked, json!({ "amount": "5" }))).await;
    shop.sign_as(&shop.approver, &second, "It is for the postage.").await.unwrap();
    refused(shop.release(&second).await, "has not said what came of");
    shop.after(20).await;
    shop.release(&second).await.unwrap();
    assert_eq!(
        shop.effects(),
        ["buyer@customer.example EUR 2000", "buyer@customer.example EUR 500"]
    );
}

#[tokio::test]
async fn nothing_is_released_while_paypal_cannot_be_asked() {
    let shop = Shop::open("").await;
    let id = shop.signed("propose_refund", shop.refund()).await;
    shop.plan(Some(("C", Mishap::Outage)));
    refused(shop.release(&id).await, "safe to try again");
    assert_eq!(shop.status(&id).await, "signed");
    assert!(shop.calls_to("/refund").await.is_empty());
}

#[tokio::test]
async fn a_signature_lapses_with_its_signer_and_a_stale_page_signs_nothing() {
    let shop = Shop::open("").await;
    let (asked, leaver) = (shop.refund(), shop.site.person("leaver", Role::Approver).await);
    let id = shop.held("propose_refund", asked.clone()).await;
    let seen = shop.review(&id).await.terms.digest();
    shop.sign_as(&leaver, &id, "").await.unwrap();
    shop.site.operator.amend_user("leaver", Amendment::Disable).await.unwrap();
    refused(shop.release(&id).await, "0 of the 1 signatures");

    shop.held("propose_refund", with(&asked, json!({ "reason": "Another jar." }))).await;
    let mut ada = Visitor::person(&shop.site, "ada", Role::Approver).await;
    ada.post(&format!("/proposals/{id}/sign"), &[("digest", &seen)])
        .await
        .says("has changed since");
    assert_eq!(shop.effects(), [""; 0]);
}

#[tokio::test]
async fn a_proposal_that_was_changed_in_the_database_is_not_sent() {
    let shop = Shop::open("").await;
    let id = shop.signed("propose_refund", shop.refund()).await;
    let digest = shop.review(&id).await.terms.digest();
    shop.site
        .tamper("UPDATE records SET body = replace(body, '20.00', '90.00') WHERE kind = 'proposed'")
        .await;
    assert!(shop.approver.release_proposal(&id, &digest).await.is_err());
    assert!(shop.calls_to("/refund").await.is_empty());
}

#[tokio::test]
async fn where_a_passkey_is_required_nothing_else_signs() {
    let shop = Shop::open("[people]\nrequire_totp = false\nrequire_passkey = true").await;
    let id = shop.held("propose_refund", shop.refund()).await;
    refused(shop.sign_as(&shop.approver, &id, "").await, "passkey");
}

#[tokio::test]
async fn policy_tells_the_kinds_apart_and_counts_them_in_the_days_total() {
    let shop = Shop::open("").await;
    let rules = "[[rule]]\nname = 'Two for a refund'\nwhen = 'kind == \"refund\"'\nsignatures = 2\n\
                 [[rule]]\nname = 'A limit for the day'\nwhen = 'day_total > 100'\nhold = true";
    let administrator = shop.site.person("adm", Role::Administrator).await;
    let draft = administrator.draft_policy(rules).await.unwrap();
    administrator.switch_on_policy(draft.version, None).await.unwrap();

    let refund = shop.signed("propose_refund", shop.refund()).await;
    refused(shop.release(&refund).await, "1 of the 2 signatures");
    shop.sign_as(&administrator, &refund, "").await.unwrap();
    let purchase = shop.signed("propose_purchase", shop.purchase().await).await;
    shop.release(&purchase).await.unwrap();
    refused(shop.release(&refund).await, "A limit for the day");
    assert_eq!(shop.effects(), ["pay@tern.example EUR 8450"]);
}

#[tokio::test]
async fn a_webhook_is_verified_and_is_only_a_cue_to_ask() {
    let shop = Shop::open("").await;
    let asked = shop.refund();
    let (id, capture) =
        (shop.signed("propose_refund", asked.clone()).await, asked["capture_id"].as_str().unwrap());
    let event = json!({ "event_type": "PAYMENT.CAPTURE.REFUNDED", "resource": { "id": capture, "status": "REFUNDED" } });
    let post = async |signature: &str| {
        let mut request =
            reqwest::Client::new().post(format!("{}/v1/paypal/main/webhook", shop.site.url));
        for name in
            ["auth-algo", "cert-url", "transmission-id", "transmission-time", "transmission-sig"]
        {
            request = request.header(format!("paypal-{name}"), signature);
        }
        request.json(&event).send().await.unwrap().status()
    };
    assert_eq!(post(GENUINE).await, 204);
    assert_eq!(shop.status(&id).await, "signed");

    shop.paypal().refund_by_hand(capture, 10_000);
    assert_eq!(post("forged").await, 401);
    assert_eq!(shop.status(&id).await, "signed");
    assert_eq!(post(GENUINE).await, 204);
    assert_eq!(shop.status(&id).await, "held");
    let question: Value = shop.calls_to("signature").await[0].body_json().unwrap();
    assert_eq!((&question["webhook_id"], &question["webhook_event"]), (&json!("WH1"), &event));
}

#[tokio::test]
async fn paypals_own_tools_resolve_to_nothing() {
    let shop = Shop::open("").await;
    for tool in
        ["create_refund", "pay_order", "create_invoice", "send_invoice", "create_subscription"]
    {
        assert_eq!(shop.agent.try_call(tool, shop.refund()).await.is_error, Some(true));
        assert!(shop.site.logged("tool.denied").await[0].detail.get().contains(tool));
    }
    assert!(shop.server.received_requests().await.unwrap().is_empty());
}

#[tokio::test]
async fn a_refund_in_doubt_is_not_sent_again_once_someone_has_refunded_by_hand() {
    let shop = Shop::open("").await;
    let asked = shop.refund();
    let id = shop.signed("propose_refund", asked.clone()).await;
    shop.plan(Some(("/refund", Mishap::Outage)));
    shop.release(&id).await.unwrap();
    shop.plan(None);
    shop.paypal().refund_by_hand(asked["capture_id"].as_str().unwrap(), 2000);
    shop.after(20).await;
    assert_eq!(shop.effects(), [""; 0]);
    assert_eq!(shop.status(&id).await, "failed");

    let anew = shop.held("propose_refund", asked).await;
    assert!(anew != id && shop.warnings(&anew).await == ["refunded_before"]);
}

#[tokio::test]
async fn the_queue_finds_a_proposal_and_puts_what_is_ready_first() {
    let shop = Shop::open("").await;
    let refund = shop.held("propose_refund", shop.refund()).await;
    let purchase = shop.signed("propose_purchase", shop.purchase().await).await;
    let mut ada = Visitor::person(&shop.site, "ada", Role::Approver).await;
    assert_eq!(ada.get("/").await.between("href=\"/proposals/", "\""), purchase);
    ada.get("/cases?q=buyer").await.says(&refund).lacks(&purchase);
}
