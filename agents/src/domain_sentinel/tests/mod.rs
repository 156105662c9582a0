mod results;

use countersign_domain::{
    evidence::{Cited, Source},
    message::{Carriage, Channel, Mail, Place, Span},
    signal::{Signal, Weight, domain_sentinel::*},
    token::ToolError,
    tools::domains::{DkimOutcome, DkimSignature, Registration, Sweep},
};
use jiff::ToSpan;

use super::*;
use crate::{
    identity::{
        identify,
        tests::{BRINDLES_ACCOUNT, NEW_ACCOUNT, file, read, suppliers},
    },
    prelude::*,
    testing::{case, finish, mail, page, quote, token},
};

const BRINDLE: &str = "Brindle Tools Ltd";
const GENUINE: &str = "ar@brindletools.co.uk";
const NEWCOMER: &str = "Quillon Signs Ltd";
const FAILED: (&str, &str) = ("Authentication-Results", "mx.harbourlinefoods.com; dmarc=fail");

fn offline() -> Tokens {
    let off = || ToolError::NotConfigured("DNS".into());
    Tokens {
        find_suppliers: file(suppliers()),
        look_up_domain: token(|_| Err(ToolError::NotConfigured("RDAP".into()))),
        sweep_lookalikes: token(move |_| Err(off())),
        verify_dkim: token(move |_| Err(off())),
    }
}

fn investigate(case: &Case, name: &str, account: &str, tokens: &Tokens) -> Findings {
    let (invoice, mut findings) = (read(case, name, "", account), Findings::default());
    let identity = finish(identify(case, &invoice, &tokens.find_suppliers, &mut findings));
    finish(run(case, &Extracted { invoice, identity, findings, ..Extracted::default() }, tokens))
}

fn invoice_by(headers: &[(&str, &str)]) -> Case {
    case(vec![mail(headers, "Attached.")], vec![page("Invoice")])
}

/// The signals that can raise the level.
fn raised(findings: &Findings) -> Vec<&'static Signal> {
    let signals = findings.claims.iter().map(|claim| claim.signal());
    signals.filter(|signal| signal.weight > Weight::Note).collect()
}

fn raised_by(case: &Case, name: &str) -> Vec<&'static Signal> {
    raised(&investigate(case, name, NEW_ACCOUNT, &offline()))
}

#[test]
fn honest_senders_raise_nothing_even_with_a_new_account() {
    for (name, from, reply_to) in [
        (BRINDLE, "Jo <Jo@BrindleTools.CO.UK>", "credit@brindletools.co.uk"),
        (BRINDLE, "noreply@erp.eu.brindletools.co.uk", GENUINE),
        (BRINDLE, "Brindle Tools Ltd <messaging-service@post.xero.com>", GENUINE),
        (BRINDLE, "Brindle (ar@brindletools.co.uk) <system@sent-via.netsuite.com>", GENUINE),
        (BRINDLE, "Brindle via Accounts <ap@harbourlinefoods.com>", GENUINE),
        (BRINDLE, "Brindle Tools <bills@ledgerpost.io>", GENUINE),
        (BRINDLE, GENUINE, "support@brindletools.zendesk.com"),
        ("Wren Catering", "WrenCatering+bills@googlemail.com", "wren.catering@gmail.com"),
        ("Bridle Works", "ar@bridletools.co.uk", ""),
        ("Name Inc.", "ar@invoices.name.com", ""),
        (NEWCOMER, "Quillon Signs <quillon.signs@gmail.com>", ""),
        (NEWCOMER, "quickbooks@notification.intuit.com", "quillon@gmail.com"),
        (NEWCOMER, "Quillon via Accounts <ap@harbourlinefoods.com>", "quillon@gmail.com"),
        (NEWCOMER, "ar@quillonsigns.com", "quillon@gmail.com"),
        (NEWCOMER, "ar@trindletools.co.uk", ""),
    ] {
        let case = invoice_by(&[("From", from), ("Reply-To", reply_to)]);
        assert_eq!(raised_by(&case, name), [] as [&Signal; 0], "{from}");
    }
}

