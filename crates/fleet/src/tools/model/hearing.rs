//! The prosecutor, the defender and the judge, on a purchase that an outside agent has proposed.

use countersign_domain::{
    proposal::{Citation, Opinion},
    tools::model::Task,
};
use countersign_models::Model;

use super::{mask, prompt, reply};

const ON_A_PURCHASE: &str = "You help a finance team to check a purchase that a program has \
    proposed. Here it counts as fraud if the offer would cost more than its price, now or later.";

/// A side that fails is left out, which costs its advice and no more.
pub(crate) async fn hear(model: &Model, mut passages: Vec<Citation>) -> Vec<Opinion> {
    let (prosecution, defence) =
        tokio::join!(ask(model, Task::Prosecute, &passages), ask(model, Task::Defend, &passages));
    let mut opinions = Vec::new();
    for (place, opinion) in [("the prosecutor", prosecution), ("the defender", defence)] {
        let points = opinion.iter().flat_map(|it| &it.points);
        passages.splice(
            ..0,
            points.map(|(text, _)| Citation { place: place.into(), quote: text.clone() }),
        );
        opinions.extend(opinion);
    }
    opinions.extend(ask(model, Task::Judge, &passages).await);
    opinions
}

async fn ask(model: &Model, task: Task, passages: &[Citation]) -> Option<Opinion> {
    let mut fits = prompt::room();
    let lines = passages.iter().map(|it| mask::identifiers(&format!("{}: {}", it.place, it.quote)));
    let lines = Vec::from_iter(lines.take_while(|line| fits(line)));
    let read = |text: &str| {
        let (points, concern) = reply::points(text, &passages[..lines.len()])?;
        let points =
            points.into_iter().map(|(text, cited)| (text, cited.into_iter().cloned().collect()));
        Ok(Opinion { task, points: points.collect(), concern })
    };
    model
        .ask(&prompt::write(ON_A_PURCHASE, task, lines.iter().map(String::as_str)), read)
        .await
        .0
        .ok()
}
