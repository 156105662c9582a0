//! The `[models]` table.

use std::time::Duration;

use countersign_outbound::Secret;
use reqwest::Url;
use serde::Deserialize;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Config {
    pub(crate) provider: Provider,
    pub(crate) model: String,
    url: Option<String>,
    pub(crate) api_key: Option<Secret>,
    /// For one question, with its retries.
    #[serde(default = "default_timeout")]
    timeout_seconds: u64,
    max_output_tokens: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub(crate) enum Provider {
    #[serde(rename = "gemini")]
    Gemini,
    #[serde(rename = "anthropic")]
    Anthropic,
    #[serde(rename = "openai")]
    OpenAi,
    #[serde(rename = "openai-compatible", alias = "ollama", alias = "llama.cpp")]
    Compatible,
}

fn default_timeout() -> u64 {
    45
}

impl Config {
    pub const LONGEST_TIMEOUT: Duration = Duration::from_secs(120);

    pub(crate) fn timeout(&self) -> Result<Duration, String> {
        let longest = Self::LONGEST_TIMEOUT.as_secs();
        if !(1..=longest).contains(&self.timeout_seconds) {
            return Err(format!("timeout_seconds must be from 1 to {longest}"));
        }
        Ok(Duration::from_secs(self.timeout_seconds))
    }

    /// A hosted model's thinking counts towards it, and can use up a small one before any answer.
    pub(crate) fn max_output_tokens(&self) -> u32 {
        let usual = if self.provider == Provider::Compatible { 2048 } else { 8192 };
        self.max_output_tokens.unwrap_or(usual)
    }

    pub(crate) fn base(&self) -> Result<Url, String> {
        let usual = match self.provider {
            Provider::Gemini => Some("https://generativelanguage.googleapis.com/v1beta"),
            Provider::Anthropic => Some("https://api.anthropic.com/v1"),
            Provider::OpenAi => Some("https://api.openai.com/v1"),
            Provider::Compatible => None,
        };
        let url = self.url.as_deref().or(usual).ok_or("give the server's url, ending in /v1")?;
        url.parse().map_err(|error| format!("url: {error}"))
    }
}
