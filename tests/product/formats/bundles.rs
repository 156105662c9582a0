//! One file with several invoices in it.

use countersign_domain::{dossier::Evidence, message::Part, signal::Level};
use countersign_ledger::people::Role;

use super::files::{invoice_page, mail_with, pdf};
use crate::{
    console::Visitor,
    support::{NOT_ON_FILE, ON_FILE, Site},
};

#[tokio::test]
async fn each_invoice_in_a_pdf_is_a_case_with_its_own_pages() {
    let site = Site::start("").await;
    let pages = [
        &invoice_page("NT-7001", 500, ON_FILE),
        "DELIVERY NOTE\nFour chisels, left at the gate",
        &invoice_page("NT-7002", 750, ON_FILE),
        &invoice_page("NT-7003", 125, ON_FILE),
        &format!("Further details\nIBAN: {NOT_ON_FILE}"),
    ];
    let dossiers = site.investigate_all(mail_with("Attached.", &[&pdf(&pages, &[])])).await;
    let expected = [
        ("NT-7001", "500.00", Level::Clear, 1, vec![1..=1, 2..=2]),
        ("NT-7002", "750.00", Level::Clear, 3, vec![3..=3]),
        ("NT-7003", "125.00", Level::Review, 4, vec![4..=5]),
    ];
    assert_eq!(dossiers.len(), expected.len());
    for (dossier, (number, total, level, page, parts)) in dossiers.iter().zip(expected) {
        let (read, sum) = (dossier.fields.invoice_number.as_ref().unwrap(), &dossier.fields.total);
        let sum = sum.as_ref().unwrap().value.to_string();
        assert_eq!((&*read.value, &*sum, dossier.level), (number, total, level));
        let cited = &dossier.evidence[&read.sources[0]];
        assert!(matches!(cited, Evidence::Page { page: on, .. } if *on == page), "{cited:?}");
        let own: Vec<_> = dossier.documents.iter().map(|it| it.part.clone().unwrap()).collect();
        assert_eq!(own, parts.into_iter().map(Part::Pages).collect::<Vec<_>>());
        let replayed = site.app.investigator.replay(dossier).await.unwrap().unwrap();
        assert_eq!(replayed.digest(), dossier.digest());
    }

    let mut visitor = Visitor::person(&site, "rita", Role::Reviewer).await;
    let page = visitor.get(&format!("/cases/{}", dossiers[1].id)).await;
    page.says("page 3 of 5").lacks("page 1 of 5");
}
