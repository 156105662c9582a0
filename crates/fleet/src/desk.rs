//! Where an agent gets its tokens for one case, and where its requests by name are resolved.

use std::sync::Arc;

use countersign_domain::{
    capability::{Agent, Capability},
    record::Receipts,
    token::{ByName, Request, Token, Tool, ToolError},
    tools::model,
};
use futures_util::{FutureExt, future::BoxFuture};
use serde_json::Value;
use tracing::{Instrument, field, info_span};

use super::{Grants, Needs, notebook::Notebook};
use crate::{
    catalogue::with_tool,
    tools::{Resources, Serve},
};

/// One agent's access, for one case.
#[derive(Clone)]
pub struct Desk {
    pub(super) agent: Agent,
    pub(super) grants: Arc<Grants>,
    pub(super) resources: Arc<Resources>,
    pub(super) notebook: Arc<Notebook>,
}

impl Desk {
    /// For a capability that is not granted, the token holds no resource: it only logs a refusal.
    pub(super) fn token<R: Request>(&self) -> Token<R>
    where
        Resources: Serve<R>,
    {
        if self.grants.allow(self.agent, R::CAPABILITY) {
            Token::new(Granted(self.clone()))
        } else {
            Token::new(Refused { agent: self.agent, notebook: self.notebook.clone() })
        }
    }

    /// The token for a model, if there is one to ask: in a replay, if there was one at the time.
    pub(super) fn model(&self) -> Option<Token<model::AskModel>> {
        let asked_then = self.notebook.replays_tool(model::AskModel::TOOL);
        let granted = self.grants.allow(self.agent, Capability::ModelAsk);
        (granted && asked_then.unwrap_or(self.resources.model.is_some())).then(|| self.token())
    }

    fn dispatch(&self, tool: &str, arguments: Value) -> BoxFuture<'_, Result<Value, ToolError>> {
        let call = with_tool!(tool, Named => self.call_with_json::<Named>(arguments).boxed());
        call.unwrap_or_else(|| {
            let error = self.notebook.misused(self.agent, tool, &"there is no such tool");
            std::future::ready(Err(error)).boxed()
        })
    }

    async fn call_with_json<R: Request>(&self, arguments: Value) -> Result<Value, ToolError>
    where
        Resources: Serve<R>,
    {
        let invalid = |error: serde_json::Error| self.notebook.misused(self.agent, R::TOOL, &error);
        let request = serde_json::from_value(arguments).map_err(invalid)?;
        serde_json::to_value(self.token::<R>().call(request).await?).map_err(invalid)
    }
}

impl ByName for Desk {
    fn request<'a>(
        &'a self,
        tool: &'a str,
        arguments: Value,
    ) -> BoxFuture<'a, Result<Value, ToolError>> {
        match self.grants.capability_for_tool(tool) {
            Some(Needs::Grant(capability)) if self.grants.allow(self.agent, capability) => {
                self.dispatch(tool, arguments)
            }
            needs => std::future::ready(Err(self.notebook.refuse(self.agent, tool, needs))).boxed(),
        }
    }
}

struct Granted(Desk);

impl<R: Request> Tool<R> for Granted
where
    Resources: Serve<R>,
{
    fn call(&self, request: R) -> BoxFuture<'_, Result<R::Reply, ToolError>> {
        let Desk { agent, resources, notebook, .. } = &self.0;
        let span = info_span!(
            "tool",
            otel.name = R::TOOL,
            capability = R::CAPABILITY.name(),
            outcome = field::Empty
        );
        let call = async move {
            let mut receipts = Receipts::default();
            let recorded = <Resources as Serve<R>>::RECORDED;
            let reply = match notebook.replayed(*agent, &request).filter(|_| recorded) {
                Some(reply) => reply,
                None => {
                    let serving = resources.serve(&request, notebook, &mut receipts);
                    let in_time =
                        tokio::time::timeout(<Resources as Serve<R>>::TIME_LIMIT, serving).await;
                    in_time
                        .unwrap_or_else(|_| Err(ToolError::Unavailable("it took too long".into())))
                }
            };
            if let Ok(reply) = &reply {
                <Resources as Serve<R>>::enter(&request, reply, notebook);
            }
            notebook.used::<R>(*agent, reply.as_ref().err(), receipts);
            if recorded {
                notebook.transcribe(*agent, &request, &reply);
            }
            reply
        };
        call.instrument(span).boxed()
    }
}

struct Refused {
    agent: Agent,
    notebook: Arc<Notebook>,
}

impl<R: Request> Tool<R> for Refused {
    fn call(&self, _: R) -> BoxFuture<'_, Result<R::Reply, ToolError>> {
        let refusal = self.notebook.refuse(self.agent, R::TOOL, Some(Needs::Grant(R::CAPABILITY)));
        std::future::ready(Err(refusal)).boxed()
    }
}
