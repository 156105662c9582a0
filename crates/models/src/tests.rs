use serde_json::json;
use wiremock::{Mock, MockServer, Request, ResponseTemplate, matchers::any};

use super::*;

const PROVIDERS: [&str; 4] = ["gemini", "anthropic", "openai", "ollama"];

struct Bench {
    server: MockServer,
    model: Model,
}

impl Bench {
    /// The server gives these replies in turn.
    async fn new(provider: &str, replies: impl IntoIterator<Item = ResponseTemplate>) -> Self {
        Self::of_model(provider, "m", replies).await
    }

    async fn of_model(
        provider: &str,
        model: &str,
        replies: impl IntoIterator<Item = ResponseTemplate>,
    ) -> Self {
        let server = MockServer::start().await;
        for reply in replies {
            Mock::given(any()).respond_with(reply).up_to_n_times(1).mount(&server).await;
        }
        let key = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&key, "the-key").unwrap();
        let config = json!({
            "provider": provider, "model": model, "url": format!("{}/v1", server.uri()),
            "api_key": { "file": key.path() }, "timeout_seconds": 2,
        });
        Self { model: Model::open(&serde_json::from_value(config).unwrap()).unwrap(), server }
    }

    async fn ask(&self) -> (Result<Vec<u8>, String>, Usage) {
        let prompt = Prompt {
            system: "Count.".into(),
            user: "Go.".into(),
            schema: json!({ "type": "array" }),
        };
        self.model
            .ask(&prompt, |reply| serde_json::from_str(reply).map_err(|error| error.to_string()))
            .await
    }

    async fn requests(&self) -> Vec<Request> {
        self.server.received_requests().await.unwrap()
    }
}

/// With 20 tokens in and 9 out, and reasoning that is no part of the answer.
fn reply(provider: &str, text: &str, whole: bool) -> ResponseTemplate {
    let finish = |complete, cut_off| if whole { complete } else { cut_off };
    ResponseTemplate::new(200).set_body_json(match provider {
        "gemini" => json!({
            "candidates": [{
                "content": { "parts": [{ "text": "Hm.", "thought": true }, { "text": text }] },
                "finishReason": finish("STOP", "MAX_TOKENS"),
            }],
            "usageMetadata": { "promptTokenCount": 20, "candidatesTokenCount": 4, "thoughtsTokenCount": 5 },
        }),
        "anthropic" => json!({
            "content": [{ "type": "thinking", "thinking": "Hm." }, { "type": "text", "text": text }],
            "stop_reason": finish("end_turn", "max_tokens"),
            "usage": { "input_tokens": 15, "cache_read_input_tokens": 5, "output_tokens": 9 },
        }),
        _ => json!({
            "choices": [{ "finish_reason": finish("stop", "length"), "message": { "content": text, "refusal": null } }],
            "usage": { "prompt_tokens": 20, "completion_tokens": 9 },
        }),
    })
}

#[tokio::test]
async fn each_provider_is_asked_in_its_own_form() {
    let forms = [
        (
            "/v1/models/m:generateContent",
            "x-goog-api-key",
            "/generationConfig/responseJsonSchema",
            "/generationConfig/maxOutputTokens",
        ),
        ("/v1/messages", "x-api-key", "/output_config/format/schema", "/max_tokens"),
        (
            "/v1/chat/completions",
            "authorization",
            "/response_format/json_schema/schema",
            "/max_completion_tokens",
        ),
        (
            "/v1/chat/completions",
            "authorization",
            "/response_format/json_schema/schema",
            "/max_tokens",
        ),
    ];
    for (provider, (path, key_header, schema, limit)) in PROVIDERS.into_iter().zip(forms) {
        let bench = Bench::new(provider, [reply(provider, "[1,2]", true)]).await;
        let (answer, usage) = bench.ask().await;
        assert_eq!(
            (answer, usage.input_tokens, usage.output_tokens),
            (Ok(vec![1, 2]), 20, 9),
            "{provider}"
        );

        let request = bench.requests().await.remove(0);
        let body: Value = request.body_json().unwrap();
        assert_eq!(request.url.path(), path);
        assert!(request.headers[key_header].to_str().unwrap().ends_with("the-key"));
        let sent = body.pointer(schema).unwrap();
        let tokens = json!(if provider == "ollama" { 2048 } else { 8192 });
        assert_eq!((&sent["type"], body.pointer(limit)), (&json!("array"), Some(&tokens)));
        assert_eq!(sent.get("maxItems").is_some(), provider == "ollama");
    }
}

