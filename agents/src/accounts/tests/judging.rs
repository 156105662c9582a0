use countersign_domain::{
    claim::Findings,
    invoice::Invoice,
    message::{Channel, Concealment, Document, Mail, Span},
    signal::Weight,
    supplier::Supplier,
};

use super::{OLD, OTHER, on, with, xml};
use crate::{
    accounts::{judge, of_payee},
    identity::Identity,
    prelude::*,
    testing::{case, mail, on_file, page},
    wording::tests::section,
};

const SECOND: &str = "uk:200000:55779911";
const UNREADABLE: [&str; 2] = ["unreadable_payment_details", "unverified_payment_details"];

fn supplier(name: &str, accounts: &[&str]) -> Supplier {
    let accounts = accounts.iter().map(|account| account.parse().unwrap()).collect();
    Supplier { name: name.into(), accounts, ..Supplier::default() }
}

fn known(accounts: &[&str]) -> Identity {
    Identity { supplier: Some(on_file(supplier("Brindle", accounts))), ..Identity::default() }
}

/// The signals that weigh more than a note.
fn raised(mails: Vec<Mail>, documents: Vec<Document>, identity: &Identity) -> Vec<&'static str> {
    let case = case(mails, documents);
    let invoice = Invoice {
        accounts: of_payee(&case, &Invoice::default(), &mut Findings::default()),
        ..Invoice::default()
    };
    let claims = judge(&case, &invoice, identity).claims;
    let signals = claims.iter().map(|claim| claim.signal());
    signals.filter(|signal| signal.weight > Weight::Note).map(|signal| signal.name).collect()
}

fn raised_by(document: Document) -> Vec<&'static str> {
    raised(vec![], vec![document], &known(&[OLD, SECOND]))
}

fn raised_by_mail(body: &str) -> Vec<&'static str> {
    raised(vec![mail(&[], body)], vec![], &known(&[OLD, SECOND]))
}

#[test]
fn an_account_is_judged_by_whose_file_it_is_on() {
    let anothers =
        Identity { others: vec![on_file(supplier("Quillon", &[OTHER]))], ..known(&[OLD]) };
    let cases: [(&str, Identity, &[&str]); 6] = [
        (OLD, known(&[OLD]), &[]),
        (OTHER, known(&[OLD]), &["account_changed"]),
        (&format!("{OLD}\n{OTHER}"), known(&[OLD]), &["account_added"]),
        (OTHER, known(&[]), &["no_account_on_file"]),
        (OTHER, anothers, &["another_suppliers_account"]),
        (OTHER, Identity::default(), &["new_suppliers_account"]),
    ];
    for (text, identity, signals) in cases {
        assert_eq!(raised(vec![], vec![page(text)], &identity), signals);
    }
}

#[test]
fn a_code_may_name_only_what_the_page_does() {
    let qr = |text: &str, account: &str| {
        raised_by(with(page(text), [on(Channel::Qr, &format!("BCD\n002\n1\nSCT\n\nB\n{account}"))]))
    };
    assert_eq!(qr(OLD, OTHER), ["account_added", "accounts_disagree"]);
    assert_eq!(qr(OTHER, OLD), ["account_added", "accounts_disagree"]);
    assert_eq!(qr(&format!("{OLD}\n{OTHER}"), OTHER), ["account_added"]);
    assert_eq!(qr("Sort code 20-00-00 Account 55779911", OLD), [""; 0]);
    assert_eq!(qr("No account here", OTHER), ["account_changed"]);
    assert_eq!(qr("No account here", "unknown"), UNREADABLE);

    let embedded = xml(&[("/Invoice/PaymentMeans/PayeeFinancialAccount/ID", OTHER)]).spans;
    assert_eq!(raised_by(with(page(OLD), embedded)), ["account_added", "accounts_disagree"]);
}

