//! One invoice that the ERP has booked under two suppliers. It never came here, so no review has
//! compared the two.

use std::collections::BTreeMap;

use countersign_agents::verdict::is_booked_as;
use countersign_domain::{id::SupplierId, tools::records::ReadHistory};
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
            let supplier = twin.supplier_name.as_deref().or(twin.supplier_id.as_deref());
            return Err(Refusal::Conflict(format!(
                "Under “{}”, the ERP has an invoice with the number and total of {number}, which {fate}. If they are different invoices, send this one here and have it signed.",
                supplier.unwrap_or_default()
            )));
        }
    }
    Ok(())
}
