//! Linear constraints on the factors.

use crate::dataset::Dataset;
use crate::error::{message, require};
use crate::message::Remedy;
use crate::spec::syntax::{comparisons, number, underlined};
use crate::spec::{Constraint, Relation};
use crate::table::names;
use crate::{Error, Result};
use itertools::Itertools;

/// A sum that misses by less than this share of its parts has only been rounded.
const ROUNDING: f64 = 1e-12;

#[derive(Clone, Copy, Debug)]
pub(super) struct Term {
    pub factor: usize,
    pub weight: f64,
}

/// Σ weight · factor, compared with `total`.
#[derive(Clone, Debug)]
pub(super) struct LinearConstraint {
    pub text: String,
    pub terms: Vec<Term>,
    pub relation: Relation,
    pub total: f64,
}

impl LinearConstraint {
    pub fn new(constraint: &Constraint, data: &Dataset) -> Result<Self> {
        let text = constraint.to_string();
        let mut sum = Sum {
            data,
            text: &text,
            weights: vec![0.0; data.factors.len()],
            total: 0.0,
        };
        let relation = match constraint {
            Constraint::Sum {
                terms,
                relation,
                total,
            } => {
                for (name, weight) in terms {
                    sum.weights[data.numeric_factor(name)?] += weight;
                }
                sum.total = *total;
                *relation
            }
            Constraint::Written(_) => sum.read()?,
        };
        let is_finite = sum.weights.iter().all(|weight| weight.is_finite());
        require!(
            is_finite && sum.total.is_finite(),
            Option,
            "the numbers of {text} must be finite"
        );
        let terms = (sum.weights.iter().enumerate())
            .map(|(factor, &weight)| Term { factor, weight })
            .filter(|term| term.weight != 0.0)
            .collect_vec();
        if terms.is_empty() {
            return Err(sum.fault("a constraint needs a factor", &text));
        }
        Ok(Self {
            total: sum.total,
            text,
            terms,
            relation,
        })
    }

    /// How far the sum lies past what is allowed, with its sign; 0 within rounding. A factor that does not apply adds nothing.
    pub fn excess(&self, recipe: &[f64]) -> f64 {
        let mut excess = -self.total;
        let mut size = self.total.abs();
        for term in &self.terms {
            let part = term.weight * recipe[term.factor];
            if !part.is_nan() {
                excess += part;
                size += part.abs();
            }
        }
        match self.relation {
            _ if excess.abs() <= ROUNDING * size => 0.0,
            Relation::AtMost => excess.max(0.0),
            Relation::AtLeast => excess.min(0.0),
            Relation::Equal => excess,
        }
    }

    /// The setting at which one term's factor alone makes up the excess.
    pub fn made_up_by(&self, term: &Term, recipe: &[f64]) -> f64 {
        recipe[term.factor] - self.excess(recipe) / term.weight
    }

    pub fn has(&self, factor: usize) -> bool {
        self.terms.iter().any(|term| term.factor == factor)
    }

    /// Whether the two are over the very same factors.
    pub fn has_factors_of(&self, other: &Self) -> bool {
        self.terms.len() == other.terms.len()
            && other.terms.iter().all(|term| self.has(term.factor))
    }
}

/// A constraint while it is collected: the factors on the left, and the numbers on the right.
struct Sum<'a> {
    data: &'a Dataset,
    text: &'a str,
    weights: Vec<f64>,
    total: f64,
}

/// What stands between two signs of a sum.
enum Summand {
    Number(f64),
    Term(Term),
}

impl Sum<'_> {
    fn fault(&self, words: &str, part: &str) -> Error {
        let message = underlined(message!(Option, "{words}"), self.text, part)
            .remedy(Remedy::like("require", "a+b+c<=100"))
            .then(" or \"2*a-b>=0\"");
        message.into()
    }

    fn read(&mut self) -> Result<Relation> {
        let comparison = comparisons(self.text).next();
        let comparison =
            comparison.ok_or_else(|| self.fault("a constraint needs <=, >= or =", self.text))?;
        self.read_side(comparison.left, 1.0)?;
        self.read_side(comparison.right, -1.0)?;
        Ok(comparison.relation)
    }

    fn read_side(&mut self, side: &str, sign_of_side: f64) -> Result<()> {
        let mut rest = side.trim();
        loop {
            let sign = if rest.starts_with('-') {
                -sign_of_side
            } else {
                sign_of_side
            };
            let unsigned = rest.strip_prefix(['+', '-']).unwrap_or(rest);
            let (length, summand) = self.first_summand(unsigned)?;
            match summand {
                Summand::Number(number) => self.total -= sign * number,
                Summand::Term(term) if self.data.factors[term.factor].levels.is_some() => {
                    return Err(self.fault("a category cannot be added up", &unsigned[..length]));
                }
                Summand::Term(term) => self.weights[term.factor] += sign * term.weight,
            }
            rest = &unsigned[length..];
            if rest.is_empty() {
                return Ok(());
            }
        }
    }

    /// A name may hold + or − itself, so the longest stretch that is a summand is taken. It comes with its length.
    fn first_summand(&self, text: &str) -> Result<(usize, Summand)> {
        let signs = text.match_indices(['+', '-']).map(|(at, _)| at);
        let ends = signs.chain([text.len()]).collect_vec();
        let mut longest_first = ends.iter().rev();
        let found = longest_first.find_map(|&end| Some((end, self.summand(text[..end].trim())?)));
        found.ok_or_else(|| {
            let factors = self.data.factor_names().join(", ");
            let words = format!(
                "this should be a number, a factor or a number times a factor; the factors are {factors}"
            );
            self.fault(&words, &text[..ends[0]])
        })
    }

    /// `3`, `a`, `2*a`, `a*2` or `2a`.
    fn summand(&self, text: &str) -> Option<Summand> {
        let term = |weight: &str, name: &str| {
            let factors = names::matches(&self.data.factor_names(), name);
            Some(Summand::Term(Term {
                factor: factors.into_iter().exactly_one().ok()?,
                weight: number(weight)?,
            }))
        };
        let product = || {
            let (first, second) = text.split_once('*')?;
            term(first, second).or_else(|| term(second, first))
        };
        let digits = text.find(|c: char| !c.is_ascii_digit() && c != '.');
        let (weight, name) = text.split_at(digits.unwrap_or(text.len()));
        term("1", text)
            .or_else(|| number(text).map(Summand::Number))
            .or_else(product)
            .or_else(|| term(weight, name))
    }
}
