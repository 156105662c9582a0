//! Recording a bill as paid by cheque or the like. No money moves, so it takes no account and no
//! signature, and its allocation keeps every copy from being paid.

use rust_decimal::Decimal;
use serde_json::json;

use super::{Human, Seen};
use crate::{
    cases::{Credit, Decision, Review, making_up},
    ledger::{Affected, Writer},
    payables::{Allocation, Payable},
    people::{Role, User},
    refusal::{Refusal, Result, require, stated},
};

impl Human {
    /// Without an amount, all that is open was paid. One that falls short by exactly a credit, or by
    /// all of them, has taken those. Any other leaves the rest open.
    pub async fn record_paid_outside(
        &self,
        seen: &Seen,
        amount: Option<Decimal>,
        how: &str,
    ) -> Result<()> {
        let (mut writer, mut review) = self.begin_as_seen(seen, Role::Approver).await?;
        review.require_undecided()?;
        let how = stated(how, "the cheque number, or how it was paid")?;
        let paid = amount.or(review.dues.open).unwrap_or_default();
        review.require_part_of_it(paid)?;
        require(
            !review.assessment.is_paid_already(),
            "That number is paid already, so close this case instead.",
        )?;

        let payable = review.take_over_payable(&mut writer).await?;
        let id = format!("outside-{}-{}", review.case_id(), review.casework.round);
        let short = review.dues.next_amount().unwrap_or_default() - paid;
        let settled = paid + self.take_credits_outside(&mut writer, &payable, short, &id).await?;
        self.allocate_outside(&mut writer, &payable, settled, &id).await?;
        if Some(settled) == review.dues.open {
            self.record_decision(&mut writer, review, Some(Decision::PaidOutside), how).await?;
            return writer.commit().await;
        }
        writer.audit(self.event(
            "case.paid_in_part",
            &seen.case_id,
            json!({ "amount": paid, "reason": how }),
        ));
        review.casework.begin_round();
        review.casework.save(&mut writer).await?;
        writer.restage(&seen.case_id).await?;
        writer.commit().await
    }

    /// Returns what they come to, which is `short` or nothing.
    async fn take_credits_outside(
        &self,
        writer: &mut Writer,
        debt: &Payable,
        short: Decimal,
        id: &str,
    ) -> Result<Decimal> {
        let mut credits = Credit::open(writer, &self.ledger, Some(&debt.debt.supplier_id)).await?;
        credits.retain(|it| {
            it.company == debt.company && it.left.currency == debt.debt.money.currency
        });
        let amounts: Vec<_> = credits.iter().map(|credit| credit.left.amount).collect();
        let taken = &credits[making_up(&amounts, short)];
        for Credit { case_id, left, .. } in taken {
            let credit =
                Payable::stated_by(writer, case_id).await?.ok_or(Refusal::Changed("credit"))?;
            self.allocate_outside(writer, &credit, left.amount, id).await?;
            writer.affects(Affected::Case(case_id.clone()));
            let detail = json!({ "invoice_number": debt.debt.number, "money": left.to_string() });
            writer.audit(self.event("credit.taken", case_id, detail));
        }
        Ok(taken.iter().map(|credit| credit.left.amount).sum())
    }

    async fn allocate_outside(
        &self,
        writer: &mut Writer,
        payable: &Payable,
        amount: Decimal,
        id: &str,
    ) -> Result<()> {
        let allocation = Allocation::of(payable, amount, id, None, writer.now());
        Ok(Allocation { recorded_by: Some(self.user.name.clone()), ..allocation }
            .save(writer)
            .await?)
    }

    /// It lets the bill be paid again, so it takes a second person. A part payment stands when a
    /// case that was rejected or closed after it is opened again.
    pub(super) async fn undo_outside(&self, writer: &mut Writer, review: &Review) -> Result<()> {
        let is_latest_act =
            review.casework.decision.as_ref().is_none_or(|it| it.what == Decision::PaidOutside);
        let Some(paid) = review.paid_outside.as_ref().filter(|_| is_latest_act) else {
            return Ok(());
        };
        let recorders = Vec::from_iter(paid.recorded_by.as_deref());
        let why = "Another approver than the one who recorded the payment must undo it.";
        self.stand_apart(&User::all_named(writer, &recorders).await?, why)?;
        if let Some(debt) = review.debt() {
            for (credit, _) in Payable::credits(writer, Some(&debt.supplier_id)).await? {
                writer.affects(Affected::Case(credit.debt.case_id));
            }
            writer.affects(Affected::Numbered(debt.supplier_id, debt.number));
        }
        Ok(Allocation::undo(writer, &paid.payment).await?)
    }
}
