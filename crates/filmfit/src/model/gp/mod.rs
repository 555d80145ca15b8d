//! The default model: Gaussian processes, averaged over draws of their hyperparameters.
//!
//! The process itself, for given hyperparameters, is `filmfit_lanes::process`.
//!
//! | Module | Job |
//! |---|---|
//! | `reading`, `axes`, `training` | Scale a sample for it. |
//! | `prior` | Says which hyperparameters are plausible. |
//! | `sampler`, `chains`, `schedule` | Draw them. A `part` holds the draws for one set of runs. |
//! | `discovery/` | Finds the slips, groups, drift and regimes that the runs show. |
//! | `conditioned`, `records` | Predict. |
//! | `empirical_bayes/`, `convergence` | Fit the prior and check the sampler, for maintainers. |

mod axes;
mod chains;
mod conditioned;
pub mod convergence;
mod discovery;
pub mod empirical_bayes;
mod part;
mod prior;
mod reading;
mod records;
mod sampler;
mod schedule;
mod summary;
#[cfg(test)]
mod synthetic;
mod training;

pub(crate) use axes::Axis;
pub(crate) use conditioned::Conditioned;
pub(crate) use part::{Job, Part};
pub(crate) use reading::{Reading, Terms};
pub(crate) use schedule::Effort;

use crate::Result;
use crate::dataset::Sample;
use itertools::Itertools;
use part::Check;
use reading::View;

/// Above this many runs, leaving each out takes too much memory.
const MOST_RUNS_CHECKED: usize = 4000;

/// The hyperparameters' draws. With the runs, they give the predictions.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Process {
    pub reading: Reading,
    /// The process of all runs, or of the lower regime.
    pub main: Part,
    pub upper: Option<UpperRegime>,
    /// The runs that no part learns from.
    pub suspects: Vec<Suspect>,
}

/// Where the response jumps between two regimes, each has a process of its own.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct UpperRegime {
    pub part: Part,
    /// The process that is above zero in this regime.
    pub gate: Part,
}

/// A run that the others do not bear out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Suspect {
    /// Its place in the sample.
    pub run: usize,
    /// What the others say that it should have measured.
    pub expected: f64,
    pub doubt: Doubt,
}

/// What is probably wrong with a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Doubt {
    /// It would agree with the others if its decimal point were moved.
    DecimalPoint,
    /// It is far from what the others say, or is a mark such as −999.
    Outlier,
    /// It is beyond every other run, and may be true.
    Record,
    /// One of its settings is far from all others, and it would agree with them if that decimal point were moved.
    Setting,
}

impl Process {
    /// Fits the sample, with whatever slips, groups, drift and regimes it shows.
    pub fn fit(sample: &Sample, job: Job) -> Result<Self> {
        discovery::discover(sample, job)
    }

    /// The sample without the suspect runs.
    pub fn trusted(&self, sample: &Sample) -> Sample {
        sample.without(
            &self
                .suspects
                .iter()
                .map(|suspect| suspect.run)
                .collect_vec(),
        )
    }

    /// The runs of the upper regime lie above zero here.
    fn gate_view(&self, view: &View) -> View {
        view.of_sides(|run| self.main.unseen.binary_search(&run).is_ok())
    }

    /// `None` for a table that is too large.
    fn check(&self, sample: &Sample) -> Result<Option<Check>> {
        let view = self.reading.view(sample);
        if view.sample.exact_replicates().len() > MOST_RUNS_CHECKED {
            return Ok(None);
        }
        let mut check = self.main.check(&view)?;
        if let Some(upper) = &self.upper {
            let of_upper = upper.part.check(&view)?;
            let of_gate = upper.gate.check(&self.gate_view(&view))?;
            check.residuals.extend(of_upper.residuals);
            check.log_density += of_upper.log_density + of_gate.log_density;
        }
        Ok(Some(check))
    }

    /// Each measured run's place in the sample, and its error in deviations when it is left out.
    pub fn residuals(&self, sample: &Sample) -> Result<Vec<(usize, f64)>> {
        Ok(self
            .check(sample)?
            .map_or(Vec::new(), |check| check.residuals))
    }

    /// Whether each recipe is predicted from the others clearly better than by their mean. The
    /// hyperparameters have seen every run, which flatters this, so the bar is twice the verdict's.
    pub fn shows_evidence(&self, sample: &Sample) -> Result<bool> {
        let check = self.main.check(&self.reading.view(sample))?;
        let ratio = check.error_ratio;
        Ok(ratio < 0.95 && -(check.recipes as f64) * ratio.ln() > 8.0)
    }

    /// Whether it has no groups, drift or regimes, for which [`Self::shows_evidence`] does not allow.
    pub fn is_plain(&self) -> bool {
        self.reading.terms == Terms::default() && self.upper.is_none()
    }

    /// Whether a process from a file has the parts that its sample calls for.
    pub fn is_valid(&self, sample: &Sample) -> bool {
        let upper = self
            .upper
            .iter()
            .flat_map(|upper| [&upper.part, &upper.gate]);
        let parts = upper.chain([&self.main]).collect_vec();
        let names_runs = |part: &&Part| {
            part.unseen.is_sorted_by(|a, b| a < b)
                && part.unseen.last().is_none_or(|&run| run < sample.len())
                && self
                    .suspects
                    .iter()
                    .all(|suspect| part.unseen.contains(&suspect.run))
        };
        if !(parts.iter().all(names_runs) && self.reading.is_valid(&self.trusted(sample))) {
            return false;
        }
        let view = self.reading.view(sample);
        let sees_a_run = |part: &Part| {
            (0..sample.len()).any(|run| !part.unseen.contains(&run) && !view.copies.contains(&run))
        };
        parts
            .iter()
            .all(|part| part.is_valid(&view.sample) && sees_a_run(part))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Silent;
    use rayon::prelude::*;

    /// Learns from 15 runs of a table from the prior. For each of 10 more, returns the forecast
    /// chance of a lower value than the measured one.
    fn chances_below_new_runs(seed: u64) -> Vec<f64> {
        let all = synthetic::table(prior::SHIPPED, 25, seed);
        let held_out = (15..25).collect_vec();
        let seen = all.without(&held_out);
        let new = all.subset(&held_out);
        let job = Job {
            ranges: &seen.ranges(),
            seed: 1,
            effort: Effort::USUAL,
            progress: &Silent,
        };
        let process = Process::fit(&seen, job).unwrap();
        let forecast = Conditioned::new(&process, &seen, None)
            .unwrap()
            .forecast(&new.recipes);
        (0..new.len())
            .map(|run| forecast.chance_between(f64::NEG_INFINITY, new.y[run])[run])
            .collect()
    }

    #[test]
    fn intervals_are_calibrated_on_tables_from_the_prior() {
        let chances: Vec<f64> = (0..400)
            .into_par_iter()
            .flat_map(chances_below_new_runs)
            .collect();
        for level in [0.5, 0.9, 0.99] {
            let is_inside = |chance: &&f64| (*chance - 0.5).abs() < level / 2.0;
            let coverage = chances.iter().filter(is_inside).count() as f64 / chances.len() as f64;
            assert!(
                (coverage - level).abs() < 0.1 * (level * (1.0 - level)).sqrt(),
                "{coverage} inside the {level} interval"
            );
        }
    }
}
