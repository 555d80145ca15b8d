//! The covariance of two recipes: level + trend + quadratic + the family's term.
//!
//! What depends on one recipe alone is worked out once, as its features: for each factor u and,
//! in the smooth family, e^(±√5 u / m); then, in the network family, each layer's normaliser.

use super::{Draw, Family};
use crate::math::{asin, exp, ln};
use crate::vector::{V, gather, splat};
use fearless_simd::prelude::*;

const LAYERS: usize = 3;
/// Each layer maps the covariance q to BIAS + GAIN · asin(2q / √((1 + 2q(x,x)) (1 + 2q(x′,x′)))).
const BIAS: f64 = 0.3;
const GAIN: f64 = 2.5;
const ROOT_5: f64 = 2.236_067_977_499_79;
/// Scaled factors are held within this, so that squares of them stay finite.
const FURTHEST: f64 = 1e6;

struct Terms<S: Simd> {
    categorical: bool,
    bend: Bend<S>,
    trend: V<S>,
    relevance: V<S>,
    curvature: V<S>,
    own: V<S>,
    own_rate: V<S>,
}

/// The hyperparameters of one family in every lane.
pub(super) struct Covariance<S: Simd> {
    simd: S,
    family: Family,
    amplitude: V<S>,
    factors: Vec<Terms<S>>,
}

impl<S: Simd> Covariance<S> {
    /// Lanes past the last draw repeat it.
    #[inline(always)]
    pub fn new(simd: S, draws: &[&Draw], categorical: &[bool]) -> Self {
        let mut factors = Vec::with_capacity(categorical.len());
        for (f, &categorical) in categorical.iter().enumerate() {
            factors.push(Terms {
                categorical,
                bend: Bend::new(simd, gather(simd, draws, |draw| draw.factors[f].bend)),
                trend: gather(simd, draws, |draw| draw.factors[f].trend),
                relevance: gather(simd, draws, |draw| draw.factors[f].relevance),
                curvature: gather(simd, draws, |draw| draw.factors[f].curvature),
                own: gather(simd, draws, |draw| draw.factors[f].own),
                own_rate: gather(simd, draws, |draw| draw.factors[f].own_rate * ROOT_5),
            });
        }
        Self {
            simd,
            family: draws[0].family,
            amplitude: gather(simd, draws, |draw| draw.amplitude),
            factors,
        }
    }

    /// The features of one recipe.
    pub fn width(&self) -> usize {
        match self.family {
            Family::Network => self.factors.len() + LAYERS,
            Family::Smooth => 3 * self.factors.len(),
        }
    }

