//! What a bill says in sentences: whether it is to be paid by transfer, and when.

mod deadlines;
mod done;
mod doubt;
pub(super) mod instalments;
mod sentence;
pub(super) mod settlement;
pub(super) mod terms;

pub(super) use self::sentence::{Sentence, sentences};

/// What a phrase tells us. The names are the tables of `cues.toml`, which explains them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Cue {
    Debit,
    Card,
    Cash,
    Takes,
    Via,
    Debits,
    YourAccount,
    Transfer,
    Request,
    DoNotPay,
    Paid,
    Received,
    Completed,
    Money,
    Already,
    Whole,
    Open,
    Nil,
    Automatic,
    ThisBill,
    Thanks,
    PaidInFull,
    Method,
    Terms,
    Offer,
    Condition,
    Obligation,
    Negation,
    Failure,
    Refund,
    Earlier,
    Part,
    Pay,
    By,
    Days,
    WorkingDays,
    Weeks,
    Net,
    AtOnce,
    FromMonthEnd,
    ToMonthEnd,
    ToCommercialMonthEnd,
    NextMonthEnd,
    NextMonth,
    Discount,
    Penalty,
    OtherLimit,
    Instalments,
    Nothing,
}
