//! Gathers the rows of one or several tables into one record for each supplier.

use std::collections::{HashMap, HashSet};

use countersign_domain::{
    name::{is_near, name_key},
    supplier::{PaymentMethod, PostalAddress, Supplier},
};

use crate::{
    Problem, Problems, accounts,
    contacts::{self, slug},
    datev,
    layout::{Column, Trap},
    table::{Cell, Row, Table, quoted},
    words::WORDS,
};

const LIST: &[char] = &[';', ',', '|', '\n', '\r'];
const SPACED_LIST: &[char] = &[';', ',', '|', '\n', '\r', ' '];
/// Names and addresses have commas of their own.
const NAME_LIST: &[char] = &[';', '|', '\n', '\r'];

pub(crate) fn gather(tables: &mut [Table], problems: &mut Problems) -> Vec<Supplier> {
    // A table is read after those that it refers to, in whatever order the files were given.
    tables.sort_by_key(|table| {
        let lacks = |column| !table.heading.has(column);
        (table.has_trap(Trap::DetailsOnly) || lacks(Column::Name), lacks(Column::VendorId))
    });
    let rows = tables.iter().flat_map(Table::rows);
    let mut register = Register {
        links_with_iban: rows
            .filter(|row| row.cell(Column::Iban).is_some())
            .filter_map(link)
            .collect(),
        ..Register::default()
    };
    for (position, table) in tables.iter().enumerate() {
        let may_add = position == 0 || !table.has_trap(Trap::DetailsOnly);
        let mut above = None;
        for row in table.rows().filter(|row| !row.is_summary() && !is_customer(*row)) {
            above =
                problems.keep(row.aligned().and_then(|row| register.owner(row, above, may_add)));
            if let Some(owner) = above {
                register.add_details(owner, row, problems);
            }
        }
    }
    register.suppliers
}

/// The ERP's id for the row's supplier.
pub(crate) fn id(row: Row<'_>) -> Result<Option<&str>, Problem> {
    let id = row.cell(Column::VendorId).map(Cell::intact).transpose()?;
    let padded = row.table.has_trap(Trap::PaddedIds);
    Ok(id
        .map(|id| if padded { id.trim_start_matches('0') } else { id })
        .filter(|id| !id.is_empty()))
}

fn name(row: Row) -> Option<String> {
    let name = row.text(Column::Name)?;
    let first = row.text(Column::FirstName).unwrap_or_default();
    Some(contacts::name(&format!("{first} {name}")))
}

fn link(row: Row) -> Option<String> {
    let parts: Vec<_> = row.cells(Column::Link).map(|it| it.text.trim_start_matches('0')).collect();
    (!parts.is_empty()).then(|| parts.join(":"))
}

fn is_customer(row: Row) -> bool {
    row.table.has_trap(Trap::DatevLedger)
        && row.text(Column::VendorId).is_some_and(|id| !datev::is_supplier(id, row.table))
}

/// Who a name or a link refers to.
#[derive(Clone, Copy, PartialEq)]
enum Match {
    One(usize),
    Several,
}

#[derive(Default)]
struct Register {
    suppliers: Vec<Supplier>,
    by_id: HashMap<String, usize>,
    by_name: HashMap<String, Match>,
    by_link: HashMap<String, Match>,
    links_with_iban: HashSet<String>,
    /// What each supplier already has, so that one with many rows takes linear time.
    seen: HashSet<(usize, Column, String)>,
}

impl Register {
    /// The supplier that a row is about, which is added if it is new.
    fn owner(&mut self, row: Row, above: Option<usize>, may_add: bool) -> Result<usize, Problem> {
        let (id, name) = (id(row)?, name(row));
        let known = match (id, &name, link(row)) {
            (Some(id), ..) => self.by_id.get(id).copied().map(Match::One),
            (None, Some(name), _) => self.by_name.get(&slug(name)).copied(),
            (None, None, Some(link)) => self.by_link.get(&link).copied(),
            (None, None, None) => {
                let above = above.filter(|_| row.table.has_trap(Trap::ContinuationRows));
                return above.ok_or_else(|| row.problem("names no supplier"));
            }
        };
        match (known, name) {
            (Some(Match::Several), _) => Err(row.problem("fits several suppliers; give it an id")),
            // Merging the two would verify one company's account for another.
            (Some(Match::One(owner)), Some(name)) if slug(&name) != slug(&self.suppliers[owner].name) => {
                let (name, other) = (quoted(&name), quoted(&self.suppliers[owner].name));
                Err(row.problem(&format!("{name} has the id that an earlier row gives to {other}")))
            }
            (Some(Match::One(owner)), _) => Ok(owner),
            (None, Some(name)) if may_add => self.add(row, id, name),
            (None, _) => Err(row.problem(
                "belongs to no supplier in this import; import it together with the list of suppliers",
            )),
        }
    }

