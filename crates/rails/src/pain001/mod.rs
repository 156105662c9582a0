//! ISO 20022 credit transfer files. The schemas accept much that banks do not, such as a payment
//! with no payee, so the rules are checked here.

mod party;
#[cfg(test)]
mod tests;
mod xml;

use std::collections::BTreeMap;

use countersign_domain::account::Account;
use rust_decimal::Decimal;
use serde::Deserialize;

pub(crate) use self::party::CLEARING_SYSTEMS;
use self::{
    party::{Party, bank_code},
    xml::{Element, leaf, nothing, parent},
};
use crate::{Address, Batch, Refusal, Transfer, reference, text, transfer::require};

/// Amounts stay under these: SEPA's own limit, and one that keeps sums within 18 digits.
const SEPA_AMOUNT_BOUND: u64 = 1_000_000_000;
const AMOUNT_BOUND: u64 = 1_000_000_000_000;
const MAX_REMITTANCE: usize = 140;
/// Leaves room for a block's number within the 35 characters of an id.
const BLOCK_ID_STEM: usize = 31;

/// The account that we pay from, as the configuration gives it.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pain001 {
    pub name: String,
    pub account: Account,
    pub bic: Option<String>,
    /// ISO 3166 alpha-2.
    pub country: Option<String>,
    pub address: Option<Address>,
    #[serde(default)]
    pub version: Version,
    /// Payees' banks, by their codes as in `aba:123456780`.
    #[serde(default)]
    pub banks: BTreeMap<String, Bank>,
}

/// A bank that a code alone does not name well enough abroad.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Bank {
    name: String,
    /// ISO 3166 alpha-2.
    country: String,
    address: Address,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub enum Version {
    #[default]
    #[serde(rename = "09", alias = "pain.001.001.09")]
    V09,
    #[serde(rename = "03", alias = "pain.001.001.03")]
    V03,
}

/// A transfer that has passed every check.
struct Entry<'a> {
    block: Block<'a>,
    amount: Decimal,
    element: Element,
}

/// Banks want SEPA transfers apart from others, and each currency apart.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Block<'a> {
    currency: &'a str,
    sepa: bool,
}

impl Pain001 {
    /// Whether a bank would take our own details.
    pub fn check(&self) -> Result<(), Refusal> {
        require(self.account.checks_out(), "our own account fails its check digits")?;
        require(self.address.is_none() || self.country.is_some(), "our address needs its country")?;
        for (code, bank) in &self.banks {
            bank.check().map_err(|why| Refusal(format!("the bank {code}: {why}")))?;
        }
        self.debtor().check().map_err(|why| Refusal(format!("our own details: {why}")))
    }

    pub fn carries(&self, transfer: &Transfer) -> Result<(), Refusal> {
        self.entry(transfer).map(drop)
    }

    /// What a bank may refuse, and we cannot be sure that it will.
    pub fn warning(&self, transfer: &Transfer) -> Option<String> {
        let is_sepa = self.entry(transfer).ok()?.block.sepa;
        (!is_sepa && !self.creditor(transfer).has_address()).then(|| {
            format!(
                "The file will have no address for {}, and outside SEPA banks require the town \
                 and country. Add them to the supplier's record before you release it.",
                transfer.payee
            )
        })
    }

    /// The file, in UTF-8.
    pub fn write(&self, batch: &Batch) -> Result<Vec<u8>, Refusal> {
        self.check()?;
        text::check_id(&batch.message_id)?;
        let entries = batch.prepare(|transfer| self.entry(transfer))?;
        let header = parent(
            "GrpHdr",
            [
                leaf("MsgId", &batch.message_id),
                leaf("CreDtTm", format!("{:.0}", batch.created)),
                leaf("NbOfTxs", entries.len()),
                control_sum(&entries),
                leaf("InitgPty/Nm", self.debtor().name()),
            ],
        );
        let mut blocks = BTreeMap::<_, Vec<_>>::new();
        for entry in entries {
            blocks.entry(entry.block).or_default().push(entry);
        }
        let blocks = (1..).zip(blocks);
        let blocks =
            blocks.map(|(number, (block, entries))| self.block(batch, number, block, entries));
        let namespace = match self.version {
            Version::V09 => "urn:iso:std:iso:20022:tech:xsd:pain.001.001.09",
            Version::V03 => "urn:iso:std:iso:20022:tech:xsd:pain.001.001.03",
        };
        let initiation = parent("CstmrCdtTrfInitn", [header].into_iter().chain(blocks));
        Ok(parent("Document", [initiation]).with("xmlns", namespace).to_string().into_bytes())
    }

