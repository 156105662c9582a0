//! A measured figure, beside the mark that it should reach.

use std::{io, io::Write};

use console::style;
use serde::Serialize;

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Mark {
    AtMost(f64),
    AtLeast(f64),
}

#[derive(Serialize)]
pub(super) struct Figure {
    name: &'static str,
    value: f64,
    /// `None` for a figure that is only reported.
    mark: Option<Mark>,
    /// The readings behind it.
    detail: String,
}

impl Figure {
    pub(super) fn new(name: &'static str, value: f64, mark: Option<Mark>, detail: String) -> Self {
        Self { name, value, mark, detail }
    }

    pub(super) fn ratio(
        name: &'static str,
        [ours, other]: [f64; 2],
        unit: &str,
        mark: Option<Mark>,
    ) -> Self {
        Self::new(name, ours / other, mark, format!("{ours:.1} against {other:.1} {unit}"))
    }
}

pub(super) fn write(out: &mut impl Write, figures: &[Figure], json: bool) -> io::Result<()> {
    if json {
        return writeln!(out, "{}", serde_json::to_string(figures)?);
    }
    for Figure { name, value, mark, detail } in figures {
        let (mark, is_met) = match mark {
            Some(Mark::AtMost(most)) => (format!("at most {most}"), value <= most),
            Some(Mark::AtLeast(least)) => (format!("at least {least}"), value >= least),
            None => (String::new(), true),
        };
        let outcome = if is_met { style("") } else { style("MISSED").red() };
        writeln!(out, "{name:54}{value:>8.2}  {mark:13}{outcome:7}{}", style(detail).dim())?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_figure_on_the_wrong_side_of_its_mark_is_missed() {
        let marks = [Some(Mark::AtMost(1.0)), Some(Mark::AtLeast(1.0)), None];
        let mut table = Vec::new();
        write(&mut table, &marks.map(|mark| Figure::ratio("", [3.0, 2.0], "ms", mark)), false)
            .unwrap();
        let table = String::from_utf8(table).unwrap();
        let missed: Vec<_> = table.lines().map(|line| line.contains("MISSED")).collect();
        assert_eq!(missed, [true, false, false]);
    }
}
