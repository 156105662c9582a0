//! Importing a supplier file. Only the first import, into an empty store, is taken on trust.

mod requests;
mod row;

use std::collections::BTreeSet;

use countersign_domain::{
    digest::sha256,
    id::{CompanyId, SupplierId},
    supplier::Supplier,
};
use countersign_erp::Export;
use countersign_store::{StoreError, audit::Event};
use serde_json::json;

use super::{Change, lapse_open_changes};
use crate::{ledger::Writer, refusal::Result};

/// One company's list of suppliers, and how much its silence means.
#[derive(Clone, Debug)]
pub struct Imported<'a> {
    suppliers: &'a [Supplier],
    company: CompanyId,
    states_blocks: bool,
    /// Some cell was left out, so a row without an account may have one.
    is_damaged: bool,
}

impl<'a> Imported<'a> {
    /// Whole records, with the main company's ids.
    pub fn of(suppliers: &'a [Supplier]) -> Self {
        Self { suppliers, company: CompanyId::main(), states_blocks: true, is_damaged: false }
    }

    pub fn read(export: &'a Export<Supplier>) -> Self {
        let (states_blocks, is_damaged) = (export.states_blocks, !export.problems.is_empty());
        Self { states_blocks, is_damaged, ..Self::of(&export.records) }
    }

    pub fn in_erp_of(self, company: CompanyId) -> Self {
        Self { company, ..self }
    }
}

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
    /// What else it did or left undone, in whole sentences.
    pub notes: Vec<String>,
    /// This company's suppliers that the export lacks, and that can still be paid.
    pub absent: Vec<Supplier>,
}

/// An import after the first, as it goes through its rows.
struct Import<'a> {
    writer: &'a mut Writer,
    actor: &'a str,
    imported: &'a Imported<'a>,
    /// Whether any row has an account. An export without bank details says nothing of them.
    states_accounts: bool,
    row_ids: BTreeSet<SupplierId>,
    /// The records that rows have been about so far.
    met: BTreeSet<SupplierId>,
    report: ImportReport,
}

/// For a preview, drop the writer without committing it.
pub(crate) async fn import(
    writer: &mut Writer,
    imported: &Imported<'_>,
    actor: &str,
) -> Result<ImportReport> {
    let company = writer.ledger.settings.company(&imported.company)?.id;
    let with_our_id = |row: &Supplier| Supplier { id: row.id.in_erp_of(&company), ..row.clone() };
    let rows: Vec<_> = imported.suppliers.iter().map(with_our_id).collect();
    let report = if writer.suppliers("", None, 1).await?.is_empty() {
        writer.save_suppliers(&rows).await?;
        ImportReport { baseline: true, added: rows.len(), ..ImportReport::default() }
    } else {
        let import = Import {
            writer,
            actor,
            imported,
            states_accounts: rows.iter().any(|row| !row.accounts.is_empty()),
            row_ids: rows.iter().map(|row| row.id.clone()).collect(),
            met: BTreeSet::new(),
            report: ImportReport::default(),
        };
        import.run(&rows).await?
    };
    let detail = json!({
        "baseline": report.baseline,
        "added": report.added,
        "changes": report.changes.len(),
        "sha256": sha256(serde_json::to_vec(&rows).map_err(StoreError::from)?),
    });
    writer.audit(Event::new(actor, "suppliers.imported", "", detail));
    Ok(report)
}

impl Import<'_> {
    async fn run(mut self, rows: &[Supplier]) -> Result<ImportReport> {
        for row in rows {
            self.take(row).await?;
        }
        lapse_open_changes(self.writer).await?;

        let group = self.writer.ledger.settings.company_ids();
        let mut absent = self.writer.suppliers("", None, i64::MAX).await?;
        absent.retain(|supplier| {
            !supplier.blocked
                && !self.met.contains(&supplier.id)
                && !supplier.ids_in(&self.imported.company, &group).is_empty()
        });
        Ok(ImportReport { absent, ..self.report })
    }
}
