//! Which of our companies is billed.

use alloc::sync::Arc;

use countersign_domain::{
    case::{Company, Organisation},
    signal::extractor::BILLED_TO_ANOTHER_COMPANY,
};

use super::*;
use crate::testing::mail;

fn group() -> Organisation {
    let belgian = Company {
        id: "be".into(),
        names: vec!["Veldkamp Koeling N.V.".into()],
        tax_id: Some("BE0477472701".into()),
        accounts: vec!["BE68539007547034".parse().unwrap()],
        mailboxes: vec!["gent@veldkamp.example".into()],
    };
    let french = Company {
        id: "fr".into(),
        names: vec!["Veldkamp France SAS".into()],
        ..Company::default()
    };
    Organisation {
        name: Some("Veldkamp Koeling B.V.".into()),
        companies: vec![belgian, french],
        ..Organisation::default()
    }
}

fn received(organisation: Organisation, to: &str, text: &str) -> Extracted {
    let case = case(vec![mail(&[("To", to)], "Attached.")], vec![page(text)]);
    extract(&Case { organisation: Arc::new(organisation), ..case })
}

fn company(organisation: Organisation, to: &str, address: &str) -> String {
    let text = format!(
        "Brindle Tools Ltd\n4 Forge Lane\nVAT no. GB612449083\n\n\n\n\n{address}\n\n\n\nInvoice 7\nTotal  £5.00"
    );
    let Extracted { invoice, findings, .. } = received(organisation, to, &text);
    assert_eq!(shown(&invoice.tax_id), "GB612449083", "{address}");
    if findings.has(&BILLED_TO_ANOTHER_COMPANY) { "held".into() } else { shown(&invoice.company) }
}

#[test]
fn the_name_decides_and_other_signs_tell_sisters_apart() {
    let rows = [
        ("Veldkamp Koeling BV\nKade 4\n3011 Rotterdam", "main"),
        ("Factuur aan:\nVELDKAMP KOELING NV", "be"),
        ("Bill to:\nAccounts Payable\nVeldkamp Koelling N.V.", "be"),
        ("Facturé à : Veldkamp SAS", "fr"),
        ("Bill to:                 Ship to:\nVeldkamp France SAS      Veldkamp Koeling B.V.", "fr"),
        ("Bill to: Veldkamp Koeling", "-"),
        ("Bill to: Veldkamp Koeling\nBTW BE 0477.472.701", "be"),
        ("We will debit your account BE68 5390 0754 7034.", "be"),
        ("Bill to: Jo Smit", "-"),
    ];
    assert_each(&rows, |address| company(group(), "ap@veldkamp.example", address));
}

#[test]
fn the_mailbox_counts_only_where_the_page_leaves_it_open() {
    let rows = [("Bill to: Jo Smit", "be"), ("Bill to: Veldkamp France SAS", "fr")];
    assert_each(&rows, |address| company(group(), "Gent <gent@veldkamp.example>", address));
}

#[test]
fn only_a_bill_that_is_plainly_another_firms_is_held() {
    let alone =
        || Organisation { name: Some("Harbourline Foods Ltd".into()), ..Default::default() };
    let rows = [
        ("Bill to:\nHarbury Fabrics Ltd", "held"),
        ("Harbury Fabrics Ltd\n9 King Street\nBath BA1 1AA", "held"),
        ("Bill to: Harbourline Dental Ltd", "held"),
        (
            "Bill to:                 Ship to:\nHarbury Fabrics Ltd      Harbourline Foods Ltd",
            "held",
        ),
        ("Bill to:                 Ship to:\nHarbourline Foods Ltd    Harbury Fabrics Ltd", "main"),
        ("Bill to: Harborline Fds Limited", "main"),
        ("Bill to: Harbour Line Foods Ltd", "main"),
        ("Bill to: Harbourline Foods (Hull) Ltd", "main"),
        ("Bill to: Hull Depot", "-"),
        ("Bill to: Mr T Reeve", "-"),
        ("", "-"),
    ];
    assert_each(&rows, |address| company(alone(), "", address));
    assert_eq!(company(Organisation::default(), "", "Bill to:\nHarbury Fabrics Ltd"), "-");
}

#[test]
fn between_two_of_ours_the_issuer_is_the_supplier() {
    let rows = [
        (
            "Veldkamp Koeling N.V.\n\n\n\nBill to:\nVeldkamp Koeling B.V.",
            "Veldkamp Koeling N.V. main",
        ),
        ("Bill to:\nVeldkamp Koeling N.V.\n\n\n\nVeldkamp France SAS", "Veldkamp France SAS be"),
        (
            "Veldkamp France SAS\n\n\n\nVeldkamp Koeling N.V.\nIBAN BE68 5390 0754 7034",
            "Veldkamp Koeling N.V. fr",
        ),
    ];
    assert_each(&rows, |parties| {
        let text = format!("{parties}\n\n\n\nInvoice 7\nTotal  €5.00");
        let invoice = received(group(), "", &text).invoice;
        format!("{} {}", shown(&invoice.supplier_name), shown(&invoice.company))
    });
}
