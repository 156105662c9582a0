//! Holds an invoice against the purchase order that it names. The rule takes plain values, so that
//! the ledger can ask it again with today's orders.

use countersign_domain::{
    case::{Case, Organisation},
    claim::{Claim, Findings},
    invoice::{Kind, PastInvoice},
    number::same_number,
    order::Order,
    signal::{Signal, payable::*},
    supplier::Supplier,
    token::Token,
    tools::records::{Ordered, ReadOrder},
};
use rust_decimal::Decimal;

use super::sum_in;
use crate::{extractor::Extracted, prelude::*};

/// Leaves room for carriage and rounding.
const TOLERANCE_PERCENT: u8 = 2;

/// An invoice that names an order, and our records under that number.
pub struct OrderedBill<'a> {
    pub bill: &'a PastInvoice,
    /// Before tax.
    pub net: Option<Decimal>,
    pub supplier: &'a Supplier,
    pub orders: &'a [Order],
    /// The supplier's other bills under this order.
    pub billed: &'a [PastInvoice],
}

impl OrderedBill<'_> {
    pub fn judge(&self, organisation: &Organisation) -> (&'static Signal, String) {
        let written = self.bill.order_number.as_deref().unwrap_or_default();
        let name = &self.supplier.name;
        match (self.orders.iter().find(|it| it.is_with(self.supplier)), self.orders.first()) {
            (Some(order), _) => self
                .against(order, organisation.order_tolerance_percent.unwrap_or(TOLERANCE_PERCENT)),
            (None, Some(Order { number, .. })) => {
                (&ANOTHER_SUPPLIERS_ORDER, format!("Order {number} was not placed with {name}."))
            }
            (None, None) => (&ORDER_UNKNOWN, format!("Order {written} is not among our orders.")),
        }
    }

    fn against(&self, order: &Order, tolerance_percent: u8) -> (&'static Signal, String) {
        let number = &order.number;
        if let Some((ordered, billed)) = order.currency.as_ref().zip(self.bill.currency.as_ref())
            && ordered != billed
        {
            let text = format!("Order {number} is in {ordered}, but the invoice is in {billed}.");
            return (&ORDER_EXCEEDED, text);
        }
        let Some(total) = order.total else {
            return (&ORDER_MATCHED, format!("Order {number} was placed with this supplier."));
        };
        let drawn = self.drawn();
        let (drawn, tax) = match self.share_before_tax().filter(|_| order.excludes_tax) {
            Some(share) => (drawn.saturating_mul(share).round_dp(2), " before tax"),
            None => (drawn, ""),
        };
        let allowance = total.saturating_mul(Decimal::new(tolerance_percent.into(), 2));
        let is_over = drawn > total.saturating_add(allowance);
        let (signal, and) =
            if is_over { (&ORDER_EXCEEDED, "but") } else { (&ORDER_MATCHED, "and") };
        let (total, drawn) = (sum_in(total, &order.currency), sum_in(drawn, &order.currency));
        let text = format!(
            "Order {number} is for {total}{tax}, {and} its invoices come to {drawn} with this one."
        );
        (signal, text)
    }

    /// A copy of a bill draws nothing more, and nor does the invoice for a pro forma.
    fn drawn(&self) -> Decimal {
        let mut counted = vec![self.bill];
        for bill in self.billed {
            if !counted.iter().any(|other| is_same_debt(bill, other)) {
                counted.push(bill);
            }
        }
        counted.into_iter().map(draw).fold(Decimal::ZERO, Decimal::saturating_add)
    }

    /// The supplier's other bills under one order are taken to bear this one's rate of tax.
    fn share_before_tax(&self) -> Option<Decimal> {
        self.net?.checked_div(self.bill.total?).filter(|share| *share > Decimal::ZERO)
    }
}

fn is_same_debt(one: &PastInvoice, other: &PastInvoice) -> bool {
    let is_copy = one.number.as_ref().zip(other.number.as_ref());
    let is_for_advance = one.advance != other.advance && one.total == other.total;
    one.kind == other.kind && (is_for_advance || is_copy.is_some_and(|(a, b)| same_number(a, b)))
}

/// A final invoice shows the whole order, and asks for what the deposits left.
fn draw(bill: &PastInvoice) -> Decimal {
    let asked = bill.amount_due.filter(|due| !due.is_zero()).or(bill.total).unwrap_or_default();
    match bill.kind {
        Kind::Invoice => asked,
        Kind::CreditNote => -asked.abs(),
        _ => Decimal::ZERO,
    }
}

