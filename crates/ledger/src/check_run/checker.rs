//! Holds each line of a file to what a release would check, given the lines before it.

use std::collections::{BTreeMap, BTreeSet};

use countersign_domain::{
    account::Account,
    id::{CaseId, RunId, SupplierId},
    money::Currency,
    number::same_number,
    supplier::{Supplier, SupplierKey},
};
use countersign_rails::payment_file::Line;
use countersign_store::Reader;
use rust_decimal::Decimal;

use super::book::{Book, Owed};
use crate::{
    cases::Review,
    ledger::Ledger,
    payables::Payable,
    people::User,
    policy::Policy,
    refusal::{Refusal, Result, require},
    suppliers,
};

/// A shorter word is more often a count than an invoice's number.
const SHORTEST_NUMBER: usize = 3;

pub(super) struct Checker<'a> {
    reader: &'a mut Reader,
    ledger: &'a Ledger,
    policy: Policy,
    /// The run whose file this is, byte for byte.
    own_run: Option<RunId>,
    sender: Option<User>,
    /// By supplier. What a line pays is marked, since a second line for it is a double payment.
    books: BTreeMap<SupplierId, Book>,
    /// What the lines so far come to in each currency, which counts towards a daily limit.
    totals: BTreeMap<Currency, Decimal>,
}

impl<'a> Checker<'a> {
    pub(super) async fn new(
        reader: &'a mut Reader,
        ledger: &'a Ledger,
        own_run: Option<RunId>,
        sender: Option<User>,
    ) -> Result<Self> {
        let policy = Policy::in_force(reader).await?;
        let (books, totals) = Default::default();
        Ok(Self { reader, ledger, policy, own_run, sender, books, totals })
    }

    /// A [`Refusal::Conflict`] says why the line must not be paid.
    pub(super) async fn cases_paid_by(&mut self, line: &Line) -> Result<Vec<CaseId>> {
        let paid = self.invoices_paid_by(line).await?;
        let mut totals = self.totals.clone();
        for owed in &paid {
            let earlier = totals.entry(owed.terms.money.currency.clone()).or_default();
            // A run of our own met both when it was released.
            if self.own_run.is_none() {
                self.require_policy_met(owed, *earlier).await?;
                self.require_second_person(owed).await?;
            }
            *earlier = earlier.saturating_add(owed.terms.money.amount);
        }
        self.totals = totals;
        for Owed { terms, .. } in &paid {
            let book = self.books.entry(terms.supplier_id.clone()).or_default();
            book.mark_paid(&terms.invoice_number);
        }
        Ok(paid.into_iter().map(|owed| owed.terms.case_id).collect())
    }

    async fn invoices_paid_by(&mut self, line: &Line) -> Result<Vec<Owed>> {
        let (Some(account), Some(amount)) = (&line.account, line.amount) else {
            return Err(Refusal::Conflict("Its account or amount cannot be read.".into()));
        };
        let holders = self.open_books_of(account).await?;
        let Some(Supplier { name, .. }) = holders.first() else {
            return Err(Refusal::Conflict("The account is not verified for any supplier.".into()));
        };
        let mentioned = numbers_in(line);
        // A line that names a paid invoice must not pass as another of its amount, as with rent.
        for holder in &holders {
            for word in &mentioned {
                if let Some(number) = self.paid_under(&holder.id, word).await? {
                    let why =
                        format!("Invoice {number} is released already, or is in an earlier line.");
                    return Err(Refusal::Conflict(why));
                }
            }
        }

        let books: Vec<_> =
            holders.iter().filter_map(|holder| self.books.get(&holder.id)).collect();
        let fits = |Owed { terms, .. }: &&Owed| {
            terms.account.same_as(account)
                && line.currency.as_ref().is_none_or(|currency| *currency == *terms.money.currency)
        };
        let owed: Vec<_> = books.iter().flat_map(|book| book.owed()).filter(fits).collect();
        let paid = choose(&owed, &mentioned, amount);
        require(
            !paid.is_empty(),
            format!("The account is {name}'s, but no invoice of that amount is signed and unpaid."),
        )?;
        Ok(paid)
    }

