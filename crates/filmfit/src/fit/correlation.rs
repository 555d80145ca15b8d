//! How the responses' errors go together. It is learned from the residuals of the runs, and shrunk
//! toward none. In Fisher's z = atanh r, whose variance for n runs is 1 / (n − 3):
//!
//! ```text
//! z ← z · max(0, 1 − 2 / (z² (n − 3)))
//! ```

use super::training::Chosen;
use crate::Result;
use crate::numbers::correlation;
use filmfit_dense::Cholesky;
use itertools::Itertools;

const FEWEST_RUNS: usize = 6;
/// The 2 of the formula. Five in six correlations that are only luck come to nothing.
const SHRINKAGE: f64 = 2.0;
const LARGEST: f64 = 0.999;
/// Pairs that contradict each other are all weakened by this factor, until they agree.
const WEAKENING: f64 = 0.97;

/// A positive definite matrix, with a row for each response.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Correlations {
    pub rows: Vec<Vec<f64>>,
}

impl Correlations {
    pub fn none(responses: usize) -> Self {
        let row = |one| {
            (0..responses)
                .map(|other| f64::from(one == other))
                .collect()
        };
        Self {
            rows: (0..responses).map(row).collect(),
        }
    }

    /// `runs` is the number in the dataset.
    pub fn learn(responses: &[Chosen], runs: usize) -> Result<Self> {
        let mut found = Self::none(responses.len());
        if responses.len() == 1 {
            return Ok(found);
        }
        let residuals: Vec<Vec<f64>> = responses
            .iter()
            .map(|one| residuals(one, runs))
            .try_collect()?;
        let pairs = (0..responses.len()).tuple_combinations().collect_vec();
        let mut values = pairs
            .iter()
            .map(|&(a, b)| shrunk(&residuals[a], &residuals[b]))
            .collect_vec();
        loop {
            for (&(a, b), value) in pairs.iter().zip(&mut values) {
                found.rows[a][b] = *value;
                found.rows[b][a] = *value;
                *value *= WEAKENING;
            }
            if found.is_valid(responses.len()) {
                return Ok(found);
            }
        }
    }

    pub fn is_valid(&self, responses: usize) -> bool {
        let all = (0..responses).collect_vec();
        let is_row = |(at, row): (usize, &Vec<f64>)| row.len() == responses && row[at] == 1.0;
        self.rows.len() == responses
            && self.rows.iter().enumerate().all(is_row)
            && all
                .iter()
                .tuple_combinations()
                .all(|(&a, &b)| self.rows[a][b] == self.rows[b][a])
            && self.factor(&all).is_some()
    }

    /// Whether any two of these responses correlate.
    pub fn links(&self, responses: &[usize]) -> bool {
        responses
            .iter()
            .tuple_combinations()
            .any(|(&a, &b)| self.rows[a][b] != 0.0)
    }

    /// The Cholesky factor of the part for these responses.
    pub fn factor(&self, responses: &[usize]) -> Option<Cholesky> {
        let entries = responses.iter().cartesian_product(responses);
        let mut matrix = entries.map(|(&a, &b)| self.rows[a][b]).collect_vec();
        Cholesky::new(&mut matrix, responses.len())
    }
}

/// One for each run of the dataset, with NaN where there is none. Labels have none.
fn residuals(chosen: &Chosen, runs: usize) -> Result<Vec<f64>> {
    let Chosen {
        sample, learned, ..
    } = chosen;
    let known = match learned.process() {
        Some(process) => process.residuals(sample)?,
        None if sample.labels.is_some() => Vec::new(),
        None => {
            let model = learned.prepare(sample, learned.bounds(sample), None, None)?;
            let errors = sample.y.iter().zip(model.values(&sample.recipes));
            errors.map(|(y, value)| y - value).enumerate().collect()
        }
    };
    let mut residuals = vec![f64::NAN; runs];
    for (at, residual) in known {
        residuals[sample.runs[at]] = residual;
    }
    Ok(residuals)
}

fn shrunk(a: &[f64], b: &[f64]) -> f64 {
    let pairs = a.iter().zip(b).filter(|(a, b)| !a.is_nan() && !b.is_nan());
    let (a, b): (Vec<f64>, Vec<f64>) = pairs.unzip();
    let z = correlation(&a, &b).clamp(-LARGEST, LARGEST).atanh();
    let clarity = z * z * (a.len() as f64 - 3.0);
    if a.len() >= FEWEST_RUNS && clarity > SHRINKAGE {
        (z * (1.0 - SHRINKAGE / clarity)).tanh()
    } else {
        0.0
    }
}
