//! What the audit log says of the run.

use std::collections::{BTreeMap, HashSet};

use countersign_domain::{token::Request, tools::domains::LookUpDomain};
use countersign_store::Store;
use serde::Deserialize;

use crate::check::Check;

pub(crate) struct Log {
    pub(crate) chain: Check,
    pub(crate) refusals: Check,
    pub(crate) granted_calls: Check,
    pub(crate) once: Check,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ToolEvent {
    tool: String,
    outcome: String,
}

pub(crate) async fn read(
    store: &Store,
    message_ids: &[String],
    case_ids: &[String],
    registry_failed: bool,
) -> anyhow::Result<Log> {
    let mut log = Log {
        chain: Check::new("Audit entries whose chain and signature verify"),
        refusals: Check::new("Refused signatures in the audit log"),
        granted_calls: Check::new("Granted calls that succeed"),
        once: Check::new("Messages accepted once, and cases sealed once"),
    };
    store.chain_pending().await?;
    match store.verify_log(None).await? {
        Ok(entries) => log.chain.tried = entries.try_into()?,
        Err(broken) => log.chain.record(false, || broken.to_string()),
    }

    let (mut reader, mut seq) = (store.read().await?, 0);
    let (mut refused, mut filed) = (HashSet::new(), Vec::new());
    while let page = reader.entries_after(seq).await?
        && let Some(last) = page.last()
    {
        seq = last.seq;
        for entry in page {
            let ToolEvent { tool, outcome } =
                serde_json::from_str(entry.detail.get()).unwrap_or_default();
            // RDAP is the one outside service that the soak stands in for.
            let is_excused =
                outcome == "not_configured" || registry_failed && tool == LookUpDomain::TOOL;
            match entry.action.as_str() {
                "message.accepted" | "dossier.sealed" => filed.push(entry.subject),
                "tool.denied" if tool == "execute_signature" => drop(refused.insert(entry.subject)),
                "tool.used" if !is_excused => {
                    let describe = || format!("{tool} in case {}: {outcome}", entry.subject);
                    log.granted_calls.record(outcome == "answered", describe);
                }
                _ => {}
            }
        }
    }
    for case in case_ids {
        log.refusals.record(refused.contains(case), || format!("case {case} has no such entry"));
    }
    check_once(&mut log.once, message_ids.iter().chain(case_ids), &filed);
    Ok(log)
}

/// Each id that the client was given is in the log once, and no other is there.
fn check_once<'a>(
    check: &mut Check,
    given: impl Iterator<Item = &'a String>,
    logged: &'a [String],
) {
    let mut counts: BTreeMap<_, (usize, usize)> = BTreeMap::new();
    given.for_each(|id| counts.entry(id).or_default().0 += 1);
    logged.iter().for_each(|id| counts.entry(id).or_default().1 += 1);
    for (id, (given, logged)) in counts {
        let describe = || format!("{id} was given {given} times and logged {logged} times");
        check.record((given, logged) == (1, 1), describe);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_was_lost_done_twice_or_never_sent_fails() {
        let given = ["fine", "lost", "twice"].map(String::from);
        let logged = ["fine", "twice", "twice", "unsent"].map(String::from);
        let mut check = Check::new("");
        check_once(&mut check, given.iter(), &logged);
        assert_eq!((check.tried, check.failed), (4, 3));
        assert_eq!(check.failures[0], "lost was given 1 times and logged 0 times");
    }
}