    /// The paid invoice that a line names by this number, unless the supplier reused the number for
    /// one that is owed.
    async fn paid_under(
        &mut self,
        supplier_id: &SupplierId,
        number: &str,
    ) -> Result<Option<String>> {
        let Some(book) = self.books.get(supplier_id) else { return Ok(None) };
        if book.owed().any(|owed| same_number(&owed.terms.invoice_number, number)) {
            return Ok(None);
        }
        for payable in Payable::numbered(self.reader, supplier_id, number).await? {
            if payable.open(self.reader).await?.is_zero() {
                return Ok(Some(payable.debt.number));
            }
        }
        Ok(book.in_an_earlier_line(number).cloned())
    }

    /// Returns the suppliers for whom this account is verified.
    async fn open_books_of(&mut self, account: &Account) -> Result<Vec<Supplier>> {
        let wanted = Supplier { accounts: vec![account.clone()], ..Supplier::default() };
        let mut holders = self.reader.suppliers_under(&SupplierKey::all_of(&wanted)).await?;
        holders.retain(|supplier| supplier.holds(account));
        for Supplier { id, .. } in &holders {
            if !self.books.contains_key(id) {
                let book = Book::of(self.reader, self.ledger, id, self.own_run.as_ref()).await?;
                self.books.insert(id.clone(), book);
            }
        }
        Ok(holders)
    }

    /// A rule on the day's total may apply now, though it did not when the invoice was signed.
    async fn require_policy_met(&mut self, owed: &Owed, earlier_lines: Decimal) -> Result<()> {
        if self.policy.rules.is_empty() {
            return Ok(());
        }
        let review = Review::of(self.reader, self.ledger, &owed.terms.case_id).await?;
        let mut facts = review.facts(self.reader, &owed.terms).await?;
        facts.day_total = facts.day_total.saturating_add(earlier_lines);
        let ruling = self.policy.compiled(self.ledger).rule_on(&facts);
        let admitted = owed.signers.iter().filter(|signer| ruling.admits(signer)).count();
        require(
            !ruling.holds() && admitted >= ruling.signatures(),
            "With the lines before it, it is past a limit of the policy.",
        )
    }

    /// Sending the file is the release, so whoever changed the account cannot be the sender. If
    /// the sender is not known, someone else must at least have signed.
    async fn require_second_person(&mut self, Owed { terms, signers, .. }: &Owed) -> Result<()> {
        if self.ledger.settings.people.single_approver {
            return Ok(());
        }
        let changers =
            suppliers::who_added(self.reader, &terms.supplier_id, &terms.account).await?;
        if let Some(sender) = &self.sender {
            let why = "Whoever changed an account cannot send money to it. Someone else must send this file.";
            return require(sender.is_independent_of_all(&changers), why);
        }
        let signers: Vec<_> = signers.iter().map(String::as_str).collect();
        let signers = User::all_named(self.reader, &signers).await?;
        require(
            signers.iter().any(|signer| signer.is_independent_of_all(&changers)),
            "Only whoever changed this account has signed. Name someone else as the file's sender.",
        )
    }
}

/// The words of a line that could be an invoice's number.
fn numbers_in(line: &Line) -> BTreeSet<String> {
    let remittance = [&line.reference, &line.end_to_end_id].into_iter().flatten();
    let words = remittance.flat_map(|text| {
        let words = text.split([' ', ',', ';', '*']).filter(|word| word.len() >= SHORTEST_NUMBER);
        words.chain([text.as_str()])
    });
    words.map(str::to_owned).collect()
}

/// The invoices that the line names if they add up to it, or else one of the same amount.
fn choose(owed: &[&Owed], mentioned: &BTreeSet<String>, amount: Decimal) -> Vec<Owed> {
    let named = || {
        owed.iter()
            .copied()
            .filter(|it| mentioned.iter().any(|word| same_number(word, &it.terms.invoice_number)))
    };
    // Two copies of an invoice may both be signed, and it is still owed once.
    let mut distinct: Vec<&Owed> = Vec::new();
    for it in named() {
        let is_copy = |other: &&Owed| {
            other.terms.supplier_id == it.terms.supplier_id
                && same_number(&other.terms.invoice_number, &it.terms.invoice_number)
        };
        if !distinct.iter().any(is_copy) {
            distinct.push(it);
        }
    }
    if distinct.iter().fold(Decimal::ZERO, |sum, it| sum.saturating_add(it.terms.money.amount))
        == amount
    {
        return distinct.into_iter().cloned().collect();
    }
    let mut candidates = named().chain(owed.iter().copied());
    candidates.find(|it| it.terms.money.amount == amount).into_iter().cloned().collect()
}
