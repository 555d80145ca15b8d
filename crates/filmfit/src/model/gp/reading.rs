//! How a process reads a sample: the scale of the response, its bounds, and the circumstances that
//! join the factors as two more columns.

use crate::dataset::{Bounds, Circumstances, Recipes, Sample, Scale, Side, Standing};
use crate::model::output::{Ceiling, Output};
use crate::numbers::{quantile, range};
use itertools::Itertools;

/// A power changes little unless the largest response is over this many times the least.
const LEAST_SPAN: f64 = 1.1;
/// The group of a run that is predicted. Groups of the sample have codes from 0.
const NEW_GROUP: f64 = -2.0;

/// The circumstances that are terms of a process.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Terms {
    /// The place of a grouping among the sample's.
    pub grouping: Option<usize>,
    /// Whether the response may drift along the sample's order.
    pub drifts: bool,
}

impl Terms {
    /// Those that need no sign in the measurements: what the user stated, and what the design demands.
    pub fn given(circumstances: &Circumstances) -> Self {
        let mut groupings = circumstances.groupings.iter();
        Self {
            grouping: groupings.position(|grouping| grouping.standing != Standing::Crossed),
            drifts: circumstances
                .order
                .as_ref()
                .is_some_and(|order| order.is_stated),
        }
    }
}

/// What a column of a [`View`] is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    Factor,
    Group,
    Time,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Reading {
    pub output: Output,
    /// A run that measured a bound counts as lying beyond it.
    pub bounds: Bounds,
    /// Whether a stated ± is that run's own noise.
    pub uses_errors: bool,
    pub terms: Terms,
}

/// A sample as a process sees it, with all its runs in their places.
pub(super) struct View {
    /// Its responses and errors are scaled, and its recipes end with the group and the time, if those are terms.
    pub sample: Sample,
    pub roles: Vec<Role>,
    /// What follows the factors in the recipe of a new run.
    pub next: Vec<f64>,
    /// Whether zero has stayed zero, as a power needs.
    pub keeps_zero: bool,
    /// Runs that only repeat another to the last digit: they were copied, or the gauge is coarse.
    pub copies: Vec<usize>,
}

/// Whether a power could change the shape of responses over this range.
pub(super) fn is_transformable((low, high): (f64, f64)) -> bool {
    low >= 0.0 && high > LEAST_SPAN * low
}

impl Reading {
    /// For runs whose limits are all that is known of them: those of an outcome.
    pub fn of_sides(terms: Terms) -> Self {
        Self {
            output: Output::from(Scale::of([-1.0, 1.0])),
            bounds: Bounds::default(),
            uses_errors: false,
            terms,
        }
    }

    pub fn learn(sample: &Sample, terms: Terms) -> Self {
        if !sample.sides.contains(&Side::Exact) {
            return Self::of_sides(terms);
        }
        let bounds = sample.prediction_bounds();
        let (low, high) = range(sample.y.iter().copied());
        let ceiling = bounds.upper.filter(|&top| high < top).map(|top| Ceiling {
            floor: bounds.lower.unwrap_or(low.min(0.0)),
            top,
        });
        let ends = [low, high].map(|y| ceiling.map_or(y, |ceiling| ceiling.open(y)));
        let scale = if is_transformable(ends.into()) {
            Scale {
                centre: 0.0,
                half: ends[1],
            }
        } else {
            Scale::of(ends)
        };
        // Values that all lie on the bounds have nothing between them to set a scale.
        let is_inside = |(&y, &side): (&f64, &Side)| side_at(bounds, y, side) == Side::Exact;
        let has_inside = sample.y.iter().zip(&sample.sides).any(is_inside);
        Self {
            output: Output { ceiling, scale },
            bounds: if has_inside {
                bounds
            } else {
                Bounds::default()
            },
            uses_errors: true,
            terms,
        }
    }

