//! The invented company of a walk: its people, its suppliers, and how they write their numbers.

pub(super) const COOLING_OFF_HOURS: u32 = 24;

pub(super) fn configuration() -> String {
    format!(
        r#"
        organisation = {{ name = "Harbourline Foods Ltd", domains = ["harbourlinefoods.example"] }}
        payments.pain001 = {{ name = "Harbourline Foods Ltd", account = "DE89370400440532013000" }}
        people = {{ require_totp = false, session_hours = 720, cooling_off_hours = {COOLING_OFF_HOURS} }}
        ocr.enabled = false
        "#
    )
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    Viewer,
    Reviewer,
    Approver,
    Administrator,
}

/// A place in [`PEOPLE`].
pub(super) type Person = usize;

pub(super) const PEOPLE: [(&str, Rank); 5] = [
    ("vera", Rank::Viewer),
    ("rui", Rank::Reviewer),
    ("ana", Rank::Approver),
    ("bo", Rank::Approver),
    ("ada", Rank::Administrator),
];
pub(super) const ADMINISTRATOR: Person = 4;

pub(super) struct Vendor {
    pub(super) id: &'static str,
    pub(super) name: &'static str,
    pub(super) domain: &'static str,
    pub(super) lookalike: &'static str,
    pub(super) phone: &'static str,
    /// All are truly theirs, and only the first is on file at the start.
    pub(super) accounts: [&'static str; 3],
}

pub(super) static VENDORS: [Vendor; 3] = [
    Vendor {
        id: "V1",
        name: "Marlow Tools BV",
        domain: "marlowtools.example",
        lookalike: "rnarlowtools.example",
        phone: "+44 113 496 0001",
        accounts: ["NL61ZZZZ0000004321", "NL76ZZZZ0718263540", "NL88ZZZZ0592047118"],
    },
    Vendor {
        id: "V2",
        name: "Quillon Packaging BV",
        domain: "quillonpackaging.example",
        lookalike: "quilionpackaging.example",
        phone: "+44 113 496 0002",
        accounts: ["NL82ZZZZ0846120975", "NL39ZZZZ0263958401", "NL77ZZZZ0437701692"],
    },
    Vendor {
        id: "V3",
        name: "Okapi Hardware BV",
        domain: "okapihardware.example",
        lookalike: "okapihardvvare.example",
        phone: "+44 113 496 0003",
        accounts: ["NL43ZZZZ0381746205", "NL84ZZZZ0925310478", "NL11ZZZZ0154829637"],
    },
];

/// One company, which is on file twice: the record to keep, and the one to merge into it.
pub(super) static TWINS: [&Vendor; 2] = [&VENDORS[0], &VENDORS[2]];

pub(super) const FRAUDSTERS_ACCOUNT: &str = "DE73999999990000001234";
pub(super) const FRAUDSTERS_PHONE: &str = "+44 20 7946 0999";

pub(super) const POLICIES: [&str; 3] = [
    "rule = [{ name = 'Large', when = 'amount > 700', signatures = 2 }]",
    "rule = [{ name = 'Daily limit', when = 'day_total > 4000', hold = true }]",
    "rule = [{ name = 'Busy week', when = 'recent_total > 3000', signatures = 2 }]",
];

pub(super) fn vendor_named(name: &str) -> Option<&'static Vendor> {
    VENDORS.iter().find(|vendor| vendor.name == name)
}

/// Who is paid what, as an invoice, a page or a bank file says it.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Bill {
    pub(super) payee: String,
    pub(super) number: String,
    pub(super) amount: String,
    pub(super) currency: String,
    pub(super) account: String,
}

impl Bill {
    /// Which invoice of its supplier's this is. It is looked up, and never parsed.
    pub(super) fn serial(&self) -> Option<usize> {
        (1..1000).find(|serial| spellings(*serial).contains(&self.number))
    }
}

/// All suppliers count alike, so a number alone names no debt.
pub(super) fn spellings(serial: usize) -> [String; 4] {
    [
        format!("RE-2026-{serial:03}"),
        format!("RE-2026-{serial}"),
        format!("re2026{serial:03}"),
        format!("RE/2026/{serial:03}"),
    ]
}
