//! The paper's figures of scores and predictions.

mod depths;
mod parity;
mod runs;
mod spread;

pub use depths::depths;
pub use parity::parity_grid;
pub use runs::runs;
pub use spread::spread;

use crate::figure::{Key, Style, Symbol};
use filmfit::dataset::Quantity;
use filmfit::study::{ModelResult, ResponseStudy, StudyRun};
use filmfit::table::Frame;
use filmfit::validate::Scores;

/// One side of a split of the runs.
#[derive(Clone, Copy, PartialEq)]
enum Set {
    Training,
    Validation,
}

impl Set {
    fn of(run: &StudyRun) -> Self {
        if run.held_out {
            Self::Validation
        } else {
            Self::Training
        }
    }

    /// The sets that have runs.
    fn with_runs(study: &ResponseStudy) -> Vec<Self> {
        let has_runs = |&set: &Self| study.runs.iter().any(|run| Self::of(run) == set);
        [Self::Training, Self::Validation]
            .into_iter()
            .filter(has_runs)
            .collect()
    }

    fn name(self) -> &'static str {
        match self {
            Self::Training => "training",
            Self::Validation => "validation",
        }
    }

    fn style(self) -> Style {
        match self {
            Self::Training => Style::series(0).hollow(),
            Self::Validation => Style::series(1),
        }
    }

    fn key(self, symbol: Symbol) -> Key {
        Key::new(self.name(), self.style(), symbol)
    }

    fn scores(self, result: &ModelResult) -> Scores {
        match self {
            Self::Training => result.training,
            Self::Validation => result.validation,
        }
    }

    /// The set's runs, each with what a model predicts for it.
    fn predictions<'a>(
        self,
        study: &'a ResponseStudy,
        result: &'a ModelResult,
    ) -> impl Iterator<Item = (&'a StudyRun, f64)> + Clone {
        let all = study.runs.iter().zip(result.predicted.iter().copied());
        all.filter(move |(run, _)| Self::of(run) == self)
    }
}

/// A score that has the response's unit, as RMSE does.
fn in_unit_of(study: &ResponseStudy, score: &str) -> Quantity {
    Quantity {
        name: score.to_owned(),
        unit: study.quantity.unit.clone(),
    }
}

/// Adds each run's row, set and measurement.
fn add_runs(numbers: &mut Frame, study: &ResponseStudy) {
    let runs = &study.runs;
    let measured = runs.iter().map(|run| run.measured);
    numbers
        .numbers("row", runs.iter().map(|run| f64::from(run.row)))
        .texts("set", runs.iter().map(|run| Set::of(run).name()))
        .numbers(study.quantity.qualified("measured"), measured);
}
