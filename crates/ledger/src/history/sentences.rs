//! Entries of the log, in words.

use countersign_domain::watch::Watch;
use countersign_store::audit::Entry;
use serde::Deserialize;
use serde_json::Value;

use crate::{cases::Correction, people::Act, suppliers::Edit};

/// For what belongs in a case's history, where "it" is the case.
pub(super) fn of_a_case(entry: &Entry, detail: &Value) -> Option<String> {
    let (who, said) = (name_of(&entry.actor), |path| text(detail, path));
    let sum = || format!("{} {}", said("/terms/currency"), said("/terms/amount"));
    Some(match entry.action.as_str() {
        "message.accepted" => format!("It was handed in by {who}."),
        "message.queued_again" => "Its investigation was lost, and was started again.".into(),
        "dossier.sealed" => format!("It was checked, and rated “{}”.", said("/level")),
        "case.corrected" => {
            let correction: Correction =
                serde_json::from_value(detail["correction"].clone()).ok()?;
            format!("{who} recorded that {correction}.")
        }
        "case.answered" => format!("{who} answered this hold: {}", said("/hold/text")),
        "case.signed" => format!("{who} signed for {}.", sum()),
        "case.decided" => match said("/decision").as_str() {
            "rejected" => format!("{who} rejected it."),
            "fraud" => format!("{who} rejected it as fraud."),
            "paid_outside" => format!("{who} recorded it as paid outside Countersign."),
            "" => format!("{who} opened it again."),
            _ => format!("{who} closed it, with nothing to pay."),
        },
        "case.closed_by_rule" => {
            format!("It closed itself, as {} chose for this sender.", said("/rule_of"))
        }
        "case.assigned" if detail["to"].is_null() => format!("{who} handed it back to the team."),
        "case.assigned" => format!("{who} handed it to {}.", said("/to")),
        "case.commented" => format!("{who} wrote:"),
        "goods.asked" => format!("{who} asked {} whether the goods came.", said("/of")),
        "goods.answered" if detail["came"] == true => format!("{who} said that the goods came."),
        "goods.answered" => format!("{who} said that the goods did not come as billed."),
        "sender.muted" => format!(
            "{who} chose to close mail from {} whenever no money is at stake.",
            said("/sender")
        ),
        "payment.released" => {
            let note = Some(said("/note")).filter(|it| !it.is_empty()).map(|it| format!(", {it},"));
            format!("{who} released {}{} in run {}.", sum(), note.unwrap_or_default(), said("/run"))
        }
        "credit.taken" => {
            format!("{who} took {} off invoice {}.", said("/money"), said("/invoice_number"))
        }
        "case.paid_in_part" => {
            format!("{who} recorded {} as paid outside Countersign.", said("/amount"))
        }
        "payment.return_reported" => format!("{who} reported that the payment was returned."),
        "payment.return_declined" => format!("{who} turned down the report of a return."),
        "payment.booked" => {
            format!("{who} uploaded {}, in which the bank has booked it.", said("/file"))
        }
        "payment.updated" => match said("/state").as_str() {
            "failed" if entry.actor.starts_with("user:") => format!(
                "{who} confirmed that the payment was returned, which opened the case again."
            ),
            "failed" => "The payment failed, which opened the case again.".into(),
            "paid" => "PayPal paid it.".into(),
            _ => return None,
        },
        "envelope.sending" => format!("{who} sent the eSign envelope."),
        "supplier.added" => format!("{who} added the supplier to the file."),
        "supplier.sender_confirmed" => format!("{who} confirmed {} as a sender.", said("/sender")),
        "change.called_back" => {
            let outcome = match said("/callback/outcome").as_str() {
                "confirmed" => "the supplier confirmed the change",
                "denied" => "the supplier denied the change",
                _ => "nobody answered",
            };
            format!("{who} called {}, and {outcome}.", said("/callback/number"))
        }
        "change.seconded" => format!("{who} approved the change to the supplier’s record."),
        "change.rejected" => format!("{who} turned down the change to the supplier’s record."),
        "change.lapsed" => "The change to the supplier’s record went back a step.".into(),
        "change.dropped" => "The change to the supplier’s record lapsed.".into(),
        "change.applied" => "The change to the supplier’s record took effect.".into(),
        _ => return None,
    })
}

