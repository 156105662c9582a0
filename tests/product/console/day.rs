//! A day's work: finding, closing, sharing and reporting.

use countersign_domain::id::CaseId;
use countersign_ledger::people::{Amendment, Role};
use countersign_store::cases::Stage;

use super::{Page, Visitor, bank_change};
use crate::support::{
    Invoice, Mail, NAME_PHONE, NAME_SENDER, NOT_ON_FILE, ON_FILE, PASSWORD, Site, invoice, mail,
};

const CHATTY: &str = "news@chatter.example";

async fn bill(site: &Site, number: &str, total: &str) -> CaseId {
    site.investigate(mail(NAME_SENDER, &invoice(number, ON_FILE).total(total))).await.id.clone()
}

async fn chatter(site: &Site, subject: &str, body: &str) -> CaseId {
    site.investigate(Mail::sent_by(CHATTY).subject(subject).body(body).bytes()).await.id.clone()
}

fn listed(page: &Page) -> Vec<&str> {
    page.text
        .split("<a href=\"/cases/")
        .skip(1)
        .map(|rest| rest.split('"').next().unwrap())
        .collect()
}

fn tick(page: &Page, case: &CaseId) -> String {
    format!("{case} {}", page.between(&format!("name=\"seen\" value=\"{case} "), "\""))
}

#[tokio::test]
async fn the_first_page_puts_each_persons_own_work_first() {
    let site = Site::start("").await;
    let (to_sign, to_call) =
        (bill(&site, "A-100", "100.00").await, site.investigate(bank_change()).await.id.clone());
    let (mut ada, mut rita) = (
        Visitor::person(&site, "ada", Role::Approver).await,
        Visitor::person(&site, "rita", Role::Reviewer).await,
    );
    let hers = rita.get("/").await;
    hers.says("Calls to make")
        .says("waits for ada")
        .says("2 bills overdue")
        .says("Was due 15 Apr 2026");
    assert_eq!(listed(&hers), [to_call.as_str(), to_sign.as_str()]);

    rita.act(&format!("/cases/{to_sign}/assign"), &[("to", "ada")])
        .await
        .says("rita handed it to ada");
    assert_eq!(listed(ada.get("/").await.says("Handed to you"))[0], to_sign.as_str());
    rita.get("/").await.lacks("Handed to you");
}

#[tokio::test]
async fn a_search_finds_what_the_page_prints_however_it_is_typed() {
    let site = Site::start("").await;
    let document = invoice("A-100", "uk:204413:71234409").total("2871.40").order("PO-4471");
    let original =
        Mail::sent_by(NAME_SENDER).subject("Kältetechnik").attach("a.pdf", document.pdf()).bytes();
    let case = site.investigate(original).await.id.clone();
    bill(&site, "B-27", "270.00").await;
    let mut vic = Visitor::person(&site, "vic", Role::Viewer).await;
    for words in [
        "2,871.40",
        "%E2%82%AC2,871.40",
        "2871,40",
        "2.871,40",
        "20-44-13+71234409",
        "PO-4471",
        "po4471",
        "Kaltetechnik",
        "K%C3%84LTE",
    ] {
        assert_eq!(
            listed(&vic.get(&format!("/cases?q={words}")).await),
            [case.as_str()],
            "{words}"
        );
    }
    vic.get(&format!("/cases/{case}")).await.says("20-44-13 71234409").lacks("account uk:");
}

#[tokio::test]
async fn a_list_is_sorted_exported_and_worked_through_in_its_order() {
    let site = Site::start("").await;
    let [small, large, middle] = [
        bill(&site, "A-1", "90.00").await,
        bill(&site, "B-27", "400.00").await,
        bill(&site, "C-380", "100.00").await,
    ];
    let mut ada = Visitor::person(&site, "ada", Role::Approver).await;
    assert_eq!(
        listed(&ada.get("/cases?sort=amount&stage=open").await),
        [large.as_str(), &middle, &small]
    );
    let file = ada.get("/queue.csv?sort=amount").await.text;
    assert!(
        file.lines().nth(1).unwrap().contains("B-27,EUR,400.00,2026-04-15,Clear,Open"),
        "{file}"
    );

    let page = ada.get(&format!("/cases/{large}")).await;
    page.says(&format!("sort=amount#{large}"));
    let closing =
        [("decision", "nothing_to_pay"), ("reason", "Withdrawn"), ("next", &page.field("next"))];
    let next = ada.act(&format!("/cases/{large}/decide"), &closing).await;
    assert_eq!(
        next.says("Invoice B-27 of Name Tools Ltd: The case is closed.")
            .says("C-380")
            .field("next"),
        small.as_str()
    );
}

