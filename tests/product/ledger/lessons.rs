//! A reviewer points at a value once, and the supplier's later invoices are read that way.

use countersign_domain::{dossier::Dossier, habits::Teachable, id::CaseId};
use countersign_ledger::{cases::Correctable, people::Role, refusal::Result};

use super::{Office, refused};
use crate::{
    console::Visitor,
    formats::files::pdf,
    support::{Mail, NAME_LTD, NAME_SENDER, NOT_ON_FILE, ON_FILE, invoice},
};

/// Captions that no vocabulary has, beside figures that it would take in their place.
fn odd_bill(nth: u32, account: &str) -> Vec<u8> {
    let lines = "Bench time\n".repeat(nth as usize);
    let (levy, sum) = (100 + nth, 700 * nth);
    let page = format!(
        "{NAME_LTD}\n4 Mill Lane\nLeeds\nINVOICE\nInvoice number: 555\nDocket: WK-{nth}{nth}7\n\
         Struck 0{nth}/11/2026\n{lines}Total: EUR {levy}.00\nYours to find EUR {sum}.50\nIBAN: {account}"
    );
    Mail::sent_by(NAME_SENDER).attach("bill.pdf", pdf(&[&page], &[])).bytes()
}

fn amount(dossier: &Dossier) -> String {
    dossier.fields.payable().unwrap().value.to_string()
}

impl Office {
    async fn point(&self, case: &CaseId, field: Teachable, value: &str) -> Result<bool> {
        let offers = self.site.app.ledger.offers(case, field).await?;
        let offer = offers.iter().find(|it| it.choice.value.to_string() == value).unwrap();
        self.ada.point_at(&case.into(), field, &offer.key).await
    }

    async fn taught_the_amount(&self) -> CaseId {
        let first = self.receive(odd_bill(1, ON_FILE)).await;
        assert!(self.point(&first, Teachable::Amount, "700.50").await.unwrap());
        first
    }
}

#[tokio::test]
async fn later_invoices_of_the_layout_are_read_as_taught_and_paid_so() {
    let office = Office::open().await;
    let first = office.taught_the_amount().await;
    office.point(&first, Teachable::InvoiceNumber, "WK-117").await.unwrap();
    office.point(&first, Teachable::IssueDate, "2026-11-01").await.unwrap();
    assert_eq!(office.payable(&first).await, "owed 700.50");

    let later = office.site.investigate(odd_bill(4, ON_FILE)).await;
    assert_eq!(later.fields.invoice_number.as_ref().unwrap().value, "WK-447");
    assert_eq!(later.fields.issue_date.as_ref().unwrap().value.to_string(), "2026-11-04");
    refused(office.site.review(&later.id).await.terms_for_batch(), "Nothing confirms the amount");
    let run = office.pay(&later.id, "").await;
    assert_eq!(office.transfers(&run).await[0].0, "2800.50");

    let other = invoice("A-100", ON_FILE).total("90.00").remark("Yours to find EUR 5.00");
    assert_eq!(office.payable(&office.receive_from_name(&other).await).await, "owed 90.00");

    office.ben.forget_lesson(&"V1".into(), &first, Teachable::Amount).await.unwrap();
    refused(office.ben.forget_lesson(&"V1".into(), &first, Teachable::Amount).await, "changed");
    assert_eq!(amount(&office.site.investigate(odd_bill(5, ON_FILE)).await), "105.00");
    let replayed = office.site.app.investigator.replay(&later).await.unwrap().unwrap();
    assert_eq!(replayed.digest(), later.digest());
}

#[tokio::test]
async fn a_lesson_goes_with_its_correction_its_case_or_its_login() {
    let office = Office::open().await;
    let first = office.taught_the_amount().await;
    office.correct(&first, Correctable::Amount, "650.00").await;
    assert_eq!(amount(&office.site.investigate(odd_bill(2, ON_FILE)).await), "102.00");

    office.point(&first, Teachable::Amount, "700.50").await.unwrap();
    office.reject(&first).await;
    assert_eq!(amount(&office.site.investigate(odd_bill(3, ON_FILE)).await), "103.00");
    refused(office.point(&first, Teachable::Amount, "700.50").await, "rejected it");

    let fourth = office.receive(odd_bill(4, ON_FILE)).await;
    office.point(&fourth, Teachable::Amount, "2800.50").await.unwrap();
    office.site.person("cy", Role::Administrator).await;
    office.disable("ada").await;
    assert_eq!(amount(&office.site.investigate(odd_bill(5, ON_FILE)).await), "105.00");
}

#[tokio::test]
async fn a_page_with_an_unverified_account_is_corrected_and_teaches_nothing() {
    let office = Office::open().await;
    let diverted = office.receive(odd_bill(1, NOT_ON_FILE)).await;
    assert!(!office.point(&diverted, Teachable::Amount, "700.50").await.unwrap());
    assert_eq!(office.payable(&diverted).await, "owed 700.50");
    assert_eq!(amount(&office.site.investigate(odd_bill(2, ON_FILE)).await), "102.00");
}

#[tokio::test]
async fn the_console_takes_one_click_from_a_current_page_and_none_for_an_account() {
    let office = Office::open().await;
    let case = office.receive(odd_bill(1, ON_FILE)).await;
    let mut clerk = Visitor::person(&office.site, "cy", Role::Reviewer).await;
    let path = format!("/cases/{case}/point");
    assert_eq!(clerk.get(&format!("{path}?field=account")).await.status, 400);

    let page = clerk.get(&format!("{path}?field=amount")).await;
    page.lacks("title=\"4\"");
    let before = page.text.split_once("\" title=\"700.50\"").unwrap().0;
    let (key, digest) = (before.rsplit('"').next().unwrap(), page.field("digest"));
    let form = [("field", "amount"), ("key", key), ("digest", &digest)];
    clerk.act(&path, &form).await.says("will be read that way").says("after “Yours to find”");
    assert_eq!(clerk.post(&path, &form).await.status, 409);
    clerk.get("/suppliers/V1").await.says("after “Yours to find”").says("Forget this");
}