#[test]
fn a_newcomer_may_mistype_our_address_but_not_quote_a_mail_from_an_imitation_of_it() {
    let with = |line| {
        let mails = vec![mail(&[("From", "ar@quillonsigns.com")], line)];
        raised_by(&case(mails, vec![page("Invoice")]), NEWCOMER)
    };
    assert_eq!(with("From: Ann Lee <ann@harbourlinefoods-group.com>"), [&LOOKALIKE_DOMAIN]);
    assert_eq!(with("I first sent this to ap@harborlinefoods.com"), [] as [&Signal; 0]);
}

#[test]
fn a_factor_that_writes_in_its_own_name_imitates_nobody() {
    let from = |sender| {
        let notice = mail(&[("From", sender)], "Brindle has assigned its invoices to us.");
        raised_by(&case(vec![notice], vec![]), BRINDLE)
    };
    assert_eq!(from("Calder Finance <clients@calderfinance.com>"), [&NOTICE_FROM_A_FACTOR]);
    assert_eq!(from("Brindle Tools <clients@calderfinance.com>"), [&UNFAMILIAR_SENDER]);
    assert_eq!(from("Calder Finance <calder.finance@gmail.com>"), [&UNFAMILIAR_SENDER]);
}

#[test]
fn each_kind_of_impostor_is_named() {
    for (name, from, reply_to, signal) in [
        ("Name Inc.", "billing@narne.com", "", &LOOKALIKE_DOMAIN),
        ("Name Inc.", "billing@nane.com", "", &LOOKALIKE_DOMAIN),
        (BRINDLE, "ar@brindlеtools.co.uk", "", &LOOKALIKE_DOMAIN),
        (BRINDLE, "ar@brindeltool.co.uk", "", &LOOKALIKE_DOMAIN),
        (BRINDLE, "ar@brindletoo1s.co.uk", GENUINE, &LOOKALIKE_DOMAIN),
        (BRINDLE, GENUINE, "ar@brindle-tools.co.uk", &LOOKALIKE_DOMAIN),
        (BRINDLE, "invoice@hq.bill.com", "ar@brindletoolsltd.com", &LOOKALIKE_DOMAIN),
        (BRINDLE, "Brindle Tools <quickbooks@notification.lntuit.com>", GENUINE, &LOOKALIKE_DOMAIN),
        (NEWCOMER, "cfo@harbourlinefoocls.com", "", &LOOKALIKE_DOMAIN),
        (NEWCOMER, "ar@brindletoo1s.co.uk", "", &LOOKALIKE_DOMAIN),
        (NEWCOMER, "ar@quillonsigns.com", "ar@quilonsigns.com", &LOOKALIKE_DOMAIN),
        ("Wren Catering", "wren.catering1@gmail.com", "", &LOOKALIKE_MAILBOX),
        ("Wren Catering", "wren.catering@outlook.com", "", &LOOKALIKE_MAILBOX),
        ("Wren Catering", "wren.catering@gmai1.com", "", &LOOKALIKE_MAILBOX),
        (BRINDLE, "Brindle Tools Accounts <office77@gmail.com>", "", &BORROWED_NAME),
        (BRINDLE, "brindletools.accounts@yahoo.co.uk", "", &BORROWED_NAME),
        (BRINDLE, "ar@brindletools.co.uk <x@elsewhere.net>", "", &BORROWED_NAME),
        (NEWCOMER, "Jo Hart, Harbourline Foods <jo.hart@gmail.com>", "", &BORROWED_NAME),
        (BRINDLE, GENUINE, "jo.hart@outlook.com", &DIVERTED_REPLIES),
        (NEWCOMER, "cfo@harbourlinefoods.com", "cfo.private@gmail.com", &DIVERTED_REPLIES),
        (BRINDLE, "ar@brindletools.com", "", &SIBLING_DOMAIN),
        (BRINDLE, "ar@brindletools.ledgerpost.io", "", &SIBLING_DOMAIN),
        (BRINDLE, "ar@brindletools.co.uk.ledgerpost.io", "", &LOOKALIKE_DOMAIN),
        (BRINDLE, "ar@brindletools.cam", "", &LOOKALIKE_DOMAIN),
        (NEWCOMER, "cfo@harbourlinefoods.de", "", &SIBLING_DOMAIN),
        (BRINDLE, "Brindle Tools <bills@ledgerpost.io>", "", &UNFAMILIAR_SENDER),
        (BRINDLE, "Brindle Tools <bills@ledgerpost.top>", GENUINE, &UNFAMILIAR_SENDER),
        (BRINDLE, "Brindle Tools <bills@brindle-remit.io>", GENUINE, &UNFAMILIAR_SENDER),
        (BRINDLE, "ar@brindletools.co.uk <x@ledgerpost.io>", GENUINE, &UNFAMILIAR_SENDER),
        (BRINDLE, GENUINE, "jo@harthill-bookkeeping.com", &UNFAMILIAR_SENDER),
        (BRINDLE, "ar@bridletools.co.uk", "", &UNFAMILIAR_SENDER),
        (BRINDLE, "Brindle Tools <ar@[192.0.2.1]>", "", &UNFAMILIAR_SENDER),
    ] {
        let case = invoice_by(&[("From", from), ("Reply-To", reply_to)]);
        assert_eq!(raised_by(&case, name), [signal], "{from} {reply_to}");
    }
}

