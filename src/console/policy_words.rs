//! From plain English to the source of draft rules. A person reads the result, replays it against
//! past cases and switches it on: the model does none of that.

use std::collections::BTreeSet;

use countersign_fleet::{mask, object};
use countersign_ledger::{
    people::User,
    refusal::{Refusal, Result, stated},
};
use countersign_models::Prompt;
use countersign_policy::{Rule, parse_rules};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::console::Console;

/// Limits have to reach the model, so only a number longer than any limit is masked.
const MASKED_FROM_DIGITS: usize = 8;

const INSTRUCTION: &str = "Turn the user's payment policy into rules. Reply with JSON alone, as \
    {\"rules\": [{\"name\", \"when\", \"hold\", \"signatures\", \"approvers\"}]}. `when` is a CEL \
    condition over: amount, day_total (released today, with this payment), recent_total and \
    recent_amounts (the supplier's invoices within a week), all in `currency` (an ISO code); level \
    (\"clear\", \"review\" or \"high\"); supplier (an id); signals (a list of names); company \
    (the id of ours that pays); kind (\"payment\" of a supplier's invoice, \"refund\", \"purchase\" or \"invoice\" to a customer); order_matched (true or false); usual_amount (the supplier's median \
    bill, or 0). While it is \
    true, hold (true or false) stops the payment, signatures is how many people must sign (1 is \
    usual), and approvers lists the only logins that may (empty for anyone). Example: {\"name\": \
    \"Two signatures over EUR 5000\", \"when\": \"currency == 'EUR' && amount > 5000\", \"hold\": \
    false, \"signatures\": 2, \"approvers\": []}";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Reply {
    rules: Vec<Rule>,
}

/// TOML for the policy editor. Nothing is stored.
pub(super) async fn rules_from(console: &Console, english: &str) -> Result<String> {
    let model =
        console.fleet.model().ok_or_else(|| Refusal::Conflict("No model is configured.".into()))?;
    let user = mask::numbers_of(&stated(english, "the policy in words")?, MASKED_FROM_DIGITS);
    let logins = User::enabled_names(&mut console.ledger.read().await?).await?;
    let source_of = |reply: &str| source_of(reply, &logins);
    let (source, _) =
        model.ask(&Prompt { system: INSTRUCTION.into(), user, schema: schema() }, source_of).await;
    source.map_err(|why| Refusal::Conflict(format!("The model wrote no usable rule: {why}.")))
}

fn schema() -> Value {
    let text = json!({ "type": "string" });
    let rule = object(json!({
        "name": text,
        "when": text,
        "hold": { "type": "boolean" },
        "signatures": { "type": "integer" },
        "approvers": { "type": "array", "items": text },
    }));
    object(json!({ "rules": { "type": "array", "items": rule } }))
}

fn source_of(reply: &str, logins: &BTreeSet<String>) -> std::result::Result<String, String> {
    let Reply { rules } = serde_json::from_str(reply).map_err(|error| error.to_string())?;
    let source = rules.iter().map(table).collect::<Vec<_>>().join("\n");
    if parse_rules(&source, logins)?.is_empty() {
        Err("it has no rules".into())
    } else {
        Ok(source)
    }
}

/// JSON's strings and arrays are TOML's too.
fn table(rule: &Rule) -> String {
    let effects = [
        rule.hold.then(|| "hold = true\n".to_owned()),
        rule.signatures.filter(|count| *count > 1).map(|count| format!("signatures = {count}\n")),
        rule.approvers
            .as_ref()
            .filter(|it| !it.is_empty())
            .map(|it| format!("approvers = {}\n", json!(it))),
    ];
    let effects: String = effects.into_iter().flatten().collect();
    format!("[[rule]]\nname = {}\nwhen = {}\n{effects}", json!(rule.name), json!(rule.when))
}
