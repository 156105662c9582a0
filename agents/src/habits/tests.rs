use countersign_domain::{
    case::Case,
    evidence::{Cited, Source},
    habits::{Habits, Specimen},
    message::Document,
    signal::Level,
    supplier::Supplier,
};

use super::*;
use crate::{
    accounts, extractor,
    testing::{case, finish, mail, on_file, page, token},
};

const ON_FILE: &str = "DE02120300000000202051";
const ELSEWHERE: &str = "DE02500105170137075030";
const AUDIT: &str = "Our bank is carrying out a review of our account.";

/// One of Brindle's invoices, which come on the fifth of each month.
#[derive(Clone)]
struct Sent {
    number: String,
    date: String,
    total: &'static str,
    account: &'static str,
    from: &'static str,
    signer: &'static str,
    producer: String,
    is_retyped: bool,
    says: &'static str,
}

fn of_month(month: u8) -> Sent {
    Sent {
        number: format!("BT-{}", 400 + 7 * u32::from(month)),
        date: format!("2026-{month:02}-05"),
        total: ["900.00", "1,100.00", "1,000.00"][usize::from(month % 3)],
        account: ON_FILE,
        from: "accounts@brindle.com",
        signer: "brindle.com",
        producer: format!("LedgerPrint 7.{month} (build 20{month})"),
        is_retyped: false,
        says: "",
    }
}

impl Sent {
    fn case(&self) -> Case {
        let Self { number, date, total, account, .. } = self;
        let text = if self.is_retyped {
            format!(
                "\n\n\n          INVOICE\n\n          Brindle Tools Ltd\n          4 Mill Lane, Leeds\n\n\
                 Invoice no: {number}\nInvoice date: {date}\n\nAs agreed\nTotal due   EUR {total}\n\nIBAN {account}"
            )
        } else {
            format!(
                "Brindle Tools Ltd               INVOICE\n4 Mill Lane, Leeds              Invoice no: {number}\n\
                 United Kingdom                  Invoice date: {date}\n\nDescription    Amount\n\
                 Drill bits     {total}\nTotal due      EUR {total}\n\nIBAN {account}"
            )
        };
        let signature = format!("v=1; a=rsa-sha256; d={}; s=k1", self.signer);
        let body = format!("Please find our invoice attached.\n\n{}", self.says);
        case(
            vec![mail(&[("From", self.from), ("DKIM-Signature", &signature)], &body)],
            vec![Document { producer: Some(self.producer.clone()), ..page(&text) }],
        )
    }

    fn read(&self, habits: Option<Habits>) -> (Case, Extracted) {
        let supplier = Supplier {
            id: "V1".into(),
            name: "Brindle Tools Ltd".into(),
            domains: vec!["brindle.com".into()],
            accounts: vec![ON_FILE.parse().unwrap()],
            ..Supplier::default()
        };
        let tokens = extractor::Tokens {
            find_suppliers: token(move |_| Ok(vec![on_file(supplier.clone())])),
            read_habits: token(move |_| {
                Ok(habits.clone().map(|it| Cited::new(it, Source::Message)))
            }),
        };
        let case = self.case();
        let extracted = finish(extractor::run(&extractor::Perusal::of(case.clone()), &tokens));
        (case, extracted)
    }

    /// The level, and the signals about habits.
    fn judged_after(&self, past: &[Sent]) -> (Level, Vec<&'static str>) {
        let learn = |sent: &Sent| -> Specimen {
            let (case, extracted) = sent.read(None);
            specimen(&case, &extracted).unwrap()
        };
        let specimens: Vec<_> = past.iter().rev().map(learn).collect();
        let (case, extracted) = self.read(Some(Habits::of("V1".into(), &specimens, Vec::new())));
        let mut findings = accounts::judge(&case, &extracted.invoice, &extracted.identity);
        findings.merge(judge(&case, &extracted));
        let signals = findings.claims.iter().map(Claim::signal);
        let own = [
            &HABITS_KEPT,
            &HABIT_DIFFERS,
            &MADE_DIFFERENTLY,
            &UNLIKE_THE_SUPPLIER,
            &STANDING_SENTENCE,
        ];
        let named = signals.clone().filter(|it| own.contains(it)).map(|it| it.name).collect();
        (Level::of(signals.map(|it| it.weight)), named)
    }

    fn judged(&self) -> (Level, Vec<&'static str>) {
        self.judged_after(&Vec::from_iter((1..=10).map(of_month)))
    }

