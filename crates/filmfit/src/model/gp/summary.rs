//! What a process found, in the response's own unit.

use super::{Conditioned, Process};
use crate::Result;
use crate::dataset::{Recipes, Sample, Standing};
use crate::model::Forecast;
use crate::model::discoveries::{Drift, Regimes, Scatter};
use crate::numbers::{mean, quantile, range};
use filmfit_lanes::process::Component;
use itertools::Itertools;

/// A nested grouping is reported if its groups share at least this much of a run's variance.
const LEAST_GROUP_SHARE: f64 = 0.2;
/// Sizes are averaged over at most this many of the runs.
const PROBES: usize = 16;

impl Process {
    /// The place of the grouping that was stated, or whose error counts.
    pub fn grouping(&self, sample: &Sample) -> Option<usize> {
        let at = self.reading.terms.grouping?;
        let shares = self.main.group_shares(&self.reading.view(sample));
        let is_nested = sample.circumstances.groupings[at].standing == Standing::Nested;
        (!is_nested || quantile(&shares, 0.5) >= LEAST_GROUP_SHARE).then_some(at)
    }

    /// How the scatter divides, if the runs have groups.
    pub fn scatter(&self, sample: &Sample) -> Result<Option<Scatter>> {
        let Some(at) = self.grouping(sample) else {
            return Ok(None);
        };
        let view = self.reading.view(sample);
        let posteriors = self.main.condition(&view, None)?;
        let middle = quantile(&sample.without(&self.main.unseen).y, 0.5);
        let output = self.reading.output;
        let draws = posteriors.components(&sample.recipes.subset([0]));
        let size = |variance: &dyn Fn(&Component, f64) -> f64| {
            let sizes = draws
                .iter()
                .zip(&posteriors.group_variances)
                .map(|(draw, &between)| {
                    let slope = draw.warp.slope(output.apply(middle)) * output.slope(middle);
                    variance(draw, between).sqrt() / slope
                });
            quantile(&sizes.collect_vec(), 0.5)
        };
        let grouping = &sample.circumstances.groupings[at];
        let codes = grouping.codes.iter().filter(|code| !code.is_nan());
        Ok(Some(Scatter {
            name: grouping.name.clone(),
            groups: codes.unique_by(|code| code.to_bits()).count(),
            between: size(&|_, between| between),
            within: size(&|draw, between| draw.noise - between),
        }))
    }

    /// How far the same recipes have moved from the first run to the last, if drift is a term.
    pub fn drift(&self, sample: &Sample) -> Result<Option<Drift>> {
        let order = sample.circumstances.order.as_ref();
        let Some(order) = order.filter(|_| self.reading.terms.drifts) else {
            return Ok(None);
        };
        let conditioned = Conditioned::new(self, sample, None)?;
        let by_response = (0..sample.len()).sorted_by(|&a, &b| sample.y[a].total_cmp(&sample.y[b]));
        let probes = by_response
            .step_by(sample.len().div_ceil(PROBES))
            .collect_vec();
        let probes = sample.recipes.subset(probes);
        let level_at = |time: f64| {
            mean(
                &self
                    .at_times(&conditioned, sample, &probes, &[time; PROBES])
                    .values(),
            )
        };
        let (first, last) = range(order.times.iter().copied());
        let levels = crate::numbers::spaced((first, last), 9)
            .map(level_at)
            .collect_vec();
        let (low, high) = range(levels.iter().copied());
        Ok(Some(Drift {
            name: order.name.clone(),
            first: levels[0],
            last: levels[levels.len() - 1],
            swing: high - low,
        }))
    }

    /// For `runs` of a new group, each at its own time. `None` unless the process of `sample` drifts.
    pub fn forecast_in_time(&self, sample: &Sample, runs: &Sample) -> Result<Option<Forecast>> {
        let order = runs.circumstances.order.as_ref();
        let Some(order) = order.filter(|_| self.reading.terms.drifts) else {
            return Ok(None);
        };
        let conditioned = Conditioned::new(self, sample, None)?;
        Ok(Some(self.at_times(
            &conditioned,
            sample,
            &runs.recipes,
            &order.times,
        )))
    }

    fn at_times(
        &self,
        conditioned: &Conditioned,
        sample: &Sample,
        recipes: &Recipes,
        times: &[f64],
    ) -> Forecast {
        let next = self.reading.view(sample).next;
        let group = &next[..next.len() - 1];
        let timed = recipes
            .iter()
            .zip(times)
            .map(|(recipe, &time)| [recipe, group, &[time]].concat());
        conditioned.forecast_in_place(&Recipes::new(sample.categorical.len() + next.len(), timed))
    }

    /// The gap between two regimes, if there are two.
    pub fn regimes(&self, sample: &Sample) -> Option<Regimes> {
        let upper = self.upper.as_ref()?;
        Some(Regimes {
            under: range(sample.without(&self.main.unseen).y).1,
            over: range(sample.without(&upper.part.unseen).y).0,
        })
    }
}
