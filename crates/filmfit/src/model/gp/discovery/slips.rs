//! Slips and outliers. A run that looks odd is judged by a process that has not seen it, with the
//! density p, and by Bayes' rule among three accounts of its value y:
//!
//! ```text
//! it is true:                      p(y)
//! its decimal point has slipped:   a small chance × the sum of m p(m y), for m = 10, 1/10, 100, …
//! it is unrelated to the recipe:   a small chance × a wide Cauchy density
//! ```
//!
//! A far setting has slipped if p(y) is clearly higher with its decimal point moved.

use super::odd::{CORRECTIONS, FarSetting, far_settings, is_at_an_edge, is_mark, stands_out};
use crate::Result;
use crate::dataset::{Recipes, Sample};
use crate::model::gp::records::untested_gap;
use crate::model::gp::{Conditioned, Doubt, Process, Suspect};
use crate::numbers::{quantile, range};
use filmfit_lanes::process::Mixture;
use statrs::distribution::{Cauchy, Continuous, StudentsT};

/// The chances that a run has a slipped decimal point, and that it is unrelated to its recipe.
const SLIPPED: f64 = 0.005;
const UNRELATED: f64 = 0.005;
/// Beyond the other runs' settings, a new regime is this many times likelier than an unrelated value is among them.
const AT_AN_EDGE: f64 = 20.0;
/// A slip that stands out from all values does great harm, so it is set aside at this many times lower
/// odds. It is then kept as a possible record.
const HARM: f64 = 15.0;
/// Measured errors have heavier tails than the process has, so p is Student's with this many degrees of freedom.
const FREEDOM: f64 = 10.0;
/// A far setting has slipped if moving its decimal point makes p(y) this many times higher.
const ODDS_OF_SETTING: f64 = 5.0;
/// No record lies further than this many ranges beyond the other runs.
const FURTHEST_RECORD: f64 = 10.0;

/// A run that is set aside until it is judged.
pub(super) fn on_trial(run: usize) -> Suspect {
    Suspect {
        run,
        expected: f64::NAN,
        doubt: Doubt::Outlier,
    }
}

/// Those of the `odd` runs that are probably not true. The process has seen none of them.
pub(super) fn judge(process: &Process, sample: &Sample, odd: &[usize]) -> Result<Vec<Suspect>> {
    let trial = Trial {
        process,
        sample,
        conditioned: Conditioned::new(process, sample, None)?,
        recipes: process.reading.view(sample).sample.recipes,
        trusted: process.trusted(sample).y,
    };
    let far_settings = far_settings(sample);
    let judged = |&run: &usize| match far_settings.iter().find(|far| far.run == run) {
        Some(far) => trial.of_setting(far),
        None => trial.of_value(run),
    };
    Ok(odd.iter().filter_map(judged).collect())
}

struct Trial<'a> {
    process: &'a Process,
    sample: &'a Sample,
    conditioned: Conditioned,
    /// Each run's, with its own group and time.
    recipes: Recipes,
    /// The values that the process has seen.
    trusted: Vec<f64>,
}

impl Trial<'_> {
    fn of_setting(&self, far: &FarSetting) -> Option<Suspect> {
        let y = self.sample.y[far.run];
        let mut recipe = self.recipes.get(far.run).to_vec();
        let as_written = self.mixture(&recipe);
        recipe[far.factor] = far.corrected;
        let as_moved = self.mixture(&recipe);
        let has_slipped =
            self.density(&as_moved, y) > ODDS_OF_SETTING * self.density(&as_written, y);
        has_slipped.then(|| self.suspect(far.run, &as_moved, Doubt::Setting))
    }

    fn of_value(&self, run: usize) -> Option<Suspect> {
        let y = self.sample.y[run];
        let mixture = self.mixture(self.recipes.get(run));
        let (low, high) = range(self.trusted.iter().copied());
        let wide = Cauchy::new(quantile(&self.trusted, 0.5), high - low).ok()?;

        let correct = self.density(&mixture, y);
        let corrected =
            |(times, share): &(f64, f64)| share * times * self.density(&mixture, times * y);
        // Zero has no decimal point to move.
        let slipped = if y == 0.0 {
            0.0
        } else {
            SLIPPED * CORRECTIONS.iter().map(corrected).sum::<f64>()
        };
        let unrelated = if is_mark(y) { 1.0 } else { UNRELATED } * wide.pdf(y);
        let harm = if stands_out(self.sample, run) {
            HARM
        } else {
            1.0
        };

        let beyond = (y - high).max(low - y) / (high - low);
        let is_edge = is_at_an_edge(self.sample, run);
        let changes_sign = (y < 0.0 && low > 0.0) || (y > 0.0 && high < 0.0);
        let may_be_record =
            beyond > 0.0 && (is_edge || (beyond < FURTHEST_RECORD && !changes_sign)) && !is_mark(y);
        let surprise = if is_edge {
            AT_AN_EDGE * unrelated
        } else {
            unrelated
        };
        let doubt = if slipped > surprise + correct {
            Doubt::DecimalPoint
        } else if may_be_record && untested_gap(self.sample, run, None).is_some() {
            Doubt::Record
        } else {
            Doubt::Outlier
        };
        (harm * slipped + unrelated > correct).then(|| self.suspect(run, &mixture, doubt))
    }

    fn mixture(&self, recipe: &[f64]) -> Mixture {
        self.conditioned
            .mixture_in_place(&Recipes::new(recipe.len(), [recipe]))
    }

    fn suspect(&self, run: usize, mixture: &Mixture, doubt: Doubt) -> Suspect {
        let reading = self.process.reading;
        let median = reading.output.undo(mixture.quantile(0.0)[0]);
        Suspect {
            run,
            expected: reading.bounds.hold(median),
            doubt,
        }
    }

    /// p, for a mixture at one point.
    fn density(&self, mixture: &Mixture, y: f64) -> f64 {
        let output = self.process.reading.output;
        let scaled = output.apply(y);
        if !scaled.is_finite() {
            return 0.0;
        }
        let student =
            StudentsT::new(0.0, 1.0, FREEDOM).expect("the degrees of freedom are positive");
        let of_draws = mixture.components.iter().map(|draw| {
            let warp = draw.warp.reaching(scaled);
            let deviation = (draw.variance[0] + draw.noise).sqrt();
            let z = (warp.forward(&[scaled])[0] - draw.mean[0]) / deviation;
            draw.weight[0] * student.pdf(z) * warp.slope(scaled) / deviation
        });
        of_draws.sum::<f64>() * output.slope(y)
    }
}
