//! Importing an export of suppliers, bills or orders, after a preview of what it would do.

use askama::Template;
use axum::{
    Router,
    http::StatusCode,
    response::IntoResponse,
    routing::{get, post},
};
use countersign_domain::{id::CompanyId, invoice::Kind, supplier::Supplier};
use countersign_erp::{Extract, ExtractKind};
use countersign_ledger::{
    erp::{Mapping, Taken},
    people::Role,
    suppliers::Baseline,
};
use serde::Deserialize;

use super::{
    Routes,
    forms::{Asked, Posted},
    people::outcome,
    reply::{Problem, Reply},
    show,
    show::Shown,
    tables::{Tables, without_flags},
    uploads::{Part, Uploaded},
    visit::{Frame, Visit},
};

const ROWS_SHOWN: usize = 50;

pub(super) fn routes() -> Routes {
    Router::new()
        .route("/import", get(form).post(import))
        .route("/import/baseline", post(ask_for_baseline))
}

/// Our columns that the form can map, each with its label.
fn columns_of(kind: ExtractKind) -> &'static [(&'static str, &'static str)] {
    match kind {
        ExtractKind::Suppliers => &[
            ("vendor_id", "Supplier id"),
            ("name", "Name"),
            ("phone", "Phone"),
            ("email", "Email"),
            ("website", "Website"),
            ("iban", "IBAN"),
            ("sort_code", "Sort code"),
            ("routing_number", "Routing number"),
            ("bank_code", "Other bank code"),
            ("account_number", "Account number"),
            ("account_holder", "Account holder"),
            ("paypal", "PayPal address"),
            ("address", "Street"),
            ("postcode", "Postcode"),
            ("city", "Town"),
            ("country", "Country"),
            ("tax_id", "Tax number"),
            ("blocked", "Blocked"),
            ("payment_method", "Paid by"),
            ("terms_days", "Days to pay"),
        ],
        ExtractKind::Bills => &[
            ("vendor_id", "Supplier id"),
            ("supplier", "Supplier"),
            ("invoice_number", "Their invoice number"),
            ("issue_date", "Invoice date"),
            ("currency", "Currency"),
            ("total", "Total"),
            ("status", "Paid or unpaid"),
            ("type", "Invoice or credit"),
            ("order_number", "Order number"),
        ],
        ExtractKind::Orders => &[
            ("order_number", "Order number"),
            ("vendor_id", "Supplier id"),
            ("supplier", "Supplier"),
            ("currency", "Currency"),
            ("total", "Total with tax"),
            ("net", "Total before tax"),
            ("status", "Status"),
        ],
    }
}

#[derive(Template)]
#[template(path = "import/page.html")]
struct ImportPage<'a> {
    frame: &'a Frame,
    kind: ExtractKind,
    company: CompanyId,
    tables: Tables,
    headers: Vec<String>,
    /// The digest of how the file is read.
    shown: String,
    caution: Option<&'static str>,
    unreadable: Option<String>,
    preview: Option<(Extract, Taken)>,
    baselines: Vec<Baseline>,
}

impl<'a> ImportPage<'a> {
    fn blank(frame: &'a Frame, kind: ExtractKind) -> Self {
        Self {
            frame,
            kind,
            company: CompanyId::main(),
            tables: Tables::default(),
            headers: Vec::new(),
            shown: String::new(),
            caution: None,
            unreadable: None,
            preview: None,
            baselines: Vec::new(),
        }
    }

    /// What a column's list says while nothing is chosen in it.
    fn recognised(&self, column: &str) -> String {
        let found = self.preview.as_ref().and_then(|(extract, _)| extract.header_of(column));
        match found.filter(|_| self.tables.header_of(column).is_empty()) {
            Some(header) => format!("{header} (recognised)"),
            None => "Not chosen".into(),
        }
    }
}

fn with_accounts(suppliers: &[Supplier]) -> usize {
    suppliers.iter().filter(|supplier| !supplier.accounts.is_empty()).count()
}

fn with_phones(suppliers: &[Supplier]) -> usize {
    suppliers.iter().filter(|supplier| !supplier.phones.is_empty()).count()
}

#[derive(Deserialize)]
struct Tab {
    kind: Option<ExtractKind>,
}

