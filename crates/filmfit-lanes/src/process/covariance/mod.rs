//! The covariance of f at two recipes, as a sum of terms:
//!
//! ```text
//! network family:  1 + trend + quadratic + a² network
//! smooth family:   1 + trend + quadratic + a² smooth + additive
//! rough family:    1 + trend + quadratic + a² rough + additive
//! ```
//!
//! Each term has a file, with its formula on top. In the formulas uⱼ and u′ⱼ are factor j of the two
//! recipes after its `bend`, and `[same]` is 1 if the two have the same label and otherwise 0.
//! This file only walks through the factors and hands each to the terms.
//!
//! What depends on one recipe alone is computed once, as its *features*. In the network family they
//! are each factor's u and then each layer's normaliser. In the other families they are, for each
//! factor, its u and the two exponentials of the additive term.

mod additive;
mod bend;
mod matern;
mod network;
mod quadratic;
mod rough;
mod smooth;
mod trend;

use super::{Draw, Family};
use crate::vector::{V, gather, splat};
use additive::{Additive, Place};
use bend::Bend;
use fearless_simd::prelude::*;
use network::{LAYERS, Network};
use quadratic::Quadratic;
use rough::Rough;
use smooth::Smooth;
use trend::Trend;

/// The variance of the level, a constant that all recipes share.
const LEVEL_VARIANCE: f64 = 1.0;

/// The families as constants, so that each gets a loop of its own.
const NETWORK: u8 = Family::Network as u8;
const SMOOTH: u8 = Family::Smooth as u8;
const ROUGH: u8 = Family::Rough as u8;

/// One factor's part in each term.
struct Factor<S: Simd> {
    is_category: bool,
    bend: Bend<S>,
    trend: Trend<S>,
    quadratic: Quadratic<S>,
    network: Network<S>,
    smooth: Smooth<S>,
    rough: Rough<S>,
    additive: Additive<S>,
}

/// The running sums over the factors, for one pair of recipes.
#[derive(Clone, Copy)]
struct Sums<S: Simd> {
    /// The terms that are plain sums: level, trend and additive.
    total: V<S>,
    /// What the quadratic term squares.
    quadratic: V<S>,
    /// What the family's term is a function of: the inputs' covariance, or a distance.
    argument: V<S>,
}

impl<S: Simd> Factor<S> {
    #[inline(always)]
    fn new(simd: S, draws: &[&Draw], at: usize, is_category: bool) -> Self {
        let relevance = gather(simd, draws, |draw| draw.factors[at].relevance);
        Self {
            is_category,
            bend: Bend::new(simd, gather(simd, draws, |draw| draw.factors[at].bend)),
            trend: Trend {
                variance: gather(simd, draws, |draw| draw.factors[at].trend),
            },
            quadratic: Quadratic {
                curvature: gather(simd, draws, |draw| draw.factors[at].curvature),
            },
            network: Network { relevance },
            smooth: Smooth { relevance },
            rough: Rough {
                rate: relevance.sqrt(),
            },
            additive: Additive::new(
                gather(simd, draws, |draw| draw.factors[at].additive),
                gather(simd, draws, |draw| draw.factors[at].additive_rate),
            ),
        }
    }

    /// Adds a category, whose labels are the `same` or not.
    #[inline(always)]
    fn add_label<const FAMILY: u8>(&self, simd: S, sums: &mut Sums<S>, same: S::mask64s) {
        let zero = splat(simd, 0.0);
        sums.quadratic += same.select(self.quadratic.of_same_label(), zero);
        if FAMILY == NETWORK {
            sums.total += same.select(self.trend.of_same_label(), zero);
            sums.argument += same.select(self.network.of_same_label(), zero);
        } else {
            let variance = self.trend.of_same_label() + self.additive.of_same_label();
            sums.total += same.select(variance, zero);
            let apart = match FAMILY {
                SMOOTH => self.smooth.of_other_label(),
                _ => self.rough.of_other_label(),
            };
            sums.argument += same.select(zero, apart);
        }
    }

    /// Adds a number, whose features stand from `at` in those of the two recipes.
    #[inline(always)]
    fn add_number<const FAMILY: u8>(
        &self,
        sums: &mut Sums<S>,
        row: &[V<S>],
        column: &[V<S>],
        at: usize,
    ) {
        let u = row[at];
        let other = column[at];
        sums.total = self.trend.add(sums.total, u, other);
        sums.quadratic = self.quadratic.add(sums.quadratic, u, other);
        if FAMILY == NETWORK {
            sums.argument = self.network.add(sums.argument, u, other);
            return;
        }
        let place = Place::read(row, at);
        let other_place = Place::read(column, at);
        if FAMILY == SMOOTH {
            sums.argument = self.smooth.add(sums.argument, u, other);
            sums.total = self.additive.add(sums.total, place, other_place);
        } else {
            sums.argument = self.rough.add(sums.argument, u, other);
            sums.total = self.additive.add_rough(sums.total, place, other_place);
        }
    }
}

