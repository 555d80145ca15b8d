//! Factors whose sum every run has kept, as the parts of a mixture do.

use super::constraint::{LinearConstraint, Term};
use crate::dataset::Dataset;
use crate::numbers::{plain, quantile, range, significant};
use crate::spec::Relation;
use itertools::Itertools;

/// A sum may vary by this share of the least range among its factors.
const SLACK: f64 = 0.03;
/// Among more factors than this, only neighbouring columns are tried.
const MOST_COMBINED: usize = 14;
/// Two recipes keep many sums by accident.
const FEWEST_RECIPES: usize = 3;

/// Whether some factors keep one sum in every run.
pub(crate) fn has_mixture(data: &Dataset) -> bool {
    !mixtures(data).is_empty()
}

/// The smallest sets of factors whose sum is the same in every run.
pub(super) fn mixtures(data: &Dataset) -> Vec<LinearConstraint> {
    let recipes = (data.recipes.iter())
        .filter(|recipe| !data.is_control(recipe))
        .unique_by(|recipe| recipe.iter().map(|value| value.to_bits()).collect_vec())
        .collect_vec();
    if recipes.len() < FEWEST_RECIPES {
        return Vec::new();
    }
    let span = |factor: usize| {
        let (low, high) = range(recipes.iter().map(|recipe| recipe[factor]));
        high - low
    };
    let spans = (0..data.factors.len()).map(span).collect_vec();
    let is_varied_number =
        |&factor: &usize| data.factors[factor].levels.is_none() && spans[factor] > 0.0;
    let numbers = (0..spans.len()).filter(is_varied_number).collect_vec();

    let mut found: Vec<LinearConstraint> = Vec::new();
    for set in sets_by_size(&numbers) {
        let is_taken = |&factor: &usize| found.iter().any(|mixture| mixture.has(factor));
        let sum = |recipe: &&[f64]| set.iter().map(|&factor| recipe[factor]).sum::<f64>();
        let (least_span, _) = range(set.iter().map(|&factor| spans[factor]));
        let keeps_sum =
            |recipe: &&[f64]| (sum(recipe) - sum(&recipes[0])).abs() <= SLACK * least_span;
        if !set.iter().any(is_taken) && recipes.iter().all(keeps_sum) {
            let total = roundest(&recipes.iter().map(sum).collect_vec());
            found.push(mixture(data, &set, total));
        }
    }
    found
}

fn sets_by_size(factors: &[usize]) -> impl Iterator<Item = Vec<usize>> {
    (2..=factors.len()).flat_map(|size| {
        if factors.len() <= MOST_COMBINED {
            factors.iter().copied().combinations(size).collect_vec()
        } else {
            factors.windows(size).map(<[usize]>::to_vec).collect()
        }
    })
}

/// The roundest number that the sums allow: 100 for 99.9 to 100.1.
fn roundest(sums: &[f64]) -> f64 {
    let (low, high) = range(sums.iter().copied());
    let median = quantile(sums, 0.5);
    let is_close = |total: &f64| (total - median).abs() <= high - low + 1e-12 * median.abs();
    let mut roundings = (1..=12).filter_map(|digits| significant(median, digits).parse().ok());
    roundings.find(is_close).unwrap_or(median)
}

fn mixture(data: &Dataset, factors: &[usize], total: f64) -> LinearConstraint {
    let mut names = factors.iter().map(|&at| data.factors[at].quantity.bare());
    let term = |&factor: &usize| Term {
        factor,
        weight: 1.0,
    };
    LinearConstraint {
        text: format!("{} = {}", names.join(" + "), plain(total)),
        terms: factors.iter().map(term).collect(),
        relation: Relation::Equal,
        total,
    }
}
