//! What the case shares with confirmed frauds, by the watches as they stand today.

use countersign_agents::verdict;
use countersign_domain::{signal::watch::*, watch::Watch};

use super::{Grounds, as_released, findings, is_one_of};
use crate::cases::{Hold, Standing};

pub(super) fn is_of_watch(signal: &str) -> bool {
    is_one_of(signal, &[&UNDER_WATCH, &DENIED_ACCOUNT, &DENIED_DOMAIN])
}

pub(super) fn holds(grounds: &Grounds) -> Vec<Hold> {
    if let Some(holds) = as_released(grounds, is_of_watch) {
        return holds;
    }
    let Grounds { dossier, reading, casework, dues, .. } = grounds;
    let came_after = |watch: &Watch| watch.since <= reading.received_at;
    // Of the mail from before a watch, only bills and credits still bear on a payment.
    let bears = |watch: &&Watch| {
        watch.case.as_ref() != Some(&casework.case_id)
            && (came_after(watch) || dues.is_owed() || dues.is_credit())
    };
    let watches: Vec<_> = grounds.watches.iter().filter(bears).cloned().collect();
    let today = verdict::watched(grounds.traces, &watches, came_after).into_iter();
    let mut holds: Vec<_> = today
        .map(|(signal, text, watch)| Hold {
            other_case: watch.case.clone(),
            ..Hold::new(signal.name, &text, Standing::NeedsReason)
        })
        .collect();
    for sealed in findings(dossier, reading).filter(|it| is_of_watch(it.signal)) {
        if holds.iter().all(|hold| hold.signal != sealed.signal) {
            let how =
                "That watch has ended, or the account or domain is on the supplier’s file now.";
            holds.push(Hold::new(sealed.signal, sealed.text, Standing::Settled { how }));
        }
    }
    holds
}
