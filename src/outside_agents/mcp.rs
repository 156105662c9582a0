//! `POST /mcp`: the outside agents' tools, over stateless streamable HTTP.

use std::sync::Arc;

use axum::{
    Router,
    body::Body,
    extract::{FromRef, Request, State},
    response::Response,
    routing::post,
};
use countersign_api::{ApiError, Bearer, Received, receive};
use countersign_ledger::Refusal;
use countersign_store::{ReadOnly, records::Attested, tokens::Scope};
use rmcp::{
    ErrorData, RoleServer, ServerHandler,
    model::{
        CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
        ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool,
    },
    service::RequestContext,
    transport::streamable_http_server::{
        StreamableHttpServerConfig, StreamableHttpService, session::never::NeverSessionManager,
    },
};

use super::{Services, Visitor};

const INSTRUCTIONS: &str = "Countersign checks supplier invoices for fraud. You can submit, read, \
    and propose payments, refunds, purchases and invoices. Only a logged-in person can sign or pay, and accounts are masked.";

pub(crate) fn router(services: Services) -> Router {
    let route = post(serve).fallback(ApiError::wrong_method());
    Router::new().route("/mcp", route).with_state(services)
}

impl FromRef<Services> for ReadOnly {
    fn from_ref(services: &Services) -> Self {
        services.store.read_only()
    }
}

async fn serve(
    State(services): State<Services>,
    bearer: Bearer,
    request: Request,
) -> Result<Response, ApiError> {
    bearer.require(Scope::Mcp)?;
    let gate = services.intake.gate();
    gate.count_request(&bearer.0.id())?;
    // Room for a file at the limit, in base 64.
    let (limits, (head, body)) = (services.intake.limits(), request.into_parts());
    let most_bytes = limits.message_bytes() / 2 * 3;
    let Received { bytes, room: _room } = receive(body, most_bytes, limits, &gate.known).await?;
    let request = Request::from_parts(head, Body::from(bytes));

    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .with_max_request_body_bytes(most_bytes)
        // The host check guards a server with no login against DNS rebinding. This one takes a token.
        .disable_allowed_hosts()
        // Only a web page sends an Origin, and none is our client.
        .enforce_origin_validation();
    let visitor = Visitor::new(services.clone(), bearer.0.actor());
    let sessions = Arc::new(NeverSessionManager::default());
    let service = StreamableHttpService::new(move || Ok(Server(visitor.clone())), sessions, config);
    Ok(service.handle(request).await.map(Body::new))
}

struct Server(Visitor);

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("countersign", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let tools = self.0.tools().map(|tool| {
            Tool::new(
                tool.name,
                tool.description,
                (tool.schema)().as_object().cloned().unwrap_or_default(),
            )
        });
        Ok(ListToolsResult::with_all_items(tools.collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        match self.0.call(&request.name, request.arguments.unwrap_or_default().into()).await {
            Ok(reply) => Ok(CallToolResult::structured(reply).into()),
            Err(Refusal::Store(error)) => {
                tracing::error!("{error}");
                Err(ErrorData::internal_error("the store is unavailable", None))
            }
            Err(refusal) => {
                Ok(CallToolResult::error(vec![ContentBlock::text(refusal.to_string())]).into())
            }
        }
    }
}
