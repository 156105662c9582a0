//! Mail with no bill, and bills among our own companies.

use alloc::sync::Arc;

use countersign_domain::{case::Company, id::CompanyId, invoice::Settlement, signal::Weight};

use super::*;
use crate::{accounts, testing::OUR_ACCOUNT};

const SISTER: &str = "Harbourline Nord GmbH";
const SISTERS_ACCOUNT: &str = "DE19600501010004471123";
const IMPOSTOR: &str = "colleague_impersonated";

fn in_group(mut case: Case) -> Case {
    let organisation = Arc::make_mut(&mut case.organisation);
    organisation.executives = vec!["Helen Marsh".into()];
    organisation.companies = vec![Company {
        id: "de".into(),
        names: vec![SISTER.into()],
        accounts: vec![SISTERS_ACCOUNT.parse().unwrap()],
        ..Company::default()
    }];
    case
}

/// The supplier's id, and the signals that weigh more than a note.
fn judged(case: &Case, fields: Invoice, suppliers: Vec<Supplier>) -> (String, Vec<&'static str>) {
    let mut findings = Findings::default();
    let invoice = Invoice { accounts: accounts::of_payee(case, &fields, &mut findings), ..fields };
    let identity = finish(identify(case, &invoice, &file(suppliers), &mut findings));
    findings.merge(accounts::judge(case, &invoice, &identity));
    let signals = findings.claims.iter().map(|claim| claim.signal());
    let raised = signals.filter(|it| it.weight > Weight::Note).map(|it| it.name).collect();
    (identity.supplier.map(|it| it.value.id.to_string()).unwrap_or_default(), raised)
}

fn raised(from: &str, body: &str) -> Vec<&'static str> {
    let case = in_group(case(vec![mail(&[("From", from)], body)], vec![]));
    judged(&case, Invoice::default(), suppliers()).1
}

#[test]
fn each_pretext_is_named_and_none_is_a_new_supplier() {
    let (private, firm) = ("Tom Reeve <tr8841@outlook.com>", "desk@quillon.example");
    let cases: [(&str, &str, &[&str]); 20] = [
        ("\"MARSH, Helen\" <office77@gmail.com>", "Morning Jo.", &[IMPOSTOR]),
        ("Helen Marsh <hm@exec-desk.example>", "Morning Jo.", &[IMPOSTOR]),
        ("Chief Financial Officer <exec9@proton.me>", "Morning Jo.", &[IMPOSTOR]),
        (private, "Are you at your desk?", &[IMPOSTOR]),
        (
            private,
            "Send £9,500 today to sort code 04-29-09, account 60417735. Keep it between us.",
            &[IMPOSTOR, "payment_without_invoice", "unknown_account"],
        ),
        (
            firm,
            "Jo,\nI need a transfer made today.\nAnn Lee\nFinance Director, Harbourline Nord",
            &[IMPOSTOR, "payment_without_invoice"],
        ),
        (
            private,
            "I have changed banks. Can my salary go there?",
            &[IMPOSTOR, "payroll_change_request"],
        ),
        (
            private,
            "Ich habe ein neues Konto für mein Gehalt.",
            &[IMPOSTOR, "payroll_change_request"],
        ),
        (
            "tom@harbourlinefoods.com",
            "Please use my new account for payroll.",
            &["payroll_change_request"],
        ),
        (
            private,
            "Can you buy six gift cards and send me the codes?",
            &[IMPOSTOR, "gift_card_request"],
        ),
        (firm, "Could you send me your aged creditors report?", &["open_invoices_request"]),
        (
            firm,
            "We charged you $399.00. If you did not authorise this, call 888 555 0199.",
            &["call_about_a_charge"],
        ),
        (private, "The first instalment goes out before tonight.", &["payment_without_invoice"]),
        (private, "Put my wages into the joint account.", &[IMPOSTOR, "payroll_change_request"]),
        (firm, "Please share a list of each invoice to be paid.", &["open_invoices_request"]),
        (
            firm,
            "Tax is unpaid. To avoid court, settle it on 020 7946 0877.",
            &["call_about_a_charge"],
        ),
        (
            private,
            "Your transfer to Brindle Tools failed. Use sort code 04-29-09, account 60417735.",
            &["account_changed"],
        ),
        (firm, "Please wire EUR 4,000 this afternoon.", &["payment_without_invoice"]),
        (firm, "Your listing expires on Friday. Renew it for £186.", &["payment_without_invoice"]),
        (firm, "Sign in to view the invoice: https://docs.example/x", &["link_from_a_stranger"]),
    ];
    for (from, body, signals) in cases {
        assert_eq!(raised(from, body), signals, "{from}: {body}");
    }
}

