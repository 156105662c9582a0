//! Reads a status report. The narrowest status counts: a file can be accepted while every payment
//! in it is refused.

use roxmltree::Node;

use super::{Item, NameCheck, News, Reason, Reference, Reply, Scope, camt::money};
use crate::xml::{self, all, at, child, children, text_at};

const MATCH: &str = "RCVC";
const TRANSFER: &str = "TxInfAndSts";

pub(super) fn read(root: Node) -> Option<Reply> {
    all(root, "OrgnlGrpInfAndSts").next()?;
    let mut items = Vec::new();
    for group in all(root, "OrgnlGrpInfAndSts") {
        let report = group.parent()?;
        let file = Reference { message_id: text_at(group, "OrgnlMsgId"), ..Reference::default() };
        // Version 02 has no blocks.
        items.extend(children(report, TRANSFER).filter_map(|it| transfer(it, &[group], &file)));
        for block in children(report, "OrgnlPmtInfAndSts") {
            let within = Reference { block_id: text_at(block, "OrgnlPmtInfId"), ..file.clone() };
            let transfers = children(block, TRANSFER);
            items.extend(transfers.filter_map(|it| transfer(it, &[block, group], &within)));
            items.extend(rest(block, &[group], block, within));
        }
        items.extend(rest(group, &[], report, file));
    }
    Some(Reply { format: "pain.002", items, passed_over: 0 })
}

fn status(level: Node) -> Option<String> {
    ["TxSts", "PmtInfSts", "GrpSts"].into_iter().find_map(|name| text_at(level, name))
}

fn reason(level: Node) -> Option<Reason> {
    children(level, "StsRsnInf").map(Reason::given).reduce(|first, next| Reason {
        code: first.code.or(next.code),
        remark: first.remark.or(next.remark),
    })
}

/// `above` are its block and its file, from which it takes what it does not say itself.
fn news(status: &str, level: Node, above: &[Node]) -> Option<News> {
    Some(match status {
        "RCVD" | "PDNG" | "ACTC" | "ACCP" | "ACFC" | "ACSP" | "ACWC" | "ACWP" | "PATC" => {
            News::Accepted
        }
        "ACSC" | "ACCC" => News::Booked,
        "RJCT" | "CANC" => {
            let inherited = || above.iter().copied().find_map(reason);
            News::Refused(reason(level).or_else(inherited).unwrap_or_default())
        }
        MATCH => News::NameCheck(NameCheck::Match),
        "RVMC" => News::NameCheck(NameCheck::Close(reason(level).and_then(|it| it.remark))),
        "RVNM" => News::NameCheck(NameCheck::NoMatch),
        "RVNA" | "RVNC" => News::NameCheck(NameCheck::NotPossible),
        // These say only that the payments differ.
        "PART" | "RVCM" => return None,
        other => News::Other(other.to_owned()),
    })
}

fn transfer(listed: Node, above: &[Node], within: &Reference) -> Option<Item> {
    let status = status(listed).or_else(|| above.iter().copied().find_map(status))?;
    let original = child(listed, "OrgnlTxRef");
    let (amount, currency) = original.and_then(|it| money(at(it, "Amt/InstdAmt")?)).unzip();
    let payee = |it| Reference::party(it, "Cdtr", child(it, "CdtrAgt"), currency.as_deref());
    let payee = original.map(payee).unwrap_or_default();
    let about = Reference {
        message_id: within.message_id.clone(),
        block_id: within.block_id.clone(),
        end_to_end_id: text_at(listed, "OrgnlEndToEndId").filter(|id| id != xml::NOT_PROVIDED),
        amount,
        currency,
        remittance: original.and_then(xml::remittance),
        ..payee
    };
    Some(Item { about, news: news(&status, listed, above)? })
}

/// What a block or a file says of the transfers that are not listed in `scope`.
fn rest(level: Node, above: &[Node], scope: Node, about: Reference) -> Option<Item> {
    let (news, count) = match status(level).and_then(|status| news(&status, level, above)) {
        Some(news) => (news, None),
        None => (News::NameCheck(NameCheck::Match), Some(unlisted_matches(level, scope)?)),
    };
    Some(Item { about: Reference { scope: Scope::Rest { count }, ..about }, news })
}

/// Names that match may only be counted.
fn unlisted_matches(level: Node, scope: Node) -> Option<usize> {
    let is_match = |node: &Node, path| text_at(*node, path).is_some_and(|it| it == MATCH);
    let tally = children(level, "NbOfTxsPerSts").find(|it| is_match(it, "DtldSts"))?;
    let listed = all(scope, TRANSFER).filter(|it| is_match(it, "TxSts")).count();
    let counted: usize = text_at(tally, "DtldNbOfTxs")?.parse().ok()?;
    counted.checked_sub(listed).filter(|unlisted| *unlisted > 0)
}
