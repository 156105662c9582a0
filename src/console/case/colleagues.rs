//! The forms by which colleagues share a case.

use axum::{Router, routing::post};
use serde::Deserialize;

use super::acts::back;
use crate::console::{Routes, forms::OnCase, reply::Reply};

pub(super) fn routes() -> Routes {
    Router::new()
        .route("/cases/{id}/assign", post(assign))
        .route("/cases/{id}/comment", post(comment))
        .route("/cases/{id}/ask", post(ask))
        .route("/cases/{id}/goods", post(answer))
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Word {
    to: Option<String>,
    note: String,
}

async fn assign(OnCase(visit, seen, Word { to, .. }): OnCase<Word>) -> Reply {
    visit.human.assign(&seen, to.as_deref()).await?;
    back(&visit, &seen, &format!("It is with {} now.", to.as_deref().unwrap_or("the whole team")))
}

async fn comment(OnCase(visit, seen, Word { note, .. }): OnCase<Word>) -> Reply {
    visit.human.comment(&seen, &note).await?;
    back(&visit, &seen, "Your comment is in the history.")
}

async fn ask(OnCase(visit, seen, Word { to, note }): OnCase<Word>) -> Reply {
    let to = to.unwrap_or_default();
    visit.human.ask_about_goods(&seen, &to, &note).await?;
    back(&visit, &seen, &format!("You have asked {to}, and the invoice is held until they answer."))
}

#[derive(Deserialize)]
struct Delivery {
    came: bool,
    #[serde(default)]
    note: String,
}

async fn answer(OnCase(visit, seen, Delivery { came, note }): OnCase<Delivery>) -> Reply {
    visit.human.say_whether_goods_came(&seen, came, &note).await?;
    back(&visit, &seen, "Thank you. Your answer is on record.")
}
