//! Slips and outliers. A run that looks odd is judged by a process that has not seen it, with the
//! density p, and by Bayes' rule among three accounts of its value y:
//!
//! ```text
//! it is true:                      p(y)
//! its decimal point has slipped:   a small chance × the sum of m p(m y), for m = 10, 1/10, 100, …
//! it is unrelated to the recipe:   a small chance × a wide Cauchy density
//! ```

use crate::Result;
use crate::dataset::{Distance, Sample, Side};
use crate::model::gp::{Conditioned, Doubt, Process, Suspect};
use crate::numbers::{quantile, range, rms};
use filmfit_lanes::process::Mixture;
use itertools::Itertools;
use statrs::distribution::{Cauchy, Continuous, StudentsT};

/// With fewer runs, none can be told from the others.
const FEWEST_RUNS: usize = 7;
/// At most one run in this many is set aside.
const ONE_IN: usize = 6;
/// Values are far if the gap to all the others is this many times the range of those.
const FAR: f64 = 2.0;
/// A residual is odd if it is this many times the root mean square of the others.
const ODD: f64 = 3.0;
/// The chances that a run has a slipped decimal point, and that it is unrelated to its recipe.
const SLIPPED: f64 = 0.005;
const UNRELATED: f64 = 0.005;
/// What puts a decimal point right, with each one's share of such slips. A thousand is a wrong unit.
const CORRECTIONS: [(f64, f64); 6] = [
    (0.1, 0.35),
    (10.0, 0.35),
    (0.01, 0.075),
    (100.0, 0.075),
    (1e-3, 0.075),
    (1e3, 0.075),
];
/// Measured errors have heavier tails than the process has, so p is Student's with this many degrees of freedom.
const FREEDOM: f64 = 10.0;
/// No record lies further than this many ranges beyond the other runs.
const FURTHEST_RECORD: f64 = 10.0;

/// The most runs that may be set aside.
pub(super) fn most(sample: &Sample) -> usize {
    if sample.len() < FEWEST_RUNS {
        0
    } else {
        sample.len() / ONE_IN
    }
}

/// Measurements far beyond all others, which would set the scale of any fit. Several hide each other
/// from the residuals, so they are found by their values alone.
pub(super) fn far_values(sample: &Sample) -> Vec<usize> {
    let (marks, mut runs): (Vec<usize>, Vec<usize>) =
        (0..sample.len()).partition(|&run| is_mark(sample.y[run]));
    runs.sort_by(|&a, &b| sample.y[a].total_cmp(&sample.y[b]));
    let most = most(sample);
    if most == 0 || runs.len() <= 2 * most + 1 {
        return Vec::new();
    }
    let y = |place: usize| sample.y[runs[place]];
    let mut first = most;
    let mut last = runs.len() - 1 - most;
    // The body of the values grows outwards, and stops at a gap.
    loop {
        let reach = FAR * (y(last) - y(first));
        if first > 0 && y(first) - y(first - 1) <= reach {
            first -= 1;
        } else if last + 1 < runs.len() && y(last + 1) - y(last) <= reach {
            last += 1;
        } else {
            break;
        }
    }
    let ends = [&runs[..first], &runs[last + 1..]];
    let unsupported = ends
        .into_iter()
        .flat_map(|end| end.iter().filter(|&&run| !is_supported(sample, run, end)));
    let marks = marks
        .iter()
        .filter(|&&run| !(y(first)..=y(last)).contains(&sample.y[run]));
    let far = unsupported.chain(marks).copied();
    far.filter(|&run| sample.sides[run] == Side::Exact)
        .sorted()
        .collect()
}

/// −999, 9999 and the like, which instruments write for "no value".
fn is_mark(y: f64) -> bool {
    let digits = y.abs().to_string().replace('.', "");
    digits.bytes().all(|digit| digit == b'9') && y.abs() >= if y < 0.0 { 99.0 } else { 999.0 }
}

/// Whether a run with the nearest recipe is one of those that measured `alike`.
fn is_supported(sample: &Sample, run: usize, alike: &[usize]) -> bool {
    let distance = Distance::new(sample);
    let gap = |other: usize| distance.squared(sample.recipes.get(run), sample.recipes.get(other));
    let others = (0..sample.len()).filter(|&other| other != run);
    let nearest = others.map(gap).fold(f64::INFINITY, f64::min);
    alike
        .iter()
        .any(|&other| other != run && gap(other) <= 1.001 * nearest)
}

/// The run with the largest residual, if that is odd and no neighbour measured the same.
pub(super) fn oddest(sample: &Sample, residuals: &[(usize, f64)]) -> Option<usize> {
    let &(run, residual) = residuals
        .iter()
        .max_by(|a, b| a.1.abs().total_cmp(&b.1.abs()))?;
    let others = residuals.iter().filter(|other| other.0 != run);
    if residual.abs() <= ODD * rms(others.map(|other| other.1)) {
        return None;
    }
    let gap = |other: usize| (sample.y[other] - sample.y[run]).abs();
    let others = (0..sample.len()).filter(|&other| other != run);
    let (closest, next) = others
        .sorted_by(|&a, &b| gap(a).total_cmp(&gap(b)))
        .next_tuple()?;
    let has_twin = gap(closest) < gap(next) / 3.0 && is_supported(sample, run, &[closest]);
    (!has_twin).then_some(run)
}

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
    let output = process.reading.output;
    let conditioned = Conditioned::new(process, sample, None)?;
    let recipes = process.reading.view(sample).sample.recipes;
    let trusted = process.trusted(sample).y;
    let (low, high) = range(trusted.iter().copied());
    let wide = Cauchy::new(quantile(&trusted, 0.5), high - low).expect("the trusted runs vary");
    let judged = |&run: &usize| {
        let y = sample.y[run];
        let mixture = conditioned.mixture_in_place(&recipes.subset([run]));
        let density = |y: f64| match output.apply(y) {
            scaled if scaled.is_finite() => density(&mixture, scaled) * output.slope(y),
            _ => 0.0,
        };
        let corrected = CORRECTIONS
            .iter()
            .map(|(times, share)| share * times * density(times * y));
        // Zero has no decimal point to move.
        let slipped = if y == 0.0 {
            0.0
        } else {
            SLIPPED * corrected.sum::<f64>()
        };
        let unrelated = if is_mark(y) { 1.0 } else { UNRELATED } * wide.pdf(y);
        let beyond = (y - high).max(low - y) / (high - low);
        let doubt = if slipped > unrelated {
            Doubt::DecimalPoint
        } else if beyond > 0.0 && beyond < FURTHEST_RECORD && !is_mark(y) {
            Doubt::Record
        } else {
            Doubt::Outlier
        };
        let expected = process
            .reading
            .bounds
            .hold(output.undo(mixture.quantile(0.0)[0]));
        (slipped + unrelated > density(y)).then_some(Suspect {
            run,
            expected,
            doubt,
        })
    };
    Ok(odd.iter().filter_map(judged).collect())
}

/// p, for a mixture at one point.
fn density(mixture: &Mixture, y: f64) -> f64 {
    let student = StudentsT::new(0.0, 1.0, crate::knob("FREEDOM", FREEDOM))
        .expect("the degrees of freedom are positive");
    let of_draws = mixture.components.iter().map(|draw| {
        let warp = draw.warp.reaching(y);
        let deviation = (draw.variance[0] + draw.noise).sqrt();
        let z = (warp.forward(&[y])[0] - draw.mean[0]) / deviation;
        draw.weight[0] * student.pdf(z) * warp.slope(y) / deviation
    });
    of_draws.sum()
}
