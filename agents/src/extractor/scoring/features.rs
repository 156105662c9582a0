//! All that can be said for or against a candidate.

use serde::{Deserialize, Serialize};

use crate::prelude::*;

/// The names are the keys in `weights.toml`. A feature holds or not, unless it says what it counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Feature {
    // Of several fields.
    /// Its caption is the field's own name, such as `Invoice no.` or `Due date`.
    Named,
    /// `Invoice / customer no.`, `Invoice / delivery date`.
    JointCaption,
    /// `Invoice 1042`.
    AfterTitle,
    NearTitle,
    CaptionAbove,
    /// Counts the unknown words in its caption.
    StrayWords,
    Repeated,
    Letterhead,
    InFooter,
    InTable,
    /// From 0 at the top of the first page to 1 at its foot and beyond.
    Lateness,
    /// From 0 for body type to 1 for type that is twice as large.
    Prominence,

    // Of the invoice number.
    /// `Document no.`, `Receipt no.`.
    NamedDocumentNumber,
    /// A title and `No.`, with other words between.
    TitleAndNumber,
    /// `No.`, beside or under the title.
    NumberByTitle,
    /// The same with an unknown word, which may say of what it is the number.
    QualifiedNumberByTitle,
    /// It ends a heading: a title that we do not know with its `No.`, or a known one and one word.
    AfterHeading,
    BareNumber,
    Reference,
    /// It has no digit.
    InLetters,
    /// A credit note's own number, as against the invoice's that it credits.
    OfCreditNote,
    /// Counts the unknown words that follow it.
    WordsAfter,
    FarFromCaption,
    /// Its caption has another code right under it.
    CaptionHeadsAnother,
    /// The caption above it has a number on its own line.
    CaptionHasValue,
    /// It has a sum beside it, as an earlier invoice has that is deducted or recalled.
    Priced,
    /// Other words lead up to its caption, as they do to an invoice that is only referred to.
    InASentence,
    /// The file's name ends with it, and has no other digit.
    NamesTheFile,
    /// Nothing but the file's name speaks for it.
    Uncaptioned,

    // Of the issue date.
    /// `Invoice date of the deposit`.
    QualifiedIssueDate,
    TitleAndDate,
    BareDate,
    /// `Date`, with unknown words or over a column.
    QualifiedDate,
    /// `Invoice 1042 of 3 May`.
    DatedTitle,
    /// It stands by itself or after a town, as a letter's date does.
    Dateline,
    /// After no more than `on` or `of`, which prose has too.
    Dated,
    AfterTown,
    /// A caption that we do not know says what it is.
    UnknownCaption,

    // Of the total and the amount due.
    NamedGrandTotal,
    NamedTotal,
    NamedDue,
    NamedAmount,
    NamedPayment,
    NamedNet,
    /// Under a caption for a total or an amount due, which more often stands to the left.
    UnderSumCaption,
    /// Under `Total`, which mostly heads the last column of the items.
    UnderTotal,
    BesideCaption,
    Zero,
    /// It has neither cents nor a currency.
    WrittenAsCount,
    WithCurrency,
    /// The two or three figures before it add up to it, whatever they are called.
    SumOfNeighbours,
    NetPlusTax,
    /// With the tax added, it makes another amount that is shown.
    BeforeTax,
    /// The amount due plus what was paid.
    BeforePayments,
    IncludesArrears,
    LargestTotal,
    Largest,
    /// The lines add up to it, with the tax and the charges between.
    LinesLeadToIt,
    /// They do, and more is added to it further down.
    LinesLeadPastIt,
    /// They lead to another total, and its own caption says more than `Total`.
    BeyondLines,
    /// It is one line of several.
    IsLine,

    // Of the supplier's name.
    SellerCaption,
    AccountHolder,
    /// It opens a one-line address.
    SenderLine,
    /// From 0 at the foot of the letterhead to 1 at the top of the page.
    Height,
    /// 3 for the first name in the letterhead, 2 for the second and 1 for the third.
    Precedence,
    HeadsFooter,
    /// The legal name and address that company law has put in the footer.
    Imprint,
    Signature,
    LegalForm,
    AboveAddress,
    HeadsAddress,
    HeadsContacts,
    /// A domain on the page begins with its first word.
    LikeDomain,
    /// The domain is the name.
    IsDomain,
    Addressee,
    AmongBuyersLines,
    Bank,

    // Of the tax id.
    NamedVatId,
    NamedTaxNumber,
    /// A country's code, and the length of that country's VAT ids.
    VatShape,
    /// Its caption or its block says that it is the seller's.
    Sellers,
    /// The buyer's lines have it too.
    AlsoBuyers,
    UnderSuppliersName,
    UnderAnotherFirm,
    UnderAnotherName,
}

/// The features of one candidate, each with its degree.
#[derive(Clone, Debug, Default)]
pub struct Features(Vec<(Feature, f32)>);

impl Features {
    pub fn iter(&self) -> impl Iterator<Item = (Feature, f32)> {
        self.0.iter().copied()
    }

    pub(crate) fn has(&self, feature: Feature) -> bool {
        self.iter().any(|(known, _)| known == feature)
    }

    pub fn with(self, feature: Feature, holds: bool) -> Self {
        self.graded(feature, f32::from(holds))
    }

    pub(crate) fn counting(self, feature: Feature, count: usize) -> Self {
        self.graded(feature, count as f32)
    }

    /// A feature counts once, at the highest degree that it was given.
    pub(crate) fn graded(mut self, feature: Feature, degree: f32) -> Self {
        match self.0.iter_mut().find(|(known, _)| *known == feature) {
            Some((_, known)) => *known = known.max(degree),
            None if degree > 0.0 => self.0.push((feature, degree)),
            None => {}
        }
        self
    }

    pub(crate) fn and(self, more: &Self) -> Self {
        more.iter().fold(self, |all, (feature, degree)| all.graded(feature, degree))
    }
}

impl From<Feature> for Features {
    fn from(feature: Feature) -> Self {
        Self::default().with(feature, true)
    }
}
