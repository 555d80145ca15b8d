//! Runs that are known only to lie beyond a limit. A pass or a fail is such a run too.
//!
//! Each is replaced by a *site*: a measurement with extra noise, which moves the process as the limit
//! does. If the other runs give it the mean μ and the deviation s, and it lies above the limit c:
//!
//! ```text
//! z = (μ − c) / s        chance = Φ(z)        λ = φ(z) / Φ(z)        δ = λ (λ + z)
//! its mean becomes μ + s λ, and its variance s² (1 − δ)
//! ```
//!
//! The likelihood takes the runs once, in turn (assumed density filtering). The posterior goes through
//! them several times (expectation propagation; Minka, 2001).

use super::Side;
use crate::math::{ln, normal};
use crate::vector::{LEVEL, V, splat};
use fearless_simd::{dispatch, prelude::*};
use filmfit_dense::{Cholesky, dot};

/// Φ keeps its digits down to this z. Beyond it, λ is −z for any practical purpose.
const LEAST_Z: f64 = -30.0;
/// δ is held this far inside (0, 1), so that a site's noise is finite and positive.
const LEAST_SHARE: f64 = 1e-9;
/// Passes of expectation propagation. Each costs runs³, so more runs than this get a single pass.
const PASSES: usize = 3;
const MOST_RUNS_REVISITED: usize = 320;

impl Side {
    /// −1 below a limit, 1 above it, and 0 for a measurement.
    pub fn sign(self) -> f64 {
        match self {
            Self::Below => -1.0,
            Self::Exact => 0.0,
            Self::Above => 1.0,
        }
    }
}

/// What a limit does to a standard normal number that lies above −z.
pub(super) struct Truncation<T> {
    /// ln Φ(z).
    pub log_chance: T,
    /// λ.
    pub shift: T,
    /// δ.
    pub narrowing: T,
}

#[inline(always)]
pub(super) fn truncate<S: Simd>(simd: S, z: V<S>) -> Truncation<V<S>> {
    let held = z.max(splat(simd, LEAST_Z));
    let at = normal(simd, held);
    let shift = at.density / at.below;
    Truncation {
        log_chance: ln(simd, at.below) + (held * held - z * z) * 0.5,
        shift: shift + (held - z),
        narrowing: (shift * (shift + held))
            .max(splat(simd, LEAST_SHARE))
            .min(splat(simd, 1.0 - LEAST_SHARE)),
    }
}

pub(super) fn truncate_one(z: f64) -> Truncation<f64> {
    dispatch!(*LEVEL, simd => {
        let lanes = truncate(simd, splat(simd, z));
        Truncation {
            log_chance: lanes.log_chance[0],
            shift: lanes.shift[0],
            narrowing: lanes.narrowing[0],
        }
    })
}

/// A measurement that stands for a limit.
#[derive(Clone, Copy, Default)]
struct Site {
    /// 1 / its extra noise.
    precision: f64,
    /// Its value times that.
    pull: f64,
}

/// Replaces the limits among `values` by sites, and adds their noise to the square `matrix`, of which
/// the upper triangle is set. The limits stand last. Returns each site's noise, or `None` if the matrix is not positive definite.
pub(super) fn replace_limits(
    sides: &[Side],
    values: &mut [f64],
    matrix: &mut [f64],
    order: usize,
) -> Option<Vec<f64>> {
    let exact = sides
        .iter()
        .take_while(|&&side| side == Side::Exact)
        .count();
    let limited = sides.len() - exact;
    if limited == 0 {
        return Some(Vec::new());
    }
    let mut belief = Belief::given_exact(exact, values, matrix, order)?;
    let mut sites = vec![Site::default(); limited];
    let passes = if limited <= MOST_RUNS_REVISITED {
        PASSES
    } else {
        1
    };
    for pass in 1..=passes {
        for (at, site) in sites.iter_mut().enumerate() {
            let new = belief.site(at, *site, sides[exact + at], values[exact + at]);
            // The last pass never returns to an earlier run.
            let first = if pass == passes { at } else { 0 };
            dispatch!(*LEVEL, _simd => belief.exchange(at, *site, new, first));
            *site = new;
        }
    }
    for (run, site) in (exact..).zip(&sites) {
        values[run] = site.pull / site.precision;
        matrix[run * order + run] += 1.0 / site.precision;
    }
    Some(sites.iter().map(|site| 1.0 / site.precision).collect())
}

/// The joint normal distribution of the runs that have limits.
struct Belief {
    mean: Vec<f64>,
    /// A square matrix, of which the upper triangle is set.
    covariance: Vec<f64>,
}

impl Belief {
    /// Given the first `exact` of the values.
    fn given_exact(exact: usize, values: &[f64], matrix: &[f64], order: usize) -> Option<Self> {
        let block = |runs: std::ops::Range<usize>| {
            let rows = runs.clone().map(|row| &matrix[row * order..][runs.clone()]);
            rows.flatten().copied().collect::<Vec<_>>()
        };
        let limited = exact..values.len();
        let mut covariance = block(limited.clone());
        if exact == 0 {
            let mean = vec![0.0; limited.len()];
            return Some(Self { mean, covariance });
        }
        let cholesky = Cholesky::new(&mut block(0..exact), exact)?;
        let mut whitened = values[..exact].to_vec();
        cholesky.whiten(&mut whitened);
        let mut columns = Vec::with_capacity(exact * limited.len());
        for run in limited {
            let start = columns.len();
            columns.extend((0..exact).map(|row| matrix[row * order + run]));
            cholesky.whiten(&mut columns[start..]);
        }
        let explained = filmfit_dense::row_products(&columns, exact);
        for (entry, explained) in covariance.iter_mut().zip(explained) {
            *entry -= explained;
        }
        let means = columns.chunks(exact).map(|column| dot(column, &whitened));
        Some(Self {
            mean: means.collect(),
            covariance,
        })
    }

    /// The site of one run's limit, from the belief without its `old` site.
    fn site(&self, at: usize, old: Site, side: Side, limit: f64) -> Site {
        let own_variance = self.covariance[at * self.mean.len() + at];
        let variance = 1.0 / (1.0 / own_variance - old.precision);
        let mean = variance * (self.mean[at] / own_variance - old.pull);
        let deviation = variance.sqrt();
        let z = side.sign() * (mean - limit) / deviation;
        let Truncation {
            shift, narrowing, ..
        } = truncate_one(z);
        let precision = narrowing / (variance * (1.0 - narrowing));
        Site {
            precision,
            pull: precision * (mean + side.sign() * deviation * shift / narrowing),
        }
    }

    /// Takes one run's `new` site for its `old` one. Only the runs from `first` are kept up to date.
    #[inline(always)]
    fn exchange(&mut self, at: usize, old: Site, new: Site, first: usize) {
        let count = self.mean.len();
        let entry = |run: usize| self.covariance[run.min(at) * count + run.max(at)];
        let column: Vec<f64> = (0..count).map(entry).collect();
        let precision = new.precision - old.precision;
        let divisor = 1.0 + precision * column[at];
        let step = (new.pull - old.pull - precision * self.mean[at]) / divisor;
        for row in first..count {
            self.mean[row] += step * column[row];
            let factor = column[row] * precision / divisor;
            let entries = &mut self.covariance[row * count..][row..count];
            for (entry, other) in entries.iter_mut().zip(&column[row..]) {
                *entry -= factor * other;
            }
        }
    }
}