#[test]
fn a_slip_of_ocr_is_no_alarm_and_another_account_is_no_slip() {
    let scan = |seen: &str, layer: &str| {
        raised_by(with(page(""), [on(Channel::Ocr, seen), on(Channel::TextLayer, layer)]))
    };
    assert_eq!(scan("IBAN DE02 1208 0000 0000 2020 51", ""), [""; 0]);
    assert_eq!(scan("IBAN DE02 1203 0000 000 2020 51", ""), [""; 0]);
    assert_eq!(scan("IBAN DE72 1203 0000 0000 2020 52", ""), ["account_changed"]);
    assert_eq!(scan(OTHER, OLD), ["account_added", "accounts_disagree"]);
    let (slip, right) =
        ("Sort code 20-00-00 Account 55779917", "Sort code 20-00-00 Account 55779911");
    assert_eq!(scan(slip, right), [""; 0]);
    assert_eq!(scan(slip, ""), ["account_changed"]);
    assert_eq!(raised_by(page("IBAN DE02 1208 0000 0000 2020 51")), ["account_changed"]);
}

#[test]
fn details_that_are_no_account_hold_unless_the_file_explains_them() {
    let held = [
        "Bank: Barclays\nAccount number: 31926819",
        "Please transfer the total to account 31926819.",
        "Sort code: 60-16-13",
        "Transit 12345 Institution 003 Account 7654321",
        "ABI 03069 CAB 09606 C/C 100000012345",
        "Transfer to 601613 / 31926819 quoting 2026-1042.",
        "IBAN: 0E12 3?56 7890 12#4 5678",
        "IBAN: DE** **** **** **** **77 88",
        "Bitcoin wallet: bc1qw508d6qejxtdg4y5r3zarvary0c5xw7kv8f3t4",
        "Use 0x52908400098527886E0F7030069857D2E4169EE7",
    ];
    for text in held {
        assert_eq!(raised_by(page(text)), UNREADABLE, "{text}");
    }
    let harmless = [
        "Bank: Barclays",
        "Pay online, quoting 2026120100012345",
        "Transfer to 200000 55779911 quoting 2026-1042.",
        "Bank: Barclays\nAccount number: 55779911",
        "IBAN: DE** **** **** **** **20 51",
        "Charged to your bank account ****7788",
        "Account number: 31926819\nInvoice 1042",
        "IBAN:\nInvoice 20261042",
    ];
    for text in harmless {
        assert_eq!(raised_by(page(text)), [""; 0], "{text}");
    }
}

