//! Small tables on which models go wrong. Those that hold for every kind are in contract.rs.

mod common;

use common::*;
use filmfit::validate::{Scores, Verdict};
use filmfit::{Kind, Model, Points, Selection, Silent};
use itertools::Itertools;
use rand::{RngExt, SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;
use rayon::prelude::*;

fn default_model(text: &str, factors: &str, response: &str) -> Model {
    fitted(
        text,
        &Selection::new(&[factors], &[response]),
        Kind::Gp,
        true,
    )
}

fn along_t(values: &[f64]) -> Model {
    default_model(
        &csv(
            "T,y",
            values.iter().zip(3..).map(|(y, t)| format!("{t}00,{y}")),
        ),
        "T",
        "y",
    )
}

#[test]
fn a_control_is_kept_listed_apart_and_widens_no_other_interval() {
    let width = |model: &Model| {
        let all = numbers(&at(model, &["atm=O2,T=550"]));
        all[2] - all[1]
    };
    for (text, slack) in [(b(), 0.1), (noisy_b(), 0.0)] {
        let plain = default_model(&text, "atm,T", "d");
        let model = default_model(&(text + "as-dep,,49.5\n"), "atm,T", "d");
        assert!(model.data().notes[0].to_string().contains("control"));
        assert_eq!(
            (
                model.findings()[0].rows,
                &validation(&model).not_validated[..],
                validation(&model).held_out.len()
            ),
            (19, &[20][..], 18)
        );
        assert!(
            width(&model) < 1.2 * width(&plain) + slack,
            "{} against {}",
            width(&model),
            width(&plain)
        );
        assert_close(
            &at(&model, &["atm=as-dep"]).responses[0].value,
            &[49.5],
            0.3,
        );
    }
}

#[test]
fn a_run_that_lacks_a_factor_is_left_out_and_named() {
    let model = default_model(&(b() + "O2,,49.5\n"), "atm,T", "d");
    assert_eq!(
        (model.findings()[0].rows, sentences(&model.data().notes)),
        (18, words(&["Left out for lack of T: row 20."]))
    );
}

#[test]
fn replicates_are_kept_and_give_the_repeatability() {
    let text = "T,n\n300,1.90\n300,1.96\n400,2.00\n500,2.05\n";
    let model = default_model(text, "T", "n");
    let findings = &model.findings()[0];
    assert_eq!(
        (findings.rows, findings.recipes, validation(&model).verdict),
        (4, 3, Verdict::TooFew)
    );
    assert_close(&[findings.repeatability.unwrap()], &[0.042], 0.0005);
    assert!(
        default_model(&format!("{text}500,2.05\n"), "T", "n")
            .data()
            .notes[0]
            .to_string()
            .contains("Identical to an earlier row")
    );
}

#[test]
fn pure_noise_gives_no_evidence() {
    let names = (0..10).map(|factor| format!("x{factor}")).join(",");
    let verdict = |seed: u64| {
        let mut chance = ChaCha8Rng::seed_from_u64(seed);
        let mut row = || {
            format!(
                "{},{}",
                (0..10).map(|_| chance.random::<f64>()).join(","),
                chance.sample::<f64, _>(StandardNormal)
            )
        };
        validation(&default_model(
            &csv(&format!("{names},y"), (0..15).map(|_| row())),
            &names,
            "y",
        ))
        .verdict
    };
    assert!(
        (0..100)
            .into_par_iter()
            .map(verdict)
            .filter(|&verdict| verdict == Verdict::NoEvidence)
            .count()
            >= 95
    );
}

#[test]
fn replicates_share_a_fold_even_when_logged_a_little_apart() {
    for slips in [[0.0; 3], [-0.2, 0.1, 0.0]] {
        let mut chance = ChaCha8Rng::seed_from_u64(3);
        let mut rows = Vec::new();
        for _ in 0..12 {
            let t = f64::from(chance.random_range(300..800));
            let hours = chance.random_range(1..60);
            let y = chance.random_range(1.0..9.0);
            rows.extend(slips.map(|slip| {
                format!(
                    "{},{hours},{}",
                    t + slip,
                    y * (1.0 + 0.05 * chance.sample::<f64, _>(StandardNormal))
                )
            }));
        }
        let model = default_model(&csv("T,hours,y", rows), "T,hours", "y");
        assert_eq!(
            (
                model.findings()[0].recipes,
                validation(&model).folds,
                validation(&model).verdict
            ),
            (12, 12, Verdict::NoEvidence)
        );
    }
}

#[test]
fn a_group_shares_a_fold_and_a_fine_sweep_does_not() {
    let text = csv(
        "atm,T,d,load",
        noisy_b_rows().map(|(atm, t, d)| format!("{atm},{t},{d},L{t}")),
    );
    assert_eq!(
        validation(&fitted(
            &text,
            &Selection {
                group: Some("load".to_owned()),
                ..b_columns()
            },
            Kind::Linear,
            true
        ))
        .folds,
        6
    );
    let sweep = csv("T,d", (1000..1200).map(|t| format!("{t},{}", t * t)));
    assert_eq!(
        fitted(&sweep, &Selection::new(&["T"], &["d"]), Kind::Linear, false).findings()[0].recipes,
        100
    );
}

#[test]
fn held_out_predictions_are_pooled_and_then_scored() {
    let model = default_model(&noisy_b(), "atm,T", "d");
    let (measured, predicted): (Vec<f64>, Vec<f64>) = validation(&model)
        .held_out
        .iter()
        .map(|run| (run.measured, run.value))
        .unzip();
    assert_eq!(
        validation(&model).of(Kind::Gp).unwrap().held_out,
        Scores::new(&measured, &predicted)
    );
    // Leaving one of n out moves the mean away from it, by n / (n − 1) of its residual.
    assert_close(
        &[validation(&model)
            .of(Kind::Mean)
            .unwrap()
            .held_out
            .r2
            .unwrap()],
        &[1.0 - (18.0_f64 / 17.0).powi(2)],
        1e-12,
    );
}

#[test]
fn effects_find_the_true_changes_and_pass_over_an_idle_factor() {
    let text = csv(
        "atm,T,idle,d",
        noisy_b_rows()
            .zip(0..)
            .map(|((atm, t, d), run)| format!("{atm},{t},{},{d}", run * 7 % 11)),
    );
    let model = default_model(&text, "atm,T,idle", "d");
    let [t, atm, idle] = &model.findings()[0].effects[..] else {
        panic!("three factors")
    };
    assert_eq!(
        [&t.factor, &t.from, &t.to, &atm.from, &atm.to],
        ["T", "300", "800", "vac", "O2"]
    );
    assert!(
        (t.change + 10.0).abs() < 1.5 * t.uncertainty
            && (atm.change - 5.0).abs() < 1.5 * atm.uncertainty
            && t.uncertainty < 1.0
    );
    assert!(t.is_clear(t) && atm.is_clear(t) && !idle.is_clear(t));
}

#[test]
fn a_corner_that_the_diagonal_never_visited_is_flagged() {
    let model = default_model(
        &csv(
            "T,h,d",
            (1..=6).map(|h| format!("{}00,{h},{}", h + 2, 50 - 2 * h)),
        ),
        "T,h",
        "d",
    );
    let predictions = at(&model, &["T=300,h=6", "T=450,h=2.5"]);
    assert!(
        predictions.extrapolation[0]
            .as_ref()
            .unwrap()
            .contains("far from every run")
            && predictions.extrapolation[1].is_none()
    );
    assert!(numbers(&predictions).iter().all(|value| value.is_finite()));
}

#[test]
fn a_response_that_spans_decades_gets_positive_asymmetric_intervals() {
    let model = along_t(&[900.0, 200.0, 40.0, 8.0, 2.0, 0.5]);
    for t in (300..=800).step_by(50) {
        let [value, lower, upper] = numbers(&at(&model, &[&format!("T={t}")]))[..] else {
            panic!("one point")
        };
        assert!(
            lower > 0.0 && (t < 400 || upper - value > value - lower),
            "{lower} < {value} < {upper} at {t}"
        );
    }
}

#[test]
fn a_stress_may_change_sign_but_a_response_that_rests_on_zero_does_not() {
    let [value, lower, upper] = numbers(&at(
        &along_t(&[705.0, 566.0, 428.0, 289.0, 151.0, 12.0]),
        &["T=1000"],
    ))[..] else {
        panic!("one point")
    };
    assert!(
        value < -150.0 && upper - lower > 10.0 && (lower..upper).contains(&-265.0),
        "{lower} < {value} < {upper}"
    );
    let resting = along_t(&[705.0, 500.0, 289.0, 100.0, 0.0, 0.0]);
    assert_eq!(
        (
            resting.findings()[0].bounds.lower,
            at(&resting, &["T=1000"]).responses[0].lower[0]
        ),
        (Some(0.0), 0.0)
    );
}

#[test]
fn the_order_of_rows_and_columns_and_the_labels_change_nothing() {
    let rows = || {
        noisy_b_rows()
            .zip(0..)
            .map(|((atm, t, d), run)| (atm, t, run * 5 % 7, d))
    };
    let plain = default_model(
        &csv(
            "atm,T,h,d",
            rows().map(|(atm, t, h, d)| format!("{atm},{t},{h},{d}")),
        ),
        "atm,T,h",
        "d",
    );
    let mut shuffled = rows()
        .map(|(atm, t, h, d)| format!("{d},{h},{t},z{}", atm.chars().rev().collect::<String>()))
        .collect_vec();
    shuffled.shuffle(&mut ChaCha8Rng::seed_from_u64(1));
    let other = default_model(&csv("d,h,T,atm", shuffled), "h,T,atm", "d");
    assert_close(
        &numbers(&at(&plain, &["atm=N2,T=550,h=2"])),
        &numbers(&at(&other, &["atm=z2N,T=550,h=2"])),
        1e-9,
    );
}

#[test]
fn a_damaged_or_future_model_file_gets_a_plain_error() {
    let text = String::from_utf8(fitted(&b(), &b_columns(), Kind::Paper, false).to_json()).unwrap();
    let load = |text: &str| Model::from_json("m.json", text.as_bytes());
    assert_refused(
        load(&text[..text.len() / 2]),
        &["m.json is a damaged model file"],
    );
    assert_refused(
        load(&text.replace("\"shape\":[2,", "\"shape\":[2,9,")),
        &["shape"],
    );
    assert_refused(
        load(&text.replace("\"shape\":[2,", "\"shape\":[2,9,9,9,")),
        &["four layers"],
    );
    assert_refused(
        load(&text.replace("\"format_version\":2", "\"format_version\":999")),
        &["version 999", "newer"],
    );
    assert_refused(load(&b()), &["not a filmfit model"]);
}

#[test]
fn a_row_that_lacks_a_factor_keeps_its_place_and_another_unit_is_refused() {
    let model = default_model(&b().replacen("T", "T (°C)", 1), "atm,T", "d");
    let predictions = model
        .predict(
            Points::Table(&table("T,atm\n400,O2\n,N2\n500,N2\n")),
            0.9,
            &Silent,
        )
        .unwrap();
    assert!(
        predictions.responses[0].value[1].is_nan()
            && predictions.extrapolation[1]
                .as_ref()
                .unwrap()
                .contains("T has no value")
    );
    assert_close(&predictions.responses[0].value[2..], &[43.0], 0.1);
    assert_refused(
        model.predict(Points::Table(&table("T (K),atm\n700,O2\n")), 0.9, &Silent),
        &["is in K", "°C"],
    );
}

/// The files are never made again: a later release must open these very bytes.
#[test]
fn files_of_format_version_1_open_whole_and_predict_the_same() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files/format-1");
    let expected: serde_json::Value =
        serde_json::from_slice(&std::fs::read(folder.join("predictions.json")).unwrap()).unwrap();
    for kind in Kind::ALL.map(Kind::name) {
        let path = folder.join(format!("{kind}.json"));
        let model = Model::load(&path).unwrap();

        let predictions = at(&model, &["atm=O2,T=550", "atm=N2,T=1200", "atm=as-dep"]);
        let ours = predictions
            .responses
            .iter()
            .flat_map(|r| [&r.value, &r.lower, &r.upper])
            .flatten()
            .copied()
            .collect_vec();
        assert_close(
            &ours,
            &serde_json::from_value::<Vec<f64>>(expected[kind].clone()).unwrap(),
            1e-8,
        );
    }
}

#[test]
fn settings_that_span_decades_are_distinct_recipes_on_a_logarithmic_scale() {
    let model = default_model(
        &csv(
            "p,d",
            (1..=7).map(|decade| format!("1e-{decade},{}", 38 - 4 * decade)),
        ),
        "p",
        "d",
    );
    assert_eq!(
        (
            model.findings()[0].recipes,
            model.findings()[0].repeatability
        ),
        (7, None)
    );
    assert_close(
        &at(&model, &["p=3.16e-7", "p=3.16e-4"]).responses[0].value,
        &[12.0, 24.0],
        0.4,
    );
}
