//! Linear limits on the factors: those that the user requires, and sums that every run has kept.

use super::goals::{Relation, comparisons, pointing};
use crate::Result;
use crate::dataset::{Dataset, syntax};
use crate::numbers::{plain, quantile, range};
use crate::table::names;
use itertools::Itertools;

const EXAMPLE: &str = "--require \"a+b+c<=100\" or \"2*a-b>=0\"";

/// Σ weight · factor, compared with `bound`.
#[derive(Clone, Debug)]
pub(super) struct Limit {
    pub text: String,
    pub terms: Vec<(usize, f64)>,
    pub relation: Relation,
    pub bound: f64,
}

impl Limit {
    /// How far the sum lies past what is allowed, with its sign; 0 within rounding. A factor that does not apply adds nothing.
    pub fn excess(&self, recipe: &[f64]) -> f64 {
        let parts = self
            .terms
            .iter()
            .map(|&(factor, weight)| weight * recipe[factor])
            .filter(|part| !part.is_nan());
        let (sum, size) = parts.fold((-self.bound, self.bound.abs()), |(sum, size), part| {
            (sum + part, size + part.abs())
        });
        match self.relation {
            _ if sum.abs() <= 1e-12 * size => 0.0,
            Relation::AtMost => sum.max(0.0),
            Relation::AtLeast => sum.min(0.0),
            Relation::Equal => sum,
        }
    }

    pub fn weight(&self, factor: usize) -> Option<f64> {
        self.terms
            .iter()
            .find(|(other, _)| *other == factor)
            .map(|(_, weight)| *weight)
    }

    pub fn parse(text: &str, data: &Dataset) -> Result<Self> {
        let (left, relation, right) = comparisons(text)
            .next()
            .ok_or_else(|| pointing(text, text, "a limit needs <=, >= or =", EXAMPLE))?;
        let (mut weights, mut bound) = (vec![0.0; data.factors.len()], 0.0);
        for (side, sign) in [(left, 1.0), (right, -1.0)] {
            let mut rest = side.trim();
            loop {
                let (sign, unsigned) = rest
                    .strip_prefix('-')
                    .map_or((sign, rest.strip_prefix('+').unwrap_or(rest)), |unsigned| {
                        (-sign, unsigned)
                    });
                // A name may hold + or − itself, so the longest stretch that is a term is taken.
                let ends = unsigned
                    .match_indices(['+', '-'])
                    .map(|(at, _)| at)
                    .chain([unsigned.len()])
                    .collect_vec();
                let found = ends
                    .iter()
                    .rev()
                    .find_map(|&end| Some((end, term(&unsigned[..end], data)?)));
                let fault = || {
                    format!(
                        "this should be a number, a factor or a number times a factor; the factors are {}",
                        data.factor_names().join(", ")
                    )
                };
                let (end, (factor, weight)) =
                    found.ok_or_else(|| pointing(text, &unsigned[..ends[0]], &fault(), EXAMPLE))?;
                match factor {
                    Some(factor) if data.factors[factor].levels.is_some() => {
                        return Err(pointing(
                            text,
                            &unsigned[..end],
                            "a category cannot be added up",
                            EXAMPLE,
                        ));
                    }
                    Some(factor) => weights[factor] += sign * weight,
                    None => bound -= sign * weight,
                }
                rest = &unsigned[end..];
                if rest.is_empty() {
                    break;
                }
            }
        }
        let terms = weights
            .into_iter()
            .enumerate()
            .filter(|(_, weight)| *weight != 0.0)
            .collect_vec();
        if terms.is_empty() {
            return Err(pointing(text, text, "a limit needs a factor", EXAMPLE));
        }
        Ok(Self {
            text: text.trim().to_owned(),
            terms,
            relation,
            bound,
        })
    }

    /// The smallest sets of factors whose sum is the same in every run, within 3 % of the least range among them.
    pub fn mixtures(data: &Dataset) -> Vec<Self> {
        let runs = data
            .recipes
            .iter()
            .filter(|recipe| !data.is_control(recipe))
            .unique_by(|recipe| recipe.iter().map(|value| value.to_bits()).collect_vec())
            .collect_vec();
        let spans = (0..data.factors.len())
            .map(|factor| range(runs.iter().map(|recipe| recipe[factor])))
            .map(|(low, high)| high - low)
            .collect_vec();
        let numbers = (0..spans.len())
            .filter(|&factor| {
                data.factors[factor].levels.is_none() && spans[factor] > 0.0 && runs.len() > 2
            })
            .collect_vec();
        // Among many factors, only neighbouring columns are tried.
        let sets = (2..=numbers.len()).flat_map(|size| match numbers.len() {
            ..=14 => numbers.iter().copied().combinations(size).collect_vec(),
            _ => numbers.windows(size).map(<[usize]>::to_vec).collect(),
        });
        let mut found: Vec<Self> = Vec::new();
        for set in sets {
            let (sum, slack) = (
                |recipe: &&[f64]| set.iter().map(|&factor| recipe[factor]).sum::<f64>(),
                0.03 * range(set.iter().map(|&factor| spans[factor])).0,
            );
            let is_new = found
                .iter()
                .all(|other| set.iter().all(|&factor| other.weight(factor).is_none()));
            if is_new
                && runs
                    .iter()
                    .all(|recipe| (sum(recipe) - sum(&runs[0])).abs() <= slack)
            {
                let sums = runs.iter().map(sum).collect_vec();
                let ((low, high), middle) = (range(sums.iter().copied()), quantile(&sums, 0.5));
                // The roundest number that the sums allow: 100 for 99.9 to 100.1.
                let rounded = (1..=12).filter_map(|digits| {
                    crate::numbers::significant(middle, digits)
                        .parse::<f64>()
                        .ok()
                });
                let bound = rounded
                    .into_iter()
                    .find(|bound| (bound - middle).abs() <= high - low + 1e-12 * middle.abs())
                    .unwrap_or(middle);
                let text = format!(
                    "{} = {}",
                    set.iter()
                        .map(|&factor| data.factors[factor].quantity.bare())
                        .join(" + "),
                    plain(bound)
                );
                found.push(Self {
                    text,
                    terms: set.iter().map(|&factor| (factor, 1.0)).collect(),
                    relation: Relation::Equal,
                    bound,
                });
            }
        }
        found
    }
}

/// `3`, `a`, `2*a`, `a*2` or `2a`: the factor, if there is one, and the number.
fn term(text: &str, data: &Dataset) -> Option<(Option<usize>, f64)> {
    let factor = |name: &str| {
        names::matches(&data.factor_names(), name)
            .into_iter()
            .exactly_one()
            .ok()
    };
    let product =
        |(number, name): (&str, &str)| Some((Some(factor(name)?), syntax::number(number)?));
    let text = text.trim();
    let digits = text
        .find(|c: char| !c.is_ascii_digit() && c != '.')
        .unwrap_or(text.len());
    (factor(text).map(|factor| (Some(factor), 1.0)))
        .or_else(|| Some((None, syntax::number(text)?)))
        .or_else(|| {
            text.split_once('*')
                .and_then(|(a, b)| product((a, b)).or_else(|| product((b, a))))
        })
        .or_else(|| product(text.split_at(digits)))
}
