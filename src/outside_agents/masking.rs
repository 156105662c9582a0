//! Takes the accounts out of a reply, all but their last four characters.

use countersign_agents::accounts;
use countersign_domain::account::Account;
use serde_json::Value;

const KEPT: usize = 4;

pub(super) fn mask_accounts(reply: &mut Value) {
    match reply {
        Value::String(text) => *text = in_text(text),
        Value::Array(items) => items.iter_mut().for_each(mask_accounts),
        // A hexadecimal id can have the shape of an IBAN, and the caller needs it whole.
        Value::Object(members) => members
            .iter_mut()
            .filter(|(key, _)| !matches!(key.as_str(), "id" | "case_id" | "capture_id"))
            .for_each(|(_, value)| mask_accounts(value)),
        _ => {}
    }
}

pub(super) fn masked(account: &Account) -> String {
    let written = account.to_string();
    let hidden = written.chars().count().saturating_sub(KEPT);
    format!("****{}", written.chars().skip(hidden).collect::<String>())
}

/// Our own sentences use our notations, such as `uk:200000:55779911`, and documents use theirs.
fn in_text(text: &str) -> String {
    let ours = text.split_inclusive(char::is_whitespace).map(|word| {
        let bare = word.trim_matches(|c: char| !c.is_alphanumeric());
        match bare.parse() {
            Ok(account) if bare.contains(':') => word.replace(bare, &masked(&account)),
            _ => word.to_owned(),
        }
    });
    accounts::mask(&ours.collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn accounts_go_and_other_numbers_stay() {
        let text = "INV-2026-0042 (1250.00) names uk:200000:55779911, not NL61ZZZZ0000004321.";
        assert_eq!(
            in_text(text),
            "INV-2026-0042 (1250.00) names ****9911, not **************4321."
        );
    }
}
