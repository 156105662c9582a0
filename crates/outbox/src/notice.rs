//! What people are told of something alarming. Its words may be a fraudster's, so they go only where
//! a chat shows plain text: never a mention, a link or markup. Accounts are masked.

use countersign_agents::accounts;
use countersign_domain::{account::Account, dossier::Dossier};
use serde_json::{Value, json};

use super::{news::News, topic::Topic};

const OPEN: &str = "Open it in Countersign";
/// Slack refuses a section of more than 3,000 characters.
const LONGEST_LINE: usize = 600;
const SHORTEST_ACCOUNT: usize = 6;
const DIGITS_SHOWN: usize = 4;

pub(super) struct Notice<'a> {
    title: &'static str,
    lines: Vec<String>,
    link: Option<&'a str>,
}

impl<'a> Notice<'a> {
    pub(super) fn of(news: &'a News) -> Self {
        let said = |key| masked(news.detail[key].as_str().unwrap_or_default(), &[]);
        let (title, lines) = match (news.topic, &news.dossier) {
            (_, Some(dossier)) => ("Countersign has held a high-risk message", lines(dossier)),
            (Topic::InboxStopped, _) => (
                "Countersign can no longer read a mailbox",
                vec![
                    format!("No invoice comes in from {}. Its mail waits there, and is not lost.", news.entry.subject),
                    "Next step: an administrator runs countersign doctor --online.".into(),
                ],
            ),
            (Topic::ChangeDenied, _) => (
                "A supplier has denied a change to its details",
                vec!["Someone else asked for it in their name. Next step: reject its case as fraud.".into()],
            ),
            (Topic::ErpCutOff, _) => (
                "Countersign can no longer read your ERP",
                vec![
                    format!("{} no longer lets us read {}.", said("system"), said("name")),
                    "Next step: an administrator connects it again. After a day, nothing can be released until then.".into(),
                ],
            ),
            _ => (
                "A supplier’s bank account was changed in your ERP",
                vec![
                    format!("Supplier: {}", said("name")),
                    "Nobody had asked for it in Countersign, which will not pay it before a callback.".into(),
                    "Next step: find out who changed it, and pay it nothing from the ERP meanwhile.".into(),
                ],
            ),
        };
        Self { title, lines, link: news.link.as_deref() }
    }

    pub(super) fn for_slack(&self) -> Value {
        let plain = |text: &str| json!({ "type": "plain_text", "text": text, "emoji": false });
        let mut blocks = vec![json!({ "type": "header", "text": plain(self.title) })];
        blocks.extend(
            self.lines.iter().map(|line| json!({ "type": "section", "text": plain(line) })),
        );
        blocks.extend(self.link.map(|link| {
            json!({ "type": "section", "text": { "type": "mrkdwn", "text": format!("<{link}|{OPEN}>") } })
        }));
        json!({ "text": self.title, "blocks": blocks })
    }

    pub(super) fn for_teams(&self) -> Value {
        // A TextBlock reads Markdown, and a TextRun does not.
        let plain = |text: &str| json!({ "type": "RichTextBlock", "inlines": [{ "type": "TextRun", "text": text }] });
        let mut body = vec![json!({ "type": "TextBlock", "text": self.title, "weight": "Bolder" })];
        body.extend(self.lines.iter().map(|line| plain(line)));
        let open = |link| json!({ "type": "Action.OpenUrl", "title": OPEN, "url": link });
        let actions = Vec::from_iter(self.link.map(open));
        let card =
            json!({ "type": "AdaptiveCard", "version": "1.2", "body": body, "actions": actions });
        let attachment =
            json!({ "contentType": "application/vnd.microsoft.card.adaptive", "content": card });
        json!({ "type": "message", "attachments": [attachment] })
    }
}

fn lines(dossier: &Dossier) -> Vec<String> {
    let fields = &dossier.fields;
    let known: Vec<_> = fields.accounts.iter().map(|account| &account.value).collect();
    let safe = |text: &str| masked(text, &known);
    let currency = fields.currency.as_ref().map_or("", |currency| &currency.value);
    let lines = [
        Some(safe(&dossier.reason)),
        dossier.supplier_name().map(|name| format!("In the name of: {}", safe(name))),
        fields.invoice_number.as_ref().map(|number| format!("Invoice: {}", safe(&number.value))),
        fields.payable().map(|amount| format!("Amount: {} {}", amount.value, safe(currency))),
        Some(format!("Next step: {}", safe(&dossier.next_step))),
        Some(format!("Case: {}", dossier.id)),
    ];
    lines.into_iter().flatten().filter(|line| !line.is_empty()).collect()
}

fn masked(text: &str, known: &[&Account]) -> String {
    let text = known.iter().fold(text.to_owned(), |text, account| match account {
        Account::PayPal(address) => text.replace(address, "****"),
        _ => text,
    });
    without_long_numbers(&accounts::mask(&text)).chars().take(LONGEST_LINE).collect()
}

/// A number that no caption calls an account may still be one.
fn without_long_numbers(text: &str) -> String {
    let mut characters: Vec<char> = text.chars().collect();
    for run in characters.split_mut(|&c| !(c.is_numeric() || " -:/".contains(c))) {
        let digits: Vec<_> = run.iter_mut().filter(|c| c.is_numeric()).collect();
        if digits.len() >= SHORTEST_ACCOUNT {
            digits.into_iter().rev().skip(DIGITS_SHOWN).for_each(|digit| *digit = '*');
        }
    }
    characters.into_iter().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_notation_of_an_account_gets_through() {
        let paypal = Account::PayPal("pay@narne.example".into());
        for (written, telling) in [
            ("DE73 9999 9999 0000 0012 34", "9999"),
            ("uk:200000:55779911", "5577"),
            ("20-00-00 55779911", "5577"),
            ("9481056132", "9481"),
            ("pay@narne.example", "pay@"),
        ] {
            let shown = masked(&format!("It asks for 1,250.00 to {written} today."), &[&paypal]);
            assert!(!shown.contains(telling) && shown.contains("1,250.00"), "{shown}");
        }
    }
}
