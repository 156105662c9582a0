//! Policy: the rules in force, drafts, and what a draft would have done.

use askama::Template;
use axum::{
    Router,
    extract::Path,
    routing::{get, post},
};
use countersign_ledger::{
    people::Role,
    policy::Policy,
    replay::{Past, Replayed},
};
use countersign_policy::EXAMPLE;
use countersign_store::records::Listing;
use serde::Deserialize;

use super::{
    Routes,
    forms::{Asked, Posted},
    people::outcome,
    reply::{Problem, Reply},
    show,
    show::Shown,
    visit::{Frame, Visit},
};

pub(super) fn routes() -> Routes {
    Router::new()
        .route("/policy", get(page).post(draft))
        .route("/policy/from-words", post(from_words))
        .route("/policy/{version}", get(version).post(switch_on))
}

#[derive(Deserialize)]
struct Editing {
    /// The version that the editor starts from.
    from: Option<u32>,
}

#[derive(Template)]
#[template(path = "policy.html")]
struct PolicyPage<'a> {
    frame: &'a Frame,
    in_force: &'a Policy,
    versions: &'a [Policy],
    source: &'a str,
    has_model: bool,
    /// The editor ends with rules that a model wrote.
    suggested: bool,
}

async fn page(visit: Visit, Asked(Editing { from }): Asked<Editing>) -> Reply {
    editor(&visit, from, None).await
}

/// A suggestion goes after the rules in force, so that saving it cannot drop one unnoticed.
async fn editor(visit: &Visit, from: Option<u32>, suggestion: Option<String>) -> Reply {
    let mut reader = visit.read().await?;
    let in_force = Policy::in_force(&mut reader).await?;
    let versions: Vec<Policy> = reader.list(Listing::default()).await?;
    let start = versions.iter().find(|it| it.version == from.unwrap_or(in_force.version));
    let source = match &suggestion {
        Some(rules) => format!("{}\n\n{rules}", in_force.source.trim_end()).trim_start().to_owned(),
        None => start.map_or(EXAMPLE, |policy| &policy.source).to_owned(),
    };
    visit.show(&PolicyPage {
        frame: &visit.frame,
        in_force: &in_force,
        versions: &versions,
        source: &source,
        has_model: visit.console.config.models.is_some(),
        suggested: suggestion.is_some(),
    })
}

#[derive(Deserialize)]
struct Words {
    words: String,
}

async fn from_words(Posted(visit, Words { words }): Posted<Words>) -> Reply {
    visit.human.require(Role::Administrator)?;
    let rules = super::policy_words::rules_from(&visit.console, &words).await?;
    editor(&visit, None, Some(rules)).await
}

#[derive(Deserialize)]
struct Source {
    source: String,
}

async fn draft(Posted(visit, Source { source }): Posted<Source>) -> Reply {
    let draft = visit.human.draft_policy(&source).await?;
    visit.done(&format!("/policy/{}", draft.version), "The draft is saved. It is not in force yet.")
}

#[derive(Template)]
#[template(path = "policy_version.html")]
struct VersionPage<'a> {
    frame: &'a Frame,
    policy: Policy,
    in_force: Policy,
    replayed: usize,
    held: usize,
    /// The replayed cases to which some rule applies.
    affected: Vec<Replayed>,
}

async fn version(visit: Visit, Path(version): Path<u32>) -> Reply {
    let mut reader = visit.read().await?;
    let policy = Policy::numbered(&mut reader, version).await?;
    let (in_force, past) = (Policy::in_force(&mut reader).await?, Past::read(&mut reader).await?);
    drop(reader);
    let rules = policy.rules.clone();
    let replaying = tokio::task::spawn_blocking(move || past.replay(&rules));
    let mut affected = replaying.await.map_err(Problem::internal)?;
    let replayed = affected.len();
    affected.retain(|case| case.ruling.applying().next().is_some());
    let held = affected.iter().filter(|case| case.ruling.holds()).count();
    visit.show(&VersionPage { frame: &visit.frame, policy, in_force, replayed, held, affected })
}

#[derive(Deserialize)]
struct Switch {
    /// The version that the page showed in force.
    replaces: Option<u32>,
}

async fn switch_on(Path(version): Path<u32>, Posted(visit, form): Posted<Switch>) -> Reply {
    let request = visit.human.switch_on_policy(version, form.replaces).await?;
    visit.done("/policy", outcome(request.as_ref(), "The policy is in force."))
}