#[tokio::test]
async fn ticked_cases_are_closed_together_or_not_at_all() {
    let site = Site::start("").await;
    let (first, second) =
        (bill(&site, "A-100", "100.00").await, bill(&site, "B-27", "270.00").await);
    let mut rita = Visitor::person(&site, "rita", Role::Reviewer).await;
    let list = rita.get("/cases").await;
    let (one, stale) = (tick(&list, &first), tick(&list, &second));
    rita.act(
        &format!("/cases/{second}/correct"),
        &[("field", "amount"), ("value", "207.00"), ("reason", "Typo")],
    )
    .await;
    rita.post("/close", &[("seen", &one), ("seen", &stale), ("reason", "Copy")])
        .await
        .says("Invoice B-27 of Name Tools Ltd: This has changed");
    rita.post("/close", &[("seen", &one), ("reason", "Copy"), ("always", "true")])
        .await
        .says("may be about money");
    assert_eq!(site.review(&first).await.stage(), Stage::Open);

    let fresh = tick(&rita.get("/cases").await, &second);
    rita.act("/close", &[("seen", &one), ("seen", &fresh), ("reason", "Copy")])
        .await
        .says("Closed 2 cases.");
    assert_eq!(site.review(&second).await.stage(), Stage::Closed);
}

#[tokio::test]
async fn always_for_this_sender_closes_idle_mail_alone_and_lapses_with_its_login() {
    let site = Site::start("").await;
    let first = chatter(&site, "Quorble", "Zibble frob the wumpus on Tuesday.").await;
    let (mut rita, mut vic) = (
        Visitor::person(&site, "rita", Role::Reviewer).await,
        Visitor::person(&site, "vic", Role::Viewer).await,
    );
    let seen = tick(&rita.get("/glance").await, &first);
    rita.act("/glance", &[("seen", &seen), ("always", "true")]).await.says(CHATTY);

    let idle = chatter(&site, "Quorble again", "Zibble frob the wumpus on Friday.").await;
    vic.get(&format!("/cases/{idle}")).await.says("It closed itself, as rita chose");
    assert!(listed(&vic.get("/glance").await).is_empty());
    let asks = chatter(
        &site,
        "Quorble",
        &format!("Our bank details have changed. Please pay to {NOT_ON_FILE}."),
    )
    .await;
    assert_eq!(site.review(&asks).await.stage(), Stage::Open);

    site.operator.amend_user("rita", Amendment::Disable).await.unwrap();
    let later = chatter(&site, "Quorble once more", "Zibble frob the wumpus on Monday.").await;
    assert_eq!(listed(&vic.get("/glance").await), [later.as_str()]);
}

#[tokio::test]
async fn a_question_about_the_goods_holds_the_invoice_until_the_colleague_says_yes() {
    let site = Site::start("").await;
    let (came, missing) =
        (bill(&site, "A-100", "100.00").await, bill(&site, "B-27", "270.00").await);
    let (mut ada, mut vic) = (
        Visitor::person(&site, "ada", Role::Approver).await,
        Visitor::person(&site, "vic", Role::Viewer).await,
    );
    for case in [&came, &missing] {
        ada.act(&format!("/cases/{case}/sign"), &[("digest", &site.assent(case, "").await.digest)])
            .await;
        ada.act(&format!("/cases/{case}/ask"), &[("to", "vic")]).await.says("ada has asked vic");
        assert_eq!(site.review(case).await.stage(), Stage::Open);
    }
    assert_eq!(ada.post(&format!("/cases/{came}/goods"), &[("came", "true")]).await.status, 409);
    vic.get("/").await.says("Handed to you");
    vic.act(&format!("/cases/{came}/goods"), &[("came", "true")]).await;
    vic.act(&format!("/cases/{missing}/goods"), &[("came", "false"), ("note", "Half of it")]).await;
    vic.act(&format!("/cases/{missing}/comment"), &[("note", "The rest is due in May")])
        .await
        .says("vic wrote:")
        .says("due in May");

    assert_eq!(site.review(&came).await.stage(), Stage::Signed);
    ada.post("/payments", &[("case", &missing), ("rail", "pain001")])
        .await
        .says("did not come as billed");
}

