//! Reads the transfers of a pain.001 file of any version, and adds up its totals again.

use roxmltree::Node;
use rust_decimal::Decimal;

use super::{Line, PaymentFile, Position};
use crate::{
    Unreadable,
    xml::{self, account, all, at, child, text, text_at},
};

const TRANSFER: &str = "CdtTrfTxInf";

pub(super) fn read(text: &str) -> Result<PaymentFile, Unreadable> {
    let document = xml::parse(text)?;
    let root = document.root();
    if all(root, "PmtInf").next().is_none() {
        return Err(Unreadable("this XML is not a pain.001 payment file".into()));
    }
    let mut file = PaymentFile::new("pain.001");
    for (number, transfer) in (1..).zip(all(root, TRANSFER)) {
        let line = line(transfer, Position::Transfer(number), &mut file);
        file.lines.push(line);
    }
    if let debits @ 1.. = all(root, "DrctDbtTxInf").count() {
        file.report(
            Position::File,
            format!("holds direct debits ({debits}), which are not payments"),
        );
        return Ok(file);
    }
    for message in root.descendants() {
        if let Some(header) = child(message, "GrpHdr") {
            check_totals(header, message, "the header", &mut file);
        }
    }
    for (number, block) in (1..).zip(all(root, "PmtInf")) {
        check_totals(block, block, &format!("block {number}"), &mut file);
    }
    Ok(file)
}

fn check_totals(stated: Node, scope: Node, whose: &str, file: &mut PaymentFile) {
    if let Some(count) = text_at(stated, "NbOfTxs") {
        let what = format!("the number of transfers in {whose}");
        file.compare(Position::File, &what, count.parse().ok(), all(scope, TRANSFER).count());
    }
    let sum =
        all(scope, TRANSFER).try_fold(Decimal::ZERO, |sum, it| sum.checked_add(amount(it).ok()?));
    if let (Some(control), Some(sum)) = (text_at(stated, "CtrlSum"), sum) {
        let what = format!("the control sum in {whose}");
        file.compare(Position::File, &what, Decimal::from_str_exact(&control).ok(), sum);
    }
}

fn line(transfer: Node, position: Position, file: &mut PaymentFile) -> Line {
    let currency = amount_element(transfer).and_then(|amount| amount.attribute("Ccy"));
    let account_of = |holder, role| {
        let [held, agent] = ["Acct", "Agt"].map(|part| child(holder, &format!("{role}{part}")));
        account(held, agent, currency)
    };
    let block = transfer.parent();
    Line {
        position,
        payee: text_at(transfer, "Cdtr/Nm"),
        account: file.keep(position, account_of(transfer, "Cdtr")),
        amount: file.keep(position, amount(transfer)),
        currency: file.keep(position, currency.ok_or("has no currency")).map(str::to_owned),
        reference: xml::remittance(transfer),
        end_to_end_id: text_at(transfer, "PmtId/EndToEndId").filter(|id| id != xml::NOT_PROVIDED),
        block_id: block.and_then(|block| text_at(block, "PmtInfId")),
        payer: block.and_then(|block| account_of(block, "Dbtr").ok()),
    }
}

fn amount_element<'a>(transfer: Node<'a, 'a>) -> Option<Node<'a, 'a>> {
    at(transfer, "Amt/InstdAmt").or_else(|| at(transfer, "Amt/EqvtAmt/Amt"))
}

fn amount(transfer: Node) -> Result<Decimal, &'static str> {
    let written = amount_element(transfer).and_then(text).ok_or("has no amount, or several")?;
    Decimal::from_str_exact(&written).map_err(|_| "the amount is not a number")
}
