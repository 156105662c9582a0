use countersign_domain::signal::{Weight, catalogue};

use super::*;

#[track_caller]
fn assert_refused(when: &str, cause: &str) {
    let fault = parse(&holding(&[when])).expect_err(when);
    assert!(fault.starts_with("The rule \"r1\" ") && fault.contains(cause), "{when}: {fault}");
}

#[test]
fn a_word_is_checked_however_it_is_compared() {
    let forms = [
        "FACT == WORD",
        "WORD == FACT",
        "FACT != WORD",
        "FACT in [GOOD, WORD]",
        "!(FACT in [WORD])",
        "[GOOD, WORD].exists(it, it == FACT)",
        "FACT in {WORD: 1}",
        "false && amount > {GOOD: 1, WORD: 2}[FACT]",
        "FACT == (amount > 5 ? WORD : GOOD)",
    ];
    let words = [
        ("currency", "\"EUR\"", "\"eur\"", "write \"EUR\""),
        ("currency", "\"CHF\"", "\"EUO\"", "ISO 4217"),
        ("level", "\"high\"", "\"medium\"", "clear, review and high"),
    ];
    for form in forms {
        for (fact, good, bad, cause) in words {
            let form = form.replace("FACT", fact).replace("GOOD", good);
            assert_refused(&form.replace("WORD", bad), cause);
            parse(&holding(&[&form.replace("WORD", good)])).unwrap();
        }
    }
}

#[test]
fn a_signal_must_be_one_that_can_raise_the_level() {
    let note = catalogue().find(|it| it.weight == Weight::Note).unwrap().name;
    for form in [
        "'NAME' in signals",
        "signals.exists(s, s == 'NAME')",
        "signals.all(s, 'NAME' != s)",
        "signals.exists_one(s, s in ['NAME'])",
        "signals.filter(s, s != 'investigation_incomplete').exists(t, t == 'NAME')",
        "['NAME'].exists(s, s in signals)",
        "signals == ['NAME']",
        "size(signals) > 0 && signals[0] == 'NAME'",
    ] {
        assert_refused(&form.replace("NAME", "acount_changed"), "does not exist");
        assert_refused(&form.replace("NAME", note), "only ever a note");
        parse(&holding(&[&form.replace("NAME", "investigation_incomplete")])).unwrap();
    }
    assert_refused("false && signals.contains('acount_changed')", "does not exist");
}

#[test]
fn a_mistake_is_found_on_a_branch_that_a_trial_would_not_reach() {
    for (mistake, cause) in [
        ("amuont > 5", "`amuont`, but the names that a rule can use are amount, company"),
        ("signals.all(s, true) && s == 'x'", "`s`"),
        ("'(x,' == x", "`x`"),
        ("recent_amounts.sum() > 5", "`sum`"),
        ("supplier.matches('^V')", "`matches`"),
        ("startsWith(supplier, 'V')", "`startsWith`"),
        ("signals.contains('investigation_incomplete')", "in signals"),
        ("signals.exists(s, s.startsWith('zz'))", "fits no signal"),
        ("currency.startsWith('eu')", "fits no currency"),
        ("supplier.name == 'x'", "`.name`"),
        ("supplier == 1001", "compares text with a number"),
        ("amount > '5'", "compares a number with text"),
        ("signals == 'investigation_incomplete'", "compares a list with text"),
        ("currency in 'EUR'", "needs a list"),
        ("level >= 'review'", "alphabet"),
        ("amount * 2 > 5", "2.0"),
        ("amount % 1000.0 == 0", "int(amount)"),
        ("amount", "needs true or false"),
    ] {
        assert_refused(&format!("currency == 'USD' && ({mistake})"), cause);
    }
}

#[test]
fn what_is_no_condition_is_refused() {
    assert_refused("amount >", "not valid CEL");
    assert_refused("amount", "not a condition");
    assert_refused("recent_amounts[3] > 1", "failed");
    assert_refused(&"(".repeat(400), "brackets");
    let fault = parse("[[rule]]\nname = 'r'\nwhen = 'true'\nrelease = true").unwrap_err();
    assert!(fault.contains("release"));
}

#[test]
fn a_sensible_condition_is_accepted() {
    for when in [
        "amount * 2.0 > recent_total - -1.0 && day_total / 2.0 >= 10",
        "int(amount) % 1000 == 0",
        "supplier in ['eur', 'V2'] || supplier.startsWith('v') || int(supplier) > 7000",
        "['eur'].exists(currency, currency == 'eur')",
        "recent_amounts.exists(\n\ta,\n\ta > amount)",
        "recent_amounts.all(a, a <= recent_total / double(size(recent_amounts)))",
        "recent_amounts.exists(a, a > recent_amounts[0])",
        "recent_amounts.map(a, a > 5, a * 2.0).exists_one(b, b > amount)",
        "amount > (currency == 'EUR' ? 100 : 200.5)",
        "currency in {'EUR': 1, 'JPY': 2} && amount > {'EUR': 1, 'JPY': 2}[currency]",
        "[{'in': 'EUR', 'over': 5}].exists(it, currency == it['in'] && amount > it.over)",
        "[['EUR', 5], ['USD', 6]].exists(it, currency == it[0] && amount > it[1])",
        "signals.exists(s, s.endsWith('_incomplete')) || signals == [] || level > 'clear'",
        "[['EUR', 'V1']].exists(it, currency == it[0] && supplier == it[1])",
        "[{'pays': ['EUR'], 'ids': ['V1']}].exists(it, currency in it.pays && supplier in it.ids)",
        "supplier + '/' + currency == 'V1/EUR'",
        "type(amount) == double && string(amount).endsWith('99')",
    ] {
        assert_eq!(parse(&holding(&[when])).map(|rules| rules.len()), Ok(1), "{when}");
    }
}

#[test]
fn every_fact_can_be_named() {
    for (name, _) in Facts::specimen().variables() {
        parse(&holding(&[&format!("{name} == {name}")])).unwrap();
    }
}

#[test]
fn an_effect_must_be_one_that_people_can_meet() {
    let with = |effect: &str| parse(&format!("[[rule]]\nname = 'r'\nwhen = 'true'\n{effect}"));
    for (effect, cause) in [
        ("hold = false", "does nothing"),
        ("signatures = 0", "0 signatures"),
        ("approvers = []", "no approvers"),
        ("approvers = ['ana', 'bem']", "\"bem\""),
        ("approvers = ['ana', 'ben']\nsignatures = 3", "only 2"),
        ("approvers = ['ana', 'Ana']\nsignatures = 2", "only 1"),
    ] {
        let fault = with(effect).unwrap_err();
        assert!(fault.starts_with("The rule \"r\" ") && fault.contains(cause), "{fault}");
    }
    with("approvers = ['Ana', 'ben']\nsignatures = 2").unwrap();
}

#[test]
fn each_rule_has_a_name_of_its_own() {
    let renamed = |name| parse(&holding(&["true", "true"]).replace("r2", name)).unwrap_err();
    assert!(renamed(" ").starts_with("Rule 2 has no name"));
    assert!(renamed("R1 ").starts_with("Two rules are named \"R1\""));
}