#[tokio::test]
async fn reports_and_the_log_tell_what_was_done_in_a_period_in_local_time() {
    let site = Site::start("[server]\ntime_zone = '+09:00'").await;
    let (paid, _open) = (bill(&site, "A-100", "100.00").await, bill(&site, "B-27", "270.00").await);
    chatter(&site, "Quorble", "Zibble frob the wumpus on Tuesday.").await;
    let fraud = site.investigate(bank_change()).await.id.clone();
    let mut ada = Visitor::person(&site, "ada", Role::Approver).await;
    let call = [("number", NAME_PHONE), ("outcome", "denied"), ("answered_by", "=Jo")];
    ada.act(&format!("/cases/{fraud}/callback"), &call).await;
    let (state, closing) = (site.review(&fraud).await.state(), ("reason", "It is not a bill"));
    ada.post("/close", &[("seen", &format!("{fraud} {state}")), closing])
        .await
        .says("It may be a fraud");
    ada.post(&format!("/cases/{fraud}/decide"), &[("decision", "fraud"), ("reason", "Denied")])
        .await;
    let offset = jiff::tz::offset(9);
    let day = offset.to_datetime(site.app.store.clock().now()).date();
    site.app.store.clock().advance(jiff::SignedDuration::from_hours(24));
    ada.log_in(&[("name", "ada"), ("password", PASSWORD)]).await;
    ada.csrf = ada.get("/").await.field("csrf");
    Visitor::person(&site, "vic", Role::Viewer).await;
    ada.act(&format!("/cases/{paid}/ask"), &[("to", "vic")]).await;
    let digest = site.assent(&paid, "").await.digest;
    let signing = [("digest", digest.as_str()), ("reason", "I saw them")];
    ada.act(&format!("/cases/{paid}/sign"), &signing).await;
    ada.act("/payments", &[("case", &paid), ("rail", "pain001")]).await;

    let mut rows = async |query: String| {
        Vec::from_iter(
            ada.get(&format!("/reports?csv=true&{query}"))
                .await
                .text
                .lines()
                .skip(1)
                .map(str::to_owned),
        )
    };
    let unpaid = |number, amount| {
        format!(
            "Name Tools Ltd,{number},Harbourline Foods Ltd,EUR,{amount},2026-04-15,Over 90 days overdue"
        )
    };
    assert_eq!(
        rows(format!("on=unpaid&to={day}")).await,
        [unpaid("A-100", "100.00"), unpaid("B-27", "270.00")]
    );
    assert_eq!(rows("on=unpaid".into()).await, [unpaid("B-27", "270.00")]);
    let changes = rows(format!("on=bank-changes&from={day}")).await.concat();
    assert!(
        changes.contains(",ada,") && changes.ends_with(",'=Jo,,Denied by the supplier"),
        "{changes}"
    );
    assert!(rows(format!("on=stopped&from={day}")).await[0].contains("EUR,1250.00,Fraud,ada"));
    assert!(rows(format!("on=overrides&from={day}&to={day}")).await.is_empty());
    assert!(rows(format!("on=overrides&from={day}")).await[0].contains("ada,I saw them"));
    let work = rows(format!("on=workload&from={day}")).await;
    assert_eq!(work[2..], ["Needed a glance,1,25", "Needed someone to look into it,3,75"]);

    ada.get("/audit").await.says("ada signed for EUR 100.00.").says("+09").lacks("agent used");
    ada.get(&format!("/audit?to={day}")).await.says("ada called").lacks("ada signed");
    ada.get("/audit?from=2999-01-01").await.lacks("ends before").lacks("ada called");
    ada.get("/audit?actor=*").await.says("agent used");
}

