//! VIES: is the EU VAT number valid, and whose is it?

use countersign_domain::{
    claim::{Claim, Findings},
    name::legal::{Likeness, Name},
    signal::public_record::{VAT_NUMBER_NOT_VALID, VAT_NUMBER_OTHER_HOLDER, VAT_NUMBER_VALID},
    token::Token,
    tools::registries::{CheckVat, VatStatus},
};

use super::{matching::bears_name, skipped, subject::Subject};
use crate::prelude::*;

pub(super) async fn check(subject: &Subject, token: &Token<CheckVat>) -> Findings {
    let mut requests = subject.tax_ids.iter().map(|id| (id, CheckVat { tax_id: id.value.clone() }));
    let Some((tax_id, request)) = requests.find(|(_, request)| request.parts().is_some()) else {
        return Findings::default();
    };
    let status = match token.call(request).await {
        Ok(status) => status,
        Err(error) => return skipped("vat_number", error),
    };
    let number = &tax_id.value;
    let (signal, text) = match &status.value {
        VatStatus::NotValid => (
            &VAT_NUMBER_NOT_VALID,
            format!("VIES does not list {number} as valid for trade between EU countries."),
        ),
        VatStatus::Valid { holder: None } => (
            &VAT_NUMBER_VALID,
            format!("VIES lists {number} as valid, and withholds its holder's name."),
        ),
        VatStatus::Valid { holder: Some(holder) } if is_ours(subject, holder) => {
            (&VAT_NUMBER_VALID, format!("VIES lists {number} as valid and held by {holder}."))
        }
        VatStatus::Valid { holder: Some(holder) } => (
            &VAT_NUMBER_OTHER_HOLDER,
            format!("VIES lists {number} as held by {holder}, not by {}.", subject.name()),
        ),
    };
    let claim = Claim::new(signal, text, &status).citing(tax_id).citing(subject.sources.clone());
    Findings { claims: vec![claim], ..Findings::default() }
}

/// Tax offices spell the legal form out, put it first, or add the owner's name.
fn is_ours(subject: &Subject, holder: &str) -> bool {
    let within = |name| Name::new(name).likeness_in(holder) >= Likeness::Partial;
    bears_name(&subject.entity, holder) || subject.entity.all_names().any(within)
}
