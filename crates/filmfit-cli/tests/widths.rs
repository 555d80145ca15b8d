//! Results do not depend on the width of the CPU's vectors, which `FILMFIT_SIMD` chooses.
//!
//! AVX2 has four lanes and AVX-512 has eight. Both fuse a multiplication and an addition into one
//! rounding, so they agree in every bit. SSE2 has two lanes and rounds twice, so it agrees only
//! within that rounding. Other processors have one width.
#![cfg(target_arch = "x86_64")]

mod common;

use common::{ANNEALING, Lab};
use serde_json::Value;

/// A rounding of 1e-16 grows by the condition of the matrices that are factored, which is under 1e6 here.
const TOLERANCE: f64 = 1e-9;

/// What one width gives for one kind of model.
#[derive(Debug, PartialEq)]
struct Results {
    /// That part of the model file.
    learned: Value,
    /// The value and the interval for each run of the table.
    predictions: Vec<f64>,
}

/// `None` leaves the choice to the CPU.
fn results(kind: &str, width: Option<&str>) -> Results {
    let lab = Lab::new();
    let run = |line: &str| {
        let mut command = lab.command(line);
        match width {
            Some(width) => command.env("FILMFIT_SIMD", width),
            None => command.env_remove("FILMFIT_SIMD"),
        };
        let output = command.output().unwrap();
        assert!(output.status.success(), "{line}: {output:?}");
        serde_json::from_slice::<Value>(&output.stdout).unwrap()
    };
    run(&format!(
        "fit {ANNEALING} --model {kind} --no-validate --no-report -o model.json --json"
    ));
    let file: Value = serde_json::from_str(&lab.read("model.json")).unwrap();
    let answer = run("predict model.json annealing.csv --json");
    let mut predictions = Vec::new();
    for point in answer["predictions"].as_array().unwrap() {
        let responses = point["responses"].as_object().unwrap();
        for estimate in responses.values() {
            predictions
                .extend(["value", "lower", "upper"].map(|part| estimate[part].as_f64().unwrap()));
        }
    }
    assert!(!predictions.is_empty() && file["learned"].is_array());
    Results {
        learned: file["learned"].clone(),
        predictions,
    }
}

/// As a share of the largest prediction.
fn largest_difference(one: &Results, other: &Results) -> f64 {
    assert_eq!(one.predictions.len(), other.predictions.len());
    let pairs = one.predictions.iter().zip(&other.predictions);
    let difference = pairs.map(|(a, b)| (a - b).abs()).fold(0.0, f64::max);
    difference / one.predictions.iter().copied().fold(0.0, f64::max)
}

#[test]
fn four_lanes_give_the_same_bits_as_the_widest() {
    if !is_x86_feature_detected!("avx512f") {
        // Written past the harness, which hides what a passing test prints.
        let words = b"skipped: this CPU has no eight lanes to compare four with\n";
        return std::io::Write::write_all(&mut std::io::stderr(), words).unwrap();
    }
    for kind in ["gp", "network"] {
        assert_eq!(results(kind, Some("avx2")), results(kind, None), "{kind}");
    }
}

#[test]
fn two_lanes_differ_from_the_widest_only_by_rounding() {
    let widest_fuses = is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma");
    for kind in ["gp", "network"] {
        let difference = largest_difference(&results(kind, Some("sse2")), &results(kind, None));
        assert!(difference < TOLERANCE, "{kind} differs by {difference:e}");
        assert_eq!(
            difference > 0.0,
            widest_fuses,
            "{kind}: the roundings differ exactly if FILMFIT_SIMD took effect"
        );
    }
}

/// Likelihoods only decide whether a proposal is accepted, and a rounding almost never changes that.
#[test]
fn two_lanes_draw_exactly_the_same_hyperparameters() {
    assert_eq!(
        results("gp", Some("sse2")).learned,
        results("gp", None).learned
    );
}