async fn form(visit: Visit, Asked(Tab { kind }): Asked<Tab>) -> Reply {
    visit.human.require(Role::Reviewer)?;
    let mut page = ImportPage::blank(&visit.frame, kind.unwrap_or_default());
    if page.kind == ExtractKind::Suppliers {
        let (mut reader, settings) = (visit.read().await?, visit.ledger().settings());
        for company in settings.company_ids() {
            page.baselines.push(Baseline::possible(&mut reader, settings, &company).await?);
        }
        page.baselines.retain(|baseline| baseline.count() > 0);
    }
    visit.show(&page)
}

async fn import(Uploaded(visit, parts): Uploaded) -> Reply {
    visit.human.require(Role::Reviewer)?;
    let field = |name: &str| parts.iter().find(|part| part.name == name).map(Part::text);
    let kind = ExtractKind::ALL.into_iter().find(|it| field("kind").as_deref() == Some(it.name()));
    let mut page = ImportPage::blank(&visit.frame, kind.unwrap_or_default());
    let (kind, company) = (page.kind, field("company").map_or_else(CompanyId::main, Into::into));

    let (mut tables, headers) =
        aside(Tables::of(&parts), move |it| kind.headers_in(&it.slices())).await?;
    let key = Mapping::key(kind, &company, &headers);
    let is_untouched = field("kept").is_none() && tables.options.mapping.is_empty();
    if let Some(options) =
        Mapping::recall(&mut visit.read().await?, &key).await?.filter(|_| is_untouched)
    {
        page.caution = (!options.mapping.is_empty())
            .then_some("The columns are chosen as they were last time.");
        tables.options = options;
    }
    let mapping = Mapping::of(key, &tables.options);
    let (tables, extract) = aside(tables, move |it| kind.read(&it.slices(), &it.options)).await?;
    let mut page = ImportPage { company, tables, headers, shown: mapping.digest(), ..page };
    let extract = match extract {
        Ok(extract) => extract,
        Err(why) => {
            page.unreadable = Some(without_flags(&why.to_string()));
            return Ok((StatusCode::BAD_REQUEST, visit.show(&page)?).into_response());
        }
    };

    if field("commit").is_some() {
        if field("shown").is_none_or(|shown| shown == page.shown) {
            return report(
                &visit,
                visit.human.import(&extract, &page.company, Some(&mapping)).await?,
                kind,
            );
        }
        page.caution = Some(
            "You changed how the file is read, so nothing is imported yet. Look at the preview again.",
        );
    }
    let taken = visit.human.preview_import(&extract, &page.company).await?;
    visit.show(&ImportPage { preview: Some((extract, taken)), ..page })
}

/// A large workbook takes seconds to read, which the async threads cannot spare.
async fn aside<T: Send + 'static>(
    tables: Tables,
    read: impl FnOnce(&Tables) -> T + Send + 'static,
) -> Result<(Tables, T), Problem> {
    let reading = tokio::task::spawn_blocking(move || {
        let outcome = read(&tables);
        (tables, outcome)
    });
    reading.await.map_err(Problem::internal)
}

fn report(visit: &Visit, taken: Taken, kind: ExtractKind) -> Reply {
    match taken {
        Taken::Suppliers(report) if report.baseline => {
            let added = show::counted(report.added, "supplier");
            visit.done(
                "/supplier-audit",
                &format!("Imported {added} as the baseline. Here is what deserves a look."),
            )
        }
        Taken::Suppliers(report) => {
            let (added, changes) = (
                show::counted(report.added, "supplier"),
                show::counted(report.changes.len(), "change"),
            );
            visit.done(
                "/import",
                &format!("Imported: {added} added, and {changes} to verify under Callbacks."),
            )
        }
        Taken::Rows { new_or_changed: count, .. } => {
            let notice = format!(
                "Imported: {} new or changed.",
                show::counted(count, kind.name().trim_end_matches('s'))
            );
            visit.done(&format!("/import?kind={}", kind.name()), &notice)
        }
    }
}

#[derive(Deserialize)]
struct Vouched {
    company: CompanyId,
    digest: String,
}

async fn ask_for_baseline(Posted(visit, Vouched { company, digest }): Posted<Vouched>) -> Reply {
    let request = visit.human.ask_for_baseline(&company, &digest).await?;
    visit.done(
        "/suppliers",
        outcome(request.as_ref(), "Their accounts and contacts now count as verified."),
    )
}