#[test]
fn mail_that_asks_for_nothing_raises_nothing() {
    let firm = "desk@quillon.example";
    for (from, body) in [
        ("Helen Marsh <helen@harbourlinefoods.com>", "Can you pay Brindle today, please?"),
        ("Helen Marsh via DocuSign <dse@docusign.net>", "The lease is ready to sign."),
        (
            "sam@harbourlinefoods.com",
            "I bought gift cards for the raffle. The receipt is in your tray.",
        ),
        ("ar@brindletools.co.uk", "Could you tell me which unpaid invoices are in Friday's run?"),
        (firm, "Are overdue invoices hurting you? We help firms pay on time. Worth a call?"),
        (firm, "Paid at checkout £61.38\nOutstanding £0.00"),
        (firm, "Wire sent today\n\nWe wired $9,150 for your invoice."),
        (
            "kim.lee@gmail.com",
            "My CV shows five years of payroll, payments and bank reconciliations.",
        ),
        (firm, "Unpaid invoices piling up?"),
        ("sam@harbourlinefoods.com", "Can you code the gift vouchers to staff welfare?"),
        ("kim.lee@gmail.com", "I have made the payment for my jacket."),
        (firm, "Late payments are due to rise.\nUnsubscribe"),
        (firm, "We have paid your invoice 20931 of £12,400.00 to your account."),
        (firm, "Thank you for your payment of £58.74. Questions? Call 0113 496 0000."),
        (firm, "To the Finance Director, Harbourline Foods\nSee you at the fair."),
    ] {
        assert_eq!(raised(from, body), [""; 0], "{from}: {body}");
    }
}

#[test]
fn a_strangers_paid_bill_is_clear_unless_it_shows_a_way_to_pay() {
    let paid = |text| {
        let case = case(vec![], vec![page(text)]);
        let fields = read(&case, "Queensgate Hotel", "", "");
        let settlement = fields.kind.clone().map(|kind| kind.map(|_| Settlement::Paid));
        judged(&case, Invoice { settlement, ..fields }, suppliers()).1
    };
    assert_eq!(paid("Receipt"), [""; 0]);
    assert_eq!(paid("IBAN NL91ABNA0417164300"), ["new_supplier", "new_suppliers_account"]);
}

#[test]
fn a_strangers_word_that_a_sum_is_paid_is_believed_if_it_asks_for_nothing() {
    let headed = |subject, body| {
        let mails = vec![mail(&[("From", "ap@corley.example"), ("Subject", subject)], body)];
        let case = case(mails, vec![page("Total")]);
        judged(&case, read(&case, "Corley Stores", "", ""), suppliers()).1
    };
    assert_eq!(headed("Remittance advice", "See attached."), [""; 0]);
    assert_eq!(headed("Not paid", "See attached."), ["new_supplier"]);
    assert_eq!(headed("Deposit receipt", "Please pay the rest."), ["new_supplier"]);
    assert_eq!(headed("November", "October's was paid, thanks."), ["new_supplier"]);
}

#[test]
fn an_address_on_file_identifies_the_supplier_unless_the_tax_number_is_anothers() {
    let from = |header, tax_id| {
        let mails = vec![mail(&[(header, "ar@brindletools.co.uk")], "")];
        who(mails, vec![page("Invoice")], ["BT Industrial Supplies", tax_id, NEW_ACCOUNT]).supplier
    };
    assert_eq!(from("From", "").as_deref(), Some("brindle"));
    assert_eq!(from("From", "GB987654321"), None);
    assert_eq!(from("Reply-To", ""), None);
}

#[test]
fn between_two_of_our_companies_the_issuer_is_the_payee() {
    let bill = |from, billed: CompanyId, text: &str| {
        let case = in_group(case(vec![mail(&[("From", from)], "")], vec![page(text)]));
        let fields = read(&case, SISTER, "", "");
        let company = fields.kind.clone().map(|kind| kind.map(|_| billed));
        let mut file = suppliers();
        file.push(supplier("nord", SISTER, "nord@harbourlinefoods.com", SISTERS_ACCOUNT));
        let fields = Invoice { company, ..fields };
        let accounts = accounts::of_payee(&case, &fields, &mut Findings::default());
        (judged(&case, fields, file), accounts.len())
    };
    let both = format!("IBAN {SISTERS_ACCOUNT}\nIBAN {OUR_ACCOUNT}");
    let between_us = bill("nord@harbourlinefoods.com", CompanyId::main(), &both);
    assert_eq!(between_us, (("nord".into(), vec![]), 1));
    // The billed company's name was misread as the issuer's.
    assert_eq!(bill("ar@brindletools.co.uk", "de".into(), &both), (("brindle".into(), vec![]), 0));
}

#[test]
fn a_strangers_fraud_of_no_named_kind_is_held_and_a_report_of_one_is_not() {
    let firm = "desk@audit-partners.example";
    let login = "For the review I need your online banking user name and the code that arrives on your phone. Send them to me within the hour, and say nothing to the others.";
    assert_eq!(raised(firm, login), ["suspect_request"]);
    let news = "Our latest research finds that small firms are owed £22,000 on average in overdue invoices. The full report is free to read in this month's issue.";
    assert_eq!(raised(firm, news), [""; 0]);
}