    /// Appends the features of the recipe whose scaled factors `factor` gives.
    #[inline(always)]
    pub fn features(&self, factor: impl Fn(usize) -> V<S>, features: &mut Vec<V<S>>) {
        let (simd, one) = (self.simd, splat(self.simd, 1.0));
        let mut q = one;
        for (f, terms) in self.factors.iter().enumerate() {
            let u = if terms.categorical {
                factor(f)
            } else {
                terms.bend.apply(simd, factor(f))
            };
            features.push(u);
            match self.family {
                Family::Network => {
                    q = terms
                        .relevance
                        .mul_add(if terms.categorical { one } else { u * u * 4.0 }, q)
                }
                Family::Smooth => {
                    let rise = exp(
                        simd,
                        (u * terms.own_rate)
                            .min(splat(simd, 300.0))
                            .max(splat(simd, -300.0)),
                    );
                    features.extend([rise, one / rise]);
                }
            }
        }
        for _ in 0..if self.family == Family::Network {
            LAYERS
        } else {
            0
        } {
            let normaliser = one / (q + 0.5).sqrt();
            features.push(normaliser);
            q = asin(simd, q * normaliser * normaliser).mul_add(GAIN, BIAS);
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
        let (mut total, mut inner) = ([[self.amplitude; R]; C], [[self.amplitude; R]; C]);
        if self.family == Family::Network {
            for c in 0..C {
                (total[c], inner[c]) = self.sums::<R, true>(rows, columns[c]);
            }
            for at in self.factors.len()..self.factors.len() + LAYERS {
                for c in 0..C {
                    for r in 0..R {
                        inner[c][r] = asin(self.simd, inner[c][r] * (rows[r][at] * columns[c][at]))
                            .mul_add(GAIN, BIAS);
                    }
                }
            }
        } else {
            for c in 0..C {
                (total[c], inner[c]) = self.sums::<R, false>(rows, columns[c]);
                for r in 0..R {
                    inner[c][r] = (inner[c][r] * 5.0).sqrt();
                }
            }
            for distance in inner.as_flattened_mut() {
                *distance = matern::<S>(*distance, exp(self.simd, -*distance));
            }
        }
        for (total, inner) in total
            .as_flattened_mut()
            .iter_mut()
            .zip(inner.as_flattened())
        {
            *total = inner.mul_add(self.amplitude, *total);
        }
        total
    }

    /// The sums over the factors: all terms but the family's, and the argument of that one, which is
    /// the first layer's q or the squared distance.
    #[inline(always)]
    fn sums<const R: usize, const NETWORK: bool>(
        &self,
        mut rows: [&[V<S>]; R],
        other: &[V<S>],
    ) -> ([V<S>; R], [V<S>; R]) {
        let (zero, one) = (splat(self.simd, 0.0), splat(self.simd, 1.0));
        for r in 0..R {
            rows[r] = &rows[r][..other.len()];
        }
        let (mut total, mut quadratic, mut inner) =
            ([one; R], [zero; R], [if NETWORK { one } else { zero }; R]);
        for (f, terms) in self.factors.iter().enumerate() {
            let at = if NETWORK { f } else { 3 * f };
            let u = other[at];
            if terms.categorical {
                let (shared, apart) = if NETWORK {
                    (terms.trend, zero)
                } else {
                    (terms.trend + terms.own, terms.relevance * 0.5)
                };
                for r in 0..R {
                    let same = rows[r][at].simd_eq(u);
                    total[r] += same.select(shared, zero);
                    quadratic[r] += same.select(terms.curvature, zero);
                    inner[r] += same.select(if NETWORK { terms.relevance } else { zero }, apart);
                }
                continue;
            }
            let (trend, curvature, relevance) = (
                u * 4.0 * terms.trend,
                u * 4.0 * terms.curvature,
                u * 4.0 * terms.relevance,
            );
            for r in 0..R {
                total[r] = rows[r][at].mul_add(trend, total[r]);
                quadratic[r] = rows[r][at].mul_add(curvature, quadratic[r]);
                if NETWORK {
                    inner[r] = rows[r][at].mul_add(relevance, inner[r]);
                } else {
                    let gap = (rows[r][at] - u).abs();
                    inner[r] = (gap * gap).mul_add(terms.relevance, inner[r]);
                    let decay =
                        (rows[r][at + 1] * other[at + 2]).min(rows[r][at + 2] * other[at + 1]);
                    total[r] =
                        matern::<S>(gap * terms.own_rate, decay).mul_add(terms.own, total[r]);
                }
            }
        }
        for r in 0..R {
            total[r] = quadratic[r].mul_add(quadratic[r], total[r]);
        }
        (total, inner)
    }
}

/// (1 + s + s² / 3) e⁻ˢ, for s = √5 r.
#[inline(always)]
fn matern<S: Simd>(s: V<S>, decay: V<S>) -> V<S> {
    s.mul_add(1.0 / 3.0, 1.0).mul_add(s, 1.0) * decay
}

/// The map from a scaled factor t to u.
struct Bend<S: Simd> {
    is_straight: S::mask64s,
    sign: V<S>,
    size: V<S>,
    /// sign / ln(1 + size).
    stretch: V<S>,
    /// The logarithm's slope at t = 1.
    last_slope: V<S>,
}

impl<S: Simd> Bend<S> {
    #[inline(always)]
    fn new(simd: S, bend: V<S>) -> Self {
        let (sign, size) = (splat(simd, 1.0).copysign(bend), bend.abs());
        Self {
            is_straight: size.simd_lt(1e-3),
            sign,
            size,
            stretch: sign / ln(simd, size + 1.0),
            last_slope: size / (size + 1.0),
        }
    }

    /// Outside [0, 1] it goes on as a straight line, and NaN takes the middle.
    #[inline(always)]
    fn apply(&self, simd: S, t: V<S>) -> V<S> {
        let (zero, one) = (splat(simd, 0.0), splat(simd, 1.0));
        let centred = t.is_nan().select(
            zero,
            (t - 0.5)
                .min(splat(simd, FURTHEST))
                .max(splat(simd, -FURTHEST)),
        );
        if self.is_straight.all_true() {
            return centred;
        }
        let along = centred.mul_add(self.sign, 0.5);
        let held = along.min(one).max(zero);
        let slope = along.simd_lt(zero).select(self.size, self.last_slope);
        let curved = (along - held).mul_add(slope, ln(simd, self.size.mul_add(held, one)));
        (self.is_straight | t.is_nan())
            .select(centred, curved.mul_sub(self.stretch, self.sign * 0.5))
    }
}
