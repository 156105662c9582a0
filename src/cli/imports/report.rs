//! What an import did, in words.

use countersign_domain::supplier::Supplier;
use countersign_erp::Extract;
use countersign_ledger::{erp::Taken, suppliers::ImportReport};

use crate::cli::terminal::inert;

pub(super) fn describe(extract: &Extract, taken: &Taken) -> String {
    let what = match extract {
        Extract::Suppliers(_) => "suppliers",
        Extract::Bills(export) if export.records.iter().all(|bill| !bill.unpaid) => "paid invoices",
        Extract::Bills(_) => "paid and unpaid invoices",
        Extract::Orders(_) => "orders",
    };
    let mut lines =
        vec![format!("Read {} {what} ({} columns).", extract.count(), extract.system())];
    if !extract.unknown_columns().is_empty() {
        let unknown = inert(&extract.unknown_columns().join(", "));
        lines.push(format!("Not read: {unknown}. If one matters, name it with --map."));
    }
    if let Extract::Suppliers(export) = extract {
        lines.push(describe_suppliers(&export.records));
    }
    lines.push(match taken {
        Taken::Suppliers(report) => describe_report(report),
        Taken::Rows { new_or_changed: new, .. } => {
            let done =
                if matches!(extract, Extract::Bills(_)) { "added" } else { "new or changed" };
            format!("{new} {done}, {} known already.", extract.count() as u64 - new)
        }
    });
    lines.join("\n")
}

/// An account that the baseline lacks costs a callback later, and a callback needs a number.
fn describe_suppliers(suppliers: &[Supplier]) -> String {
    let with_account = suppliers.iter().filter(|it| !it.accounts.is_empty()).count();
    let with_phone = suppliers.iter().filter(|it| !it.phones.is_empty()).count();
    format!("With an account: {with_account}. With a phone number for callbacks: {with_phone}.")
}

fn describe_report(report: &ImportReport) -> String {
    let ImportReport { baseline, added, unchanged, blocked, new_terms, changes, notes, absent } =
        report;
    if *baseline {
        return "The store was empty, so this is the baseline: its accounts count as verified.\n\
                Once your paid history is imported, `vendors audit` also looks for what was paid twice."
            .into();
    }
    let waiting = changes.len();
    let counts = format!(
        "{added} new, {unchanged} unchanged, {blocked} blocked, {waiting} waiting for verification."
    );
    let each_edit = changes.iter().flat_map(|change| {
        change.edits.iter().map(|edit| inert(&format!("  {}: {edit}", change.supplier_name)))
    });
    let terms = (*new_terms > 0).then(|| format!("New payment terms: {new_terms}."));
    let notes = notes.iter().map(|note| inert(note)).chain(describe_absent(absent));
    [counts].into_iter().chain(terms).chain(each_edit).chain(notes).collect::<Vec<_>>().join("\n")
}

fn describe_absent(absent: &[Supplier]) -> Option<String> {
    const MOST_NAMED: usize = 10;
    let names: Vec<_> = absent.iter().take(MOST_NAMED).map(|it| it.name.as_str()).collect();
    let (count, names) = (absent.len(), inert(&names.join(", ")));
    let more = if count > MOST_NAMED { " and more" } else { "" };
    (count > 0).then(|| {
        format!("On file and not in this export: {count} ({names}{more}). Block any that have left, in the console.")
    })
}
