//! Where a name may appear, and how many things it may mean.

use std::collections::BTreeSet;

use super::{source::modules_of, workspace::CRATES};

/// `App` holds every handle, and an `Operator` acts without a session. A page or a background task
/// is handed only what it needs.
#[test]
fn only_what_starts_the_program_names_the_app_or_the_operator() {
    let modules = modules_of(&CRATES["countersign"].top_file);
    let naming: BTreeSet<_> = modules
        .iter()
        .filter(|module| module.words().iter().any(|word| ["App", "Operator"].contains(word)))
        .map(|module| module.path.first().map_or("lib", String::as_str))
        .collect();
    // `world` imports the records of the demo and the red team.
    assert_eq!(naming, ["app", "cli", "red_team", "server", "world"].into());
}

#[test]
fn a_word_that_could_mean_many_things_names_one_type_at_most() {
    let modules: Vec<_> = CRATES.values().flat_map(|it| modules_of(&it.top_file)).collect();
    let mut types = Vec::new();
    for module in &modules {
        let words = module.words();
        let declares = |pair: &&[&str]| ["struct", "enum", "trait", "type"].contains(&pair[0]);
        types.extend(words.windows(2).filter(declares).map(|pair| (pair[1], &module.file)));
    }
    assert!(types.iter().any(|(name, _)| *name == "Ledger"), "no types were found");
    for word in ["Gate", "Ledger", "Run", "Sheet", "Stage", "Standing", "Step", "Turn"] {
        let meanings: Vec<_> = types.iter().filter(|(name, _)| *name == word).collect();
        assert!(meanings.len() <= 1, "{meanings:#?}");
    }
}
