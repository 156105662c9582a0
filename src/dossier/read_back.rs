//! Reads the payment values back from the text that the extractor cites for them, so that a real
//! citation cannot carry an invented value.

use countersign_agents::{
    accounts::is_written_in,
    evidence::{Cited, Source},
    invoice::Invoice,
    message::{Channel, Message},
};
use rust_decimal::Decimal;
use unicode_normalization::UnicodeNormalization;

use super::Flaw;

/// Removes each value that its source does not bear out, and returns why.
pub(super) fn drop_misquoted(invoice: &mut Invoice, message: &Message) -> Vec<Flaw> {
    let mut flaws = Vec::new();
    let mut fails = |name: &str, holds: bool| {
        flaws.extend((!holds).then(|| Flaw::Misquoted(name.to_owned())));
        !holds
    };
    invoice.total.take_if(|it| fails("total", borne_out(it, message, shows_amount)));
    invoice.amount_due.take_if(|it| fails("amount_due", borne_out(it, message, shows_amount)));
    invoice.invoice_number.take_if(|it| {
        fails("invoice_number", borne_out(it, message, |number, text| spells(text, number)))
    });
    invoice.accounts.retain(|it| !fails("accounts", borne_out(it, message, is_written_in)));
    flaws
}

fn borne_out<T>(cited: &Cited<T>, message: &Message, shows: fn(&T, &str) -> bool) -> bool {
    let mut text = String::new();
    for source in cited.sources.iter() {
        let Source::Excerpt { span, bytes } = source else { continue };
        let Some(span) = message.span(*span) else { continue };
        // Rules repair what OCR misread. The signer compares that value with the picture.
        if matches!(span.channel, Channel::Ocr | Channel::TextLayer) {
            return true;
        }
        text.extend(span.text.get(bytes.clone()).unwrap_or_default().nfkc().chain(['\n']));
    }
    shows(&cited.value, &text)
}

/// Whether the value's letters and digits are all in the text, in order.
fn spells(text: &str, value: &str) -> bool {
    let mut available = skeleton(text);
    skeleton(value).all(|wanted| available.any(|found| found == wanted))
}

fn skeleton(text: &str) -> impl Iterator<Item = char> {
    text.nfkc().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase)
}

fn shows_amount(amount: &Decimal, text: &str) -> bool {
    // A space parts either two amounts or the thousands of one.
    let mut written = text.lines().chain(text.split_whitespace()).chain([text]);
    written.any(|written| readings(written).any(|reading| reading == amount.abs()))
}

/// The digits as a whole number, and with the last point, comma or euro sign as the decimal mark.
fn readings(written: &str) -> impl Iterator<Item = Decimal> {
    let digits = |text: &str| text.chars().filter(char::is_ascii_digit).collect::<String>();
    let written = written.trim_end_matches(|c: char| !c.is_ascii_digit());
    let parts = written.rsplit_once(['.', ',', '€']);
    let with_fraction = parts.map(|(whole, part)| format!("0{}.{}", digits(whole), digits(part)));
    [Some(digits(written)), with_fraction].into_iter().flatten().filter_map(|it| it.parse().ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_amount_must_be_one_that_the_text_can_mean() {
        let shows = |amount: &str, text| shows_amount(&amount.parse().unwrap(), text);
        assert!(shows("42987.56", "42'987,56"));
        assert!(shows("1234.50", "EUR 1 234,5"));
        assert!(shows("1234", "1.234,-"));
        assert!(shows("1240.50", "1 240€50"));
        assert!(shows("-80.00", "(80.00)"));
        assert!(!shows("10000", "1,000.00"));
        assert!(!shows("1235.50", "1,234.50"));
    }
}
