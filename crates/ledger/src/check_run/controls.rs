//! What a release would check of the bills that a line pays, given the lines before it.

use std::collections::BTreeMap;

use countersign_domain::{account::Account, case::Company};
use countersign_rails::payment_file::Line;
use countersign_store::Reader;
use rust_decimal::Decimal;

use super::bill::{Bill, Ground, Signed};
use crate::{
    cases::Review,
    ledger::Ledger,
    people::User,
    policy::Policy,
    refusal::{Refusal, Result, require},
    suppliers,
};

pub(super) struct Controls<'a> {
    ledger: &'a Ledger,
    policy: Policy,
    sender: Option<User>,
    /// What the lines so far come to in each currency, which counts towards a daily limit.
    totals: BTreeMap<Option<String>, Decimal>,
}

impl<'a> Controls<'a> {
    pub(super) async fn new(
        reader: &mut Reader,
        ledger: &'a Ledger,
        sender: Option<&str>,
    ) -> Result<Self> {
        let sender = match sender {
            Some(name) => Some(User::named(reader, name).await?),
            None => None,
        };
        Ok(Self {
            ledger,
            policy: Policy::in_force(reader).await?,
            sender,
            totals: BTreeMap::new(),
        })
    }

    /// Counts the bills towards the day's total, unless it refuses them.
    pub(super) async fn admit(
        &mut self,
        reader: &mut Reader,
        line: &Line,
        account: &Account,
        bills: &[Bill],
    ) -> Result<()> {
        let mut totals = self.totals.clone();
        for bill in bills.iter().filter(|bill| bill.amount > Decimal::ZERO) {
            let earlier =
                totals.entry(bill.currency.clone().or(line.currency.clone())).or_default();
            let mut signers: &[String] = &[];
            if let Ground::Signed(signed) = &bill.ground {
                let (number, theirs) = (&bill.number, &signed.terms.account);
                let why = format!("Invoice {number} was signed for another account, {theirs}.");
                require(theirs.same_as(account), why)?;
                self.require_own_company(line, signed)?;
                self.require_policy_met(reader, signed, *earlier).await?;
                signers = &signed.signers;
            }
            self.require_second_person(reader, bill, account, signers).await?;
            *earlier = earlier.saturating_add(bill.amount);
        }
        self.totals = totals;
        Ok(())
    }

    fn require_own_company(&self, line: &Line, signed: &Signed) -> Result<()> {
        let group = self.ledger.settings.organisation.group();
        let payer = line.payer.as_ref().and_then(|account| company_with(&group, account));
        let debtor = group.iter().find(|company| company.id == signed.terms.company);
        match payer.zip(debtor) {
            Some((payer, debtor)) if payer.id != debtor.id => Err(Refusal::Conflict(format!(
                "Invoice {} is owed by {}, but this line leaves the account of {}.",
                signed.terms.invoice_number,
                debtor.name(),
                payer.name(),
            ))),
            _ => Ok(()),
        }
    }

    /// A rule on the day's total may apply now, though it did not when the invoice was signed.
    async fn require_policy_met(
        &self,
        reader: &mut Reader,
        Signed { terms, signers, .. }: &Signed,
        earlier_lines: Decimal,
    ) -> Result<()> {
        if self.policy.rules.is_empty() {
            return Ok(());
        }
        let review = Review::of(reader, self.ledger, &terms.case_id).await?;
        let mut facts = review.facts(reader, terms).await?;
        facts.day_total = facts.day_total.saturating_add(earlier_lines);
        let ruling = self.policy.compiled(self.ledger).rule_on(&facts);
        let admitted = signers.iter().filter(|signer| ruling.admits(signer)).count();
        require(
            !ruling.holds() && admitted >= ruling.signatures(),
            "Together with the other lines, it goes over a limit in your policy.",
        )
    }

    /// Sending the file is the release, so whoever changed the account cannot be the sender. If
    /// the sender is not known, someone else must at least have signed.
    async fn require_second_person(
        &self,
        reader: &mut Reader,
        bill: &Bill,
        account: &Account,
        signers: &[String],
    ) -> Result<()> {
        let changers = suppliers::who_added(reader, &bill.supplier_id, account).await?;
        if changers.is_empty() || self.ledger.settings.people.single_approver {
            return Ok(());
        }
        if let Some(sender) = &self.sender {
            let why = "Whoever changed an account cannot send money to it. Someone else must send this file.";
            return require(sender.is_independent_of_all(&changers), why);
        }
        let signers: Vec<_> = signers.iter().map(String::as_str).collect();
        let signers = User::all_named(reader, &signers).await?;
        require(
            signers.iter().any(|signer| signer.is_independent_of_all(&changers)),
            "Nobody but whoever changed this account has signed. Name someone else as the file's sender.",
        )
    }
}

pub(super) fn company_with<'a>(group: &'a [Company], account: &Account) -> Option<&'a Company> {
    group.iter().find(|company| company.accounts.iter().any(|ours| ours.same_as(account)))
}
