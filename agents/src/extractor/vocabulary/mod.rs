//! What invoices call things, in each language that we read. The words are in the TOML files here.
//!
//! A list is one string with commas between its terms. Case, accents, spaces and punctuation do not
//! count, so `USt-IdNr` also matches `Ust.-Id.-Nr.`; `#` reads as `no` and `°` as `o`. The longest
//! term wins, and one term may carry several labels.

use alloc::collections::{BTreeMap, BTreeSet};

use compact_str::CompactString;
use once_cell::sync::Lazy;
use serde::Deserialize;

use super::tokens::{Token, fold};
use crate::{
    prelude::*,
    text::{begin_alike, head},
};

const ENGLISH: &str = include_str!("en.toml");
const OTHER_LANGUAGES: [&str; 15] = [
    include_str!("cs.toml"),
    include_str!("da.toml"),
    include_str!("de.toml"),
    include_str!("es.toml"),
    include_str!("fi.toml"),
    include_str!("fr.toml"),
    include_str!("hu.toml"),
    include_str!("it.toml"),
    include_str!("nl.toml"),
    include_str!("no.toml"),
    include_str!("pl.toml"),
    include_str!("pt.toml"),
    include_str!("ro.toml"),
    include_str!("sv.toml"),
    include_str!("tr.toml"),
];

/// What a term tells us. The names are the keys of each language's `[terms]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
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

#[derive(Deserialize)]
struct Language {
    /// From January on.
    months: Vec<String>,
    #[serde(default)]
    weekdays: String,
    terms: BTreeMap<Label, String>,
}

#[derive(Deserialize)]
struct World {
    terms: BTreeMap<Label, String>,
    currencies: BTreeMap<String, String>,
    shared_signs: BTreeMap<String, String>,
    countries: BTreeMap<String, Country>,
}

#[derive(Debug, PartialEq, Deserialize)]
pub(super) struct Country {
    names: String,
    /// The telephone prefix.
    pub(super) dial: Option<String>,
    pub(super) domain: Option<String>,
    /// The abbreviations that its addresses put before a postcode.
    #[serde(default)]
    pub(super) regions: String,
    /// Of the postcode's first part.
    #[serde(default)]
    pub(super) postcode_length: usize,
    /// Its currency, where that shares a sign with others.
    pub(super) currency: Option<String>,
    #[serde(default)]
    pub(super) month_first: bool,
    /// The lengths of its VAT ids after the prefix.
    #[serde(default)]
    pub(super) vat_lengths: Vec<usize>,
    /// A letter that all its VAT ids have, after its place behind the prefix.
    pub(super) vat_letter: Option<(usize, char)>,
}

/// What a currency's code, sign or name stands for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Money {
    Code(String),
    /// A sign such as `$`, with the codes that it can mean.
    OneOf(Vec<String>),
}

impl Money {
    /// Whether the two can stand for one currency, as `$` and `CAD` can.
    pub(super) fn may_be(&self, other: &Self) -> bool {
        self.codes().iter().any(|code| other.codes().contains(code))
    }

    /// The likeliest is first.
    pub(super) fn codes(&self) -> &[String] {
        match self {
            Self::Code(code) => core::slice::from_ref(code),
            Self::OneOf(codes) => codes,
        }
    }
}

#[derive(Default)]
pub(super) struct Vocabulary {
    /// Sorted by key.
    terms: Vec<(String, Labels)>,
    /// The [`head`] of each, which is searched much sooner.
    heads: Vec<u64>,
    /// For each byte, and for one past the last: how many terms begin with a lower one.
    below: Vec<usize>,
    months: BTreeMap<String, i8>,
    weekdays: BTreeSet<String>,
    currencies: BTreeMap<String, Money>,
    country_names: BTreeMap<String, String>,
    countries: BTreeMap<String, Country>,
}

pub(super) static VOCABULARY: Lazy<Vocabulary> = Lazy::new(Vocabulary::load);

fn keys(list: &str) -> impl Iterator<Item = String> {
    list.split(',').map(fold).filter(|key| !key.is_empty())
}

impl Vocabulary {
    fn load() -> Self {
        let mut vocabulary = Self::default();
        vocabulary.add_language(ENGLISH, Labels::of(&[Label::English]));
        for language in OTHER_LANGUAGES {
            vocabulary.add_language(language, Labels::default());
        }
        vocabulary.add_world(include_str!("world.toml"));
        vocabulary.terms.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        vocabulary.terms.dedup_by(|later, kept| {
            let same = later.0 == kept.0;
            if same {
                kept.1 = kept.1.and(later.1);
            }
            same
        });
        vocabulary.heads = vocabulary.terms.iter().map(|(key, _)| head(key)).collect();
        let below = |byte: u64| vocabulary.heads.partition_point(|head| head >> 56 < byte);
        vocabulary.below = (0..=256).map(below).collect();
        vocabulary
    }

