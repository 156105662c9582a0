//! Which header means what, for each system. The headers themselves are in `data/`.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    sync::LazyLock,
};

use serde::{Deserialize, de::value::StrDeserializer};

use crate::{
    Unreadable,
    words::{WordSet, fold},
};

/// DATEV has room for ten accounts in a row.
const ACCOUNTS_IN_A_ROW: u8 = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Column {
    VendorId,
    #[serde(alias = "supplier", alias = "payee")]
    Name,
    NameContinued,
    FirstName,
    TradingName,
    /// The name on the row's account.
    #[serde(alias = "account_holder")]
    Holder,
    Website,
    Email,
    Phone,
    Country,
    Address,
    Postcode,
    #[serde(alias = "city")]
    Town,
    TaxId,
    VatPrefix,
    VatDigits,
    CompanyNumber,
    Blocked,
    BlockedUntil,
    PaymentMethod,
    TermsDays,
    /// A key that another table of the same export uses in place of the supplier's id.
    Link,
    Iban,
    RoutingNumber,
    SortCode,
    Bsb,
    Ifsc,
    Bic,
    /// A national bank code, whose scheme follows from its shape and the country.
    BankCode,
    BankCountry,
    AccountNumber,
    AccountTrusted,
    AccountValidUntil,
    Paypal,
    #[serde(alias = "reference")]
    InvoiceNumber,
    OrderNumber,
    IssueDate,
    Currency,
    #[serde(alias = "amount")]
    Total,
    Net,
    Tax,
    Type,
    Status,
    /// Yes or no, or a status that speaks of payment alone.
    Paid,
    /// Yes or no.
    Open,
    /// Blank while the bill is open.
    ClearedOn,
    /// Debit (S) or credit (H).
    Side,
    ContraAccount,
}

impl Column {
    pub(crate) const AMOUNTS: [Self; 3] = [Self::Total, Self::Net, Self::Tax];
    /// Any one of these can name an account.
    pub(crate) const ACCOUNTS: [Self; 3] = [Self::Iban, Self::AccountNumber, Self::Paypal];

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::deserialize(StrDeserializer::<serde::de::value::Error>::new(name)).ok()
    }
}

/// A habit of one system's exports.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Trap {
    /// The file adds to suppliers that another file lists.
    DetailsOnly,
    /// Ids come with or without leading zeros, depending on the report.
    PaddedIds,
    /// A row that names no supplier belongs to the one above.
    ContinuationRows,
    /// A supplier's name stands alone on a row above its invoices.
    HeadingRows,
    /// An invoice has a row for each of its lines.
    RowPerLine,
    /// Amounts may be signed as the ledger sees them, with invoices below zero.
    NegativeInvoices,
    /// Customers and bookings of every kind share the file.
    DatevLedger,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Layout {
    pub system: String,
    #[serde(default)]
    traps: Vec<Trap>,
    /// One of these headers must be present, where the others are too common to tell by.
    #[serde(default)]
    requires: WordSet,
    #[serde(default)]
    ignored: WordSet,
    /// Document types that mean an invoice elsewhere, and something else in this system.
    #[serde(default)]
    pub other_types: WordSet,
    columns: BTreeMap<Column, Vec<String>>,
}

/// Where a column is in a file.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub column: Column,
    /// Which of the row's accounts it describes, counted from 1; 0 where they are not numbered.
    pub block: u8,
    pub index: usize,
}

impl Layout {
    pub(crate) fn has(&self, trap: Trap) -> bool {
        self.traps.contains(&trap)
    }

    /// In the order of the layout's own lists, so that the preferred header comes first.
    fn places(&self, headers: &Headers) -> Vec<Place> {
        let mut places = Vec::new();
        for (&column, names) in &self.columns {
            for name in names {
                let blocks = if name.contains("{n}") { 1..=ACCOUNTS_IN_A_ROW } else { 0..=0 };
                for block in blocks {
                    let found = headers.indices(&name.replace("{n}", &block.to_string()));
                    places.extend(found.iter().map(|&index| Place { column, block, index }));
                }
            }
        }
        places
    }
}

/// A row that may be the header row.
struct Headers(HashMap<String, Vec<usize>>);

impl Headers {
    fn new<'a>(cells: impl Iterator<Item = &'a str>) -> Self {
        let mut headers = HashMap::<_, Vec<_>>::new();
        for (index, cell) in cells.enumerate().filter(|(_, cell)| !cell.is_empty()) {
            headers.entry(fold(cell)).or_default().push(index);
        }
        Self(headers)
    }

    fn indices(&self, header: &str) -> &[usize] {
        self.0.get(&fold(header)).map_or(&[], Vec::as_slice)
    }

    fn among(&self, words: &WordSet) -> HashSet<usize> {
        let found = self.0.iter().filter(|(header, _)| words.has(header));
        found.flat_map(|(_, indices)| indices).copied().collect()
    }
}

/// A header row, understood.
pub(crate) struct Heading {
    pub layout: &'static Layout,
    pub places: Vec<Place>,
    /// How many of the headers the layout or the user's mapping knows.
    pub known: usize,
}

impl Heading {
    pub(crate) fn has(&self, column: Column) -> bool {
        self.places.iter().any(|place| place.column == column)
    }

    /// Whether the column under this header is read, or is left unread on purpose.
    pub(crate) fn knows(&self, index: usize, header: &str) -> bool {
        self.places.iter().any(|place| place.index == index) || self.layout.ignored.has(header)
    }

