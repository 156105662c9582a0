//! The rows of a payment run that an ERP wrote as a table.

use countersign_domain::account::Account;
use rust_decimal::Decimal;

use crate::{
    Options, Problem, Problems, Unreadable, accounts, contacts,
    layout::Column,
    notation::{self, Notation},
    table::{Row, Table},
};

/// A row of a payment run. What could not be read is `None`, and among the problems.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PaymentRow {
    pub row: usize,
    pub payee: Option<String>,
    pub account: Option<Account>,
    pub amount: Option<Decimal>,
    pub currency: Option<String>,
    pub reference: Option<String>,
}

pub(crate) fn read(
    table: &Table,
    options: &Options,
    problems: &mut Problems,
) -> Result<Vec<PaymentRow>, Unreadable> {
    let cells = table.rows().filter_map(|row| row.aligned().ok()?.cell(Column::Total));
    let amounts = Notation::settle::<Decimal>(options.decimal_comma, cells)?;
    // A row with an account is a payment, even to someone called "Total".
    let (totals, rows): (Vec<_>, Vec<_>) =
        table.rows().partition(|row| row.is_summary() && !names_an_account(*row));
    let payments: Vec<_> = rows
        .into_iter()
        .filter_map(|row| Some(payment(problems.keep(row.aligned())?, amounts, problems)))
        .collect();

    let sum = payments.iter().try_fold(Decimal::ZERO, |sum, it| sum.checked_add(it.amount?));
    if let ([total], Some(sum)) = (totals.as_slice(), sum)
        && let Some(cell) = total.cell(Column::Total)
        && problems.keep(amounts.read::<Decimal>(cell)).is_some_and(|stated| stated != sum)
    {
        problems.add(cell.problem(&format!("is not the sum of the payments, which is {sum}")));
    }
    Ok(payments)
}

fn names_an_account(row: Row) -> bool {
    Column::ACCOUNTS.iter().any(|&it| row.cell(it).is_some())
}

fn payment(row: Row, amounts: Notation, problems: &mut Problems) -> PaymentRow {
    let currency = notation::currency(row.cell(Column::Currency), row.cell(Column::Total));
    let references: Vec<_> = row.cells(Column::InvoiceNumber).map(|cell| cell.text).collect();
    PaymentRow {
        row: row.number(),
        payee: row.text(Column::Name).map(contacts::name),
        account: account(row, problems),
        amount: problems.keep(amount(row, amounts)),
        currency: problems.keep(currency).flatten(),
        reference: (!references.is_empty()).then(|| references.join(" ")),
    }
}

fn amount(row: Row, amounts: Notation) -> Result<Decimal, Problem> {
    amounts.read(row.cell(Column::Total).ok_or_else(|| row.problem("has no amount"))?)
}

/// With two accounts in a row, we might check one while the bank pays the other.
fn account(row: Row, problems: &mut Problems) -> Option<Account> {
    let mut accounts = accounts::read(row, None, problems);
    accounts.dedup_by_key(|account| account.key());
    if accounts.len() > 1 {
        problems.add(row.problem("has more than one account"));
        return None;
    }
    if !names_an_account(row) {
        problems.add(row.problem("has no account"));
    }
    accounts.pop()
}
