//! Turns the rows of a ledger export into the invoices and credit notes among them.

use std::collections::{BTreeMap, HashMap};

use countersign_domain::invoice::{Kind, PastInvoice};
use jiff::civil::Date;
use rust_decimal::Decimal;

use crate::{
    Options, Problem, Problems, Unreadable, accounts, contacts, datev,
    layout::{Column, Trap},
    notation::{self, Notation},
    suppliers,
    table::{Cell, Row, Table, quoted},
    words::WORDS,
};

pub(crate) fn read(
    table: &Table,
    options: &Options,
    problems: &mut Problems,
) -> Result<Vec<PastInvoice>, Unreadable> {
    let entries = entries(table, problems);
    let reader = Reader::new(table, &entries, options)?;
    let mut invoices: Vec<PastInvoice> = Vec::new();
    let mut first_lines = HashMap::new();
    for entry in &entries {
        let invoice = reader.invoice(entry, problems);
        if table.has_trap(Trap::RowPerLine) {
            let first = *first_lines.entry(entry.document()).or_insert(invoices.len());
            if let Some(whole) = invoices.get_mut(first) {
                // A total is repeated on every line; net and tax are the line's own.
                if entry.row.cell(Column::Total).is_none() {
                    whole.total = sum(whole.total, invoice.total);
                }
                whole.unpaid |= invoice.unpaid;
                continue;
            }
        }
        invoices.push(invoice);
    }
    report_gaps(&entries, problems);
    settle_signs(&mut invoices, table.has_trap(Trap::NegativeInvoices));
    Ok(invoices)
}

/// A row that records an invoice or a credit note.
struct Entry<'a> {
    row: Row<'a>,
    id: Option<&'a str>,
    name: Option<&'a str>,
    /// `Other` until the amount's sign decides, where the row does not say.
    kind: Kind,
}

impl<'a> Entry<'a> {
    /// What the lines of one document have in common.
    fn document(&self) -> (Kind, [Option<&'a str>; 5]) {
        let [number, date, total] =
            [Column::InvoiceNumber, Column::IssueDate, Column::Total].map(|it| self.row.text(it));
        (self.kind, [self.id, self.name, number, date, total])
    }
}

fn entries<'a>(table: &'a Table, problems: &mut Problems) -> Vec<Entry<'a>> {
    let (mut entries, mut heading) = (Vec::new(), None);
    // Payments can be half of a ledger, so each reason is reported once, at its first row.
    let mut left_out = BTreeMap::<String, (Row, usize)>::new();
    for row in table.rows().filter(|row| !row.is_summary()) {
        if table.has_trap(Trap::HeadingRows) && row.lone_text().is_some() {
            heading = row.lone_text();
            continue;
        }
        match kind(row) {
            Ok(kind) => entries.extend(problems.keep(entry(row, kind, heading))),
            Err(reason) => left_out.entry(reason).or_insert((row, 0)).1 += 1,
        }
    }
    for (reason, (first, count)) in left_out {
        problems.add(first.problem(&format!("{reason} (rows left out for this: {count})")));
    }
    entries
}

/// What is kept all the same, and is of less use than it seems. Each is told once, at its first row.
fn report_gaps(entries: &[Entry], problems: &mut Problems) {
    let is_unknown =
        |status: &str| !WORDS.open_statuses.has(status) && !WORDS.paid_statuses.has(status);
    let mut report = |gap: &str, has_it: &dyn Fn(Row) -> bool| {
        let rows: Vec<_> =
            entries.iter().map(|entry| entry.row).filter(|row| has_it(*row)).collect();
        if let Some(first) = rows.first() {
            problems.add(first.problem(&format!("{gap} (rows like this: {})", rows.len())));
        }
    };
    report(
        "has no invoice number, so a copy of it can be found only by its total and date",
        &|row| row.cell(Column::InvoiceNumber).is_none(),
    );
    report("has no total", &|row| Column::AMOUNTS.iter().all(|column| row.cell(*column).is_none()));
    report("has a status that we do not know, and counts as paid", &|row| {
        !is_open(row) && row.text(Column::Status).is_some_and(is_unknown)
    });
}

/// The kind of document, or the reason why the row is none of our business.
fn kind(row: Row) -> Result<Kind, String> {
    if row.table.has_trap(Trap::DatevLedger) {
        let kind = datev::booking(row).map(|(_, kind)| kind);
        return kind.ok_or_else(|| "books no supplier's invoice".into());
    }
    if let Some(status) = row.text(Column::Status).filter(|it| WORDS.void_statuses.has(it)) {
        return Err(format!("has the status {}", quoted(status)));
    }
    let is_debit = row.text(Column::Side).is_some_and(|side| side.eq_ignore_ascii_case("S"));
    let is_ours = |written| !row.table.heading.layout.other_types.has(written);
    match row.text(Column::Type) {
        Some(written) if is_ours(written) && WORDS.credit_types.has(written) => {
            Ok(Kind::CreditNote)
        }
        Some(written) if !is_ours(written) || !WORDS.invoice_types.has(written) => {
            Err(format!("the type {} is not a supplier's invoice", quoted(written)))
        }
        _ if is_debit => Ok(Kind::CreditNote),
        Some(_) => Ok(Kind::Invoice),
        None => Ok(Kind::Other),
    }
}