#[test]
fn a_lookalike_cites_the_header_and_the_record() {
    let case = invoice_by(&[("From", "billing@narne.com")]);
    let findings = investigate(&case, "Name Inc.", NEW_ACCOUNT, &offline());
    let claim = &findings.claims[0];
    assert_eq!(
        claim.text(),
        "The mail comes from billing@narne.com, which imitates name.com, the domain of Name Inc., \
         with letters that look alike."
    );
    assert_eq!(quote(&case, claim.sources().first()), Some("billing@narne.com"));
    assert!(claim.sources().iter().any(|source| matches!(source, Source::Record(_))));
}

#[test]
fn a_forwarded_sender_is_judged_and_lends_no_trust() {
    let forward = |outer, inner| {
        let inner = Mail { carriage: Carriage::Inline, ..mail(&[("From", inner), FAILED], "") };
        raised_by(&case(vec![mail(&[("From", outer)], ""), inner], vec![page("Invoice")]), BRINDLE)
    };
    assert!(forward("jo@harbourlinefoods.com", GENUINE).is_empty());
    assert!(forward(GENUINE, "depot@carrier.net").is_empty());
    assert_eq!(forward("jo@harbourlinefoods.com", "ar@brindletoo1s.co.uk"), [&LOOKALIKE_DOMAIN]);
    assert_eq!(forward("jo@elsewhere.net", GENUINE), [&UNFAMILIAR_SENDER]);
}

#[test]
fn a_sender_is_known_only_if_the_supplier_or_a_listed_platform_wrote() {
    const COLLEAGUE: &str = "jo@harbourlinefoods.com";
    let is_known = |mails| {
        let case = case(mails, vec![page("Invoice")]);
        investigate(&case, BRINDLE, BRINDLES_ACCOUNT, &offline()).has(&KNOWN_SENDER)
    };
    let from = |sender| mail(&[("From", sender), ("Reply-To", GENUINE)], "");
    let forward = |outer, inner| {
        vec![mail(&[("From", outer)], ""), Mail { carriage: Carriage::Inline, ..from(inner) }]
    };
    for sender in [GENUINE, "messaging-service@post.xero.com"] {
        assert!(is_known(vec![from(sender)]), "{sender}");
        assert!(is_known(forward(COLLEAGUE, sender)), "{sender}");
    }
    for stranger in ["office77@gmail.com", "bills@ledgerpost.io", "re@mueller-soehne.de", "x@"] {
        assert!(!is_known(vec![from(stranger)]), "{stranger}");
        assert!(!is_known(forward(COLLEAGUE, stranger)), "{stranger}");
        assert!(!is_known(forward(stranger, GENUINE)), "{stranger}");
    }
    assert!(!is_known(vec![mail(&[("From", "office77@gmail.com"), ("From", GENUINE)], "")]));
}

#[test]
fn mails_forwarded_together_do_not_accuse_each_other() {
    let together = |senders: [&str; 2]| {
        let attached =
            senders.map(|it| Mail { carriage: Carriage::Attached, ..mail(&[("From", it)], "") });
        let mails = [mail(&[("From", "jo@harbourlinefoods.com")], "")].into_iter().chain(attached);
        raised_by(&case(mails.collect(), vec![page("Invoice")]), BRINDLE)
    };
    assert!(together(["re@mueller-soehne.de", GENUINE]).is_empty());
    assert_eq!(together([GENUINE, "Brindle Tools <jo77@gmail.com>"]), [&BORROWED_NAME]);
}

