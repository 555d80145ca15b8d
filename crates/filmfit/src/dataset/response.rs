//! A measured property, and what each run showed of it.

use super::{Bounds, Quantity};
use itertools::Itertools;
use serde::{Serialize, Serializer};

pub use filmfit_lanes::process::Side;

/// What one run showed of one response.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Observation {
    /// A number was measured.
    Exact {
        /// The measurement.
        value: f64,
        /// Its stated ±.
        error: Option<f64>,
    },
    /// It is known only to lie at or under this limit.
    Below(f64),
    /// It is known only to lie at or over this limit.
    Above(f64),
    /// An outcome's label, by its place in the response's levels.
    Label(usize),
    /// The run failed, and gave no value.
    Failed,
    /// It was not measured, or not yet.
    Missing,
}

impl Observation {
    /// The measurement, the limit that it lies beyond, or the label's place.
    pub fn value(self) -> Option<f64> {
        match self {
            Self::Exact { value, .. } | Self::Below(value) | Self::Above(value) => Some(value),
            Self::Label(place) => Some(place as f64),
            Self::Failed | Self::Missing => None,
        }
    }

    /// The stated ± of the measurement.
    pub fn error(self) -> Option<f64> {
        match self {
            Self::Exact { error, .. } => error,
            _ => None,
        }
    }

    /// The same number as a limit, if the truth lies to one side of it.
    pub(super) fn on_side(self, side: Side) -> Self {
        match (self, side) {
            (Self::Exact { value, .. }, Side::Below) => Self::Below(value),
            (Self::Exact { value, .. }, Side::Above) => Self::Above(value),
            _ => self,
        }
    }

    /// On which side of its value the truth lies.
    pub fn side(self) -> Side {
        match self {
            Self::Below(_) => Side::Below,
            Self::Above(_) => Side::Above,
            _ => Side::Exact,
        }
    }
}

/// A measured property.
#[derive(Clone, Debug)]
pub struct Response {
    /// Its name and unit.
    pub quantity: Quantity,
    /// An outcome's labels, the favourable one first; `None` for a number.
    pub levels: Option<Vec<String>>,
    /// The physical bounds that the user gave, which may be open at both ends.
    pub bounds: Option<Bounds>,
    /// 100 or 1, if its name or unit says that it is a share of a whole.
    pub whole: Option<f64>,
    entries: Vec<Entry>,
}

/// One run's part of a response.
#[derive(Clone, Copy, Debug)]
struct Entry {
    observation: Observation,
    /// A ± beside no value, as a rule for all runs or a merged cell gives. Nothing is computed from
    /// it, but the model file and a study's JSON list it.
    unused_error: Option<f64>,
}

impl Entry {
    fn new(value: Option<f64>, error: Option<f64>) -> Self {
        match value {
            Some(value) => Self {
                observation: Observation::Exact { value, error },
                unused_error: None,
            },
            None => Self {
                observation: Observation::Missing,
                unused_error: error,
            },
        }
    }

    fn error(&self) -> Option<f64> {
        self.observation.error().or(self.unused_error)
    }
}

impl Response {
    /// From what each run showed. A label's place must be one of the `levels`. It has no bounds, and no whole.
    pub(crate) fn from_observations(
        quantity: Quantity,
        levels: Option<Vec<String>>,
        observations: impl IntoIterator<Item = Observation>,
    ) -> Self {
        let entry = |observation| Entry {
            observation,
            unused_error: None,
        };
        Self {
            levels,
            entries: observations.into_iter().map(entry).collect(),
            ..Self::new(quantity, &[], &[])
        }
    }

    /// From a column of values and one of their ±, with NaN for an empty cell. It has no bounds.
    pub(crate) fn new(quantity: Quantity, values: &[f64], errors: &[f64]) -> Self {
        let entry = |(&value, &error)| Entry::new(unless_nan(value), unless_nan(error));
        Self {
            quantity,
            levels: None,
            bounds: None,
            whole: None,
            entries: values.iter().zip(errors).map(entry).collect(),
        }
    }

    /// What one run showed.
    pub fn observation(&self, run: usize) -> Observation {
        self.entries[run].observation
    }

    /// What each run showed.
    pub fn observations(&self) -> impl Iterator<Item = Observation> + Clone {
        self.entries.iter().map(|entry| entry.observation)
    }

    /// The runs that are known only by a limit.
    pub fn limited_runs(&self) -> Vec<usize> {
        let sides = self.observations().map(Observation::side);
        sides.positions(|side| side != Side::Exact).collect()
    }

    pub(super) fn observations_mut(&mut self) -> impl Iterator<Item = &mut Observation> {
        self.entries.iter_mut().map(|entry| &mut entry.observation)
    }

    /// One run's measurement, if it has one.
    pub fn value(&self, run: usize) -> Option<f64> {
        self.observation(run).value()
    }

    /// The measurements as a column: one for each run, and NaN where there is none.
    pub fn values(&self) -> Vec<f64> {
        self.column(|entry| entry.observation.value())
    }

    /// The stated ± as a column: one for each run, and NaN where there is none.
    pub fn errors(&self) -> Vec<f64> {
        self.column(Entry::error)
    }

    fn column(&self, number: impl Fn(&Entry) -> Option<f64>) -> Vec<f64> {
        let numbers = self.entries.iter().map(number);
        numbers.map(|number| number.unwrap_or(f64::NAN)).collect()
    }

    /// Gives this ± to each run that has none.
    pub(crate) fn assume_error(&mut self, size: f64) {
        for entry in &mut self.entries {
            let error = Some(entry.error().unwrap_or(size));
            match &mut entry.observation {
                Observation::Exact { error: own, .. } => *own = error,
                _ => entry.unused_error = error,
            }
        }
    }

    /// Takes a column of ± for the runs that have no measurement to hold one.
    pub(crate) fn list_unused_errors(&mut self, errors: &[f64]) {
        for (entry, &error) in self.entries.iter_mut().zip(errors) {
            if !matches!(entry.observation, Observation::Exact { .. }) {
                entry.unused_error = unless_nan(error);
            }
        }
    }

    /// Gives each measurement that has no ± this share of its size.
    pub(crate) fn assume_relative_error(&mut self, share: f64) {
        for entry in &mut self.entries {
            if let Observation::Exact { value, error } = &mut entry.observation {
                error.get_or_insert(share * value.abs());
            }
        }
    }

    /// A measurement stands, even in a run that failed.
    pub(super) fn mark_failed(&mut self, run: usize) {
        let observation = &mut self.entries[run].observation;
        if *observation == Observation::Missing {
            *observation = Observation::Failed;
        }
    }

    pub(super) fn keep_runs(&mut self, runs: &[usize]) {
        self.entries = runs.iter().map(|&run| self.entries[run]).collect();
        self.arrange_levels();
    }
}

fn unless_nan(number: f64) -> Option<f64> {
    (!number.is_nan()).then_some(number)
}

impl Serialize for Response {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Columns<'a> {
            #[serde(flatten)]
            quantity: &'a Quantity,
            #[serde(skip_serializing_if = "Option::is_none")]
            levels: Option<&'a [String]>,
            values: Vec<f64>,
            errors: Vec<f64>,
            bounds: Bounds,
        }
        Columns {
            quantity: &self.quantity,
            levels: self.levels.as_deref(),
            values: self.values(),
            errors: self.errors(),
            bounds: self.bounds.unwrap_or_default(),
        }
        .serialize(to)
    }
}
