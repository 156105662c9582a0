//! Recording a bill as paid by cheque or the like. No money moves, so it takes no account and no
//! signature, and its allocation keeps every copy from being paid.

use super::Human;
use crate::{
    cases::{Decision, Review},
    ledger::{Affected, Writer},
    payables::Allocation,
    people::{Role, User},
    refusal::{Result, require},
};

impl Human {
    pub(super) async fn allocate_outside(
        &self,
        writer: &mut Writer,
        review: &Review,
    ) -> Result<()> {
        self.require(Role::Approver)?;
        require(review.dues.is_owed(), "It is not for us to pay, so close it instead.")?;
        require(
            !review.assessment.is_paid_already(),
            "That number is paid already, so close this case instead.",
        )?;
        let payable = review.take_over_payable(writer).await?;
        let (open, id) = (payable.open(writer).await?, Allocation::outside(review.case_id()));
        Ok(Allocation::of(&payable, open, &id, None, writer.now()).save(writer).await?)
    }

    /// It lets the bill be paid again, so it takes a second person.
    pub(super) async fn undo_outside(&self, writer: &mut Writer, review: &Review) -> Result<()> {
        let decision = review.casework.decision.as_ref();
        let Some(paid) = decision.filter(|it| it.what == Decision::PaidOutside) else {
            return Ok(());
        };
        let why = "Another approver than the one who recorded the payment must open it again.";
        self.stand_apart(&[User::named(writer, &paid.by).await?], why)?;
        if let Some(debt) = review.debt() {
            writer.affects(Affected::Numbered(debt.supplier_id, debt.number));
        }
        Ok(Allocation::undo(writer, &Allocation::outside(review.case_id())).await?)
    }
}
