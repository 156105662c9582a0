//! The part of the configuration that the ledger goes by.

mod rails;

use std::collections::BTreeMap;

use anyhow::{Context, ensure};
use countersign_domain::{
    case::{Company, Organisation},
    id::CompanyId,
};
use countersign_identity::oidc::Provider;
use countersign_rails::foxit::Esign;
use jiff::tz::TimeZone;
use serde::Deserialize;
use validator::Validate;

pub use self::rails::{Rail, Rails};
use crate::{
    refusal::{Refusal, Result},
    role::Role,
};

#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub people: People,
    pub rails: BTreeMap<CompanyId, Rails>,
    pub organisation: Organisation,
    pub esign: Option<Esign>,
    pub connectors: countersign_connectors::Config,
    pub retention: Option<Retention>,
    pub sso: Option<Provider<Role>>,
    /// In which a payment's day is counted. `None` for the machine's.
    pub time_zone: Option<TimeZone>,
    /// Where people reach the console, without a slash at its end.
    pub public_url: Option<String>,
}

impl Settings {
    pub fn company(&self, id: &CompanyId) -> Result<Company> {
        self.organisation.company(id).ok_or_else(|| {
            let ids = self.company_ids().join(", ");
            Refusal::Invalid(format!("No company has the id {id}. Ours are: {ids}."))
        })
    }

    /// Without a public URL, the console is on the person's own machine.
    pub fn site(&self) -> &str {
        self.public_url.as_deref().unwrap_or("http://localhost")
    }

    pub fn company_ids(&self) -> Vec<CompanyId> {
        self.organisation.group().into_iter().map(|company| company.id).collect()
    }

    pub fn rails_of(&self, company: &CompanyId) -> &Rails {
        static NONE: Rails = Rails { pain001: None, nacha: None, paypal: None };
        self.rails.get(company).unwrap_or(&NONE)
    }

    /// Whether a bank would take each company's details, and each pays from an account of its own.
    pub fn check(&self) -> anyhow::Result<()> {
        ensure!(
            self.connectors.systems().is_empty() && self.sso.is_none() || self.public_url.is_some(),
            "[connectors] and [sso] need server.public_url, to which people are sent back"
        );
        let group = self.organisation.group();
        for company in &group {
            let (id, rails) = (&company.id, self.rails_of(&company.id));
            rails.check().with_context(|| format!("in the payments of the company {id}"))?;
            let Some(from) = rails.pain001.as_ref().map(|rail| &rail.account) else { continue };
            let mut holders =
                group.iter().filter(|it| it.accounts.iter().any(|it| it.same_as(from)));
            ensure!(
                holders.clone().next().is_none() || holders.any(|holder| holder.id == *id),
                "the company {id} would pay from {from}, which is listed as another company's account"
            );
        }
        Ok(())
    }
}

/// The `[people]` table.
#[derive(Clone, Debug, Deserialize, Validate)]
#[serde(default, deny_unknown_fields)]
pub struct People {
    /// Lets one person stand in for two. Every such act is marked.
    pub single_approver: bool,
    /// Whether approvers and administrators need a second factor before they can act as such.
    pub require_totp: bool,
    /// Whether only a passkey can sign, approve a change or release.
    pub require_passkey: bool,
    #[validate(range(min = 1, max = 720, message = "must be from 1 to 720"))]
    pub session_hours: u16,
    /// From the second approval of a supplier's change until it takes effect.
    pub cooling_off_hours: u16,
}

impl Default for People {
    fn default() -> Self {
        Self {
            single_approver: false,
            require_totp: true,
            require_passkey: false,
            session_hours: 8,
            cooling_off_hours: 48,
        }
    }
}

/// The `[retention]` table.
#[derive(Clone, Copy, Debug, Deserialize, Validate)]
#[serde(deny_unknown_fields)]
pub struct Retention {
    /// Counted from the end of the calendar year in which a case was last worked on, as tax law counts.
    #[validate(range(
        min = 1,
        message = "must be at least 1. To keep everything, leave [retention] out"
    ))]
    pub years: u8,
}