#[tokio::test]
async fn a_cut_off_reply_is_a_failure_even_if_it_parses_and_its_tokens_count() {
    for provider in PROVIDERS {
        let (answer, usage) =
            Bench::new(provider, [reply(provider, "[1]", false)]).await.ask().await;
        assert!(answer.unwrap_err().contains("raise max_output_tokens"), "{provider}");
        assert_eq!(usage.output_tokens, 9);
    }
}

#[tokio::test]
async fn a_refusal_with_status_200_is_a_failure() {
    for (provider, body, reason) in [
        ("gemini", json!({ "promptFeedback": { "blockReason": "SAFETY" } }), "SAFETY"),
        ("gemini", json!({ "candidates": [{ "finishReason": "SPII" }] }), "SPII"),
        ("anthropic", json!({ "content": [], "stop_reason": "refusal" }), "refusal"),
        (
            "openai",
            json!({ "choices": [{ "finish_reason": "stop", "message": { "refusal": "No." } }] }),
            "refusal",
        ),
        ("ollama", json!("<html>"), "no finish reason"),
    ] {
        let (answer, _) = Bench::new(provider, [ResponseTemplate::new(200).set_body_json(body)])
            .await
            .ask()
            .await;
        assert!(answer.unwrap_err().contains(reason), "{provider}");
    }
}

#[tokio::test]
async fn a_reply_that_does_not_fit_gets_one_correction() {
    let says = |text| reply("openai", text, true);
    let bench = Bench::new("openai", [says("Sure!"), says("[3]")]).await;
    let (answer, usage) = bench.ask().await;
    assert_eq!((answer, usage.input_tokens, usage.replies.len()), (Ok(vec![3]), 40, 2));
    assert!(String::from_utf8_lossy(&bench.requests().await[1].body).contains("was refused"));

    let bench = Bench::new("openai", [says("Sure!"), says("{}"), says("[3]")]).await;
    assert!(bench.ask().await.0.unwrap_err().contains("did not fit twice"));
}

#[tokio::test]
async fn only_a_passing_fault_is_tried_again() {
    let error =
        |status, error| ResponseTemplate::new(status).set_body_json(json!({ "error": error }));
    for (fault, requests) in [
        (error(529, json!({ "type": "overloaded_error" })), 2),
        (error(429, json!({ "details": [{ "retryDelay": "0.01s" }] })), 2),
        (error(429, json!({ "code": "insufficient_quota" })), 1),
        (
            error(429, json!({ "details": [{ "violations": [{ "quotaId": "RequestsPerDay" }] }] })),
            1,
        ),
        (error(401, json!({ "message": "Incorrect key: the-key" })), 1),
    ] {
        let bench = Bench::new("openai", [fault, reply("openai", "[]", true)]).await;
        let (answer, _) = bench.ask().await;
        assert_eq!((answer.is_ok(), bench.requests().await.len()), (requests == 2, requests));
        assert!(!format!("{answer:?}").contains("the-key"));
    }
}

#[tokio::test]
async fn a_model_that_hangs_is_given_up_on() {
    let hanging = reply("openai", "[]", true).set_delay(Duration::from_secs(600));
    assert_eq!(
        Bench::new("openai", [hanging]).await.ask().await.0.unwrap_err(),
        "the model took too long"
    );
}

#[tokio::test]
async fn the_same_prompt_is_paid_for_once() {
    let bench = Bench::new("gemini", [reply("gemini", "[7]", true)]).await;
    assert!(!bench.ask().await.1.cached);
    let (answer, usage) = bench.ask().await;
    assert_eq!((answer, usage.cached, usage.input_tokens), (Ok(vec![7]), true, 0));
}

#[tokio::test]
async fn a_gemini_model_can_be_written_as_google_lists_it() {
    let bench = Bench::of_model("gemini", "models/m", [reply("gemini", "[7]", true)]).await;
    bench.ask().await.0.unwrap();
    assert_eq!(bench.requests().await[0].url.path(), "/v1/models/m:generateContent");
}

#[tokio::test]
async fn a_probe_tells_of_an_answer_or_gives_the_providers_name_for_its_error() {
    let bench = Bench::new("gemini", [reply("gemini", r#"{"ready": true}"#, true)]).await;
    assert!(bench.model.probe().await.unwrap().ends_with("and 29 tokens"));

    let error = json!({ "error": { "code": 400, "status": "INVALID_ARGUMENT",
        "message": "the-key is not valid", "details": [{ "reason": "API_KEY_INVALID" }] } });
    let bench = Bench::new("gemini", [ResponseTemplate::new(400).set_body_json(error)]).await;
    let why = "the model's server answered 400 (API_KEY_INVALID)";
    assert_eq!(bench.model.probe().await, Err(why.into()));
}
