//! Reads pain.001 by local names, which are the same in every version and national variant.

use countersign_domain::account::{Account, Scheme};
use quick_xml::events::Event;
use roxmltree::{Document, Node};
use rust_decimal::Decimal;

use super::{Line, PaymentFile, Position, Unreadable};
use crate::pain001::CLEARING_SYSTEMS;

/// The schemas go about 15 deep, and the parser recurses.
const MAX_DEPTH: usize = 64;
const TRANSFER: &str = "CdtTrfTxInf";

pub(super) fn read(xml: &str) -> Result<PaymentFile, Unreadable> {
    if is_too_deep(xml) {
        return Err(Unreadable(format!("this XML is nested more than {MAX_DEPTH} deep")));
    }
    let document =
        Document::parse(xml).map_err(|why| Unreadable(format!("this XML is damaged: {why}")))?;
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

fn is_too_deep(xml: &str) -> bool {
    let (mut reader, mut depth) = (quick_xml::Reader::from_str(xml), 0_usize);
    while depth <= MAX_DEPTH {
        match reader.read_event() {
            Ok(Event::Start(_)) => depth += 1,
            Ok(Event::End(_)) => depth = depth.saturating_sub(1),
            Ok(Event::Eof) | Err(_) => return false,
            Ok(_) => {}
        }
    }
    true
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
    let told = child(transfer, "RmtInf").into_iter().flat_map(|it| it.descendants());
    let told =
        told.filter(|it| matches!(name(*it), "Ustrd" | "Ref" | "CdtrRef" | "Nb" | "AddtlRmtInf"));
    let reference = told.filter_map(text).collect::<Vec<_>>().join(" ");
    Line {
        position,
        payee: text_at(transfer, "Cdtr/Nm"),
        account: file.keep(position, account(transfer, currency)),
        amount: file.keep(position, amount(transfer)),
        currency: file.keep(position, currency.ok_or("has no currency")).map(str::to_owned),
        reference: Some(reference).filter(|reference| !reference.is_empty()),
        end_to_end_id: text_at(transfer, "PmtId/EndToEndId").filter(|id| id != "NOTPROVIDED"),
    }
}

fn amount_element<'a>(transfer: Node<'a, 'a>) -> Option<Node<'a, 'a>> {
    at(transfer, "Amt/InstdAmt").or_else(|| at(transfer, "Amt/EqvtAmt/Amt"))
}

fn amount(transfer: Node) -> Result<Decimal, &'static str> {
    let written = amount_element(transfer).and_then(text).ok_or("has no amount, or several")?;
    Decimal::from_str_exact(&written).map_err(|_| "the amount is not a number")
}

fn account(transfer: Node, currency: Option<&str>) -> Result<Account, &'static str> {
    let id = at(transfer, "CdtrAcct/Id")
        .filter(|id| id.children().filter(Node::is_element).count() == 1);
    let id = id.ok_or("has no account, or several")?;
    if let Some(iban) = text_at(id, "IBAN") {
        return Account::iban(&iban).ok_or("the IBAN is not shaped like one");
    }
    let number = ["Othr/Id", "BBAN", "PrtryAcct/Id"].into_iter().find_map(|path| text_at(id, path));
    let number = number.ok_or("has no account number")?;
    let numbered = || {
        let (scheme, bank) = bank(at(transfer, "CdtrAgt/FinInstnId")?, currency)?;
        Account::numbered(scheme, &bank, &number)
    };
    Account::iban(&number).filter(Account::checks_out).or_else(numbered).ok_or(
        "the account number has no routing number, sort code, BSB, IFSC or BIC that we can read",
    )
}

fn bank(institution: Node, currency: Option<&str>) -> Option<(Scheme, String)> {
    let Some(member) = child(institution, "ClrSysMmbId") else {
        let bic = text_at(institution, "BICFI").or_else(|| text_at(institution, "BIC"))?;
        return Some((Scheme::Swift, bic));
    };
    let id = text_at(member, "MmbId").or_else(|| text_at(member, "Id"))?;
    // Version 02 writes the system's code in front of the id, and domestic files leave it out.
    let prefixed =
        CLEARING_SYSTEMS.iter().find_map(|(scheme, code)| Some((*scheme, id.strip_prefix(code)?)));
    if let Some((scheme, id)) = prefixed {
        return Some((scheme, id.to_owned()));
    }
    let scheme = match (text_at(member, "ClrSysId/Cd"), currency?) {
        (Some(code), _) => CLEARING_SYSTEMS.iter().find(|(_, known)| *known == code)?.0,
        (None, "USD") => Scheme::Aba,
        (None, "GBP") => Scheme::SortCode,
        (None, "AUD") => Scheme::Bsb,
        (None, "INR") => Scheme::Ifsc,
        (None, _) => return None,
    };
    Some((scheme, id))
}

fn name<'a>(node: Node<'a, 'a>) -> &'a str {
    node.tag_name().name()
}

fn all<'a>(scope: Node<'a, 'a>, wanted: &'a str) -> impl Iterator<Item = Node<'a, 'a>> {
    scope.descendants().filter(move |node| name(*node) == wanted)
}

/// `None` if there are two, since we might check the one while the bank pays the other.
fn child<'a>(parent: Node<'a, 'a>, wanted: &str) -> Option<Node<'a, 'a>> {
    let mut found = parent.children().filter(|node| name(*node) == wanted);
    found.next().filter(|_| found.next().is_none())
}

fn at<'a>(node: Node<'a, 'a>, path: &str) -> Option<Node<'a, 'a>> {
    path.split('/').try_fold(node, child)
}

/// All of it, even where a comment parts it.
fn text(node: Node) -> Option<String> {
    let text: String = node.children().filter(Node::is_text).filter_map(|it| it.text()).collect();
    Some(text.trim().to_owned()).filter(|text| !text.is_empty())
}

fn text_at(node: Node, path: &str) -> Option<String> {
    text(at(node, path)?)
}
