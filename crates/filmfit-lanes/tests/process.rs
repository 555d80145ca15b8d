//! The Gaussian process against scikit-learn's, and the mixture against its own distribution function.

use filmfit_lanes::process::{
    BoxCox, Chain, Component, Draw, FactorTerms, Family, Mixture, Noise, Posterior, Runs, Side,
    Warp, run_chains,
};
use serde_json::Value;

/// The 5 % quantile of the standard normal distribution.
const Z_05: f64 = -1.644_853_626_951_472_6;

/// `null` is a factor that does not apply.
fn numbers(list: &Value) -> Vec<f64> {
    let items = list.as_array().unwrap().iter();
    items
        .map(|item| item.as_f64().unwrap_or(f64::NAN))
        .collect()
}

fn number(object: &Value, name: &str) -> f64 {
    object[name].as_f64().unwrap()
}

/// One case of `oracle/make_expected.py`.
struct Case(Value);

impl Case {
    fn named(name: &str) -> Self {
        let cases: Value = serde_json::from_str(include_str!("oracle/expected.json")).unwrap();
        Self(cases[name].clone())
    }

    fn factors(&self) -> impl Iterator<Item = &Value> {
        self.0["factors"].as_array().unwrap().iter()
    }

    fn runs(&self) -> Runs {
        let recipes = numbers(&self.0["counts"]).len();
        Runs {
            sides: vec![Side::Exact; recipes],
            errors: vec![0.0; recipes],
            categorical: self
                .factors()
                .map(|factor| factor["is_category"] == true)
                .collect(),
            x: numbers(&self.0["x"]),
            counts: serde_json::from_value(self.0["counts"].clone()).unwrap(),
            y: numbers(&self.0["y"]),
        }
    }

    fn new_points(&self) -> Vec<f64> {
        numbers(&self.0["new"])
    }

    fn draw(&self, family: Family) -> Draw {
        let terms = |factor: &Value| FactorTerms {
            bend: number(factor, "bend"),
            trend: number(factor, "trend"),
            relevance: number(factor, "relevance"),
            curvature: number(factor, "curvature"),
            additive: number(factor, "additive"),
            additive_rate: number(factor, "additive_rate"),
        };
        Draw {
            family,
            amplitude: number(&self.0, "amplitude"),
            noise: Noise {
                variance: number(&self.0, "noise"),
                shared: number(&self.0, "shared"),
            },
            transform: BoxCox {
                power: number(&self.0, "power"),
                shift: number(&self.0, "shift"),
            },
            factors: self.factors().map(terms).collect(),
        }
    }

    #[track_caller]
    fn assert_agrees(&self) {
        for (name, family) in [("smooth", Family::Smooth), ("network", Family::Network)] {
            let expected = &self.0[name];
            let draw = self.draw(family);
            let posterior = Posterior::new(&draw, &self.runs(), &[]).unwrap();
            let mixture = Mixture {
                components: vec![posterior.predict(&self.new_points())],
            };
            assert_close(
                &log_likelihoods(&self.runs(), &[draw]),
                &[number(expected, "log_likelihood")],
            );
            assert_close(&mixture.quantile(0.0), &numbers(&expected["median"]));
            assert_close(&mixture.quantile(Z_05), &numbers(&expected["lower"]));
        }
    }
}

/// A chain that asks for one likelihood.
struct Once<'a> {
    draw: &'a Draw,
    answer: Option<f64>,
}

impl Chain for Once<'_> {
    fn proposal(&self) -> &Draw {
        self.draw
    }

    fn answer(&mut self, log_likelihood: f64) {
        self.answer = Some(log_likelihood);
    }

    fn is_done(&self) -> bool {
        self.answer.is_some()
    }
}

/// The draws share the lanes.
fn log_likelihoods(runs: &Runs, draws: &[Draw]) -> Vec<f64> {
    let mut chains: Vec<Once> = draws
        .iter()
        .map(|draw| Once { draw, answer: None })
        .collect();
    let mut served: Vec<&mut dyn Chain> = chains.iter_mut().map(|chain| chain as _).collect();
    run_chains(runs, &mut served, &|| false);
    chains.iter().map(|chain| chain.answer.unwrap()).collect()
}

