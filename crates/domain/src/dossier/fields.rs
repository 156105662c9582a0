//! The fields of a sealed dossier.

use jiff::civil::Date;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use super::Flaw;
use crate::{
    account::Account,
    evidence::{Cited, Sources},
    id::CompanyId,
    invoice::{Advance, Discount, Instalment, Invoice, Kind, Settlement},
    prelude::*,
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Field<T> {
    pub value: T,
    /// Keys of the dossier's evidence.
    pub sources: Vec<String>,
    /// Rules left it out and a model pointed at it, so a person confirms it before it is paid on.
    #[serde(default, skip_serializing_if = "core::ops::Not::not")]
    pub picked_by_model: bool,
}

/// Turns the sources of the thing so named into keys of the dossier's evidence.
type Resolve<'a> = dyn FnMut(&str, &Sources) -> Result<Vec<String>, Flaw> + 'a;

fn seal<T: Clone>(name: &str, cited: &Cited<T>, resolve: &mut Resolve) -> Result<Field<T>, Flaw> {
    Ok(Field {
        value: cited.value.clone(),
        sources: resolve(name, &cited.sources)?,
        picked_by_model: false,
    })
}

/// Lists each field once, so that none can be sealed without its citations being checked.
macro_rules! fields {
    ($($name:ident: $type:ty,)*) => {
        #[derive(Clone, Debug, Default, Serialize, Deserialize)]
        #[serde(default)]
        pub struct Fields {
            $(
                #[serde(skip_serializing_if = "Option::is_none")]
                pub $name: Option<Field<$type>>,
            )*
            pub accounts: Vec<Field<Account>>,
        }

        impl Fields {
            pub fn seal(invoice: &Invoice, picked: &Invoice, resolve: &mut Resolve) -> Result<Self, Flaw> {
                Ok(Self {
                    $($name: match invoice.$name.as_ref().or(picked.$name.as_ref()) {
                        Some(cited) => Some(Field {
                            picked_by_model: invoice.$name.is_none(),
                            ..seal(stringify!($name), cited, resolve)?
                        }),
                        None => None,
                    },)*
                    accounts: (invoice.accounts.iter())
                        .map(|account| seal("accounts", account, resolve))
                        .collect::<Result<_, _>>()?,
                })
            }

            pub(super) fn citations(&self) -> Vec<(&str, &[String])> {
                let single = [$(self.$name.as_ref().map(|it| (stringify!($name), &it.sources[..])),)*];
                let accounts = self.accounts.iter().map(|it| ("accounts", &it.sources[..]));
                single.into_iter().flatten().chain(accounts).collect()
            }
        }
    };
}

fields! {
    kind: Kind,
    supplier_name: String,
    supplier_address: String,
    tax_id: String,
    invoice_number: String,
    issue_date: Date,
    due_date: Date,
    currency: String,
    net: Decimal,
    tax: Decimal,
    total: Decimal,
    amount_due: Decimal,
    order_number: String,
    payment_reference: String,
    billed_to: String,
    company: CompanyId,
    settlement: Settlement,
    advance: Advance,
    refers_to: String,
    discount: Discount,
    instalments: Vec<Instalment>,
}

impl<T: Clone> Field<T> {
    /// The value, unless it is only a model's pick.
    pub fn by_rule(&self) -> Option<T> {
        (!self.picked_by_model).then(|| self.value.clone())
    }
}

impl Fields {
    /// What is left to pay.
    pub fn payable(&self) -> Option<&Field<Decimal>> {
        self.amount_due.as_ref().or(self.total.as_ref())
    }
}
