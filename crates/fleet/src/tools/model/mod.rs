//! `model.ask`. The host writes every prompt and reads every reply, so what a model sees and what
//! comes of its answer do not depend on the agent that asked.

pub mod mask;

mod hearing;
mod prompt;
mod reply;

use std::time::Duration;

use countersign_agents::extractor::read_picked;
use countersign_domain::{
    record::Receipts,
    token::ToolError,
    tools::model::{Answer, AskModel},
};

pub(crate) use self::hearing::hear;
use self::prompt::Shown;
pub use self::reply::object;
use super::{Reply, Resources, Serve};
use crate::notebook::Notebook;

impl Serve<AskModel> for Resources {
    const TIME_LIMIT: Duration =
        countersign_models::Config::LONGEST_TIMEOUT.saturating_add(Duration::from_secs(5));

    async fn serve(
        &self,
        request: &AskModel,
        notebook: &Notebook,
        _: &mut Receipts,
    ) -> Reply<AskModel> {
        let model = self.model.as_ref().ok_or_else(|| ToolError::NotConfigured("model".into()))?;
        let shown = Shown::of(&request.passages, notebook)?;
        let prompt =
            prompt::write(prompt::ON_AN_INVOICE, request.task, shown.iter().map(|it| &*it.line));
        let (said, usage) =
            model.ask(&prompt, |text| reply::read(request.task, text, &shown)).await;
        Ok(match said {
            Ok(said) => Answer { usage, ..said },
            Err(why) => Answer { usage, failure: Some(why), ..Answer::default() },
        })
    }

    fn enter(request: &AskModel, answer: &Answer, notebook: &Notebook) {
        let mut entries = notebook.entries();
        for (field, span) in &answer.picks {
            read_picked(&notebook.case.message, *field, *span, &mut entries.picked);
        }
        entries.answers.push((request.task, answer.clone()));
    }
}
