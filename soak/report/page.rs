//! The report as one page that loads nothing. Plots are SVG, placed in percentages.

use askama::Template;
use countersign_domain::capability::Agent;

use super::Report;
use crate::{check::Check, memory::Memory};

/// The latency plot is logarithmic, and these are its powers of ten in milliseconds.
const DECADES: [&str; 7] = ["0.01", "0.1", "1 ms", "10", "100", "1 s", "10 s"];
const LOWEST_POWER: f32 = -2.0;
/// The memory plot ends at a multiple of this.
const MEGABYTE_STEP: f64 = 50.0;

#[derive(Template)]
#[template(path = "page.html", config = "report/askama.toml")]
struct Page<'a> {
    report: &'a Report,
}

pub(super) fn render(report: &Report) -> askama::Result<String> {
    Page { report }.render()
}

impl Page<'_> {
    fn check_lists(&self) -> Vec<(&str, &Vec<Check>)> {
        let Report { boundary, soundness, simulation, .. } = self.report;
        let lists =
            [("Boundary", boundary), ("Soundness", soundness), ("Simulation", &simulation.checks)];
        lists.into_iter().filter(|(_, checks)| !checks.is_empty()).collect()
    }

    /// The right end of the plot of the main figures, in percent.
    fn figure_scale(&self) -> f64 {
        let highest =
            self.report.accuracy.figures.iter().map(|figure| figure.rate.high).fold(1.0, f64::max);
        (highest / 5.0).ceil() * 5.0
    }

    fn along_latency(&self, milliseconds: &f32) -> f32 {
        ((milliseconds.log10() - LOWEST_POWER) / (DECADES.len() - 1) as f32 * 100.0)
            .clamp(0.0, 100.0)
    }

    fn memory_scale(&self, memory: &Memory) -> f64 {
        (memory.peak_mb / MEGABYTE_STEP).floor() * MEGABYTE_STEP + MEGABYTE_STEP
    }

    fn memory_points(&self, memory: &Memory) -> String {
        let (width, height) = (self.report.run.messages as f64, self.memory_scale(memory));
        let point = |(done, megabytes): (&u64, &f64)| {
            format!(
                "{:.1},{:.1} ",
                100.0 * *done as f64 / width,
                100.0 - 100.0 * megabytes / height
            )
        };
        memory.curve.iter().map(point).collect()
    }
}
