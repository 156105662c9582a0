//! What three of the agents ask a model, once their rules have run. No rule sees an answer, and all
//! that comes back is more findings, so a model can add to a case and take nothing from it.

use countersign_domain::{
    case::Case,
    claim::{Claim, Findings},
    evidence::{Cited, Sources},
    invoice::Kind,
    message::{Channel, Span},
    signal::{
        Level, Signal, Weight,
        advice::{MODEL_CONCERN, MODEL_NEWS, MODEL_WORDING},
    },
    token::Token,
    tools::{
        model::{Answer, AskModel, Passage, Point, Task},
        registries::{SearchWeb, WebResult},
    },
};
use futures_util::future::join;

use crate::{extractor::Extracted, prelude::*, public_record, wording::Wording};

/// Fields stand near the start or the end of a document.
const SPANS_AT_EACH_END: usize = 60;
const MOST_STORIES: usize = 10;
const MOST_MAIL_LINES: usize = 20;

/// For the extractor. The host reads the picked spans, and keeps the values apart from the rules'.
pub async fn pick_fields(case: &Case, extracted: &Extracted, model: &Token<AskModel>) -> Findings {
    let read = &extracted.invoice;
    let complete = read.supplier_name.is_some()
        && read.invoice_number.is_some()
        && read.issue_date.is_some()
        && read.total.is_some();
    let on_pages = case.message.documents.iter().flat_map(|document| &document.spans);
    let mut spans: Vec<_> =
        on_pages.filter(|it| matches!(it.channel, Channel::Page | Channel::Ocr)).collect();
    if spans.len() > 2 * SPANS_AT_EACH_END {
        spans.drain(SPANS_AT_EACH_END..spans.len() - SPANS_AT_EACH_END);
    }
    let mut findings = Findings::default();
    if !complete && !spans.is_empty() && matches!(read.kind(), Kind::Invoice | Kind::Other) {
        let passages = spans.into_iter().map(quoted).collect();
        or_skipped(ask(model, Task::PickFields, passages).await, &mut findings);
    }
    findings
}

/// For the public record: whether a hit is the same entity, and truly adverse.
pub async fn weigh_news(
    extracted: &Extracted,
    search: &Token<SearchWeb>,
    model: &Token<AskModel>,
) -> Findings {
    let mut findings = Findings::default();
    let Some((supplier, stories)) = public_record::news(extracted, search).await else {
        return findings;
    };
    let story = |Cited { value: WebResult { title, snippet, .. }, sources }| {
        statement("news story", format!("{title}. {}", snippet.unwrap_or_default()), sources)
    };
    let about = statement("the supplier", supplier.value, supplier.sources);
    let passages = [about].into_iter().chain(stories.into_iter().take(MOST_STORIES).map(story));
    if let Some(answer) =
        or_skipped(ask(model, Task::WeighNews, passages.collect()).await, &mut findings)
    {
        raise(&MODEL_NEWS, answer, &mut findings);
    }
    findings
}

/// For the verdict, where rules cleared the case: the sentences that they could not account for.
pub async fn read_wording(
    case: &Case,
    extracted: &Extracted,
    claims: &[Claim],
    model: &Token<AskModel>,
) -> Findings {
    let mut findings = Findings::default();
    if Level::of(claims.iter().map(|claim| claim.signal().weight)) > Level::Clear {
        return findings;
    }
    let remainder = Wording::of(case, &extracted.invoice).remainder(extracted.standing_sentences());
    let passages: Vec<_> = remainder.into_iter().map(Passage::Span).collect();
    if !passages.is_empty()
        && let Some(answer) =
            or_skipped(ask(model, Task::ReadWording, passages).await, &mut findings)
    {
        raise(&MODEL_WORDING, answer, &mut findings);
    }
    findings
}

/// For the verdict: nothing for what rules settled as clear, a summary for `review`, and a hearing
/// of both sides for `high` and for what is unclear.
pub async fn deliberate(case: &Case, claims: &[Claim], model: &Token<AskModel>) -> Findings {
    let level = Level::of(claims.iter().map(|claim| claim.signal().weight));
    let unclear =
        claims.iter().any(|it| matches!(it.signal().weight, Weight::Oddity | Weight::Deception));
    let lines = case.message.mails.iter().flat_map(|mail| mail.body().take(MOST_MAIL_LINES));
    let mut passages: Vec<_> = claims.iter().map(finding).chain(lines.map(quoted)).collect();

    let mut findings = Findings::default();
    if level == Level::High || unclear {
        let (prosecution, defence) = join(
            ask(model, Task::Prosecute, passages.clone()),
            ask(model, Task::Defend, passages.clone()),
        )
        .await;
        for (side, answer) in [("prosecutor's point", prosecution), ("defender's point", defence)] {
            let points =
                or_skipped(answer, &mut findings).into_iter().flat_map(|answer| answer.points);
            passages.extend(points.map(|Point { text, sources }| statement(side, text, sources)));
        }
        let judgement = or_skipped(ask(model, Task::Judge, passages).await, &mut findings);
        if let Some(judgement) = judgement.filter(|_| level == Level::Clear) {
            raise(&MODEL_CONCERN, judgement, &mut findings);
        }
    } else if level == Level::Review {
        or_skipped(ask(model, Task::Summarise, passages).await, &mut findings);
    }
    findings
}

async fn ask(
    model: &Token<AskModel>,
    task: Task,
    passages: Vec<Passage>,
) -> Result<Answer, String> {
    let mut answer =
        model.call(AskModel { task, passages }).await.map_err(|error| error.to_string())?;
    answer.failure.take().map_or(Ok(answer), Err)
}

/// A model that fails costs its advice, and the dossier says so.
fn or_skipped(answer: Result<Answer, String>, findings: &mut Findings) -> Option<Answer> {
    answer.map_err(|why| findings.skip("model", format!("{why}, so rules alone were used"))).ok()
}

/// A concern with no cited point raises nothing.
fn raise(signal: &'static Signal, answer: Answer, findings: &mut Findings) {
    if let Some(point) = answer.points.into_iter().next().filter(|_| answer.concern) {
        findings.claim(Claim::new(signal, format!("A model says: {}", point.text), point.sources));
    }
}

fn quoted(span: &Span) -> Passage {
    Passage::Span(span.id)
}

fn finding(claim: &Claim) -> Passage {
    statement(claim.signal().name, claim.text().to_owned(), claim.sources().clone())
}

fn statement(label: &str, text: String, sources: Sources) -> Passage {
    Passage::Statement { label: label.to_owned(), text, sources }
}
