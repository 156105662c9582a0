//! One pure function from a case and today's records to its holds. It runs for the page, after
//! every change to the facts, and inside the release.

mod bank;
mod claims;
mod disputes;
mod goods;
mod orders;
mod repeats;
mod retired;
mod watches;

use std::cmp::Reverse;

use countersign_domain::{
    account::Account,
    case::Organisation,
    digest::sha256,
    dossier::Dossier,
    invoice::PastInvoice,
    proposal, signal,
    signal::{Level, Signal, Weight, ledger::ALREADY_PAID},
    supplier::Supplier,
    watch::{Traces, Watch},
};
use serde_json::json;

use super::{
    Answer, Casework, Dues, Entered, Hold, Particulars, Reading, Standing, records::Records,
};
use crate::suppliers::AccountNotice;

/// All that the holds depend on.
pub(super) struct Grounds<'a> {
    pub(super) dossier: &'a Dossier,
    pub(super) reading: &'a Reading,
    pub(super) casework: &'a Casework,
    pub(super) particulars: &'a Particulars,
    pub(super) dues: &'a Dues,
    pub(super) organisation: &'a Organisation,
    pub(super) bill: &'a PastInvoice,
    pub(super) supplier: Option<&'a Supplier>,
    /// Whether there is a verified account to pay.
    pub(super) has_account: bool,
    /// Whether a change that this case asked for has been verified and is in effect.
    pub(super) is_called_back: bool,
    /// The account to pay, if a change that would retire it is under way.
    pub(super) being_retired: Option<&'a Account>,
    /// Those that hold the account to pay.
    pub(super) bank_notices: &'a [AccountNotice],
    pub(super) records: &'a Records,
    pub(super) traces: &'a Traces,
    pub(super) watches: &'a [Watch],
    /// Those by people whose word still stands.
    pub(super) answers: &'a [Entered<Answer>],
}

#[derive(Clone, Debug)]
pub struct Assessment {
    /// Never below the dossier's.
    pub level: Level,
    /// One sentence that says why.
    pub reason: String,
    /// The signals that took the level above `clear`, each once.
    pub signals: Vec<String>,
    pub holds: Vec<Hold>,
    /// The order that it names, if that is with this supplier and has room for it.
    pub matched_order: Option<String>,
}

/// A claim of the dossier's or of the ledger's own.
pub(super) struct Finding<'a> {
    pub(super) signal: &'a str,
    pub(super) text: &'a str,
    pub(super) weight: Weight,
}

/// Weights come from the catalogue, whatever the dossier says they are.
pub(super) fn findings<'a>(
    dossier: &'a Dossier,
    reading: &'a Reading,
) -> impl Iterator<Item = Finding<'a>> {
    let sealed = dossier.claims.iter().map(|claim| (&claim.signal, &claim.text));
    let raised = reading.raised.iter().map(|claim| (&claim.signal, &claim.text));
    sealed.chain(raised).map(|(signal, text)| Finding { signal, text, weight: weight_of(signal) })
}

/// A signal that we do not know holds the payment.
fn weight_of(name: &str) -> Weight {
    signal::named(name).map_or(Weight::Hold, |signal| signal.weight)
}

fn is_one_of(name: &str, signals: &[&Signal]) -> bool {
    signals.iter().any(|signal| signal.name == name)
}

/// What was released stands as it was answered, whatever the records have come to say since.
fn as_released(grounds: &Grounds, is_meant: fn(&str) -> bool) -> Option<Vec<Hold>> {
    let answered = grounds.casework.answers.iter().map(|answer| &answer.what);
    let holds = answered.filter(|it| is_meant(&it.signal));
    let holds = holds.map(|it| Hold::new(&it.signal, &it.text, Standing::NeedsReason));
    grounds.casework.run_id.as_ref().map(|_| holds.collect())
}