    fn add_terms(&mut self, terms: &BTreeMap<Label, String>, shared: Labels) {
        for (label, list) in terms {
            self.terms.extend(keys(list).map(|key| (key, shared.and(Labels::of(&[*label])))));
        }
    }

    fn add_language(&mut self, file: &str, shared: Labels) {
        let language: Language = toml::from_str(file).expect("a built-in vocabulary is valid");
        self.add_terms(&language.terms, shared);
        self.weekdays.extend(keys(&language.weekdays));
        for (names, month) in language.months.iter().zip(1..) {
            self.months.extend(keys(names).map(|key| (key, month)));
        }
    }

    fn add_world(&mut self, file: &str) {
        let world: World = toml::from_str(file).expect("a built-in vocabulary is valid");
        self.add_terms(&world.terms, Labels::default());
        for (code, signs) in &world.currencies {
            let spellings = keys(signs).chain([fold(code)]);
            self.currencies.extend(spellings.map(|key| (key, Money::Code(code.clone()))));
        }
        for (signs, codes) in &world.shared_signs {
            let money = Money::OneOf(codes.split(' ').map(str::to_owned).collect());
            self.currencies.extend(keys(signs).map(|key| (key, money.clone())));
        }
        for (code, country) in &world.countries {
            self.country_names.extend(keys(&country.names).map(|key| (key, code.clone())));
        }
        self.countries = world.countries;
        let labelled = |label| move |key: &String| (key.clone(), Labels::of(&[label]));
        self.terms.extend(self.currencies.keys().map(labelled(Label::Currency)));
        self.terms.extend(self.country_names.keys().map(labelled(Label::Country)));
    }

    /// The longest term that these tokens begin with: how many it covers, its key and its labels.
    pub(super) fn longest(&self, tokens: &[Token]) -> Option<(usize, &str, Labels)> {
        let initial = usize::from(tokens.first()?.key.bytes().next()?);
        let filed =
            Some(self.below[initial]..self.below[initial + 1]).filter(|it| !it.is_empty())?;
        let (terms, heads) = (&self.terms[filed.clone()], &self.heads[filed]);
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
            let first = heads.partition_point(|head| *head < wanted);
            if !heads.get(first).is_some_and(|it| begin_alike(*it, wanted, prefix.len())) {
                break;
            }
            match terms[first..].iter().find(|(key, _)| **key >= *prefix) {
                Some((key, labels)) if **key == *prefix => {
                    found = Some((count, key.as_str(), *labels))
                }
                Some((key, _)) if key.starts_with(&*prefix) => {}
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
        let (key, labels) =
            &self.terms[self.terms.binary_search_by(|(key, _)| key.as_str().cmp(head)).ok()?];
        (!is_calculation).then_some((1, key.as_str(), *labels))
    }

    /// Whether these letters are somewhere in a term with this label.
    pub(super) fn has_term_with(&self, letters: &str, wanted: Label) -> bool {
        let mut terms = self.terms.iter();
        !letters.is_empty()
            && terms.any(|(key, labels)| labels.has(wanted) && key.contains(letters))
    }

    /// Whether a long term with this label is one slip away from this word.
    pub(super) fn has_term_near(&self, word: &str, wanted: Label) -> bool {
        const SHORTEST: usize = 7;
        let mut terms =
            self.terms.iter().filter(|(key, labels)| labels.has(wanted) && key.len() >= SHORTEST);
        terms.any(|(key, _)| strsim::levenshtein(key, word) <= 1)
    }

    pub(super) fn month(&self, key: &str) -> Option<i8> {
        self.months.get(key).copied()
    }

    pub(super) fn is_weekday(&self, key: &str) -> bool {
        self.weekdays.contains(key)
    }

    pub(super) fn currency(&self, key: &str) -> Option<&Money> {
        self.currencies.get(key)
    }

    /// By its ISO 3166 code.
    pub(super) fn country(&self, code: &str) -> Option<&Country> {
        self.countries.get(code)
    }

    pub(super) fn country_named(&self, key: &str) -> Option<&Country> {
        self.country(self.country_names.get(key)?)
    }

    pub(super) fn countries(&self) -> impl Iterator<Item = &Country> {
        self.countries.values()
    }
}
