//! Keeps each case's line in the queue, the payable that it states and what it teaches in step with
//! the facts.
//! Nothing is decided by a line, so those of other cases can follow a commit.

use std::collections::BTreeSet;

use countersign_domain::id::CaseId;
use countersign_store::{Reader, records::Listing};
use futures_util::future::BoxFuture;

use crate::{
    cases::{Casework, Review},
    ledger::{Affected, Ledger, Writer},
    payables::Payable,
    refusal::{Refusal, Result, is_one_case_alone},
};

impl Writer {
    pub(crate) async fn review(&mut self, case_id: &CaseId) -> Result<Review> {
        Review::of(&mut self.transaction, &self.ledger, case_id).await
    }

    /// To be called after every write to a case.
    pub(crate) fn restage<'a>(&'a mut self, case_id: &'a CaseId) -> BoxFuture<'a, Result<Review>> {
        Box::pin(async move {
            let review = self.review(case_id).await?;
            self.restage_by(review).await
        })
    }

    /// The review must be of this transaction, and later than its last write to the case.
    pub(crate) fn restage_by(&mut self, review: Review) -> BoxFuture<'_, Result<Review>> {
        Box::pin(async move {
            self.relist_case(&review.line(), &review.dossier).await?;
            self.learn_from(&review).await?;

            let (stated, wanted) = (review.stated.clone(), review.payable_to_state());
            match (&stated, &wanted) {
                _ if stated == wanted => return Ok(review),
                (_, Some(wanted)) => wanted.save(self).await?,
                (Some(stated), None) => stated.withdraw(self).await?,
                (None, None) => {}
            }
            let contested = wanted.iter().filter(|_| !review.records.rivals.is_empty());
            for Payable { debt, .. } in stated.iter().chain(contested) {
                self.affects(Affected::Numbered(debt.supplier_id.clone(), debt.number.clone()));
            }
            if !review.is_policy_empty {
                for Payable { debt, .. } in stated.into_iter().chain(wanted) {
                    self.affects(Affected::Signed(Some(debt.supplier_id)));
                }
            }
            Ok(review)
        })
    }

    pub(crate) fn commit(self) -> BoxFuture<'static, Result<()>> {
        Box::pin(async move {
            self.transaction.commit().await?;
            // The act is done whatever comes of this, and a case's page puts its line right too.
            if let Err(error) = self.ledger.follow(self.affected).await {
                tracing::warn!("could not bring the queue up to date: {error}");
            }
            Ok(())
        })
    }
}

impl Review {
    /// The case that pays a debt is the one that states it, in place of any copy.
    pub(crate) async fn take_over_payable(&self, writer: &mut Writer) -> Result<Payable> {
        let incomplete =
            "Its supplier, company, number, amount and currency must all be known first.";
        let payable = self.as_payable(Payable::stated_by(writer, self.case_id()).await?.as_ref());
        let payable = payable.ok_or_else(|| Refusal::Conflict(incomplete.into()))?;
        for copy in &self.records.rivals {
            copy.withdraw(writer).await?;
        }
        let debt = &payable.debt;
        writer.affects(Affected::Numbered(debt.supplier_id.clone(), debt.number.clone()));
        // It may have been paid in place of a case that it resembles.
        for other in self.assessment.holds.iter().filter_map(|hold| hold.other_case.clone()) {
            writer.affects(Affected::Case(other));
        }
        payable.save(writer).await?;
        Ok(payable)
    }
}

impl Ledger {
    pub(crate) async fn follow(&self, mut affected: BTreeSet<Affected>) -> Result<()> {
        while let Some(cases) = affected.pop_first() {
            let case_ids = cases_in(&mut self.read().await?, cases).await?;
            for case_id in case_ids {
                match self.current(&case_id).await {
                    Ok((_, more)) => affected.extend(more),
                    Err(refusal) if is_one_case_alone(&refusal) => {}
                    Err(refusal) => return Err(refusal),
                }
            }
        }
        Ok(())
    }

    /// The case as it stands, and whatever else is affected by bringing it up to date. It takes
    /// the lock only if something is out of date.
    pub(crate) async fn current(&self, case_id: &CaseId) -> Result<(Review, BTreeSet<Affected>)> {
        let mut reader = self.read().await?;
        let review = Review::of(&mut reader, self, case_id).await?;
        let line = reader.summary(case_id).await.ok().flatten();
        drop(reader);
        if line == Some(review.line()) && review.stated == review.payable_to_state() {
            return Ok((review, BTreeSet::new()));
        }
        let mut writer = self.write().await?;
        let review = writer.restage(case_id).await?;
        writer.transaction.commit().await?;
        Ok((review, writer.affected))
    }
}

async fn cases_in(reader: &mut Reader, affected: Affected) -> Result<Vec<CaseId>> {
    Ok(match affected {
        Affected::Case(case_id) => vec![case_id],
        Affected::Undecided(supplier) => reader.undecided_cases(supplier.as_ref()).await?,
        Affected::Numbered(supplier, number) => reader.cases_numbered(&supplier, &number).await?,
        Affected::Signed(supplier) => {
            let signed = Listing {
                subject: supplier.as_deref(),
                ..Listing::in_state(Casework::BEING_SIGNED)
            };
            reader.list::<Casework>(signed).await?.into_iter().map(|it| it.case_id).collect()
        }
    })
}
