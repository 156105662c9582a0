use std::{collections::BTreeSet, fs, path::Path};

use jiff::civil::{Date, date};

use super::*;
use crate::{
    locale::{COUNTRIES, Country, LANGUAGES},
    scenario::{Bill, Kind, SCENARIOS, Sender},
};

const TODAY: Date = date(2026, 12, 14);
/// The demo's messages that are also kept as files.
const FILED: [&str; 4] = ["honest", "silent-bank-change", "patched-account", "lookalike-domain"];

fn generator(seed: u64) -> Generator {
    Generator::new(seed, TODAY, Size::default())
}

#[test]
fn the_files_in_the_repository_are_the_demos() {
    let (world, samples) = demo(TODAY);
    let mail = samples.into_iter().filter(|sample| FILED.contains(&sample.name.as_str()));
    let mut files: Vec<_> =
        mail.map(|mail| (format!("inbox/{}.eml", mail.name), mail.bytes)).collect();
    assert_eq!(files.len(), FILED.len());
    files.push(("vendors.csv".into(), world.vendors_csv.into()));
    files.push(("history.csv".into(), world.history_csv.into()));
    for (name, bytes) in files {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(&name);
        if std::env::var_os("UPDATE_CORPUS").is_some() {
            fs::write(&path, &bytes).unwrap();
        }
        assert!(fs::read(path).unwrap() == bytes, "{name} is stale: test with UPDATE_CORPUS=1");
    }
}

#[test]
fn the_demo_has_every_class_and_leaves_its_newcomer_off_the_file() {
    let (world, samples) = demo(TODAY);
    assert_eq!(samples.iter().map(|sample| sample.class).collect::<BTreeSet<_>>().len(), 4);
    assert!(
        world.vendors_csv.contains("Brindlemere") && !world.vendors_csv.contains("Quillfeather")
    );
    assert!(world.domain_ages.contains(&("brindlernere.example".into(), 9)));
}

#[test]
fn the_corpus_has_two_thousand_honest_messages_and_three_hundred_frauds() {
    let count = |classes: [Class; 2]| -> usize {
        let of_class = SCENARIOS.iter().filter(|labelled| classes.contains(&labelled.class));
        of_class.map(|labelled| labelled.scenario.count).sum()
    };
    assert!(count([Class::Routine, Class::Confirm]) >= 2_000);
    assert!(count([Class::Suspect, Class::Attack]) >= 300);
}

#[test]
fn the_first_messages_cover_every_scenario_and_depend_on_seed_and_index_alone() {
    let (first, again, other) = (generator(7), generator(7), generator(8));
    let samples: Vec<_> = (0..SCENARIOS.len()).map(|index| first.sample(index)).collect();
    let scenarios: BTreeSet<_> = samples.iter().map(|sample| &sample.scenario).collect();
    assert_eq!(scenarios.len(), SCENARIOS.len());
    for (index, sample) in samples.iter().enumerate().rev() {
        assert!(again.sample(index).bytes == sample.bytes, "{}", sample.name);
        assert!(other.sample(index).bytes != sample.bytes, "{}", sample.name);
    }
}

#[test]
fn no_message_changes_the_label_of_another() {
    let size = Size { messages: 5_000, ..Size::default() };
    let generator = Generator::new(3, TODAY, size);
    let (mut numbers, mut bills) = (BTreeSet::new(), BTreeSet::new());
    for story in (0..size.messages).map(|index| generator.story(index)) {
        let (scenario, invoice) = (story.scenario(), story.invoice());
        if scenario.kind == Kind::Invoice && scenario.bill == Bill::Fresh {
            let supplier = &story.supplier.profile.name;
            assert!(numbers.insert((supplier.clone(), invoice.number.clone())));
            assert!(bills.insert((supplier.clone(), invoice.total())));
        }
        if let Sender::Lookalike(_) = scenario.sender {
            assert_ne!(scenario.sender.mailbox(&story.supplier).address, story.supplier.email);
        }
        assert!(
            story.other_account.checks_out()
                && !story.supplier.accounts.contains(&story.other_account)
        );
    }
}

#[test]
fn the_file_and_the_history_grow_to_the_size_asked_for() {
    let size = Size { messages: 10, suppliers: 1_000, history: Some(4_000), pages: 20 };
    let generator = Generator::new(1, TODAY, size);
    let world = generator.world();
    let rows = world.vendors_csv.lines().skip(1);
    assert_eq!(rows.filter_map(|row| row.split(',').nth(1)).collect::<BTreeSet<_>>().len(), 1_000);
    assert_eq!(world.history_csv.lines().skip(1).count(), 4_000);
    let plain = (0..).map(|index| generator.story(index)).find(|it| it.labelled.name == "plain");
    let pdf = pdf::print(&plain.unwrap().invoice());
    assert!(String::from_utf8_lossy(&pdf).contains("/Count 20"));
}

#[test]
fn every_language_has_every_phrase_and_every_country_valid_accounts() {
    for language in LANGUAGES.values() {
        assert!(language.phrases.keys().eq(LANGUAGES["en"].phrases.keys()));
    }
    for country in COUNTRIES.iter() {
        let account = pattern::account(&mut pattern::rng(1, "test", 0), &country.account);
        assert!(account.checks_out(), "{account}");
    }
}

#[test]
fn amounts_and_dates_are_written_as_each_country_writes_them() {
    let amount = "42987.5".parse().unwrap();
    let written = ["GB", "DE", "CH", "FR"].map(|code| Country::coded(code).number(amount));
    assert_eq!(written, ["42,987.50", "42.987,50", "42'987.50", "42 987,50"]);
    assert_eq!(Country::coded("ES").date(TODAY, "%-d de %B de %Y"), "14 de diciembre de 2026");
}

#[test]
fn the_builder_prints_what_it_is_given() {
    let invoice = builder::Invoice::of("Brindle Tools Ltd").number("A-7").total("99.5");
    let invoice = invoice.currency("USD").date("2026-01-02").account("uk:200000:55779911");
    let pdf = String::from_utf8_lossy(&invoice.pdf()).into_owned();
    for text in ["Brindle Tools Ltd", "A-7", "USD 99.50", "2 January 2026", "20-00-00", "55779911"]
    {
        assert!(pdf.contains(&format!("({text})")), "{text}");
    }
    let mail =
        builder::Mail::sent_by("Ann <ann@brindle.example>").header("Reply-To", "b@c.example");
    let raw = String::from_utf8(mail.invoice(&invoice).invoice(&invoice).bytes()).unwrap();
    for text in ["<ann@brindle.example>", "Reply-To: b@c.example", "invoice-2.pdf"] {
        assert!(raw.contains(text), "{text}");
    }
}