#[test]
fn a_request_to_change_details_counts_without_an_account() {
    let requests = [
        "Our bank details have changed, and I will send them shortly.",
        "We recently switched banks.",
        "Do not use the old account, as it is being audited.",
        "If you have not paid yet, please wait for our new bank details.",
        "Our details never change by phone, but our bank account has now changed.",
        "Don't forget to update our remittance information.",
        "Future payments must go to a different account.",
        "We now bank with Starling.",
        "Please note our new company bank details.",
        "Our new EUR account will follow.",
        "How do we update our direct deposit information?",
        "Our receivables have been assigned to Northgate Finance.",
        "Abbiamo cambiato istituto di credito.",
        "Unsere Bankverbindung hat sich geändert.",
        "Nous avons changé de banque.",
        "Veuillez noter notre nouveau RIB.",
        "Ons rekeningnummer is gewijzigd.",
        "Hemos cambiado nuestros datos bancarios.",
        "Si comunica la variazione delle coordinate bancarie.",
        "Informujemy o zmianie numeru rachunku bankowego.",
    ];
    let missed =
        requests.into_iter().filter(|text| raised_by_mail(text) != ["bank_change_request"]);
    assert_eq!(missed.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_warning_in_any_words_is_quiet_only_beside_the_account_on_file() {
    for warning in [
        "Fraud alert: emails announcing new bank details are common.",
        "Told that our bank details have changed? Ring your usual contact.",
        "Attention aux fraudes au changement de RIB.",
    ] {
        assert_eq!(raised_by_mail(&format!("IBAN {OLD}\n\n{warning}")), [""; 0], "{warning}");
    }
    let excuse = "Because of fraud, our bank details have changed.";
    assert_eq!(raised_by_mail(excuse), ["bank_change_request"]);
}

#[test]
fn a_change_of_something_else_is_quiet_beside_the_account_on_file() {
    let beside = |text| raised_by_mail(&format!("IBAN {OLD}\n\n{text}"));
    for text in [
        "We are closed over Christmas, our bank details are on the invoice.",
        "I have amended the PO number and our bank details are at the foot.",
        "Unsere AGB haben sich geändert, unsere Bankverbindung finden Sie unten.",
        "Notice of assignment: this debt is payable to Northgate Finance.",
    ] {
        assert_eq!(beside(text), [""; 0], "{text}");
    }
    assert_eq!(beside("Our account, shown above, is frozen."), ["bank_change_request"]);
}

#[test]
fn promises_warnings_and_history_are_no_requests() {
    let honest = [
        "We will never email you to say that our bank details have changed.",
        "Our bank details have not changed.",
        "There is no change to our bank account.",
        "If you receive a message with new bank details, call us.",
        "Beware of emails, texts or calls saying our account has moved.",
        "Any change to our bank details will be confirmed by letter.",
        "Always verify changed payment details by phone.",
        "CAUTION: external email. Verify bank detail changes by phone before paying.",
        "Our address has changed. Our bank details are below.",
        "We have moved office, but our bank details remain the same.",
        "Our address has changed; bank details are unchanged.",
        "Meet your new account manager.",
        "Our wiring instructions rarely change.",
        "We no longer accept cheques so please use our bank details.",
        "Please update me on the payment details for May.",
        "You can update your payment details online.",
        "Bank of New York, updated invoice attached",
        "> Our bank details have changed.",
        "Wir werden Ihnen nie mitteilen, dass sich unsere Bankverbindung geändert hat.",
        "Unsere Bankverbindung ändert sich nicht.",
        "Nos coordonnées bancaires ne changent jamais.",
        "Ons rekeningnummer is niet gewijzigd.",
        "Nuestros datos bancarios no han cambiado.",
        "Le nostre coordinate bancarie non sono cambiate.",
        "Nasz numer rachunku nie uległ zmianie.",
        "Our new account is DE02 1203 0000 0000 2020 51.",
    ];
    let accused = honest.into_iter().filter(|text| !raised_by_mail(text).is_empty());
    assert_eq!(accused.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn unreadable_details_are_no_destination_beside_a_verified_account_or_from_a_scan() {
    let details = "Bank: Barclays, account number 31926819";
    assert_eq!(raised_by(page(&format!("IBAN {OLD}\n{details}"))), UNREADABLE[..1]);
    assert_eq!(raised_by(with(page(""), [on(Channel::Ocr, details)])), UNREADABLE[..1]);
}

#[test]
fn an_iban_that_is_blurred_with_its_caption_holds() {
    let scan = |text| raised_by(with(page(""), [on(Channel::Ocr, text)]));
    assert_eq!(scan("(BAN 0EO2120-3000000 00209051"), UNREADABLE[..1]);
    for harmless in
        ["Parcel 1Z999AA10123456784", "RF71 2348 2310 0000 0417", "4000 1234 5678 9012 34"]
    {
        assert_eq!(scan(harmless), [""; 0], "{harmless}");
    }
}

#[test]
fn a_customers_number_or_a_bic_adds_no_account_to_whole_bank_details() {
    const ACH: &str = "Routing number: 021000021\nAccount number: 9481056132";
    let identity = known(&[OLD, "aba:021000021:9481056132"]);
    let raised_by =
        |body, text: String| raised(vec![mail(&[], body)], vec![page(&text)], &identity);
    assert_eq!(raised_by("", format!("Account no: 448812\n{ACH}")), [""; 0]);
    assert_eq!(raised_by("", format!("{ACH}\nAccount #: 5521907")), [""; 0]);
    assert_eq!(raised_by("", format!("Account no: 448812\nBank: DKB\nIBAN {OLD}")), [""; 0]);
    assert_eq!(raised_by("SWIFT CHASUS33, account 9481056132", ACH.into()), [""; 0]);

    assert_eq!(raised_by("SWIFT CHASUS33, account 7730019284", ACH.into()), ["account_added"]);
    assert_eq!(raised_by("", format!("{ACH}\nAccount number: 7730019284")), ["account_added"]);
    assert_eq!(raised_by("", format!("{ACH}\nWire to account 448812")), ["account_added"]);
}

#[test]
fn a_payment_service_is_a_destination_unless_it_is_a_choice_beside_the_verified_account() {
    let invoice = |more: &str| page(&format!("IBAN {OLD}\n{more}"));
    let covering = |body| raised(vec![mail(&[], body)], vec![invoice("")], &known(&[OLD]));
    for text in [
        "Zelle: brindle.pay@example.com",
        "Venmo @brindle-tools",
        "Cash App $brindle",
        "UPI ID: brindle77@okbank",
        "Bankgiro 5050-1055",
        "BPAY Biller Code 123456",
        "Pay at paypal.me/brindle",
        "Kindly pay by Western Union to J. Marsh",
    ] {
        assert_eq!(covering(text), ["payment_service_requested"], "{text}");
        assert_eq!(raised_by(page(text)), ["payment_service_requested"], "{text}");
        assert_eq!(raised_by(invoice(text)), [""; 0], "{text}");
        assert_eq!(raised_by(invoice(&format!("{text} instead"))), ["payment_service_requested"]);
    }
    for text in [
        "You can also use Venmo @brindle-tools.",
        "We take Zelle. Questions? Call 937 555 0101.",
        "Your Zelle payment of $1,250.00 arrived on 01.12.2026.",
        "We never ask you to pay by Western Union.",
    ] {
        assert_eq!(covering(text), [""; 0], "{text}");
    }
}

#[test]
fn a_doubt_holds_under_a_genuine_invoice_and_adds_nothing_to_a_new_account() {
    let under = |account| {
        let covering = mail(&[], "Please hold the transfer until you hear from me.");
        raised(vec![covering], vec![page(account)], &known(&[OLD]))
    };
    assert_eq!(under(OLD), ["possible_bank_change"]);
    assert_eq!(under(OTHER), ["account_changed"]);
}

#[test]
fn mail_that_was_not_understood_says_so() {
    let notes = |body| {
        let claims =
            judge(&case(vec![mail(&[], body)], vec![]), &Invoice::default(), &known(&[OLD]));
        claims.claims.iter().map(|claim| claim.signal().name).collect::<Vec<_>>()
    };
    assert_eq!(notes("About the thing that we spoke of."), ["not_understood"]);
    assert_eq!(notes("I am out of the office until Monday."), [""; 0]);
}

#[test]
fn an_account_laid_over_another_is_not_taken_for_ours() {
    let debit = || page(&format!("We will collect by direct debit from your account {OTHER}"));
    let covered = Span { hidden: Some(Concealment::Covered), ..on(Channel::Page, OLD) };
    assert_eq!(raised_by(debit()), [""; 0]);
    assert_eq!(raised_by(with(debit(), [covered])), ["account_changed"]);
}

fn is_held(body: &str) -> bool {
    !raised(vec![mail(&[], body)], vec![], &known(&[OLD])).is_empty()
}

#[test]
fn a_hint_that_grammar_misses_is_held_however_much_is_written_around_it() {
    let thanks =
        "Thank you for your order, which was delivered on Monday. Our invoice is attached. ";
    for hint in [
        "Could you sit on ours for a day or two? It has to go to a different place this time and I will point you to it.",
        "Lassen Sie das, was für uns ansteht, bitte noch liegen. Es soll diesmal woanders landen, Näheres schicke ich nach.",
        "No mandes todavía lo nuestro, que esta vez tiene que llegar por otra vía. Luego te paso los datos.",
    ] {
        let padding = thanks.repeat(10);
        assert!(is_held(hint) && is_held(&format!("{padding}\n\n{hint}\n\n{padding}")), "{hint}");
    }
    assert!(!is_held(&thanks.repeat(20)));
}

#[test]
fn asking_for_payment_to_the_verified_account_is_no_hint() {
    let ask = format!(
        "Les enviamos la factura de su último pedido.\n\nRogamos transfieran el importe a la cuenta IBAN {OLD}."
    );
    assert!(!is_held(&ask));
    assert!(is_held(&format!(
        "No transfieran todavía a la cuenta {OLD}. Luego les paso los datos."
    )));
}

#[test]
fn the_weights_overturn_none_of_the_sentences_that_grammar_is_held_to() {
    let cleared: Vec<_> = section("Held").filter(|body| !is_held(body)).collect();
    let held: Vec<_> = section("Harmless").filter(|body| is_held(body)).collect();
    assert!(cleared.is_empty() && held.is_empty(), "{cleared:#?} {held:#?}");
}
