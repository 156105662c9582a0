//! One invoice that the ERP has booked under two suppliers. It never came here, so no review has
//! compared the two.

use std::collections::BTreeMap;

use countersign_agents::verdict::is_booked_as;
use countersign_domain::{id::SupplierId, invoice::PastInvoice, tools::records::ReadHistory};
use countersign_store::{Reader, history::Horizon};

use super::{
    bill::{Bill, Ground},
    book::Book,
};
use crate::refusal::{Refusal, Result};

/// Refuses a bill whose twin is paid, in the ERP or by another line.
pub(super) async fn require_none_paid(
    reader: &mut Reader,
    books: &BTreeMap<SupplierId, Book>,
    bills: &[Bill],
) -> Result<()> {
    for Bill { number, ground, .. } in bills {
        let Ground::UnpaidInErp(row) = ground else { continue };
        let question =
            ReadHistory { number: row.number.clone(), total: row.total, ..ReadHistory::default() };
        let booked = reader.history_of(None, &question, Horizon::IMPORTED).await?;
        for twin in booked.iter().filter(|it| *it != &**row && is_booked_as(row, it)) {
            let fate = match books.values().find_map(|book| book.line_paying(twin)) {
                Some(line) => format!("{line} of this file pays"),
                None if twin.unpaid => continue,
                None => "is paid already".into(),
            };
            return Err(Refusal::Conflict(format!(
                "{number} has the number and total of {}, which {fate}. If they are one invoice, take this line out and cancel its booking. If not, send the invoice to Countersign’s inbox and have it signed.",
                described(reader, twin).await?
            )));
        }
    }
    Ok(())
}

/// As in "invoice 12 of 2026-03-01 from Name Ltd".
async fn described(reader: &mut Reader, row: &PastInvoice) -> Result<String> {
    let on_file = match &row.supplier_id {
        Some(id) => reader.supplier(id).await?.map(|supplier| supplier.name),
        None => None,
    };
    let supplier =
        on_file.as_deref().or(row.supplier_name.as_deref()).or(row.supplier_id.as_deref());
    let details = [
        row.number.as_ref().map(|number| format!("invoice {number}")),
        row.issue_date.map(|date| format!("of {date}")),
        supplier.map(|name| format!("from {name}")),
    ];
    Ok(Vec::from_iter(details.into_iter().flatten()).join(" "))
}