pub(super) async fn judge(
    case: &Case,
    extracted: &Extracted,
    read_order: &Token<ReadOrder>,
) -> Findings {
    let (invoice, mut findings) = (&extracted.invoice, Findings::default());
    let (Some(number), Some(supplier)) = (&invoice.order_number, &extracted.identity.supplier)
    else {
        return findings;
    };
    let question =
        ReadOrder { number: number.value.clone(), supplier_id: supplier.value.id.clone() };
    match read_order.call(question).await {
        Ok(None) => {}
        Err(error) => findings.skip("order", error),
        Ok(Some(Ordered { orders, billed })) => {
            let (signal, text) = OrderedBill {
                bill: &extracted.bill(),
                net: invoice.net.as_ref().map(|net| net.value),
                supplier: &supplier.value,
                orders: &Vec::from_iter(orders.iter().map(|it| it.value.clone())),
                billed: &Vec::from_iter(billed.iter().map(|it| it.value.clone())),
            }
            .judge(&case.organisation);
            let claim = orders.iter().fold(Claim::new(signal, text, number), Claim::citing);
            findings.claim(billed.iter().fold(claim, Claim::citing));
        }
    }
    findings
}

#[cfg(test)]
mod tests {
    use countersign_domain::invoice::Advance;

    use super::*;

    fn bill(number: &str, total: i64) -> PastInvoice {
        PastInvoice {
            kind: Kind::Invoice,
            number: Some(number.into()),
            order_number: Some("PO-7".into()),
            currency: Some("GBP".into()),
            total: Some(total.into()),
            ..PastInvoice::default()
        }
    }

    fn order(total: i64) -> Order {
        Order {
            number: "PO-7".into(),
            supplier_id: Some("brindle".into()),
            currency: Some("GBP".into()),
            total: Some(total.into()),
            ..Order::default()
        }
    }

    fn judged(bill: PastInvoice, orders: &[Order], billed: &[PastInvoice]) -> &'static str {
        let supplier = &Supplier { id: "brindle".into(), ..Supplier::default() };
        let net = bill.total.map(|total| total / Decimal::new(12, 1));
        let ordered = OrderedBill { bill: &bill, net, supplier, orders, billed };
        ordered.judge(&Organisation::default()).0.name
    }

    #[test]
    fn the_order_must_be_ours_this_suppliers_and_in_the_invoices_currency() {
        let anothers = Order { supplier_id: Some("gannet".into()), ..order(1000) };
        let in_euros = Order { currency: Some("EUR".into()), ..order(1000) };
        assert_eq!(judged(bill("A", 1000), &[], &[]), "order_unknown");
        assert_eq!(judged(bill("A", 1000), &[anothers], &[]), "another_suppliers_order");
        assert_eq!(judged(bill("A", 1000), &[in_euros], &[]), "order_exceeded");
    }

    #[test]
    fn bills_add_up_against_the_order_and_its_tolerance() {
        let (orders, credit) =
            ([order(1000)], PastInvoice { kind: Kind::CreditNote, ..bill("C", 50) });
        assert_eq!(judged(bill("B", 420), &orders, &[bill("A", 600)]), "order_matched");
        assert_eq!(judged(bill("B", 421), &orders, &[bill("A", 600)]), "order_exceeded");
        assert_eq!(judged(bill("B", 450), &orders, &[bill("A", 600), credit]), "order_matched");
    }

    #[test]
    fn a_copy_and_the_invoice_for_a_deposit_draw_nothing_more() {
        let deposit = PastInvoice { advance: Some(Advance::ProForma), ..bill("PF-1", 300) };
        let last = PastInvoice { amount_due: Some(700.into()), ..bill("B", 1000) };
        let billed = [deposit, bill("A", 300), last.clone()];
        assert_eq!(judged(last, &[order(1000)], &billed), "order_matched");
    }

    #[test]
    fn a_deposits_invoice_and_the_pro_forma_for_it_draw_once() {
        let ahead = |number, advance| PastInvoice { advance: Some(advance), ..bill(number, 300) };
        let billed = [ahead("PF-1", Advance::ProForma), ahead("A-1", Advance::Deposit)];
        assert_eq!(judged(bill("A-2", 700), &[order(1000)], &billed), "order_matched");
    }

    #[test]
    fn an_order_before_tax_is_compared_with_the_invoice_before_tax() {
        let orders = [Order { excludes_tax: true, ..order(1000) }];
        assert_eq!(judged(bill("A", 1200), &orders, &[]), "order_matched");
        assert_eq!(judged(bill("A", 1320), &orders, &[]), "order_exceeded");
    }
}
