mod pretexts;

use countersign_domain::{
    invoice::Kind,
    message::{Document, Mail},
    name::name_key,
    signal::Level,
    supplier::SupplierKey,
};
use proptest::prelude::*;

use super::*;
use crate::testing::{case, finish, mail, on_file, page, token};

pub(crate) const BRINDLES_ACCOUNT: &str = "uk:200000:55779911";
pub(crate) const NEW_ACCOUNT: &str = "uk:309634:12345678";
const MUELLERS_ACCOUNT: &str = "DE02120300000000202051";
const FACTORS_ACCOUNT: &str = "uk:401276:99887766";

fn supplier(id: &str, name: &str, email: &str, account: &str) -> Supplier {
    Supplier {
        id: id.into(),
        name: name.into(),
        emails: vec![email.into()],
        accounts: vec![account.parse().unwrap()],
        ..Supplier::default()
    }
}

/// The supplier file that the tests of identity, the sentinel and the verdict share.
pub(crate) fn suppliers() -> Vec<Supplier> {
    vec![
        Supplier {
            domains: vec!["brindletools.co.uk".into()],
            tax_ids: vec!["GB123456789".into()],
            other_names: vec!["Toolbarn".into()],
            ..supplier("brindle", "Brindle Tools Ltd", "ar@brindletools.co.uk", BRINDLES_ACCOUNT)
        },
        supplier("mueller", "MUELLER & SOEHNE G.M.B.H.", "re@mueller-soehne.de", MUELLERS_ACCOUNT),
        supplier("wren", "Wren Catering", "wren.catering@gmail.com", "uk:110011:10101010"),
        supplier("cut", "Northumbrian Refrigeration and Ven", "ar@nrv.co.uk", "uk:110011:20202020"),
        supplier("oak", "Oakhaven Print Ltd", "ar@oakhavenprint.com", FACTORS_ACCOUNT),
        supplier("elm", "Elmstead Haulage Ltd", "ar@elmsteadhaulage.com", FACTORS_ACCOUNT),
        supplier("bridle", "Bridle Works Ltd", "ar@bridletools.co.uk", "uk:110011:30303030"),
        supplier("name", "Name Inc.", "billing@name.com", "uk:110011:40404040"),
        Supplier {
            domains: vec!["xero.com".into()],
            ..supplier("xero", "Xero (UK) Ltd", "billing@xero.com", "uk:110011:50505050")
        },
        Supplier {
            blocked: true,
            ..supplier("gone", "Gannet Marine Ltd", "ar@gannetmarine.com", "uk:110011:60606060")
        },
    ]
}

/// Answers by key alone, as the store does.
pub(crate) fn file(suppliers: Vec<Supplier>) -> Token<FindSuppliers> {
    token(move |FindSuppliers { keys }| {
        let is_filed =
            |it: &&Supplier| SupplierKey::all_of(it).iter().any(|key| keys.contains(key));
        Ok(suppliers.iter().filter(is_filed).cloned().map(on_file).collect())
    })
}

/// An invoice with these fields, as if read from the case's last span. An empty one was missed.
pub(crate) fn read(case: &Case, name: &str, tax_id: &str, account: &str) -> Invoice {
    let source = case.message.spans().last().unwrap().cite();
    let field =
        |text: &str| (!text.is_empty()).then(|| Cited::new(text.to_owned(), source.clone()));
    let has_document = !case.message.documents.is_empty();
    Invoice {
        kind: has_document.then(|| Cited::new(Kind::Invoice, source.clone())),
        supplier_name: field(name),
        tax_id: field(tax_id),
        accounts: field(account).map(|it| it.map(|it| it.parse().unwrap())).into_iter().collect(),
        ..Invoice::default()
    }
}

struct Outcome {
    supplier: Option<String>,
    others: Vec<String>,
    findings: Findings,
}

impl Outcome {
    fn level(&self) -> Level {
        Level::of(self.findings.claims.iter().map(|claim| claim.signal().weight))
    }
}

fn among(suppliers: Vec<Supplier>, case: &Case, [name, tax_id, account]: [&str; 3]) -> Outcome {
    let mut findings = Findings::default();
    let invoice = read(case, name, tax_id, account);
    let identity = finish(identify(case, &invoice, &file(suppliers), &mut findings));
    let id = |supplier: Cited<Supplier>| supplier.value.id.to_string();
    let others = identity.others.into_iter().map(id).collect();
    Outcome { supplier: identity.supplier.map(id), others, findings }
}

fn who(mails: Vec<Mail>, documents: Vec<Document>, fields: [&str; 3]) -> Outcome {
    among(suppliers(), &case(mails, documents), fields)
}

fn bare(text: &str, fields: [&str; 3]) -> Outcome {
    who(vec![], vec![page(text)], fields)
}

fn letter(from: &str, body: &str, account: &str) -> Outcome {
    who(vec![mail(&[("From", from)], body)], vec![], ["", "", account])
}

