//! The names that an imitator is likeliest to register.

use alloc::collections::BTreeSet;

use super::{
    Host,
    distance::{SWAPS, TWIN},
};
use crate::prelude::*;

/// What one sweep asks about.
const SWEPT: usize = 50;
const SUFFIXES: [&str; 6] = ["com", "co", "net", "org", "biz", "info"];
const ADDED_WORDS: [&str; 6] = ["-billing", "-invoices", "-pay", "-group", "inc", "ltd"];

/// The registrable names that an imitator of this domain is likeliest to choose, likeliest first.
pub fn likeliest_imitations(domain: &str) -> Vec<String> {
    let Some(official) = Host::parse(domain) else { return Vec::new() };
    let (name, suffix) = (official.name(), official.suffix());
    let under_suffix = |names: Vec<String>| -> Vec<String> {
        names.into_iter().map(|name| format!("{name}.{suffix}")).collect()
    };
    let flattened = format!("{name}-{}.com", suffix.replace('.', "-"));
    let kinds = [
        under_suffix(twins(&name)),
        SUFFIXES.iter().map(|other| format!("{name}.{other}")).chain([flattened]).collect(),
        under_suffix(vec![name.replace('-', ""), format!("{name}s")]),
        under_suffix(ADDED_WORDS.iter().map(|word| format!("{name}{word}")).collect()),
        under_suffix(slips(&name)),
    ];
    let mut seen = BTreeSet::from([official.registrable().to_owned()]);
    let hosts = kinds.iter().flatten().filter_map(|written| Host::parse(written));
    let names = hosts.filter(can_be_registered).map(|host| host.as_str().to_owned());
    names.filter(|name| seen.insert(name.clone())).take(SWEPT).collect()
}

fn can_be_registered(host: &Host) -> bool {
    let label = host.as_str().split('.').next().unwrap_or_default();
    host.as_str() == host.registrable() && label.trim_matches('-') == label
}

fn twins(name: &str) -> Vec<String> {
    let swaps = SWAPS.iter().filter(|(.., cost)| *cost == TWIN);
    let both_ways = swaps.flat_map(|&(one, other, _)| [(one, other), (other, one)]);
    let swapped = both_ways.flat_map(|(from, to)| {
        let places = name.match_indices(from);
        places.map(move |(at, _)| format!("{}{to}{}", &name[..at], &name[at + from.len()..]))
    });
    swapped.collect()
}

/// A letter dropped, doubled or changed over with the next, from the middle of the name outwards:
/// readers check its ends.
fn slips(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.chars().collect();
    let mut places: Vec<_> = (0..letters.len()).collect();
    places.sort_by_key(|at| at.abs_diff(letters.len() / 2));
    let at_place = |at: usize| {
        let [mut dropped, mut doubled, mut swapped] = [(); 3].map(|()| letters.clone());
        dropped.remove(at);
        doubled.insert(at, letters[at]);
        swapped.swap(at, (at + 1).min(letters.len() - 1));
        [dropped, doubled, swapped].map(String::from_iter)
    };
    places.into_iter().flat_map(at_place).collect()
}