    fn add(&mut self, row: Row, id: Option<&str>, name: String) -> Result<usize, Problem> {
        let (owner, slug) = (self.suppliers.len(), slug(&name));
        let id = id.unwrap_or(&slug).to_owned();
        if id.is_empty() || self.by_id.contains_key(&id) {
            return Err(row.problem(&format!("{} needs an id of its own", quoted(&name))));
        }
        self.by_id.insert(id.clone(), owner);
        refer(&mut self.by_name, slug, owner);
        self.suppliers.push(Supplier { id: id.into(), name, ..Supplier::default() });
        Ok(owner)
    }

    fn add_details(&mut self, owner: usize, row: Row, problems: &mut Problems) {
        let link = link(row);
        // SAP lists such an account twice, and the row with its IBAN is the one to read.
        let has_better_row = row.cell(Column::Iban).is_none()
            && link.as_ref().is_some_and(|link| self.links_with_iban.contains(link));
        if let Some(link) = link {
            refer(&mut self.by_link, link, owner);
        }

        let supplier = &mut self.suppliers[owner];
        let mut is_new = |column, key: &str| self.seen.insert((owner, column, key.to_owned()));
        is_new(Column::Name, &supplier.name);
        let lists = [
            (Column::Name, &mut supplier.other_names, other_names(row)),
            (Column::Website, &mut supplier.domains, websites(row, problems)),
            (Column::Email, &mut supplier.emails, emails(row, problems)),
            (Column::Phone, &mut supplier.phones, phones(row, problems)),
            (Column::TaxId, &mut supplier.tax_ids, tax_ids(row, problems)),
        ];
        for (column, list, values) in lists {
            list.extend(values.into_iter().filter(|value| is_new(column, value)));
        }
        supplier.country = supplier.country.take().or_else(|| country(row, problems));
        if supplier.address.is_none() {
            (supplier.address, supplier.postal) = address(row);
        }
        supplier.company_number = supplier.company_number.take().or_else(|| {
            problems.keep(row.cell(Column::CompanyNumber)?.intact()).map(str::to_owned)
        });
        supplier.payment_method = supplier.payment_method.or_else(|| payment_method(row, problems));
        supplier.terms_days = supplier.terms_days.or_else(|| terms_days(row, problems));
        supplier.blocked |= is_blocked(row);
        if !has_better_row {
            let accounts = accounts::read(row, supplier.country.as_deref(), problems);
            supplier
                .accounts
                .extend(accounts.into_iter().filter(|it| is_new(Column::Iban, &it.key())));
            let own = name_key(&supplier.name);
            let held = accounts::holders(row, supplier.country.as_deref()).into_iter();
            let by_others = held.filter(|(_, holder)| !is_near(&name_key(holder), &own));
            supplier.holders.extend(by_others.map(|(account, holder)| (account.key(), holder)));
        }
    }
}

fn refer(index: &mut HashMap<String, Match>, key: String, owner: usize) {
    let entry = index.entry(key).or_insert(Match::One(owner));
    if *entry != Match::One(owner) {
        *entry = Match::Several;
    }
}

fn values<'a>(
    row: Row<'a>,
    column: Column,
    list: &'static [char],
) -> impl Iterator<Item = Cell<'a>> {
    row.cells(column).flat_map(move |cell| cell.values(list))
}

fn other_names(row: Row) -> Vec<String> {
    // A second name field holds the rest of a long name, or else a department.
    let whole = name(row).zip(row.text(Column::NameContinued));
    let whole = whole.map(|(name, rest)| contacts::name(&format!("{name} {rest}")));
    let trading = [Column::TradingName, Column::Holder]
        .into_iter()
        .flat_map(|it| values(row, it, NAME_LIST))
        .map(|cell| contacts::name(cell.text));
    whole.into_iter().chain(trading).collect()
}