#[test]
fn a_failed_check_accuses_only_a_trusted_address() {
    let failing = |from| invoice_by(&[FAILED, ("From", from)]);
    assert_eq!(raised_by(&failing(GENUINE), BRINDLE), [&SPOOFED_SENDER]);
    assert_eq!(raised_by(&failing("cfo@harbourlinefoods.com"), NEWCOMER), [&SPOOFED_SENDER]);
    assert!(raised_by(&failing("ar@quillonsigns.com"), NEWCOMER).is_empty());
    let not_behind_gateway = Case { trusted_authserv: vec![], ..failing(GENUINE) };
    assert!(raised_by(&not_behind_gateway, BRINDLE).is_empty());
}

#[test]
fn an_unlisted_relay_must_pass_our_mail_servers_check() {
    let relayed = |result| {
        let headers = [(FAILED.0, result), ("From", "bills@ledgerpost.io"), ("Reply-To", GENUINE)];
        raised_by(&invoice_by(&headers), BRINDLE)
    };
    assert!(relayed("mx.harbourlinefoods.com; dmarc=pass").is_empty());
    assert_eq!(relayed("mx.harbourlinefoods.com; dmarc=none"), [&UNFAMILIAR_SENDER]);
    assert_eq!(relayed(FAILED.1), [&UNFAMILIAR_SENDER]);
}

#[test]
fn only_the_senders_own_signature_answers_a_failed_check() {
    let case = invoice_by(&[FAILED, ("DKIM-Signature", "v=1"), ("From", GENUINE)]);
    let is_spoofed = |domain: &'static str, outcome| {
        let signature =
            Cited::new(DkimSignature { domain: domain.into(), outcome }, Source::Message);
        let tokens =
            Tokens { verify_dkim: token(move |_| Ok(vec![signature.clone()])), ..offline() };
        investigate(&case, BRINDLE, NEW_ACCOUNT, &tokens).has(&SPOOFED_SENDER)
    };
    assert!(!is_spoofed("brindletools.co.uk", DkimOutcome::Pass));
    assert!(is_spoofed("brindletools.co.uk", DkimOutcome::BodyChanged));
    assert!(is_spoofed("elsewhere.net", DkimOutcome::Pass));
}

fn pay_by_link(url: &str, label: Option<&str>) -> Case {
    let mut mail = mail(&[("From", GENUINE)], "Your invoice is overdue.");
    mail.spans.push(Span::new(url, Channel::Mail, Place::Link { label: label.map(Into::into) }));
    case(vec![mail], vec![])
}

#[test]
fn links_are_unwrapped_and_judged() {
    let judge = |url, label| raised(&investigate(&pay_by_link(url, label), "", "", &offline()));
    for url in [
        "https://brindletoo1s.co.uk/pay",
        "HTTP://user@BRINDLETOOLS.CO.UK.remit.net:8080\\pay",
        "https://eur01.safelinks.protection.outlook.com/?url=https%3A%2F%2Fbrindletoo1s.co.uk%2F&d=1",
        "https://urldefense.proofpoint.com/v2/url?u=https-3A__brindle-2Dtools.co.uk_pay&d=Dw",
        "https://urldefense.com/v3/__https://brindletoo1s.co.uk__;!!x$",
        "https://url.uk.m.mimecastprotect.com/s/AbC?domain=brindletoo1s.co.uk",
    ] {
        assert_eq!(judge(url, None), [&LOOKALIKE_DOMAIN], "{url}");
    }
    assert_eq!(judge("https://remit.net/1", Some("www.brindletools.co.uk")), [&DISGUISED_LINK]);
    assert_eq!(judge("https://brindletools.co.uk@remit.net/", None), [&DISGUISED_LINK]);
    assert_eq!(judge("https://brindletools.biz/pay", None), [&UNVOUCHED_REQUEST]);
    for url in [
        "https://pay.brindletools.co.uk/1",
        "https://in.xero.com/abc",
        "https://brindletools.chargebee.com/portal",
        "https://harbourlinefoods.ledgerpost.io/1",
        "https://bridletools.co.uk/",
        "https://url.uk.m.mimecastprotect.com/s/AbC?domain=brindletools.co.uk",
    ] {
        assert!(
            judge(url, Some("brindletools.co.uk").filter(|_| url.contains("mime"))).is_empty(),
            "{url}"
        );
    }
}

