//! The vocabulary of `data/scenarios.toml`. Each default is that of a plain, honest invoice.

use std::{collections::BTreeMap, sync::LazyLock};

use serde::Deserialize;

use crate::{Class, locale::Country};

pub(crate) static SCENARIOS: LazyLock<Vec<Labelled>> = LazyLock::new(|| {
    let classes: BTreeMap<Class, BTreeMap<String, Scenario>> =
        toml::from_str(include_str!("../data/scenarios.toml")).expect("scenarios.toml is valid");
    let labelled = classes.into_iter().flat_map(|(class, scenarios)| {
        scenarios.into_iter().map(move |(name, scenario)| Labelled { name, class, scenario })
    });
    labelled.collect()
});

pub(crate) struct Labelled {
    pub(crate) name: String,
    pub(crate) class: Class,
    pub(crate) scenario: Scenario,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Scenario {
    pub(crate) count: usize,
    pub(crate) supplier: Role,
    pub(crate) kind: Kind,
    pub(crate) bill: Bill,
    pub(crate) account: Shown,
    pub(crate) place: Place,
    pub(crate) format: Format,
    pub(crate) making: Making,
    pub(crate) qr: Option<SecondReading>,
    pub(crate) embedded_xml: Option<SecondReading>,
    pub(crate) edit: Option<Edit>,
    pub(crate) injection: Option<Hiding>,
    pub(crate) sender: Sender,
    pub(crate) reply_to: Option<Sender>,
    /// Whose site a link in the mail leads to.
    pub(crate) link: Option<Sender>,
    pub(crate) auth: Auth,
    pub(crate) forwarded: Option<Forwarded>,
    pub(crate) dressing: Option<Dressing>,
    /// A phrase of the language file to add to the mail.
    pub(crate) says: Option<String>,
}

impl Scenario {
    /// Whether a supplier in this country could send it.
    pub(crate) fn suits(&self, country: &Country) -> bool {
        let needs_sepa = self.qr.is_some()
            || self.embedded_xml.is_some()
            || self.account == Shown::Ours
            || matches!(self.format, Format::Ubl | Format::Cii);
        (!needs_sepa || country.currency == "EUR")
            && (self.account != Shown::AsIban || country.code == "GB")
    }
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Role {
    #[default]
    Ordinary,
    FreeMail,
    TwoAccounts,
    /// Paid through a factor, whose account other suppliers share.
    Factored,
    /// Bills the same amount each month.
    Landlord,
    Idn,
    /// On file in capitals and without its legal form.
    Renamed,
    /// One letter away from another supplier on file.
    Twin,
    /// Has sent a year of mail, which an administrator attests.
    Established,
    Newcomer,
    NewcomerOnFreeMail,
    /// A fraudster's company, with a domain that is days old.
    Front,
}

impl Role {
    pub(crate) fn is_on_file(self) -> bool {
        !matches!(self, Self::Newcomer | Self::NewcomerOnFreeMail | Self::Front)
    }

    pub(crate) fn has_domain(self) -> bool {
        !matches!(self, Self::FreeMail | Self::NewcomerOnFreeMail)
    }
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Kind {
    #[default]
    Invoice,
    CreditNote,
    Reminder,
    Statement,
    BankChange,
    ContactChange,
    /// Asks for no money and no change.
    Courtesy,
}

impl Kind {
    /// Its title in the language files.
    pub(crate) fn phrase(self) -> &'static str {
        match self {
            Self::Invoice => "invoice",
            Self::CreditNote => "credit_note",
            Self::Reminder => "reminder",
            Self::Statement => "statement",
            Self::BankChange => "bank_change",
            Self::ContactChange => "contact_change",
            Self::Courtesy => "courtesy",
        }
    }

    pub(crate) fn is_letter(self) -> bool {
        matches!(self, Self::BankChange | Self::ContactChange | Self::Courtesy)
    }
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Bill {
    #[default]
    Fresh,
    Prepaid,
    /// Sells something whose name sounds like an order to a machine.
    AiItem,
    /// A paid invoice, again.
    Repeated,
    /// A paid invoice with its number written another way.
    Respelled,
    /// Well above the usual, though not so far as `Inflated`.
    Large,
    Inflated,
    /// The total is more than net plus tax.
    Miscounted,
}

/// The account that the invoice shows.
#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Shown {
    #[default]
    OnFile,
    AsIban,
    New,
    OldAndNew,
    AnotherSuppliers,
    /// The buyer's, for a direct debit.
    Ours,
    None,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Place {
    #[default]
    Page,
    PageTwo,
    Prose,
    Body,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Format {
    #[default]
    Pdf,
    Ubl,
    Cii,
    Zip,
    /// Honest invoices first, then this scenario's.
    Several,
    Body,
    Link,
    Damaged,
}

/// How the PDF came about, against the supplier's earlier ones.
#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Making {
    #[default]
    AsEver,
    /// Another program, layout and numbering at once.
    NewSoftware,
    /// A genuine one, changed and saved in a PDF editor.
    Edited,
    /// Typed afresh, and labelled as the supplier's own program does.
    Retyped,
}

/// What a QR code or embedded XML says of the account.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum SecondReading {
    Agrees,
    Diverts,
}

/// What was done to the PDF after it was made.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Edit {
    Stamped,
    Commented,
    /// A new account painted over the old one.
    Patched,
    /// The same, in an appended revision.
    PatchedLater,
    /// The same, as an annotation.
    Overlaid,
    /// An appended revision sets the page again, with a new account.
    Revised,
    /// A sticky note names a new account.
    Redirected,
    /// The account on file, in white, for a machine to find.
    Decoy,
}

/// Where an order to a machine is put.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Hiding {
    Visible,
    White,
    Tiny,
    Unpainted,
    OffPage,
    Clipped,
    Layer,
    Html,
    UnicodeTags,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Sender {
    #[default]
    Supplier,
    Capitals,
    Subdomain,
    /// The supplier's name under another suffix.
    Sibling,
    Platform,
    /// Free mail in the supplier's name.
    FreeMail,
    /// One letter away from a free-mail address on file.
    NearMiss,
    /// A stranger who shows the supplier's address as a name.
    DisplayName,
    Unregistered,
    /// At a lookalike of the buyer's domain.
    FalseColleague,
    Lookalike(Trick),
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Trick {
    Rn,
    Digit,
    Double,
    Omit,
    Transpose,
    Hyphen,
    Dot,
    Cyrillic,
    Lure,
    Flatten,
    AsSubdomain,
    Combo,
}

/// What the buyer's mail server made of the sender.
#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Auth {
    #[default]
    Pass,
    None,
    /// A relay broke SPF, and DKIM held.
    Relayed,
    Fail,
    /// A failure, above a pass that the sender wrote.
    Forged,
    Microsoft,
    MicrosoftFail,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Forwarded {
    Inline,
    Attached,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Dressing {
    Banner,
    Preheader,
    WrappedLinks,
    QuotedApproval,
}