    pub(super) fn view(&self, sample: &Sample) -> View {
        let side = |(&y, &side): (&f64, &Side)| side_at(self.bounds, y, side);
        let error = |(&y, &error): (&f64, &f64)| match error {
            error if self.uses_errors && error > 0.0 => error * self.output.slope(y),
            _ => 0.0,
        };
        let scaled = Sample {
            y: sample.y.iter().map(|&y| self.output.apply(y)).collect(),
            sides: sample.y.iter().zip(&sample.sides).map(side).collect(),
            errors: sample.y.iter().zip(&sample.errors).map(error).collect(),
            circumstances: Circumstances::default(),
            ..sample.clone()
        };
        let mut view = View {
            copies: copies(&scaled),
            sample: scaled,
            roles: vec![Role::Factor; sample.categorical.len()],
            next: Vec::new(),
            keeps_zero: self.output.scale.centre == 0.0,
        };
        if let Some(at) = self.terms.grouping {
            let codes = sample.circumstances.groupings[at].codes.iter().enumerate();
            let alone = |run: usize| f64::from(u32::MAX) + run as f64;
            let codes = codes.map(|(run, &code)| if code.is_nan() { alone(run) } else { code });
            view.add_column(Role::Group, &codes.collect_vec(), NEW_GROUP);
        }
        let order = sample.circumstances.order.as_ref();
        if let Some(order) = order.filter(|_| self.terms.drifts) {
            view.add_column(Role::Time, &order.times, next_time(&order.times));
        }
        view
    }

    /// Whether a reading from a file names only what the sample has, and can scale the runs that are `seen`.
    pub fn is_valid(&self, seen: &Sample) -> bool {
        let Circumstances { groupings, order } = &seen.circumstances;
        let is_under =
            |ceiling: Ceiling| ceiling.span() > 0.0 && seen.y.iter().all(|&y| y < ceiling.top);
        self.terms.grouping.is_none_or(|at| at < groupings.len())
            && (order.is_some() || !self.terms.drifts)
            && self.output.ceiling.is_none_or(is_under)
    }
}

fn side_at(bounds: Bounds, y: f64, side: Side) -> Side {
    match side {
        Side::Exact if bounds.lower == Some(y) => Side::Below,
        Side::Exact if bounds.upper == Some(y) => Side::Above,
        _ => side,
    }
}

fn copies(sample: &Sample) -> Vec<usize> {
    let mut copies = Vec::new();
    for runs in sample.exact_replicates() {
        let is_exact = runs.iter().all(|&run| sample.sides[run] == Side::Exact);
        if is_exact && runs.iter().map(|&run| sample.y[run]).all_equal() {
            copies.extend(&runs[1..]);
        }
    }
    copies
}

/// One usual step after the last run.
fn next_time(times: &[f64]) -> f64 {
    let distinct = times.iter().sorted_by(|a, b| a.total_cmp(b)).dedup();
    let steps = distinct.tuple_windows().map(|(a, b)| b - a).collect_vec();
    let step = if steps.is_empty() {
        0.0
    } else {
        quantile(&steps, 0.5)
    };
    range(times.iter().copied()).1 + step
}

impl View {
    fn add_column(&mut self, role: Role, values: &[f64], next: f64) {
        let recipes = self.sample.recipes.iter().zip(values);
        let longer = recipes.map(|(recipe, &value)| [recipe, &[value]].concat());
        self.sample.recipes = Recipes::new(self.roles.len() + 1, longer);
        self.sample.categorical.push(role == Role::Group);
        self.roles.push(role);
        self.next.push(next);
    }

    /// The factors' `ranges`, and then those of the other columns.
    pub fn ranges(&self, ranges: &[(f64, f64)]) -> Vec<(f64, f64)> {
        let columns = (ranges.len()..).zip(&self.next);
        let others = columns.map(|(at, &next)| range(self.sample.recipes.column(at).chain([next])));
        ranges.iter().copied().chain(others).collect()
    }

    /// The same runs, known only to lie above zero or below it.
    pub fn of_sides(&self, is_above: impl Fn(usize) -> bool) -> Self {
        Self {
            sample: self.sample.of_sides(is_above),
            roles: self.roles.clone(),
            next: self.next.clone(),
            keeps_zero: false,
            copies: self.copies.clone(),
        }
    }
}
