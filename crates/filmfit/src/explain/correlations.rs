//! Pearson's correlation between columns.

use crate::dataset::Quantity;
use crate::numbers::{deviation, mean, range, varies};
use itertools::Itertools;
use serde::Serialize;

/// Pearson's r for each pair of columns, over the runs that have both.
#[derive(Clone, Debug, Serialize)]
pub struct Correlations {
    /// The columns.
    pub columns: Vec<Quantity>,
    /// Row by row; `None` where a column is constant or under three runs have both.
    pub matrix: Vec<Vec<Option<f64>>>,
}

impl Correlations {
    pub(crate) fn new(columns: Vec<(Quantity, Vec<f64>)>) -> Self {
        let matrix = columns
            .iter()
            .map(|(_, a)| columns.iter().map(|(_, b)| pearson(a, b)).collect())
            .collect();
        Self {
            matrix,
            columns: columns.into_iter().map(|(quantity, _)| quantity).collect(),
        }
    }
}

fn pearson(a: &[f64], b: &[f64]) -> Option<f64> {
    let (a, b): (Vec<f64>, Vec<f64>) = a
        .iter()
        .zip(b)
        .filter(|(a, b)| !a.is_nan() && !b.is_nan())
        .unzip();
    let standardised = |values: &[f64]| {
        let (centre, spread) = (mean(values), deviation(values));
        (values.len() > 2 && varies(range(values.iter().copied())))
            .then(|| values.iter().map(|v| (v - centre) / spread).collect_vec())
    };
    Some(
        (filmfit_dense::dot(&standardised(&a)?, &standardised(&b)?) / a.len() as f64)
            .clamp(-1.0, 1.0),
    )
}
