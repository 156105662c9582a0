//! Who the public record is asked about: the supplier's file first, and then the invoice.

use countersign_domain::{
    evidence::{Cited, Sources},
    invoice::Kind,
    supplier::{Supplier, names_of},
    tools::registries::{CheckVat, Entity},
};

use crate::{extractor::Extracted, prelude::*};

pub(super) struct Subject {
    pub(super) entity: Entity,
    /// Where its name, numbers and addresses were read.
    pub(super) sources: Sources,
    /// The invoice's own first, since that is the one in question.
    pub(super) tax_ids: Vec<Cited<String>>,
    pub(super) domains_on_file: Vec<String>,
    /// A person will have to verify the supplier or an account.
    pub(super) is_unverified: bool,
    banks_in_britain: bool,
}

impl Subject {
    pub(super) fn of(extracted: &Extracted) -> Option<Self> {
        let invoice = &extracted.invoice;
        let on_file = extracted.identity.supplier.as_ref();
        let mut sources =
            on_file.map(Sources::from).or(invoice.supplier_name.as_ref().map(Sources::from))?;
        let mut tax_ids = Vec::from_iter(invoice.telling_tax_id().cloned());
        let mut entity = on_file.map(|it| as_on_file(&it.value)).unwrap_or_default();
        if let Some(cited @ Cited { value: supplier, .. }) = on_file {
            tax_ids.extend(supplier.tax_ids.iter().map(|id| Cited::new(id.clone(), cited)));
        }
        let printed = [
            (&invoice.supplier_name, &mut entity.names),
            (&invoice.supplier_address, &mut entity.addresses),
        ];
        for (field, known) in printed {
            if let Some(field) = field.as_ref().filter(|field| !known.contains(&field.value)) {
                known.push(field.value.clone());
                sources = sources.and(field);
            }
        }
        for id in &tax_ids {
            if !entity.other_numbers.contains(&id.value) {
                entity.other_numbers.push(id.value.clone());
                sources = sources.and(id);
            }
        }
        if entity.countries.is_empty() {
            entity
                .countries
                .extend(tax_ids.iter().find_map(|id| issuer(&id.value)).map(String::from));
        }
        let is_newcomer = on_file.is_none() && invoice.kind() == Kind::Invoice;
        Some(Self {
            entity,
            sources,
            tax_ids,
            domains_on_file: on_file
                .map(|supplier| supplier.value.domains.clone())
                .unwrap_or_default(),
            banks_in_britain: invoice.accounts.iter().any(|it| it.value.key().starts_with("uk:")),
            is_unverified: is_newcomer || extracted.unverified_accounts().next().is_some(),
        })
    }

    pub(super) fn name(&self) -> String {
        self.entity.name().to_owned()
    }

    pub(super) fn country(&self) -> Option<String> {
        self.entity.countries.first().cloned()
    }

    /// Reason enough to ask Companies House. Where it banks is no proof of where it is registered.
    pub(super) fn may_be_british(&self) -> bool {
        self.country().map_or(self.banks_in_britain, |country| country == "GB")
    }
}

/// Without its tax numbers, which an invoice's own come before.
pub(super) fn as_on_file(supplier: &Supplier) -> Entity {
    Entity {
        names: names_of(supplier).cloned().collect(),
        countries: Vec::from_iter(supplier.country.clone()),
        company_number: supplier.company_number.clone(),
        addresses: Vec::from_iter(supplier.address.clone()),
        ..Entity::default()
    }
}

/// The country that a VAT number's prefix names.
fn issuer(tax_id: &str) -> Option<&'static str> {
    let in_the_eu = CheckVat { tax_id: tax_id.to_owned() }.parts().map(|(prefix, _)| prefix);
    let elsewhere = || ["GB", "CH", "NO"].into_iter().find(|prefix| tax_id.starts_with(prefix));
    in_the_eu.or_else(elsewhere).map(|prefix| match prefix {
        "EL" => "GR",
        "XI" => "GB",
        country => country,
    })
}
