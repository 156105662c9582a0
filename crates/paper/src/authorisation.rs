//! The draft payment authorisation.

use countersign_domain::tools::documents::Envelope;

use crate::{
    Heading,
    form::{Form, LARGE, Panel, Tone},
    page::Page,
};

pub(crate) fn lay_out(heading: &Heading, envelope: &Envelope) -> Page {
    let invoice_number = envelope.invoice_number.as_deref().or(heading.invoice_number);
    let heading = Heading { invoice_number, ..*heading };
    let mut form = Form::new("Payment authorisation (draft)", &heading, &envelope.payee);

    form.section("Payment");
    form.panels([amount(envelope)]);
    form.panels([destination(envelope)]);
    form.facts([
        ("Supplier’s record", &envelope.supplier_id),
        ("Version of the record", &envelope.supplier_version.to_string()),
        ("Payment reference", invoice_number.unwrap_or("None")),
    ]);

    form.section("Before you sign");
    form.choices(["The payee and the amount are those on the invoice."]);
    form.choices(["We ordered the goods or services, and we received them."]);
    form.choices(["I have read the dossier, and nothing in it is left open."]);

    form.section("For your records");
    form.blanks(["Signed in Countersign by", "Date and time"]);
    form.blanks(["Released in Countersign by", "Date and time"]);
    form.notes();
    form.finish(
        "This draft moves no money. Only a person who is logged in to Countersign can sign and \
         release a payment, and only to an account that is verified on the supplier’s file.",
    )
}

fn amount(envelope: &Envelope) -> Panel<'static> {
    let (tone, value, remark) = match (envelope.amount, &envelope.currency) {
        (Some(amount), Some(currency)) => {
            (Tone::Verified, format!("{currency} {amount}"), "As read from the invoice.")
        }
        (Some(amount), None) => {
            (Tone::Unverified, amount.to_string(), "The currency could not be read.")
        }
        (None, _) => (Tone::Unverified, "Not read".into(), "Take it from the invoice yourself."),
    };
    Panel { tone, caption: "Amount", style: LARGE, values: vec![value], remark }
}

fn destination(envelope: &Envelope) -> Panel<'static> {
    let (tone, value, remark) = match &envelope.account {
        Some(account) => {
            (Tone::Verified, account.printed(), "From the supplier’s file, never from the invoice.")
        }
        None => (
            Tone::Unverified,
            "No account chosen".into(),
            "Choose an account on the supplier’s file, or verify a new one by a callback.",
        ),
    };
    Panel { tone, caption: "To account", style: LARGE, values: vec![value], remark }
}
