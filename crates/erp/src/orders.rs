//! Turns the rows of an export into purchase orders.

use std::collections::{BTreeMap, btree_map::Entry};

use countersign_domain::order::Order;
use rust_decimal::Decimal;

use crate::{
    Options, Problem, Problems, Unreadable, contacts,
    layout::Column,
    notation::{self, Notation},
    suppliers,
    table::{Row, Table},
    words::WORDS,
};

pub(crate) fn read(
    table: &Table,
    options: &Options,
    problems: &mut Problems,
) -> Result<Vec<Order>, Unreadable> {
    let rows = table.rows().filter_map(|row| row.aligned().ok());
    let cells = rows.flat_map(|row| Column::AMOUNTS.into_iter().flat_map(move |it| row.cells(it)));
    let amounts = Notation::settle::<Decimal>(options.decimal_comma, cells)?;
    let is_void =
        |row: &Row| row.text(Column::Status).is_some_and(|it| WORDS.void_statuses.has(it));

    let mut orders = BTreeMap::new();
    for row in table.rows().filter(|row| !row.is_summary() && !is_void(row)) {
        let Some(order) = problems.keep(order(row, amounts)) else { continue };
        match orders.entry((order.number.clone(), order.supplier_id.clone(), order.supplier_name.clone())) {
            Entry::Vacant(free) => drop(free.insert(order)),
            // An export with a row for each line repeats the order's total.
            Entry::Occupied(first) if *first.get() == order => {}
            Entry::Occupied(_) => problems.add(row.problem(
                "gives its order another total than an earlier row, which stands; export one row for each order",
            )),
        }
    }
    Ok(orders.into_values().collect())
}

fn order(row: Row, amounts: Notation) -> Result<Order, Problem> {
    let row = row.aligned()?;
    let number = row.cell(Column::OrderNumber).ok_or_else(|| row.problem("has no order number"))?;
    let (id, name) = (suppliers::id(row)?, row.text(Column::Name));
    id.or(name).ok_or_else(|| row.problem("names no supplier"))?;
    let amount = |column| row.cell(column).map(|cell| amounts.read::<Decimal>(cell)).transpose();
    let (total, excludes_tax) =
        match (amount(Column::Total)?, amount(Column::Net)?, amount(Column::Tax)?) {
            (None, Some(net), Some(tax)) => (Some(net.saturating_add(tax)), false),
            (None, Some(net), None) => (Some(net), true),
            (total, ..) => (total, false),
        };
    let amount_cell = row.cell(Column::Total).or(row.cell(Column::Net));
    Ok(Order {
        number: number.intact()?.to_owned(),
        supplier_id: id.map(Into::into),
        supplier_name: name.map(contacts::name),
        currency: notation::currency(row.cell(Column::Currency), amount_cell)?,
        total,
        excludes_tax,
    })
}
