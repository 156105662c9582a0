//! For teams who pay from their ERP: compares each line of a payment file with the verified
//! accounts and the signed invoices.

use std::collections::{BTreeMap, BTreeSet};

use countersign_agents::{
    account::Account,
    identity::{SupplierKey, number_key},
    supplier::Supplier,
};
use countersign_erp::Options;
use countersign_rails::payment_file::{self, Line};
use rust_decimal::Decimal;
use serde::Serialize;

use super::{Casework, Freeze, Review, Run, Terms, checks};
use crate::{
    config::Config,
    keys::sha256,
    policy::{Policy, Ruling},
    refusal::{Refusal, Result},
    store::{Reader, records::Listing},
};

#[derive(Debug, Serialize)]
pub struct Report {
    pub format: &'static str,
    pub lines: Vec<CheckedLine>,
    /// What is wrong with the file itself.
    pub problems: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct CheckedLine {
    pub position: String,
    pub payee: Option<String>,
    pub account: Option<Account>,
    pub amount: Option<Decimal>,
    pub currency: Option<String>,
    pub reference: Option<String>,
    pub passed: bool,
    pub detail: String,
    /// The signed cases that the line pays.
    pub cases: Vec<String>,
}

impl Report {
    pub fn passed(&self) -> bool {
        self.problems.is_empty()
            && !self.lines.is_empty()
            && self.lines.iter().all(|line| line.passed)
    }
}

pub async fn check(
    reader: &mut Reader,
    config: &Config,
    file: &[u8],
    options: &Options,
) -> Result<Report> {
    let read =
        payment_file::read(file, options).map_err(|why| Refusal::Invalid(why.to_string()))?;
    let own_run = reader.list::<Run>(Listing::about(&sha256(file))).await?.pop().map(|run| run.id);
    let mut problems: Vec<_> = read.problems.iter().map(ToString::to_string).collect();
    if Freeze::is_on(reader).await? {
        problems.push("This store was restored, and may not know what has been paid since.".into());
    }
    let mut checker =
        Checker { reader, config, own_run, claimed: BTreeSet::new(), totals: BTreeMap::new() };
    let mut lines = Vec::new();
    for line in read.lines {
        let (passed, detail, cases) = match checker.cases_paid_by(&line).await? {
            Ok(cases) => (true, "The account is verified and the invoice is signed.".into(), cases),
            Err(why) => (false, why, Vec::new()),
        };
        let Line { position, payee, account, amount, currency, reference, .. } = line;
        let position = position.to_string();
        lines.push(CheckedLine {
            position,
            payee,
            account,
            amount,
            currency,
            reference,
            passed,
            detail,
            cases,
        });
    }
    Ok(Report { format: read.format, lines, problems })
}

struct Checker<'a> {
    reader: &'a mut Reader,
    config: &'a Config,
    /// The run whose file this is, byte for byte.
    own_run: Option<String>,
    /// Invoices that earlier lines pay. A second line for one is a double payment.
    claimed: BTreeSet<(String, String)>,
    /// What those lines come to in each currency, which counts towards a daily limit.
    totals: BTreeMap<String, Decimal>,
}

