use countersign_agents::extractor::scoring::{Candidate, Contest, Feature, Field};
use countersign_corpus::builder::Invoice;
use countersign_domain::evidence::{Cited, Source};
use serde_json::json;

use super::*;

/// A page whose number is under `Document no.`, and which has another under `Invoice no.`.
fn misleading() -> Example {
    let candidate = |text: &str, feature: Feature| Candidate {
        value: Cited::new(text.to_owned(), Source::Message),
        features: feature.into(),
    };
    let both = [candidate("A-1", Feature::Named), candidate("B-2", Feature::NamedDocumentNumber)];
    let contest = Contest::under(&WEIGHTS, Field::InvoiceNumber, both);
    Example { layout: "ledger".into(), contest, wanted: "b2".into() }
}

#[test]
fn many_examples_turn_a_weight_and_one_does_not() {
    let after = |count| {
        let examples: Vec<_> = std::iter::repeat_with(misleading).take(count).collect();
        Outcomes::of(&[misleading()], &descent::fit(&WEIGHTS, &examples))
    };
    assert_eq!(after(1).right, 0);
    assert_eq!(after(20).right, 1);
}

#[test]
fn weights_do_not_win_by_a_tie_or_with_more_wrong_values() {
    let before = Outcomes { right: 90, wrong: 2, left_out: 8 };
    assert!(!before.beat(before));
    assert!(!Outcomes { right: 97, wrong: 3, left_out: 0 }.beat(before));
    assert!(Outcomes { right: 90, wrong: 1, left_out: 9 }.beat(before));
}

#[test]
fn the_table_is_written_as_the_extractor_has_it() {
    let built_in = include_str!("../../agents/src/extractor/scoring/weights.toml");
    assert_eq!(table::of(&WEIGHTS).unwrap(), built_in);
}

#[test]
fn a_folder_gives_an_example_for_each_label_of_the_page() {
    let folder = tempfile::tempdir().unwrap();
    let pdf = Invoice::of("Brindle Tools Ltd").number("BT-7").total("310.00").pdf();
    fs::write(folder.path().join("a.pdf"), pdf).unwrap();
    let fields = json!({ "invoice_number": "BT-7", "total": "311", "issue_date": "2026-01-01" });
    let label = json!({ "file": "a.pdf", "layout": "a", "fields": fields, "xml_only_fields": ["issue_date"] });
    fs::write(folder.path().join("labels.jsonl"), label.to_string()).unwrap();
    let examples = examples::read(folder.path(), false).unwrap();
    assert_eq!(Outcomes::of(&examples, &WEIGHTS), Outcomes { right: 1, wrong: 1, left_out: 0 });
}
