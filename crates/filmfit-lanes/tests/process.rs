//! The Gaussian process and its mixtures, against scikit-learn and SciPy.

use filmfit_lanes::process::{
    BoxCox, Chain, Component, Draw, FactorTerms, Family, Mixture, Noise, Posterior, Runs, Side,
    Warp, run_chains,
};
use serde_json::Value;

/// The 5 % quantile of the standard normal distribution.
const Z_05: f64 = -1.644_853_626_951_472_6;

/// For what is computed exactly.
const ROUNDING: f64 = 1e-9;

const FAMILIES: [(&str, Family); 3] = [
    ("smooth", Family::Smooth),
    ("network", Family::Network),
    ("rough", Family::Rough),
];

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
        let side = |sign: f64| match sign {
            0.0 => Side::Exact,
            1.0 => Side::Above,
            _ => Side::Below,
        };
        Runs {
            categorical: self
                .factors()
                .map(|factor| factor["is_category"] == true)
                .collect(),
            x: numbers(&self.0["x"]),
            counts: serde_json::from_value(self.0["counts"].clone()).unwrap(),
            y: numbers(&self.0["y"]),
            sides: numbers(&self.0["sides"]).into_iter().map(side).collect(),
            errors: numbers(&self.0["errors"]),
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

    /// What filmfit gives under the oracle's name for it.
    fn answer(&self, family: Family, name: &str) -> Vec<f64> {
        let runs = self.runs();
        let draw = self.draw(family);
        let posterior = Posterior::new(&draw, &runs, &[]).unwrap();
        let new = posterior.predict(&self.new_points());
        let mixture = Mixture {
            components: vec![new.clone()],
        };
        let deviation = |variance: &f64| (variance + new.noise).sqrt();
        match name {
            "log_likelihood" | "filtered_log_likelihood" => log_likelihoods(&runs, &[draw]),
            "mean" => new.mean,
            "deviation" => new.variance.iter().map(deviation).collect(),
            "median" => mixture.quantile(0.0),
            "lower" => mixture.quantile(Z_05),
            "chance_above_zero" => mixture.chance_between(0.0, f64::INFINITY),
            "residuals" => posterior.leave_one_out(&runs).residuals,
            "log_density" => vec![posterior.leave_one_out(&runs).log_density],
            "error_ratio" => vec![posterior.leave_one_out(&runs).error_ratio],
            _ => panic!("the oracle has no {name}"),
        }
    }

    /// In every family.
    #[track_caller]
    fn assert_agrees(&self, names: &[&str], tolerance: f64) {
        for (family_name, family) in FAMILIES {
            for name in names {
                let ours = self.answer(family, name);
                let expected = &self.0[family_name][name];
                let expected = expected
                    .as_f64()
                    .map_or_else(|| numbers(expected), |one| vec![one]);
                assert!(
                    are_within(&ours, &expected, tolerance),
                    "{name} of the {family_name} family: {ours:?} is not {expected:?}"
                );
            }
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

fn are_within(ours: &[f64], expected: &[f64], tolerance: f64) -> bool {
    let mut pairs = ours.iter().zip(expected);
    ours.len() == expected.len() && pairs.all(|(a, b)| (a - b).abs() < tolerance)
}

#[track_caller]
fn assert_close(ours: &[f64], expected: &[f64]) {
    let is_close = are_within(ours, expected, ROUNDING);
    assert!(is_close, "{ours:?} is not {expected:?}");
}

const FIT: [&str; 5] = ["log_likelihood", "mean", "deviation", "median", "lower"];

#[test]
fn straight_numbers_agree_with_scikit_learn() {
    Case::named("straight_numbers").assert_agrees(&FIT, ROUNDING);
}

#[test]
fn bends_and_categories_agree_with_scikit_learn() {
    Case::named("bends_and_categories").assert_agrees(&FIT, ROUNDING);
}

#[test]
fn runs_with_their_own_errors_agree_with_scikit_learn() {
    Case::named("own_errors").assert_agrees(&FIT, ROUNDING);
}

#[test]
fn one_limit_agrees_with_the_truncated_normal() {
    for name in ["one_run_above", "one_run_far_below"] {
        Case::named(name).assert_agrees(&["log_likelihood", "mean", "deviation"], ROUNDING);
    }
}

#[test]
fn the_likelihood_of_limits_agrees_with_a_plain_filter() {
    for name in ["several_limits", "passes_and_fails"] {
        Case::named(name).assert_agrees(&["filtered_log_likelihood"], ROUNDING);
    }
}

/// Beyond one limit, both the filter and the propagation are approximations.
#[test]
fn several_limits_agree_roughly_with_brute_force() {
    let case = Case::named("several_limits");
    case.assert_agrees(&["log_likelihood"], 0.03);
    case.assert_agrees(&["mean", "deviation"], 0.003);
    case.assert_agrees(&["log_density"], 0.1);
}

#[test]
fn passes_and_fails_agree_roughly_with_brute_force() {
    let case = Case::named("passes_and_fails");
    case.assert_agrees(&["log_likelihood"], 0.3);
    case.assert_agrees(&["mean", "deviation"], 0.03);
    case.assert_agrees(&["chance_above_zero"], 0.02);
    case.assert_agrees(&["log_density"], 0.3);
}

#[test]
fn leaving_one_out_agrees_with_fitting_again() {
    for name in ["straight_numbers", "bends_and_categories", "own_errors"] {
        Case::named(name).assert_agrees(&["residuals", "log_density", "error_ratio"], ROUNDING);
    }
}

/// A limit's site is not found again without the run.
#[test]
fn leaving_one_out_beside_a_limit_agrees_roughly_with_fitting_again() {
    let case = Case::named("one_run_above");
    case.assert_agrees(&["residuals"], 0.03);
    case.assert_agrees(&["log_density"], 0.1);
}

#[test]
fn a_weighted_mixture_agrees_with_scipy() {
    let case = Case::named("straight_numbers");
    let Case(expected) = Case::named("weighted_mixture");
    let component = |(at, (_, family)): (usize, (&str, Family))| {
        let mut draw = case.draw(family);
        draw.transform.power = numbers(&expected["powers"])[at];
        let posterior = Posterior::new(&draw, &case.runs(), &[]).unwrap();
        Component {
            weight: numbers(&expected["weights"][at]),
            ..posterior.predict(&case.new_points())
        }
    };
    let mixture = Mixture {
        components: FAMILIES.into_iter().enumerate().map(component).collect(),
    };
    let range = numbers(&expected["range"]);
    assert_close(
        &mixture.chance_between(range[0], range[1]),
        &numbers(&expected["chance"]),
    );
    assert_close(&mixture.quantile(Z_05), &numbers(&expected["lower"]));
}

/// The width is chosen once for each process, so this runs the other tests in new ones.
#[test]
#[cfg(target_arch = "x86_64")]
fn narrower_lanes_pass_the_same_tests() {
    for width in ["avx2", "sse2"] {
        let output = std::process::Command::new(std::env::current_exe().unwrap())
            .args(["--skip", "narrower_lanes"])
            .env("FILMFIT_SIMD", width)
            .output()
            .unwrap();
        let report = String::from_utf8_lossy(&output.stdout);
        let has_passed = output.status.success() && report.contains("brute_force ... ok");
        assert!(has_passed, "{width}: {report}");
    }
}

#[test]
fn a_likelihood_does_not_depend_on_the_other_lanes() {
    let names = [
        "bends_and_categories",
        "own_errors",
        "several_limits",
        "passes_and_fails",
    ];
    for case in names.map(Case::named) {
        for (_, family) in FAMILIES {
            // More than the widest vector holds. The first has no bend.
            let varied = |step: u8| {
                let mut draw = case.draw(family);
                draw.factors[0].bend = f64::from(step);
                draw.noise.variance *= f64::from(1 + step);
                draw.transform.power = 1.0 - 0.1 * f64::from(step);
                draw
            };
            let mut draws: Vec<Draw> = (0..10).map(varied).collect();
            draws[1].amplitude = -50.0;
            let together = log_likelihoods(&case.runs(), &draws);
            assert!(together[1].is_nan());
            for lane in (0..draws.len()).filter(|&lane| lane != 1) {
                let alone = log_likelihoods(&case.runs(), &draws[lane..=lane]);
                assert_eq!([together[lane]], *alone);
            }
        }
    }
}

#[test]
fn a_planned_run_narrows_the_process_and_does_not_move_it() {
    for name in ["straight_numbers", "own_errors", "several_limits"] {
        assert_narrows_and_does_not_move(&Case::named(name));
    }
}

fn assert_narrows_and_does_not_move(case: &Case) {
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
    let component = |warp: Warp, slope: f64, place: usize| Component {
        warp,
        noise: 1e-4,
        weight: (0..21)
            .map(|point| [0.6, 0.3, 0.1, 0.0][(place + point) % 4])
            .collect(),
        mean: (0..21).map(|point| slope * f64::from(point - 10)).collect(),
        variance: (0..21).map(|point| f64::from(point % 3) * 0.4).collect(),
    };
    let mixture = Mixture {
        components: vec![
            component(warp(0.0, 0.0), 0.3, 0),
            component(warp(0.3, 0.1), -0.2, 1),
            component(warp(1.0, 0.0), 0.5, 2),
            component(warp(0.8, 0.0), 0.1, 3),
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
