//! The tables that Xero and QuickBooks Online import, and our own. Neither system imports payments
//! as such, so those are the lines of a bank statement, to be matched with the bills.

use countersign_domain::account::Account;
use jiff::civil::Date;
use rust_decimal::Decimal;

use super::{Bookings, Choices, Creditor, PaymentMade};
use crate::spreadsheet::{Datum, csv, csv_for_excel};

/// One transfer, as the bank shows it, however many invoices it pays.
struct StatementLine<'a> {
    first: &'a PaymentMade,
    amount: Decimal,
    numbers: String,
}

impl<'a> StatementLine<'a> {
    fn all_of(payments: &'a [PaymentMade]) -> Vec<Self> {
        let line = |paid: &'a [PaymentMade]| Self {
            first: &paid[0],
            amount: -paid.iter().map(|it| it.money.amount).sum::<Decimal>(),
            numbers: Vec::from_iter(paid.iter().map(|it| it.invoice_number.as_str())).join(" "),
        };
        payments.chunk_by(|one, next| one.transfer_id == next.transfer_id).map(line).collect()
    }
}

/// A header, and how to fill the cell under it.
type Columns<'a, T> = &'a [(&'static str, &'a dyn Fn(&T) -> Datum)];

fn table<T>(rows: &[T], columns: Columns<T>) -> (Vec<&'static str>, Vec<Vec<Datum>>) {
    let cells = |row| columns.iter().map(|(_, cell)| cell(row)).collect();
    (columns.iter().map(|(header, _)| *header).collect(), rows.iter().map(cells).collect())
}

pub(super) fn our_own(bookings: &Bookings) -> Vec<u8> {
    let (headers, rows) = match bookings {
        Bookings::Bills(bills) => table(
            bills,
            &[
                ("vendor_id", &|it| it.creditor.id()),
                ("supplier", &|it| it.creditor.name()),
                ("invoice_number", &|it| it.number.as_str().into()),
                ("issue_date", &|it| it.issue_date.into()),
                ("due_date", &|it| it.due_date.into()),
                ("currency", &|it| it.money.currency.to_string().into()),
                ("total", &|it| it.money.amount.into()),
                ("tax", &|it| it.tax.into()),
                ("order_number", &|it| it.order_number.as_deref().into()),
                ("signed_by", &|it| it.signers.join(", ").into()),
                ("case", &|it| it.case_id.as_str().into()),
            ],
        ),
        Bookings::Payments(payments) => table(
            payments,
            &[
                ("vendor_id", &|it| it.creditor.id()),
                ("supplier", &|it| it.creditor.name()),
                ("invoice_number", &|it| it.invoice_number.as_str().into()),
                ("date", &|it| it.day.into()),
                ("currency", &|it| it.money.currency.to_string().into()),
                ("amount", &|it| it.money.amount.into()),
                ("account", &|it| it.account.to_string().into()),
                ("transfer", &|it| it.transfer_id.as_str().into()),
            ],
        ),
        Bookings::Changes(changes) => table(
            changes,
            &[
                ("vendor_id", &|it| it.creditor.id()),
                ("supplier", &|it| it.creditor.name()),
                ("account", &|it| it.account.to_string().into()),
                ("account_holder", &|it| it.holder().into()),
                ("verified_on", &|it| it.day.into()),
                ("called_by", &|it| it.called_by.as_deref().into()),
                ("approved_by", &|it| it.approved_by.as_str().into()),
            ],
        ),
    };
    csv_for_excel(&headers, rows)
}

pub(super) fn xero(bookings: &Bookings, choices: &Choices) -> Vec<u8> {
    let (headers, rows) = match bookings {
        Bookings::Bills(bills) => table(
            bills,
            &[
                ("*ContactName", &|it| it.creditor.name()),
                ("*InvoiceNumber", &|it| it.number.as_str().into()),
                ("*InvoiceDate", &|it| choices.date(it.issue_date)),
                ("*DueDate", &|it| choices.date(it.due_date.unwrap_or(it.issue_date))),
                ("Description", &|it| format!("Signed by {}", it.signers.join(" and ")).into()),
                ("*Quantity", &|_| Datum::Figure("1".into())),
                ("*UnitAmount", &|it| it.money.amount.into()),
                ("*AccountCode", &|_| choices.account.as_deref().into()),
                ("*TaxType", &|_| "".into()),
                ("TaxAmount", &|it| it.tax.into()),
                ("Currency", &|it| it.money.currency.to_string().into()),
            ],
        ),
        Bookings::Payments(payments) => table(
            &StatementLine::all_of(payments),
            &[
                ("*Date", &|it| choices.date(it.first.day)),
                ("*Amount", &|it| it.amount.into()),
                ("Payee", &|it| it.first.creditor.name()),
                ("Description", &|it| {
                    format!("{} {}", it.first.money.currency, it.first.transfer_id).into()
                }),
                ("Reference", &|it| it.numbers.as_str().into()),
            ],
        ),
        Bookings::Changes(changes) => table(
            changes,
            &[
                ("*ContactName", &|it| it.creditor.name()),
                ("BankAccountName", &|it| it.holder().into()),
                ("BankAccountNumber", &|it| run_together(&it.account).into()),
            ],
        ),
    };
    csv(&headers, rows)
}

pub(super) fn quickbooks(bookings: &Bookings, choices: &Choices) -> Vec<u8> {
    let (headers, rows) = match bookings {
        Bookings::Bills(bills) => table(
            bills,
            &[
                ("Bill No", &|it| it.number.as_str().into()),
                ("Supplier", &|it| it.creditor.name()),
                ("Bill Date", &|it| choices.date(it.issue_date)),
                ("Due Date", &|it| choices.date(it.due_date.unwrap_or(it.issue_date))),
                ("Memo", &|it| format!("Signed by {}", it.signers.join(" and ")).into()),
                ("Account", &|_| choices.account.as_deref().into()),
                ("Line Amount", &|it| it.money.amount.into()),
                ("Line Tax Amount", &|it| it.tax.into()),
                ("Currency", &|it| it.money.currency.to_string().into()),
            ],
        ),
        Bookings::Payments(payments) => table(
            &StatementLine::all_of(payments),
            &[
                ("Date", &|it| choices.date(it.first.day)),
                ("Description", &|it| {
                    let name = &it.first.creditor.record.name;
                    format!("{name} {} ({})", it.numbers, it.first.money.currency).into()
                }),
                ("Amount", &|it| it.amount.into()),
            ],
        ),
        // Its list of suppliers has no column for a bank account.
        Bookings::Changes(changes) => table(
            changes,
            &[
                ("Name", &|it| it.creditor.name()),
                ("Notes", &|it| format!("Verified on {}: {}", it.day, it.account.printed()).into()),
            ],
        ),
    };
    csv(&headers, rows)
}

/// Xero has one field for the bank's code and the number.
fn run_together(account: &Account) -> String {
    match account {
        Account::Iban(text) | Account::PayPal(text) => text.clone(),
        Account::Numbered { bank, number, .. } => format!("{bank}{number}"),
    }
}

impl Creditor {
    fn id(&self) -> Datum {
        self.erp_ids.first().map(String::as_str).into()
    }

    fn name(&self) -> Datum {
        self.record.name.as_str().into()
    }
}

impl Choices {
    fn date(&self, date: Date) -> Datum {
        let format = if self.month_first { "%m/%d/%Y" } else { "%d/%m/%Y" };
        Datum::Figure(date.strftime(format).to_string())
    }
}
