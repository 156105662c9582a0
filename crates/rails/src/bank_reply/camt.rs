//! Reads the entries of a statement (camt.053) or a notification (camt.054).

use roxmltree::Node;
use rust_decimal::Decimal;

use super::{Item, News, Reason, Reference, Reply, Scope};
use crate::{
    Unreadable,
    xml::{self, all, at, child, text, text_at},
};

const KINDS: [(&str, &str); 2] =
    [("BkToCstmrStmt", "camt.053"), ("BkToCstmrDbtCdtNtfctn", "camt.054")];
/// Credit transfers that we issued, ordinary and instant. A bank that cannot say uses the others.
const TRANSFER_FAMILIES: [&str; 4] = ["ICDT", "IRCT", "NTAV", "OTHR"];
const RETURN_SUBFAMILIES: [&str; 2] = ["RRTN", "ARET"];
/// Direct debits, which come back too.
const DEBIT_FAMILIES: [&str; 2] = ["IDDT", "RDDT"];
/// Staff are on no supplier file, and what they earn is none of our business.
const PAY_FOR_WORK: [&str; 3] = ["SALA", "PENS", "BONU"];

pub(super) fn read(root: Node) -> Option<Result<Reply, Unreadable>> {
    let (_, format) = KINDS.into_iter().find(|(name, _)| all(root, name).next().is_some())?;
    let mut reply = Reply { format, items: Vec::new(), passed_over: 0 };
    let read = (1..).zip(all(root, "Ntry")).try_for_each(|(number, entry)| {
        take(entry, &mut reply).ok_or_else(|| {
            Unreadable(format!("entry {number} lacks its amount, its direction or its status"))
        })
    });
    Some(read.map(|()| reply))
}

/// An entry is one transaction, a list of them, or a batch with no details.
fn take(entry: Node, reply: &mut Reply) -> Option<()> {
    let status = text_at(entry, "Sts/Cd").or_else(|| text_at(entry, "Sts"))?;
    text_at(entry, "CdtDbtInd").and(money(child(entry, "Amt")?))?;
    let details: Vec<_> = all(entry, "TxDtls").collect();
    let is_alone = details.len() <= 1;
    for detail in if details.is_empty() { vec![entry] } else { details } {
        let transaction = Transaction { entry, detail, is_alone };
        match transaction.news().filter(|_| status == "BOOK") {
            Some(news) => reply.items.push(Item { about: transaction.reference(&news), news }),
            None => reply.passed_over += 1,
        }
    }
    Some(())
}

struct Transaction<'a> {
    entry: Node<'a, 'a>,
    detail: Node<'a, 'a>,
    /// Whether the entry's amount is this transaction's.
    is_alone: bool,
}

