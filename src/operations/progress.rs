//! Shows how far a long step has got.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

const BETWEEN_LINES: Duration = Duration::from_secs(5);

/// To be told how much is done, and of how much. It draws a bar on a terminal, and anywhere else
/// prints a line now and then.
pub(super) fn of(step: &'static str) -> impl FnMut(u64, u64) {
    let style = ProgressStyle::with_template("{prefix} {wide_bar} {percent}%");
    let bar = ProgressBar::no_length().with_prefix(step).with_finish(ProgressFinish::AndClear);
    let bar = bar.with_style(style.expect("the template is well formed"));
    let mut printed = None;
    move |done, all| {
        bar.set_length(all);
        bar.set_position(done);
        let is_due =
            |(at, was): (Instant, u64)| at.elapsed() >= BETWEEN_LINES || was < all && done == all;
        if bar.is_hidden() && printed.is_none_or(is_due) {
            eprintln!("{step}: {done} of {all}");
            printed = Some((Instant::now(), done));
        }
    }
}
