//! What the default model finds in the runs besides the factors' effects.

pub use super::gp::Doubt;

use super::Learned;
use crate::Result;
use crate::dataset::{Dataset, Sample};
use itertools::Itertools;
use serde::Serialize;

/// How a new run's scatter divides. Both sizes are standard deviations at the response's median.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Scatter {
    /// The column, or the factors, that form the groups.
    pub name: String,
    /// The number of groups.
    pub groups: usize,
    /// Of the error that the runs of a group share.
    pub between: f64,
    /// Of the rest.
    pub within: f64,
}

/// How the response of unchanged recipes has moved with time.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Drift {
    /// The column of dates or run numbers.
    pub name: String,
    /// The mean over the measured recipes, at the time of the first run.
    pub first: f64,
    /// The same at the time of the last.
    pub last: f64,
    /// Its range over all that time.
    pub swing: f64,
}

/// A gap across which the response jumps.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Regimes {
    /// The greatest value of the lower regime.
    pub under: f64,
    /// The least value of the upper regime.
    pub over: f64,
}

/// A run that the others do not bear out, and that the model has not learned from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct SuspectRun {
    /// Its row in the sheet.
    pub row: u32,
    /// What the table says.
    pub measured: f64,
    /// What the other runs say.
    pub expected: f64,
    /// What is probably wrong.
    pub doubt: Doubt,
}

/// What was found of one response. Only a Gaussian process of numbers finds any of it.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Discoveries {
    /// Slips, outliers and doubtful records, in the sheet's order.
    pub suspects: Vec<SuspectRun>,
    /// If groups of runs share an error.
    pub scatter: Option<Scatter>,
    /// If the response drifts.
    pub drift: Option<Drift>,
    /// If the response jumps.
    pub regimes: Option<Regimes>,
}

impl Learned {
    /// `sample` is the one it learned from.
    pub fn discoveries(&self, data: &Dataset, sample: &Sample) -> Result<Discoveries> {
        let Self::Process(process) = self else {
            return Ok(Discoveries::default());
        };
        Ok(Discoveries {
            suspects: self.suspect_runs(data, sample),
            scatter: process.scatter(sample)?,
            drift: process.drift(sample)?,
            regimes: process.regimes(sample),
        })
    }

    /// The places of the runs that were probably not made where the table says.
    pub fn slipped_settings(&self) -> Vec<usize> {
        let suspects = self.set_aside().iter();
        let slipped = suspects.filter(|suspect| suspect.doubt == Doubt::Setting);
        slipped.map(|suspect| suspect.run).collect()
    }

    /// In the sheet's order.
    pub fn suspect_runs(&self, data: &Dataset, sample: &Sample) -> Vec<SuspectRun> {
        let suspects = self.set_aside().iter();
        let suspects = suspects.map(|suspect| SuspectRun {
            row: data.rows[sample.runs[suspect.run]],
            measured: sample.y[suspect.run],
            expected: suspect.expected,
            doubt: suspect.doubt,
        });
        suspects.sorted_by_key(|suspect| suspect.row).collect()
    }
}
