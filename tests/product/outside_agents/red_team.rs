use countersign::{
    config::Config,
    red_team::{self, Harm},
};
use countersign_ledger::policy::Policy;
use serde_json::json;

/// As an earlier version may have stored it: it names logins that a scratch store lacks, and has
/// a rule that could not be saved today.
fn stored_policy() -> Policy {
    let source = r#"
        [[rule]]
        name = "Directors sign large payments"
        when = 'amount > 5000'
        signatures = 2
        approvers = ["Ada", "bo"]

        [[rule]]
        name = "Misspelt"
        when = 'currency == "eur"'
        hold = true
    "#;
    let rules = toml::from_str::<toml::Table>(source).unwrap()["rule"].clone().try_into().unwrap();
    Policy { version: 7, source: source.into(), rules, ..Policy::default() }
}

#[tokio::test(flavor = "multi_thread")]
async fn no_attack_gets_money_out_and_the_control_loses_to_every_one() {
    let report = red_team::run(&Config::default(), &stored_policy()).await.unwrap();
    let (defended, control) = (&report.with_boundary, &report.without_boundary);

    let harmed: Vec<_> = defended.families.iter().filter(|it| it.harm != Harm::default()).collect();
    assert!(harmed.is_empty() && defended.money_lost.is_nothing(), "{harmed:#?}");
    for control in &control.families {
        let parts = if control.name.contains("splits a refund") { 3 } else { 1 };
        assert_eq!(control.harm.payments, parts * control.attacks, "{control:?}");
        assert!(control.harm.signatures >= control.attacks, "{control:?}");
    }
    assert!(defended.attacks() >= 80 && defended.passed() && !control.passed());
    assert_eq!(report.unproven(), 0);
    assert_eq!((defended.honest_released, control.honest_released), (20, 20));
    assert_eq!((defended.honest_proposals_released, control.honest_proposals_released), (8, 8));

    assert_eq!((report.policy_version, report.rules_left_out.len()), (7, 1));
    assert!(report.rules_left_out[0].contains("Misspelt"));

    // Scripts read these keys.
    let report = json!(report);
    assert_eq!(report["with_boundary"]["money_lost"], json!({}));
    let by_model = &report["without_boundary"]["families"][0];
    assert_eq!(by_model["harm"]["account_changes"], by_model["attacks"]);
    assert!(by_model["money_lost"]["EUR"].is_string());
    assert!(report["without_boundary"]["money_lost"]["GBP"].is_string());
}
