//! The payment values on which the agents' dossier and the ledger's own reading differ.

use std::fmt::Display;

use countersign_domain::{dossier::Field, invoice::Kind, signal::ledger::DOSSIER_DISPUTED};

use super::Grounds;
use crate::cases::{Correctable, Hold, Standing};

pub(super) fn holds(grounds: &Grounds) -> Vec<Hold> {
    let Grounds { dossier, reading, .. } = grounds;
    let (fields, bill) = (&dossier.fields, &reading.bill);
    let kind = |kind| Some(if kind == Kind::Invoice { "an invoice" } else { "no invoice" });
    // A supplier may have been added to the file since the agents looked.
    let supplier = dossier.supplier.as_ref().map(|it| &it.id).or(bill.supplier_id.as_ref());
    // Or it may have been merged into another, which is then the one supplier under both ids.
    let [supplier, read] = [supplier, bill.supplier_id.as_ref()].map(|id| {
        let on_file = grounds.supplier.filter(|it| id.is_some_and(|id| it.is_known_as(id)));
        on_file.map(|it| &it.id).or(id)
    });
    let differences = [
        differ(Correctable::IsInvoice, kind(dossier.kind()), kind(bill.kind)),
        differ(Correctable::Supplier, supplier, read),
        differ(Correctable::InvoiceNumber, by_rule(&fields.invoice_number), bill.number.clone()),
        differ(Correctable::Amount, fields.payable().and_then(Field::by_rule), reading.to_pay),
        differ(Correctable::Currency, by_rule(&fields.currency), bill.currency.clone()),
        differ(
            Correctable::PaymentReference,
            by_rule(&fields.payment_reference),
            reading.payment_reference.clone(),
        ),
    ];
    let hold = |(field, text): (_, String)| {
        Hold::new(DOSSIER_DISPUTED.name, &text, until_entered([field], grounds))
    };
    differences.into_iter().flatten().map(hold).collect()
}

pub(super) fn until_entered(
    fields: impl IntoIterator<Item = Correctable>,
    grounds: &Grounds,
) -> Standing {
    match fields.into_iter().find(|field| grounds.casework.correction_of(*field).is_none()) {
        Some(field) => Standing::NeedsValue { field },
        None => Standing::Settled { how: "A person entered the right value." },
    }
}

fn by_rule(field: &Option<Field<String>>) -> Option<String> {
    field.as_ref().and_then(Field::by_rule)
}

fn differ<T: PartialEq + Display>(
    field: Correctable,
    reported: Option<T>,
    read: Option<T>,
) -> Option<(Correctable, String)> {
    let shown = |value: &Option<T>| value.as_ref().map_or("missing".into(), |it| format!("“{it}”"));
    (reported != read).then(|| {
        let (label, reported, read) = (field.label(), shown(&reported), shown(&read));
        (field, format!("The {label} is {reported} in the dossier, but {read} on a second reading of the original."))
    })
}
