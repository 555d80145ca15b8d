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
    bend: V<S>,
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
                bend: gather(simd, draws, |draw| draw.factors[f].bend),
                trend: gather(simd, draws, |draw| draw.factors[f].trend),
                relevance: gather(simd, draws, |draw| draw.factors[f].relevance),
                curvature: gather(simd, draws, |draw| draw.factors[f].curvature),
                own: gather(simd, draws, |draw| draw.factors[f].own),
                own_rate: gather(simd, draws, |draw| draw.factors[f].own_rate * ROOT_5),
            });
        }
        Self { simd, family: draws[0].family, amplitude: gather(simd, draws, |draw| draw.amplitude), factors }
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
            let u = if terms.categorical { factor(f) } else { bent(simd, factor(f), terms.bend) };
            features.push(u);
            match self.family {
                Family::Network => q = terms.relevance.mul_add(if terms.categorical { one } else { u * u * 4.0 }, q),
                Family::Smooth => {
                    let rise = exp(simd, (u * terms.own_rate).min(splat(simd, 300.0)).max(splat(simd, -300.0)));
                    features.extend([rise, one / rise]);
                }
            }
        }
        for _ in 0..if self.family == Family::Network { LAYERS } else { 0 } {
            let normaliser = one / (q + 0.5).sqrt();
            features.push(normaliser);
            q = asin(simd, q * normaliser * normaliser).mul_add(GAIN, BIAS);
        }
    }

    /// The covariance of each of R recipes with one other, from their features.
    #[inline(always)]
    pub fn between<const R: usize>(&self, rows: [&[V<S>]; R], other: &[V<S>]) -> [V<S>; R] {
        match self.family {
            Family::Network => self.of_family::<R, true>(rows, other),
            Family::Smooth => self.of_family::<R, false>(rows, other),
        }
    }

    #[inline(always)]
    fn of_family<const R: usize, const NETWORK: bool>(&self, mut rows: [&[V<S>]; R], other: &[V<S>]) -> [V<S>; R] {
        let (simd, zero, one) = (self.simd, splat(self.simd, 0.0), splat(self.simd, 1.0));
        for r in 0..R {
            rows[r] = &rows[r][..other.len()];
        }
        // `inner` is the first layer's q, or the squared distance.
        let (mut total, mut quadratic, mut inner) = ([one; R], [zero; R], [if NETWORK { one } else { zero }; R]);
        for (f, terms) in self.factors.iter().enumerate() {
            let at = if NETWORK { f } else { 3 * f };
            let u = other[at];
            if terms.categorical {
                let (shared, apart) =
                    if NETWORK { (terms.trend, zero) } else { (terms.trend + terms.own, terms.relevance * 0.5) };
                for r in 0..R {
                    let same = rows[r][at].simd_eq(u);
                    total[r] += same.select(shared, zero);
                    quadratic[r] += same.select(terms.curvature, zero);
                    inner[r] += same.select(if NETWORK { terms.relevance } else { zero }, apart);
                }
                continue;
            }
            let (trend, curvature, relevance) =
                (u * 4.0 * terms.trend, u * 4.0 * terms.curvature, u * 4.0 * terms.relevance);
            for r in 0..R {
                total[r] = rows[r][at].mul_add(trend, total[r]);
                quadratic[r] = rows[r][at].mul_add(curvature, quadratic[r]);
                if NETWORK {
                    inner[r] = rows[r][at].mul_add(relevance, inner[r]);
                } else {
                    let gap = (rows[r][at] - u).abs();
                    inner[r] = (gap * gap).mul_add(terms.relevance, inner[r]);
                    let decay = (rows[r][at + 1] * other[at + 2]).min(rows[r][at + 2] * other[at + 1]);
                    total[r] = matern::<S>(gap * terms.own_rate, decay).mul_add(terms.own, total[r]);
                }
            }
        }
        if NETWORK {
            for at in self.factors.len()..self.factors.len() + LAYERS {
                for r in 0..R {
                    inner[r] = asin(simd, inner[r] * (rows[r][at] * other[at])).mul_add(GAIN, BIAS);
                }
            }
        } else {
            for r in 0..R {
                let distance = (inner[r] * 5.0).sqrt();
                inner[r] = matern::<S>(distance, exp(simd, -distance));
            }
        }
        for r in 0..R {
            total[r] = inner[r].mul_add(self.amplitude, quadratic[r].mul_add(quadratic[r], total[r]));
        }
        total
    }
}

/// (1 + s + s² / 3) e⁻ˢ, for s = √5 r.
#[inline(always)]
fn matern<S: Simd>(s: V<S>, decay: V<S>) -> V<S> {
    s.mul_add(1.0 / 3.0, 1.0).mul_add(s, 1.0) * decay
}

/// u for the scaled factor t. Outside [0, 1] it goes on as a straight line, and NaN takes the middle.
#[inline(always)]
fn bent<S: Simd>(simd: S, t: V<S>, bend: V<S>) -> V<S> {
    let (zero, one) = (splat(simd, 0.0), splat(simd, 1.0));
    let centred = t.is_nan().select(zero, (t - 0.5).min(splat(simd, FURTHEST)).max(splat(simd, -FURTHEST)));
    let is_straight = bend.abs().simd_lt(1e-3);
    if is_straight.all_true() {
        return centred;
    }
    let (sign, bend) = (one.copysign(bend), bend.abs());
    let along = centred.mul_add(sign, 0.5);
    let held = along.min(one).max(zero);
    let stretched = bend.mul_add(held, one);
    let curved = (ln(simd, stretched) + (along - held) * bend / stretched) / ln(simd, bend + 1.0);
    (is_straight | t.is_nan()).select(centred, (curved - 0.5) * sign)
}
