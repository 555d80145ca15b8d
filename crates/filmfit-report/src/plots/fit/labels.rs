//! How well the labels of held-out runs were predicted.

use super::what_it_saw;
use crate::figure::{Anchor, Axis, Figure, INK, Key, Mark, Panel, Plot, Style, Symbol};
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

/// Two labels are shown by the chances that they were given, and more by counts.
pub fn held_out(fitted: Fitted, labels: &[String], validation: &Validation) -> Figure {
    let quantity = &fitted.findings.quantity;
    let name = quantity.bare();
    let runs = &validation.held_out;
    let saw = what_it_saw(validation);
    let (plot, caption) = if labels.len() > 2 {
        let caption = format!(
            "The number of runs with each measured {name}, by the label that was likeliest to a model that {saw}."
        );
        (counts(name, labels, runs), caption)
    } else {
        let caption = format!(
            "The chance of {name} = {} for each run, from a model that {saw}. \
             The runs of each measured label are spread vertically.",
            labels[0]
        );
        (chances(name, labels, runs), caption)
    };
    let stem = file_stem("held-out", fitted.at, quantity);
    plot.with_panel_height((130 * labels.len() as i32).max(800))
        .into_figure(stem, caption, numbers(fitted, labels, runs))
}

/// A row of runs for each measured label, along the chance that the first label was given.
fn chances(name: &str, labels: &[String], runs: &[HeldOut]) -> Plot {
    let x = Axis::of_chance(chance_title(name, &labels[0]));
    let y = Axis::categorical(format!("Measured {name}"), labels).reversed();
    // Runs with like chances follow one another, and so stand well apart.
    let by_chance = |a: &&HeldOut, b: &&HeldOut| {
        (a.measured.total_cmp(&b.measured)).then(a.value.total_cmp(&b.value))
    };
    let runs = runs.iter().sorted_by(by_chance).collect_vec();
    let place = |at: usize| {
        let offset = (at as f64 * GOLDEN).fract() - 0.5;
        (100.0 * runs[at].value, runs[at].measured + SPREAD * offset)
    };
    let mut marks = vec![guide((50.0, y.start), (50.0, y.end))];
    let mut legend = Vec::new();
    for (words, right) in [("likeliest label right", true), ("wrong", false)] {
        let points = runs
            .iter()
            .positions(|run| is_right(run) == right)
            .map(place)
            .collect_vec();
        if !points.is_empty() {
            marks.push(Mark::Points(points, style(right)));
            legend.push(Key::new(words, style(right), Symbol::Marker));
        }
    }
    Plot::new(vec![Panel::new(x, y, marks)], legend)
}

/// The confusion matrix. Its columns have the rows' numbers, since labels would not fit side by side.
fn counts(name: &str, labels: &[String], runs: &[HeldOut]) -> Plot {
    let numbered = labels
        .iter()
        .zip(1..)
        .map(|(label, number)| format!("({number}) {label}"));
    let y = Axis::categorical(format!("Measured {name}"), numbered).reversed();
    let x = Axis::categorical(
        "Likeliest label",
        (1..=labels.len()).map(|number| format!("({number})")),
    );
    let cells = runs
        .iter()
        .filter_map(|run| Some((run.measured as usize, run.label?)))
        .counts();
    let mut marks = Vec::new();
    for ((measured, likeliest), count) in cells.into_iter().sorted() {
        let alike = runs.iter().filter(|run| run.measured as usize == measured);
        let share = count as f64 / alike.count() as f64;
        let shade = style(measured == likeliest).faint(0.1 + 0.45 * share);
        let (column, row) = (likeliest as f64, measured as f64);
        marks.push(Mark::rectangle(
            column - 0.5..column + 0.5,
            row - 0.5..row + 0.5,
            shade,
        ));
        marks.push(Mark::text(
            (column, row),
            count.to_string(),
            Anchor::Centre,
            INK,
        ));
    }
    Plot::new(vec![Panel::new(x, y, marks)], Vec::new())
}

fn style(is_right: bool) -> Style {
    Style::series(usize::from(!is_right))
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
