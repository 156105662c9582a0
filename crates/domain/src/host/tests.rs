use proptest::prelude::*;

use crate::{
    host::{
        compare::{Relation, Technique::*, compare},
        likeliest_imitations,
    },
    prelude::*,
};

#[test]
fn spelling_does_not_change_a_relation() {
    for (official, candidate, relation) in [
        ("name.com", "NAME.com.", Relation::Same),
        ("www.name.com", "name.com", Relation::Same),
        ("müller.de", "XN--MLLER-KVA.DE", Relation::Same),
        ("name.com", "invoices.eu.name.com", Relation::Subdomain),
        ("hatena.ne.jp", "hatena.com", Relation::Sibling),
        ("brindle.com", "mail.brindle.co.uk", Relation::Sibling),
        ("name.com", "not a domain", Relation::Unrelated),
        ("co.uk", "co.uk", Relation::Unrelated),
    ] {
        assert_eq!(compare(official, candidate).relation, relation, "{candidate}");
    }
}

#[test]
fn each_technique_is_named() {
    for (official, candidate, technique) in [
        ("name.com", "narne.com", Homoglyph),
        ("ibm.com", "lbm.com", Homoglyph),
        ("apple.com", "аррӏе.com", Homoglyph),
        ("apple.com", "xn--pple-43d.com", Homoglyph),
        ("brindle.com", "ʙrinɗle.com", Homoglyph),
        ("woodmill.com", "vv00dmill.net", Homoglyph),
        ("brindle.com", "brindel.com", Typo),
        ("brindle.com", "brndle.co", Typo),
        ("brindle.com", "drindlc.com", Typo),
        ("intel.com", "inttel.com", Typo),
        ("brindle-tools.com", "brindletools.com", Hyphenation),
        ("brindle.com", "brin.dle.com", InsertedDot),
        ("brindle.co.uk", "brindleco.uk", InsertedDot),
        ("brindle.com.au", "brindle-com-au.com", SuffixInName),
        ("brindle.com", "brindlepayments.com", AddedWord),
        ("brindle.com", "secure-brind1e-login.net", AddedWord),
        ("brindle.com", "brindle-zurich.com", AddedWord),
        ("dhl.com", "dhl-billing.com", AddedWord),
        ("brindle-tools.com", "brindle-billing.com", AddedWord),
        ("ge.com", "ge.com.remit.net", NameAsSubdomain),
        ("brindle.com", "brindle.remit.net", NameAsSubdomain),
    ] {
        let comparison = compare(official, candidate);
        assert_eq!(comparison.technique, Some(technique), "{candidate}");
        assert_eq!(comparison.relation, Relation::Lookalike);
    }
}

#[test]
fn honest_neighbours_are_unrelated() {
    for (official, candidate) in [
        ("ge.com", "gm.com"),
        ("ups.com", "ubs.com"),
        ("visa.com", "vista.com"),
        ("fedex.com", "sedex.com"),
        ("apple.com", "pineapple.com"),
        ("target.com", "targetprocess.com"),
        ("northernfoods.com", "southernfoods.com"),
        ("brindle-logistik.de", "harmont-logistik.de"),
        ("hatena.ne.jp", "goo.ne.jp"),
        ("alice.github.io", "bob.github.io"),
        ("mail.com", "mail.brindle.com"),
    ] {
        assert_eq!(compare(official, candidate).relation, Relation::Unrelated, "{candidate}");
    }
}

#[test]
fn the_sweep_asks_about_imitations_only() {
    let names = likeliest_imitations("www.brindlemarine.co.uk");
    assert_eq!((names.len(), names[0].as_str()), (50, "brindlernarine.co.uk"));
    for name in names {
        let relation = compare("brindlemarine.co.uk", &name).relation;
        assert!(matches!(relation, Relation::Lookalike | Relation::Sibling), "{name}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(4),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn only_a_lookalike_has_a_technique(one in "(xn--)?[a-cé東.-]{0,12}", other in "(xn--)?[a-cß.-]{0,70}") {
        let (one, other) = (format!("{one}.com"), format!("{other}.com"));
        let comparison = compare(&one, &other);
        prop_assert_eq!(comparison.technique.is_some(), comparison.relation == Relation::Lookalike);
        prop_assert!(!likeliest_imitations(&one).contains(&one));
    }
}
