//! Company names, parted from their legal form: Brindle Ltd and Brindle GmbH are two companies.

use alloc::collections::BTreeMap;

use once_cell::sync::Lazy;
use unicode_normalization::char::is_combining_mark;

use crate::{name::name_key, prelude::*};

/// Each legal form in its spellings, without spaces or stops.
const FORMS: &[&str] = &[
    "ltd limited coltd colimited companylimited companyltd",
    "llc limitedliabilitycompany ooo ооо tov",
    "jsc jointstockcompany ojsc cjsc pjsc ao oao zao pao ао оао зао пао openjointstockcompany closedjointstockcompany publicjointstockcompany",
    "plc publiclimitedcompany",
    "llp limitedliabilitypartnership",
    "lp",
    "inc incorporated",
    "corp corporation",
    "co company",
    "ptyltd ptylimited",
    "pteltd ptelimited",
    "pvtltd pvtlimited privatelimited",
    "sdnbhd",
    "fze",
    "fzco",
    "fzc",
    "fzllc",
    "dmcc",
    "gmbh gesellschaftmitbeschränkterhaftung",
    "gmbhcokg",
    "ag aktiengesellschaft",
    "kg",
    "ohg",
    "ug",
    "se",
    "sa sociétéanonyme sociedadanónima sociedadanonima",
    "sadecv",
    "sas",
    "sarl sàrl",
    "srl",
    "spa",
    "sl",
    "lda ltda",
    "bv",
    "nv",
    "ab aktiebolag",
    "as",
    "aps",
    "oy",
    "spzoo",
    "sro",
    "doo",
    "kft",
    "kk",
];
/// The forms that are also written before the name, as in OOO Romashka.
const LEADING_FORMS: [&str; 2] = ["llc", "jsc"];
const MAX_FORM_WORDS: usize = 4;
/// Many firms share a shorter name.
const MIN_DISTINCTIVE_CHARS: usize = 6;
/// Letters that transliterations of one name differ in.
const SOUND_ALIKES: [(&str, &str); 7] =
    [("kh", "h"), ("ph", "f"), ("y", "i"), ("j", "i"), ("w", "v"), ("q", "k"), ("x", "ks")];

static FORM_BY_SPELLING: Lazy<BTreeMap<&str, &str>> = Lazy::new(|| {
    let spellings = |line: &'static str| {
        line.split(' ').zip(core::iter::repeat(line.split(' ').next().unwrap_or(line)))
    };
    FORMS.iter().copied().flat_map(spellings).collect()
});

pub struct Name {
    /// Without the legal form, in lower case.
    pub words: Vec<String>,
    pub form: Option<&'static str>,
    key: String,
}

/// From least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Different,
    SoundsAlike,
    OtherForm,
    /// One of the two has no legal form, or is only a former name or a weak alias.
    Partial,
    Exact,
}

impl Name {
    pub fn new(written: &str) -> Self {
        let mut words = words(written);
        let form = take_form(&mut words);
        Self { key: name_key(&words.join(" ")), words, form }
    }

    pub fn likeness(&self, other: &Self) -> Likeness {
        match (self.form, other.form) {
            _ if self.key.is_empty() => Likeness::Different,
            _ if self.key != other.key && self.sound() == other.sound() => Likeness::SoundsAlike,
            _ if self.key != other.key => Likeness::Different,
            (ours, theirs) if ours == theirs => Likeness::Exact,
            (Some(_), Some(_)) => Likeness::OtherForm,
            _ => Likeness::Partial,
        }
    }

    pub fn is_distinctive(&self) -> bool {
        self.key.chars().count() >= MIN_DISTINCTIVE_CHARS
    }

    /// Equal for names that are at all alike.
    pub fn sound(&self) -> String {
        let respell = |key: String, (from, to): &(&str, &str)| key.replace(from, to);
        let mut letters: Vec<char> =
            SOUND_ALIKES.iter().fold(self.key.clone(), respell).chars().collect();
        letters.dedup_by(|next, last| next == last && next.is_alphabetic());
        letters.into_iter().collect()
    }

    /// How well a sentence names this company, by the legal form that follows the name in it.
    pub fn likeness_in(&self, sentence: &str) -> Likeness {
        let sentence = words(sentence);
        let likeness_at = |start: usize| {
            let rest = sentence[start..].strip_prefix(self.words.as_slice())?;
            let mut longest_first = (1..=rest.len().min(MAX_FORM_WORDS)).rev();
            Some(match (self.form, longest_first.find_map(|count| form(&rest[..count]))) {
                (Some(ours), Some(theirs)) if ours == theirs => Likeness::Exact,
                (Some(_), Some(_)) => Likeness::OtherForm,
                _ => Likeness::Partial,
            })
        };
        (0..sentence.len()).filter_map(likeness_at).max().unwrap_or(Likeness::Different)
    }
}

/// In lower case. Stops join what they stand between, as in `L.L.C.`, and "and" is left out like `&`.
pub fn words(text: &str) -> Vec<String> {
    let text = text.to_lowercase().replace('.', "");
    let words = text.split(|c: char| !c.is_alphanumeric() && !is_combining_mark(c));
    words.filter(|word| !matches!(*word, "" | "and")).map(String::from).collect()
}

fn form(words: &[String]) -> Option<&'static str> {
    FORM_BY_SPELLING.get(words.concat().as_str()).copied()
}

/// Removes the legal form from a name, and always leaves a word.
fn take_form(words: &mut Vec<String>) -> Option<&'static str> {
    let length = words.len();
    let longest_first = (1..length.min(MAX_FORM_WORDS + 1)).rev();
    let trailing = longest_first.clone().map(|count| (length - count..length, false));
    let (place, form) = trailing.chain(longest_first.map(|count| (0..count, true))).find_map(
        |(place, leads)| {
            let form = form(&words[place.clone()])
                .filter(|form| !leads || LEADING_FORMS.contains(form))?;
            Some((place, form))
        },
    )?;
    words.drain(place);
    Some(form)
}