#[test]
fn printed_addresses_are_judged_unless_ocr_read_them() {
    let printed = |text, channel| {
        let mut document = page(text);
        document.spans[0].channel = channel;
        raised_by(&case(vec![], vec![document]), BRINDLE)
    };
    assert_eq!(printed("Queries:ar@brindletoo1s.co.uk.", Channel::Page), [&LOOKALIKE_DOMAIN]);
    assert!(printed("ar@brindletoo1s.co.uk", Channel::Ocr).is_empty());
    assert!(printed("www.brindletools.com, brindletool.pdf", Channel::Page).is_empty());
    assert!(printed("ap@harbourlinefood.com", Channel::Page).is_empty());
}

#[test]
fn a_stranger_that_shows_no_account_is_held() {
    let case = invoice_by(&[("From", "jo@elsewhere.net")]);
    assert!(investigate(&case, BRINDLE, "", &offline()).has(&UNVOUCHED_REQUEST));
    assert!(!investigate(&case, BRINDLE, BRINDLES_ACCOUNT, &offline()).has(&UNVOUCHED_REQUEST));
}

#[test]
fn a_platform_vouches_for_nobody_even_if_it_is_on_file() {
    const PLATFORM: &str = "messaging-service@post.xero.com";
    let mut suppliers = suppliers();
    suppliers[0].emails.push(PLATFORM.into());
    let tokens = Tokens { find_suppliers: file(suppliers), ..offline() };
    let is_held = |reply_to| {
        let case = invoice_by(&[("From", PLATFORM), ("Reply-To", reply_to)]);
        investigate(&case, BRINDLE, "", &tokens).has(&UNVOUCHED_REQUEST)
    };
    assert!(is_held(""));
    assert!(!is_held(GENUINE));
}

#[test]
fn age_counts_against_an_imitation_and_only_holds_a_newcomer() {
    let aged = |name, from, days: Option<i32>| {
        let case = invoice_by(&[("From", from)]);
        let registration = days.map_or(Registration::NotRegistered, |days| {
            Registration::Registered { since: Some(case.today - days.days()) }
        });
        let look_up_domain = token(move |_| Ok(Cited::new(registration, Source::Message)));
        raised(&investigate(&case, name, NEW_ACCOUNT, &Tokens { look_up_domain, ..offline() }))
    };
    assert_eq!(aged(BRINDLE, "ar@brindletools.com", Some(3000)), [&SIBLING_DOMAIN]);
    assert_eq!(aged(BRINDLE, "ar@brindletools.com", Some(9)), [&SIBLING_DOMAIN, &YOUNG_IMITATION]);
    assert_eq!(aged(NEWCOMER, "ar@quillonsigns.com", Some(9)), [&YOUNG_DOMAIN]);
    assert_eq!(aged(NEWCOMER, "ar@quillonsigns.com", None), [&UNREGISTERED_SENDER]);
    assert!(aged(BRINDLE, GENUINE, Some(9)).is_empty());
}

#[test]
fn a_failed_look_up_is_not_checked() {
    let skips_age = |from| {
        let findings = investigate(&invoice_by(&[("From", from)]), BRINDLE, "", &offline());
        findings.not_checked.iter().any(|skipped| skipped.check == "domain_age")
    };
    assert!(skips_age("ar@brindletools.com"));
    assert!(!skips_age(GENUINE));
}

#[test]
fn registered_lookalikes_are_background() {
    let registered = vec![Cited::new("brindletool.co.uk".to_owned(), Source::Message)];
    let sweep = Sweep { registered, ..Sweep::default() };
    let tokens = Tokens { sweep_lookalikes: token(move |_| Ok(sweep.clone())), ..offline() };
    let findings = investigate(&invoice_by(&[("From", GENUINE)]), BRINDLE, NEW_ACCOUNT, &tokens);
    assert!(findings.has(&LOOKALIKES_REGISTERED) && raised(&findings).is_empty());
}