#[test]
fn spellings_of_one_name_share_a_key() {
    for spellings in [
        &["Müller & Söhne GmbH & Co. KG", "MUELLER UND SOEHNE", "Muller + Sohne G.m.b.H."][..],
        &["Frío Ibérico, S.L.", "FRIO IBERICO SL", "Frio Iberico S. L. U."],
        &["The Brindle Tool Company Limited", "Brindle Tool Co. Ltd.", "Brindlе Tool"],
        &[
            "SARL Établissements Roux",
            "Etablissements Roux S.A.R.L.",
            "ETABLISSEMENTS ROUX S.à r.l.",
        ],
        &["Łódź Stal Sp. z o.o.", "Lodz Stal"],
        &["Ørsted Bryggeri A/S", "Oersted Bryggeri AS"],
        &["O'Neill & Sons Pty. Ltd.", "ONeill and Sons"],
        &["Weiß Bau AG", "WEISS-BAU"],
        &["J. B. Hart Inc", "JB Hart, Incorporated"],
    ] {
        for spelling in spellings {
            assert_eq!(name_key(spelling), name_key(spellings[0]), "{spelling}");
        }
    }
}

#[test]
fn different_names_keep_different_keys() {
    let names = ["Brindle Tools", "Brindle Tool", "Brindle", "SAS", "AG", "東京電機", "大阪電機"];
    let keys: alloc::collections::BTreeSet<_> = names.iter().map(|name| name_key(name)).collect();
    assert_eq!(keys.len(), names.len());
}

#[test]
fn a_bare_invoice_is_matched_by_any_one_field() {
    for (fields, id) in [
        (["BRINDLE TOOLS LIMITED", "", ""], "brindle"),
        (["Toolbarn", "", NEW_ACCOUNT], "brindle"),
        (["BT Holdings Ltd t/a Toolbarn", "", ""], "brindle"),
        (["Tax Invoice", "123 4567 89", ""], "brindle"),
        (["", "", "GB29NWBK20000055779911"], "brindle"),
        (["Müller und Söhne GmbH", "", ""], "mueller"),
        (["Northumbrian Refrigeration & Ventilation Ltd", "", ""], "cut"),
        (["Brind1e Tooks Ltd", "", BRINDLES_ACCOUNT], "brindle"),
    ] {
        let outcome = bare("Invoice", fields);
        assert_eq!(
            (outcome.supplier.as_deref(), outcome.level()),
            (Some(id), Level::Clear),
            "{fields:?}"
        );
    }
}

#[test]
fn a_missed_or_misread_name_is_found_on_the_page() {
    let text = "Invoice\nBrindle Tools Ltd · 4 Mill Lane · Leeds";
    assert_eq!(bare(text, ["", "", NEW_ACCOUNT]).supplier.unwrap(), "brindle");
    assert_eq!(bare(text, ["Mill Lane", "", BRINDLES_ACCOUNT]).supplier.unwrap(), "brindle");
}

#[test]
fn another_suppliers_account_does_not_change_who_is_asking() {
    for outcome in [
        bare("Invoice", ["Brindle Tools Ltd", "", MUELLERS_ACCOUNT]),
        bare("Brindle Tools Ltd", ["", "", MUELLERS_ACCOUNT]),
        letter("ar@brindletools.co.uk", "Our new bank:", MUELLERS_ACCOUNT),
        letter("ar@brindletoo1s.co.uk", "Our new bank:", MUELLERS_ACCOUNT),
    ] {
        assert_eq!(outcome.supplier.unwrap(), "brindle");
        assert!(outcome.others.contains(&"mueller".into()));
    }
}

#[test]
fn a_factors_account_serves_several_suppliers() {
    let named = bare("Invoice", ["Elmstead Haulage", "", FACTORS_ACCOUNT]);
    assert_eq!((named.supplier.as_deref(), named.level()), (Some("elm"), Level::Clear));
    assert!(bare("Invoice", ["", "", FACTORS_ACCOUNT]).findings.has(&SEVERAL_SUPPLIERS_MATCH));
    assert_eq!(bare("Invoice", ["Quillon Signs Ltd", "", FACTORS_ACCOUNT]).supplier, None);
}

#[test]
fn a_letter_is_matched_by_whom_it_imitates() {
    for (from, body) in [
        ("ar@mail.brindletools.co.uk", "Hello"),
        ("ar@brindeltools.co.uk", "Hello"),
        ("ar@pay-brindletools.com", "Hello"),
        ("ar@brindletools.co.uk.remit.net", "Hello"),
        ("Jo at Brindle Tools Accounts <jo4411@gmail.com>", "Hello"),
        ("Jo Hart <brindle.tools77@hotmail.com>", "Hello"),
        ("ar@brindletools.co.uk <jo4411@gmail.com>", "Hello"),
        ("jo@elsewhere.net", "Pay at https://brindletoo1s.co.uk/pay"),
        ("jo@elsewhere.net", "Regards,\nBrindle Tools Ltd"),
    ] {
        assert_eq!(letter(from, body, "").supplier.as_deref(), Some("brindle"), "{from} {body}");
    }
    assert_eq!(letter("wrencatering1@outlook.com", "Hello", "").supplier.unwrap(), "wren");
}

