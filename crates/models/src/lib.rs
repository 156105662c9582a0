//! Asks Gemini, Anthropic or an OpenAI-compatible server for JSON of a given shape.
//!
//! Nothing here knows of invoices: the caller writes the prompt, masks it, and judges the reply.
//!
//! Internal to Countersign: nothing here is a stable API.

mod config;
mod provider;
#[cfg(test)]
mod tests;

use std::time::{Duration, Instant};

use backon::{ExponentialBuilder, Retryable};
use countersign_domain::tools::model::Usage;
use countersign_outbound::{SecretValue, client_builder, describe, read_body, retry_after};
use jiff::Timestamp;
use moka::future::Cache;
use reqwest::{Client, Url};
use serde_json::Value;
use sha2::{Digest, Sha256};

pub use self::config::Config;
use self::provider::{Fault, Said};

const CACHED_REPLIES: u64 = 2000;
const MAX_REPLY_BYTES: usize = 1 << 20;
const FIRST_RETRY: Duration = Duration::from_millis(if cfg!(test) { 1 } else { 500 });
const RETRIES: usize = 2;

#[derive(Clone, Debug)]
pub struct Prompt {
    pub system: String,
    pub user: String,
    /// An object with every property required and no others, as all providers take it.
    pub schema: Value,
}

#[derive(Debug, thiserror::Error)]
#[error("in [models]: {0}")]
pub struct SetupError(String);

pub struct Model {
    config: Config,
    base: Url,
    timeout: Duration,
    key: Option<SecretValue>,
    client: Client,
    /// Replies that were accepted, by the hash of their prompt.
    accepted: Cache<[u8; 32], String>,
}

impl Model {
    /// Reads the key, and calls nothing.
    pub fn open(config: &Config) -> Result<Self, SetupError> {
        let base = config.base().map_err(SetupError)?;
        let key = config.api_key.as_ref().map(|key| key.read()).transpose();
        Ok(Self {
            key: key.map_err(|error| SetupError(format!("api_key: {error}")))?,
            client: client_builder(&base).build().map_err(|error| SetupError(describe(error)))?,
            timeout: config.timeout().map_err(SetupError)?,
            config: config.clone(),
            base,
            accepted: Cache::new(CACHED_REPLIES),
        })
    }

    /// `read` checks a reply against the schema. One that it refuses is sent back once, with the
    /// reason. Tokens are counted whether or not anything comes of them.
    pub async fn ask<T>(
        &self,
        prompt: &Prompt,
        read: impl Fn(&str) -> Result<T, String>,
    ) -> (Result<T, String>, Usage) {
        let mut usage = Usage { model: self.config.model.clone(), ..Usage::default() };
        let hash = Sha256::digest(
            serde_json::json!([prompt.system, prompt.user, prompt.schema]).to_string(),
        )
        .into();
        if let Some(reply) = self.accepted.get(&hash).await {
            return (read(&reply), Usage { cached: true, replies: vec![reply], ..usage });
        }

        let began = Instant::now();
        let exchange = self.ask_and_correct(prompt, read, &mut usage);
        let outcome = tokio::time::timeout(self.timeout, exchange).await;
        let outcome = outcome.unwrap_or_else(|_| Err("the model took too long".into()));
        usage.millis = began.elapsed().as_millis().try_into().unwrap_or(u64::MAX);
        if let (Ok(_), Some(reply)) = (&outcome, usage.replies.last()) {
            self.accepted.insert(hash, reply.clone()).await;
        }
        (outcome, usage)
    }

    /// Asks a question that costs a few tokens, and says how it went.
    pub async fn probe(&self) -> Result<String, String> {
        let prompt = Prompt {
            system: "This is a test of the connection.".into(),
            user: r#"Reply with {"ready": true}."#.into(),
            schema: serde_json::json!({
                "type": "object",
                "properties": { "ready": { "type": "boolean" } },
                "required": ["ready"],
                "additionalProperties": false,
            }),
        };
        let read = |reply: &str| {
            let reply: Value = serde_json::from_str(reply).unwrap_or_default();
            reply["ready"].as_bool().ok_or_else(|| "it is not the JSON asked for".to_owned())
        };
        let (answer, Usage { model, millis, input_tokens, output_tokens, .. }) =
            self.ask(&prompt, read).await;
        let tokens = input_tokens.saturating_add(output_tokens);
        answer.map(|_| format!("{model} kept to a schema, in {millis} ms and {tokens} tokens"))
    }

    async fn ask_and_correct<T>(
        &self,
        prompt: &Prompt,
        read: impl Fn(&str) -> Result<T, String>,
        usage: &mut Usage,
    ) -> Result<T, String> {
        let fault = match read(&self.complete(prompt, usage).await?) {
            Ok(fitting) => return Ok(fitting),
            Err(fault) => fault,
        };
        let user = format!(
            "{}\n\nYour last reply was refused: {fault}. Reply again, with only the JSON.",
            prompt.user
        );
        let second = self.complete(&Prompt { user, ..prompt.clone() }, usage).await?;
        read(&second).map_err(|fault| format!("the model's reply did not fit twice ({fault})"))
    }

    async fn complete(&self, prompt: &Prompt, usage: &mut Usage) -> Result<String, String> {
        let backoff = ExponentialBuilder::new()
            .with_min_delay(FIRST_RETRY)
            .with_max_times(RETRIES)
            .with_jitter();
        let said = (|| self.send(prompt))
            .retry(backoff)
            .when(|fault| fault.passing)
            .adjust(|fault, planned| planned.map(|planned| fault.wait.unwrap_or(planned)))
            .await;
        let Said { text, unfinished, input_tokens, output_tokens } =
            said.map_err(|fault| fault.why)?;
        usage.input_tokens = usage.input_tokens.saturating_add(input_tokens);
        usage.output_tokens = usage.output_tokens.saturating_add(output_tokens);
        usage.replies.push(text.clone());
        unfinished.map_or(Ok(text), Err)
    }

    async fn send(&self, prompt: &Prompt) -> Result<Said, Fault> {
        let provider = self.config.provider;
        let key = self.key.as_ref().map(SecretValue::expose);
        let request = provider.request(&self.client, &self.base, key, &self.config, prompt);
        let unreachable = |why: String| Fault {
            why: format!("the model could not be reached ({why})"),
            passing: true,
            wait: None,
        };
        let response = request.send().await.map_err(|error| unreachable(describe(error)))?;

        let status = response.status();
        let wait = retry_after(response.headers(), Timestamp::now());
        let body = read_body(response, MAX_REPLY_BYTES)
            .await
            .map_err(|error| unreachable(error.to_string()))?;
        let body = serde_json::from_slice(&body).unwrap_or(Value::Null);
        if status.is_success() {
            Ok(provider.read(&body))
        } else {
            Err(Fault::of(status, wait, &body))
        }
    }
}
