//! Released payments, and the runs that carry them.

use std::collections::{BTreeMap, BTreeSet};

use countersign_agents::supplier::Supplier;
use countersign_rails::{Address, Batch, Transfer};
use jiff::{Timestamp, civil::Date};
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Casework, Rail, Rails, Signature, Terms};
use crate::{
    clock::day_of,
    human::Approval,
    keys,
    refusal::Result,
    store::{
        self, Reader, Writer,
        audit::Event,
        records::{Attested, Listing},
    },
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Payment {
    /// On the bank statement, and PayPal's idempotency key.
    pub end_to_end_id: String,
    pub run_id: String,
    pub terms: Terms,
    pub signatures: Vec<Signature>,
    pub released_by: String,
    pub released_at: Timestamp,
    /// Released by someone who changed the account, as a one-approver team's configuration allows.
    pub single_approver: bool,
    pub state: PaymentState,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "state", rename_all = "snake_case")]
pub enum PaymentState {
    /// In a file for the bank, or paid elsewhere. What happens next is out of our sight.
    HandedOver,
    /// PayPal may or may not have it. `doubt` is why we do not know.
    Sending {
        doubt: Option<String>,
    },
    Pending {
        payout_id: String,
        status: String,
    },
    Paid {
        payout_id: String,
    },
    /// The money never left, or came back. The invoice can be signed and released anew.
    Failed {
        why: String,
    },
}

impl Payment {
    pub(super) const UNSETTLED: &'static str = "unsettled";

    /// The only way to a payment.
    pub(crate) fn new(approval: Approval, run: &Run, single_approver: bool) -> Self {
        let (terms, verified, signatures) = approval.spend();
        Self {
            end_to_end_id: format!("{}-{}", run.id, run.case_ids.len() + 1),
            run_id: run.id.clone(),
            terms: Terms { account: verified.account().clone(), ..terms },
            signatures,
            released_by: run.released_by.clone(),
            released_at: run.released_at,
            single_approver,
            state: match run.rail {
                Rail::PayPal => PaymentState::Sending { doubt: None },
                _ => PaymentState::HandedOver,
            },
        }
    }

    pub fn has_failed(&self) -> bool {
        matches!(self.state, PaymentState::Failed { .. })
    }

    pub(super) fn transfer(&self, supplier: Option<&Supplier>) -> Transfer {
        let terms = self.terms.clone();
        Transfer {
            end_to_end_id: self.end_to_end_id.clone(),
            payee: terms.payee,
            country: supplier.and_then(|supplier| supplier.country.clone()),
            address: supplier.and_then(|supplier| Address::from_line(supplier.address.as_deref()?)),
            account: terms.account,
            amount: terms.amount,
            currency: terms.currency,
            invoice_number: Some(terms.invoice_number),
            payment_reference: terms.payment_reference,
        }
    }
}

impl Attested for Payment {
    const KIND: &'static str = "payment";

    /// The payable's own key, which a payment gives up only by failing for certain.
    fn id(&self) -> String {
        if self.has_failed() { self.end_to_end_id.clone() } else { self.terms.payable() }
    }

    fn at(&self) -> Timestamp {
        self.released_at
    }

    fn subject(&self) -> String {
        self.run_id.clone()
    }

    fn state(&self) -> &'static str {
        match self.state {
            PaymentState::Sending { .. } | PaymentState::Pending { .. } => Self::UNSETTLED,
            _ => "",
        }
    }
}

/// One release. Its payments are listed under its id.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Run {
    pub id: String,
    pub rail: Rail,
    pub execution_date: Date,
    pub released_by: String,
    pub released_at: Timestamp,
    pub case_ids: Vec<String>,
    /// By currency.
    pub totals: BTreeMap<String, Decimal>,
    /// Of the [`RunFile`] with the same id, if the rail has a file.
    pub file_sha256: Option<String>,
}

/// Written once, so that every download is the same, byte for byte.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RunFile {
    pub run_id: String,
    pub name: String,
    pub text: String,
    written_at: Timestamp,
}

impl Run {
    pub(crate) fn begin(rail: Rail, execution_date: Date, by: &str, at: Timestamp) -> Self {
        Self {
            // Random, so that a store restored from a backup cannot repeat an id at the bank.
            id: format!("CS{}-{}", at.strftime("%y%m%d"), hex::encode_upper(keys::random::<5>())),
            rail,
            execution_date,
            released_by: by.to_owned(),
            released_at: at,
            case_ids: Vec::new(),
            totals: BTreeMap::new(),
            file_sha256: None,
        }
    }

    /// The run that released exactly these cases in this way, if one did.
    pub(crate) async fn repeated(
        reader: &mut Reader,
        case_ids: &[String],
        rail: Rail,
    ) -> store::Result<Option<Self>> {
        let Some(first) = case_ids.first() else { return Ok(None) };
        let Some(Casework { run_id: Some(id), .. }) = reader.get(first).await? else {
            return Ok(None);
        };
        let same = |run: &Self| {
            run.rail == rail && BTreeSet::from_iter(&run.case_ids) == BTreeSet::from_iter(case_ids)
        };
        Ok(reader.get(&id).await?.filter(same))
    }

    pub(crate) fn include(&mut self, payment: &Payment) {
        self.case_ids.push(payment.terms.case_id.clone());
        let total = self.totals.entry(payment.terms.currency.clone()).or_default();
        *total = total.saturating_add(payment.terms.amount);
    }

    /// Stores the run and its file, if the rail can carry every payment.
    pub(crate) async fn record(
        &mut self,
        writer: &mut Writer,
        rails: &Rails,
        payments: &[Payment],
    ) -> Result<()> {
        let mut transfers = Vec::new();
        for payment in payments {
            let transfer =
                payment.transfer(writer.supplier(&payment.terms.supplier_id).await?.as_ref());
            rails.carries(self.rail, &transfer)?;
            transfers.push(transfer);
        }
        let series = format!("{} files of {}", self.rail.name(), day_of(self.released_at));
        let batch = Batch {
            message_id: self.id.clone(),
            created: self.released_at,
            earlier_today: usize::try_from(writer.next_number(&series).await? - 1)
                .unwrap_or_default(),
            execution_date: self.execution_date,
            transfers,
        };
        if let Some((text, extension)) = rails.write(self.rail, &batch)? {
            self.file_sha256 = Some(keys::sha256(&text));
            let (run_id, name) = (self.id.clone(), format!("{}.{extension}", self.id));
            writer.put(&RunFile { run_id, name, text, written_at: self.released_at }).await?;
        }
        let actor = format!("user:{}", self.released_by);
        writer.audit(Event::new(
            actor,
            "run.recorded",
            &self.id,
            json!({ "file_sha256": self.file_sha256 }),
        ));
        Ok(writer.put(self).await?)
    }

    pub async fn payments(&self, reader: &mut Reader) -> store::Result<Vec<Payment>> {
        let mut payments: Vec<Payment> = reader.list(Listing::about(&self.id)).await?;
        payments.sort_by_key(|it| self.case_ids.iter().position(|id| *id == it.terms.case_id));
        Ok(payments)
    }
}

impl Attested for Run {
    const KIND: &'static str = "run";

    fn id(&self) -> String {
        self.id.clone()
    }

    fn at(&self) -> Timestamp {
        self.released_at
    }

    fn subject(&self) -> String {
        self.file_sha256.clone().unwrap_or_default()
    }
}

impl Attested for RunFile {
    const KIND: &'static str = "run_file";

    fn id(&self) -> String {
        self.run_id.clone()
    }

    fn at(&self) -> Timestamp {
        self.written_at
    }
}
