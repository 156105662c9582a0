//! An export of any of the three kinds, for those who take them all in the same way.

use countersign_domain::{invoice::PastInvoice, order::Order, supplier::Supplier};
use serde::{Deserialize, Serialize};

use crate::{
    Export, Options, Problem, Unreadable,
    layout::{self, Column},
    read_history, read_orders, read_suppliers, table,
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ExtractKind {
    #[default]
    Suppliers,
    Bills,
    Orders,
}

#[derive(Debug)]
pub enum Extract {
    Suppliers(Export<Supplier>),
    Bills(Export<PastInvoice>),
    Orders(Export<Order>),
}

impl ExtractKind {
    pub const ALL: [Self; 3] = [Self::Suppliers, Self::Bills, Self::Orders];

    pub fn name(self) -> &'static str {
        match self {
            Self::Suppliers => "suppliers",
            Self::Bills => "bills",
            Self::Orders => "orders",
        }
    }

    pub fn read(self, files: &[&[u8]], options: &Options) -> Result<Extract, Unreadable> {
        match (self, files) {
            (Self::Suppliers, _) => read_suppliers(files, options).map(Extract::Suppliers),
            (Self::Bills, [file]) => read_history(file, options).map(Extract::Bills),
            (Self::Orders, [file]) => read_orders(file, options).map(Extract::Orders),
            _ => Err(Unreadable(format!("import {} one file at a time", self.name()))),
        }
    }

    /// The files' headers, whether or not we know any of them.
    pub fn headers_in(self, files: &[&[u8]]) -> Vec<String> {
        let kind = match self {
            Self::Suppliers => &layout::SUPPLIERS,
            Self::Bills => &layout::HISTORY,
            Self::Orders => &layout::ORDERS,
        };
        let mut headers = Vec::new();
        for header in files.iter().flat_map(|file| table::headers_in(file, kind)) {
            if !headers.contains(&header) {
                headers.push(header);
            }
        }
        headers
    }
}

/// Evaluates the same expression for whichever export it is.
macro_rules! of_export {
    ($extract:expr, $export:ident => $value:expr) => {
        match $extract {
            Extract::Suppliers($export) => $value,
            Extract::Bills($export) => $value,
            Extract::Orders($export) => $value,
        }
    };
}

impl Extract {
    /// Whole records, as from an export with every column.
    pub fn of_suppliers(records: Vec<Supplier>) -> Self {
        Self::Suppliers(Export {
            states_blocks: true,
            ..Export::new(&[], records, Default::default())
        })
    }

    pub fn count(&self) -> usize {
        of_export!(self, export => export.records.len())
    }

    /// Whose headers these are, such as "Xero".
    pub fn system(&self) -> &'static str {
        of_export!(self, export => export.system)
    }

    pub fn problems(&self) -> &[Problem] {
        of_export!(self, export => &export.problems)
    }

    pub fn unknown_columns(&self) -> &[String] {
        of_export!(self, export => &export.unknown_columns)
    }

    /// The header that one of our columns, named as `--map` names it, was found under.
    pub fn header_of(&self, name: &str) -> Option<&str> {
        let (column, found) = (Column::named(name)?, of_export!(self, export => &export.found));
        found.iter().find(|(other, _)| *other == column).map(|(_, header)| header.as_str())
    }
}
