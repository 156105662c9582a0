//! Our own sentences, with accounts, dates and sums as a clerk writes them. Dossiers and the log
//! keep the notation that scripts read.

use countersign_domain::{account::Account, money::Currency};
use jiff::civil::Date;
use rust_decimal::Decimal;

use super::show::Shown;

/// An invoice's number can look like a date, but follows none of these.
const BEFORE_A_DATE: [&str; 9] = ["of", "on", "by", "until", "since", "from", "to", "dated", "due"];
const PUNCTUATION: [char; 7] = ['.', ',', ';', ':', '(', ')', '?'];

/// What stands in quotation marks stays as it was written.
pub(super) fn plain(text: impl ToString) -> String {
    let (text, mut is_quoted) = (text.to_string(), false);
    let words: Vec<_> = text.split(' ').collect();
    let bare = |at: Option<usize>| {
        at.and_then(|at| words.get(at)).map_or("", |it| it.trim_matches(PUNCTUATION))
    };
    let rewritten = words.iter().enumerate().map(|(at, word)| {
        is_quoted |= word.contains('“');
        let shown = shown(bare(at.checked_sub(1)), bare(Some(at)), bare(Some(at + 1)))
            .filter(|_| !is_quoted);
        is_quoted &= !word.contains('”');
        shown.map_or_else(|| (*word).to_owned(), |shown| word.replacen(bare(Some(at)), &shown, 1))
    });
    Vec::from_iter(rewritten).join(" ")
}

fn shown(before: &str, word: &str, after: &str) -> Option<String> {
    let is_currency = |code: &str| code.parse::<Currency>().is_ok_and(|it| *it == *code);
    if let Ok(amount) = word.parse::<Decimal>() {
        return (word.contains('.') && (is_currency(before) || is_currency(after)))
            .then(|| amount.shown());
    }
    if let Ok(date) = word.parse::<Date>() {
        return (date.to_string() == word && BEFORE_A_DATE.contains(&before)).then(|| date.shown());
    }
    word.parse::<Account>()
        .ok()
        .filter(|account| account.to_string() == word)
        .map(|account| account.shown())
}

#[cfg(test)]
mod tests {
    use super::plain;

    #[test]
    fn accounts_dates_and_sums_are_written_for_a_clerk() {
        assert_eq!(
            plain("Invoice 2026-03-01 of 2026-03-16 asks for 3643.3000 GBP to uk:400250:71234409."),
            "Invoice 2026-03-01 of 16 Mar 2026 asks for 3,643.30 GBP to 40-02-50 71234409."
        );
        assert_eq!(plain("(DE73999999990000001234)"), "(DE73 9999 9999 0000 0012 34)");
        let quoted = "It says “pay EUR 1000.00 by 2026-03-16 now”, from ap@name.example.";
        assert_eq!(plain(quoted), quoted);
    }
}