    pub(crate) fn has_accounts(&self) -> bool {
        Column::ACCOUNTS.into_iter().any(|it| self.has(it))
    }
}

/// The user's `--map` flags.
pub(crate) struct Mapping(pub Vec<(Column, String)>);

impl Mapping {
    pub(crate) fn new(pairs: &[(String, String)], kind: &FileKind) -> Result<Self, Unreadable> {
        let entry = |(name, header): &(String, String)| {
            let name = name.trim().to_lowercase();
            Column::named(&name).map(|column| (column, header.clone())).ok_or_else(|| {
                Unreadable(format!("--map: `{name}` is not one of our columns: {}", kind.columns()))
            })
        };
        pairs.iter().map(entry).collect::<Result<_, _>>().map(Self)
    }

    /// Whether it gives each column's number, for a file that has no headers.
    pub(crate) fn is_by_number(&self) -> bool {
        !self.0.is_empty() && self.0.iter().all(|(_, header)| header.parse::<u8>().is_ok())
    }

    fn places(&self, headers: &Headers) -> Vec<Place> {
        let places = self.0.iter().flat_map(|&(column, ref header)| {
            headers.indices(header).iter().map(move |&index| Place { column, block: 0, index })
        });
        places.collect()
    }
}

/// Supplier files, histories, orders or payment runs.
pub(crate) struct FileKind {
    layouts: LazyLock<Vec<Layout>>,
    is_enough: fn(&Heading) -> bool,
    /// What `is_enough` asks for, in words.
    pub needs: &'static str,
}

pub(crate) static SUPPLIERS: FileKind = FileKind {
    layouts: LazyLock::new(|| layouts(include_str!("../data/suppliers.toml"))),
    is_enough: |heading| {
        let keyed = heading.has(Column::VendorId) || heading.has(Column::Link);
        heading.has(Column::Name) || keyed && (heading.has_accounts() || heading.has(Column::Email))
    },
    needs: "the supplier's name, such as --map name=HEADER",
};

pub(crate) static HISTORY: FileKind = FileKind {
    layouts: LazyLock::new(|| layouts(include_str!("../data/history.toml"))),
    is_enough: |heading| {
        let named = heading.has(Column::Name) || heading.has(Column::VendorId);
        heading.has(Column::InvoiceNumber) && (named || heading.layout.has(Trap::HeadingRows))
    },
    needs: "the supplier and its invoice number, such as --map supplier=HEADER \
            --map invoice_number=HEADER",
};

pub(crate) static ORDERS: FileKind = FileKind {
    layouts: LazyLock::new(|| layouts(include_str!("../data/orders.toml"))),
    is_enough: |heading| {
        heading.has(Column::OrderNumber)
            && (heading.has(Column::Name) || heading.has(Column::VendorId))
    },
    needs: "the order's number and its supplier, such as --map order_number=HEADER \
            --map supplier=HEADER",
};

pub(crate) static PAYMENTS: FileKind = FileKind {
    layouts: LazyLock::new(|| layouts(include_str!("../data/payments.toml"))),
    is_enough: |heading| heading.has(Column::Total) && heading.has_accounts(),
    needs: "the amount and the account, such as --map amount=HEADER --map iban=HEADER. If the file \
            has no headers, give each column's number, such as --map amount=4",
};

fn layouts(data: &str) -> Vec<Layout> {
    #[derive(Deserialize)]
    struct File {
        layout: Vec<Layout>,
    }
    toml::from_str::<File>(data).expect("the built-in layouts are valid").layout
}

impl FileKind {
    /// Reads a row as headers, under the layout that knows most of them.
    pub(crate) fn heading<'a>(
        &'static self,
        cells: impl Iterator<Item = &'a str>,
        mapping: &Mapping,
    ) -> Option<Heading> {
        let headers = Headers::new(cells);
        let (mapped, common) = (mapping.places(&headers), self.layouts.first()?.places(&headers));
        let layouts = self.layouts.iter().filter(|layout| {
            layout.requires.is_empty() || !headers.among(&layout.requires).is_empty()
        });
        let headings = layouts.map(|layout| {
            let mut places = mapped.clone();
            let mut known: HashSet<_> = mapped.iter().map(|place| place.index).collect();
            fill(&mut places, &mut known, &layout.places(&headers));
            known.extend(headers.among(&layout.ignored));
            let own = known.len();
            fill(&mut places, &mut known, &common);
            Heading { layout, places, known: own }
        });
        // Reversed, so that the earlier layout wins a tie.
        headings.filter(self.is_enough).rev().max_by_key(|heading| heading.known)
    }

    /// The names of our own columns.
    pub(crate) fn columns(&self) -> String {
        let own = self.layouts.iter().take(1).flat_map(|layout| layout.columns.values());
        own.filter_map(|names| names.first().cloned()).collect::<Vec<_>>().join(", ")
    }
}

/// Adds the places whose column is still missing and whose header is still free.
fn fill(places: &mut Vec<Place>, known: &mut HashSet<usize>, more: &[Place]) {
    let is_new = |new: &&Place| {
        !known.contains(&new.index) && places.iter().all(|place| place.column != new.column)
    };
    let added: Vec<Place> = more.iter().filter(is_new).copied().collect();
    known.extend(added.iter().map(|place| place.index));
    places.extend(added);
}
