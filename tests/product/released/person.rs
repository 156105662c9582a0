//! Someone who is logged in, and uses the pages and routes that scripts rely on.

use reqwest::{RequestBuilder, Response};
use serde_json::{Value, json};

use super::installation::Server;

pub(super) struct Person<'a> {
    server: &'a Server,
    cookies: String,
    csrf: String,
}

#[derive(Debug)]
pub(super) struct Answer {
    pub(super) status: u16,
    pub(super) text: String,
}

impl Answer {
    #[track_caller]
    pub(super) fn ok(self) -> Value {
        assert_eq!(self.status, 200, "{}", self.text);
        serde_json::from_str(&self.text).unwrap()
    }
}

impl<'a> Person<'a> {
    pub(super) async fn log_in(server: &'a Server, name: &str, password: &str) -> Self {
        let login = format!("{}/login", server.url);
        let form = server.client.get(&login).send().await.unwrap();
        let request = server.client.post(&login).header("cookie", cookies_of(&form));
        let csrf = csrf_in(&form.text().await.unwrap());
        let fields = [("csrf", csrf.as_str()), ("name", name), ("password", password)];
        let welcome = request.form(&fields).send().await.unwrap();
        assert_eq!(welcome.status(), 303, "{name} cannot log in");

        let person = Self { server, cookies: cookies_of(&welcome), csrf };
        Self { csrf: csrf_in(&person.page("/").await), ..person }
    }

    async fn send(&self, request: RequestBuilder) -> Answer {
        let response = request.header("cookie", &self.cookies).send().await.unwrap();
        Answer { status: response.status().as_u16(), text: response.text().await.unwrap() }
    }

    /// A page or a download, which must be there.
    pub(super) async fn page(&self, path: &str) -> String {
        let answer = self.send(self.server.client.get(format!("{}{path}", self.server.url))).await;
        assert_eq!(answer.status, 200, "{path}: {}", answer.text);
        answer.text
    }

    pub(super) async fn post(&self, path: &str, body: Value) -> Answer {
        let request = self.server.client.post(format!("{}{path}", self.server.url));
        self.send(request.header("X-CSRF-Token", &self.csrf).json(&body)).await
    }

    pub(super) async fn review(&self, case_id: &str) -> Value {
        serde_json::from_str(&self.page(&format!("/v1/cases/{case_id}/review")).await).unwrap()
    }

    pub(super) async fn sign(&self, case_id: &str, reason: &str) -> Answer {
        let review = self.review(case_id).await;
        let assent = json!({ "digest": review["digest"].as_str().unwrap(), "reason": reason });
        self.post(&format!("/v1/cases/{case_id}/sign"), assent).await
    }

    pub(super) async fn release(&self, case_id: &str) -> Answer {
        self.post(&format!("/v1/cases/{case_id}/release"), json!({ "rail": "pain001" })).await
    }

    pub(super) async fn approve(&self, change_id: &str) -> Answer {
        self.post(&format!("/v1/changes/{change_id}/approve"), json!({})).await
    }
}

fn cookies_of(response: &Response) -> String {
    let set = response.headers().get_all("set-cookie").iter();
    let pairs: Vec<_> = set.filter_map(|cookie| cookie.to_str().ok()?.split(';').next()).collect();
    pairs.join("; ")
}

fn csrf_in(page: &str) -> String {
    let (_, rest) = page.split_once(r#"name="csrf" value=""#).unwrap();
    rest.split_once('"').unwrap().0.to_owned()
}
