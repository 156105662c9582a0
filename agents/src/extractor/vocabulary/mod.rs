//! What invoices call things, in each language that we read. The words are in the TOML files here.
//!
//! A list is one string with commas between its terms. Case, accents, spaces and punctuation do not
//! count, so `USt-IdNr` also matches `Ust.-Id.-Nr.`; `#` reads as `no` and `°` as `o`. The longest
//! term wins, and one term may carry several labels.

mod world;

use compact_str::CompactString;
use countersign_letters::head;

pub(super) use self::world::{Country, Money};
use super::tokens::Token;
use crate::text::{Table, compiled};

/// What a term tells us. The names are the keys of each language's `[terms]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Label {
    // Titles.
    Invoice,
    CreditNote,
    Reminder,
    Copy,
    Watermark,
    Statement,
    OtherDocument,
    /// An order or a contract. Invoices cite these, so only a plain heading is a title.
    Deal,
    // What a title may also say.
    ProForma,
    Receipt,
    /// The part that the buyer tears off and sends back, addressed to the seller.
    PaymentSlip,
    // What a letter says.
    BankChange,
    Negation,
    Overdue,
    /// A reminder that is not the first, or a threat.
    Escalation,
    PayRequest,
    // Captions of numbers.
    InvoiceNumber,
    CreditNumber,
    DocumentNumber,
    /// "No." by itself, which needs its neighbours to say of what.
    Number,
    Reference,
    Order,
    /// The seller's own number for an order, unless it is called ours.
    SalesOrder,
    PaymentReference,
    OtherNumber,
    /// Marks a number or a date as another document's.
    Earlier,
    Replaces,
    VatId,
    TaxNumber,
    CompanyNumber,
    // Captions of dates.
    IssueDate,
    Date,
    /// Joins a date to what it dates, as "of" does.
    Dated,
    DueDate,
    OtherDate,
    // Captions of amounts.
    GrandTotal,
    Total,
    Amount,
    Due,
    Net,
    Tax,
    Including,
    Excluding,
    Paid,
    Deposit,
    /// A line of a statement that records money received.
    Payment,
    /// Tax withheld, commission and retention, which the buyer keeps back.
    Withheld,
    Less,
    EarlyPayment,
    /// The caption of a balance in the buyer's favour.
    InCredit,
    /// Says the same after the figure.
    CreditMark,
    /// Shipping, discounts and all else that comes between net, tax and total.
    Adjustment,
    /// A sum that this bill does not ask for: the contract's, the year's, or one for paying late.
    OtherSum,
    /// Heads the old debts of one age.
    Ageing,
    After,
    /// A running sum at the foot of a page or the head of the next.
    CarriedOver,
    /// The heading of a column of items.
    Column,
    // Parties.
    Seller,
    Buyer,
    /// A buyer's caption that heads only where the goods went.
    ShipTo,
    Payee,
    Ours,
    Yours,
    Name,
    Firm,
    /// Stands between a brand and the firm behind it.
    BrandOf,
    LegalForm,
    /// A legal form that may also stand before the name.
    LeadingForm,
    Salutation,
    SignOff,
    Street,
    Contact,
    Bank,
    /// Common wording that is nobody's name.
    Boilerplate,
    Filler,
    Currency,
    Country,
    /// Set on every term that an English document might use.
    English,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Labels(u128);

impl Labels {
    pub(super) const fn of(labels: &[Label]) -> Self {
        match labels {
            [] => Self(0),
            [first, rest @ ..] => Self(1 << *first as u64).and(Self::of(rest)),
        }
    }

    pub(super) const fn and(self, more: Self) -> Self {
        Self(self.0 | more.0)
    }

    pub(super) fn has(self, label: Label) -> bool {
        self.0 & (1 << label as u64) != 0
    }

    pub(super) fn meets(self, others: Self) -> bool {
        self.0 & others.0 != 0
    }
}

pub(super) struct Vocabulary {
    terms: Table<Labels>,
    months: Table<i8>,
    weekdays: Table<()>,
}

pub(super) static VOCABULARY: Vocabulary = Vocabulary {
    terms: compiled!("extractor/vocabulary/terms"),
    months: compiled!("extractor/vocabulary/months"),
    weekdays: compiled!("extractor/vocabulary/weekdays"),
};

impl Vocabulary {
    /// The longest term that these tokens begin with: how many it covers, its key and its labels.
    pub(super) fn longest(&self, tokens: &[Token]) -> Option<(usize, &str, Labels)> {
        tokens.first().filter(|first| !first.key.is_empty())?;
        let (mut prefix, mut found) = (CompactString::default(), None);
        for (token, count) in tokens.iter().zip(1..) {
            if token.key.is_empty() {
                if token.is_any(":,;|") {
                    break;
                }
                continue;
            }
            prefix.push_str(&token.key);
            let wanted = head(&prefix);
            let may_begin_so = prefix.len().min(size_of_val(&wanted));
            let rows = self.terms.rows_from(wanted);
            let mut rows = rows.take_while(|row| row.bytes_shared_with(wanted) >= may_begin_so);
            match rows.find(|row| row.key() >= &*prefix) {
                Some(row) if row.key() == prefix => found = Some((count, row.key(), *row.value())),
                Some(row) if row.key().starts_with(&*prefix) => {}
                _ => break,
            }
        }
        found
    }

    /// As [`Self::longest`], for a word such as `Huurfactuur`, which is what its last part is.
    pub(super) fn compound(&self, word: &Token) -> Option<(usize, &str, Labels)> {
        const HEADS: [&str; 3] = ["factuur", "rechnung", "faktura"];
        // These make a calculation of a `Rechnung`.
        const CALCULATIONS: [&str; 5] =
            ["berechnung", "verrechnung", "anrechnung", "umrechnung", "aufrechnung"];
        let head = HEADS.iter().find(|head| word.is_word() && word.key.ends_with(*head))?;
        let is_calculation = CALCULATIONS.iter().any(|it| word.key.ends_with(it));
        let row = self.terms.row(head).filter(|_| !is_calculation)?;
        Some((1, row.key(), *row.value()))
    }

    /// Whether these letters are somewhere in a term with this label.
    pub(super) fn has_term_with(&self, letters: &str, wanted: Label) -> bool {
        !letters.is_empty() && self.labelled(wanted).any(|key| key.contains(letters))
    }

    /// Whether a long term with this label is one slip away from this word.
    pub(super) fn has_term_near(&self, word: &str, wanted: Label) -> bool {
        const SHORTEST: usize = 7;
        self.labelled(wanted)
            .any(|key| key.len() >= SHORTEST && strsim::levenshtein(key, word) <= 1)
    }

    fn labelled(&self, wanted: Label) -> impl Iterator<Item = &str> {
        self.terms.rows().filter(move |row| row.value().has(wanted)).map(|row| row.key())
    }

    pub(super) fn month(&self, key: &str) -> Option<i8> {
        self.months.get(key).copied()
    }

    pub(super) fn is_weekday(&self, key: &str) -> bool {
        self.weekdays.get(key).is_some()
    }
}