#[tokio::test]
async fn an_upload_of_several_files_accounts_for_each() {
    let site = Site::start("").await;
    let mut rita = Visitor::person(&site, "rita", Role::Reviewer).await;
    let original = bank_change();
    let page =
        rita.upload("/messages", &[("file", &original), ("file", &original), ("file", b"")]).await;
    page.says(">Received<").says("Came before").says("Empty: save it again");
}

#[tokio::test]
async fn a_supplier_is_corrected_by_its_name() {
    let site = Site::start("").await;
    let stranger = Invoice::of("NT Trading").number("A-100").account(ON_FILE);
    let case = site.investigate(stranger.pdf()).await.id.clone();
    let mut rita = Visitor::person(&site, "rita", Role::Reviewer).await;
    let (path, naming) = (format!("/cases/{case}/correct"), |name| {
        [("field", "supplier"), ("value", name), ("reason", "Same")]
    });
    rita.post(&path, &naming("name to")).await.says("Name Tools Ltd (V1)");
    rita.act(&path, &naming("name tools ltd")).await;
    assert_eq!(site.review(&case).await.supplier.unwrap().id.as_str(), "V1");
}

#[tokio::test]
async fn a_bill_from_an_unknown_sender_is_unpaid_too_and_stands_apart() {
    let site = Site::start("").await;
    site.investigate(mail("someone@elsewhere.example", &invoice("A-100", ON_FILE).total("640.00")))
        .await;
    let mut vic = Visitor::person(&site, "vic", Role::Viewer).await;
    vic.get("/reports?csv=true").await.says("640.00,2026-04-15,Not yet accepted as owed");
    vic.get("/reports").await.lacks("In all");
}

#[tokio::test]
async fn a_payments_day_is_counted_where_the_team_is() {
    for hours in [-12_i8, 14] {
        let site = Site::start(&format!("[server]\ntime_zone = '{hours:+03}:00'")).await;
        let (case, mut ada) = (
            bill(&site, "A-100", "100.00").await,
            Visitor::person(&site, "ada", Role::Approver).await,
        );
        ada.act(
            &format!("/cases/{case}/sign"),
            &[("digest", &site.assent(&case, "").await.digest)],
        )
        .await;
        let today = jiff::tz::offset(hours).to_datetime(site.app.store.clock().now()).date();
        for (day, status) in [(today.yesterday().unwrap(), 409), (today, 303)] {
            let release = [
                ("case", case.as_str()),
                ("rail", "pain001"),
                ("execution_date", &day.to_string()),
            ];
            assert_eq!(ada.post("/payments", &release).await.status, status, "{hours} {day}");
        }
    }
}

#[tokio::test]
async fn after_a_denial_the_page_offers_it_as_the_reason_and_asks_for_no_call() {
    let site = Site::start("").await;
    let case = format!("/cases/{}", site.investigate(bank_change()).await.id);
    let mut rita = Visitor::person(&site, "rita", Role::Reviewer).await;
    rita.get(&case).await.says("Call the supplier").lacks("the supplier denied");
    let call = [("number", NAME_PHONE), ("outcome", "denied"), ("answered_by", "Jo")];
    rita.act(&format!("{case}/callback"), &call).await;
    rita.get(&case).await.says("It is a fraud: the supplier denied").lacks("Call the supplier");
}

#[tokio::test]
async fn the_history_says_that_a_signature_has_lapsed() {
    let site = Site::start("").await;
    let (case, leaver) =
        (bill(&site, "A-100", "100.00").await, site.person("leaver", Role::Approver).await);
    leaver.sign(&case, &site.assent(&case, "").await).await.unwrap();
    let (mut ada, page) =
        (Visitor::person(&site, "ada", Role::Approver).await, format!("/cases/{case}"));
    ada.get(&page).await.lacks("That signature no longer counts");
    site.operator.amend_user("leaver", Amendment::Disable).await.unwrap();
    ada.get(&page).await.says("That signature no longer counts");
}
