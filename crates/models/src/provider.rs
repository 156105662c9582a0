//! Each provider's request, reply and errors.

use std::time::Duration;

use countersign_outbound::under;
use reqwest::{Client, RequestBuilder, StatusCode, Url};
use serde_json::{Value, json};

use crate::{Config, Prompt, config::Provider};

/// A reply that came with HTTP 200, as cut-off and refused ones also do.
pub(crate) struct Said {
    pub(crate) text: String,
    /// Why the text is not a whole answer.
    pub(crate) unfinished: Option<String>,
    pub(crate) input_tokens: u64,
    pub(crate) output_tokens: u64,
}

pub(crate) struct Fault {
    pub(crate) why: String,
    /// Whether trying again could help.
    pub(crate) passing: bool,
    pub(crate) wait: Option<Duration>,
}

impl Provider {
    pub(crate) fn request(
        self,
        client: &Client,
        base: &Url,
        key: Option<&str>,
        config: &Config,
        prompt: &Prompt,
    ) -> RequestBuilder {
        let Prompt { system, user, schema } = prompt;
        let (model, limit) = (&config.model, config.max_output_tokens());
        // Google lists its models as `models/NAME`.
        let (collection, name) = model.split_once('/').unwrap_or(("models", model));
        let post = |path: &[&str]| client.post(under(base, path));
        match self {
            Self::Gemini => post(&[collection, &format!("{name}:generateContent")])
                .header("x-goog-api-key", key.unwrap_or_default())
                .json(&json!({
                    "systemInstruction": { "parts": [{ "text": system }] },
                    "contents": [{ "role": "user", "parts": [{ "text": user }] }],
                    "generationConfig": {
                        "maxOutputTokens": limit,
                        "responseMimeType": "application/json",
                        "responseJsonSchema": schema,
                    },
                })),
            Self::Anthropic => post(&["messages"])
                .header("x-api-key", key.unwrap_or_default())
                .header("anthropic-version", "2023-06-01")
                .json(&json!({
                    "model": model,
                    "max_tokens": limit,
                    "system": system,
                    "messages": [{ "role": "user", "content": user }],
                    "output_config": { "format": { "type": "json_schema", "schema": schema } },
                })),
            Self::OpenAi | Self::Compatible => {
                // Ollama drops the newer name without a word, and OpenAI's reasoning models refuse the older.
                let limit_name =
                    if self == Self::OpenAi { "max_completion_tokens" } else { "max_tokens" };
                let schema =
                    if self == Self::OpenAi { schema.clone() } else { bounded(schema.clone()) };
                let request = post(&["chat", "completions"]).json(&json!({
                    "model": model,
                    limit_name: limit,
                    "messages": [{ "role": "system", "content": system }, { "role": "user", "content": user }],
                    "response_format": {
                        "type": "json_schema",
                        "json_schema": { "name": "reply", "strict": true, "schema": schema },
                    },
                }));
                key.into_iter().fold(request, RequestBuilder::bearer_auth)
            }
        }
    }

    pub(crate) fn read(self, body: &Value) -> Said {
        let count = |usage: &str, names: &[&str]| {
            names.iter().filter_map(|name| body[usage][name].as_u64()).fold(0, u64::saturating_add)
        };
        match self {
            Self::Gemini => {
                let candidate = &body["candidates"][0];
                let finish = candidate["finishReason"]
                    .as_str()
                    .or(body["promptFeedback"]["blockReason"].as_str());
                Said {
                    text: joined(&candidate["content"]["parts"], |part| part["thought"] != true),
                    unfinished: unless_ended(finish, "STOP"),
                    input_tokens: count("usageMetadata", &["promptTokenCount"]),
                    output_tokens: count(
                        "usageMetadata",
                        &["candidatesTokenCount", "thoughtsTokenCount"],
                    ),
                }
            }
            Self::Anthropic => Said {
                text: joined(&body["content"], |block| block["type"] == "text"),
                unfinished: unless_ended(body["stop_reason"].as_str(), "end_turn"),
                input_tokens: count(
                    "usage",
                    &["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"],
                ),
                output_tokens: count("usage", &["output_tokens"]),
            },
            Self::OpenAi | Self::Compatible => {
                let choice = &body["choices"][0];
                let refused = choice["message"]["refusal"].as_str().map(|_| "refusal");
                Said {
                    text: choice["message"]["content"].as_str().unwrap_or_default().to_owned(),
                    unfinished: unless_ended(refused.or(choice["finish_reason"].as_str()), "stop"),
                    input_tokens: count("usage", &["prompt_tokens"]),
                    output_tokens: count("usage", &["completion_tokens"]),
                }
            }
        }
    }
}

/// A small local model goes on listing until it is cut off, unless its grammar makes it stop. The
/// hosted providers do not all take these keywords.
fn bounded(mut schema: Value) -> Value {
    const MOST_ITEMS: usize = 4;
    const LONGEST_TEXT: usize = 200;
    match schema["type"].as_str() {
        Some("array") => schema["maxItems"] = MOST_ITEMS.into(),
        Some("string") if schema.get("enum").is_none() => schema["maxLength"] = LONGEST_TEXT.into(),
        _ => {}
    }
    if let Some(items) = schema.get_mut("items") {
        *items = bounded(items.take());
    }
    if let Some(properties) = schema.get_mut("properties").and_then(Value::as_object_mut) {
        properties.values_mut().for_each(|property| *property = bounded(property.take()));
    }
    schema
}

fn joined(parts: &Value, is_answer: impl Fn(&Value) -> bool) -> String {
    let parts = parts.as_array().into_iter().flatten();
    parts.filter(|part| is_answer(part)).filter_map(|part| part["text"].as_str()).collect()
}

/// A finish reason that we do not know is a failure too.
fn unless_ended(finish: Option<&str>, complete: &str) -> Option<String> {
    let reason = finish.unwrap_or("no finish reason");
    let is_cut_off = matches!(reason, "MAX_TOKENS" | "max_tokens" | "length");
    let advice = if is_cut_off { ": raise max_output_tokens, which thinking uses too" } else { "" };
    (reason != complete).then(|| format!("the model did not finish ({reason:.40}){advice}"))
}

impl Fault {
    /// The provider's name for the error is given. Its message is not, since some quote the key.
    pub(crate) fn of(status: StatusCode, retry_after: Option<Duration>, body: &Value) -> Self {
        let details = || body["error"]["details"].as_array().into_iter().flatten();
        let quota_is_spent = body["error"]["code"] == "insufficient_quota"
            || details().any(|detail| detail["violations"].to_string().contains("PerDay"));
        let in_body = details()
            .find_map(|detail| detail["retryDelay"].as_str()?.strip_suffix('s')?.parse().ok());
        let names = ["code", "status", "type"].map(|key| &body["error"][key]);
        let name = details().map(|detail| &detail["reason"]).chain(names).find_map(Value::as_str);
        let name = name.filter(|name| name.chars().all(|c| c.is_ascii_alphabetic() || c == '_'));
        let name = name.map(|name| format!(" ({name:.40})")).unwrap_or_default();
        Self {
            why: format!("the model's server answered {}{name}", status.as_u16()),
            passing: !quota_is_spent
                && (status.is_server_error() || matches!(status.as_u16(), 408 | 409 | 429)),
            wait: retry_after
                .or(in_body.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())),
        }
    }
}
