//! What is weighed in a sentence. Its meanings carry over between languages, and its words catch
//! what no vocabulary lists.

use crate::{
    prelude::*,
    wording::{
        Sentence,
        vocabulary::{Meaning, is_in_address},
    },
};

/// Letters. Cutting a word here does for most endings in most languages.
const STEM: usize = 5;
const GRAMMAR: [Meaning; 5] =
    [Meaning::Common, Meaning::Other, Meaning::And, Meaning::That, Meaning::At];

/// Stems in lower case, alone and with the next. Meanings in capitals, alone and in pairs.
pub(super) fn of(sentence: Sentence) -> Vec<String> {
    let passage = sentence.passage();
    let stem = |at: usize| match passage.word(at) {
        _ if is_in_address(passage, at) => "@".into(),
        _ if passage.has_digit(at) => "#".into(),
        word => word.chars().take(STEM).collect::<String>(),
    };
    let stems: Vec<_> = sentence.words.clone().map(stem).collect();
    let terms = sentence.text.terms.within(sentence.words.clone()).iter();
    let mut meanings: Vec<_> =
        terms.map(|it| it.meaning).filter(|it| !GRAMMAR.contains(it)).collect();
    meanings.sort_unstable();
    meanings.dedup();

    let mut features: Vec<_> = stems.windows(2).map(|pair| pair.join(" ")).collect();
    for (at, meaning) in meanings.iter().enumerate() {
        features.push(format!("{meaning:?}"));
        features.extend(meanings[at + 1..].iter().map(|other| format!("{meaning:?}+{other:?}")));
    }
    features.extend(stems);
    features.sort_unstable();
    features.dedup();
    features
}
