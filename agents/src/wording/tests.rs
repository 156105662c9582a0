use super::*;
use crate::testing::{case, mail, page};

const SUPPLIER: (&str, &str) = ("From", "ar@brindletools.co.uk");

fn doubt_in(case: &Case, is_suppliers: bool) -> Option<Doubt> {
    let wording = Wording::of(case, &Invoice::default());
    wording.doubts(is_suppliers).into_iter().map(|(doubt, _)| doubt).max()
}

fn doubt(body: &str) -> Option<Doubt> {
    doubt_in(&case(vec![mail(&[SUPPLIER], body)], vec![]), true)
}

/// The mails of one section of `sentences.txt`, in which `¶` starts a paragraph.
pub(crate) fn section(name: &str) -> impl Iterator<Item = String> {
    let mut sections = include_str!("sentences.txt").split("\n# ");
    let section = sections.find(|section| section.starts_with(name)).unwrap();
    section.lines().skip(1).filter(|line| !line.is_empty()).map(|line| line.replace('¶', "\n\n"))
}

#[test]
fn what_touches_on_paying_is_doubted_in_any_words() {
    let missed: Vec<_> = section("Held").filter(|body| doubt(body).is_none()).collect();
    assert!(missed.is_empty(), "{missed:#?}");
}

#[test]
fn the_everyday_reasons_to_speak_of_paying_are_harmless() {
    let held: Vec<_> = section("Harmless").filter_map(|it| Some((doubt(&it)?, it))).collect();
    assert!(held.is_empty(), "{held:#?}");
}

#[test]
fn a_copied_footer_excuses_nothing() {
    let footer = "Fraud warning: our bank details have not changed. Call us to verify any request.";
    let is_missed = |body: &String| doubt(&format!("{body}\n\nJo Hart\n\n{footer}")).is_none();
    let missed: Vec<_> = section("Held").filter(is_missed).collect();
    assert!(missed.is_empty(), "{missed:#?}");
}

#[test]
fn history_and_addresses_are_set_aside() {
    assert_eq!(doubt("Thanks.\n> Please hold the payment, our account is frozen."), None);
    assert_eq!(
        doubt("See https://brindle.example/new/bank/account or new.bank@brindle.example"),
        None
    );
}

#[test]
fn a_subject_counts_unless_the_body_answers_it() {
    let headed = |body| {
        let subject = ("Subject", "RE: Change of bank details");
        doubt_in(&case(vec![mail(&[SUPPLIER, subject], body)], vec![]), true)
    };
    assert_eq!(headed("Did you see this?"), Some(Doubt::Change));
    assert_eq!(headed("No, our bank details have not changed."), None);
}

#[test]
fn a_letter_is_read_as_a_mail_is_and_small_print_only_for_a_change() {
    let enclosing = |text: &str| doubt_in(&case(vec![], vec![page(text)]), true);
    let filler = "Title to the goods passes on delivery to the buyer.\n".repeat(40);
    let (hold, change) = ("Please hold the next payment.", "Our bank account has changed.");
    assert_eq!(enclosing(hold), Some(Doubt::Interference));
    assert_eq!(enclosing(&format!("{filler}{hold}")), None);
    assert_eq!(enclosing(&format!("{filler}{change}")), Some(Doubt::Change));
}

#[test]
fn colleagues_and_pitches_may_speak_of_banks() {
    let from =
        |address, body| doubt_in(&case(vec![mail(&[("From", address)], body)], vec![]), false);
    let colleague = "sam@harbourlinefoods.com";
    assert_eq!(from(colleague, "Please hold the payment until I have counted the pallets."), None);
    assert_eq!(
        from(colleague, "They rang to say the bank details have changed."),
        Some(Doubt::Change)
    );
    assert_eq!(from("dan@fx.example", "We help firms open a new bank account in days."), None);
    assert_eq!(from("dan@fx.example", "Our bank account has changed."), Some(Doubt::Change));
}

#[test]
fn a_model_is_left_only_what_no_rule_accounts_for() {
    let body = "Dear Jo,\n\nPlease find the invoice attached.\n\nDo as we discussed on the phone.\n\n\
        We will never change our bank details by email.\n\n> An earlier message, quoted in full.";
    let case = case(vec![mail(&[SUPPLIER], body)], vec![]);
    let remainder = Wording::of(&case, &Invoice::default()).remainder(&[]);
    let lines: Vec<_> = remainder.iter().map(|&id| &case.message.span(id).unwrap().text).collect();
    assert_eq!(lines, ["Do as we discussed on the phone."]);
}