#[track_caller]
fn assert_close(ours: &[f64], expected: &[f64]) {
    assert_eq!(ours.len(), expected.len());
    let is_close = ours.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-9);
    assert!(is_close, "{ours:?} is not {expected:?}");
}

#[test]
fn straight_numbers_agree_with_scikit_learn() {
    Case::named("straight_numbers").assert_agrees();
}

#[test]
fn bends_and_categories_agree_with_scikit_learn() {
    Case::named("bends_and_categories").assert_agrees();
}

#[test]
fn a_likelihood_does_not_depend_on_the_other_lanes() {
    let case = Case::named("bends_and_categories");
    for family in [Family::Smooth, Family::Network] {
        let bent = case.draw(family);
        let mut straight = bent.clone();
        straight.factors[0].bend = 0.0;
        let impossible = Draw {
            amplitude: -50.0,
            ..bent.clone()
        };
        let draws = [straight, bent, impossible];
        let together = log_likelihoods(&case.runs(), &draws);
        assert_eq!(together[..1], log_likelihoods(&case.runs(), &draws[..1]));
        assert_eq!(together[1..2], log_likelihoods(&case.runs(), &draws[1..2]));
        assert!(together[2].is_nan());
    }
}

#[test]
fn a_planned_run_narrows_the_process_and_does_not_move_it() {
    let case = Case::named("straight_numbers");
    let runs = case.runs();
    let draw = case.draw(Family::Smooth);
    let new = case.new_points();
    let first_point = &new[..runs.factors()];
    let posterior = Posterior::new(&draw, &runs, &[]).unwrap();
    let before = posterior.predict(&new);
    let after = Posterior::new(&draw, &runs, first_point)
        .unwrap()
        .predict(&new);

    let with_first = &posterior.covariance(&new)[..before.mean.len()];
    let variance_of_run = with_first[0] + before.noise;
    let narrowed: Vec<f64> = before
        .variance
        .iter()
        .zip(with_first)
        .map(|(variance, covariance)| variance - covariance * covariance / variance_of_run)
        .collect();
    assert_close(&after.mean, &before.mean);
    assert_close(&after.variance, &narrowed);
}

fn warp(power: f64, shift: f64) -> Warp {
    let runs = Runs {
        categorical: vec![false],
        x: vec![0.0],
        counts: vec![4],
        y: vec![0.01, 0.2, 0.5, 1.0],
        sides: vec![Side::Exact],
        errors: vec![0.0],
    };
    Warp::new(BoxCox { power, shift }, &runs)
}

#[test]
fn quantiles_invert_the_mixtures_distribution_function() {
    let component = |warp: Warp, slope: f64| Component {
        warp,
        noise: 1e-4,
        weight: vec![0.25; 21],
        mean: (0..21).map(|point| slope * f64::from(point - 10)).collect(),
        variance: (0..21).map(|point| f64::from(point % 3) * 0.4).collect(),
    };
    let mixture = Mixture {
        components: vec![
            component(warp(0.0, 0.0), 0.3),
            component(warp(0.3, 0.1), -0.2),
            component(warp(1.0, 0.0), 0.5),
            component(warp(0.8, 0.0), 0.1),
        ],
    };
    for (z, expected) in [(Z_05, 0.05), (-Z_05, 0.95), (0.0, 0.5)] {
        for (point, quantile) in mixture.quantile(z).into_iter().enumerate() {
            let chance = mixture.chance_between(f64::NEG_INFINITY, quantile)[point];
            assert!(
                (chance - expected).abs() < 2e-6,
                "{chance} at point {point}"
            );
        }
    }
}

#[test]
fn a_warp_is_undone_below_zero_and_beyond_the_runs() {
    let values = [-7.0, -0.3, 0.4, 30.0];
    for warp in [warp(0.3, 0.1), warp(1.0, 0.0), warp(0.8, 0.0)] {
        assert_close(&warp.inverse(&warp.forward(&values)), &values);
    }
}
