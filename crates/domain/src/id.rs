//! Ids, a type for each thing that has one, so that none can be given in place of another.

use core::{borrow::Borrow, fmt, ops::Deref};

use serde::{Deserialize, Serialize};

use crate::prelude::*;

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $name(String);

        impl $name {
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl Deref for $name {
            type Target = str;

            fn deref(&self) -> &str {
                &self.0
            }
        }

        impl Borrow<str> for $name {
            fn borrow(&self) -> &str {
                &self.0
            }
        }

        impl From<String> for $name {
            fn from(id: String) -> Self {
                Self(id)
            }
        }

        impl From<&str> for $name {
            fn from(id: &str) -> Self {
                Self(id.to_owned())
            }
        }

        impl PartialEq<&str> for $name {
            fn eq(&self, other: &&str) -> bool {
                self.0 == *other
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(&self.0)
            }
        }
    )*};
}

ids! {
    /// Made from the message's contents, so a second delivery has the id of the first.
    MessageId,
    /// Its message's id, a dash, and its place among that message's cases.
    CaseId,
    /// As the ERP has it. See [`SupplierId::in_erp_of`].
    SupplierId,
    /// One of our own companies.
    CompanyId,
    ChangeId,
    PayableId,
    RunId,
    WatchId,
}

impl MessageId {
    /// The ids that this message's cases get, in order.
    pub fn cases(&self) -> impl Iterator<Item = CaseId> {
        (1_u32..).map(move |number| format!("{self}-{number}").into())
    }
}

impl SupplierId {
    /// Two companies' ERPs may give one id to different suppliers, so the id of any company but the
    /// main one is written after that company's, as in `de:70001`.
    pub fn in_erp_of(&self, company: &CompanyId) -> Self {
        if company.is_main() { self.clone() } else { format!("{company}:{self}").into() }
    }

    /// Undoes [`Self::in_erp_of`]: whose ERP the id is from, and how that writes it.
    pub fn place_among(&self, group: &[CompanyId]) -> (CompanyId, &str) {
        let of_another = self.split_once(':').and_then(|(prefix, id)| {
            Some((group.iter().find(|company| *company == &prefix)?.clone(), id))
        });
        of_another.unwrap_or((CompanyId::main(), self))
    }
}

impl CompanyId {
    /// The company that `[organisation]` describes.
    pub fn main() -> Self {
        "main".into()
    }

    pub fn is_main(&self) -> bool {
        *self == Self::main()
    }
}