/// A bill is paid unless its row says otherwise.
fn is_open(row: Row) -> bool {
    row.text(Column::Status).is_some_and(|it| WORDS.open_statuses.has(it))
        || row.text(Column::Paid).is_some_and(|it| WORDS.no.has(it) || WORDS.open_statuses.has(it))
        || row.text(Column::Open).is_some_and(|it| !WORDS.no.has(it))
        || row.table.heading.has(Column::ClearedOn) && row.cell(Column::ClearedOn).is_none()
}

fn entry<'a>(row: Row<'a>, kind: Kind, heading: Option<&'a str>) -> Result<Entry<'a>, Problem> {
    let row = row.aligned()?;
    let id = datev::booking(row).map(|(id, _)| id).or(suppliers::id(row)?);
    let name = row.text(Column::Name).or(heading);
    if row.cell(Column::InvoiceNumber).or(row.cell(Column::IssueDate)).is_none() {
        return Err(row.problem("has neither an invoice number nor a date"));
    }
    id.or(name).ok_or_else(|| row.problem("names no supplier"))?;
    Ok(Entry { row, id, name, kind })
}

struct Reader<'a> {
    table: &'a Table,
    dates: Notation,
    amounts: Notation,
}

impl<'a> Reader<'a> {
    fn new(table: &'a Table, entries: &[Entry], options: &Options) -> Result<Self, Unreadable> {
        let datev = table.has_trap(Trap::DatevLedger).then_some(true);
        // Rows that are left out still show how the file writes things.
        let rows = || table.rows().filter(|row| !entries.is_empty() && row.aligned().is_ok());
        let dates = rows().flat_map(|row| row.cells(Column::IssueDate));
        let amounts =
            rows().flat_map(|row| Column::AMOUNTS.into_iter().flat_map(move |it| row.cells(it)));
        Ok(Self {
            table,
            dates: Notation::settle::<Date>(options.day_first.or(datev), dates)?,
            amounts: Notation::settle::<Decimal>(options.decimal_comma.or(datev), amounts)?,
        })
    }

    fn invoice(&self, entry: &Entry, problems: &mut Problems) -> PastInvoice {
        let row = entry.row;
        let currency = notation::currency(row.cell(Column::Currency), row.cell(Column::Total));
        let number = row.cell(Column::InvoiceNumber).and_then(|cell| problems.keep(cell.intact()));
        PastInvoice {
            kind: entry.kind,
            supplier_id: entry.id.map(Into::into),
            supplier_name: entry.name.map(contacts::name),
            number: number.map(str::to_owned),
            issue_date: row.cell(Column::IssueDate).and_then(|cell| problems.keep(self.date(cell))),
            currency: problems.keep(currency).flatten().or_else(|| self.home_currency()),
            total: problems.keep(self.total(row)).flatten(),
            accounts: accounts::read(row, None, problems),
            unpaid: is_open(row),
            order_number: row.text(Column::OrderNumber).map(str::to_owned),
            ..PastInvoice::default()
        }
    }

    fn date(&self, cell: Cell) -> Result<Date, Problem> {
        if self.table.has_trap(Trap::DatevLedger) {
            datev::booking_date(cell, self.table)
        } else {
            self.dates.read(cell)
        }
    }

    fn home_currency(&self) -> Option<String> {
        let stated = datev::currency(self.table).filter(|_| self.table.has_trap(Trap::DatevLedger));
        WORDS.currency(stated?)
    }

    fn total(&self, row: Row) -> Result<Option<Decimal>, Problem> {
        let amount = |column| row.cell(column).map(|cell| self.amounts.read(cell)).transpose();
        match amount(Column::Total)? {
            Some(total) => Ok(Some(total)),
            None => Ok(sum(amount(Column::Net)?, amount(Column::Tax)?.or(Some(Decimal::ZERO)))),
        }
    }
}

fn sum(one: Option<Decimal>, other: Option<Decimal>) -> Option<Decimal> {
    one?.checked_add(other?)
}

/// Leaves invoices above zero and credit notes below, however the ledger signs them.
fn settle_signs(invoices: &mut [PastInvoice], may_be_inverted: bool) {
    let is_negative = |invoice: &PastInvoice| invoice.total.is_some_and(|it| it < Decimal::ZERO);
    let negatives = invoices.iter().filter(|invoice| is_negative(invoice)).count();
    let inverted = may_be_inverted && negatives * 2 > invoices.len();
    for invoice in invoices {
        if invoice.kind == Kind::Other {
            let is_credit = invoice.total.is_some() && is_negative(invoice) != inverted;
            invoice.kind = if is_credit { Kind::CreditNote } else { Kind::Invoice };
        }
        if let Some(total) = invoice.total.as_mut().filter(|total| !total.is_zero()) {
            total.set_sign_negative(invoice.kind == Kind::CreditNote);
        }
    }
}
