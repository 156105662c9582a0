//! Reads ISO 20022 XML by local names, which are the same in every version and national variant.

use countersign_domain::account::{Account, Scheme};
use quick_xml::events::Event;
use roxmltree::{Document, Node};

use crate::{Unreadable, pain001::CLEARING_SYSTEMS};

/// What stands in place of an id that was not given.
pub(crate) const NOT_PROVIDED: &str = "NOTPROVIDED";
/// The schemas go about 15 deep, and the parser recurses.
const MAX_DEPTH: usize = 64;

pub(crate) fn parse(xml: &str) -> Result<Document<'_>, Unreadable> {
    if is_too_deep(xml) {
        return Err(Unreadable(format!("this XML is nested more than {MAX_DEPTH} deep")));
    }
    Document::parse(xml).map_err(|why| Unreadable(format!("this XML is damaged: {why}")))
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

/// All that the payee is told.
pub(crate) fn remittance(transfer: Node) -> Option<String> {
    let is_told =
        |it: &Node| matches!(name(*it), "Ustrd" | "Ref" | "CdtrRef" | "Nb" | "AddtlRmtInf");
    let told: Vec<_> =
        child(transfer, "RmtInf")?.descendants().filter(is_told).filter_map(text).collect();
    (!told.is_empty()).then(|| told.join(" "))
}

/// From a party's `Acct` and `Agt`.
pub(crate) fn account(
    account: Option<Node>,
    agent: Option<Node>,
    currency: Option<&str>,
) -> Result<Account, &'static str> {
    let id = account
        .and_then(|account| child(account, "Id"))
        .filter(|id| id.children().filter(Node::is_element).count() == 1);
    let id = id.ok_or("has no account, or several")?;
    if let Some(iban) = text_at(id, "IBAN") {
        return Account::iban(&iban).ok_or("the IBAN is not shaped like one");
    }
    let number = ["Othr/Id", "BBAN", "PrtryAcct/Id"].into_iter().find_map(|path| text_at(id, path));
    let number = number.ok_or("has no account number")?;
    let numbered = || {
        let (scheme, bank) = bank(child(agent?, "FinInstnId")?, currency)?;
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

pub(crate) fn all<'a>(scope: Node<'a, 'a>, wanted: &'a str) -> impl Iterator<Item = Node<'a, 'a>> {
    scope.descendants().filter(move |node| name(*node) == wanted)
}

pub(crate) fn children<'a, 'w>(
    parent: Node<'a, 'a>,
    wanted: &'w str,
) -> impl Iterator<Item = Node<'a, 'a>> + use<'a, 'w> {
    parent.children().filter(move |node| name(*node) == wanted)
}

/// `None` if there are two, since we might check the one while the bank pays the other.
pub(crate) fn child<'a>(parent: Node<'a, 'a>, wanted: &str) -> Option<Node<'a, 'a>> {
    let mut found = children(parent, wanted);
    found.next().filter(|_| found.next().is_none())
}

pub(crate) fn at<'a>(node: Node<'a, 'a>, path: &str) -> Option<Node<'a, 'a>> {
    path.split('/').try_fold(node, child)
}

/// All of it, even where a comment parts it.
pub(crate) fn text(node: Node) -> Option<String> {
    let text: String = node.children().filter(Node::is_text).filter_map(|it| it.text()).collect();
    Some(text.trim().to_owned()).filter(|text| !text.is_empty())
}

pub(crate) fn text_at(node: Node, path: &str) -> Option<String> {
    text(at(node, path)?)
}
