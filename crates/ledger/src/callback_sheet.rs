//! The sheet that a person calls the supplier from. Every contact and verified account on it comes
//! from the supplier's tagged record, and none from the dossier.

use countersign_domain::{id::CaseId, signal, tools::documents::CallbackSheet};
use countersign_paper::Heading;

use crate::{
    ledger::Ledger,
    refusal::{Refusal, Result},
};

impl Ledger {
    /// A PDF, unless the case gives no cause for a call.
    pub async fn callback_sheet(&self, case_id: &CaseId) -> Result<Option<Vec<u8>>> {
        let review = self.review(case_id).await?;
        if !review.is_diverted() {
            return Ok(None);
        }
        let supplier = review.supplier.as_ref();
        let sheet = CallbackSheet {
            supplier_id: supplier.map(|it| it.id.clone()),
            supplier_name: supplier
                .map(|it| &it.name)
                .or(review.reading.bill.supplier_name.as_ref())
                .cloned(),
            phones_on_file: review.phones_before_request(),
            accounts_on_file: supplier.map(|it| it.accounts.clone()).unwrap_or_default(),
            unverified_accounts: review.unverified_accounts().cloned().collect(),
        };
        // A dossier's sentences could name another number to call.
        let signals = review.assessment.signals.iter().filter_map(|name| signal::named(name));
        let heading = Heading {
            case_id,
            organisation: self.settings.organisation.name.as_deref(),
            invoice_number: review.particulars.invoice_number.as_deref(),
            reason: signals.max_by_key(|signal| signal.weight).map_or("", |signal| signal.meaning),
        };
        let unwritten =
            |why| Refusal::Conflict(format!("The callback sheet could not be written: {why}."));
        countersign_paper::callback_sheet(&heading, &sheet).map(Some).map_err(unwritten)
    }
}
