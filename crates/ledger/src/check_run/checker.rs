//! Judges one line at a time: whose account it pays, and for which bills.

use std::collections::BTreeMap;

use countersign_domain::{
    account::Account,
    id::{CaseId, SupplierId},
    number::same_number,
    supplier::Supplier,
};
use countersign_rails::payment_file::Line;
use countersign_store::Reader;
use rust_decimal::Decimal;

use super::{
    bill::{Bill, Ground},
    book::Book,
    controls::{Controls, company_with},
    naming::Naming,
    payee::{Payee, is_named},
    sums, twins,
};
use crate::{
    ledger::Ledger,
    payments::{Outgoing, Progress},
    refusal::{Refusal, Result, require},
    suppliers::{AccountNotice, Change, holders_of},
};

/// How much is asked of a line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Depth {
    Account,
    /// A line is left undecided if its reference does not account for its amount.
    NamedBills,
    AnyBills,
}

/// Why a line may be paid.
#[derive(Default)]
pub(super) struct Pass {
    pub(super) detail: String,
    pub(super) bills: Vec<String>,
    pub(super) cases: Vec<CaseId>,
}

impl Pass {
    fn because(detail: String) -> Self {
        Self { detail, ..Self::default() }
    }
}

/// A [`Refusal::Conflict`] from any method says why the line must not be paid.
pub(super) struct Checker<'a> {
    pub(super) reader: &'a mut Reader,
    pub(super) ledger: &'a Ledger,
    pub(super) controls: Controls<'a>,
    /// What a line pays is marked in these, since a second line for it is a double payment.
    pub(super) books: BTreeMap<SupplierId, Book>,
}

