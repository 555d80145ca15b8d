//! The marks of one panel: predictions as one factor moves through the typical recipe, and the runs.

use super::runs::{self, Dot};
use crate::figure::{Axis, GREY, INK, Mark, Panel, Pattern, Point, Style};
use crate::plots::standing::Standing;
use crate::plots::view::{Predicted, View};
use crate::plots::{failure, guide};
use filmfit::Result;
use filmfit::numbers::spaced;
use filmfit::table::Frame;
use itertools::{Itertools, chain, izip};
use std::ops::Range;

const CURVE_POINTS: usize = 41;
/// How far from a level's tick its prediction and its runs stand.
const PREDICTION_OFFSET: f64 = -0.1;
const RUN_OFFSET: f64 = 0.2;
/// The opacity of a curve where its runs are likely to fail.
const FAILING_CURVE: f64 = 0.3;

/// One level of one category.
#[derive(Clone, Copy)]
pub(super) struct Level {
    pub category: usize,
    pub code: f64,
}

impl Level {
    pub fn label(&self, view: &View) -> String {
        view.factor(self.category).show(self.code)
    }
}

#[derive(Clone, Copy)]
pub(super) enum Orientation {
    /// The factor runs along x.
    Upright,
    /// The factor runs along y, from the top.
    Sideways,
}

impl Orientation {
    /// From (factor, response) to (x, y).
    fn arrange<T>(self, (factor, response): (T, T)) -> (T, T) {
        match self {
            Self::Upright => (factor, response),
            Self::Sideways => (response, factor),
        }
    }
}

/// A panel without the axis of the response, which all panels of a figure share.
pub(super) struct Sweep {
    pub factor_axis: Axis,
    orientation: Orientation,
    bands: Vec<Mark>,
    predictions: Vec<Mark>,
    dots: Vec<Dot>,
    /// Where the runs of every curve are likely to fail.
    pub failing: Vec<Range<f64>>,
}

impl Sweep {
    fn new(factor_axis: Axis, orientation: Orientation) -> Self {
        Self {
            factor_axis,
            orientation,
            bands: Vec::new(),
            predictions: Vec::new(),
            dots: Vec::new(),
            failing: Vec::new(),
        }
    }

    pub fn into_panel(self, view: &View, response_axis: Axis) -> Panel {
        let orientation = self.orientation;
        let hatch = |stretch: Range<f64>| {
            let (x, y) = orientation.arrange((stretch, response_axis.start..response_axis.end));
            Mark::hatched_rectangle(x, y, failure::hatching())
        };
        let dots = |near| {
            runs::marks(&self.dots, near, &response_axis, |point| {
                orientation.arrange(point)
            })
        };
        let border = |value: f64| {
            let end = |along: f64| orientation.arrange((along, value));
            guide(end(self.factor_axis.start), end(self.factor_axis.end))
        };
        let borders = runs::borders(view, &response_axis).into_iter().map(border);
        let hatching = self.failing.into_iter().map(hatch);
        let marks = chain!(
            hatching,
            borders,
            self.bands,
            dots(false),
            self.predictions,
            dots(true)
        )
        .collect();
        let (x, y) = orientation.arrange((self.factor_axis, response_axis));
        Panel::new(x, y, marks)
    }

    /// One series along a number: its band and its curve, or a curve for each of many labels.
    fn add_curves(&mut self, view: &View, x: &[f64], predicted: &Predicted, style: Style) {
        let failure = predicted.failure.as_deref();
        if view.has_many_labels() {
            for (label, chances) in predicted.labels.iter().enumerate() {
                self.predictions
                    .extend(curve(x, chances, failure, Style::series(label)));
            }
            return;
        }
        if predicted.lower[0].is_finite() {
            self.bands
                .push(Mark::band(x, &predicted.lower, &predicted.upper, style));
        }
        self.predictions
            .extend(curve(x, &predicted.value, failure, style));
    }

    /// For each level, a prediction with its interval, or a marker for each of many labels.
    fn add_levels(&mut self, view: &View, predicted: &Predicted) {
        let orientation = self.orientation;
        let points = |values: &[f64]| -> Vec<Point> {
            let place = |(tick, &value): (usize, &f64)| {
                orientation.arrange((tick as f64 + PREDICTION_OFFSET, value))
            };
            values.iter().enumerate().map(place).collect()
        };
        if view.has_many_labels() {
            for (label, chances) in predicted.labels.iter().enumerate() {
                self.predictions
                    .push(Mark::Points(points(chances), Style::series(label)));
            }
            return;
        }
        let bars = izip!(points(&predicted.lower), points(&predicted.upper));
        self.predictions.extend([
            Mark::Segments(bars.map(Into::into).collect(), Style::plain(INK)),
            Mark::Points(
                points(&predicted.value),
                Style::plain(INK).with_pattern(Pattern::Diamond),
            ),
        ]);
    }
}

/// A line that is faint where runs are likely to fail.
fn curve(x: &[f64], y: &[f64], failure: Option<&[f64]>, style: Style) -> Vec<Mark> {
    let fails_after = |at: usize| {
        failure.is_some_and(|chances| chances[at].midpoint(chances[at + 1]) > failure::LIKELY)
    };
    let steps = (0..x.len() - 1).collect_vec();
    let line = |steps: &[usize]| {
        let points = (steps[0]..=steps[0] + steps.len()).map(|at| (x[at], y[at]));
        let opacity = if fails_after(steps[0]) {
            FAILING_CURVE
        } else {
            1.0
        };
        Mark::Line(points.collect(), style.faint(opacity))
    };
    let stretches = steps.chunk_by(|&a, &b| fails_after(a) == fails_after(b));
    stretches.map(line).collect()
}

