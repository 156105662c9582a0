//! What a case gives besides its page: pictures, the message as text, and downloads.

use askama::Template;
use axum::{Router, extract::Path, http::header, response::IntoResponse, routing::get};
use countersign_domain::{
    digest::sha256,
    dossier::Dossier,
    id::CaseId,
    message::{Format, Message, Place, Span},
};
use countersign_ledger::refusal::Refusal;
use countersign_store::messages::Arrival;

use crate::console::{
    Routes,
    reply::{Problem, Reply, download},
    visit::{Frame, Visit},
};

const HEADERS_SHOWN: [&str; 6] = ["From", "Reply-To", "To", "Cc", "Date", "Subject"];

pub(super) fn routes() -> Routes {
    Router::new()
        .route("/cases/{id}/pages/{document}/{page}", get(picture))
        .route("/cases/{id}/text", get(text))
        .route("/cases/{id}/original", get(original))
        .route("/cases/{id}/callback-sheet", get(callback_sheet))
        .route("/cases/{id}/case-file", get(export))
}

async fn load(visit: &Visit, case_id: &CaseId) -> Result<(Dossier, Arrival), Problem> {
    let mut reader = visit.read().await?;
    let dossier = reader.dossier(case_id).await?.ok_or(Refusal::NotFound("case"))?;
    let arrival = reader.arrival(&dossier.message_id).await?.ok_or(Refusal::NotFound("message"))?;
    Ok((dossier, arrival))
}

async fn picture(visit: Visit, Path((id, index, page)): Path<(CaseId, u32, u32)>) -> Reply {
    let (dossier, arrival) = load(&visit, &id).await?;
    let document = dossier.documents.iter().find(|document| document.index == index);
    let digest = document.ok_or(Refusal::NotFound("document"))?.sha256.clone();
    let png = visit.console.parser.render(arrival.original, digest, page).await;
    let png = png.ok_or(Refusal::NotFound("page"))?;
    Ok(([(header::CONTENT_TYPE, "image/png")], png).into_response())
}

#[derive(Template)]
#[template(path = "case/text.html")]
struct TextPage<'a> {
    frame: &'a Frame,
    case_id: &'a str,
    passages: Vec<Passage<'a>>,
}

/// A mail, or an attachment that has no pages.
struct Passage<'a> {
    title: &'a str,
    /// Each with its label, which is empty for a line of text.
    lines: Vec<(&'a str, &'a Span)>,
}

async fn text(visit: Visit, Path(id): Path<CaseId>) -> Reply {
    let (dossier, arrival) = load(&visit, &id).await?;
    let message = visit.console.parser.read(&arrival.original).await;
    let message = message.only(&dossier.portions());
    let passages = passages(&message);
    visit.show(&TextPage { frame: &visit.frame, case_id: &dossier.id, passages })
}

fn passages(message: &Message) -> Vec<Passage<'_>> {
    let titles = ["The mail"].into_iter().chain(std::iter::repeat("A mail that it forwards"));
    let mails = titles.zip(&message.mails).map(|(title, mail)| (title, &mail.spans));
    let documents = message.documents.iter();
    let documents = documents.map(|it| (it.name.as_deref().unwrap_or("The document"), &it.spans));
    let passages = mails.chain(documents).map(|(title, spans)| Passage {
        title,
        lines: spans.iter().filter_map(|span| Some((label(&span.place)?, span))).collect(),
    });
    passages.filter(|passage| !passage.lines.is_empty()).collect()
}

fn label(place: &Place) -> Option<&str> {
    match place {
        Place::Header { name } => {
            HEADERS_SHOWN.into_iter().find(|it| it.eq_ignore_ascii_case(name))
        }
        Place::Body { .. } => Some(""),
        Place::Link { .. } => Some("Link"),
        Place::Xml { path } => Some(path),
        Place::Page(_) => None,
    }
}

async fn original(visit: Visit, Path(id): Path<CaseId>) -> Reply {
    let (dossier, arrival) = load(&visit, &id).await?;
    let digest = sha256(&arrival.original);
    let bare = dossier.documents.iter().find(|document| document.sha256 == digest);
    let extension = match (bare.map(|document| document.format), &*arrival.original) {
        (Some(Format::Pdf), _) => "pdf",
        (Some(Format::Xml), _) => "xml",
        (Some(Format::Text), _) => "txt",
        (Some(Format::Office), archive) => office_extension(archive),
        (_, [0x89, b'P', b'N', b'G', ..]) => "png",
        (_, [0xff, 0xd8, ..]) => "jpg",
        (_, [b'P', b'K', 3, 4, ..]) => "zip",
        (None, [0xd0, 0xcf, ..]) => "msg",
        (None, _) => "eml",
        (Some(_), _) => "bin",
    };
    Ok(download(&format!("{}.{extension}", arrival.id), &*arrival.original))
}

/// An archive names its members, and OpenDocument its type, without compressing them.
fn office_extension(archive: &[u8]) -> &'static str {
    let marks = [
        ("word/document", "docx"),
        ("xl/workbook", "xlsx"),
        ("opendocument.text", "odt"),
        ("opendocument.spreadsheet", "ods"),
    ];
    let has = |mark: &str| archive.windows(mark.len()).any(|bytes| bytes == mark.as_bytes());
    marks.into_iter().find(|(mark, _)| has(mark)).map_or("zip", |(_, extension)| extension)
}

async fn callback_sheet(visit: Visit, Path(id): Path<CaseId>) -> Reply {
    let pdf =
        visit.ledger().callback_sheet(&id).await?.ok_or(Refusal::NotFound("callback sheet"))?;
    Ok(download(&format!("callback-{id}.pdf"), pdf))
}

async fn export(visit: Visit, Path(id): Path<CaseId>) -> Reply {
    let json = visit.ledger().case_file(&id).await?;
    Ok(download(&format!("case-{id}.json"), json))
}
