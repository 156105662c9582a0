//! The configuration: who we are, the grants, the services that are on, and their secrets.

use countersign_domain::id::CompanyId;
use countersign_ledger::Rail;
use countersign_outbound::Secret;
use countersign_rails::paypal::PayPal;
use toml::{Table, Value};

use super::{Health, Installation, Report};
use crate::config::{Config, read_text};

/// Each of these tables switches a service on.
const SERVICES: [&str; 3] = ["models", "esign", "sso"];
/// So does each table inside one of these.
const GROUPS: [&str; 5] = ["lookups", "inboxes", "notify", "payments", "connectors"];
/// A worker reads nothing in these.
const SERVER_ONLY: [&str; 5] = ["inboxes", "notify", "payments", "connectors", "sso"];
/// How the names of secrets end. One that was pasted in has no other mark.
const SECRET_NAMES: [&str; 7] =
    ["api_key", "signing_key", "password", "secret", "token", "slack.url", "teams.url"];

pub(super) async fn examine(installation: &Installation<'_>, report: &mut Report) {
    let config = installation.config;
    match installation.config_file {
        Some(path) => report.note("configuration", Health::Ok, path.display()),
        None => {
            let advice =
                "after a restore, copy the old one back; `countersign init` writes a new one";
            report.note("configuration", Health::Missing, advice);
        }
    }
    report.check("organisation", Ok(organisation(config)));
    report.check("grants", grants(config));
    match as_written(installation) {
        Ok(written) => {
            report.note("services", Health::Ok, services(&written, config));
            written.iter().for_each(|(name, value)| secrets(name, value, report));
        }
        Err(error) => report.note("services", Health::Fault, error),
    }
    // These tables can be well formed, and still stop `serve`.
    if let Err(error) = config.services().check().await {
        report.note("start-up", Health::Fault, error);
    }
    if !installation.is_worker {
        if let Err(error) = countersign_outbox::check(&config.notify) {
            report.note("start-up", Health::Fault, error);
        }
        report.check("payments", payments(config));
    }
}

fn payments(config: &Config) -> anyhow::Result<(Health, String)> {
    let of_companies = config.ledger_settings().rails;
    for paypal in of_companies.values().filter_map(|rails| rails.paypal.as_ref()) {
        PayPal::new(paypal)?;
    }
    let named = |(company, rail): (&CompanyId, Rail)| match of_companies.len() {
        1 => rail.label().to_owned(),
        _ => format!("{} for {company}", rail.label()),
    };
    let rails = of_companies
        .iter()
        .flat_map(|(id, rails)| rails.available().into_iter().map(move |it| (id, it)));
    let rails = rails.filter(|(_, rail)| *rail != Rail::External);
    Ok(match rails.map(named).collect::<Vec<_>>().join(", ") {
        none if none.is_empty() => {
            (Health::Missing, "without a [payments.*] table, a release makes no bank file".into())
        }
        rails => (Health::Ok, rails),
    })
}

fn organisation(config: &Config) -> (Health, String) {
    match config.organisation.domains.as_slice() {
        [] => (Health::Missing, "without organisation.domains, imitations of us go unseen".into()),
        domains => (Health::Ok, domains.join(", ")),
    }
}

fn grants(config: &Config) -> anyhow::Result<(Health, String)> {
    config.grants()?;
    let source = match &config.capabilities {
        Some(path) => path.display().to_string(),
        None => "built in".into(),
    };
    Ok((Health::Ok, format!("{source}; no agent can sign or pay")))
}

fn as_written(installation: &Installation) -> anyhow::Result<Table> {
    let text = installation.config_file.map(read_text).transpose()?;
    let mut written: Table = toml::from_str(&text.unwrap_or_default())?;
    written.retain(|name, _| !(installation.is_worker && SERVER_ONLY.contains(&name)));
    Ok(written)
}

fn services(written: &Table, config: &Config) -> String {
    let in_group = |group| {
        let tables = written.get(group).and_then(Value::as_table).into_iter().flatten();
        let is_service =
            |value: &Value| value.is_table() || value.get(0).is_some_and(Value::is_table);
        tables.filter(move |(_, it)| is_service(it)).map(move |(name, _)| format!("{group}.{name}"))
    };
    let single = SERVICES.into_iter().filter(|name| written.contains_key(*name)).map(String::from);
    let telemetry = config.telemetry.otlp_endpoint.iter().map(|_| "telemetry".to_owned());
    let on: Vec<_> = GROUPS.into_iter().flat_map(in_group).chain(single).chain(telemetry).collect();
    if on.is_empty() { "none is on".into() } else { on.join(", ") }
}

/// Reads every secret at or below this setting.
fn secrets(setting: &str, value: &Value, report: &mut Report) {
    let names_a_place = ["env", "file"].into_iter().any(|key| value.get(key).is_some())
        && value.as_table().is_some_and(|table| table.len() == 1);
    if names_a_place || SECRET_NAMES.iter().any(|name| setting.ends_with(name)) && value.is_str() {
        let read = || anyhow::Ok(value.clone().try_into::<Secret>()?.read()?);
        return match read() {
            Ok(_) => report.note("secret", Health::Ok, format!("{setting} is set")),
            Err(error) => report.note("secret", Health::Fault, format!("{setting}: {error}")),
        };
    }
    for (name, value) in value.as_table().into_iter().flatten() {
        secrets(&format!("{setting}.{name}"), value, report);
    }
    for value in value.as_array().into_iter().flatten() {
        secrets(setting, value, report);
    }
}
