//! One harmless call to each outside service that is configured, and what came back.

use std::fmt::Display;

use countersign_models::Model;
use countersign_outbox::Probed;
use countersign_rails::{foxit, paypal::PayPal};
use countersign_store::clock::Clock;

use super::{Health, Installation, Report};
use crate::{config::Config, telemetry};

const CHECK: &str = "online";

pub(super) async fn examine(installation: &Installation<'_>, report: &mut Report) {
    let (config, before) = (installation.config, report.0.len());
    match countersign_lookups::probe(&config.lookups).await {
        Ok(probed) => {
            for (table, outcome) in probed {
                tell(report, &format!("lookups.{table}"), outcome);
            }
        }
        Err(error) => report.note(CHECK, Health::Fault, error),
    }
    if let Some(table) = &config.models {
        let answer = async { Model::open(table)?.probe().await.map_err(anyhow::Error::msg) };
        tell(report, "models", answer.await);
    }
    if let Some(esign) = &config.esign {
        let drafts = foxit::count_drafts(&esign.foxit, Clock::default().today()).await;
        let answer = |drafts| format!("it took our secret; drafts since yesterday: {drafts}");
        tell(report, "esign.foxit", drafts.map(answer));
    }
    if let Some(collector) = &config.telemetry.otlp_endpoint {
        let taken = telemetry::probe(collector).await;
        tell(report, "telemetry", taken.map(|()| "it took an empty batch of traces".into()));
    }
    if !installation.is_worker {
        for (table, outcome) in countersign_inboxes::probe(&config.inboxes).await {
            tell(report, &format!("inboxes.{table}"), outcome);
        }
        paypal(config, report).await;
        erps(config, report).await;
        notices(config, report).await;
    }
    if report.0.len() == before {
        report.note(CHECK, Health::Ok, "there is no service to call");
    }
}

async fn paypal(config: &Config, report: &mut Report) {
    for (company, rails) in config.ledger_settings().rails {
        let Some(service) = &rails.paypal else { continue };
        let logged_in = async { PayPal::new(service)?.log_in().await }.await;
        let answer = logged_in.map(|()| "it gave us a token, and nothing was paid".to_owned());
        tell(report, &format!("payments.paypal of {company}"), answer);
    }
}

async fn erps(config: &Config, report: &mut Report) {
    for system in config.connectors.systems() {
        let Some(connector) = config.connectors.connector(system) else { continue };
        let known = connector.probe(Clock::default().now()).await;
        let answer = known.map(|()| "it did not refuse our app, and no books were read".to_owned());
        tell(report, &format!("connectors.{}", system.name()), answer);
    }
}

async fn notices(config: &Config, report: &mut Report) {
    let probed = match countersign_outbox::probe(&config.notify).await {
        Ok(probed) => probed,
        Err(error) => return report.note(CHECK, Health::Fault, error),
    };
    for (table, outcome) in probed {
        let (health, answer) = match outcome {
            Ok(Probed::Reached(answer)) => (Health::Ok, answer),
            Ok(Probed::Unsure(answer)) => (Health::Unsure, answer),
            Err(why) => (Health::Fault, format!("{why:#}")),
        };
        report.note(CHECK, health, format!("notify.{table}: {answer}"));
    }
}

fn tell(report: &mut Report, table: &str, outcome: Result<String, impl Display>) {
    match outcome {
        Ok(answer) => report.note(CHECK, Health::Ok, format!("{table}: {answer}")),
        Err(why) => report.note(CHECK, Health::Fault, format!("{table}: {why:#}")),
    }
}
