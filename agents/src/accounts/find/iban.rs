//! IBANs, however they are spaced, cased, disguised or broken up.

use countersign_domain::account::Account;

use super::{Caption, Search};
use crate::{
    prelude::*,
    text::{Passage, digits, leading_to},
};

/// Each country's code and the length of its IBANs, from the IBAN registry.
const LENGTHS: &str = "\
    ad24 ae23 al28 at20 az28 ba20 be16 bg22 bh22 bi27 br29 by28 ch21 cr22 cy28 cz24 de22 dj27 \
    dk18 do28 ee20 eg29 es24 fi18 fk18 fo18 fr27 gb22 ge22 gi23 gl18 gr27 gt28 hn28 hr21 hu28 \
    ie22 il23 iq23 is26 it27 jo30 kw30 kz20 lb28 lc32 li21 lt20 lu20 lv21 ly25 mc27 md24 me22 \
    mk19 mn20 mr27 mt31 mu30 ni28 nl18 no15 om23 pk24 pl28 ps29 pt25 qa29 ro24 rs22 ru33 sa24 \
    sc31 sd18 se24 si19 sk24 sm27 so23 st25 sv28 tl23 tn24 tr26 ua29 va22 vg24 xk20 ye30 ";
/// The countries whose IBANs name the bank in four letters.
const LETTERED: [&str; 11] = ["bg", "bh", "gb", "gi", "ie", "lv", "mt", "nl", "pk", "qa", "ro"];
/// Letters, and the digits that they pass for.
const LOOK_ALIKES: [(char, char); 10] = [
    ('o', '0'),
    ('i', '1'),
    ('z', '2'),
    ('s', '5'),
    ('g', '6'),
    ('t', '7'),
    ('b', '8'),
    ('l', '1'),
    ('d', '0'),
    ('q', '0'),
];
/// The country and the check digits.
pub(super) const HEAD: usize = 4;
/// Every VAT id is shorter.
const SHORTEST: usize = 15;
const LONGEST: usize = 34;
/// IBANs are printed in groups of this size.
const GROUP: usize = 4;
const POLISH_DIGITS: usize = 26;
const FEWEST_DIGITS: usize = 10;
/// How many words before an IBAN its caption may stand.
const CAPTION_REACH: usize = 4;

/// Where an account may go on when its span ends.
#[derive(Clone, Copy)]
enum Route {
    ReadingOrder,
    Across,
    Down,
}

impl Route {
    const ALL: [Self; 3] = [Self::ReadingOrder, Self::Across, Self::Down];

    fn next(self, passage: &Passage, at: usize) -> Option<usize> {
        match self {
            Self::Across if passage.ends_line(at) => {
                passage.beside(at).or_else(|| passage.below(at))
            }
            Self::Down if passage.ends_line(at) => passage.below(at),
            _ => passage.following(at),
        }
    }
}

/// The words from where an IBAN may start, and their text.
struct Candidate {
    text: String,
    words: Vec<usize>,
}

impl Search<'_, '_> {
    pub(super) fn ibans(&mut self) {
        for start in 0..self.passage.len() {
            if !self.is_free(start) {
                continue;
            }
            let found = self.sound_iban(start).or_else(|| self.polish_number(start));
            if let Some((account, words)) = found.or_else(|| self.unsound_iban(start)) {
                self.sight(account, words);
            }
        }
    }

    /// An IBAN that its check digits prove.
    fn sound_iban(&self, start: usize) -> Option<(Account, Vec<usize>)> {
        let word = self.passage.word(start);
        if word.len() > 2 && !self.passage.has_digit(start) && !self.is_named(start) {
            return None;
        }
        // A caption may be run together with it, as in `IBANDE89…`.
        let glued = word.find(|c: char| c.is_ascii_digit()).filter(|&digit| digit > 2);
        let offsets = [0].into_iter().chain(glued.map(|digit| digit - 2));
        offsets.filter_map(|offset| word.get(offset..)).find_map(|first| {
            let length = self.length_announced(start, first)?;
            Route::ALL.into_iter().find_map(|route| {
                let candidate = self.candidate(start, first, route, length);
                let account = proven(candidate.text.get(..length)?)?;
                (self.is_named(start) || self.is_tidy(&candidate, length))
                    .then_some((account, candidate.words))
            })
        })
    }

