//! A drift: the runs in their order, with the effects of their recipes taken out.

use crate::figure::{Axis, Figure, INK, Key, Mark, Panel, Plot, Style, Symbol};
use crate::plots::standing::{Standing, describe_suspects};
use crate::plots::{axis_title, file_stem, guide};
use filmfit::dataset::Order;
use filmfit::numbers::range;
use filmfit::table::{Frame, without_unit};
use filmfit::{DEFAULT_LEVEL, Model, Result};
use itertools::Itertools;

/// A measured run.
struct Run {
    row: u32,
    time: f64,
    /// Measured, less what its recipe is predicted to give in the next run.
    excess: f64,
    standing: Standing,
}

/// `None` unless the response drifts.
pub fn drift(model: &Model, response: usize) -> Result<Option<Figure>> {
    let findings = &model.findings()[response];
    let order = model.data().circumstances.order.as_ref();
    let Some((drift, order)) = findings.discoveries.drift.as_ref().zip(order) else {
        return Ok(None);
    };
    let runs = runs(model, response, order)?;
    let position = |at: usize| (at + 1) as f64;
    let (first, last) = range(runs.iter().map(|run| run.time));
    let steady = |run: &Run| (drift.first - drift.last) * (last - run.time) / (last - first);
    let line = runs
        .iter()
        .enumerate()
        .map(|(at, run)| (position(at), steady(run)));

    let order_name = without_unit(&order.name);
    let x = Axis::around(
        format!("Run, in order of {order_name}"),
        (0..runs.len()).map(position),
    );
    let trusted = runs.iter().filter(|run| run.standing != Standing::Suspect);
    let heights = trusted.flat_map(|run| [run.excess, steady(run)]);
    let y = Axis::around(axis_title("Drift of", &findings.quantity), heights);
    let mut marks = vec![
        guide((x.start, 0.0), (x.end, 0.0)),
        Mark::Line(line.collect(), Style::plain(INK)),
    ];
    let mut legend = vec![Key::new("net change", Style::plain(INK), Symbol::Line)];
    for standing in Standing::among(runs.iter().map(|run| run.standing)) {
        let alike = runs.iter().positions(|run| run.standing == standing);
        let points = alike.map(|at| (position(at), runs[at].excess));
        marks.push(Mark::Points(
            points.collect(),
            standing.style(Style::series(0)),
        ));
        legend.push(standing.key(Style::series(0)));
    }

    let caption = format!(
        "Drift of {} along {order_name}: each measurement, less what its recipe is predicted to give \
         in the next run. The line is the model's net change for an average recipe.{}",
        findings.quantity.bare(),
        describe_suspects(findings)
    );
    let mut numbers = Frame::default();
    numbers
        .numbers("place in order", (0..runs.len()).map(position))
        .numbers("row", runs.iter().map(|run| f64::from(run.row)))
        .numbers(
            findings.quantity.qualified("drift"),
            runs.iter().map(|run| run.excess),
        )
        .numbers(
            findings.quantity.qualified("net change"),
            runs.iter().map(steady),
        );
    Standing::add_column(&mut numbers, runs.iter().map(|run| run.standing));
    let name = file_stem("drift", response, &findings.quantity);
    let plot = Plot::new(vec![Panel::new(x, y, marks)], legend);
    Ok(Some(plot.into_figure(name, caption, numbers)))
}

/// In order of time.
fn runs(model: &Model, response: usize, order: &Order) -> Result<Vec<Run>> {
    let data = model.data();
    let suspects = &model.findings()[response].discoveries.suspects;
    let [next, ..] = model.predict_response(response, &data.recipes, DEFAULT_LEVEL)?;
    let run = |at: usize| {
        let observation = data.responses[response].observation(at);
        let row = data.rows[at];
        let is_suspect = suspects.iter().any(|suspect| suspect.row == row);
        Some(Run {
            row,
            time: order.times[at],
            excess: observation.value()? - next[at],
            standing: Standing::of(observation.side(), is_suspect),
        })
    };
    let runs = (0..data.rows.len()).filter_map(run);
    Ok(runs.sorted_by(|a, b| a.time.total_cmp(&b.time)).collect())
}
