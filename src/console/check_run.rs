//! Checking a payment file that was made elsewhere.

use askama::Template;
use axum::{Router, http::StatusCode, response::IntoResponse, routing::get};
use countersign_erp::MAP_ADVICE;
use countersign_ledger::{
    check_run::{Candidate, Question, Report},
    refusal::Refusal,
};

use super::{
    Routes,
    reply::{Problem, Reply},
    show,
    show::Shown,
    tables::{Tables, without_flags},
    uploads::{Part, Uploaded},
    visit::{Frame, Visit},
};

/// Our columns that the form can map, each with its label.
const COLUMNS: [(&str, &str); 8] = [
    ("payee", "Payee"),
    ("iban", "IBAN"),
    ("routing_number", "Routing number"),
    ("sort_code", "Sort code"),
    ("account_number", "Account number"),
    ("amount", "Amount"),
    ("currency", "Currency"),
    ("reference", "Reference"),
];

pub(super) fn routes() -> Routes {
    Router::new().route("/check-run", get(form).post(check))
}

#[derive(Template)]
#[template(path = "check_run.html")]
struct CheckRunPage<'a> {
    frame: &'a Frame,
    tables: Tables,
    question: Question,
    report: Option<Report>,
    /// Why the file could not be checked.
    refusal: Option<String>,
}

impl CheckRunPage<'_> {
    fn lacks_columns(&self) -> bool {
        self.refusal.as_ref().is_some_and(|why| why.contains(MAP_ADVICE))
    }

    fn refusal(&self) -> Option<String> {
        self.refusal.as_deref().map(without_flags)
    }
}

async fn form(visit: Visit) -> Reply {
    let question = Question { sender: Some(visit.frame.name.clone()), accounts_only: false };
    let (frame, tables) = (&visit.frame, Tables::default());
    visit.show(&CheckRunPage { frame, tables, question, report: None, refusal: None })
}

async fn check(Uploaded(visit, parts): Uploaded) -> Reply {
    let part = |name| parts.iter().find(|part| part.name == name);
    let sender = part("sender").map(Part::text);
    let question = Question { sender, accounts_only: part("accounts_only").is_some() };
    let name = part("file").map(|file| file.file_name().to_owned()).unwrap_or_default();
    let tables = Tables::of(&parts);
    let reading = tokio::task::spawn_blocking(move || {
        let candidate = match &tables.files[..] {
            [file] => Candidate::read(&name, file, &tables.options),
            _ => Err(Refusal::Invalid("Choose one payment file that is not empty.".into())),
        };
        (tables, candidate)
    });
    let (tables, candidate) = reading.await.map_err(Problem::internal)?;

    let page = CheckRunPage { frame: &visit.frame, tables, question, report: None, refusal: None };
    match candidate {
        Ok(candidate) => {
            let report = Some(visit.human.check_run(candidate, &page.question).await?);
            visit.show(&CheckRunPage { report, ..page })
        }
        Err(why) => {
            let page = visit.show(&CheckRunPage { refusal: Some(why.to_string()), ..page })?;
            Ok((StatusCode::BAD_REQUEST, page).into_response())
        }
    }
}
