//! Taking an ERP's suppliers, bills and orders in.

use std::collections::{BTreeMap, BTreeSet};

use countersign_domain::{
    digest::sha256,
    id::{CompanyId, SupplierId},
    invoice::PastInvoice,
    name::name_key,
    order::Order,
    supplier::{SupplierKey, names_of},
};
use countersign_erp::Extract;
use countersign_store::{audit::Event, erp_bills::ErpBill};
use serde_json::json;

use crate::{
    ledger::{Affected, Writer},
    refusal::Result,
    suppliers,
    suppliers::{ImportReport, Imported},
};

/// What an import did.
#[derive(Debug)]
pub enum Taken {
    Suppliers(ImportReport),
    /// Bills or orders.
    Rows {
        new_or_changed: u64,
        caution: Option<String>,
    },
}

/// For a preview, drop the writer without committing it.
pub(crate) async fn take(
    writer: &mut Writer,
    extract: &Extract,
    company: &CompanyId,
    actor: &str,
) -> Result<Taken> {
    writer.ledger.settings.company(company)?;
    Ok(match extract {
        Extract::Suppliers(export) => {
            let imported = Imported::read(export).in_erp_of(company.clone());
            Taken::Suppliers(suppliers::import(writer, &imported, actor).await?)
        }
        Extract::Bills(export) => Taken::Rows {
            new_or_changed: take_bills(writer, &export.records, company, actor).await?,
            caution: of_nobody_on_file(writer, &export.records, company).await?,
        },
        Extract::Orders(export) => {
            let orders = export.records.iter().map(|order| (None, order.clone())).collect();
            let new_or_changed = take_orders(writer, orders, company, actor).await?;
            Taken::Rows { new_or_changed, caution: None }
        }
    })
}

/// A caution about the bills that belong to no supplier's history.
async fn of_nobody_on_file(
    writer: &mut Writer,
    bills: &[PastInvoice],
    company: &CompanyId,
) -> Result<Option<String>> {
    const MOST_NAMED: usize = 5;
    let on_file = writer.known_supplier_ids().await?;
    let (mut unknown, mut names) = (BTreeSet::new(), BTreeMap::new());
    for PastInvoice { supplier_id, supplier_name, .. } in bills {
        match (supplier_id, supplier_name) {
            (Some(id), _) if on_file.contains(&id.in_erp_of(company)) => {}
            // Without a supplier file, it is the invoice's own name that finds them.
            (_, Some(_)) if on_file.is_empty() => {}
            (_, Some(name)) => drop(names.insert(name_key(name), name.as_str())),
            (id, None) => unknown.extend(id.as_deref()),
        }
    }
    let keys = Vec::from_iter(names.keys().map(|key| SupplierKey::name(key)));
    for name in writer.suppliers_under(&keys).await?.iter().flat_map(names_of) {
        names.remove(&name_key(name));
    }
    unknown.extend(names.into_values());
    let named = Vec::from_iter(unknown.iter().take(MOST_NAMED).copied()).join("; ");
    let more = match unknown.len() {
        0 => return Ok(None),
        1..=MOST_NAMED => String::new(),
        all => format!("; and {} more", all - MOST_NAMED),
    };
    Ok(Some(format!(
        "These suppliers are not on file: {named}{more}. A second copy of one of their invoices is \
         noticed only if its number and total are the same. If you still buy from them, import \
         them as suppliers, or give their bills the id or name that is on file."
    )))
}

pub(crate) async fn take_bills(
    writer: &mut Writer,
    bills: &[PastInvoice],
    company: &CompanyId,
    actor: &str,
) -> Result<u64> {
    let listed = |bill: &PastInvoice| ErpBill { key: None, bill: bill.clone(), is_precedent: true };
    take_keyed_bills(writer, bills.iter().map(listed).collect(), company, actor).await
}

pub(super) async fn take_keyed_bills(
    writer: &mut Writer,
    mut bills: Vec<ErpBill>,
    company: &CompanyId,
    actor: &str,
) -> Result<u64> {
    for ErpBill { bill, is_precedent, .. } in &mut bills {
        as_on_file(&mut bill.supplier_id, company);
        *is_precedent &= !is_booking_of_a_case(writer, bill).await?;
    }
    let added = writer.save_bills(bills).await?;
    writer.audit(Event::new(actor, "history.imported", "", json!({ "added": added })));
    if added > 0 {
        writer.affects(Affected::Undecided(None));
    }
    Ok(added)
}

/// Each order comes after its key, if it has one.
pub(super) async fn take_orders(
    writer: &mut Writer,
    mut orders: Vec<(Option<String>, Order)>,
    company: &CompanyId,
    actor: &str,
) -> Result<u64> {
    orders.iter_mut().for_each(|(_, order)| as_on_file(&mut order.supplier_id, company));
    let changed = writer.save_orders(&orders).await?;
    let detail = json!({ "changed": changed, "sha256": sha256(json!(orders).to_string()) });
    writer.audit(Event::new(actor, "orders.imported", "", detail));
    if changed > 0 {
        writer.affects(Affected::Undecided(None));
    }
    Ok(changed)
}

fn as_on_file(erp_id: &mut Option<SupplierId>, company: &CompanyId) {
    *erp_id = erp_id.as_ref().map(|id| id.in_erp_of(company));
}

/// An open bill that reaches the ERP after its invoice reached us is that invoice, and no other
/// copy of it.
async fn is_booking_of_a_case(writer: &mut Writer, bill: &PastInvoice) -> Result<bool> {
    let Some(number) = bill.number.as_ref().filter(|_| bill.unpaid) else { return Ok(false) };
    let mut suppliers = match &bill.supplier_id {
        Some(id) => Vec::from_iter(writer.supplier(id).await?),
        None => Vec::new(),
    };
    if let Some(name) = bill.supplier_name.as_ref().filter(|_| suppliers.is_empty()) {
        suppliers = writer.suppliers_under(&[SupplierKey::name(&name_key(name))]).await?;
    }
    let [supplier] = &suppliers[..] else { return Ok(false) };
    Ok(!writer.cases_numbered(&supplier.id, number).await?.is_empty())
}