impl Transaction<'_> {
    /// From the transaction, or else from its entry.
    fn says(&self, path: &str) -> Option<String> {
        text_at(self.detail, path).or_else(|| text_at(self.entry, path))
    }

    fn is_among(&self, path: &str, codes: &[&str]) -> bool {
        self.says(path).is_some_and(|code| codes.contains(&code.as_str()))
    }

    fn news(&self) -> Option<News> {
        let (family, subfamily) = ("BkTxCd/Domn/Fmly/Cd", "BkTxCd/Domn/Fmly/SubFmlyCd");
        if self.is_among(family, &DEBIT_FAMILIES)
            || self.says("Refs/MndtId").is_some()
            || self.is_among("Purp/Cd", &PAY_FOR_WORK)
            || self.is_among(subfamily, &PAY_FOR_WORK)
        {
            return None;
        }
        // Each bank marks a return in one of these ways, and not in the others.
        let returned = child(self.detail, "RtrInf");
        let came_back = returned.is_some()
            || self.is_among("RvslInd", &["true", "1"])
            || self.is_among(subfamily, &RETURN_SUBFAMILIES);
        let is_transfer = self.says(family).is_none() || self.is_among(family, &TRANSFER_FAMILIES);
        match (self.says("CdtDbtInd")?.as_str(), came_back) {
            ("CRDT", true) => Some(News::Returned(returned.map(Reason::given).unwrap_or_default())),
            ("DBIT", false) if is_transfer => Some(News::Booked),
            _ => None,
        }
    }

    fn reference(&self, news: &News) -> Reference {
        let ordered = ["AmtDtls/InstdAmt/Amt", "Amt", "AmtDtls/TxAmt/Amt"].into_iter();
        let ordered = ordered.filter_map(|path| at(self.detail, path));
        let whole = child(self.entry, "Amt").filter(|_| self.is_alone);
        let (amount, currency) = ordered.chain(whole).find_map(money).unzip();
        let day = self.says("BookgDt/Dt").or_else(|| self.says("BookgDt/DtTm"));

        let mut payee = self.party("Cdtr", currency.as_deref());
        // Some banks show a return as a payment from the payee.
        if matches!(news, News::Returned(_)) && self.is_our_side(&payee) {
            payee = self.party("Dbtr", currency.as_deref());
        }
        let end_to_end_id = self.says("Refs/EndToEndId").filter(|id| id != xml::NOT_PROVIDED);
        let batch = |path| text_at(self.entry, &format!("NtryDtls/Btch/{path}"));
        let count: Option<usize> = batch("NbOfTxs").and_then(|count| count.parse().ok());
        let block_id = self.says("Refs/PmtInfId").or_else(|| batch("PmtInfId"));
        let is_batch = self.is_alone
            && block_id.is_some()
            && (count > Some(1) || end_to_end_id.is_none() && !payee.names_an_account());
        Reference {
            scope: if is_batch { Scope::Batch } else { Scope::Transfer },
            message_id: self.says("Refs/MsgId").or_else(|| batch("MsgId")),
            block_id,
            end_to_end_id,
            amount,
            currency,
            remittance: xml::remittance(self.detail),
            day: day.and_then(|day| day.get(.."YYYY-MM-DD".len())?.parse().ok()),
            ..payee
        }
    }

    fn party(&self, role: &str, currency: Option<&str>) -> Reference {
        let agent = at(self.detail, &format!("RltdAgts/{role}Agt"));
        let parties = child(self.detail, "RltdPties");
        parties.map(|it| Reference::party(it, role, agent, currency)).unwrap_or_default()
    }

    /// Whether the party has the statement's own account, or none.
    fn is_our_side(&self, party: &Reference) -> bool {
        let own = self.entry.parent().and_then(|statement| at(statement, "Acct/Id"));
        let is_own = own.is_some_and(|own| {
            let iban = party.account.as_ref().map(ToString::to_string);
            let id = text_at(own, "IBAN").or_else(|| text_at(own, "Othr/Id"));
            id.is_some() && (id == iban || id == party.account_number)
        });
        is_own || !party.names_an_account()
    }
}

pub(super) fn money(amount: Node) -> Option<(Decimal, String)> {
    Some((Decimal::from_str_exact(&text(amount)?).ok()?, amount.attribute("Ccy")?.to_owned()))
}

impl Reference {
    /// The name and account of the creditor or debtor among `parties`.
    pub(super) fn party(
        parties: Node,
        role: &str,
        agent: Option<Node>,
        currency: Option<&str>,
    ) -> Self {
        let name = |path| text_at(parties, &format!("{role}/{path}"));
        let account = child(parties, &format!("{role}Acct"));
        Self {
            payee: name("Nm").or_else(|| name("Pty/Nm")),
            account: xml::account(account, agent, currency).ok(),
            account_number: account.and_then(|account| text_at(account, "Id/Othr/Id")),
            ..Self::default()
        }
    }

    pub fn names_an_account(&self) -> bool {
        self.account.is_some() || self.account_number.is_some()
    }
}

impl Reason {
    /// From a `RtrInf` or a `StsRsnInf`.
    pub(super) fn given(information: Node) -> Self {
        let remarks: Vec<_> = all(information, "AddtlInf").filter_map(text).collect();
        Self {
            code: text_at(information, "Rsn/Cd").or_else(|| text_at(information, "Rsn/Prtry")),
            remark: (!remarks.is_empty()).then(|| remarks.join(" ")),
        }
    }
}
