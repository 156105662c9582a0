//! Importing a supplier export, after a preview of what it would do.

use askama::Template;
use axum::{Router, http::StatusCode, response::IntoResponse, routing::get};
use base64::{Engine, prelude::BASE64_STANDARD};
use countersign_domain::supplier::Supplier;
use countersign_erp::{Export, Options};
use countersign_ledger::{
    people::Role,
    suppliers::{ImportReport, Imported},
};

use super::{
    Routes,
    reply::{Problem, Reply},
    show,
    show::Shown,
    uploads::{Part, Uploaded},
    visit::{Frame, Visit},
};

/// Our columns that the form can map, each with its label.
const COLUMNS: [(&str, &str); 12] = [
    ("vendor_id", "Supplier id"),
    ("name", "Name"),
    ("website", "Website"),
    ("email", "Email"),
    ("phone", "Phone"),
    ("country", "Country"),
    ("tax_id", "Tax number"),
    ("iban", "IBAN"),
    ("routing_number", "Routing number"),
    ("sort_code", "Sort code"),
    ("account_number", "Account number"),
    ("paypal", "PayPal address"),
];
const ROWS_SHOWN: usize = 50;

pub(super) fn routes() -> Routes {
    Router::new().route("/import", get(form).post(import))
}

/// Uploaded tables, and what the person says about how to read them.
#[derive(Default)]
pub(super) struct Tables {
    pub(super) files: Vec<Vec<u8>>,
    pub(super) options: Options,
}

impl Tables {
    pub(super) fn of(parts: &[Part]) -> Self {
        let mut tables = Self::default();
        for part in parts {
            match (part.name.as_str(), part.name.strip_prefix("map_")) {
                ("file", _) => tables.files.push(part.bytes.clone()),
                ("kept", _) => tables.files.extend(BASE64_STANDARD.decode(&part.bytes)),
                ("decimal", _) => tables.options.decimal_comma = Some(part.text() == "comma"),
                (_, Some(column)) => tables.options.mapping.push((column.into(), part.text())),
                _ => {}
            }
        }
        tables
    }

    /// A large workbook takes seconds to read, which the async threads cannot spare.
    pub(super) async fn read_aside<T: Send + 'static>(
        self,
        read: fn(&[&[u8]], &Options) -> T,
    ) -> Result<(Self, T), Problem> {
        let reading = tokio::task::spawn_blocking(move || {
            let files: Vec<_> = self.files.iter().map(Vec::as_slice).collect();
            let outcome = read(&files, &self.options);
            (self, outcome)
        });
        reading.await.map_err(Problem::internal)
    }

    /// The files travel with the preview, so that what is imported is what was shown.
    fn kept(&self) -> Vec<String> {
        self.files.iter().map(|file| BASE64_STANDARD.encode(file)).collect()
    }

    pub(super) fn header_of(&self, column: &str) -> &str {
        let mapped = self.options.mapping.iter().find(|(ours, _)| ours == column);
        mapped.map_or("", |(_, header)| header)
    }
}

#[derive(Template)]
#[template(path = "import.html")]
struct ImportPage<'a> {
    frame: &'a Frame,
    tables: Tables,
    unreadable: Option<String>,
    preview: Option<(Export<Supplier>, ImportReport)>,
}

async fn form(visit: Visit) -> Reply {
    visit.human.require(Role::Reviewer)?;
    let tables = Tables::default();
    visit.show(&ImportPage { frame: &visit.frame, tables, unreadable: None, preview: None })
}

async fn import(Uploaded(visit, parts): Uploaded) -> Reply {
    visit.human.require(Role::Reviewer)?;
    let (tables, commit) = (Tables::of(&parts), parts.iter().any(|part| part.name == "commit"));
    let (tables, export) = tables.read_aside(countersign_erp::read_suppliers).await?;
    let page = ImportPage { frame: &visit.frame, tables, unreadable: None, preview: None };
    let export = match export {
        Ok(export) => export,
        Err(why) => {
            let page = visit.show(&ImportPage { unreadable: Some(why.to_string()), ..page })?;
            return Ok((StatusCode::BAD_REQUEST, page).into_response());
        }
    };

    let report = visit.human.import_suppliers(&Imported::read(&export), commit).await?;
    if !commit {
        return visit.show(&ImportPage { preview: Some((export, report)), ..page });
    }
    let (added, changes) = (report.added, report.changes.len());
    let (added, changes) = (show::counted(added, "supplier"), show::counted(changes, "change"));
    visit.done("/suppliers", &format!("Imported: {added} added, {changes} to verify."))
}
