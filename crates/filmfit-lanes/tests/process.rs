//! The Gaussian process against scikit-learn's, and the mixture against its own distribution function.

use filmfit_lanes::process::{
    BoxCox, Chain, Component, Draw, FactorTerms, Family, Mixture, Posterior, Runs, Warp, run_chains,
};
use serde_json::Value;

const Z_05: f64 = -1.644_853_626_951_472_6;

fn numbers(value: &Value) -> Vec<f64> {
    serde_json::from_value(value.clone()).unwrap()
}

fn oracle() -> (Value, Runs) {
    let expected: Value = serde_json::from_str(include_str!("oracle/expected.json")).unwrap();
    let counts = serde_json::from_value(expected["counts"].clone()).unwrap();
    let runs = Runs {
        categorical: vec![false; 2],
        x: numbers(&expected["x"]),
        counts,
        y: numbers(&expected["y"]),
    };
    (expected, runs)
}

fn draw(family: Family) -> Draw {
    let terms = |[trend, relevance, curvature, own, own_rate]: [f64; 5]| FactorTerms {
        bend: 0.0,
        trend,
        relevance,
        curvature,
        own,
        own_rate,
    };
    let factors = vec![
        terms([0.3, 2.0, 0.2, 0.2, 1.5]),
        terms([0.1, 0.5, 0.4, 0.05, 3.0]),
    ];
    Draw {
        family,
        amplitude: 0.7,
        noise: 0.04,
        shared: 0.25,
        transform: BoxCox {
            power: 0.5,
            shift: 0.0,
        },
        factors,
    }
}

struct Once(Draw, Option<f64>);

impl Chain for Once {
    fn proposal(&self) -> &Draw {
        &self.0
    }

    fn answer(&mut self, log_likelihood: f64) {
        self.1 = Some(log_likelihood);
    }

    fn is_done(&self) -> bool {
        self.1.is_some()
    }
}

#[track_caller]
fn assert_close(ours: &[f64], expected: &[f64]) {
    assert!(
        ours.len() == expected.len()
            && ours.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-9),
        "{ours:?} is not {expected:?}"
    );
}

#[test]
fn likelihoods_and_predictions_agree_with_scikit_learn() {
    let (expected, runs) = oracle();
    for (name, family) in [("smooth", Family::Smooth), ("network", Family::Network)] {
        let impossible = Draw {
            amplitude: -50.0,
            ..draw(family)
        };
        let (mut sick, mut ours) = (Once(impossible, None), Once(draw(family), None));
        run_chains(&runs, &mut [&mut sick, &mut ours], &|| false);
        assert!(sick.1.unwrap().is_nan());
        assert_close(
            &[ours.1.unwrap()],
            &[expected[name]["likelihood"].as_f64().unwrap()],
        );
        let posterior = Posterior::new(&draw(family), &runs, &[]).unwrap();
        let mixture = Mixture {
            components: vec![posterior.predict(&numbers(&expected["new"]))],
        };
        assert_close(&mixture.quantile(0.0), &numbers(&expected[name]["median"]));
        assert_close(&mixture.quantile(Z_05), &numbers(&expected[name]["lower"]));
    }
}

#[test]
fn a_planned_run_narrows_the_process_and_does_not_move_it() {
    let ((expected, runs), draw) = (oracle(), draw(Family::Smooth));
    let new = numbers(&expected["new"]);
    let posterior = Posterior::new(&draw, &runs, &[]).unwrap();
    let (before, after) = (
        posterior.predict(&new),
        Posterior::new(&draw, &runs, &new[..2])
            .unwrap()
            .predict(&new),
    );
    let with_first = &posterior.covariance(&new)[..5];
    let narrowed: Vec<f64> = before
        .variance
        .iter()
        .zip(with_first)
        .map(|(own, shared)| own - shared * shared / (with_first[0] + before.noise))
        .collect();
    assert_close(&after.mean, &before.mean);
    assert_close(&after.variance, &narrowed);
}

#[test]
fn quantiles_invert_the_mixtures_distribution_function() {
    let y = [0.01, 0.2, 0.5, 1.0];
    let part = |(power, shift, mean): (f64, f64, f64)| Component {
        warp: Warp::new(BoxCox { power, shift }, &y).0,
        noise: 1e-4,
        mean: (0..21).map(|point| mean * f64::from(point - 10)).collect(),
        variance: (0..21).map(|point| f64::from(point % 3) * 0.4).collect(),
    };
    let mixture = Mixture {
        components: [
            (0.0, 0.0, 0.3),
            (0.3, 0.1, -0.2),
            (1.0, 0.0, 0.5),
            (0.8, 0.0, 0.1),
        ]
        .map(part)
        .to_vec(),
    };
    for (z, share) in [(Z_05, 0.05), (-Z_05, 0.95), (0.0, 0.5)] {
        let chances: Vec<f64> = mixture
            .quantile(z)
            .iter()
            .enumerate()
            .map(|(point, &y)| mixture.chance_between(f64::NEG_INFINITY, y)[point])
            .collect();
        assert!(
            chances.iter().all(|chance| (chance - share).abs() < 2e-6),
            "{chances:?}"
        );
    }
    for part in &mixture.components[1..] {
        assert_close(
            &part
                .warp
                .inverse(&part.warp.forward(&[-7.0, -0.3, 0.4, 30.0])),
            &[-7.0, -0.3, 0.4, 30.0],
        );
    }
}
