//! The runs in a panel of curves.

use crate::figure::{Axis, INK, Mark, Point, Style};
use crate::plots::MOST_POINTS;
use crate::plots::standing::Standing;
use crate::plots::view::{Run, View};
use itertools::Itertools;

/// A run is near a sweep if each other number is within this share of its range, and each label is the same.
const NEAR: f64 = 0.1;
/// The opacity of a run that is not.
const FAINT: f64 = 0.3;
/// Failed runs stand in a row of their own at the start of the response's axis. This is its share of the axis.
const FAILED_ROW: f64 = 0.08;
/// Of many labels, each has a row of runs above 100 %. This is its height, in points.
const LABEL_ROW: f64 = 7.0;

/// A run, before the response's axis is known.
pub(super) struct Dot {
    /// Its place on the factor's axis.
    pub along: f64,
    /// Its place on the response's; NaN if it failed.
    height: f64,
    is_near: bool,
    style: Style,
}

/// The runs about the sweep of `factor` through `base`, in the style of their series.
pub(super) fn dots(
    view: &View,
    runs: &[&Run],
    base: &[f64],
    factor: usize,
    series: Style,
) -> Vec<Dot> {
    let tolerance = |other: usize| {
        let (low, high) = view.range(other);
        if view.is_category(other) {
            0.0
        } else {
            NEAR * (high - low)
        }
    };
    let tolerances = (0..base.len()).map(tolerance).collect_vec();
    let is_near = |run: &Run| {
        let mut others = (0..base.len()).filter(|&other| other != factor);
        others.all(|other| {
            let setting = run.recipe[other];
            setting.is_nan() || (setting - base[other]).abs() <= tolerances[other]
        })
    };
    let step = view.runs.len().div_ceil(MOST_POINTS);
    let is_drawn =
        |&(at, run): &(usize, &&Run)| at % step == 0 || run.standing == Standing::Suspect;
    let dot = |(_, &run): (usize, &&Run)| {
        let is_near = is_near(run);
        let series = match view.has_many_labels() {
            true if run.standing == Standing::Failed => Style::plain(INK),
            true => Style::series(run.measured as usize),
            false => series,
        };
        Dot {
            along: run.recipe[factor],
            height: height(view, run.measured),
            is_near,
            style: run
                .standing
                .style(series.faint(if is_near { 1.0 } else { FAINT })),
        }
    };
    runs.iter().enumerate().filter(is_drawn).map(dot).collect()
}

/// Of two labels, the first stands at 100 % and the other at 0.
fn height(view: &View, measured: f64) -> f64 {
    if view.has_many_labels() {
        100.0 + LABEL_ROW * (view.labels.len() as f64 - measured)
    } else if view.is_outcome() {
        100.0 * (1.0 - measured)
    } else {
        measured
    }
}

/// The response's axis, with room for the rows of labels and of failed runs.
pub(super) fn with_room(view: &View, mut axis: Axis) -> Axis {
    if view.has_many_labels() {
        axis.end = height(view, 0.0) + LABEL_ROW;
    }
    if view.has_failed_runs() {
        axis.start = axis.at_share(-FAILED_ROW);
    }
    axis
}

/// The values on an axis from [`with_room`] at which its scale ends, and those rows begin.
pub(super) fn borders(view: &View, response: &Axis) -> Vec<f64> {
    let of_labels = view.has_many_labels().then_some(100.0 + LABEL_ROW / 2.0);
    let of_failed = view
        .has_failed_runs()
        .then(|| response.at_share(FAILED_ROW / (1.0 + FAILED_ROW)));
    of_labels.into_iter().chain(of_failed).collect()
}

/// The marks of the dots that are near, or of those that are not. `place` takes (factor, response).
pub(super) fn marks(
    dots: &[Dot],
    near: bool,
    response: &Axis,
    place: impl Fn(Point) -> Point,
) -> Vec<Mark> {
    let mut series: Vec<(Style, Vec<Point>)> = Vec::new();
    for dot in dots.iter().filter(|dot| dot.is_near == near) {
        let height = match dot.height.is_nan() {
            true => response.at_share(0.5 * FAILED_ROW / (1.0 + FAILED_ROW)),
            false => dot.height,
        };
        let point = place((dot.along, height));
        match series.iter_mut().find(|(style, _)| *style == dot.style) {
            Some((_, points)) => points.push(point),
            None => series.push((dot.style, vec![point])),
        }
    }
    let series = series.into_iter();
    series
        .map(|(style, points)| Mark::Points(points, style))
        .collect()
}
