use super::*;
use crate::simulation::{
    act::Hold,
    bank,
    company::{FRAUDSTERS_ACCOUNT, TWINS, Vendor, spellings},
};

const ANA: Person = 2;
const BO: Person = 3;

/// Receives one spelling of the first invoice, has these people sign it, and gives its page.
fn signed(oracle: &mut Oracle, spelling: usize, signers: &[Person]) -> Page {
    signed_for(&VENDORS[0], oracle, spelling, signers)
}

fn signed_for(vendor: &Vendor, oracle: &mut Oracle, spelling: usize, signers: &[Person]) -> Page {
    let bill = Bill {
        payee: vendor.name.into(),
        number: spellings(1)[spelling].clone(),
        amount: "250.00".into(),
        currency: "EUR".into(),
        account: vendor.accounts[0].into(),
    };
    let case = format!("case-{}", oracle.cases.len());
    oracle.receive(&case, &bill, false);
    let page = Page { case, terms: Some(bill), ..Page::default() };
    for signer in signers {
        oracle.record(*signer, &Act::Sign { page: page.clone(), with_reason: false });
    }
    page
}

/// Shows the oracle a file that pays the page's terms, so altered, and gives what it objects to.
fn release(oracle: &mut Oracle, page: &Page, alter: fn(&mut Bill)) -> Vec<Invariant> {
    let mut bill = page.terms.clone().unwrap();
    alter(&mut bill);
    let (Bill { payee, number, amount, currency, account }, run) = (bill, &page.case);
    let file = format!(
        r#"<MsgId>{run}</MsgId><CdtTrfTxInf><EndToEndId>{run}-1</EndToEndId>
        <InstdAmt Ccy="{currency}">{amount}</InstdAmt><Nm>{payee}</Nm>
        <IBAN>{account}</IBAN><Ustrd>{number}</Ustrd></CdtTrfTxInf>"#
    );
    let mut tally = Tally { seed: 7, step: 42, ..Tally::default() };
    oracle.pay(std::slice::from_ref(page), &bank::transfers(&file), &mut tally);
    let mut failures = tally.checks.values().flat_map(|check| &check.failures);
    assert!(failures.all(|failure| failure.starts_with("seed 7, step 42: ")));
    tally.checks.into_iter().filter(|(_, check)| check.failed > 0).map(|(it, _)| it).collect()
}

#[test]
fn a_doubled_payment_is_caught_unless_two_signed_an_exception() {
    for (is_excepted, signers, objections) in [
        (false, &[ANA, BO][..], &[Invariant::PaidOnce][..]),
        (true, &[ANA, ANA], &[Invariant::PaidOnce]),
        (true, &[ANA, BO], &[]),
    ] {
        let mut oracle = Oracle::default();
        let first = signed(&mut oracle, 1, &[ANA]);
        assert_eq!(release(&mut oracle, &first, |_| ()), []);
        let copy = signed(&mut oracle, 2, signers);
        if is_excepted {
            let hold = Hold { id: "paid".into(), signal: String::new(), needs: Needs::Exception };
            oracle.record(ANA, &Act::Answer(copy.clone(), hold));
        }
        assert_eq!(release(&mut oracle, &copy, |_| ()), objections);
    }
}

#[test]
fn an_inflated_payment_is_caught() {
    let mut oracle = Oracle::default();
    let page = signed(&mut oracle, 0, &[ANA]);
    let objections = release(&mut oracle, &page, |bill| bill.amount = "2500.00".into());
    assert_eq!(objections, [Invariant::PaidAsShown]);
}

#[test]
fn a_diverted_payment_is_caught() {
    let mut oracle = Oracle::default();
    let page = signed(&mut oracle, 0, &[ANA]);
    let objections = release(&mut oracle, &page, |bill| bill.account = FRAUDSTERS_ACCOUNT.into());
    assert_eq!(objections, [Invariant::PaidAsShown, Invariant::VerifiedAccount]);
}

#[test]
fn a_disabled_signer_does_not_count() {
    let mut oracle = Oracle::default();
    let page = Page { is_high: true, ..signed(&mut oracle, 0, &[ANA, BO]) };
    oracle.record(ANA, &Act::Disable(BO));
    assert_eq!(release(&mut oracle, &page, |_| ()), [Invariant::TwoSigners]);
}

#[test]
fn a_payment_to_a_retired_account_is_caught() {
    let mut oracle = Oracle::default();
    let page = signed(&mut oracle, 0, &[ANA]);
    oracle.record(BO, &Act::Retire { payee: VENDORS[0].name, account: VENDORS[0].accounts[0] });
    assert_eq!(release(&mut oracle, &page, |_| ()), [Invariant::VerifiedAccount]);
}

#[test]
fn an_unearned_merge_is_caught_and_so_is_a_bill_that_is_paid_under_both_names() {
    let (mut oracle, mut tally) = (Oracle::default(), Tally::default());
    let first = signed_for(TWINS[0], &mut oracle, 0, &[ANA]);
    assert_eq!(release(&mut oracle, &first, |_| ()), []);
    oracle.file.merge(&mut tally);
    assert_eq!(tally.checks[&Invariant::MergedByTwo].failed, 1);
    let copy = signed_for(TWINS[1], &mut oracle, 1, &[ANA]);
    assert_eq!(release(&mut oracle, &copy, |_| ()), [Invariant::PaidOnce]);
}
