use super::*;

const TOO_COSTLY: &str = "too much work";
const ONE_PASS: &str =
    "currency == 'EUR' && recent_amounts.filter(a, a > 8000 && a <= 10000).size() >= 2";

fn was_too_costly(ruling: &Ruling) -> Vec<bool> {
    let refused = |why: &String| why.contains(TOO_COSTLY);
    ruling.outcomes.iter().map(|it| it.applies.as_ref().is_err_and(refused)).collect()
}

#[test]
fn a_costly_rule_is_neither_saved_nor_run() {
    let nested =
        |list: &str| format!("{}true{}", format!("{list}.all(x, ").repeat(8), ")".repeat(8));
    let multiplied =
        |seed: &str| format!("[{seed}]{} == []", ".map(x, x+x+x+x+x+x+x+x)".repeat(12));
    for when in [
        nested("[1,2,3,4,5,6,7,8,9,10,11,12]"),
        nested("{1:1,2:2,3:3,4:4,5:5,6:6,7:7,8:8}"),
        format!("[[1,2,3,4,5,6,7,8,9]].all(l, {})", nested("l")),
        format!("[{{'k': [1,2,3,4,5,6,7,8,9]}}].all(m, {})", nested("m.k")),
        multiplied("'a'"),
        multiplied("[1]"),
        multiplied("supplier"),
        multiplied("string(1)"),
        multiplied("dyn(true ? recent_amounts : [])"),
        format!("[1]{} == []", ".map(x, [x,x,x,x,x,x,x,x,x,x,x,x])".repeat(9)),
    ] {
        let fault = parse(&holding(&[&when])).unwrap_err();
        assert!(fault.contains("\"r1\"") && fault.contains(TOO_COSTLY), "{when}: {fault}");
        let ruling = stored(&[&when, "true"], &Facts::specimen());
        assert_eq!(was_too_costly(&ruling), [true, false], "{when}");
        assert!(ruling.holds());
    }
}

#[test]
fn a_draft_is_measured_with_long_lists_and_a_payment_with_its_own() {
    for when in [
        "recent_amounts.all(a, recent_amounts.all(b, a == b))",
        "recent_amounts.all(a, a in recent_amounts)",
        "recent_amounts.map(a, recent_amounts).size() > 0",
    ] {
        assert!(parse(&holding(&[when])).unwrap_err().contains(TOO_COSTLY), "{when}");
        assert_eq!(stored(&[when], &with_amounts(10)).outcomes[0].applies, Ok(true));
        assert_eq!(was_too_costly(&stored(&[when], &with_amounts(1000))), [true]);
    }
    assert_eq!(was_too_costly(&stored(&[ONE_PASS], &with_amounts(20_000))), [true]);
}

#[test]
fn what_a_busy_supplier_is_allowed_cannot_be_spent_on_every_payment() {
    let ten = "[0,1,2,3,4,5,6,7,8,9]";
    let when = format!("{ten}.all(a, {ten}.all(b, {ten}.all(c, a + b + c >= 0)))");
    assert!(parse(&holding(&[&when])).unwrap_err().contains(TOO_COSTLY));
}

#[test]
fn a_leading_dot_does_not_hide_a_cost() {
    let doubled = format!("[.string(1)]{} == []", ".map(x, x+x)".repeat(17));
    for when in [".recent_amounts.all(a, .recent_amounts.all(b, true))", &doubled] {
        assert_eq!(was_too_costly(&stored(&[when], &with_amounts(1000))), [true], "{when}");
    }
}

#[test]
fn the_limit_is_for_the_whole_policy() {
    assert!(parse(&holding(&[ONE_PASS; 20])).unwrap_err().contains(TOO_COSTLY));
    let refused = was_too_costly(&stored(&[ONE_PASS; 20], &with_amounts(1000)));
    assert!(!refused[0] && refused[19]);
}

#[test]
fn a_large_ordinary_policy_is_saved_and_runs() {
    let mut conditions = vec![ONE_PASS; 6];
    conditions.extend(["signals.exists(s, s == 'investigation_incomplete')"; 10]);
    conditions.resize(100, "currency == 'EUR' && amount > 5 && supplier in ['V1', 'V2', 'V3']");
    let rules = Rules::compile(&parse(&holding(&conditions)).unwrap());
    for count in [1, 40, 1000] {
        let ruling = rules.rule_on(&with_amounts(count));
        assert!(ruling.outcomes.iter().all(|it| it.applies.is_ok()));
        assert_eq!(ruling.holds(), count > 1);
    }
}

#[test]
fn a_long_chain_is_refused_before_it_can_exhaust_the_stack() {
    let sum = |terms: usize| format!("1{} > 0", "+1".repeat(terms));
    assert_eq!(stored(&[&sum(30)], &Facts::specimen()).outcomes[0].applies, Ok(true));
    for when in [sum(90), sum(245), format!("supplier{} == 1", ".a".repeat(240))] {
        assert!(parse(&holding(&[&when])).is_err());
        assert!(stored(&[&when], &Facts::specimen()).holds());
    }
}