    fn debtor(&self) -> Party<'_> {
        Party {
            name: &self.name,
            country: self.country.as_deref(),
            address: self.address.as_ref(),
            account: &self.account,
            bic: self.bic.as_deref(),
            bank: None,
            version: self.version,
        }
    }

    fn creditor<'a>(&'a self, transfer: &'a Transfer) -> Party<'a> {
        Party {
            name: &transfer.payee,
            country: transfer.country.as_deref(),
            address: transfer.address.as_ref(),
            account: &transfer.account,
            bic: None,
            bank: bank_code(&transfer.account).and_then(|code| self.banks.get(&code)),
            version: self.version,
        }
    }

    fn block(&self, batch: &Batch, number: usize, block: Block, entries: Vec<Entry>) -> Element {
        let debtor = self.debtor();
        let date = if self.version == Version::V09 { "ReqdExctnDt/Dt" } else { "ReqdExctnDt" };
        // The end of an id is the part that differs from one file to the next.
        let stem = &batch.message_id[batch.message_id.len().saturating_sub(BLOCK_ID_STEM)..];
        let not_provided = || leaf("DbtrAgt/FinInstnId/Othr/Id", "NOTPROVIDED");
        let head = [
            leaf("PmtInfId", format!("{}-{number}", stem.trim_start_matches('/'))),
            leaf("PmtMtd", "TRF"),
            leaf("NbOfTxs", entries.len()),
            control_sum(&entries),
            leaf("PmtTpInf/SvcLvl/Cd", if block.sepa { "SEPA" } else { "" }),
            leaf(date, batch.execution_date),
            debtor.identity("Dbtr"),
            debtor.account("DbtrAcct"),
            debtor.bank("DbtrAgt").or_else(|| debtor.swiss_bank()).unwrap_or_else(not_provided),
            leaf("ChrgBr", if block.sepa { "SLEV" } else { "SHAR" }),
        ];
        parent("PmtInf", head.into_iter().chain(entries.into_iter().map(|entry| entry.element)))
    }

    fn entry<'a>(&self, transfer: &'a Transfer) -> Result<Entry<'a>, Refusal> {
        let creditor = self.creditor(transfer);
        creditor.check()?;
        if let Some(code) = bank_code(&transfer.account).filter(|_| self.debtor().is_swiss()) {
            let why = format!(
                "a Swiss bank needs the name and address of the bank {code}; add them under \
                 `banks` in [payments.pain001]"
            );
            require(creditor.bank.is_some(), why)?;
        }
        transfer.check_digits()?;
        text::check_id(&transfer.end_to_end_id)?;

        let (amount, currency) = (transfer.exact_amount()?, transfer.currency.as_str());
        let sepa = currency == "EUR" && creditor.is_in_sepa() && self.debtor().is_in_sepa();
        let bound = if sepa { SEPA_AMOUNT_BOUND } else { AMOUNT_BOUND };
        require(amount < bound.into(), format!("one transfer must be under {bound} {currency}"))?;
        let children = [
            leaf("PmtId/EndToEndId", &transfer.end_to_end_id),
            parent("Amt", [leaf("InstdAmt", amount).with("Ccy", currency)]),
            creditor.bank("CdtrAgt").unwrap_or_else(nothing),
            creditor.identity("Cdtr"),
            creditor.account("CdtrAcct"),
            parent("RmtInf", [remittance(transfer)?]),
        ];
        Ok(Entry {
            block: Block { currency, sepa },
            amount,
            element: parent("CdtTrfTxInf", children),
        })
    }
}

fn control_sum(entries: &[Entry]) -> Element {
    leaf("CtrlSum", entries.iter().map(|entry| entry.amount).sum::<Decimal>())
}

/// A structured reference or free text; SEPA forbids both at once.
fn remittance(transfer: &Transfer) -> Result<Element, Refusal> {
    let written = transfer.payment_reference.as_deref().unwrap_or_default();
    let structured = |kind, reference: String| {
        let note =
            transfer.note.iter().map(|it| leaf("AddtlRmtInf", text::sepa(it, MAX_REMITTANCE)));
        parent(
            "Strd",
            [parent("CdtrRefInf", [kind, leaf("Ref", reference)])].into_iter().chain(note),
        )
    };
    if reference::is_qr_iban(&transfer.account) {
        let in_francs_or_euros = matches!(transfer.currency.as_str(), "CHF" | "EUR");
        require(in_francs_or_euros, "a Swiss QR-IBAN takes only CHF or EUR")?;
        let missing =
            "a Swiss QR-IBAN needs the 27-digit reference from the invoice's payment slip";
        let reference = reference::qrr(written).ok_or_else(|| Refusal(missing.into()))?;
        return Ok(structured(leaf("Tp/CdOrPrtry/Prtry", "QRR"), reference));
    }
    Ok(match reference::rf(written).filter(|_| transfer.note.is_none()) {
        Some(reference) => structured(leaf("Tp/CdOrPrtry/Cd", "SCOR"), reference),
        None => leaf("Ustrd", text::sepa(&transfer.remittance_text(), MAX_REMITTANCE)),
    })
}