impl Checker<'_> {
    pub(super) async fn judge(&mut self, line: &Line, depth: Depth) -> Result<Option<Pass>> {
        let (Some(account), Some(amount)) = (&line.account, line.amount) else {
            return Err(Refusal::Conflict("Its account or amount cannot be read.".into()));
        };
        require(amount >= Decimal::ZERO, "It is a debit, not a payment.")?;
        let holders = self.holders_in_good_standing(account).await?;
        let payee = Payee::of(self.reader, line.payee.as_deref(), account, &holders).await?;
        if holders.is_empty() {
            return self.to_ourselves(line, account, &payee).map(Some);
        }

        let whose = format!("The account is verified for {}", names(&holders));
        let (suppliers, is_stranger) = match payee {
            Payee::Among(fitting) => (fitting, false),
            Payee::Stranger => (holders, true),
            Payee::Another(name) => {
                return Err(Refusal::Conflict(format!("{whose}, not for {name}.")));
            }
        };
        let whose = format!("The account is verified for {}", names(&suppliers));
        // A prenote has no amount, and only tries the account.
        let is_account_enough = depth == Depth::Account || amount.is_zero();
        if is_account_enough && !is_stranger {
            return Ok(Some(Pass::because(format!("{whose}."))));
        }
        let naming = self.naming(line, &suppliers).await?;
        // An ERP may know the supplier's factor by name where we do not.
        require(
            !is_stranger || !naming.known.is_empty(),
            format!("{whose}, and not for this payee."),
        )?;
        let mut pass = if is_account_enough {
            Pass::because(format!("{whose}."))
        } else {
            let Some(bills) = self.bills_paid(line, amount, &suppliers, &naming, depth).await?
            else {
                return Ok(None);
            };
            twins::require_none_paid(self.reader, &self.books, &bills).await?;
            self.controls.admit(self.reader, line, account, &bills).await?;
            self.mark_paid(line, &bills, &naming)
        };
        if is_stranger {
            pass.detail += &format!(" The payee’s name is not on file for {}.", names(&suppliers));
        }
        Ok(Some(pass))
    }

    /// For a line of our own file, which met every control when it was released.
    pub(super) async fn judge_own(&mut self, transfer: &Outgoing) -> Result<Pass> {
        let holders = self.holders_in_good_standing(&transfer.account).await?;
        require(!holders.is_empty(), "The account is no longer verified for any supplier.")?;
        let why = "It was refused or returned, so its invoice is to be paid in another run.";
        require(!transfer.has_failed(), why)?;
        let progress = transfer.progress(self.reader).await?;
        require(
            !matches!(progress, Some(Progress::Booked { .. })),
            "The bank has paid it already.",
        )?;
        let terms = transfer.payments.iter().map(|payment| payment.terms.clone());
        let (bills, cases): (Vec<_>, _) = terms.map(|it| (it.invoice_number, it.case_id)).unzip();
        let detail =
            format!("It pays {}, as released in run {}.", bills.join(", "), transfer.run_id);
        Ok(Pass { detail, bills, cases })
    }

    async fn holders_in_good_standing(&mut self, account: &Account) -> Result<Vec<Supplier>> {
        if let Some(notice) = AccountNotice::holding(self.reader, account).await?.pop() {
            let advice = "An approver must answer that under Bank replies first.";
            return Err(Refusal::Conflict(format!("{} {advice}", notice.text)));
        }
        let holders = holders_of(self.reader, account).await?.into_iter();
        let (blocked, holders): (Vec<_>, Vec<_>) = holders.partition(|holder| holder.blocked);
        let why = format!("{} is blocked for payment.", names(&blocked));
        require(blocked.is_empty() || !holders.is_empty(), why)?;
        for holder in &holders {
            let changes = Change::open(self.reader, Some(&holder.id)).await?;
            let why =
                format!("A change that would retire account {account} waits under Callbacks.");
            require(changes.iter().all(|change| !change.would_retire(account)), why)?;
        }
        Ok(holders)
    }

    /// For an account that is no supplier's.
    fn to_ourselves(&self, line: &Line, account: &Account, payee: &Payee) -> Result<Pass> {
        let group = self.ledger.settings.organisation.group();
        let written = line.payee.as_deref().unwrap_or_default();
        let company = company_with(&group, account).filter(|company| {
            !matches!(payee, Payee::Another(_))
                || company.names.iter().any(|it| is_named(written, it))
        });
        let unverified =
            || Refusal::Conflict("The account is not verified for any supplier.".into());
        let company = company.ok_or_else(unverified)?;
        Ok(Pass::because(format!("It is a transfer to our own account, of {}.", company.name())))
    }

    async fn naming(&mut self, line: &Line, suppliers: &[Supplier]) -> Result<Naming> {
        for supplier in suppliers {
            if !self.books.contains_key(&supplier.id) {
                let book = Book::of(self.reader, self.ledger, supplier).await?;
                self.books.insert(supplier.id.clone(), book);
            }
        }
        let numbers: Vec<_> = suppliers.iter().map(|it| &self.books[&it.id].numbers).collect();
        let read = |text: &Option<String>| text.as_ref().map(|text| Naming::of(text, &numbers));
        // The payer's own id counts only where the reference names nothing.
        Ok(match (read(&line.reference), read(&line.end_to_end_id)) {
            (Some(told), Some(own)) if told == Naming::default() => Naming { unknown: None, ..own },
            (told, own) => told.or(own).unwrap_or_default(),
        })
    }

    async fn bills_paid(
        &mut self,
        line: &Line,
        amount: Decimal,
        suppliers: &[Supplier],
        naming: &Naming,
        depth: Depth,
    ) -> Result<Option<Vec<Bill>>> {
        let books: Vec<_> = suppliers.iter().map(|it| &self.books[&it.id]).collect();
        let bills = books.iter().flat_map(|book| &book.bills);
        let mut open: Vec<_> = bills.filter(|bill| bill.paid_by.is_none()).cloned().collect();
        // Where a supplier has used a number twice, the amount says which is meant.
        open.sort_by_key(|bill| bill.amount != amount);

        let (mut named, mut barred) = (Vec::new(), Vec::new());
        for number in &naming.known {
            match open.iter().position(|bill| same_number(&bill.number, number)) {
                Some(at) => named.push(open.remove(at)),
                None => barred.push(number),
            }
        }
        let is_in_currency = |bill: &Bill| {
            bill.currency.as_ref().zip(line.currency.as_ref()).is_none_or(|(its, paid)| its == paid)
        };
        let adds_up = sums::total(&named) == amount
            && sums::share_a_currency(&named)
            && named.iter().all(is_in_currency);
        // A later number may be an order's, or that of the invoice which this one replaces.
        if adds_up && barred.first().copied() != naming.known.first() {
            return Ok(Some(named));
        }
        if let Some(number) = barred.first() {
            let mut why = None;
            for book in &books {
                why = why.or(book.why_not(self.reader, self.ledger, number).await?);
            }
            let unsigned = || format!("Invoice {number} is not approved for payment.");
            return Err(Refusal::Conflict(why.unwrap_or_else(unsigned)));
        }
        if let Some(number) = &naming.unknown {
            let whose = names(suppliers);
            return Err(Refusal::Conflict(format!("We have no invoice {number} of {whose}.")));
        }
        if depth == Depth::NamedBills {
            return Ok(None);
        }

        for book in books.iter().filter(|_| named.is_empty()) {
            if let Some(number) = book.unapproved_of(self.reader, amount).await? {
                return Err(Refusal::Conflict(format!(
                    "It names no invoice, and has the amount of {number}, which is not approved for payment. Put the invoice’s number in its reference."
                )));
            }
        }
        open.retain(is_in_currency);
        let found =
            sums::completed(&named, &open, amount).filter(|it| it.iter().all(is_in_currency));
        found.map(Some).ok_or_else(|| Refusal::Conflict(shortfall(&named, suppliers)))
    }

    fn mark_paid(&mut self, line: &Line, bills: &[Bill], naming: &Naming) -> Pass {
        let mut pass = Pass::default();
        for bill in bills {
            if let Some(book) = self.books.get_mut(&bill.supplier_id) {
                book.bills[bill.place].paid_by = Some(line.position.to_string());
            }
            pass.bills.push(bill.number.clone());
            pass.cases.extend(match &bill.ground {
                Ground::Signed(signed) => Some(signed.terms.case_id.clone()),
                Ground::Credit { case_id, .. } => case_id.clone(),
                Ground::UnpaidInErp(_) | Ground::Discount { .. } => None,
            });
        }
        let described = bills.iter().map(|Bill { number, ground, .. }| match ground {
            Ground::Signed(_) => format!("{number} (signed)"),
            Ground::UnpaidInErp(_) => {
                format!("{number} (not signed here, and unpaid in the ERP’s history)")
            }
            Ground::Discount { .. } => format!("less {number}"),
            Ground::Credit { .. } => format!("less credit {number}"),
        });
        pass.detail = format!("It pays {}.", described.collect::<Vec<_>>().join(", "));
        if bills.iter().any(|bill| !naming.known.iter().any(|it| same_number(it, &bill.number))) {
            pass.detail +=
                " Its reference does not say so, but that is what is open for this amount.";
        }
        if bills.iter().any(|bill| matches!(bill.ground, Ground::Credit { case_id: Some(_), .. })) {
            pass.detail +=
                " Once it is paid, close the credit’s case here, or it will be taken again.";
        }
        pass
    }
}

fn shortfall(named: &[Bill], suppliers: &[Supplier]) -> String {
    let with_amount = |bill: &Bill| {
        let currency = bill.currency.as_ref().map(|code| format!("{code} ")).unwrap_or_default();
        format!("{} is for {currency}{}", bill.number, bill.amount)
    };
    match named {
        [] => format!(
            "It names no invoice, and nothing that is owed to {} comes to its amount.",
            names(suppliers)
        ),
        _ => format!(
            "Its amount is not what is owed: {}.",
            named.iter().map(with_amount).collect::<Vec<_>>().join(", ")
        ),
    }
}

fn names(suppliers: &[Supplier]) -> String {
    suppliers.iter().map(|supplier| supplier.name.as_str()).collect::<Vec<_>>().join(" and ")
}
