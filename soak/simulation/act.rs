//! What a person is shown and what they try, as plain data that the oracle can read.

use super::company::{Bill, Person, Rank};

/// A case's page, as it was when somebody opened it.
#[derive(Clone, Debug, Default)]
pub(super) struct Page {
    pub(super) case: String,
    /// The oracle's count of the case's corrections, decisions, reopenings and returns.
    pub(super) round: u32,
    /// What its forms send back.
    pub(super) digest: String,
    /// What its row in the batch sends back.
    pub(super) terms_digest: String,
    pub(super) terms: Option<Bill>,
    pub(super) policy: u32,
    pub(super) is_high: bool,
    pub(super) holds: Vec<Hold>,
    pub(super) asks: Asks,
}

#[derive(Clone, Debug)]
pub(super) struct Hold {
    pub(super) id: String,
    pub(super) signal: String,
    pub(super) needs: Needs,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Needs {
    Reason,
    Exception,
    Value(Field),
    /// Another act, or nothing more.
    Other,
    /// The page says that an act has settled it.
    NoAnswer,
}

/// What a page offers to do next.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Asks {
    CallBack,
    Account,
    Answers,
    Signature,
    Release,
    Reopening,
    #[default]
    Patience,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Field {
    Amount,
    Number,
    Supplier,
    Currency,
    Account,
}

/// What a change asks for.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Wish {
    Account(String),
    Merge,
}

/// A change, as its card shows it.
#[derive(Clone, Debug)]
pub(super) struct Card {
    pub(super) id: String,
    pub(super) digest: String,
    pub(super) payee: String,
    pub(super) wish: Wish,
}

#[derive(Clone, Debug)]
pub(super) struct Call {
    pub(super) payee: String,
    pub(super) wish: Wish,
    pub(super) phone: &'static str,
    pub(super) confirmed: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Return {
    pub(super) run: String,
    pub(super) case: String,
}

#[derive(Clone, Debug)]
pub(super) enum Act {
    Correct(Page, Field, String),
    Answer(Page, Hold),
    Sign { page: Page, with_reason: bool },
    SignBatch(Vec<Page>),
    Release(Vec<Page>),
    Reject(Page),
    Close(Page),
    Reopen(Page),
    CallFromCase(Page, Call),
    CallFromCard(Card, Call),
    Approve(Card),
    ImportSupplier { payee: &'static str, account: &'static str },
    Retire { payee: &'static str, account: &'static str },
    RequestMerge,
    ImportPaid(Bill),
    ReportReturn(Return),
    SecondReturn { request: String, of: Return },
    SwitchPolicy { version: u32 },
    SecondPolicy { request: String },
    Disable(Person),
    Reset(Person),
}

impl Act {
    pub(super) fn name(&self) -> &'static str {
        match self {
            Self::Correct(_, Field::Amount, _) => "correct an amount",
            Self::Correct(_, Field::Number, _) => "correct a number",
            Self::Correct(_, Field::Supplier, _) => "correct a supplier",
            Self::Correct(_, Field::Currency, _) => "correct a currency",
            Self::Correct(_, Field::Account, _) => "correct an account",
            Self::Answer(_, Hold { needs: Needs::Exception, .. }) => "record an exception",
            Self::Answer(..) => "answer a hold",
            Self::Sign { .. } => "sign",
            Self::SignBatch(_) => "sign a batch",
            Self::Release(pages) if pages.len() == 1 => "release one",
            Self::Release(_) => "release several",
            Self::Reject(_) => "reject",
            Self::Close(_) => "close",
            Self::Reopen(_) => "reopen",
            Self::CallFromCase(..) | Self::CallFromCard(..) => "call back",
            Self::Approve(Card { wish: Wish::Merge, .. }) => "approve a merge",
            Self::Approve(_) => "approve an account",
            Self::Retire { .. } => "retire an account",
            Self::RequestMerge => "request a merge",
            Self::ImportSupplier { .. } => "import suppliers",
            Self::ImportPaid(_) => "import history",
            Self::ReportReturn(_) => "report a return",
            Self::SecondReturn { .. } => "second a return",
            Self::SwitchPolicy { .. } => "switch policy",
            Self::SecondPolicy { .. } => "second a policy",
            Self::Disable(_) => "disable a login",
            Self::Reset(_) => "reset a login",
        }
    }

    /// The least role that may do it. `None` for what is done in the server's shell.
    pub(super) fn rank(&self) -> Option<Rank> {
        Some(match self {
            Self::ImportPaid(_) | Self::Reset(_) => return None,
            Self::SwitchPolicy { .. } | Self::Disable(_) => Rank::Administrator,
            Self::Answer(_, Hold { needs: Needs::Exception, .. })
            | Self::Sign { .. }
            | Self::SignBatch(_)
            | Self::Release(_)
            | Self::Reopen(_)
            | Self::Approve(_)
            | Self::ReportReturn(_)
            | Self::SecondReturn { .. }
            | Self::SecondPolicy { .. } => Rank::Approver,
            _ => Rank::Reviewer,
        })
    }

    /// The pages that it is done from.
    pub(super) fn pages(&self) -> &[Page] {
        match self {
            Self::Correct(page, ..)
            | Self::Answer(page, _)
            | Self::Sign { page, .. }
            | Self::Reject(page)
            | Self::Close(page)
            | Self::Reopen(page)
            | Self::CallFromCase(page, _) => std::slice::from_ref(page),
            Self::SignBatch(pages) | Self::Release(pages) => pages,
            _ => &[],
        }
    }
}
