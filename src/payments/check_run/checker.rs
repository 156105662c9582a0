//! Holds each line of a file to what a release would check, given the lines before it.

use std::collections::{BTreeSet, HashMap};

use countersign_agents::{
    account::Account,
    identity::{SupplierKey, number_key},
    supplier::Supplier,
};
use countersign_rails::payment_file::Line;
use rust_decimal::Decimal;

use super::book::{Book, Owed};
use crate::{
    config::Config,
    payments::checks,
    people::User,
    policy::{Policy, Ruling},
    refusal::{Refusal, Result, require},
    store::Reader,
    suppliers,
};

/// A shorter word is more often a count than an invoice's number.
const SHORTEST_NUMBER: usize = 3;

pub(super) struct Checker<'a> {
    reader: &'a mut Reader,
    config: &'a Config,
    policy: Policy,
    /// The run whose file this is, byte for byte.
    own_run: Option<String>,
    sender: Option<User>,
    /// By supplier. What a line pays is marked, since a second line for it is a double payment.
    books: HashMap<String, Book>,
    /// What the lines so far come to in each currency, which counts towards a daily limit.
    totals: HashMap<String, Decimal>,
}

impl<'a> Checker<'a> {
    pub(super) async fn new(
        reader: &'a mut Reader,
        config: &'a Config,
        own_run: Option<String>,
        sender: Option<User>,
    ) -> Result<Self> {
        let policy = Policy::in_force(reader).await?;
        let (books, totals) = Default::default();
        Ok(Self { reader, config, policy, own_run, sender, books, totals })
    }

    /// A [`Refusal::Conflict`] says why the line must not be paid.
    pub(super) async fn cases_paid_by(&mut self, line: &Line) -> Result<Vec<String>> {
        let paid = self.invoices_paid_by(line).await?;
        let mut totals = self.totals.clone();
        for owed in &paid {
            let earlier = totals.entry(owed.terms.currency.clone()).or_default();
            // A run of our own met both when it was released.
            if self.own_run.is_none() {
                self.require_policy_met(owed, *earlier).await?;
                self.require_second_person(owed).await?;
            }
            *earlier = earlier.saturating_add(owed.terms.amount);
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
        let books: Vec<_> =
            holders.iter().filter_map(|holder| self.books.get(&holder.id)).collect();
        let mentioned = numbers_in(line);

        // A line that names a paid invoice must not pass as another of its amount, as with rent.
        let paid_under = |key: &String| books.iter().find_map(|book| book.paid_under(key));
        if let Some(number) = mentioned.iter().find_map(paid_under) {
            let why = format!("Invoice {number} is released already, or is in an earlier line.");
            return Err(Refusal::Conflict(why));
        }
        let fits = |Owed { terms, .. }: &&Owed| {
            terms.account.same_as(account)
                && line.currency.as_ref().is_none_or(|currency| *currency == terms.currency)
        };
        let owed: Vec<_> = books.iter().flat_map(|book| book.owed()).filter(fits).collect();
        let paid = choose(&owed, &mentioned, amount);
        require(
            !paid.is_empty(),
            format!("The account is {name}'s, but no invoice of that amount is signed and unpaid."),
        )?;
        Ok(paid)
    }

    /// Returns the suppliers for whom this account is verified.
    async fn open_books_of(&mut self, account: &Account) -> Result<Vec<Supplier>> {
        let wanted = Supplier { accounts: vec![account.clone()], ..Supplier::default() };
        let mut holders = self.reader.suppliers_under(&SupplierKey::all_of(&wanted)).await?;
        holders.retain(|supplier| supplier.holds(account));
        for Supplier { id, .. } in &holders {
            if !self.books.contains_key(id) {
                let book = Book::of(self.reader, self.config, id, self.own_run.as_deref()).await?;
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
        let dossier = self.reader.dossier(&owed.terms.case_id).await?;
        let dossier = dossier.ok_or(Refusal::NotFound("case"))?;
        let mut facts = checks::facts(self.reader, &dossier, &owed.terms).await?;
        facts.day_total = facts.day_total.saturating_add(earlier_lines);
        let ruling = Ruling::of(&self.policy.rules, &facts);
        let admitted = owed.signers.iter().filter(|signer| ruling.admits(signer)).count();
        require(
            !ruling.holds() && admitted >= ruling.signatures(),
            "With the lines before it, it is past a limit of the policy.",
        )
    }

    /// Sending the file is the release, so whoever changed the account cannot be the sender. If
    /// the sender is not known, someone else must at least have signed.
    async fn require_second_person(&mut self, Owed { terms, signers, .. }: &Owed) -> Result<()> {
        if self.config.people.single_approver {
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

/// The keys of whatever in a line could be an invoice's number.
fn numbers_in(line: &Line) -> BTreeSet<String> {
    let remittance = [&line.reference, &line.end_to_end_id].into_iter().flatten();
    let words = remittance.flat_map(|text| {
        let words = text.split([' ', ',', ';', '*']).filter(|word| word.len() >= SHORTEST_NUMBER);
        words.chain([text.as_str()])
    });
    words.map(number_key).collect()
}

/// The invoices that the line names if they add up to it, or else one of the same amount.
fn choose(owed: &[&Owed], mentioned: &BTreeSet<String>, amount: Decimal) -> Vec<Owed> {
    let named = || owed.iter().copied().filter(|it| mentioned.contains(&it.number_key));
    // Two copies of an invoice may both be signed, and it is still owed once.
    let mut seen = BTreeSet::new();
    let distinct: Vec<_> =
        named().filter(|it| seen.insert((&it.terms.supplier_id, &it.number_key))).collect();
    if distinct.iter().fold(Decimal::ZERO, |sum, it| sum.saturating_add(it.terms.amount)) == amount
    {
        return distinct.into_iter().cloned().collect();
    }
    let mut candidates = named().chain(owed.iter().copied());
    candidates.find(|it| it.terms.amount == amount).into_iter().cloned().collect()
}
