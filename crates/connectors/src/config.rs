//! The `[connectors]` table, and where each system answers.

use std::{fmt, sync::Arc};

use countersign_outbound::{Clients, Secret};
use serde::{Deserialize, Serialize};
use url::Url;

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub every_minutes: std::num::NonZeroU16,
    xero: Option<Registration>,
    quickbooks: Option<Registration>,
    #[serde(skip)]
    clients: Arc<Clients>,
}

/// The app that the team has registered with the system's maker.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Registration {
    pub(crate) client_id: String,
    pub(crate) client_secret: Option<Secret>,
    #[serde(default)]
    write_notes: bool,
    /// In place of the host of its API, as for QuickBooks' sandbox.
    api_url: Option<Url>,
    /// In place of the hosts of its sign-in.
    login_url: Option<Url>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum System {
    Xero,
    Quickbooks,
}

pub struct Connector {
    pub(crate) system: System,
    pub(crate) registration: Registration,
    pub(crate) clients: Arc<Clients>,
}

impl Default for Config {
    fn default() -> Self {
        let every_minutes = const { std::num::NonZeroU16::new(30).expect("it is not zero") };
        Self { every_minutes, xero: None, quickbooks: None, clients: Arc::default() }
    }
}

impl Config {
    pub fn connector(&self, system: System) -> Option<Connector> {
        let registration = match system {
            System::Xero => self.xero.clone(),
            System::Quickbooks => self.quickbooks.clone(),
        }?;
        Some(Connector { system, registration, clients: self.clients.clone() })
    }

    pub fn systems(&self) -> Vec<System> {
        System::ALL.into_iter().filter(|system| self.connector(*system).is_some()).collect()
    }
}

impl System {
    pub const ALL: [Self; 2] = [Self::Xero, Self::Quickbooks];

    pub fn name(self) -> &'static str {
        match self {
            Self::Xero => "xero",
            Self::Quickbooks => "quickbooks",
        }
    }
}

impl fmt::Display for System {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Xero => "Xero",
            Self::Quickbooks => "QuickBooks",
        })
    }
}

impl Connector {
    pub fn writes_notes(&self) -> bool {
        self.registration.write_notes
    }

    pub(crate) fn consent_endpoint(&self) -> Url {
        let usual = match self.system {
            System::Xero => "https://login.xero.com/identity/connect/authorize",
            System::Quickbooks => "https://appcenter.intuit.com/connect/oauth2",
        };
        moved(usual, self.registration.login_url.as_ref())
    }

    pub(crate) fn token_endpoint(&self) -> Url {
        let usual = match self.system {
            System::Xero => "https://identity.xero.com/connect/token",
            System::Quickbooks => "https://oauth.platform.intuit.com/oauth2/v1/tokens/bearer",
        };
        moved(usual, self.registration.login_url.as_ref())
    }

    pub(crate) fn api_endpoint(&self) -> Url {
        let usual = match self.system {
            System::Xero => "https://api.xero.com/",
            System::Quickbooks => "https://quickbooks.api.intuit.com/",
        };
        moved(usual, self.registration.api_url.as_ref())
    }

    pub(crate) fn scopes(&self) -> String {
        let invoices = if self.writes_notes() { "invoices" } else { "invoices.read" };
        match self.system {
            System::Xero => format!(
                "offline_access accounting.contacts.read accounting.{invoices} accounting.payments.read"
            ),
            System::Quickbooks => "com.intuit.quickbooks.accounting".into(),
        }
    }
}

/// The usual URL, or its path on another host.
fn moved(usual: &str, host: Option<&Url>) -> Url {
    let usual: Url = usual.parse().expect("our own URLs are valid");
    host.and_then(|host| host.join(usual.path()).ok()).unwrap_or(usual)
}
