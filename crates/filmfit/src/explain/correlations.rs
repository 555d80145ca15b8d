//! Pearson's correlation between columns.

use crate::dataset::Quantity;
use crate::numbers::{correlation, range, varies};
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
    let is_defined =
        |values: &[f64]| values.len() >= FEWEST_PAIRS && varies(range(values.iter().copied()));
    (is_defined(&a) && is_defined(&b)).then(|| correlation(&a, &b))
}
