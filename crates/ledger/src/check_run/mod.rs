//! For teams who pay from their ERP: compares each line of a payment file with the verified
//! accounts and with what is owed.

mod bill;
mod book;
mod checker;
mod controls;
mod naming;
mod payee;
mod sums;
mod twins;

use std::collections::BTreeMap;

use countersign_domain::{account::Account, digest::sha256, id::CaseId};
use countersign_erp::Options;
use countersign_rails::{
    payment_file,
    payment_file::{Debit, Line, PaymentFile},
};
use countersign_store::{
    audit::{COMMAND_LINE, Event},
    records::Listing,
};
use rust_decimal::Decimal;
use serde::Serialize;
use serde_json::json;

use self::{
    checker::{Checker, Depth, Pass},
    controls::Controls,
};
use crate::{
    ledger::Ledger,
    operator::Operator,
    payments::{Freeze, Outgoing, Run},
    refusal::{Refusal, Result},
};

/// What is asked about a file.
#[derive(Clone, Debug, Default)]
pub struct Question {
    /// The login of whoever will send the file to the bank, if that is known.
    pub sender: Option<String>,
    /// Asks only whether each account is verified for its payee.
    pub accounts_only: bool,
}

#[derive(Debug, Serialize)]
pub struct Report {
    /// The file's name.
    pub file: String,
    pub sha256: String,
    pub format: &'static str,
    pub accounts_only: bool,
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
    /// The numbers of the invoices that the line pays, and of the credit notes that it takes off.
    pub invoices: Vec<String>,
    /// Their cases, for those that have one.
    pub cases: Vec<CaseId>,
}

impl Report {
    pub fn passed(&self) -> bool {
        self.problems.is_empty() && !self.lines.is_empty() && self.failures().next().is_none()
    }

    pub fn passes(&self) -> impl Iterator<Item = &CheckedLine> {
        self.lines.iter().filter(|line| line.passed)
    }

    pub fn failures(&self) -> impl Iterator<Item = &CheckedLine> {
        self.lines.iter().filter(|line| !line.passed)
    }
}

/// A payment file that has been read, which takes no store and can take a while.
pub struct Candidate {
    name: String,
    file: PaymentFile,
    sha256: String,
}

impl Candidate {
    pub fn read(name: &str, file: &[u8], options: &Options) -> Result<Self> {
        let unreadable = |why| Refusal::Invalid(format!("{name} cannot be read: {why}"));
        let read = payment_file::read(file, options).map_err(unreadable)?;
        Ok(Self { name: name.to_owned(), file: read, sha256: sha256(file) })
    }
}

impl Operator {
    pub async fn check_run(&self, candidate: Candidate, question: &Question) -> Result<Report> {
        self.ledger().check_run(candidate, question, COMMAND_LINE).await
    }
}

impl Ledger {
    /// Changes nothing but the audit log.
    pub(crate) async fn check_run(
        &self,
        candidate: Candidate,
        question: &Question,
        actor: &str,
    ) -> Result<Report> {
        let report = self.report_on(candidate, question).await?;
        let detail = json!({
            "file": report.file,
            "passed": report.passed(),
            "accounts_only": report.accounts_only,
            "sender": question.sender,
            "lines": report.lines.len(),
            "failed": Vec::from_iter(report.failures().map(|line| &line.position)),
            "problems": report.problems.len(),
        });
        let mut writer = self.write().await?;
        writer.audit(Event::new(actor, "run.checked", &report.sha256, detail));
        writer.commit().await?;
        Ok(report)
    }

    async fn report_on(&self, candidate: Candidate, question: &Question) -> Result<Report> {
        let Candidate { name, sha256, file: PaymentFile { format, lines, offsets, problems } } =
            candidate;
        // A case that an earlier version signed counts only once it is admitted.
        self.admit_signed().await?;
        let reader = &mut self.read().await?;
        let debits = offsets.iter().filter(|it| !self.is_from_us(it)).map(Debit::problem);
        let mut problems: Vec<_> =
            problems.into_iter().chain(debits).map(|it| it.to_string()).collect();
        if Freeze::is_on(reader).await? && !question.accounts_only {
            let why = "Countersign was restored from a backup, and may not know what has been paid since.";
            problems.push(why.into());
        }
        let mut ours = match reader.list::<Run>(Listing::about(&sha256)).await?.pop() {
            Some(run) if !question.accounts_only => Outgoing::of_run(reader, &run.id).await?,
            _ => Vec::new(),
        };
        ours.retain(Outgoing::is_sent);
        let controls = Controls::new(reader, self, question.sender.as_deref()).await?;
        let mut checker = Checker { reader, ledger: self, controls, books: BTreeMap::new() };

        // Lines that name their bills go first, so that no other line takes those bills from them.
        let depths: &[Depth] = match question.accounts_only {
            true => &[Depth::Account],
            false => &[Depth::NamedBills, Depth::AnyBills],
        };
        let mut checked = BTreeMap::new();
        for depth in depths {
            for (place, line) in lines.iter().enumerate() {
                if checked.contains_key(&place) {
                    continue;
                }
                // A NACHA file carries no id of ours, and has the run's own order.
                let by_id = ours.iter().find(|it| Some(&it.id) == line.end_to_end_id.as_ref());
                let outcome = match by_id.or(ours.get(place)) {
                    Some(transfer) => Some(checker.judge_own(transfer).await),
                    None => checker.judge(line, *depth).await.transpose(),
                };
                if let Some(outcome) = outcome {
                    checked.insert(place, CheckedLine::of(line.clone(), outcome)?);
                }
            }
        }
        let (lines, accounts_only) = (checked.into_values().collect(), question.accounts_only);
        Ok(Report { file: name, sha256, format, accounts_only, lines, problems })
    }

    /// Where the configuration has none of our accounts at that bank, the file's word must do.
    fn is_from_us(&self, offset: &Debit) -> bool {
        let bank = |account: &Account| account.key().rsplit_once(':').map(|it| it.0.to_owned());
        let group = self.settings.organisation.group();
        offset.account.as_ref().is_some_and(|debited| {
            let ours = group.iter().flat_map(|company| &company.accounts);
            match Vec::from_iter(ours.filter(|ours| bank(ours) == bank(debited))).as_slice() {
                [] => offset.is_at_senders_bank,
                ours => ours.iter().any(|ours| ours.same_as(debited)),
            }
        })
    }
}

impl CheckedLine {
    /// A conflict fails the line. Any other refusal fails the whole check.
    fn of(line: Line, outcome: Result<Pass>) -> Result<Self> {
        let (passed, Pass { detail, bills: invoices, cases }) = match outcome {
            Ok(pass) => (true, pass),
            Err(Refusal::Conflict(detail)) => (false, Pass { detail, ..Pass::default() }),
            Err(other) => return Err(other),
        };
        let Line { position, payee, account, amount, currency, reference, .. } = line;
        let position = position.to_string();
        Ok(Self {
            position,
            payee,
            account,
            amount,
            currency,
            reference,
            passed,
            detail,
            invoices,
            cases,
        })
    }
}
