//! How far one name is from another to a hurried reader.

use crate::prelude::*;

/// A swap that few would notice even side by side, such as `rn` for `m`.
pub(super) const TWIN: u8 = 1;
/// A swap that passes in small type, such as `c` for `e`.
pub(super) const SIMILAR: u8 = 5;
/// A doubled letter, or two that change places.
pub(super) const SLIP: u8 = 8;
/// Any other letter added, dropped or replaced.
pub(super) const TYPO: u8 = 10;

/// Each swap counts in both directions.
pub(super) const SWAPS: &[(&str, &str, u8)] = &[
    ("m", "rn", TWIN),
    ("l", "1", TWIN),
    ("l", "i", TWIN),
    ("i", "1", TWIN),
    ("o", "0", TWIN),
    ("w", "vv", TWIN),
    ("d", "cl", TWIN),
    ("m", "nn", SIMILAR),
    ("m", "n", SIMILAR),
    ("n", "r", SIMILAR),
    ("g", "q", SIMILAR),
    ("u", "v", SIMILAR),
    ("c", "e", SIMILAR),
    ("b", "d", SIMILAR),
    ("b", "lb", SIMILAR),
    ("d", "dl", SIMILAR),
    ("h", "lh", SIMILAR),
    ("k", "lc", SIMILAR),
    ("e", "3", SIMILAR),
    ("a", "4", SIMILAR),
    ("s", "5", SIMILAR),
    ("g", "9", SIMILAR),
    ("3", "8", SIMILAR),
    ("6", "9", SIMILAR),
    ("s", "ses", TYPO),
    ("x", "xes", TYPO),
    ("z", "zes", TYPO),
];

/// Names that differ by more letters than this are not worth aligning.
const WIDEST_GAP: usize = 6;
/// The longest label that DNS allows, with room for letters that are read as two.
const LONGEST: usize = 80;

/// The cheapest way to turn one name into the other, if they are at all comparable.
pub(super) fn distance(one: &str, other: &str) -> Option<u8> {
    let (one, other): (Vec<char>, Vec<char>) = (one.chars().collect(), other.chars().collect());
    if one.len().abs_diff(other.len()) > WIDEST_GAP || one.len() > LONGEST {
        return None;
    }
    if letters_missing(&one, &other) > WIDEST_GAP {
        return None;
    }
    let mut costs = vec![vec![u8::MAX; other.len() + 1]; one.len() + 1];
    costs[0][0] = 0;
    for i in 0..=one.len() {
        for j in i.saturating_sub(WIDEST_GAP)..=other.len().min(i + WIDEST_GAP) {
            last_steps(&one[..i], &other[..j], |(back_i, back_j), cost| {
                costs[i][j] = costs[i][j].min(costs[i - back_i][j - back_j].saturating_add(cost));
            });
        }
    }
    Some(costs[one.len()][other.len()])
}

/// How many letters of one name the other lacks. Cheap, and enough to tell most names apart.
fn letters_missing(one: &[char], other: &[char]) -> usize {
    let mut rest = other.to_vec();
    let mut take =
        |letter: &char| rest.iter().position(|it| it == letter).map(|at| rest.swap_remove(at));
    one.iter().filter(|letter| take(letter).is_none()).count()
}

/// Offers each edit that could end both names: how many letters of each it takes, and its cost.
fn last_steps(one: &[char], other: &[char], mut offer: impl FnMut((usize, usize), u8)) {
    for (name, taken) in [(one, (1, 0)), (other, (0, 1))] {
        match name {
            [.., before, last] if before == last => offer(taken, SLIP),
            [.., _] => offer(taken, TYPO),
            [] => {}
        }
    }
    let (Some(last), Some(other_last)) = (one.last(), other.last()) else { return };
    offer((1, 1), if last == other_last { 0 } else { TYPO });
    if matches!((one, other), ([.., a, b], [.., c, d]) if a == d && b == c) {
        offer((2, 2), SLIP);
    }
    // A doubled twin, as in `ll` for `11`, is one trick and not two.
    if matches!((one, other), ([.., a, b], [.., c, d]) if a == b && c == d) {
        let is_swap = |x: &str, y: &str| ends_with(one, x) && ends_with(other, y);
        for &(x, y, cost) in SWAPS.iter().filter(|(x, y, _)| x.len() + y.len() == 2) {
            if is_swap(x, y) || is_swap(y, x) {
                offer((2, 2), cost);
            }
        }
    }
    for &(x, y, cost) in SWAPS {
        for (x, y) in [(x, y), (y, x)] {
            if ends_with(one, x) && ends_with(other, y) {
                offer((x.len(), y.len()), cost);
            }
        }
    }
}

fn ends_with(name: &[char], end: &str) -> bool {
    let mut letters = name.iter().rev();
    end.bytes().rev().all(|byte| letters.next() == Some(&char::from(byte)))
}
