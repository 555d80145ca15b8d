//! The marks of one panel: predictions as one factor moves through the typical recipe, and the runs.

use crate::figure::{Axis, GREY, INK, Mark, Pattern, Point, Style};
use crate::plots::MOST_POINTS;
use crate::plots::view::{Predicted, Run, View};
use filmfit::Result;
use filmfit::numbers::{range, spaced};
use filmfit::table::Frame;
use itertools::{Itertools, chain, izip};

const CURVE_POINTS: usize = 41;
/// A run is near a sweep if each other number is within this share of its range, and each label is the same.
const NEAR: f64 = 0.1;
/// How far from a level's tick its prediction and its runs stand.
const PREDICTION_OFFSET: f64 = -0.1;
const RUN_OFFSET: f64 = 0.2;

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
    /// The factor runs along y.
    Sideways,
}

/// A panel without the axis of the response, which all panels of a figure share.
pub(super) struct Sweep {
    pub factor_axis: Axis,
    pub marks: Vec<Mark>,
}

/// Runs as points of (factor, response).
struct Scatter {
    near: Vec<Point>,
    far: Vec<Point>,
}

/// Makes the sweeps of one figure, and gathers their numbers.
pub(super) struct Sweeps<'a> {
    view: &'a View<'a>,
    /// For each factor, the difference up to which a run is near.
    tolerances: Vec<f64>,
    /// Every prediction and end of an interval so far.
    predictions: Vec<f64>,
    numbers: Frame,
}

impl<'a> Sweeps<'a> {
    pub fn new(view: &'a View<'a>) -> Self {
        let tolerance = |factor: usize| {
            if view.is_category(factor) {
                return 0.0;
            }
            let (low, high) = view.data.range(factor);
            NEAR * (high - low)
        };
        Self {
            view,
            tolerances: (0..view.data.factors.len()).map(tolerance).collect(),
            predictions: Vec::new(),
            numbers: Frame::default(),
        }
    }

    /// A curve for each of `levels`, or one curve if there are none.
    pub fn along_number(&mut self, factor: usize, levels: &[Level]) -> Result<Sweep> {
        let view = self.view;
        let title = view.factor(factor).quantity.label();
        let x = spaced(view.data.range(factor), CURVE_POINTS).collect_vec();
        self.numbers.numbers(&title, x.iter().copied());

        let mut bands = Vec::new();
        let mut far_runs = Vec::new();
        let mut curves = Vec::new();
        let mut near_runs = Vec::new();
        for series in 0..levels.len().max(1) {
            let mut base = view.typical_recipe.clone();
            let mut label = String::new();
            let mut runs = view.runs.iter().collect_vec();
            if let Some(level) = levels.get(series) {
                base[level.category] = level.code;
                label = level.label(view);
                runs.retain(|run| run.recipe[level.category] == level.code);
            }
            let predicted = self.predict(&base, factor, &x, &label)?;
            let scatter = self.scatter(&runs, &base, factor);
            let style = Style::series(series);
            if predicted.lower[0].is_finite() {
                bands.push(Mark::band(&x, &predicted.lower, &predicted.upper, style));
            }
            far_runs.push(Mark::Points(scatter.far, style.faint(0.3)));
            let curve = x.iter().copied().zip(predicted.value).collect();
            curves.push(Mark::Line(curve, style));
            near_runs.push(Mark::Points(scatter.near, style));
        }
        Ok(Sweep {
            factor_axis: Axis::around(title, x),
            marks: chain!(bands, far_runs, curves, near_runs).collect(),
        })
    }

    /// Whether the model gave intervals. Without held-out errors, some kinds have none.
    pub fn has_intervals(&self) -> bool {
        !self.predictions.iter().any(|value| value.is_nan())
    }

    /// A prediction with its interval for each level, beside the runs.
    pub fn along_category(&mut self, category: usize, orientation: Orientation) -> Result<Sweep> {
        let view = self.view;
        let factor = view.factor(category);
        let count = factor.levels.as_ref().map_or(0, Vec::len);
        let codes = view.sort_levels(category, (0..count).map(|code| code as f64));
        let labels = codes.iter().map(|&code| factor.show(code)).collect_vec();
        self.numbers.texts(factor.quantity.label(), &labels);

        let base = &view.typical_recipe;
        let predicted = self.predict(base, category, &codes, "")?;
        let scatter = self.scatter(&view.runs.iter().collect_vec(), base, category);

        let place = |(code, response): Point, offset: f64| {
            let tick = codes.iter().position(|&other| other == code);
            let along = tick.map_or(f64::NAN, |tick| tick as f64 + offset);
            match orientation {
                Orientation::Upright => (along, response),
                Orientation::Sideways => (response, along),
            }
        };
        let place_runs =
            |runs: Vec<Point>| runs.into_iter().map(|run| place(run, RUN_OFFSET)).collect();
        let place_predictions = |values: Vec<f64>| {
            let points = codes.iter().copied().zip(values);
            points.map(|point| place(point, PREDICTION_OFFSET))
        };
        let bars = izip!(
            place_predictions(predicted.lower),
            place_predictions(predicted.upper)
        );
        let medians = place_predictions(predicted.value).collect();
        let marks = vec![
            Mark::Points(place_runs(scatter.far), Style::plain(GREY).faint(0.4)),
            Mark::Points(place_runs(scatter.near), Style::plain(GREY)),
            Mark::Segments(bars.map(Into::into).collect(), Style::plain(INK)),
            Mark::Points(medians, Style::plain(INK).with_pattern(Pattern::Diamond)),
        ];
        Ok(Sweep {
            factor_axis: Axis::categorical(factor.quantity.label(), labels),
            marks,
        })
    }

    /// Holds the runs, and the predictions up to half the runs' range beyond them.
    pub fn response_axis(&self) -> Axis {
        let (low, high) = range(self.view.runs.iter().map(|run| run.measured));
        let beyond = 0.5 * (high - low);
        let predictions = self.predictions.iter();
        let values = predictions.map(|value| value.clamp(low - beyond, high + beyond));
        Axis::around(self.view.quantity.label(), values.chain([low, high]))
    }

    /// The numbers of the sweeps, and after them the runs with their settings of `factors`.
    pub fn into_numbers(mut self, factors: impl IntoIterator<Item = usize>) -> Frame {
        let runs = &self.view.runs;
        for index in factors {
            let factor = self.view.factor(index);
            let settings = factor.column(runs.iter().map(|run| run.recipe[index]));
            let header = factor.quantity.qualified("of run");
            self.numbers.columns.push((header, settings));
        }
        let header = self.view.quantity.qualified("measured");
        self.numbers
            .numbers(header, runs.iter().map(|run| run.measured));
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

    /// Sorts runs by whether they are near the sweep of `factor` through `base`.
    fn scatter(&self, runs: &[&Run], base: &[f64], factor: usize) -> Scatter {
        let is_near = |run: &&Run| {
            let mut others = (0..base.len()).filter(|&other| other != factor);
            others.all(|other| {
                let setting = run.recipe[other];
                setting.is_nan() || (setting - base[other]).abs() <= self.tolerances[other]
            })
        };
        let (near, far) = runs.iter().copied().partition(is_near);
        let step = self.view.runs.len().div_ceil(MOST_POINTS);
        let points = |runs: Vec<&Run>| {
            let chosen = runs.into_iter().step_by(step);
            chosen
                .map(|run| (run.recipe[factor], run.measured))
                .collect()
        };
        Scatter {
            near: points(near),
            far: points(far),
        }
    }
}
