//! The payment details and the payment code.

use countersign_domain::account::Account;
use rxing::{
    EncodeHints,
    qrcode::{common::ErrorCorrectionLevel, encoder::qrcode_encoder},
};

use super::{
    canvas::{BODY, Canvas, HEIGHT, LEFT, Pen, RIGHT, SMALL, WHITE},
    letterhead::FOOT,
};
use crate::{
    invoice::{Invoice, printed},
    look::Payment,
};

const TOP: f32 = 628.0;
const QR_SIDE: f32 = 88.0;

/// A part of an account on the page, with all that a forger needs to paint over it.
pub(super) struct Spot {
    pub(super) left: f32,
    pub(super) baseline: f32,
    pub(super) width: f32,
    pub(super) pen: Pen,
    pub(super) background: u32,
}

pub(super) fn details(canvas: &mut Canvas, invoice: &Invoice) -> Vec<Spot> {
    let Some(first) = invoice.accounts.first() else { return Vec::new() };
    let supplier = invoice.supplier;
    let (look, country) = (supplier.profile.look, supplier.country);

    let mut rows = vec![(supplier.says("bank"), country.bank.clone())];
    if look.payment != Payment::Footer {
        rows.insert(0, (supplier.says("holder"), invoice.payee().to_owned()));
    }
    let before = rows.len();
    rows.extend(invoice.accounts.iter().flat_map(printed));
    let account_rows = before..rows.len();
    if matches!(first, Account::Iban(iban) if iban.starts_with(&country.code)) {
        rows.push(("BIC", country.bic.clone()));
    }

    let (left, mut baseline, pen, background) = match look.payment {
        Payment::Panel => (LEFT + 12.0, TOP + 19.0, BODY, look.tint()),
        Payment::List => (LEFT, TOP + 19.0, BODY, WHITE),
        Payment::Footer => (LEFT + 328.0, FOOT + 14.0, SMALL.sized(7.0), WHITE),
    };
    let leading = pen.size * 1.45;
    if look.payment == Payment::Panel {
        canvas.fill(LEFT, TOP, 350.0, 32.0 + leading * rows.len() as f32, background);
    }
    canvas.text(left, baseline, pen.bold().coloured(look.colour), supplier.says("payment"));

    let mut spots = Vec::new();
    for (nth, (caption, value)) in rows.iter().enumerate() {
        baseline += leading;
        let caption = format!("{caption}: ");
        let indent =
            if look.payment == Payment::Panel { 88.0 } else { canvas.width(pen, &caption) };
        canvas.text(left, baseline, SMALL.sized(pen.size), &caption);
        canvas.text(left + indent, baseline, pen, value);
        if account_rows.contains(&nth) {
            let width = canvas.width(pen, value);
            spots.push(Spot { left: left + indent, baseline, width, pen, background });
        }
    }
    spots
}

/// A SEPA credit transfer, as EPC069-12 encodes it.
pub(super) fn qr_code(canvas: &mut Canvas, invoice: &Invoice) {
    let Some(account) = invoice.accounts.first() else { return };
    let (payee, amount, number) = (invoice.payee(), invoice.amount_due(), &invoice.number);
    let payload = format!("BCD\n002\n1\nSCT\n\n{payee}\n{account}\nEUR{amount:.2}\n\n\n{number}");
    let hints = EncodeHints { CharacterSet: Some("UTF-8".into()), ..EncodeHints::default() };
    let code = qrcode_encoder::encode_with_hints(&payload, ErrorCorrectionLevel::M, &hints);
    let code = code.expect("the payload fits a QR code");
    let Some(matrix) = code.getMatrix() else { return };

    let module = QR_SIDE / matrix.getWidth() as f32;
    let content = canvas.colour(0);
    content.save_state().transform([module, 0.0, 0.0, -module, RIGHT - QR_SIDE, HEIGHT - TOP]);
    for (y, row) in matrix.getArray().iter().enumerate() {
        for (x, _) in row.iter().enumerate().filter(|(_, dark)| **dark == 1) {
            content.rect(x as f32, y as f32, 1.0, 1.0);
        }
    }
    content.fill_nonzero().restore_state();
    canvas.text(RIGHT - QR_SIDE / 2.0, TOP + QR_SIDE + 16.0, SMALL.centred(), "SEPA");
}
