//! The fields that were read, with people's corrections over them.

use countersign_domain::{dossier::Field, habits::Teachable};
use countersign_ledger::cases::Review;

use crate::console::show::Shown;

pub(super) struct FieldRow {
    pub(super) label: &'static str,
    pub(super) read: Option<String>,
    pub(super) sources: Vec<String>,
    /// What a person entered in its place.
    pub(super) corrected: Option<String>,
    pub(super) picked_by_model: bool,
    /// If the right value can be pointed at.
    pub(super) teachable: Option<Teachable>,
    /// The correction that would confirm a model's pick: its field and its value.
    pub(super) to_confirm: Option<(&'static str, String)>,
}

impl FieldRow {
    fn of<T: Shown>(label: &'static str, field: Option<&Field<T>>) -> Self {
        Self {
            label,
            read: field.map(|field| field.value.shown()),
            sources: field.map(|field| field.sources.clone()).unwrap_or_default(),
            corrected: None,
            picked_by_model: field.is_some_and(|field| field.picked_by_model),
            teachable: None,
            to_confirm: None,
        }
    }

    fn taught(self, field: Teachable) -> Self {
        Self { teachable: Some(field), ..self }
    }

    fn now<T: Shown>(self, value: &Option<T>) -> Self {
        let corrected = (value.as_ref().map(T::shown) != self.read).then(|| value.shown());
        Self { corrected, ..self }
    }

    /// As [`Self::now`], for a field that is paid on, and so counts only once a person confirms it.
    fn paid_on<T: Shown + ToString>(
        label: &'static str,
        name: &'static str,
        field: Option<&Field<T>>,
        value: &Option<T>,
    ) -> Self {
        let row = Self::of(label, field);
        match (field, value) {
            (Some(picked), None) => {
                Self { to_confirm: Some((name, picked.value.to_string())), ..row }
            }
            _ => row.now(value),
        }
    }
}

pub(super) fn rows(review: &Review) -> Vec<FieldRow> {
    let (read, now) = (&review.dossier.fields, &review.particulars);
    let is_part_paid = read.total.as_ref().map(|it| it.value) != read.payable().map(|it| it.value);
    let rows = [
        FieldRow::of("Supplier", read.supplier_name.as_ref()),
        FieldRow::of("Address", read.supplier_address.as_ref()),
        FieldRow::of("Tax number", read.tax_id.as_ref()),
        FieldRow::paid_on(
            "Invoice number",
            "invoice_number",
            read.invoice_number.as_ref(),
            &now.invoice_number,
        )
        .taught(Teachable::InvoiceNumber),
        FieldRow::of("Billed to", read.billed_to.as_ref()),
        FieldRow::of("Refers to", read.refers_to.as_ref()),
        FieldRow::of("Order number", read.order_number.as_ref()),
        FieldRow::of("Issued", read.issue_date.as_ref())
            .now(&now.issue_date)
            .taught(Teachable::IssueDate),
        FieldRow::of("Due", read.due_date.as_ref()).taught(Teachable::DueDate),
        FieldRow::of("Currency", read.currency.as_ref()).now(&now.currency),
        FieldRow::of("Net", read.net.as_ref()),
        FieldRow::of("Tax", read.tax.as_ref()),
        FieldRow::of("Total", read.total.as_ref().filter(|_| is_part_paid)),
        FieldRow::paid_on(
            if review.dues.is_credit() { "Credit" } else { "To pay" },
            "amount",
            read.payable(),
            &now.amount,
        )
        .taught(Teachable::Amount),
        FieldRow::of("Reference", read.payment_reference.as_ref())
            .now(&now.payment_reference)
            .taught(Teachable::PaymentReference),
    ];
    let accounts = read.accounts.iter().map(|account| FieldRow::of("Account", Some(account)));
    let rows = rows.into_iter().chain(accounts);
    rows.filter(|row| row.read.is_some() || row.corrected.is_some()).collect()
}
