//! How well the labels of held-out runs were predicted.

use super::what_it_saw;
use crate::figure::{Axis, Figure, Key, Mark, Panel, Plot, Style, Symbol};
use crate::plots::{file_stem, guide};
use crate::text::Fitted;
use crate::text::outcome::{chance_title, is_right};
use filmfit::table::Frame;
use filmfit::validate::{HeldOut, Validation};
use itertools::Itertools;

/// The share of a label's row over which its runs are spread.
const SPREAD: f64 = 0.6;
/// Its multiples, less their whole part, fill the unit evenly in any number.
const GOLDEN: f64 = 0.618_033_988_75;

/// A row of runs for each measured label, along the chance that the first label was given.
pub fn held_out(fitted: Fitted, labels: &[String], validation: &Validation) -> Figure {
    let quantity = &fitted.findings.quantity;
    let x = Axis::of_chance(chance_title(quantity.bare(), &labels[0]));
    let y = Axis::categorical(format!("Measured {}", quantity.bare()), labels).reversed();

    // Runs with like chances follow one another, and so stand well apart.
    let by_chance = |a: &&HeldOut, b: &&HeldOut| {
        (a.measured.total_cmp(&b.measured)).then(a.value.total_cmp(&b.value))
    };
    let runs = validation
        .held_out
        .iter()
        .sorted_by(by_chance)
        .collect_vec();
    let place = |at: usize| {
        let offset = (at as f64 * GOLDEN).fract() - 0.5;
        (100.0 * runs[at].value, runs[at].measured + SPREAD * offset)
    };
    let mut marks = Vec::new();
    if labels.len() == 2 {
        marks.push(guide((50.0, y.start), (50.0, y.end)));
    }
    let mut legend = Vec::new();
    for (series, (name, right)) in [("likeliest label right", true), ("wrong", false)]
        .into_iter()
        .enumerate()
    {
        let points = runs
            .iter()
            .positions(|run| is_right(run) == right)
            .map(place)
            .collect_vec();
        if !points.is_empty() {
            marks.push(Mark::Points(points, Style::series(series)));
            legend.push(Key::new(name, Style::series(series), Symbol::Marker));
        }
    }
    let caption = format!(
        "The chance of {} = {} for each run, from a model that {}. \
         The runs of each measured label are spread vertically.",
        quantity.bare(),
        labels[0],
        what_it_saw(validation)
    );
    let height = (150 * labels.len() as i32).max(800);
    let name = file_stem("held-out", fitted.at, quantity);
    Plot::new(vec![Panel::new(x, y, marks)], legend)
        .with_panel_height(height)
        .into_figure(name, caption, numbers(fitted, labels, &validation.held_out))
}

fn numbers(fitted: Fitted, labels: &[String], runs: &[HeldOut]) -> Frame {
    let header = |word: &str| fitted.findings.quantity.qualified(word);
    let likeliest = |run: &HeldOut| run.label.map_or("", |place| &labels[place]);
    let mut numbers = Frame::default();
    numbers
        .numbers("row", runs.iter().map(|run| f64::from(run.row)))
        .texts(
            header("measured"),
            runs.iter().map(|run| &labels[run.measured as usize]),
        )
        .texts(header("predicted"), runs.iter().map(likeliest))
        .numbers(
            header(&format!("chance of {} (%)", labels[0])),
            runs.iter().map(|run| 100.0 * run.value),
        );
    numbers
}
