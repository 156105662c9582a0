//! What a rule is told about a payment.

use cel::Value;
use countersign_domain::{proposal::Kind, signal::Level};
use rust_decimal::{Decimal, prelude::ToPrimitive};

/// What a condition can ask about. Totals include this payment, and are in its currency.
#[derive(Clone, Debug)]
pub struct Facts {
    pub kind: Kind,
    pub amount: Decimal,
    pub currency: String,
    pub level: Level,
    pub supplier: String,
    pub company: String,
    pub signals: Vec<String>,
    pub order_matched: bool,
    /// The median of this supplier's latest bills that we paid or the ERP has. Zero without any.
    pub usual_amount: Decimal,
    /// Released today, to anyone.
    pub day_total: Decimal,
    /// This supplier's invoices that were received within a week of this one.
    pub recent_amounts: Vec<Decimal>,
}

impl Facts {
    /// CEL has no decimals. Sums are exact, and become doubles only to be compared with a limit.
    pub(crate) fn variables(&self) -> [(&'static str, Value); 12] {
        let number = |amount: &Decimal| Value::from(amount.to_f64().unwrap_or(f64::INFINITY));
        let recent_total =
            self.recent_amounts.iter().fold(Decimal::ZERO, |sum, it| sum.saturating_add(*it));
        [
            ("kind", self.kind.name().into()),
            ("amount", number(&self.amount)),
            ("currency", self.currency.as_str().into()),
            ("level", self.level.name().into()),
            ("supplier", self.supplier.as_str().into()),
            ("signals", self.signals.clone().into()),
            ("company", self.company.as_str().into()),
            ("order_matched", self.order_matched.into()),
            ("usual_amount", number(&self.usual_amount)),
            ("day_total", number(&self.day_total)),
            ("recent_amounts", self.recent_amounts.iter().map(number).collect::<Vec<_>>().into()),
            ("recent_total", number(&recent_total)),
        ]
    }

    /// The smallest payment that every rule must cope with.
    pub(crate) fn specimen() -> Self {
        Self {
            kind: Kind::Payment,
            amount: Decimal::ONE,
            currency: "EUR".into(),
            level: Level::Clear,
            supplier: "1".into(),
            company: "main".into(),
            signals: Vec::new(),
            order_matched: false,
            usual_amount: Decimal::ZERO,
            day_total: Decimal::ONE,
            recent_amounts: vec![Decimal::ONE],
        }
    }
}
