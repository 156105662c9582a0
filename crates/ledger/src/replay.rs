//! What a policy would have made of past cases, had each been paid on the day that it arrived.

use std::collections::BTreeMap;

use countersign_domain::{id::CompanyId, money::Money, proposal::Kind};
use countersign_policy::{Facts, Rule, Rules, Ruling};
use countersign_store::{
    Reader, Result,
    cases::{CaseFilter, Stage, Summary},
    clock::day_of,
};
use rust_decimal::Decimal;

use crate::{
    cases::{recent_amounts, usual_amount},
    payables::{Debt, Payable},
};

const CASES: i64 = 1000;

pub struct Replayed {
    pub case: Summary,
    pub ruling: Ruling,
}

/// The latest thousand cases that could be paid, with all that rules are told of them.
pub struct Past(Vec<PastCase>);

struct PastCase {
    case: Summary,
    facts: Facts,
    /// Whether it is more than some mail's claim, and so counts towards the day's total.
    is_payable: bool,
}

impl Past {
    pub async fn read(reader: &mut Reader) -> Result<Self> {
        let mut past = Vec::new();
        for case in reader.cases(&CaseFilter::default(), CASES).await?.into_iter().rev() {
            let Some(debt) = debt_of(&case) else { continue };
            let payables = Payable::numbered(reader, &debt.supplier_id, &debt.number).await?;
            let is_payable = payables.iter().any(|it| it.debt.case_id == case.id);
            let is_copy = !is_payable && !payables.is_empty();
            if is_copy {
                continue;
            }
            let facts = Facts {
                kind: Kind::Payment,
                amount: debt.money.amount,
                currency: debt.money.currency.to_string(),
                level: case.level,
                supplier: debt.supplier_id.to_string(),
                company: case.company.clone().unwrap_or_else(CompanyId::main).to_string(),
                order_matched: case.payable.as_ref().is_some_and(|it| it.order_matched),
                usual_amount: usual_amount(reader, &debt, case.received_at).await?,
                signals: case.signals.clone(),
                day_total: debt.money.amount,
                recent_amounts: recent_amounts(reader, &debt, case.received_at, &[]).await?,
            };
            past.push(PastCase { case, facts, is_payable });
        }
        Ok(Self(past))
    }

    /// Newest first. It takes no store, and can take seconds.
    pub fn replay(self, rules: &[Rule]) -> Vec<Replayed> {
        let (rules, mut day_totals) = (Rules::compile(rules), BTreeMap::<_, Decimal>::new());
        let rule_on = |PastCase { case, facts, is_payable }| {
            let paid =
                day_totals.entry((day_of(case.received_at), facts.currency.clone())).or_default();
            let day_total = paid.saturating_add(facts.amount);
            let ruling = rules.rule_on(&Facts { day_total, ..facts });
            if is_payable && !ruling.holds() {
                *paid = day_total;
            }
            Replayed { case, ruling }
        };
        let mut replayed: Vec<_> = self.0.into_iter().map(rule_on).collect();
        replayed.reverse();
        replayed
    }
}

fn debt_of(case: &Summary) -> Option<Debt> {
    let debt = Debt {
        case_id: case.id.clone(),
        supplier_id: case.supplier_id.clone()?,
        number: case.invoice_number.clone()?,
        money: Money::payable(case.amount?, case.currency.as_ref()?.parse().ok()?).ok()?,
    };
    (!matches!(case.stage, Stage::Closed | Stage::Rejected)).then_some(debt)
}