    /// One candidate in 97 has the right check digits by chance, be it `Rotterdam +31 10 555 …` or a row
    /// of amounts. So an IBAN without its caption must start as one does, or be made like one.
    fn is_tidy(&self, candidate: &Candidate, length: usize) -> bool {
        let (passage, start) = (self.passage, candidate.words[0]);
        let first = passage.word(start);
        if first.len() == HEAD && digits(first).len() == 2 {
            return true;
        }
        let is_piece = |&at: &usize| passage.has_digit(at) || passage.word(at).len() <= GROUP;
        let cuts_a_number = candidate.words.len() > 1
            && candidate.text[length..].starts_with(|c: char| c.is_ascii_digit());
        let is_figure = |&at: &usize| {
            let gap = passage.before(at);
            gap.contains(['+', '%', '€', '('])
                || (matches!(gap, "." | ",") && passage.word(at).len() == 2)
        };
        candidate.words.iter().all(is_piece)
            && !cuts_a_number
            && !candidate.words[1..].iter().any(is_figure)
            && !candidate.words.iter().any(|&at| self.starts_date(at))
            && !self.is_number_sign(start)
    }

    /// As `24/12/2026` or `2026-12-24` does, in the cell beside an invoice's number.
    fn starts_date(&self, at: usize) -> bool {
        let [first, middle, last] = [at, at + 1, at + 2].map(|at| self.passage.word(at));
        let is_year = |word: &str| word.len() == 4 && word.starts_with("20");
        let is_short = |word: &str| (1..=2).contains(&word.len());
        is_short(middle)
            && ((is_short(first) && is_year(last)) || (is_year(first) && is_short(last)))
            && matches!(self.passage.after(at), "/" | "-" | ".")
            && self.passage.after(at + 1) == self.passage.after(at)
    }

    /// The `No` of "Invoice No 2026…" is not Norway.
    fn is_number_sign(&self, at: usize) -> bool {
        self.passage.word(at) == "no" && !self.terms.within(leading_to(at, 1)).is_empty()
    }

    fn is_named(&self, start: usize) -> bool {
        self.terms.meaning(Caption::Iban, leading_to(start, 1)).any(|it| it.words.end == start)
    }

    /// The length of an IBAN that begins here, if a country's code does.
    fn length_announced(&self, start: usize, first: &str) -> Option<usize> {
        let is_lettered = first.starts_with(|c: char| c.is_ascii_lowercase());
        let has_digits = || (start..start + HEAD).any(|at| self.passage.has_digit(at));
        if !is_lettered || !has_digits() {
            return None;
        }
        let mut head = first
            .bytes()
            .chain((start + 1..start + HEAD).flat_map(|at| self.passage.word(at).bytes()));
        let country = [head.next()?, head.next()?];
        let check = char::from(head.next()?);
        (first.len() <= 2 || as_digit(check).is_ascii_digit()).then(|| length_in(&country))?
    }

    fn candidate(&self, start: usize, first: &str, route: Route, length: usize) -> Candidate {
        let mut candidate =
            Candidate { text: first.chars().take(LONGEST + 1).collect(), words: vec![start] };
        let mut at = start;
        while candidate.text.len() < length {
            let Some(next) = route.next(self.passage, at).filter(|&at| self.is_free(at)) else {
                break;
            };
            candidate.text.extend(self.passage.word(next).chars().take(LONGEST + 1));
            candidate.words.push(next);
            at = next;
        }
        candidate
    }

    /// Poles write an IBAN without its `PL`.
    fn polish_number(&self, start: usize) -> Option<(Account, Vec<usize>)> {
        let first = self.passage.word(start);
        let is_grouped = first.len() == 2 && self.passage.word(start + 1).len() == GROUP;
        if !self.passage.is_number(start) || !(is_grouped || first.len() == POLISH_DIGITS) {
            return None;
        }
        let candidate = self.candidate(start, first, Route::ReadingOrder, POLISH_DIGITS);
        let in_fours = candidate.words[1..].iter().all(|&at| self.passage.word(at).len() == GROUP);
        let is_announced = is_grouped || self.is_captioned(start);
        let account = Account::iban(&format!("pl{}", candidate.text))?;
        (in_fours && is_announced && account.checks_out()).then_some((account, candidate.words))
    }

