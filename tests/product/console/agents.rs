//! How the console shows what models and outside agents said, and the red team.

use countersign_ledger::people::Role;
use countersign_store::tokens::Scope;
use reqwest::Method;
use serde_json::{Value, json};
use wiremock::{Mock, MockServer, Request, ResponseTemplate, matchers::any};

use super::Visitor;
use crate::support::{Mail, NAME_SENDER, NOT_ON_FILE, Site, honest_mail, invoice, mail};

/// The reply is this function of the passages that the model is sent.
async fn site_whose_model_says(
    reply: impl Fn(&str) -> Value + Send + Sync + 'static,
) -> (Site, MockServer) {
    let model = MockServer::start().await;
    let respond = move |request: &Request| {
        let asked: Value = request.body_json().unwrap();
        let content = reply(asked["messages"][1]["content"].as_str().unwrap()).to_string();
        let choice = json!({ "finish_reason": "stop", "message": { "content": content } });
        let usage = json!({ "prompt_tokens": 20, "completion_tokens": 9 });
        ResponseTemplate::new(200).set_body_json(json!({ "choices": [choice], "usage": usage }))
    };
    Mock::given(any()).respond_with(respond).mount(&model).await;
    let table =
        format!("[models]\nprovider = 'llama.cpp'\nmodel = 'm'\nurl = '{}/v1'", model.uri());
    (Site::start(&table).await, model)
}

#[tokio::test]
async fn a_field_that_a_model_picked_is_confirmed_before_it_is_signed() {
    let (site, _model) = site_whose_model_says(|passages| {
        let passage = passages.lines().position(|line| line.contains("KX-")).map(|index| index + 1);
        json!({ "picks": [{ "field": "invoice_number", "passage": passage }] })
    })
    .await;
    let text = "Name Tools Ltd\nInvoice\n\nThank you for your custom.\nGoods as agreed.\n\nAnkara namba KX-4471\n\nTotal EUR 1,250.00\n";
    let original = Mail::sent_by(NAME_SENDER).subject("Goods").attach("goods.txt", text).bytes();
    let case = format!("/cases/{}", site.investigate(original).await.id);
    let mut ada = Visitor::person(&site, "ada", Role::Approver).await;

    let page = ada.get(&case).await;
    page.says("Picked by a model").lacks("Sign this payment");
    page.says(r#"value="invoice_number"><input type="hidden" name="value" value="KX-4471">"#);
    let confirmation = [("field", "invoice_number"), ("value", "KX-4471"), ("reason", "As shown")];
    let page = ada.act(&format!("{case}/correct"), &confirmation).await;
    page.says("<dd>KX-4471</dd>").says("Sign this payment");
}

#[tokio::test]
async fn a_models_opinion_is_marked_and_stays_text() {
    let point = json!({ "text": "It is <b>odd</b>.", "cites": [1] });
    let (site, _model) =
        site_whose_model_says(move |_| json!({ "points": [point], "concern": true })).await;
    let dossier = site.investigate(mail("accounts@narne.com", &invoice("A-1", NOT_ON_FILE))).await;
    let mut vic = Visitor::person(&site, "vic", Role::Viewer).await;
    let page = vic.get(&format!("/cases/{}", dossier.id)).await;
    page.says("Written by a model").says("Prosecutor").says("Judge").says("odd").lacks("<b>");
}

#[tokio::test]
async fn a_rule_in_words_reaches_the_editor_and_no_further() {
    let rule = json!({ "name": "Large", "when": "amount > 9", "hold": true, "signatures": 1, "approvers": [] });
    let (site, _model) = site_whose_model_says(move |_| json!({ "rules": [rule] })).await;
    let mut ada = Visitor::person(&site, "ada", Role::Administrator).await;
    let page = ada.post("/policy/from-words", &[("words", "Hold anything large")]).await;
    assert!(page.says("A model wrote").between("<textarea", "</textarea>").contains("Large"));
    assert!(site.logged("policy.drafted").await.is_empty());
}

#[tokio::test]
async fn a_proposal_is_shown_on_its_case_and_in_the_list() {
    let site = Site::start("").await;
    let id = site.investigate(honest_mail("INV-1")).await.id.clone();
    let arguments =
        json!({ "case_id": id, "amount": "99", "currency": "EUR", "note": "<b>Urgent" });
    let params = json!({ "name": "propose_payment", "arguments": arguments });
    let mut agent = Visitor::stranger(&site);
    let request = agent
        .request(Method::POST, "/mcp")
        .bearer_auth(site.token(&[Scope::Mcp]).await)
        .header("accept", "application/json, text/event-stream")
        .json(&json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params }));
    agent.send(request).await.says("refused");

    let mut vic = Visitor::person(&site, "vic", Role::Viewer).await;
    for path in [format!("/cases/{id}"), "/proposals".into()] {
        vic.get(&path).await.says("paid whole").says("Urgent").lacks("<b>");
    }
}

#[tokio::test]
async fn an_approver_starts_the_red_team_and_does_not_wait_for_it() {
    let site = Site::start("").await;
    let mut rita = Visitor::person(&site, "rita", Role::Reviewer).await;
    assert_eq!(rita.post("/red-team", &[]).await.status, 403);
    let mut ada = Visitor::person(&site, "ada", Role::Approver).await;
    ada.get("/red-team").await.says("Run the attacks");
    for _ in 0..2 {
        let page = ada.act("/red-team", &[]).await;
        assert_eq!(page.says("under way").lacks("Run the attacks").header("refresh"), "2");
    }
}
