//! Files as each system exports them, with invented companies and accounts.

mod bookings;
mod files;
mod history;
mod suppliers;

use super::*;

const GERMAN: &str = "DE73999999990000001234";
const DUTCH: &str = "NL61ZZZZ0000004321";

fn suppliers(files: &[&str]) -> Export<Supplier> {
    let files: Vec<_> = files.iter().map(|file| file.as_bytes()).collect();
    read_suppliers(&files, &Options::default()).unwrap()
}

fn history(file: &str) -> Export<PastInvoice> {
    read_history(file.as_bytes(), &Options::default()).unwrap()
}

/// Each supplier as `id, name, accounts…`.
fn accounts(export: &Export<Supplier>) -> Vec<String> {
    let line = |supplier: &Supplier| {
        let accounts = supplier.accounts.iter().map(|account| format!(", {account}"));
        format!("{}, {}{}", supplier.id, supplier.name, accounts.collect::<String>())
    };
    export.records.iter().map(line).collect()
}

/// Each invoice as `supplier, number, date, total`.
fn invoices(export: &Export<PastInvoice>) -> Vec<String> {
    let line = |invoice: &PastInvoice| {
        let parts = [
            invoice.supplier_id.as_deref().or(invoice.supplier_name.as_deref()).map(str::to_owned),
            invoice.number.clone(),
            invoice.issue_date.map(|date| date.to_string()),
            invoice.total.map(|total| total.to_string()),
        ];
        parts.map(|part| part.unwrap_or("?".into())).join(", ")
    };
    export.records.iter().map(line).collect()
}

fn problems<T>(export: &Export<T>) -> Vec<String> {
    export.problems.iter().map(Problem::to_string).collect()
}