/// The hyperparameters of one family in every lane.
pub(super) struct Covariance<S: Simd> {
    simd: S,
    family: Family,
    /// a².
    amplitude: V<S>,
    factors: Vec<Factor<S>>,
}

impl<S: Simd> Covariance<S> {
    /// Lanes past the last draw repeat it.
    #[inline(always)]
    pub fn new(simd: S, draws: &[&Draw], categorical: &[bool]) -> Self {
        let mut factors = Vec::with_capacity(categorical.len());
        for (at, &is_category) in categorical.iter().enumerate() {
            factors.push(Factor::new(simd, draws, at, is_category));
        }
        Self {
            simd,
            family: draws[0].family,
            amplitude: gather(simd, draws, |draw| draw.amplitude),
            factors,
        }
    }

    /// The number of features of one recipe.
    pub fn width(&self) -> usize {
        match self.family {
            Family::Network => self.factors.len() + LAYERS,
            Family::Smooth | Family::Rough => additive::FEATURES * self.factors.len(),
        }
    }

    /// Appends the features of the recipe whose scaled factors `setting` gives.
    #[inline(always)]
    pub fn features(&self, setting: impl Fn(usize) -> V<S>, features: &mut Vec<V<S>>) {
        let simd = self.simd;
        let mut input_variance = splat(simd, network::INPUT_BIAS);
        for (at, factor) in self.factors.iter().enumerate() {
            let u = if factor.is_category {
                setting(at)
            } else {
                factor.bend.apply(simd, setting(at))
            };
            match self.family {
                Family::Network => {
                    features.push(u);
                    input_variance =
                        factor
                            .network
                            .add_variance(input_variance, u, factor.is_category);
                }
                Family::Smooth | Family::Rough => factor.additive.place(simd, u).write(features),
            }
        }
        if self.family == Family::Network {
            network::push_normalisers(simd, input_variance, features);
        }
    }

    /// The covariance of each of R recipes with each of C others, from their features. The family's
    /// function is a long chain of steps, so it is applied to all the pairs together.
    #[inline(always)]
    pub fn between<const R: usize, const C: usize>(
        &self,
        rows: [&[V<S>]; R],
        columns: [&[V<S>]; C],
    ) -> [[V<S>; R]; C] {
        let mut total = [[self.amplitude; R]; C];
        let mut family = [[self.amplitude; R]; C];
        match self.family {
            Family::Network => {
                for c in 0..C {
                    self.sum_factors::<R, NETWORK>(rows, columns[c], &mut total[c], &mut family[c]);
                }
                network::apply_layers(self.simd, &mut family, rows, columns, self.factors.len());
            }
            Family::Smooth => {
                for c in 0..C {
                    self.sum_factors::<R, SMOOTH>(rows, columns[c], &mut total[c], &mut family[c]);
                }
                smooth::apply_matern(self.simd, family.as_flattened_mut());
            }
            Family::Rough => {
                for c in 0..C {
                    self.sum_factors::<R, ROUGH>(rows, columns[c], &mut total[c], &mut family[c]);
                }
                rough::apply_decay(self.simd, family.as_flattened_mut());
            }
        }
        let pairs = total.as_flattened_mut().iter_mut();
        for (total, family) in pairs.zip(family.as_flattened()) {
            *total = family.mul_add(self.amplitude, *total);
        }
        total
    }

    /// For R recipes and one other, sets `total` to all terms but the family's, and `argument` to
    /// what that one is a function of.
    #[inline(always)]
    fn sum_factors<const R: usize, const FAMILY: u8>(
        &self,
        mut rows: [&[V<S>]; R],
        column: &[V<S>],
        total: &mut [V<S>; R],
        argument: &mut [V<S>; R],
    ) {
        let simd = self.simd;
        // With equal lengths, one check of an index serves all the rows.
        for r in 0..R {
            rows[r] = &rows[r][..column.len()];
        }
        let mut sums = [Sums::<S> {
            total: splat(simd, LEVEL_VARIANCE),
            quadratic: splat(simd, 0.0),
            argument: splat(
                simd,
                if FAMILY == NETWORK {
                    network::INPUT_BIAS
                } else {
                    0.0
                },
            ),
        }; R];
        let stride = if FAMILY == NETWORK {
            1
        } else {
            additive::FEATURES
        };
        for (index, factor) in self.factors.iter().enumerate() {
            let at = stride * index;
            if factor.is_category {
                for r in 0..R {
                    let same = rows[r][at].simd_eq(column[at]);
                    factor.add_label::<FAMILY>(simd, &mut sums[r], same);
                }
            } else {
                for r in 0..R {
                    factor.add_number::<FAMILY>(&mut sums[r], rows[r], column, at);
                }
            }
        }
        for r in 0..R {
            total[r] = quadratic::add_square::<S>(sums[r].total, sums[r].quadratic);
            argument[r] = sums[r].argument;
        }
    }
}
