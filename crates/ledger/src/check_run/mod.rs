//! For teams who pay from their ERP: compares each line of a payment file with the verified
//! accounts and the signed invoices.

mod book;
mod checker;

use countersign_domain::{account::Account, digest::sha256, id::CaseId};
use countersign_erp::Options;
use countersign_rails::{
    payment_file,
    payment_file::{Line, PaymentFile},
};
use countersign_store::records::Listing;
use rust_decimal::Decimal;
use serde::Serialize;

use self::checker::Checker;
use crate::{
    ledger::Ledger,
    payments::{Freeze, Run},
    people::User,
    refusal::{Refusal, Result},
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
    pub cases: Vec<CaseId>,
}

impl Report {
    pub fn passed(&self) -> bool {
        self.problems.is_empty()
            && !self.lines.is_empty()
            && self.lines.iter().all(|line| line.passed)
    }
}

/// A payment file that has been read, which takes no store and can take a while.
pub struct Candidate {
    file: PaymentFile,
    sha256: String,
}

impl Candidate {
    pub fn read(file: &[u8], options: &Options) -> Result<Self> {
        let unreadable = |why: payment_file::Unreadable| Refusal::Invalid(why.to_string());
        Ok(Self {
            file: payment_file::read(file, options).map_err(unreadable)?,
            sha256: sha256(file),
        })
    }
}

impl Ledger {
    /// `sender` is the login of whoever will send the file to the bank, if that is known.
    pub async fn check_run(&self, candidate: Candidate, sender: Option<&str>) -> Result<Report> {
        let PaymentFile { format, lines, problems } = candidate.file;
        // A case that an earlier version signed counts only once it is admitted.
        self.admit_signed().await?;
        let reader = &mut self.read().await?;
        let mut problems: Vec<_> = problems.iter().map(ToString::to_string).collect();
        if Freeze::is_on(reader).await? {
            let why = "This store was restored, and may not know what has been paid since.";
            problems.push(why.into());
        }
        let sender = match sender {
            Some(name) => Some(User::named(reader, name).await?),
            None => None,
        };
        let own_run = reader.list::<Run>(Listing::about(&candidate.sha256)).await?.pop();
        let mut checker = Checker::new(reader, self, own_run.map(|run| run.id), sender).await?;
        let mut checked = Vec::new();
        for line in lines {
            let outcome = checker.cases_paid_by(&line).await;
            checked.push(CheckedLine::of(line, outcome)?);
        }
        Ok(Report { format, lines: checked, problems })
    }
}

impl CheckedLine {
    /// A conflict fails the line. Any other refusal fails the whole check.
    fn of(line: Line, cases: Result<Vec<CaseId>>) -> Result<Self> {
        let (passed, detail, cases) = match cases {
            Ok(cases) => (true, "The account is verified and the invoice is signed.".into(), cases),
            Err(Refusal::Conflict(why)) => (false, why, Vec::new()),
            Err(other) => return Err(other),
        };
        let Line { position, payee, account, amount, currency, reference, .. } = line;
        let position = position.to_string();
        Ok(Self { position, payee, account, amount, currency, reference, passed, detail, cases })
    }
}
