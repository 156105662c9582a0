//! Learning each supplier's habits, from the invoices that people signed or attested and from the
//! places that reviewers pointed at.

use countersign_domain::{
    digest::sha256,
    habits::{Billed, Habits, Lesson, Specimen, Teachable},
    id::{CaseId, SupplierId},
    signal::Level,
};
use countersign_store::{
    Result,
    cases::Stage,
    habits::KIND,
    records::{Attested, Listing},
    sql,
};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{cases::Review, ledger::Writer, people::User};

/// Habits change, so only this many of the latest invoices count.
const LATEST_INVOICES: i64 = 24;
const LATEST_LESSONS: i64 = 20;
const ATTESTED: &str = "attested";

/// An invoice that people vouched for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Vouched {
    /// `None` for one from a past mailbox.
    pub(crate) case: Option<CaseId>,
    pub(crate) supplier_id: SupplierId,
    pub(crate) received_at: Timestamp,
    pub(crate) specimen: Specimen,
}

#[derive(Serialize, Deserialize)]
struct Taught {
    supplier_id: SupplierId,
    at: Timestamp,
    lesson: Lesson,
}

impl Review {
    /// A forgery that was paid to the true account must not pass for the supplier's way.
    fn vouched(&self) -> Option<Vouched> {
        let is_part_released = !self.dues.allocated.is_zero() && self.paid_outside.is_none();
        let is_signed = match self.stage() {
            Stage::Signed | Stage::Released => true,
            Stage::Open => is_part_released,
            Stage::Rejected | Stage::Closed => false,
        };
        let is_sound =
            self.assessment.level < Level::High && self.unverified_accounts().next().is_none();
        let specimen = self.reading.specimen.clone().filter(|_| is_signed && is_sound)?;
        let bill = self.bill();
        Some(Vouched {
            case: Some(self.case_id().clone()),
            supplier_id: self.supplier.as_ref()?.id.clone(),
            received_at: self.reading.received_at,
            specimen: Specimen { bill: Billed::from(&bill), ..specimen },
        })
    }
}

impl Writer {
    /// A case counts towards the habits for as long as its signatures do.
    pub(crate) async fn learn_from(&mut self, review: &Review) -> Result<()> {
        if review.casework.round == 0 && review.casework.signatures.is_empty() {
            return Ok(());
        }
        let (known, wanted) = (self.get::<Vouched>(review.case_id()).await?, review.vouched());
        match &wanted {
            _ if known == wanted => return Ok(()),
            Some(wanted) => self.put(wanted).await?,
            None => _ = self.remove::<Vouched>(review.case_id()).await?,
        }
        for vouched in known.into_iter().chain(wanted) {
            self.relearn(&vouched.supplier_id).await?;
        }
        Ok(())
    }

    /// Returns how many of the supplier's invoices were attested.
    pub(crate) async fn forget_attested(&mut self, supplier_id: &SupplierId) -> Result<usize> {
        let listing = Listing { state: Some(ATTESTED), ..Listing::about(supplier_id) };
        let attested: Vec<Vouched> = self.list(listing).await?;
        for vouched in &attested {
            self.remove::<Vouched>(&vouched.id()).await?;
        }
        self.relearn(supplier_id).await.map(|()| attested.len())
    }

    /// It takes the place of any lesson on that field of that layout.
    pub(crate) async fn teach(&mut self, supplier_id: &SupplierId, lesson: Lesson) -> Result<()> {
        let is_replaced =
            |it: &Lesson| it.field == lesson.field && it.layout.fit_loosely(&lesson.layout);
        self.forget_lessons(supplier_id, is_replaced).await?;
        self.put(&Taught { supplier_id: supplier_id.clone(), at: self.now(), lesson }).await?;
        self.relearn(supplier_id).await
    }

    /// Returns whether there was such a lesson.
    pub(crate) async fn forget_lessons(
        &mut self,
        supplier_id: &SupplierId,
        is_meant: impl Fn(&Lesson) -> bool,
    ) -> Result<bool> {
        let mut meant: Vec<Taught> = self.list(Listing::about(supplier_id)).await?;
        meant.retain(|taught| is_meant(&taught.lesson));
        for taught in &meant {
            self.remove::<Taught>(&taught.id()).await?;
        }
        if !meant.is_empty() {
            self.relearn(supplier_id).await?;
        }
        Ok(!meant.is_empty())
    }

    /// As a signature does, a lesson lapses when its login is disabled or reset.
    pub(crate) async fn lapse_lessons_of(&mut self, user: &User) -> Result<()> {
        for Taught { supplier_id, at, lesson } in self.list(Listing::default()).await? {
            if lesson.by == user.name && !user.has_stood_since(at) {
                self.forget_lessons(&supplier_id, |it| *it == lesson).await?;
            }
        }
        Ok(())
    }

    pub(crate) async fn move_habits(&mut self, from: &SupplierId, to: &SupplierId) -> Result<()> {
        for vouched in self.list::<Vouched>(Listing::about(from)).await? {
            self.remove::<Vouched>(&vouched.id()).await?;
            self.put(&Vouched { supplier_id: to.clone(), ..vouched }).await?;
        }
        for taught in self.list::<Taught>(Listing::about(from)).await? {
            self.put(&Taught { supplier_id: to.clone(), ..taught }).await?;
        }
        self.relearn(from).await?;
        self.relearn(to).await
    }

    /// Writes the one row that agents read.
    pub(crate) async fn relearn(&mut self, supplier_id: &SupplierId) -> Result<()> {
        let latest = |limit| Listing { limit: Some(limit), ..Listing::about(supplier_id) };
        let vouched: Vec<Vouched> = self.list(latest(LATEST_INVOICES)).await?;
        let taught: Vec<Taught> = self.list(latest(LATEST_LESSONS)).await?;
        let specimens: Vec<_> = vouched.into_iter().map(|it| it.specimen).collect();
        let lessons = taught.into_iter().map(|it| it.lesson).collect();
        let body = serde_json::to_string(&Habits::of(supplier_id.clone(), &specimens, lessons))?;
        let id = sql::storable(supplier_id.to_string());
        let tag = self.keys().tag(&[KIND, &id, &body]);
        let replace =
            "ON CONFLICT (supplier_id) DO UPDATE SET body = excluded.body, tag = excluded.tag";
        let row = [id.into(), body.into(), tag.into()];
        sql::insert(self.connection(), "INSERT INTO habits", vec![row], replace).await.map(drop)
    }
}

impl Attested for Vouched {
    const KIND: &'static str = "vouched";

    fn id(&self) -> String {
        let of_the_bill = || sha256(json!([self.supplier_id, self.specimen.bill]).to_string());
        self.case.as_ref().map_or_else(of_the_bill, CaseId::to_string)
    }

    fn at(&self) -> Timestamp {
        self.received_at
    }

    fn subject(&self) -> String {
        self.supplier_id.to_string()
    }

    fn state(&self) -> &'static str {
        if self.case.is_some() { "signed" } else { ATTESTED }
    }
}

impl Attested for Taught {
    const KIND: &'static str = "lesson";

    fn id(&self) -> String {
        format!("{}:{}", self.lesson.case, Teachable::name(self.lesson.field))
    }

    fn at(&self) -> Timestamp {
        self.at
    }

    fn subject(&self) -> String {
        self.supplier_id.to_string()
    }
}