pub(super) fn assess(grounds: &Grounds) -> Assessment {
    let Grounds { dossier, reading, .. } = grounds;
    let mut holds: Vec<Hold> = Vec::new();
    let sources = [
        repeats::holds,
        disputes::holds,
        retired::holds,
        claims::holds,
        orders::holds,
        bank::holds,
        watches::holds,
        goods::holds,
    ];
    for hold in sources.iter().flat_map(|holds_of| holds_of(grounds)) {
        if holds.iter().all(|known| known.id != hold.id) {
            holds.push(answered(hold, grounds.answers));
        }
    }

    let claimed = findings(dossier, reading).map(|finding| finding.signal);
    let held = holds.iter().map(|hold| hold.signal.as_str());
    let (level, signals) = level_of(claimed.chain(held).collect(), dossier.level);

    let is_news = |hold: &&Hold| dossier.claims.iter().all(|claim| claim.signal != hold.signal);
    let lead = holds.iter().find(is_news).filter(|_| dossier.level < Level::High);
    Assessment {
        level,
        reason: lead.map_or(&dossier.reason, |hold| &hold.text).clone(),
        signals,
        holds,
        matched_order: orders::matched(grounds),
    }
}

/// With the signals that took it above `clear`, each once.
fn level_of(mut signals: Vec<&str>, at_least: Level) -> (Level, Vec<String>) {
    let level = Level::of(signals.iter().map(|name| weight_of(name))).max(at_least);
    // An oddity is only a note, until it helps to make a case `high`.
    let least = if level == Level::High { Weight::Oddity } else { Weight::Hold };
    signals.retain(|name| weight_of(name) >= least);
    signals.sort_unstable();
    signals.dedup();
    (level, signals.into_iter().map(str::to_owned).collect())
}

fn answered(hold: Hold, answers: &[Entered<Answer>]) -> Hold {
    let is_to_it =
        |it: &&Entered<Answer>| it.what.signal == hold.signal && it.what.text == hold.text;
    match answers.iter().find(is_to_it).cloned() {
        Some(Entered { by, at, reason, .. }) if hold.needs_reason() || hold.needs_exception() => {
            Hold { standing: Standing::Answered { by, at, reason }, ..hold }
        }
        _ => hold,
    }
}

impl Assessment {
    /// Of a proposal, whose every hold takes a signer's reason.
    pub(crate) fn of_findings(findings: &[proposal::Finding], answers: &[Entered<Answer>]) -> Self {
        let (level, signals) =
            level_of(findings.iter().map(|it| it.signal.name).collect(), Level::Clear);
        let mut holding =
            Vec::from_iter(findings.iter().filter(|it| it.signal.weight >= Weight::Hold));
        holding.sort_by_key(|it| Reverse(it.signal.weight));
        let hold =
            |it: &proposal::Finding| Hold::new(it.signal.name, &it.text, Standing::NeedsReason);
        let holds = Vec::from_iter(holding.into_iter().map(|it| answered(hold(it), answers)));
        let otherwise = "PayPal’s record allows it. Our checks of its text can miss things, so read that before you sign.";
        let reason = holds.first().map_or(otherwise, |hold| &hold.text).into();
        Self { level, reason, signals, holds, matched_order: None }
    }

    /// Whether it takes two people, whatever the policy says.
    pub(crate) fn is_grave(&self) -> bool {
        self.level == Level::High || self.has_exception()
    }

    /// What a signature covers of it: which holds there were, and in which round of the case.
    pub(crate) fn digest(&self, round: u32) -> String {
        let holds: Vec<_> = self.holds.iter().map(|hold| &hold.id).collect();
        sha256(json!([round, self.level, holds]).to_string())
    }

    pub fn open_holds(&self) -> impl Iterator<Item = &Hold> {
        self.holds.iter().filter(|hold| hold.is_open())
    }

    /// Whether an approver has said that a paid number is this debt's too.
    pub fn has_exception(&self) -> bool {
        self.holds.iter().any(|hold| hold.signal == ALREADY_PAID.name && !hold.is_open())
    }

    pub fn is_paid_already(&self) -> bool {
        self.open_holds().any(Hold::needs_exception)
    }

    pub(crate) fn doubts_a_value(&self) -> bool {
        self.holds.iter().any(|hold| matches!(hold.standing, Standing::NeedsValue { .. }))
    }
}
