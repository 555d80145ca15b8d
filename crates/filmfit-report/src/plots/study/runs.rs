//! Each run, as measured and as the featured network predicts it.

use super::{Set, add_runs};
use crate::figure::{
    Axis, Figure, INK, Key, Mark, Panel, Pattern, Plot, Style, Symbol, round_step,
};
use crate::plots::{PAIR_HEIGHT, file_stem};
use filmfit::numbers::{counted, range};
use filmfit::study::ResponseStudy;
use filmfit::table::Frame;

pub fn runs(study: &ResponseStudy, response: usize) -> Figure {
    let panels = Set::with_runs(study)
        .into_iter()
        .map(|set| panel(study, set));
    let legend = vec![
        Key::new("measured", measured_style(), Symbol::Marker),
        Key::new("predicted", predicted_style(), Symbol::Marker),
    ];
    let name = file_stem("runs", response, &study.quantity);
    Plot::new(panels.collect(), legend)
        .with_panel_height(PAIR_HEIGHT)
        .into_figure(name, caption(study), numbers(study))
}

fn measured_style() -> Style {
    Style::plain(INK).hollow()
}

fn predicted_style() -> Style {
    Style::series(1).with_pattern(Pattern::Diamond)
}

/// One set's runs, on axes that hold those of both sets.
fn panel(study: &ResponseStudy, set: Set) -> Panel {
    let mut error_bars = Vec::new();
    let mut measured = Vec::new();
    let mut predicted = Vec::new();
    for (run, prediction) in set.predictions(study, &study.featured().result) {
        let x = f64::from(run.row);
        if let Some(error) = run.error {
            error_bars.push([(x, run.measured - error), (x, run.measured + error)]);
        }
        measured.push((x, run.measured));
        predicted.push((x, prediction));
    }
    let marks = vec![
        Mark::Segments(error_bars, Style::plain(INK)),
        Mark::Points(measured, measured_style()),
        Mark::Points(predicted, predicted_style().faint(0.85)),
    ];
    let title = match set {
        Set::Training => "Training runs",
        Set::Validation => "Validation runs",
    };
    Panel::new(row_axis(study), response_axis(study), marks).with_title(title.to_owned())
}

/// Its ticks are whole numbers.
fn row_axis(study: &ResponseStudy) -> Axis {
    let (first, last) = range(study.runs.iter().map(|run| f64::from(run.row)));
    let margin = (0.03 * (last - first)).max(0.7);
    let step = round_step((last - first) / 10.0).max(1.0);
    Axis::stepped("Row of the table", first - margin..last + margin, step)
}

fn response_axis(study: &ResponseStudy) -> Axis {
    let predicted = study.featured().result.predicted.iter().copied();
    let bar_ends = study.runs.iter().flat_map(|run| {
        let error = run.error.unwrap_or(0.0);
        [run.measured - error, run.measured + error]
    });
    Axis::around(study.quantity.label(), predicted.chain(bar_ends))
}

fn caption(study: &ResponseStudy) -> String {
    let mut caption = format!(
        "{} of each run, as measured and as the network with {} predicts it.",
        study.quantity.bare(),
        counted(study.featured().widths.len(), "hidden layer")
    );
    if study.runs.iter().any(|run| run.error.is_some()) {
        caption += " Bars are the stated errors of measurement.";
    }
    caption
}

fn numbers(study: &ResponseStudy) -> Frame {
    let errors = study.runs.iter().map(|run| run.error.unwrap_or(f64::NAN));
    let predicted = study.featured().result.predicted.iter().copied();
    let mut numbers = Frame::default();
    add_runs(&mut numbers, study);
    numbers
        .numbers(study.quantity.qualified("error"), errors)
        .numbers(study.quantity.qualified("predicted"), predicted);
    numbers
}
