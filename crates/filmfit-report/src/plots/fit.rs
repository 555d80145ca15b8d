//! The figures of a fit's validation.

use super::{guide, list_height, name, parity, titled};
use crate::figure::{Axis, Figure, GREY, INK, Key, Mark, Panel, Plot, Style, Symbol};
use crate::text::fit::clear_effects;
use filmfit::fit::Findings;
use filmfit::numbers::range;
use filmfit::table::{Frame, without_unit};
use filmfit::validate::{HeldOut, Validation};
use itertools::Itertools;

/// More intervals than this hide one another, so an even choice of them is drawn.
const MOST_BARS: usize = 100;

type Reading = fn(&HeldOut) -> f64;

fn numbers(findings: &Findings, runs: &[HeldOut]) -> Frame {
    let columns: [(&str, Reading); 5] = [
        ("measured", |r| r.measured),
        ("predicted", |r| r.value),
        ("lower", |r| r.lower),
        ("upper", |r| r.upper),
        ("residual", |r| r.measured - r.value),
    ];
    let mut numbers = Frame::default();
    numbers.numbers("row", runs.iter().map(|run| f64::from(run.row)));
    for (word, column) in columns {
        numbers.numbers(findings.quantity.qualified(word), runs.iter().map(column));
    }
    numbers
}

/// The runs as two series, the second being those that are `marked`, and their legend.
fn split(
    runs: &[HeldOut],
    place: fn(&HeldOut) -> (f64, f64),
    marked: fn(&HeldOut) -> bool,
    names: [&str; 2],
) -> (Vec<Mark>, Vec<Key>) {
    let series = |which: usize| {
        let points = runs
            .iter()
            .filter(|run| usize::from(marked(run)) == which)
            .map(place)
            .collect_vec();
        let style = Style::series(which).faint(if runs.len() > 80 { 0.7 } else { 1.0 });
        (!points.is_empty()).then(|| {
            (
                Mark::Points(points, style),
                Key::new(names[which], style, Symbol::Marker),
            )
        })
    };
    (0..2).filter_map(series).unzip()
}

/// Held-out predictions with their intervals, against the measurements.
pub fn held_out(findings: &Findings, validation: &Validation, at: usize) -> Figure {
    let runs = &validation.held_out;
    let (points, legend) = split(
        runs,
        |run| (run.measured, run.value),
        |run| !run.is_inside(),
        ["inside its interval", "outside"],
    );
    let shown = runs.iter().step_by(runs.len().div_ceil(MOST_BARS));
    let bars = Mark::Segments(
        shown
            .clone()
            .map(|run| [(run.measured, run.lower), (run.measured, run.upper)])
            .collect(),
        Style::series(0).faint(if runs.len() > 40 { 0.25 } else { 0.6 }),
    );
    // A few very wide intervals run off the axes, and do not shrink the rest.
    let (low, high) = range(runs.iter().flat_map(|run| [run.measured, run.value]));
    let ends = shown
        .flat_map(|run| [run.lower, run.upper])
        .map(|end| end.clamp(low - 0.2 * (high - low), high + 0.2 * (high - low)));
    let panel = parity(
        &findings.quantity,
        ends.chain([low, high]),
        [bars].into_iter().chain(points).collect(),
    );
    let some = if runs.len() > MOST_BARS {
        ", drawn for an even choice of runs"
    } else {
        ""
    };
    let caption = format!(
        "{} of each run, predicted by a model that never saw its recipe. Bars are 90 % intervals{some}.",
        findings.quantity.bare()
    );
    Plot::single(panel, 0, legend).into_figure(
        name("held-out", at, &findings.quantity),
        caption,
        numbers(findings, runs),
    )
}

/// Held-out errors against the prediction, and against the row, where drift shows.
pub fn residuals(findings: &Findings, validation: &Validation, at: usize) -> Figure {
    let runs = &validation.held_out;
    let y = Axis::around(
        titled("Residual", &findings.quantity),
        runs.iter()
            .flat_map(|run| [run.measured - run.value, run.value - run.measured]),
    );
    let mut legend = Vec::new();
    let mut panel = |title: String, place: fn(&HeldOut) -> (f64, f64)| {
        let (x, (mut marks, keys)) = (
            Axis::around(title, runs.iter().map(|run| place(run).0)),
            split(runs, place, |run| run.surprising, ["run", "surprising run"]),
        );
        marks.insert(0, guide((x.ends.0, 0.0), (x.ends.1, 0.0)));
        legend = if keys.len() > 1 { keys } else { Vec::new() };
        Panel::new(x, y.clone(), marks)
    };
    let by_value = panel(titled("Predicted", &findings.quantity), |run| {
        (run.value, run.measured - run.value)
    });
    let by_row = panel("Row of the table".to_owned(), |run| {
        (f64::from(run.row), run.measured - run.value)
    });
    let caption = format!(
        "Measured less predicted {} of held-out runs. A slope or step along the rows may be drift.",
        findings.quantity.bare()
    );
    Plot {
        height: 800,
        ..Plot::grid(vec![by_value, by_row], legend)
    }
    .into_figure(
        name("residuals", at, &findings.quantity),
        caption,
        numbers(findings, runs),
    )
}

/// Each factor's effect with its uncertainty.
pub fn effects(findings: &Findings, at: usize) -> Figure {
    let (effects, clear) = (&findings.effects, clear_effects(findings));
    let styles = [
        ("clear", Style::series(0)),
        ("not clear", Style::plain(GREY).hollow()),
    ];
    let (mut marks, mut used) = (Vec::new(), Vec::new());
    for (effect, row) in effects.iter().zip((0..).map(f64::from)) {
        used.push(usize::from(!clear.contains(&effect)));
        marks.push(Mark::rectangle(
            (0.0, effect.change),
            (row - 0.3, row + 0.3),
            styles[used[used.len() - 1]].1.faint(0.75),
        ));
        marks.push(Mark::Segments(
            vec![[
                (effect.change - effect.uncertainty, row),
                (effect.change + effect.uncertainty, row),
            ]],
            Style::plain(INK),
        ));
    }
    marks.push(guide((0.0, -0.5), (0.0, effects.len() as f64 - 0.5)));
    let ends = effects.iter().flat_map(|effect| {
        [
            0.0,
            effect.change - effect.uncertainty,
            effect.change + effect.uncertainty,
        ]
    });
    let (x, y) = (
        Axis::around(titled("Change in", &findings.quantity), ends),
        Axis::labels(
            "",
            effects.iter().map(|effect| without_unit(&effect.factor)),
        ),
    );
    let mut numbers = Frame::default();
    numbers
        .texts("factor", effects.iter().map(|e| &e.factor))
        .texts("from", effects.iter().map(|e| &e.from))
        .texts("to", effects.iter().map(|e| &e.to));
    numbers
        .numbers(
            findings.quantity.qualified("change"),
            effects.iter().map(|e| e.change),
        )
        .numbers(
            findings.quantity.qualified("uncertainty"),
            effects.iter().map(|e| e.uncertainty),
        );
    let legend = used
        .into_iter()
        .sorted()
        .dedup()
        .map(|which| Key::new(styles[which].0, styles[which].1.faint(0.75), Symbol::Patch))
        .collect();
    let caption = format!(
        "The largest change of {} along each factor, averaged over measured recipes, with its 90 % interval. Filled bars are clear effects.",
        findings.quantity.bare()
    );
    Plot::single(
        Panel::new(x, y.reversed(), marks),
        list_height(effects.len()).max(300),
        legend,
    )
    .into_figure(name("effects", at, &findings.quantity), caption, numbers)
}