impl Checker<'_> {
    async fn cases_paid_by(
        &mut self,
        line: &Line,
    ) -> Result<std::result::Result<Vec<String>, String>> {
        let (Some(account), Some(amount)) = (&line.account, line.amount) else {
            return Ok(Err("Its account or amount cannot be read.".into()));
        };
        let wanted = Supplier { accounts: vec![account.clone()], ..Supplier::default() };
        let mut holders = self.reader.suppliers_under(&SupplierKey::all_of(&wanted)).await?;
        holders.retain(|supplier| supplier.holds(account));
        let Some(holder) = holders.first() else {
            return Ok(Err("The account is not verified for any supplier.".into()));
        };

        let (mentioned, mut signed) = (numbers_in(line), Vec::new());
        for supplier in &holders {
            if let Some(number) = self.paid_among(supplier, &mentioned).await? {
                return Ok(Err(format!(
                    "Invoice {number} is released already, or is in an earlier line."
                )));
            }
            signed.extend(self.signed_for(supplier).await?);
        }
        signed.retain(|terms| {
            terms.account.same_as(account)
                && line.currency.as_ref().is_none_or(|currency| *currency == terms.currency)
                && !self.claimed.contains(&invoice_of(terms))
        });
        let paid = choose(&signed, &mentioned, amount);
        if paid.is_empty() {
            let name = &holder.name;
            return Ok(Err(format!(
                "The account is {name}'s, but no invoice of that amount is signed and unpaid."
            )));
        }
        for terms in &paid {
            if self.own_run.is_none() && self.is_held_with_earlier_lines(terms).await? {
                return Ok(Err(
                    "With the lines before it, it is past a limit of the policy.".into()
                ));
            }
            let total = self.totals.entry(terms.currency.clone()).or_default();
            *total = total.saturating_add(terms.amount);
        }
        self.claimed.extend(paid.iter().map(|terms| invoice_of(terms)));
        Ok(Ok(paid.into_iter().map(|terms| terms.case_id.clone()).collect()))
    }

    /// A line that names a paid invoice must not pass as another of the same amount, as with rent.
    async fn paid_among(
        &mut self,
        supplier: &Supplier,
        numbers: &BTreeSet<String>,
    ) -> Result<Option<String>> {
        let cases: Vec<Casework> = self.reader.list(Listing::about(&supplier.id)).await?;
        let paid = cases.into_iter().filter_map(|mut case| {
            let terms = case.signatures.pop()?.terms;
            let released_elsewhere = case.run_id.is_some() && case.run_id != self.own_run;
            (released_elsewhere || self.claimed.contains(&invoice_of(&terms)))
                .then_some(terms.invoice_number)
        });
        Ok(paid.into_iter().find(|number| numbers.contains(&number_key(number))))
    }

    async fn is_held_with_earlier_lines(&mut self, terms: &Terms) -> Result<bool> {
        let dossier =
            self.reader.dossier(&terms.case_id).await?.ok_or(Refusal::NotFound("case"))?;
        let mut facts = checks::facts(self.reader, &dossier, terms).await?;
        let earlier = self.totals.get(&terms.currency).copied().unwrap_or_default();
        facts.day_total = facts.day_total.saturating_add(earlier);
        Ok(Ruling::of(&Policy::in_force(self.reader).await?.rules, &facts).holds())
    }

    /// The terms that are fully signed and not released, or were released by this very file.
    async fn signed_for(&mut self, supplier: &Supplier) -> Result<Vec<Terms>> {
        let mut signed = Vec::new();
        for casework in self.reader.list::<Casework>(Listing::about(&supplier.id)).await? {
            if casework.run_id != self.own_run {
                continue;
            }
            let review = Review::of(self.reader, self.config, &casework.case_id).await?;
            let ready = review.signable_terms().is_ok()
                && review.signatures.len() >= review.signatures_needed;
            signed.extend(review.terms.filter(|_| ready || self.own_run.is_some()));
        }
        Ok(signed)
    }
}

/// Whatever in a line could be an invoice's number. A bare short figure is more often a count.
fn numbers_in(line: &Line) -> BTreeSet<String> {
    const SHORTEST: usize = 3;
    let remittance = [&line.reference, &line.end_to_end_id].into_iter().flatten();
    let words = remittance.flat_map(|text| {
        let words = text.split([' ', ',', ';', '*']).filter(|word| word.len() >= SHORTEST);
        words.chain([text.as_str()])
    });
    words.map(number_key).collect()
}

/// The invoices that the line names if they add up to it, or else one of the same amount.
fn choose<'a>(
    signed: &'a [Terms],
    mentioned: &BTreeSet<String>,
    amount: Decimal,
) -> Vec<&'a Terms> {
    let named: Vec<_> =
        signed.iter().filter(|it| mentioned.contains(&number_key(&it.invoice_number))).collect();
    if named.iter().fold(Decimal::ZERO, |sum, terms| sum.saturating_add(terms.amount)) == amount {
        return named;
    }
    named.into_iter().chain(signed).find(|terms| terms.amount == amount).into_iter().collect()
}

fn invoice_of(terms: &Terms) -> (String, String) {
    (terms.supplier_id.clone(), number_key(&terms.invoice_number))
}
