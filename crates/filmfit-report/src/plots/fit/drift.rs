//! A drift: the runs in their order, with the effects of their recipes taken out.

use crate::figure::{Axis, Figure, INK, Key, Mark, Panel, Plot, Style, Symbol};
use crate::plots::standing::{Standing, describe_suspects};
use crate::plots::{axis_title, file_stem, guide};
use filmfit::dataset::{Order, Quantity};
use filmfit::fit::Drift;
use filmfit::numbers::range;
use filmfit::table::{Frame, without_unit};
use filmfit::{DEFAULT_LEVEL, Model, Result};
use itertools::Itertools;

/// A measured run.
struct Run {
    row: u32,
    measured: f64,
    /// What its recipe is predicted to give in the next run.
    next: f64,
    /// What an average recipe would have given at its time, had the drift been steady.
    level: f64,
    standing: Standing,
}

/// How a value is compared with that of the first run.
#[derive(Clone, Copy, PartialEq)]
enum Measure {
    Difference,
    Percent,
}

impl Measure {
    /// Per cent, where the drift looks more like a share of each value than an amount.
    fn choose(runs: &[Run], drift: &Drift) -> Self {
        let exact = runs.iter().filter(|run| run.standing == Standing::Measured);
        let misfit = |steady: &dyn Fn(&Run) -> f64| -> f64 {
            exact
                .clone()
                .map(|run| (run.measured - steady(run)).abs())
                .sum()
        };
        let is_positive =
            drift.first.min(drift.last) > 0.0 && runs.iter().all(|run| run.next > 0.0);
        let as_share = misfit(&|run| run.next * run.level / drift.last);
        let as_amount = misfit(&|run| run.next + run.level - drift.last);
        if is_positive && as_share < as_amount {
            Self::Percent
        } else {
            Self::Difference
        }
    }

    /// How far `value` is from what its recipe gave at first. `next` is what it will give in the next run.
    fn since_first(self, value: f64, next: f64, drift: &Drift) -> f64 {
        match self {
            Self::Difference => value - (next + drift.first - drift.last),
            Self::Percent => 100.0 * (value / (next * drift.first / drift.last) - 1.0),
        }
    }

    fn quantity(self, response: &Quantity) -> Quantity {
        match self {
            Self::Difference => response.clone(),
            Self::Percent => Quantity {
                name: response.bare().to_owned(),
                unit: Some("%".to_owned()),
            },
        }
    }
}

/// `None` unless the response drifts.
pub fn drift(model: &Model, response: usize) -> Result<Option<Figure>> {
    let findings = &model.findings()[response];
    let order = model.data().circumstances.order.as_ref();
    let Some((drift, order)) = findings.discoveries.drift.as_ref().zip(order) else {
        return Ok(None);
    };
    let runs = runs(model, response, order, drift)?;
    let measure = Measure::choose(&runs, drift);
    let quantity = measure.quantity(&findings.quantity);
    let places = (1..=runs.len()).map(|place| place as f64).collect_vec();
    let heights = runs
        .iter()
        .map(|run| measure.since_first(run.measured, run.next, drift))
        .collect_vec();
    let line = runs
        .iter()
        .map(|run| measure.since_first(run.level, drift.last, drift))
        .collect_vec();

    let order_name = without_unit(&order.name);
    let x = Axis::around(format!("Run, in order of {order_name}"), places.clone());
    let trusted = runs
        .iter()
        .positions(|run| run.standing != Standing::Suspect);
    let shown = trusted.flat_map(|at| [heights[at], line[at]]);
    let y = Axis::around(axis_title("Drift of", &quantity), shown);
    let mut marks = vec![
        guide((x.start, 0.0), (x.end, 0.0)),
        Mark::Line(
            places.iter().copied().zip(line.clone()).collect(),
            Style::plain(INK),
        ),
    ];
    let mut legend = vec![Key::new("net change", Style::plain(INK), Symbol::Line)];
    for standing in Standing::among(runs.iter().map(|run| run.standing)) {
        let alike = runs.iter().positions(|run| run.standing == standing);
        let points = alike.map(|at| (places[at], heights[at]));
        marks.push(Mark::Points(
            points.collect(),
            standing.style(Style::series(0)),
        ));
        legend.push(standing.key(Style::series(0)));
    }

    let caption = format!(
        "Drift of {} along {order_name}: how far each measurement lies{} from what its recipe \
         would have given in the first run. The line is the model's net change, spread evenly over time.{}",
        quantity.bare(),
        if measure == Measure::Percent {
            ", in per cent,"
        } else {
            ""
        },
        describe_suspects(findings)
    );
    let mut numbers = Frame::default();
    numbers
        .numbers("place in order", places)
        .numbers("row", runs.iter().map(|run| f64::from(run.row)))
        .numbers(quantity.qualified("drift"), heights)
        .numbers(quantity.qualified("net change"), line);
    Standing::add_column(&mut numbers, runs.iter().map(|run| run.standing));
    let name = file_stem("drift", response, &findings.quantity);
    let plot = Plot::new(vec![Panel::new(x, y, marks)], legend);
    Ok(Some(plot.into_figure(name, caption, numbers)))
}

/// In order of time.
fn runs(model: &Model, response: usize, order: &Order, drift: &Drift) -> Result<Vec<Run>> {
    let data = model.data();
    let values = &data.responses[response];
    let suspects = &model.findings()[response].discoveries.suspects;
    let [next, ..] = model.predict_response(response, &data.recipes, DEFAULT_LEVEL)?;
    let measured = (0..data.rows.len()).filter_map(|at| Some((at, values.value(at)?)));
    let (first, last) = range(measured.clone().map(|(at, _)| order.times[at]));
    let run = |(at, measured): (usize, f64)| {
        let row = data.rows[at];
        let elapsed = (order.times[at] - first) / (last - first);
        let is_suspect = suspects.iter().any(|suspect| suspect.row == row);
        Run {
            row,
            measured,
            next: next[at],
            level: drift.first + elapsed * (drift.last - drift.first),
            standing: Standing::of(values.observation(at).side(), is_suspect),
        }
    };
    let in_order = measured.sorted_by(|a, b| order.times[a.0].total_cmp(&order.times[b.0]));
    Ok(in_order.map(run).collect())
}
