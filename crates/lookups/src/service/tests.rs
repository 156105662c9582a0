use std::{
    future::pending,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use futures_util::future::join_all;

use super::{
    health::{FAILURES_BEFORE_PAUSE, PAUSE},
    *,
};

/// A service whose server does what each test says, and counts the attempts that reach it.
struct Counted {
    service: Service<()>,
    attempts: AtomicUsize,
}

#[derive(Clone, Copy)]
enum Server {
    Answers,
    Hangs,
    Throttles(Duration),
}

impl Counted {
    fn new(limits: Limits) -> Self {
        Self {
            service: Service::new("The register", limits, &Shared::default()),
            attempts: AtomicUsize::new(0),
        }
    }

    async fn ask(&self, name: &str, query: &str, server: Server) -> Result<Cited<()>, ToolError> {
        let attempt = || async {
            self.attempts.fetch_add(1, Relaxed);
            tokio::task::yield_now().await;
            match server {
                Server::Answers => Ok(Answer { value: (), reply: evidence("", query, b"", "") }),
                Server::Hangs => pending().await,
                Server::Throttles(wait) => Err(Failure::throttled(wait)),
            }
        };
        self.service.ask(name, query, &mut Receipts::default(), attempt).await
    }

    fn attempts(&self) -> usize {
        self.attempts.load(Relaxed)
    }
}

const IMPATIENT: Limits = Limits { timeout: Duration::from_millis(20), ..Limits::USUAL };

#[tokio::test]
async fn one_question_from_many_cases_is_asked_once() {
    let counted = Counted::new(Limits::USUAL);
    let answers = join_all((0..32).map(|_| counted.ask("a", "q", Server::Answers))).await;
    assert!(answers.iter().all(Result::is_ok));
    assert_eq!(counted.ask("a", "q", Server::Answers).await, answers[0]);
    assert_eq!(counted.attempts(), 1);
}

#[tokio::test]
async fn a_spent_budget_stops_new_questions_and_not_cached_ones() {
    let counted = Counted::new(Limits { requests: 1, ..Limits::USUAL });
    counted.ask("a", "first", Server::Answers).await.unwrap();
    let error = counted.ask("a", "second", Server::Answers).await.unwrap_err();
    assert!(error.to_string().contains("budget"), "{error}");
    counted.ask("a", "first", Server::Answers).await.unwrap();
    assert_eq!(counted.attempts(), 1);
}

#[tokio::test]
async fn a_server_that_hangs_is_paused_and_the_others_are_not() {
    let counted = Counted::new(IMPATIENT);
    for _ in 0..10 {
        counted.ask("down", "q", Server::Hangs).await.unwrap_err();
    }
    assert_eq!(counted.attempts(), FAILURES_BEFORE_PAUSE as usize);
    counted.ask("up", "q", Server::Answers).await.unwrap();
}

#[tokio::test]
async fn a_long_retry_after_is_obeyed_by_later_questions() {
    let counted = Counted::new(Limits::USUAL);
    counted.ask("a", "first", Server::Throttles(PAUSE)).await.unwrap_err();
    let error = counted.ask("a", "second", Server::Answers).await.unwrap_err();
    assert_eq!(error.to_string(), "The register asked us to slow down");
    assert_eq!(counted.attempts(), 1);
}

#[test]
fn a_long_reply_is_cut_short_and_hashed_whole() {
    let text = "€".repeat(MAX_EVIDENCE_BYTES);
    let reply = evidence("", "", text.as_bytes(), &text);
    assert!(reply.reply.len() <= MAX_EVIDENCE_BYTES);
    assert_eq!(reply.sha256, hex::encode(Sha256::digest(&text)));
}
