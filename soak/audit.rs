//! What the audit log says of the run.

use std::collections::HashSet;

use countersign::store::Store;
use serde::Deserialize;

use crate::check::Check;

pub(crate) struct Log {
    pub(crate) chain: Check,
    pub(crate) refusals: Check,
    pub(crate) granted_calls: Check,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ToolEvent {
    tool: String,
    outcome: String,
}

pub(crate) async fn read(store: &Store, cases: u64) -> anyhow::Result<Log> {
    let mut log = Log {
        chain: Check::new("Audit entries whose chain and signature verify"),
        refusals: Check::new("Refused signatures in the audit log"),
        granted_calls: Check::new("Granted calls that succeed"),
    };
    match store.verify_log(None).await? {
        Ok(entries) => log.chain.tried = entries.try_into()?,
        Err(broken) => log.chain.record(false, || broken.to_string()),
    }

    let (mut reader, mut seq, mut refused) = (store.read().await?, 0, HashSet::new());
    while let page = reader.entries_after(seq).await?
        && let Some(last) = page.last()
    {
        seq = last.seq;
        for entry in &page {
            let event: ToolEvent = serde_json::from_str(entry.detail.get()).unwrap_or_default();
            match entry.action.as_str() {
                "tool.denied" if event.tool == "execute_signature" => {
                    refused.insert(entry.subject.clone());
                }
                // RDAP is the one outside service that the soak stands in for.
                "tool.used" if event.outcome != "not_configured" => {
                    let describe =
                        || format!("{} in case {}: {}", event.tool, entry.subject, event.outcome);
                    log.granted_calls.record(event.outcome == "answered", describe);
                }
                _ => {}
            }
        }
    }
    for nth in 0..cases {
        log.refusals.record(nth < refused.len() as u64, || "a case has no such entry".into());
    }
    Ok(log)
}
