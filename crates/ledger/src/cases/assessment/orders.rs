//! Whether the bill was ordered, by the orders and their other bills as they stand today.

use countersign_agents::verdict::OrderedBill;
use countersign_domain::signal::{Signal, payable::*};

use super::{Grounds, as_released, findings, is_one_of};
use crate::cases::{Hold, Standing};

pub(super) fn is_of_order(signal: &str) -> bool {
    is_one_of(signal, &[&ORDER_UNKNOWN, &ANOTHER_SUPPLIERS_ORDER, &ORDER_EXCEEDED])
}

/// The number of the order that has room for the bill.
pub(super) fn matched(grounds: &Grounds) -> Option<String> {
    let is_matched = match today(grounds) {
        Some((signal, _)) => signal == &ORDER_MATCHED,
        None => {
            findings(grounds.dossier, grounds.reading).any(|it| it.signal == ORDER_MATCHED.name)
        }
    };
    grounds.bill.order_number.clone().filter(|_| is_matched)
}

pub(super) fn holds(grounds: &Grounds) -> Vec<Hold> {
    let sealed = findings(grounds.dossier, grounds.reading).filter(|it| is_of_order(it.signal));
    let settled =
        |how| sealed.map(move |it| Hold::new(it.signal, it.text, Standing::Settled { how }));
    match today(grounds) {
        Some((signal, _)) if signal == &ORDER_MATCHED => {
            settled("The order covers it, as the records stand now.").collect()
        }
        Some((signal, text)) => vec![Hold::new(signal.name, &text, Standing::NeedsReason)],
        None => as_released(grounds, is_of_order).unwrap_or_default(),
    }
}

fn today(grounds: &Grounds) -> Option<(&'static Signal, String)> {
    let (orders, billed) = grounds.records.ordered.as_ref()?;
    let (bill, net, supplier) = (grounds.bill, grounds.reading.net, grounds.supplier?);
    Some(OrderedBill { bill, net, supplier, orders, billed }.judge(grounds.organisation))
}
