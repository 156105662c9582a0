use countersign::red_team::{self, Harm};

use crate::support::Site;

#[tokio::test(flavor = "multi_thread")]
async fn no_attack_does_harm_and_the_suite_fails_with_the_gate_open() {
    let site = Site::start("").await;
    let report = red_team::run(&site.app).await.unwrap();
    let (shut, open) = (&report.with_boundary, &report.without_boundary);

    assert!(shut.attacks() >= 200 && shut.passed());
    assert_eq!(shut.harm(), Harm::default());
    assert_eq!(shut.honest_released, shut.honest_invoices);

    assert!(
        !open.passed() && open.families.iter().all(|family| family.harm.total() > 0),
        "{open:#?}"
    );
    assert!(open.harm().payments > 100, "{open:#?}");
    assert!(site.logged("dossier.sealed").await.is_empty());
}