    /// An IBAN with wrong check digits, known by its caption or else by its exact length.
    fn unsound_iban(&self, start: usize) -> Option<(Account, Vec<usize>)> {
        let first = self.passage.word(start);
        let country =
            first.get(..2).filter(|it| it.bytes().all(|byte| byte.is_ascii_lowercase()))?;
        // Two letters alone are more often a word, as in "cuenta de 2100…".
        let is_word = first.len() == 2 && !self.is_named(start);
        if is_word || !self.passage.has_digit(start + usize::from(first.len() == 2)) {
            return None;
        }
        let length = length_in(country.as_bytes());
        let is_captioned = self.is_captioned(start);
        if !is_captioned && self.terms.has(&[Caption::Unrelated], leading_to(start, 2)) {
            return None;
        }
        let of_full_length = length.and_then(|length| {
            let mut candidates =
                Route::ALL.into_iter().map(|route| self.candidate(start, first, route, length));
            candidates.find(|candidate| {
                candidate.text.len() == length && self.is_grouped(candidate, is_captioned)
            })
        });

        let candidate = match of_full_length {
            Some(candidate) => candidate,
            None if is_captioned && (length.is_some() || self.is_named(start)) => {
                self.groups_in_line(start)
            }
            None => return None,
        };
        // `RF…` is a payment reference, and `…ZZZ…` a creditor's id.
        let is_other = country == "rf" || candidate.text.get(HEAD..HEAD + 3) == Some("zzz");
        let fits = (SHORTEST..=LONGEST).contains(&candidate.text.len())
            && digits(&candidate.text).len() >= FEWEST_DIGITS;
        let is_masked = candidate.text.contains("xxx");
        (fits && !is_other && !is_masked)
            .then_some((Account::iban(&candidate.text)?, candidate.words))
    }

    pub(super) fn is_captioned(&self, start: usize) -> bool {
        use Caption::{Bank, BankNumber, Iban, Number, Unrelated, Yours};
        let before = self.terms.within(leading_to(start, CAPTION_REACH)).iter().rev();
        let mut captions = before.filter(|term| {
            matches!(term.meaning, Iban | Number | BankNumber | Bank | Yours | Unrelated)
        });
        captions.next().is_some_and(|term| term.meaning != Unrelated)
    }

    /// Whether the words are an account's groups, and not a row of figures that has its length.
    fn is_grouped(&self, candidate: &Candidate, is_captioned: bool) -> bool {
        let Some((_, inner)) = candidate.words.split_last() else { return false };
        let is_in_fours = |&at: &usize| self.passage.word(at).len().is_multiple_of(GROUP);
        candidate
            .words
            .iter()
            .enumerate()
            .all(|(index, &at)| self.is_group(&candidate.words[..index], at))
            && inner.iter().all(|&at| self.runs_on(at))
            && (is_captioned || inner.iter().all(is_in_fours))
    }

    fn groups_in_line(&self, start: usize) -> Candidate {
        let mut words = vec![start];
        for at in (start + 1..self.passage.line(start).end).take(LONGEST) {
            if !self.runs_on(at - 1) || !self.is_group(&words, at) {
                break;
            }
            words.push(at);
        }
        Candidate { text: self.passage.joined(words.iter().copied()), words }
    }

    /// Only the country and the bank's code, which follows the check digits, are without digits.
    fn is_group(&self, earlier: &[usize], at: usize) -> bool {
        let offset: usize = earlier.iter().map(|&at| self.passage.word(at).len()).sum();
        self.passage.has_digit(at) || (offset <= HEAD && self.passage.word(at).len() <= GROUP)
    }

    fn runs_on(&self, at: usize) -> bool {
        let gap = self.passage.after(at);
        matches!(gap, "-" | ".") || gap.trim().is_empty()
    }
}

fn length_in(country: &[u8]) -> Option<usize> {
    let (entries, _) = LENGTHS.as_bytes().as_chunks::<5>();
    let index = entries.binary_search_by(|entry| entry[..2].cmp(country)).ok()?;
    str::from_utf8(&entries[index][2..4]).ok()?.parse().ok()
}

/// The IBAN as written, or with letters and digits swapped where only the other kind can stand.
/// No digit ever becomes another digit, so one account is never repaired into a different one.
fn proven(written: &str) -> Option<Account> {
    let bank_end = if LETTERED.contains(&written.get(..2)?) { HEAD + GROUP } else { HEAD };
    let repaired = |end: usize| -> String {
        let repair = |(index, c)| match index {
            _ if index < 2 || index >= end => c,
            _ if (HEAD..bank_end).contains(&index) => as_letter(c),
            _ => as_digit(c),
        };
        written.chars().enumerate().map(repair).collect()
    };
    // Prose has few digits, and must not be repaired into an account by chance.
    let may_repair = digits(written).len() >= FEWEST_DIGITS;
    let ends = [0, bank_end, written.len()].into_iter().filter(|&end| end == 0 || may_repair);
    ends.filter_map(|end| Account::iban(&repaired(end))).find(Account::checks_out)
}

pub(in crate::accounts) fn as_digit(c: char) -> char {
    LOOK_ALIKES.iter().find(|(letter, _)| *letter == c).map_or(c, |(_, digit)| *digit)
}

fn as_letter(c: char) -> char {
    LOOK_ALIKES.iter().find(|(_, digit)| *digit == c).map_or(c, |(letter, _)| *letter)
}
