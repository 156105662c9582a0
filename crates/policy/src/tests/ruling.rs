use super::*;
use crate::EXAMPLE;

fn ruling(source: &str, recent: &[&str]) -> Ruling {
    let recent_amounts: Vec<Decimal> = recent.iter().map(|it| it.parse().unwrap()).collect();
    let amount = recent_amounts[0];
    let facts = Facts { amount, day_total: amount, recent_amounts, ..Facts::specimen() };
    Rules::compile(&parse(source).unwrap()).rule_on(&facts)
}

#[test]
fn a_limit_is_exact_to_the_cent() {
    assert_eq!(ruling(EXAMPLE, &["10000.00"]).signatures(), 1);
    assert_eq!(ruling(EXAMPLE, &["10000.01"]).signatures(), 2);
    assert!(!ruling(EXAMPLE, &["250000.00"]).holds());
    assert!(ruling(EXAMPLE, &["250000.01"]).holds());
}

#[test]
fn invoices_just_under_a_limit_count_together() {
    assert_eq!(ruling(EXAMPLE, &["9900", "120"]).signatures(), 1);
    assert_eq!(ruling(EXAMPLE, &["9900", "9850"]).signatures(), 2);
}

#[test]
fn a_rule_that_errors_holds() {
    let source =
        "[[rule]]\nname = 'r'\nwhen = 'amount > 5 && recent_amounts[3] > 1'\nsignatures = 1";
    assert!(ruling(source, &["6"]).holds());
}

#[test]
fn a_stored_rule_that_does_not_compile_holds_and_the_others_still_run() {
    for broken in ["amount >", "", &"(".repeat(400)] {
        let ruling = stored(&[broken, "amount > 0"], &Facts::specimen());
        assert!(ruling.outcomes[0].holds());
        assert_eq!(ruling.outcomes[1].applies, Ok(true));
    }
}

#[test]
fn a_signer_must_be_in_every_list_that_applies() {
    let source = "[[rule]]\nname = 'a'\nwhen = 'true'\napprovers = ['Ana', 'ben']\n\
                  [[rule]]\nname = 'b'\nwhen = 'amount > 5'\napprovers = ['ana']";
    assert!(ruling(source, &["5"]).admits("ben"));
    assert!(!ruling(source, &["6"]).admits("ben"));
    assert!(ruling(source, &["6"]).admits("ana"));
}

#[test]
fn compiled_rules_can_be_shared_between_threads() {
    let rules = std::sync::Arc::new(Rules::compile(&[]));
    assert!(std::thread::spawn(move || rules.is_empty()).join().unwrap());
}
