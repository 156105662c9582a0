//! Reads a pain.001 file as the bank would, with none of the product's code.

use super::company::Bill;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Transfer {
    pub(super) run: String,
    /// The run, a dash, and the transfer's place among those that the releaser ticked.
    pub(super) id: String,
    pub(super) bill: Bill,
}

pub(super) fn transfers(file: &str) -> Vec<Transfer> {
    let transfer = |xml: &str| Transfer {
        run: between(file, "<MsgId>", "<"),
        id: between(xml, "<EndToEndId>", "<"),
        bill: Bill {
            payee: between(xml, "<Nm>", "<"),
            number: between(xml, "<Ustrd>", "<"),
            amount: between(&between(xml, "<InstdAmt", "/InstdAmt>"), ">", "<"),
            currency: between(xml, "Ccy=\"", "\""),
            account: between(xml, "<IBAN>", "<"),
        },
    };
    file.split("<CdtTrfTxInf>").skip(1).map(transfer).collect()
}

fn between(text: &str, start: &str, end: &str) -> String {
    let found = text.split_once(start).and_then(|(_, rest)| rest.split_once(end));
    found.map_or("", |(inside, _)| inside).to_owned()
}
