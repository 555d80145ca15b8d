//! Tables that are drawn from a prior, for tests.

use super::prior::{Constants, Prior};
use super::reading::Role;
use super::schedule::FAMILIES;
use crate::dataset::{Circumstances, Recipes, Sample, Side};
use crate::numbers::generator;
use filmfit_dense::Cholesky;
use filmfit_lanes::process::{Draw, Posterior, Runs};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

const FACTORS: usize = 3;

/// Runs at random recipes, from one draw of the prior. Successive seeds take the families in turn.
pub(super) fn table(constants: Constants, runs: usize, seed: u64) -> Sample {
    let mut random = generator(seed, []);
    let family = FAMILIES[seed as usize % FAMILIES.len()];
    let prior = Prior::new(
        constants,
        family,
        &one_recipe(),
        &[Role::Factor; FACTORS],
        false,
    );
    let x: Vec<f64> = (0..runs * FACTORS).map(|_| random.random()).collect();
    let draw = prior.draw(&normals(&mut random, prior.dimensions()));
    let cholesky = Cholesky::new(&mut covariance_of_runs(&draw, &x), runs).unwrap();
    Sample {
        categorical: vec![false; FACTORS],
        recipes: Recipes::new(FACTORS, x.chunks(FACTORS)),
        y: cholesky.colour(&normals(&mut random, runs)),
        runs: (0..runs).collect(),
        sides: vec![Side::Exact; runs],
        errors: vec![0.0; runs],
        labels: None,
        circumstances: Circumstances::default(),
        bounds: None,
        whole: None,
        is_signed: false,
    }
}

pub(super) fn normals(random: &mut ChaCha8Rng, count: usize) -> Vec<f64> {
    (0..count).map(|_| random.sample(StandardNormal)).collect()
}

fn one_recipe() -> Runs {
    Runs {
        categorical: vec![false; FACTORS],
        x: vec![0.5; FACTORS],
        counts: vec![2],
        y: vec![0.0, 1.0],
        sides: vec![Side::Exact],
        errors: vec![0.0],
    }
}

/// The prior covariance at `x`, with the noise.
fn covariance_of_runs(draw: &Draw, x: &[f64]) -> Vec<f64> {
    // Runs with a vast noise say nothing, so their posterior is the prior.
    let mut deaf = draw.clone();
    deaf.noise.variance = 1e20;
    let mut covariance = Posterior::new(&deaf, &one_recipe(), &[])
        .unwrap()
        .covariance(x);
    for variance in covariance.iter_mut().step_by(x.len() / FACTORS + 1) {
        *variance += draw.noise.variance;
    }
    covariance
}
