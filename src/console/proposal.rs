//! One proposed refund, purchase or invoice, and what can be done about it now.

use askama::Template;
use axum::{
    Router,
    extract::Path,
    routing::{get, post},
};
use countersign_domain::{
    proposal::{Finding, What},
    signal::{Level, Weight, screener::PROMPT_INJECTION},
};
use countersign_ledger::{
    cases::{Hold, Signable, Standing},
    history::Happening,
    payments::PaymentState,
    people::Role,
    proposals::{Fate, ProposalReview, Status},
};
use serde::Deserialize;

use super::{
    Routes,
    forms::{Posted, Reason, Signed},
    reply::Reply,
    show,
    show::Shown,
    visit::{Frame, Visit},
};

const REASONS_TO_TURN_DOWN: [&str; 3] =
    ["It is not owed", "The amount is wrong", "It looks like a fraud"];

pub(super) fn routes() -> Routes {
    Router::new()
        .route("/proposals/{id}", get(page))
        .route("/proposals/{id}/sign", post(sign))
        .route("/proposals/{id}/release", post(release))
        .route("/proposals/{id}/turn-down", post(turn_down))
}

#[derive(Template)]
#[template(path = "proposal.html")]
struct ProposalPage<'a> {
    frame: &'a Frame,
    review: ProposalReview,
    history: Vec<Happening>,
}

async fn page(visit: Visit, Path(id): Path<String>) -> Reply {
    let review = visit.ledger().review_proposal(&id).await?;
    let history = Happening::all_about(&mut visit.read().await?, &id).await?;
    visit.show(&ProposalPage { frame: &visit.frame, review, history })
}

impl ProposalPage<'_> {
    fn findings(&self) -> Vec<&Finding> {
        let mut findings = Vec::from_iter(&self.review.findings);
        findings.sort_by_key(|finding| std::cmp::Reverse(finding.signal.weight));
        findings
    }

    fn hold_of(&self, finding: &Finding) -> Option<&Hold> {
        self.review.assessment.holds.iter().find(|hold| hold.text == finding.text)
    }

    fn signers(&self) -> Vec<&str> {
        let signed = Vec::from_iter(self.review.signatures.iter().map(|it| it.signer.as_str()));
        let mut able =
            self.frame.team.able(Role::Approver, Some(self.review.terms.company()), &signed);
        able.retain(|name| self.review.ruling.admits(name) && !signed.contains(name));
        able
    }

    fn may_sign(&self) -> bool {
        let has_signed = self.review.signatures.iter().any(|it| it.signer == self.frame.name);
        let has_warning = self.review.assessment.open_holds().next().is_some();
        self.frame.approves()
            && self.review.ruling.admits(&self.frame.name)
            && (!has_signed || has_warning)
    }

    fn has_lapsed_signature(&self) -> bool {
        self.review.proposed.is_open()
            && self.review.signatures.len() < self.review.proposed.signatures.len()
    }
}

/// The catalogue's advice on an injection is about a supplier's mail.
fn advice(finding: &Finding) -> &'static str {
    if finding.signal == &PROMPT_INJECTION {
        "The agent may have obeyed it. Turn the proposal down, unless you have checked it yourself."
    } else {
        finding.signal.next_step
    }
}

fn tone(finding: &Finding) -> &'static str {
    match finding.signal.weight {
        Weight::Note => "note",
        Weight::Deception | Weight::Decisive => "high",
        _ => "review",
    }
}

async fn sign(Path(id): Path<String>, Posted(visit, signed): Posted<Signed>) -> Reply {
    visit.human.sign_proposal(&id, &signed.assent()).await?;
    visit.done(&format!("/proposals/{id}"), "Your signature is on record.")
}

#[derive(Deserialize)]
struct Seen {
    digest: String,
}

async fn release(Path(id): Path<String>, Posted(visit, Seen { digest }): Posted<Seen>) -> Reply {
    let by = visit.human.release_proposal(&id, &digest).await?.by;
    let notice = if by == visit.frame.name {
        "Your release is on record. What PayPal made of it is shown below.".into()
    } else {
        format!("{by} has released this already, so nothing more was sent.")
    };
    visit.done(&format!("/proposals/{id}"), &notice)
}

async fn turn_down(
    Path(id): Path<String>,
    Posted(visit, Reason { reason }): Posted<Reason>,
) -> Reply {
    visit.human.turn_down_proposal(&id, &reason).await?;
    visit.done("/", "The proposal is turned down.")
}