#[test]
fn a_shared_domain_points_at_nobody() {
    for from in ["stranger@gmail.com", "messaging-service@post.xero.com"] {
        assert_eq!(letter(from, "Hello", "").supplier, None, "{from}");
    }
}

#[test]
fn a_newcomer_that_mentions_a_supplier_is_still_a_newcomer() {
    let mails =
        vec![mail(&[("From", "ar@quillonsigns.com"), ("Subject", "Brindle Tools job")], "")];
    let documents = vec![page("Quillon Signs Ltd\nBrindle Tools Ltd\nwww.brindletools.co.uk")];
    let outcome = who(mails, documents, ["Quillon Signs Ltd", "", NEW_ACCOUNT]);
    assert_eq!(outcome.supplier, None);
    assert_eq!(
        outcome.findings.claims[0].text(),
        "Quillon Signs Ltd is not on file yet, and must be set up before it can be paid."
    );
}

#[test]
fn a_stranger_is_held_only_if_it_asks_for_money() {
    assert_eq!(letter("jo@fair.org", "See you at the trade fair.", "").level(), Level::Clear);
    assert_eq!(letter("jo@fair.org", "Your invoice is overdue.", "").level(), Level::Review);
    assert_eq!(letter("jo@fair.org", "I need an urgent transfer.", "").level(), Level::Review);
    assert_eq!(letter("jo@fair.org", "Die Rechnung ist fällig.", "").level(), Level::Review);
}

#[test]
fn two_matching_suppliers_are_reported() {
    let conflict = bare("Invoice", ["Oakhaven Print", "GB123456789", ""]);
    assert!(conflict.findings.has(&SEVERAL_SUPPLIERS_MATCH));

    let mut with_namesake = suppliers();
    with_namesake.push(supplier("inc", "Brindle Tools Inc.", "ar@brindle.us", NEW_ACCOUNT));
    let case = case(vec![], vec![page("Invoice")]);
    let settled = among(with_namesake.clone(), &case, ["Brindle Tools", "", NEW_ACCOUNT]);
    assert!(settled.findings.has(&SUPPLIER_NAMESAKE));
    assert_eq!((settled.supplier.as_deref(), settled.level()), (Some("inc"), Level::Clear));
    assert_eq!(among(with_namesake, &case, ["Brindle Tools", "", ""]).level(), Level::Review);
}

#[test]
fn a_letter_that_changes_a_contact_is_held() {
    let is_held =
        |body| letter("ar@brindletools.co.uk", body, "").findings.has(&CONTACT_CHANGE_REQUEST);
    assert!(is_held("Our telephone number has changed to 0113 496 0000."));
    assert!(is_held("Voici notre nouveau numéro de téléphone."));
    assert!(is_held("Please use my new e-mail address."));
    assert!(!is_held("Our new catalogue is out, so do give us a ring on the phone."));
    assert!(!is_held("Your new invoice is ready. Contact us with any questions."));
    assert!(!is_held("This email confirms your new order. Your order has changed. Contact us."));
    assert!(!is_held("> We have a new phone number."));
}

#[test]
fn a_blocked_supplier_is_held() {
    assert!(bare("Invoice", ["Gannet Marine", "", ""]).findings.has(&SUPPLIER_BLOCKED));
}

#[test]
fn a_file_that_cannot_be_read_holds_the_invoice() {
    let case = case(vec![], vec![page("Invoice")]);
    let denied = token(|_: FindSuppliers| Err(ToolError::Denied("not granted".into())));
    let mut findings = Findings::default();
    finish(identify(&case, &read(&case, "Brindle Tools", "", ""), &denied, &mut findings));
    assert!(findings.has(&SUPPLIER_FILE_UNAVAILABLE));
}

#[test]
fn a_supplier_has_few_keys() {
    let names_tax_id_account_and_domain = 2 + 1 + 1 + 4;
    assert_eq!(SupplierKey::all_of(&suppliers()[0]).len(), names_tax_id_account_and_domain);
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(4),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_keys_find_every_typo_of_a_domain(name in "[abd-hjkopqs-uxyz]{6,24}", at: usize, edit in 0..4) {
        let mut letters = name.clone().into_bytes();
        let at = at % (letters.len() - 1);
        match edit {
            0 => _ = letters.remove(at),
            1 => letters.insert(at, b'x'),
            2 => letters[at] = b'x',
            _ => letters.swap(at, at + 1),
        }
        let typo = format!("{}.com", String::from_utf8(letters).unwrap());
        let asked = SupplierKey::imitated_by(&countersign_domain::host::Host::parse(&typo).unwrap());
        let owner = Supplier { domains: vec![format!("{name}.com")], ..Supplier::default() };
        prop_assert!(SupplierKey::all_of(&owner).iter().any(|key| asked.contains(key)));
    }

    #[test]
    fn any_text_can_be_looked_up(text in "[a-zé東ß .@,(0-9-]{0,60}") {
        let mails = vec![mail(&[("From", &text), ("Subject", &text)], &text)];
        let outcome = who(mails, vec![], [&text, &text, ""]);
        prop_assert!(!outcome.findings.claims.is_empty());
    }
}
