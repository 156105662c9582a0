//! What the queue says of a case.

use countersign_domain::{
    digest::sha256,
    dossier::Dossier,
    id::{CaseId, CompanyId, SupplierId},
    invoice::Kind,
    owing::Owing,
    signal::Level,
};
use jiff::{Timestamp, civil::Date};
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

/// Where a case stands with the people who handle it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    Open,
    Signed,
    Released,
    /// A person decided that it must not be paid.
    Rejected,
    /// There is nothing to pay.
    Closed,
}

impl Stage {
    pub const ALL: [Self; 5] =
        [Self::Open, Self::Signed, Self::Released, Self::Rejected, Self::Closed];

    pub fn name(self) -> &'static str {
        match self {
            Self::Open => "open",
            Self::Signed => "signed",
            Self::Released => "released",
            Self::Rejected => "rejected",
            Self::Closed => "closed",
        }
    }
}

/// What kind of work an undecided case waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Need {
    /// It is `high`, and nobody has done anything about it yet.
    Fraud,
    Call,
    Look,
    Approval,
    Signature,
    Release,
    /// Only time has to pass.
    Wait,
}

impl Need {
    pub const ALL: [Self; 7] = [
        Self::Fraud,
        Self::Call,
        Self::Look,
        Self::Approval,
        Self::Signature,
        Self::Release,
        Self::Wait,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Fraud => "fraud",
            Self::Call => "call",
            Self::Look => "look",
            Self::Approval => "approval",
            Self::Signature => "signature",
            Self::Release => "release",
            Self::Wait => "wait",
        }
    }
}

/// A case's line in the queue.
#[derive(Clone, Debug, PartialEq, Serialize, utoipa::ToSchema)]
pub struct Summary {
    #[schema(value_type = String)]
    pub id: CaseId,
    #[schema(value_type = String, format = DateTime)]
    pub received_at: Timestamp,
    #[schema(value_type = String, example = "review")]
    pub level: Level,
    pub stage: Stage,
    #[schema(value_type = Option<String>)]
    pub supplier_id: Option<SupplierId>,
    pub supplier_name: Option<String>,
    pub invoice_number: Option<String>,
    pub currency: Option<String>,
    #[schema(value_type = Option<String>, example = "1234.50")]
    pub amount: Option<Decimal>,
    pub reason: String,
    pub signals: Vec<String>,
    /// Which of our companies it is for, if that is known.
    #[schema(value_type = Option<String>)]
    pub company: Option<CompanyId>,
    /// Null for what is no bill, and until the ledger has admitted the case.
    pub payable: Option<PayableLine>,
    /// It closed itself though it was not understood, and nobody has glanced at it.
    pub unseen: bool,
    /// The address that the mail claims to be from.
    pub sender: Option<String>,
    pub subject: Option<String>,
    /// Null once it is released, rejected or closed.
    pub need: Option<Need>,
    /// The login that it has been handed to.
    pub assignee: Option<String>,
    /// The login that has been asked whether the goods came, and has not answered.
    pub asked: Option<String>,
}

/// What a bill makes payable, as the ledger sees it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, utoipa::ToSchema)]
pub struct PayableLine {
    /// `owed`, `collected`, `settled` or `credit`.
    #[schema(value_type = String, example = "owed")]
    pub state: Owing,
    /// What is still due, will be collected, or is left of a credit.
    #[schema(value_type = Option<String>, example = "1234.50")]
    pub amount: Option<Decimal>,
    pub currency: Option<String>,
    #[schema(value_type = Option<String>, format = Date)]
    pub due_date: Option<Date>,
    #[schema(value_type = Option<String>)]
    pub company: Option<CompanyId>,
    /// It names one of our orders with this supplier, and the order has room for it.
    pub order_matched: bool,
}

/// A dossier as scripts get it. `payable` changes with the ledger, so no digest covers it.
#[derive(Debug, Serialize)]
pub struct WithPayable {
    #[serde(flatten)]
    pub dossier: Dossier,
    pub payable: Option<PayableLine>,
}

impl Summary {
    /// The line of a case as its agents left it, which stands until the ledger has admitted it.
    pub fn of(dossier: &Dossier) -> Self {
        let fields = &dossier.fields;
        let waits = dossier.kind() == Kind::Invoice || dossier.level > Level::Clear;
        Self {
            id: dossier.id.clone(),
            received_at: dossier.received_at,
            level: dossier.level,
            stage: if waits { Stage::Open } else { Stage::Closed },
            supplier_id: dossier.supplier.as_ref().map(|supplier| supplier.id.clone()),
            supplier_name: dossier.supplier_name().map(str::to_owned),
            invoice_number: fields.invoice_number.as_ref().map(|number| number.value.clone()),
            currency: fields.currency.as_ref().map(|currency| currency.value.clone()),
            amount: fields.payable().map(|amount| amount.value),
            reason: dossier.reason.clone(),
            signals: dossier.raising_signals().into_iter().map(str::to_owned).collect(),
            company: fields.company.as_ref().map(|company| company.value.clone()),
            payable: None,
            unseen: false,
            sender: dossier.sender.clone(),
            subject: None,
            need: waits.then_some(if dossier.level == Level::High {
                Need::Fraud
            } else {
                Need::Look
            }),
            assignee: None,
            asked: None,
        }
    }

    /// Of all that a list shows of it, for an act on a row that is not opened.
    pub fn digest(&self) -> String {
        sha256(serde_json::json!(self).to_string())
    }

    /// Only what we are to transfer falls due.
    pub fn due_date(&self) -> Option<Date> {
        self.payable.as_ref().filter(|it| it.state == Owing::Owed)?.due_date
    }
}
