//! A supplier that really uses a number twice.

use countersign_domain::id::CaseId;
use countersign_ledger::{check_run::Candidate, human::Assent, people::Role};

use super::{HISTORY, Office, REASON, form::Form, refused};
use crate::{console::Visitor, support::ON_FILE};

/// Invoice 77 was paid, and this case is another debt under that number.
async fn reused() -> (Office, CaseId) {
    let office = Office::open().await;
    office.pay(&office.bill_of("2026-10-01", "R-77", "1250.00").await, "").await;
    let case = office.bill_of("2026-12-01", "R-77", "310.00").await;
    (office, case)
}

async fn except_and_sign(office: &Office, case: &CaseId) {
    office.answer(&office.ada, case).await.unwrap();
    office.sign(&office.ada, case, "").await.unwrap();
    office.sign(&office.ben, case, "").await.unwrap();
}

async fn passes(office: &Office, file: &str) -> Vec<bool> {
    let candidate = Candidate::read("run.csv", file.as_bytes(), &Default::default()).unwrap();
    let report = office.site.operator.check_run(candidate, &Default::default()).await.unwrap();
    report.lines.iter().map(|line| line.passed).collect()
}

#[tokio::test]
async fn it_takes_an_approver_and_two_signatures_and_pays_under_the_true_number() {
    let (office, case) = reused().await;
    let (address, button) = (format!("/cases/{case}"), "Record the exception");
    let mut cy = Visitor::person(&office.site, "cy", Role::Approver).await;
    let mut rita = Visitor::person(&office.site, "rita", Role::Reviewer).await;
    let form = Form::with_button(cy.get(&address).await.lacks("Sign this payment"), button);

    rita.get(&address).await.lacks(button);
    assert_eq!(form.send(&mut rita, &[("reason", REASON)]).await.status, 403);
    assert_eq!(form.send(&mut cy, &[("reason", " ")]).await.status, 400);
    form.act(&mut cy, &[("reason", "They restarted their numbers")]).await.says("Signature 1 of 2");

    for _ in 0..2 {
        office.sign(&office.ada, &case, "").await.unwrap();
        refused(office.release(&[&case]).await, "1 of the 2 signatures");
    }
    office.sign(&office.ben, &case, "").await.unwrap();
    let file = office.bank_file(&office.release(&[&case]).await.unwrap()).await;
    assert!(file.contains("R-77</Ustrd>") && file.contains("Ccy=\"EUR\">310.00<"), "{file}");
    assert_eq!(passes(&office, &file).await, [true]);
    assert_eq!(office.released().await, ["EUR 1250.00", "EUR 310.00"]);
    cy.get(&address).await.says("They restarted their numbers");
}

#[tokio::test]
async fn signing_does_not_give_it() {
    let (office, case) = reused().await;
    let hold = office.site.review(&case).await.assessment.holds[0].id.clone();
    let answers = [(hold, REASON.to_owned())].into();
    let assent = Assent { answers, ..office.site.assent(&case, REASON).await };
    refused(office.ada.sign(&case, &assent).await, "R-77 was paid");
    assert!(office.site.logged("case.answered").await.is_empty());
}

#[tokio::test]
async fn a_third_copy_needs_a_new_one_even_if_it_had_one_before_the_second_was_paid() {
    let (office, second) = reused().await;
    let third = office.bill_of("2026-12-02", "R-77", "310.00").await;
    except_and_sign(&office, &second).await;
    except_and_sign(&office, &third).await;
    refused(office.release(&[&second, &third]).await, "ticked twice, so nothing was released");

    office.release(&[&second]).await.unwrap();
    assert_eq!(office.line(&third).await["stage"], "open");
    refused(office.release(&[&third]).await, "EUR 310.00, in run");
    office.answer(&office.ada, &third).await.unwrap();
    refused(office.release(&[&third]).await, "0 of the 2 signatures");
    assert_eq!(office.released().await, ["EUR 1250.00", "EUR 310.00"]);
}

#[tokio::test]
async fn the_erps_line_for_it_passes_once_and_only_when_it_is_signed() {
    let (office, case) = reused().await;
    let line = |amount| format!("Name Tools,{ON_FILE},{amount},EUR,R-77\n");
    let lines = ["1250.00", "310.00", "310.00"].map(line).concat();
    let file = format!("payee,iban,amount,currency,reference\n{lines}");
    assert_eq!(passes(&office, &file).await, [false, false, false]);

    except_and_sign(&office, &case).await;
    assert_eq!(passes(&office, &file).await, [false, true, false]);
}

#[tokio::test]
async fn it_also_answers_for_a_number_that_the_erp_paid() {
    let office = Office::open().await;
    office.site.import_history(&format!("{HISTORY}\nV1,,R-77,2026-10-01,EUR,1250.00,paid")).await;
    let case = office.bill_of("2026-12-01", "R-77", "310.00").await;
    assert_eq!(office.open_holds(&case).await, ["already_paid"]);

    except_and_sign(&office, &case).await;
    assert_eq!(office.site.review(&case).await.signatures_needed, 2);
    office.release(&[&case]).await.unwrap();
    assert_eq!(office.released().await, ["EUR 310.00"]);
}

#[tokio::test]
async fn it_lapses_with_the_login_that_gave_it() {
    let (office, case) = reused().await;
    office.answer(&office.site.person("cy", Role::Approver).await, &case).await.unwrap();
    for signer in [&office.ada, &office.ben] {
        office.sign(signer, &case, "").await.unwrap();
    }
    office.disable("cy").await;
    refused(office.release(&[&case]).await, "R-77 was paid");
}
