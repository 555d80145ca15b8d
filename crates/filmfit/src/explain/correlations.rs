//! Pearson's correlation between columns.

use crate::dataset::Quantity;
use crate::numbers::{deviation, mean, range, varies};
use itertools::Itertools;
use serde::Serialize;

const FEWEST_PAIRS: usize = 3;

/// Pearson's r for each pair of columns, over the runs that have both.
#[derive(Clone, Debug, Serialize)]
pub struct Correlations {
    /// The columns.
    pub columns: Vec<Quantity>,
    /// Row by row; `None` where a column is constant or under three runs have both.
    pub matrix: Vec<Vec<Option<f64>>>,
}

/// A column with one value for each run, or NaN.
pub(crate) struct Variable {
    pub quantity: Quantity,
    pub values: Vec<f64>,
}

impl Correlations {
    pub(crate) fn new(variables: Vec<Variable>) -> Self {
        let row = |a: &Variable| {
            variables
                .iter()
                .map(|b| pearson(&a.values, &b.values))
                .collect()
        };
        Self {
            matrix: variables.iter().map(row).collect(),
            columns: variables
                .into_iter()
                .map(|variable| variable.quantity)
                .collect(),
        }
    }
}

/// The mean product of the standardised values, over the runs that have both.
fn pearson(a: &[f64], b: &[f64]) -> Option<f64> {
    let (a, b): (Vec<f64>, Vec<f64>) = a
        .iter()
        .zip(b)
        .filter(|(a, b)| !a.is_nan() && !b.is_nan())
        .unzip();
    let products = filmfit_dense::dot(&standardised(&a)?, &standardised(&b)?);
    Some((products / a.len() as f64).clamp(-1.0, 1.0))
}

fn standardised(values: &[f64]) -> Option<Vec<f64>> {
    if values.len() < FEWEST_PAIRS || !varies(range(values.iter().copied())) {
        return None;
    }
    let centre = mean(values);
    let spread = deviation(values);
    Some(
        values
            .iter()
            .map(|value| (value - centre) / spread)
            .collect_vec(),
    )
}
