//! The remittance advice, on as many pages as its rows take.

use countersign_domain::account::Account;

use crate::{
    form::{BODY, Form, STRONG},
    page::Page,
};

/// All that one run pays to one account.
pub struct Remittance<'a> {
    pub payer: &'a str,
    pub payee: &'a str,
    pub account: &'a Account,
    pub day: String,
    pub run_id: &'a str,
    /// Each invoice and each thing taken off it, with its amount.
    pub rows: Vec<(String, String)>,
    /// One for each currency.
    pub totals: Vec<String>,
}

pub(crate) fn lay_out(remittance: &Remittance) -> Vec<Page> {
    let rows = remittance.rows.iter().map(|(text, amount)| (BODY, text.as_str(), amount));
    let totals = remittance.totals.iter().map(|total| (STRONG, "Total paid", total));
    let mut forms = vec![head(remittance)];
    for (style, text, amount) in rows.chain(totals) {
        if !forms.last().is_some_and(Form::has_room_for_a_row) {
            forms.push(head(remittance));
        }
        forms.last_mut().into_iter().for_each(|form| form.row(style, text, amount));
    }
    let count = forms.len();
    let finish = |(number, form): (usize, Form)| {
        form.finish(&format!(
            "Page {number} of {count}. If this is not your account, telephone us at once on a \
             number that you already have. We never change bank details on the strength of a mail."
        ))
    };
    (1..).zip(forms).map(finish).collect()
}

fn head(remittance: &Remittance) -> Form {
    let mut form = Form::titled("Remittance advice", Some(remittance.payer));
    // The advice travels by mail, and a thief who reads it must not learn the account.
    let account = format!("Ending in {}", remittance.account.ending());
    form.facts([("Paid to", remittance.payee), ("Account", &account)]);
    form.facts([("Payment date", &remittance.day), ("Our reference", remittance.run_id)]);
    form.section("What this payment settles");
    form
}
