//! Importing a supplier file. Only the first import, into an empty store, is taken on trust.

use countersign_domain::{digest::sha256, supplier::Supplier};
use countersign_store::{Result, audit::Event};
use serde_json::json;

use super::{Change, Edit};
use crate::ledger::Writer;

#[derive(Debug, Default)]
pub struct ImportReport {
    /// The store was empty, so everything counts as verified.
    pub baseline: bool,
    pub added: usize,
    pub unchanged: usize,
    /// Suppliers that the import blocks, which needs no verification.
    pub blocked: usize,
    /// Suppliers whose way to pay or days to pay have changed.
    pub new_terms: usize,
    /// What now waits for a callback.
    pub changes: Vec<Change>,
}

/// For a preview, drop the writer without committing it.
pub(crate) async fn import(
    writer: &mut Writer,
    imported: &[Supplier],
    actor: &str,
) -> Result<ImportReport> {
    let mut report = ImportReport::default();
    if writer.suppliers("", None, 1).await?.is_empty() {
        writer.save_suppliers(imported).await?;
        (report.baseline, report.added) = (true, imported.len());
    } else {
        for supplier in imported {
            compare(writer, supplier, actor, &mut report).await?;
        }
    }
    let detail = json!({
        "baseline": report.baseline,
        "added": report.added,
        "changes": report.changes.len(),
        "sha256": sha256(serde_json::to_vec(imported)?),
    });
    writer.audit(Event::new(actor, "suppliers.imported", "", detail));
    Ok(report)
}

async fn compare(
    writer: &mut Writer,
    imported: &Supplier,
    actor: &str,
    report: &mut ImportReport,
) -> Result<()> {
    let (on_file, edits) = match writer.supplier(&imported.id).await? {
        None => {
            let (bare, edits) = Edit::split_newcomer(imported);
            writer.save_suppliers(std::slice::from_ref(&bare)).await?;
            report.added += 1;
            (bare, edits)
        }
        Some(on_file) => {
            let edits = Edit::between(&on_file, imported);
            let updated = with_what_needs_no_callback(&on_file, imported);
            if updated != on_file {
                writer.save_suppliers(std::slice::from_ref(&updated)).await?;
            }
            if updated.blocked != on_file.blocked {
                writer.audit(Event::new(actor, "supplier.blocked", &on_file.id, json!({})));
                report.blocked += 1;
            } else if updated != on_file {
                report.new_terms += 1;
            } else if edits.is_empty() {
                report.unchanged += 1;
            }
            (on_file, edits)
        }
    };
    if !edits.is_empty() {
        let change = Change::request(&on_file, edits, actor, writer.now());
        report.changes.push(change.file(writer).await?);
    }
    Ok(())
}

/// None of these can send money anywhere new.
fn with_what_needs_no_callback(on_file: &Supplier, imported: &Supplier) -> Supplier {
    Supplier {
        blocked: on_file.blocked || imported.blocked,
        payment_method: imported.payment_method.or(on_file.payment_method),
        terms_days: imported.terms_days.or(on_file.terms_days),
        ..on_file.clone()
    }
}
