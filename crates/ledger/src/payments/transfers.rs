//! Turns the payments of a run into the transfers that the bank is asked for.

use countersign_domain::supplier::{PaymentMethod, PostalAddress, Supplier};
use countersign_rails::{Address, Transfer};

use super::Payment;
use crate::{
    cases::{Review, Terms},
    settings::{Rail, Settings},
};

/// Has each payment that can share a transfer with an earlier one name that transfer. One with a
/// reference of the supplier's goes alone, and so does one that the remittance has no room for.
pub(crate) fn combine(payments: &mut [Payment], rail: Rail) {
    let Some(room) = rail.room_for_remittance() else { return };
    let may_share = |it: &Payment| {
        let terms = &it.terms;
        terms.payment_reference.iter().all(|reference| *reference == terms.invoice_number)
    };
    for at in 1..payments.len() {
        let (earlier, payment) = (&payments[..at], &payments[at]);
        let joins = |first: &&Payment| {
            let (ours, theirs) = (&payment.terms, &first.terms);
            let together = earlier.iter().filter(|it| it.transfer_id() == first.end_to_end_id);
            first.shares_transfer.is_none()
                && may_share(first)
                && (&ours.supplier_id, &ours.account, &ours.money.currency)
                    == (&theirs.supplier_id, &theirs.account, &theirs.money.currency)
                && first.transfer(None, together.skip(1).chain([payment])).remittance_text().len()
                    <= room
        };
        let first = earlier.iter().filter(|_| may_share(payment)).find(joins);
        payments[at].shares_transfer = first.map(|first| first.end_to_end_id.clone());
    }
}

impl Payment {
    /// The id that the bank knows it by.
    pub(crate) fn transfer_id(&self) -> &str {
        self.shares_transfer.as_ref().unwrap_or(&self.end_to_end_id)
    }

    /// Its transfer, which also pays `others`.
    pub(super) fn transfer<'a>(
        &'a self,
        supplier: Option<&Supplier>,
        others: impl IntoIterator<Item = &'a Self>,
    ) -> Transfer {
        let (mut amount, mut note) = (self.transferred(), self.deductions_in_words());
        for other in others {
            amount = amount.saturating_add(other.transferred());
            note.push(format!("and {}", other.terms.invoice_number));
            note.extend(other.deductions_in_words());
        }
        Transfer {
            end_to_end_id: self.end_to_end_id.clone(),
            amount,
            note: (!note.is_empty()).then(|| note.join(" ")),
            ..in_full(&self.terms, supplier)
        }
    }
}

impl Review {
    /// The company's ways to pay, with the one that fits this payment best first.
    pub fn rails(&self, settings: &Settings) -> Vec<Rail> {
        let Some(terms) = &self.terms else { return Vec::new() };
        let (ours, transfer) =
            (settings.rails_of(&terms.company), in_full(terms, self.supplier.as_ref()));
        let method = self.supplier.as_ref().and_then(|supplier| supplier.payment_method);
        let is_cheque = method == Some(PaymentMethod::Cheque);
        let mut rails = ours.available();
        // NACHA carries only what is domestic, and then costs least.
        rails.sort_by_key(|&rail| match rail {
            Rail::External if is_cheque => 0,
            Rail::External => 4,
            _ if ours.carries(rail, &transfer).is_err() => 3,
            Rail::Nacha => 1,
            _ => 2,
        });
        rails
    }

    /// Why the bank may refuse this payment in a pain.001 file, although the file can be written.
    pub fn pain001_warning(&self, settings: &Settings) -> Option<String> {
        let terms = self.terms.as_ref()?;
        let payer = settings.rails_of(&terms.company).pain001.as_ref()?;
        payer.warning(&in_full(terms, self.supplier.as_ref()))
    }
}

fn in_full(terms: &Terms, supplier: Option<&Supplier>) -> Transfer {
    let terms = terms.clone();
    // A factor is not at the supplier's address.
    let supplier = supplier.filter(|supplier| supplier.name == terms.payee);
    Transfer {
        end_to_end_id: "proposed".into(),
        payee: terms.payee,
        country: supplier.and_then(|supplier| supplier.country.clone()),
        address: supplier.and_then(address_of),
        account: terms.account,
        amount: terms.money.amount,
        currency: terms.money.currency.to_string(),
        invoice_number: Some(terms.invoice_number),
        payment_reference: terms.payment_reference,
        note: None,
    }
}

fn address_of(supplier: &Supplier) -> Option<Address> {
    match supplier.postal.clone() {
        Some(PostalAddress { street, postcode, town }) => Some(Address { street, postcode, town }),
        None => Address::from_line(supplier.address.as_deref()?, supplier.country.as_deref()?),
    }
}