/// Makes the sweeps of one figure, and gathers their numbers.
pub(super) struct Sweeps<'a> {
    view: &'a View<'a>,
    /// Every prediction and end of an interval so far.
    predictions: Vec<f64>,
    numbers: Frame,
}

impl<'a> Sweeps<'a> {
    pub fn new(view: &'a View<'a>) -> Self {
        Self {
            view,
            predictions: Vec::new(),
            numbers: Frame::default(),
        }
    }

    /// A curve for each of `levels`, or one curve if there are none.
    pub fn along_number(&mut self, factor: usize, levels: &[Level]) -> Result<Sweep> {
        let view = self.view;
        let title = view.factor(factor).quantity.label();
        let x = spaced(view.range(factor), CURVE_POINTS).collect_vec();
        self.numbers.numbers(&title, x.iter().copied());

        let mut sweep = Sweep::new(Axis::around(title, x.iter().copied()), Orientation::Upright);
        let mut failures = Vec::new();
        for series in 0..levels.len().max(1) {
            let mut base = view.typical_recipe.clone();
            let mut label = String::new();
            let mut runs = view.runs_along(&[factor]);
            if let Some(level) = levels.get(series) {
                base[level.category] = level.code;
                label = level.label(view);
                runs.retain(|run| run.recipe[level.category] == level.code);
            }
            let predicted = self.predict(&base, factor, &x, &label)?;
            let style = Style::series(series);
            sweep.add_curves(view, &x, &predicted, style);
            sweep
                .dots
                .extend(runs::dots(view, &runs, &base, factor, style));
            failures.extend(predicted.failure);
        }
        let lesser = |a: Vec<f64>, b: Vec<f64>| izip!(a, b).map(|(a, b)| a.min(b)).collect();
        if let Some(least) = failures.into_iter().reduce(lesser) {
            sweep.failing = failure::stretches(&x, &least);
        }
        Ok(sweep)
    }

    /// Whether the model gave intervals. Without held-out errors, some kinds have none.
    pub fn has_intervals(&self) -> bool {
        !self.view.has_many_labels() && !self.predictions.iter().any(|value| value.is_nan())
    }

    /// A prediction with its interval for each level, beside the runs.
    pub fn along_category(&mut self, category: usize, orientation: Orientation) -> Result<Sweep> {
        let view = self.view;
        let factor = view.factor(category);
        let count = factor.levels.as_ref().map_or(0, Vec::len);
        let codes = view.sort_levels(category, (0..count).map(|code| code as f64));
        let labels = codes.iter().map(|&code| factor.show(code)).collect_vec();
        self.numbers.texts(factor.quantity.label(), &labels);

        let axis = Axis::categorical(factor.quantity.label(), labels);
        let axis = match orientation {
            Orientation::Upright => axis,
            Orientation::Sideways => axis.reversed(),
        };
        let mut sweep = Sweep::new(axis, orientation);
        let base = &view.typical_recipe;
        let predicted = self.predict(base, category, &codes, "")?;
        sweep.add_levels(view, &predicted);

        let runs = view.runs_along(&[category]);
        sweep.dots = runs::dots(view, &runs, base, category, Style::plain(GREY));
        for dot in &mut sweep.dots {
            let tick = codes.iter().position(|&code| code == dot.along);
            dot.along = tick.map_or(f64::NAN, |tick| tick as f64 + RUN_OFFSET);
        }
        let chances = predicted.failure.iter().flatten();
        let failing = chances.positions(|&chance| chance > failure::LIKELY);
        sweep.failing = failing
            .map(|tick| tick as f64 - 0.5..tick as f64 + 0.5)
            .collect();
        Ok(sweep)
    }

    /// Holds the runs that are not suspect, and the predictions up to half the runs' range beyond them.
    pub fn response_axis(&self) -> Axis {
        let view = self.view;
        if view.is_outcome() {
            return runs::with_room(view, Axis::of_chance(view.title()));
        }
        let (low, high) = view.model.trusted_range(view.response);
        let beyond = 0.5 * (high - low);
        let predictions = self.predictions.iter();
        let values = predictions.map(|value| value.clamp(low - beyond, high + beyond));
        runs::with_room(view, Axis::around(view.title(), values.chain([low, high])))
    }

    /// The numbers of the sweeps, and after them the runs with their settings of `factors`.
    pub fn into_numbers(mut self, factors: impl IntoIterator<Item = usize>) -> Frame {
        let view = self.view;
        for index in factors {
            let factor = view.factor(index);
            let settings = factor.column(view.runs.iter().map(|run| run.recipe[index]));
            let header = factor.quantity.qualified("of run");
            self.numbers.columns.push((header, settings));
        }
        let header = view.quantity.qualified("measured");
        let measured = view.runs.iter().map(|run| run.measured);
        if view.is_outcome() {
            let label = |place: f64| {
                if place.is_nan() {
                    ""
                } else {
                    &view.labels[place as usize]
                }
            };
            self.numbers.texts(header, measured.map(label));
        } else {
            self.numbers.numbers(header, measured);
        }
        Standing::add_column(&mut self.numbers, view.runs.iter().map(|run| run.standing));
        self.numbers
    }

    /// Predicts `base` with `factor` at each of `settings`, and records the result as `series`.
    fn predict(
        &mut self,
        base: &[f64],
        factor: usize,
        settings: &[f64],
        series: &str,
    ) -> Result<Predicted> {
        let recipes = self.view.data.sweep(base, factor, settings.iter().copied());
        let predicted = self.view.predict(&recipes)?;
        self.view
            .add_predicted(&mut self.numbers, &predicted, series);
        self.predictions
            .extend(chain!(&predicted.value, &predicted.lower, &predicted.upper));
        Ok(predicted)
    }
}
