//! The console's cookies. No script can read one, and no other site's form sends one.

use axum::http::HeaderMap;
use axum_extra::extract::cookie::{Cookie, CookieJar, SameSite};

use crate::config::Config;

pub(super) const SESSION: &str = "countersign_session";
/// Ties the login form to the browser that asked for it.
pub(super) const LOGIN: &str = "countersign_login";
/// Marks a browser in which someone has logged in, so that a stranger's guesses do not lock it out.
pub(super) const DEVICE: &str = "countersign_device";
/// The page to go on to, while the browser is away at the identity provider.
pub(super) const NEXT: &str = "countersign_next";
/// The list from which cases are being opened, as a query.
pub(super) const LIST: &str = "countersign_list";
/// What the last act did, to be shown once.
pub(super) const NOTICE: &str = "countersign_notice";

pub(super) struct Cookies {
    jar: CookieJar,
    secure: bool,
}

impl Cookies {
    pub(super) fn of(headers: &HeaderMap, config: &Config) -> Self {
        let url = config.server.public_url.as_deref().unwrap_or_default();
        let secure = url.to_ascii_lowercase().starts_with("https:");
        Self { jar: CookieJar::from_headers(headers), secure }
    }

    pub(super) fn get(&self, name: &str) -> Option<&str> {
        self.jar.get(&self.full_name(name)).map(Cookie::value)
    }

    pub(super) fn setting(&self, name: &str, value: &str) -> CookieJar {
        self.jar.clone().add(self.cookie(name, value))
    }

    /// One that outlasts the browser's closing.
    pub(super) fn keeping(&self, name: &str, value: &str) -> CookieJar {
        let mut cookie = self.cookie(name, value);
        cookie.make_permanent();
        self.jar.clone().add(cookie)
    }

    pub(super) fn removing(&self, name: &str) -> CookieJar {
        self.jar.clone().remove(self.cookie(name, ""))
    }

    fn cookie(&self, name: &str, value: &str) -> Cookie<'static> {
        Cookie::build((self.full_name(name), value.to_owned()))
            .path("/")
            .http_only(true)
            .same_site(SameSite::Lax)
            .secure(self.secure)
            .build()
    }

    /// The prefix stops a neighbouring subdomain from planting a session of its own.
    fn full_name(&self, name: &str) -> String {
        if self.secure { format!("__Host-{name}") } else { name.to_owned() }
    }
}