fn websites(row: Row, problems: &mut Problems) -> Vec<String> {
    let read =
        |cell: Cell| contacts::website(cell.text).ok_or_else(|| cell.problem("is not a website"));
    values(row, Column::Website, SPACED_LIST).filter_map(|cell| problems.keep(read(cell))).collect()
}

fn emails(row: Row, problems: &mut Problems) -> Vec<String> {
    let mut emails = Vec::new();
    for cell in row.cells(Column::Email) {
        // Words without an @ are the names of the people, unless the cell has nothing else.
        let has_address = cell.text.contains('@');
        let addresses = cell.values(SPACED_LIST).filter(|part| part.text.contains('@'));
        for part in addresses.chain((!has_address).then_some(cell)) {
            let email =
                contacts::email(part.text).ok_or_else(|| part.problem("is not an email address"));
            emails.extend(problems.keep(email));
        }
    }
    emails
}

fn phones(row: Row, problems: &mut Problems) -> Vec<String> {
    let intact = values(row, Column::Phone, LIST).filter_map(|cell| problems.keep(cell.intact()));
    intact.flat_map(contacts::phones).collect()
}

fn tax_ids(row: Row, problems: &mut Problems) -> Vec<String> {
    let compact = |text: &str| text.split_whitespace().collect::<String>().to_uppercase();
    let mut intact = |cell: Cell| problems.keep(cell.intact()).map(compact);
    let prefix = compact(row.text(Column::VatPrefix).unwrap_or_default());
    let vat = row.cell(Column::VatDigits).and_then(&mut intact);
    let vat = vat.map(|id| if id.starts_with(&prefix) { id } else { format!("{prefix}{id}") });
    vat.into_iter().chain(values(row, Column::TaxId, LIST).filter_map(intact)).collect()
}

fn country(row: Row, problems: &mut Problems) -> Option<String> {
    let cell = row.cell(Column::Country)?;
    let unknown = || cell.problem("is not a country that we know; write its two-letter code");
    problems.keep(WORDS.country(cell.text).ok_or_else(unknown))
}

/// On one line, and in parts if the town has a column of its own.
fn address(row: Row) -> (Option<String>, Option<PostalAddress>) {
    let mut lines: Vec<_> =
        values(row, Column::Address, NAME_LIST).map(|it| contacts::name(it.text)).collect();
    let [postcode, town] =
        [Column::Postcode, Column::Town].map(|column| row.text(column).map(contacts::name));
    let locality: Vec<_> = postcode.iter().chain(&town).cloned().collect();
    let street: Vec<_> = lines.iter().take_while(|it| !locality.contains(it)).cloned().collect();
    for part in locality {
        if !lines.contains(&part) {
            lines.push(part);
        }
    }
    let on_one_line = |lines: &[String]| (!lines.is_empty()).then(|| lines.join(", "));
    let street = on_one_line(&street);
    (on_one_line(&lines), town.map(|town| PostalAddress { street, postcode, town }))
}

fn payment_method(row: Row, problems: &mut Problems) -> Option<PaymentMethod> {
    let cell = row.cell(Column::PaymentMethod)?;
    let unknown = || {
        cell.problem(
            "is not a way to pay that we know; write transfer, direct_debit, card or cheque",
        )
    };
    problems.keep(WORDS.payment_method(cell.text).ok_or_else(unknown))
}

fn terms_days(row: Row, problems: &mut Problems) -> Option<u16> {
    const A_YEAR: u16 = 366;
    let cell = row.cell(Column::TermsDays)?;
    let days = cell.text.parse().ok().filter(|days| *days <= A_YEAR);
    problems.keep(days.ok_or_else(|| cell.problem("is not a number of days, such as 30")))
}

fn is_blocked(row: Row) -> bool {
    row.cells(Column::Blocked).any(|cell| !WORDS.no.has(cell.text))
        || row
            .text(Column::BlockedUntil)
            .is_some_and(|it| !WORDS.no.has(it) && !datev::has_passed(it))
}
