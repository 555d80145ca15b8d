//! How well held-out runs were predicted: against the measurements, and as residuals.

use super::what_it_saw;
use crate::figure::{Axis, Figure, Key, Mark, Panel, Plot, Point, Style, Symbol};
use crate::plots::standing::{Standing, describe_suspects};
use crate::plots::{PAIR_HEIGHT, axis_title, file_stem, guide, parity_panel};
use filmfit::dataset::{Quantity, Side};
use filmfit::fit::Findings;
use filmfit::numbers::range;
use filmfit::table::Frame;
use filmfit::validate::{HeldOut, Validation};

/// More intervals than this hide one another, so an even choice of them is drawn.
const MOST_BARS: usize = 100;

/// Held-out predictions with their intervals, against the measurements.
pub fn held_out(findings: &Findings, validation: &Validation, response: usize) -> Figure {
    let quantity = &findings.quantity;
    let runs = &validation.held_out;
    let series = Series::split(
        runs,
        |run| !run.is_inside(),
        "inside its interval",
        "outside",
    );
    let trusted = runs.iter().filter(|run| !run.is_suspect);
    let with_bars = trusted.clone().step_by(runs.len().div_ceil(MOST_BARS));

    let bar = |run: &HeldOut| [(run.measured, run.lower), (run.measured, run.upper)];
    let bar_style = Style::series(0).faint(if runs.len() > 40 { 0.25 } else { 0.6 });
    let mut marks = vec![Mark::Segments(
        with_bars.clone().map(bar).collect(),
        bar_style,
    )];
    for series in &series {
        marks.push(series.points(|run| (run.measured, run.value)));
    }

    // A few very wide intervals run off the axes, and do not shrink the rest.
    let (low, high) = range(
        trusted
            .map(|run| run.measured)
            .chain(runs.iter().map(|run| run.value)),
    );
    let beyond = 0.2 * (high - low);
    let bar_ends = with_bars
        .flat_map(|run| [run.lower, run.upper])
        .map(|end| end.clamp(low - beyond, high + beyond));
    let panel = parity_panel(quantity, bar_ends.chain([low, high]), marks);

    let choice = match runs.len() {
        0..=MOST_BARS => "",
        _ => ", drawn for an even choice of runs",
    };
    let caption = format!(
        "{} of each run, predicted by a model that {}. Bars are 90 % intervals{choice}.{}",
        quantity.bare(),
        what_it_saw(validation),
        describe_suspects(findings)
    );
    let name = file_stem("held-out", response, quantity);
    let plot = Plot::new(vec![panel], series.iter().map(Series::key).collect());
    plot.into_figure(name, caption, numbers(quantity, runs))
}

/// Held-out errors against the prediction, and against the row, where drift shows.
pub fn residuals(findings: &Findings, validation: &Validation, response: usize) -> Figure {
    let quantity = &findings.quantity;
    let runs = &validation.held_out;
    let series = Series::split(runs, |run| run.surprising, "run", "surprising run");
    let trusted = runs.iter().filter(|run| !run.is_suspect);
    let both_signs = trusted.flat_map(|run| [residual(run), -residual(run)]);
    let y = Axis::around(axis_title("Residual", quantity), both_signs);
    let panel = |title: String, x_of: fn(&HeldOut) -> f64| {
        let x = Axis::around(title, runs.iter().map(x_of));
        let mut marks = vec![guide((x.start, 0.0), (x.end, 0.0))];
        for series in &series {
            marks.push(series.points(|run| (x_of(run), residual(run))));
        }
        Panel::new(x, y.clone(), marks)
    };
    let panels = vec![
        panel(axis_title("Predicted", quantity), |run| run.value),
        panel("Row of the table".to_owned(), |run| f64::from(run.row)),
    ];
    let limits = match runs.iter().all(|run| run.side == Side::Exact) {
        true => "",
        false => " A triangle stands at its limit, and points to where the residual lies.",
    };
    let caption = format!(
        "Measured less predicted {} of held-out runs. A slope or step along the rows may be drift.{limits}{}",
        quantity.bare(),
        describe_suspects(findings)
    );
    let name = file_stem("residuals", response, quantity);
    Plot::new(panels, series.iter().map(Series::key).collect())
        .with_panel_height(PAIR_HEIGHT)
        .into_figure(name, caption, numbers(quantity, runs))
}

fn standing(run: &HeldOut) -> Standing {
    Standing::of(run.side, run.is_suspect)
}

fn residual(run: &HeldOut) -> f64 {
    run.measured - run.value
}

/// Runs that are drawn alike.
struct Series<'a> {
    label: &'static str,
    runs: Vec<&'a HeldOut>,
    style: Style,
}

impl<'a> Series<'a> {
    /// The ordinary runs, the flagged ones, limits and suspects. A series without runs is left out.
    fn split(
        runs: &'a [HeldOut],
        is_flagged: fn(&HeldOut) -> bool,
        ordinary_label: &'static str,
        flagged_label: &'static str,
    ) -> Vec<Self> {
        let opacity = if runs.len() > 80 { 0.7 } else { 1.0 };
        let standing_as = |wanted| runs.iter().filter(move |run| standing(run) == wanted);
        let (flagged, ordinary) = standing_as(Standing::Measured).partition(|run| is_flagged(run));
        let mut series = vec![
            Self {
                label: ordinary_label,
                runs: ordinary,
                style: Style::series(0).faint(opacity),
            },
            Self {
                label: flagged_label,
                runs: flagged,
                style: Style::series(1).faint(opacity),
            },
        ];
        for special in [
            Standing::BelowLimit,
            Standing::AboveLimit,
            Standing::Suspect,
        ] {
            series.push(Self {
                label: special.name(),
                runs: standing_as(special).collect(),
                style: special.style(Style::series(0)),
            });
        }
        series.retain(|series| !series.runs.is_empty());
        series
    }

    fn points(&self, place: impl Fn(&HeldOut) -> Point) -> Mark {
        Mark::Points(self.runs.iter().copied().map(place).collect(), self.style)
    }

    fn key(&self) -> Key {
        Key::new(self.label, self.style, Symbol::Marker)
    }
}

fn numbers(quantity: &Quantity, runs: &[HeldOut]) -> Frame {
    let column = |value: fn(&HeldOut) -> f64| runs.iter().map(value);
    let mut numbers = Frame::default();
    numbers
        .numbers("row", column(|run| f64::from(run.row)))
        .numbers(quantity.qualified("measured"), column(|run| run.measured))
        .numbers(quantity.qualified("predicted"), column(|run| run.value))
        .numbers(quantity.qualified("lower"), column(|run| run.lower))
        .numbers(quantity.qualified("upper"), column(|run| run.upper))
        .numbers(quantity.qualified("residual"), column(residual));
    Standing::add_column(&mut numbers, runs.iter().map(standing));
    numbers
}
