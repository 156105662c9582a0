//! Masks accounts, tax ids, phone numbers and mailboxes. It goes by digits and `@` rather than by
//! recognising each kind, so a notation that we do not know is masked as well.

/// Fewer digits than this identify nobody: "12 days", "2026".
const IDENTIFYING: usize = 5;

/// For a document's own text, where an account can be broken into spans of any length.
pub fn every_digit(text: &str) -> String {
    numbers_of(text, 1)
}

/// For a sentence of ours, where a number is written in one piece.
pub fn identifiers(text: &str) -> String {
    numbers_of(text, IDENTIFYING)
}

/// Masks mailboxes, and each run of words with digits that has at least this many in all.
pub fn numbers_of(text: &str, least: usize) -> String {
    let words: Vec<_> = text.split_whitespace().map(without_mailbox).collect();
    // A dash or slash that stands alone, as in "20 - 00 - 00", does not end a number.
    let is_numeric =
        |word: &String| word.contains(char::is_numeric) || !word.contains(char::is_alphabetic);
    let runs = words.chunk_by(|a, b| is_numeric(a) && is_numeric(b)).map(|run| run.join(" "));
    let masked = runs.map(|run| match run.matches(char::is_numeric).count() {
        digits if digits >= least => run.replace(char::is_numeric, "#"),
        _ => run,
    });
    masked.collect::<Vec<_>>().join(" ")
}

/// The domain stays, since imitation is judged by it.
fn without_mailbox(word: &str) -> String {
    match word.rsplit_once(['@', '＠']) {
        Some((_, domain)) => format!("[mailbox]@{domain}"),
        None => word.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sentence_keeps_its_small_numbers() {
        let sentence =
            "ar@narne.com, 12 days old, names NL61 ZZZZ0000 0043 21 and +44 (113) 496 - 0001.";
        let masked = "[mailbox]@narne.com, 12 days old, names NL## ZZZZ#### #### ## and +## (###) ### - ####.";
        assert_eq!(identifiers(sentence), masked);
    }

    #[test]
    fn a_documents_text_keeps_no_digit_in_any_script() {
        assert_eq!(every_digit("Konto ４３ ٢١ x9"), "Konto ## ## x#");
    }
}
