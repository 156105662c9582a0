//! What one supplier is owed and has been paid, read once for all the lines of a file.

use std::collections::HashMap;

use countersign_agents::identity::number_key;

use crate::{
    config::Config,
    payments::{Casework, Review, Terms},
    refusal::Result,
    store::{Reader, records::Listing},
};

#[derive(Default)]
pub(super) struct Book {
    signed: Vec<Owed>,
    /// Invoice numbers as they are written, by their keys.
    paid: HashMap<String, String>,
}

/// An invoice that has all its signatures.
#[derive(Clone)]
pub(super) struct Owed {
    pub(super) terms: Terms,
    pub(super) number_key: String,
    pub(super) signers: Vec<String>,
}

impl Book {
    /// In the file of one of our own runs, what is owed is exactly what that run released.
    pub(super) async fn of(
        reader: &mut Reader,
        config: &Config,
        supplier_id: &str,
        own_run: Option<&str>,
    ) -> Result<Self> {
        let mut book = Self::default();
        for casework in reader.list::<Casework>(Listing::about(supplier_id)).await? {
            if casework.run_id.as_deref() == own_run {
                let review = Review::of(reader, config, &casework.case_id).await?;
                if own_run.is_some() || review.releasable_terms().is_ok() {
                    book.signed.extend(Owed::of(review));
                }
            } else if let (Some(_), Some(signed)) = (&casework.run_id, casework.signatures.first())
            {
                book.mark_paid(&signed.terms.invoice_number);
            }
        }
        Ok(book)
    }

    pub(super) fn owed(&self) -> impl Iterator<Item = &Owed> {
        self.signed.iter().filter(|owed| !self.paid.contains_key(&owed.number_key))
    }

    pub(super) fn paid_under(&self, number_key: &str) -> Option<&String> {
        self.paid.get(number_key)
    }

    pub(super) fn mark_paid(&mut self, number: &str) {
        self.paid.insert(number_key(number), number.to_owned());
    }
}

impl Owed {
    fn of(Review { terms, signatures, .. }: Review) -> Option<Self> {
        let signers = signatures.into_iter().map(|signature| signature.signer).collect();
        terms.map(|terms| Self { number_key: number_key(&terms.invoice_number), terms, signers })
    }
}
