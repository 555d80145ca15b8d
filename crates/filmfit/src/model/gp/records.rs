//! A record result that the other runs do not bear out is kept as possible. Some of the draws get a
//! bump that passes through it and dies away before the nearest other run.

use super::{Doubt, Process, Suspect};
use crate::dataset::{Distance, Recipes, Sample};
use filmfit_lanes::process::Mixture;

/// One draw in this many takes the records as true.
const ONE_IN: usize = 3;
/// A run within this distance, in ranges of the factors, has tested the record.
const TESTED_WITHIN: f64 = 0.05;
/// A bump has fallen by e to this power at the nearest other run.
const FALL: f64 = 4.0;

#[derive(Clone, Debug)]
pub(super) struct Records {
    distance: Distance,
    each: Vec<Record>,
}

#[derive(Clone, Debug)]
struct Record {
    recipe: Vec<f64>,
    /// What the other runs say, and what it measured, both scaled.
    values: [f64; 2],
    /// To the nearest other run, measured or planned.
    squared_gap: f64,
}

/// The squared distance from a run to the nearest other, measured or `planned`. `None` if that one has tested it.
pub(super) fn untested_gap(sample: &Sample, run: usize, planned: Option<&Recipes>) -> Option<f64> {
    let distance = Distance::new(sample);
    let others = sample.without(&[run]).recipes;
    let others = others
        .iter()
        .chain(planned.into_iter().flat_map(Recipes::iter));
    let gaps = others.map(|other| distance.squared(sample.recipes.get(run), other));
    Some(gaps.fold(f64::INFINITY, f64::min)).filter(|&gap| gap > TESTED_WITHIN.powi(2))
}

impl Records {
    pub fn new(process: &Process, sample: &Sample, planned: Option<&Recipes>) -> Self {
        let record = |suspect: &Suspect| {
            let values =
                [suspect.expected, sample.y[suspect.run]].map(|y| process.reading.output.apply(y));
            let record = Record {
                recipe: sample.recipes.get(suspect.run).to_vec(),
                values,
                squared_gap: untested_gap(sample, suspect.run, planned)?,
            };
            values
                .iter()
                .all(|value| value.is_finite())
                .then_some(record)
        };
        let records = process
            .suspects
            .iter()
            .filter(|suspect| suspect.doubt == Doubt::Record);
        Self {
            distance: Distance::new(sample),
            each: records.filter_map(record).collect(),
        }
    }

    pub fn allow_for(&self, recipes: &Recipes, mixture: &mut Mixture) {
        for record in &self.each {
            let bump = |recipe: &[f64]| {
                (-FALL * self.distance.squared(recipe, &record.recipe) / record.squared_gap).exp()
            };
            let bumps: Vec<f64> = recipes.iter().map(bump).collect();
            for component in mixture.components.iter_mut().step_by(ONE_IN) {
                let warped = component.warp.forward(&record.values);
                for (mean, bump) in component.mean.iter_mut().zip(&bumps) {
                    *mean += bump * (warped[1] - warped[0]);
                }
            }
        }
    }
}