/// For the rest, beside which the log's page names the subject.
pub(super) fn of_the_rest(entry: &Entry, detail: &Value) -> Option<String> {
    let (whom, said) = (name_of(&entry.subject), |path| text(detail, path));
    let did = match entry.action.as_str() {
        "login.succeeded" => "logged in".into(),
        "login.failed" => return Some(format!("Someone failed to log in as {whom}.")),
        "user.created" => format!("made the login {whom}, as {}", said("/role")),
        "user.role_set" => format!("gave {whom} the role of {}", said("/role")),
        "user.confirmed" => format!("confirmed who holds the login {whom}"),
        "user.limited" => format!("changed the companies that {whom} works for"),
        "user.disabled" => format!("disabled the login {whom}"),
        "user.reset" => format!("reset the login {whom}"),
        "user.password_changed" => "changed their password".into(),
        "user.second_factor_set" => "set up an authenticator app".into(),
        "user.email_set" => "changed their address for notices".into(),
        "invitation.accepted" => "accepted their invitation".into(),
        "passkey.added" => format!("added the passkey “{}” to the login {whom}", said("/label")),
        "passkey.removed" => format!("removed their passkey “{}”", said("/label")),
        "passkey.used" => {
            format!("used their passkey to {}", Act::deserialize(&detail["act"]).ok()?.phrase())
        }
        "request.made" => format!("asked for this: {}", said("/motion")),
        "request.seconded" => format!("approved this: {}", said("/motion")),
        "request.declined" => format!("declined this: {}", said("/motion")),
        "token.created" => format!("made {whom}"),
        "token.revoked" => format!("revoked {whom}"),
        "policy.drafted" => "drafted a new policy".into(),
        "policy.switched_on" => "switched a policy on".into(),
        "case.pointed_at" => format!("pointed at the {}", said("/field").replace('_', " ")),
        "sender.unmuted" => format!("stopped closing mail from {}", said("/sender")),
        "change.requested" => {
            let edits = Vec::<Edit>::deserialize(&detail["edits"]).ok()?;
            let edits = Vec::from_iter(edits.iter().map(Edit::to_string)).join(", ");
            format!("asked for this change to the supplier’s record: {edits}")
        }
        "account.retired" => format!("retired the account {}", said("/account")),
        "account.changed_in_erp" => {
            "found that the supplier’s account was changed in the ERP".into()
        }
        "account.noticed" => "recorded what the bank said of an account".into(),
        "account.answered" => "lifted the bank’s hold on an account".into(),
        "supplier.blocked" => "blocked the supplier".into(),
        "supplier.merged" => format!("merged the supplier into {}", said("/into")),
        "supplier.id_added" => format!("gave the supplier the further id {}", said("/id")),
        "supplier.sender_withdrawn" => format!("withdrew the confirmed sender {}", said("/sender")),
        "suppliers.imported" => "imported suppliers".into(),
        "history.imported" => "imported past bills".into(),
        "orders.imported" => "imported orders".into(),
        "baseline.taken" => "took imported accounts as verified".into(),
        "habits.attested" => "vouched for past mail".into(),
        "habits.forgotten" => "had the supplier’s habits forgotten".into(),
        "lesson.forgotten" => "took back where a value is read".into(),
        "erp.connected" => "connected the ERP".into(),
        "erp.disconnected" => "disconnected the ERP".into(),
        "erp.cut_off" => "can no longer read the ERP".into(),
        "erp.noted" => "wrote a note on the bill in the ERP".into(),
        "run.recorded" => "released a payment run".into(),
        "run.downloaded" => format!("downloaded the bank file {}", said("/file")),
        "run.without_erp" => {
            "released a run while the ERP did not answer, having looked there".into()
        }
        "run.checked" => "checked a payment file".into(),
        "bank.replied" => "uploaded a reply from the bank".into(),
        "watch.begun" => {
            let Watch { supplier_name, traces, .. } = Watch::deserialize(detail).ok()?;
            let watched = Vec::from_iter(supplier_name.into_iter().chain(traces.mailboxes));
            let watched =
                if watched.is_empty() { "an account".into() } else { watched.join(" and ") };
            format!("put {watched} under watch")
        }
        "watch.ended" | "watch.withdrawn" => "ended a watch".into(),
        "inbox.stopped" => format!("can no longer read the mailbox {}", entry.subject),
        "inbox.removed" => format!("no longer reads the mailbox {}", entry.subject),
        "inbox.resumed" => format!("reads the mailbox {} again", entry.subject),
        "proposal.made" if detail["reason"].is_null() => {
            format!("proposed this {} of {}", said("/kind"), said("/money"))
        }
        "proposal.made" => {
            format!("proposed this {} of {}, which was refused", said("/kind"), said("/money"))
        }
        "proposal.answered" => {
            return Some(format!(
                "{} answered this warning: {}",
                name_of(&entry.actor),
                said("/hold/text")
            ));
        }
        "proposal.signed" => {
            format!("signed for {} {}", said("/terms/currency"), said("/terms/amount"))
        }
        "proposal.released" => {
            format!("released {} {}", said("/terms/currency"), said("/terms/amount"))
        }
        "proposal.turned_down" => "turned the proposal down".into(),
        "proposal.removed" => "removed the proposal, whose retention period was over".into(),
        "proposal.expired" => return Some("The proposal ended with its budget.".into()),
        "proposal.updated" => {
            let outcome = match said("/state").as_str() {
                "paid" => "PayPal carried it out.",
                "failed" => "PayPal did not carry it out.",
                "pending" => "PayPal has it, and has not finished.",
                _ => "PayPal has not said what came of it.",
            };
            return Some(outcome.into());
        }
        "payment.proposed" => "proposed to pay it".into(),
        "budget.begun" => format!("began a budget of {} for {}", said("/money"), said("/supplier")),
        "budget.held" => format!("had PayPal hold {} as a budget", said("/money")),
        "budget.ended" => "ended a budget".into(),
        "budget.freed" => return Some("PayPal holds nothing for the budget any more.".into()),
        "key.rotated" => "replaced the signing key".into(),
        "legal_hold.placed" => format!("placed the legal hold “{}”", entry.subject),
        "legal_hold.lifted" => format!("lifted the legal hold “{}”", entry.subject),
        "case.removed" => {
            "removed its original and evidence, whose retention period was over".into()
        }
        "store.created" => "began this log".into(),
        "store.restored" => "restored a backup".into(),
        "store.reconciled" => "allowed payments again after a restore".into(),
        "tool.used" => format!("used {}", said("/tool")),
        "tool.denied" => format!("was refused {}", said("/tool")),
        _ => return None,
    };
    Some(format!("{} {did}.", name_of(&entry.actor)))
}

/// An actor, as a sentence names it.
pub fn name_of(actor: &str) -> String {
    match actor.split_once(':') {
        Some(("user", login)) => login.to_owned(),
        Some(("token", name)) => format!("the API token {name}"),
        Some(("inbox", channel)) => format!("the {channel} inbox"),
        _ if actor.starts_with("worker/") => "the worker".into(),
        Some(("erp", "xero")) => "Xero".into(),
        Some(("erp", _)) => "QuickBooks".into(),
        Some(("agent", name)) => format!("the {} agent", name.replace('_', " ")),
        _ => format!("the {}", actor.replace('-', " ")),
    }
}

/// Empty where the detail has no text at that path.
pub(super) fn text(detail: &Value, path: &str) -> String {
    detail.pointer(path).and_then(Value::as_str).unwrap_or_default().to_owned()
}