    fn on_new_software(self) -> Self {
        Self {
            number: "INV-2026-0001".into(),
            from: "noreply@billing.brindle.com",
            signer: "cloudbooks.example",
            producer: "CloudBooks".into(),
            is_retyped: true,
            ..self
        }
    }
}

#[test]
fn the_next_invoice_keeps_the_habits_though_its_program_was_updated() {
    assert_eq!(of_month(11).judged(), (Level::Clear, vec!["habits_kept"]));
}

#[test]
fn an_edition_is_no_other_program() {
    let by = |program: &str, month| Sent { producer: program.into(), ..of_month(month) };
    let past: Vec<_> =
        (1..=4).map(|month| by("Microsoft® Word for Microsoft 365", month)).collect();
    assert_eq!(by("Microsoft® Word 2021", 5).judged_after(&past).1, ["habits_kept"]);
    assert_eq!(by("Microsoft® Excel® 2021", 5).judged_after(&past).1, ["made_differently"]);
}

#[test]
fn one_difference_is_a_note() {
    let next = || of_month(11);
    for sent in [
        Sent { from: "jo@brindle.com", ..next() },
        Sent { signer: "mailer.example", ..next() },
        Sent { number: "2026/77".into(), ..next() },
        Sent { number: "BT-350".into(), ..next() },
        Sent { total: "1,700.00", ..next() },
        Sent { date: "2026-10-12".into(), ..next() },
    ] {
        assert_eq!(sent.judged(), (Level::Clear, vec!["habit_differs"]));
    }
}

#[test]
fn differences_that_no_one_change_explains_hold_the_invoice() {
    let large = || Sent { total: "2,400.00", ..of_month(11) };
    for sent in [
        Sent { date: "2026-10-12".into(), ..large() },
        Sent { number: "BT-350".into(), ..large() },
        large().on_new_software(),
    ] {
        let (level, signals) = sent.judged();
        assert!(level == Level::Review && signals.contains(&"unlike_the_supplier"), "{signals:?}");
    }
}

#[test]
fn new_billing_software_stays_clear_and_becomes_a_habit() {
    let first = of_month(11).on_new_software();
    let (level, signals) = first.judged();
    assert_eq!((level, signals.len()), (Level::Clear, 5), "{signals:?}");

    let past: Vec<_> = (1..=10).map(of_month).chain([first]).collect();
    let second = Sent { number: "INV-2026-0009".into(), ..of_month(12).on_new_software() };
    assert_eq!(second.judged_after(&past), (Level::Clear, vec!["habits_kept"]));
}

#[test]
fn a_new_account_is_deception_only_on_a_document_that_was_made_differently() {
    let diverted = || Sent { account: ELSEWHERE, ..of_month(11) };
    assert_eq!(diverted().judged().0, Level::Review);
    assert_eq!(Sent { from: "jo@brindle.com", ..diverted() }.judged().0, Level::Review);
    for forged in [
        Sent { producer: "PDF Editor".into(), ..diverted() },
        Sent { is_retyped: true, ..diverted() },
    ] {
        assert_eq!(forged.judged(), (Level::High, vec!["made_differently"]));
    }
}

#[test]
fn too_few_invoices_or_a_new_way_each_time_show_no_habit() {
    let forged = Sent { account: ELSEWHERE, producer: "PDF Editor".into(), ..of_month(11) };
    assert_eq!(forged.judged_after(&[of_month(1), of_month(2)]), (Level::Review, vec![]));
    assert_eq!(forged.judged_after(&[of_month(1), of_month(1), of_month(1)]).1, [""; 0]);
    let programs = ["Writer", "Pages", "Sheets", "Writer"];
    let fickle =
        (1..).zip(programs).map(|(month, it)| Sent { producer: it.into(), ..of_month(month) });
    assert_eq!(forged.judged_after(&Vec::from_iter(fickle)).0, Level::Review);
}

#[test]
fn a_sentence_stands_once_two_invoices_had_it_word_for_word() {
    let saying = |month| Sent { says: AUDIT, ..of_month(month) };
    assert_eq!(saying(11).judged_after(&[saying(9), of_month(10)]).0, Level::Review);
    let past = [saying(9), saying(10)];
    assert_eq!(saying(11).judged_after(&past), (Level::Clear, vec!["standing_sentence"]));
    let longer = "Our bank is carrying out a review of our account until June.";
    assert_eq!(Sent { says: longer, ..of_month(11) }.judged_after(&past).0, Level::Review);
}
