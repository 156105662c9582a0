//! A browser without scripts: it keeps cookies, and sends forms.

use std::collections::BTreeMap;

use countersign_ledger::people::Role;
use reqwest::{Client, Method, RequestBuilder, header::HeaderMap, redirect::Policy};

use crate::support::{PASSWORD, Site};

pub(crate) struct Visitor {
    client: Client,
    url: String,
    cookies: BTreeMap<String, String>,
    pub(crate) csrf: String,
}

pub(crate) struct Page {
    pub(crate) status: u16,
    pub(crate) headers: HeaderMap,
    pub(crate) bytes: Vec<u8>,
    pub(crate) text: String,
}

impl Page {
    pub(crate) fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }

    /// The text between the first `before` and the next `after`.
    #[track_caller]
    pub(crate) fn between(&self, before: &str, after: &str) -> String {
        self.says(before);
        self.text.split_once(before).unwrap().1.split_once(after).unwrap().0.to_owned()
    }

    #[track_caller]
    pub(crate) fn field(&self, name: &str) -> String {
        self.between(&format!("name=\"{name}\" value=\""), "\"")
    }

    #[track_caller]
    pub(crate) fn says(&self, words: &str) -> &Self {
        assert!(self.text.contains(words), "no {words:?} in a {}:\n{}", self.status, self.text);
        self
    }

    #[track_caller]
    pub(crate) fn lacks(&self, words: &str) -> &Self {
        assert!(!self.text.contains(words), "{words:?} is in:\n{}", self.text);
        self
    }

    pub(crate) fn json(&self) -> serde_json::Value {
        serde_json::from_slice(&self.bytes).unwrap()
    }
}

impl Visitor {
    pub(crate) fn stranger(site: &Site) -> Self {
        let client = Client::builder().no_proxy().redirect(Policy::none()).build().unwrap();
        Self { client, url: site.url.clone(), cookies: BTreeMap::new(), csrf: String::new() }
    }

    /// A new login, logged in.
    pub(crate) async fn person(site: &Site, name: &str, role: Role) -> Self {
        site.operator.create_user(name, role, PASSWORD).await.unwrap();
        let mut visitor = Self::stranger(site);
        assert_eq!(visitor.log_in(&[("name", name), ("password", PASSWORD)]).await.status, 303);
        visitor.csrf = visitor.get("/").await.field("csrf");
        visitor
    }

    pub(crate) async fn log_in(&mut self, fields: &[(&str, &str)]) -> Page {
        self.csrf = self.get("/login").await.field("csrf");
        self.post("/login", fields).await
    }

    pub(crate) fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let cookies: Vec<_> =
            self.cookies.iter().map(|(name, value)| format!("{name}={value}")).collect();
        let request = self.client.request(method, format!("{}{path}", self.url));
        request.header("cookie", cookies.join("; "))
    }

    pub(crate) async fn send(&mut self, request: RequestBuilder) -> Page {
        let response = request.send().await.unwrap();
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        for cookie in headers.get_all("set-cookie") {
            let pair = cookie.to_str().unwrap().split(';').next().unwrap();
            match pair.split_once('=').unwrap() {
                (name, "") => self.cookies.remove(name),
                (name, value) => self.cookies.insert(name.into(), value.into()),
            };
        }
        let bytes = response.bytes().await.unwrap().to_vec();
        Page { status, headers, text: String::from_utf8_lossy(&bytes).into_owned(), bytes }
    }

    pub(crate) async fn get(&mut self, path: &str) -> Page {
        self.send(self.request(Method::GET, path)).await
    }

    pub(crate) async fn post(&mut self, path: &str, fields: &[(&str, &str)]) -> Page {
        let form = [&[("csrf", self.csrf.as_str())], fields].concat();
        let request = self.request(Method::POST, path).form(&form);
        self.send(request).await
    }

    /// Sends a form that must be accepted, and follows it to the next page.
    pub(crate) async fn act(&mut self, path: &str, fields: &[(&str, &str)]) -> Page {
        let answer = self.post(path, fields).await;
        assert_eq!(answer.status, 303, "{path}: {}", answer.text);
        self.get(answer.header("location")).await
    }

    pub(crate) async fn upload(&mut self, path: &str, parts: &[(&str, &[u8])]) -> Page {
        const BOUNDARY: &str = "a-boundary-that-no-file-holds";
        let mut body = Vec::new();
        for (name, bytes) in [("csrf", self.csrf.as_bytes())].iter().chain(parts) {
            let head = format!(
                "--{BOUNDARY}\r\nContent-Disposition: form-data; name=\"{name}\"; filename=\"upload.dat\"\r\n\r\n"
            );
            body.extend([head.as_bytes(), *bytes, "\r\n".as_bytes()].concat());
        }
        body.extend(format!("--{BOUNDARY}--\r\n").bytes());
        let content_type = format!("multipart/form-data; boundary={BOUNDARY}");
        let request = self.request(Method::POST, path).header("content-type", content_type);
        self.send(request.body(body)).await
    }
}
