//! What one supplier is owed, read once for all the lines of a file.

use countersign_domain::{
    id::{RunId, SupplierId},
    number::same_number,
};
use countersign_store::{Reader, records::Listing};

use crate::{
    cases::{Casework, Review, Terms},
    ledger::Ledger,
    refusal::{Refusal, Result},
};

#[derive(Default)]
pub(super) struct Book {
    signed: Vec<Owed>,
    /// The invoice numbers that earlier lines of the file pay.
    in_earlier_lines: Vec<String>,
}

/// An invoice that has all its signatures.
#[derive(Clone)]
pub(super) struct Owed {
    pub(super) terms: Terms,
    pub(super) signers: Vec<String>,
}

impl Book {
    /// In the file of one of our own runs, what is owed is exactly what that run released.
    pub(super) async fn of(
        reader: &mut Reader,
        ledger: &Ledger,
        supplier_id: &SupplierId,
        own_run: Option<&RunId>,
    ) -> Result<Self> {
        let mut book = Self::default();
        let mut cases: Vec<Casework> = reader.list(Listing::about(supplier_id)).await?;
        cases.retain(|casework| casework.run_id.as_ref() == own_run);
        for Casework { case_id, signatures, .. } in cases {
            let signatures = match own_run {
                Some(_) => signatures,
                None => match Review::of(reader, ledger, &case_id).await {
                    Ok(review) if review.releasable_terms().is_ok() => review.signatures,
                    Ok(_) | Err(Refusal::Tampered) => continue,
                    Err(refusal) => return Err(refusal),
                },
            };
            let signers = signatures.iter().map(|it| it.signer.clone()).collect();
            book.signed
                .extend(signatures.into_iter().next().map(|it| Owed { terms: it.terms, signers }));
        }
        Ok(book)
    }

    pub(super) fn owed(&self) -> impl Iterator<Item = &Owed> {
        self.signed
            .iter()
            .filter(|owed| self.in_an_earlier_line(&owed.terms.invoice_number).is_none())
    }

    /// The number as the earlier line's invoice writes it.
    pub(super) fn in_an_earlier_line(&self, number: &str) -> Option<&String> {
        self.in_earlier_lines.iter().find(|paid| same_number(paid, number))
    }

    pub(super) fn mark_paid(&mut self, number: &str) {
        self.in_earlier_lines.push(number.to_owned());
    }
}
