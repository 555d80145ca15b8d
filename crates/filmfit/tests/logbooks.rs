//! Runs as laboratories record them, on synthetic tables whose truth is known.

mod common;

use common::*;
use filmfit::decide::Found;
use filmfit::fit::Doubt;
use filmfit::validate::Verdict;
use filmfit::{FitSettings, Kind, Model, RecipeSettings, Selection, Silent, Table, fit};

fn model_of(table: &Table, selection: &Selection, validate: bool) -> Model {
    let settings = FitSettings {
        validate,
        ..FitSettings::default()
    };
    fit(table, selection, &settings, &Silent).unwrap()
}

fn of_case(name: &str, factors: &[&str], responses: &[&str]) -> Model {
    model_of(
        &case(name).unwrap(),
        &Selection::new(factors, responses),
        false,
    )
}

fn recipes(model: &Model, goals: &[&str], fix: &[&str]) -> Found {
    let settings = RecipeSettings {
        goals: words(goals),
        fix: words(fix),
        ..RecipeSettings::default()
    };
    model.recipe(&settings, None, &Silent).unwrap()
}

fn best_chance(model: &Model, goals: &[&str]) -> f64 {
    recipes(model, goals, &[]).outlooks[0].chance
}

/// The value, and the two ends of its interval.
fn predicted(model: &Model, point: &str) -> [f64; 3] {
    numbers(&at(model, &[point])).try_into().unwrap()
}

fn suspects(model: &Model) -> Vec<(u32, Doubt)> {
    let suspects = model.findings()[0].discoveries.suspects.iter();
    suspects
        .map(|suspect| (suspect.row, suspect.doubt))
        .collect()
}

/// Repeatable, between −1 and 1.
fn scatter(run: usize) -> f64 {
    ((run * run + 1) as f64).sin()
}

/// 24 dated runs with `a` and `b` spread over 0 to 1. `y` gives each run's cell from its place and from
/// 50 + 30 a + 10 b, with a scatter of 0.5. The first run is in row 2.
fn dated<T: std::fmt::Display>(y: impl Fn(usize, f64) -> T) -> String {
    let row = |run: usize| {
        let a = (run * 7 % 24) as f64 / 23.0;
        let b = (run * 11 % 25) as f64 / 24.0;
        let plain = 50.0 + 30.0 * a + 10.0 * b + 0.5 * scatter(run);
        format!("2026-03-{:02},{a:.3},{b:.3},{:.3}", run + 1, y(run, plain))
    };
    csv("date,a,b,y", (0..24).map(row))
}

fn of_text(text: &str, validate: bool) -> Model {
    model_of(&table(text), &Selection::new(&["a", "b"], &["y"]), validate)
}

/// Where [`dated`] is 70.
const CENTRE: &str = "a=0.5,b=0.5";

#[test]
fn the_best_recipe_is_on_the_safe_side_of_the_failures() {
    let model = of_case("crack.csv", &["T", "d"], &["n"]);
    let failure = |point| at(&model, &[point]).failure.unwrap()[0];
    assert!(failure("T=800,d=400") > 0.8 && failure("T=400,d=100") < 0.05);
    for goal in ["max n", "n>=2.07"] {
        let found = recipes(&model, &[goal], &[]);
        let failure = found.predictions.failure.unwrap()[0];
        assert!(failure < 0.2, "{goal}: {failure}");
        assert!(found.outlooks[0].chance <= 1.0 - failure + 1e-12);
    }
}

#[test]
fn the_sites_of_one_failed_wafer_are_one_failure() {
    let row = |run: usize| {
        let (wafer, site) = (run / 4, run % 4);
        let y = format!("{}", 100 + 10 * wafer + site);
        let y = if wafer == 3 { "failed" } else { &y };
        format!("W{wafer},{wafer},{site},{y}")
    };
    let model = of_text(&csv("wafer,a,b,y", (0..32).map(row)), false);
    let failure = at(&model, &["a=3,b=1"]).failure.unwrap()[0];
    assert!((0.05..0.6).contains(&failure), "{failure}");
}

#[test]
fn nothing_is_claimed_beyond_a_detection_limit() {
    let model = of_case("lod.csv", &["T", "dose", "plasma"], &["C"]);
    assert!(best_chance(&model, &["C<=1"]) > 0.9);
    assert!(best_chance(&model, &["C<=0.3"]) < 0.5);
    let point = "T=240,dose=1,plasma=12";
    let [_, lower, upper] = predicted(&model, point);
    assert!((0.0..0.5).contains(&lower) && (0.5..=1.0).contains(&upper));
    assert!(sentences(&at(&model, &[point]).notes)[0].contains("beyond its limit of 1"));
}

#[test]
fn a_mark_for_no_value_does_not_show_what_lies_beyond_a_limit() {
    let row = |run: usize| match (run, 10.0 - 0.6 * run as f64 + 0.1 * scatter(run)) {
        (5, _) => "5,-999".to_owned(),
        (_, y) if y < 2.0 => format!("{run},<2"),
        (_, y) => format!("{run},{y:.2}"),
    };
    let text = csv("a,y", (0..24).map(row));
    let model = model_of(&table(&text), &Selection::new(&["a"], &["y"]), false);
    assert_eq!(suspects(&model), [(7, Doubt::Outlier)]);
    assert!(best_chance(&model, &["y<=0.1"]) < 0.2);
}

#[test]
fn a_stress_under_a_limit_may_be_negative_and_an_amount_may_not() {
    let lowest = |name: &str| {
        let row = |run: usize| match 600.0 - 40.0 * run as f64 + 5.0 * scatter(run) {
            y if y < 50.0 => format!("{run},<50"),
            y => format!("{run},{y:.1}"),
        };
        let text = csv(&format!("a,{name}"), (0..20).map(row));
        predicted(
            &model_of(&table(&text), &Selection::new(&["a"], &[name]), false),
            "a=19",
        )[0]
    };
    assert!(lowest("stress") < -50.0);
    assert_eq!(lowest("carbon"), 0.0);
}

#[test]
fn a_share_stays_under_its_whole() {
    let model = of_case("yield.csv", &["T"], &["yield"]);
    assert!(predicted(&model, "T=120")[2] < 100.0 && predicted(&model, "T=20")[1] >= 0.0);
    assert!(best_chance(&model, &["yield>=100"]) < 0.01);
}

#[test]
fn a_few_values_near_zero_bound_a_response_that_is_otherwise_spread() {
    let y = |run, y: f64| {
        if run % 6 == 0 {
            0.01 * (run + 1) as f64
        } else {
            y
        }
    };
    assert_eq!(
        of_text(&dated(y), false).findings()[0].bounds.lower,
        Some(0.0)
    );
}

#[test]
fn one_slip_leaves_nearly_the_clean_model() {
    let of = |name| of_case(name, &["T", "hours"], &["d"]);
    let clean = predicted(&of("base.csv"), "T=550,hours=2");
    for (name, doubt) in [
        ("typo10.csv", Doubt::DecimalPoint),
        ("sentinel.csv", Doubt::Outlier),
        ("typox.csv", Doubt::Setting),
    ] {
        let model = of(name);
        assert_eq!(suspects(&model), [(8, doubt)]);
        assert_close(&predicted(&model, "T=550,hours=2"), &clean, 0.3);
    }
}

#[test]
fn a_slip_that_is_pasted_twice_does_not_confirm_itself() {
    let text = dated(|run, y| if run == 3 { 10.0 * y } else { y });
    let model = of_text(&format!("{text}{}\n", text.lines().nth(4).unwrap()), false);
    assert_eq!(
        suspects(&model),
        [(5, Doubt::DecimalPoint), (26, Doubt::DecimalPoint)]
    );
}

#[test]
fn outliers_do_not_hide_each_other() {
    let offsets = |run| match run {
        2 | 13 => 15.0,
        8 => -15.0,
        _ => 0.0,
    };
    let model = of_text(&dated(|run, y| y + offsets(run)), false);
    let rows: Vec<u32> = suspects(&model).iter().map(|suspect| suspect.0).collect();
    assert_eq!(rows, [4, 10, 15]);
}

#[test]
fn a_record_is_kept_as_possible_and_a_repeat_confirms_it() {
    let text = dated(|run, y| if run == 6 { 130.0 } else { y });
    let model = of_text(&text, false);
    assert_eq!(suspects(&model), [(8, Doubt::Record)]);
    let its_recipe = "a=0.783,b=0.667";
    assert!(predicted(&model, its_recipe)[2] > 120.0);
    assert!(predicted(&model, "a=0.1,b=0.1")[2] < 60.0);

    let repeated = of_text(&format!("{text}2026-03-25,0.783,0.667,129.2\n"), false);
    assert_eq!(suspects(&repeated), []);
    assert!(predicted(&repeated, its_recipe)[0] > 110.0);
}

#[test]
fn noise_between_wafers_is_no_evidence() {
    let verdict = |name, factors: &[&str], response| {
        let selection = Selection::new(factors, &[response]);
        validation(&model_of(&case(name).unwrap(), &selection, true)).verdict
    };
    assert_eq!(
        verdict("wafer_noise.csv", &["power", "pressure", "r"], "d"),
        Verdict::NoEvidence
    );
    assert_eq!(
        verdict("readback.csv", &["T", "p"], "y"),
        Verdict::NoEvidence
    );
}

#[test]
fn a_new_wafers_error_is_in_its_chance() {
    let model = of_case("wafer_long.csv", &["power", "pressure", "r"], &["d"]);
    let chance = recipes(&model, &["d=100+-2"], &["r=0"]).outlooks[0].chance;
    assert!((chance - 0.38).abs() < 0.08, "{chance}");
}

#[test]
fn a_control_in_every_load_does_not_join_the_loads() {
    let selection = Selection {
        group: Some("load".to_owned()),
        ..Selection::new(&["T"], &["y"])
    };
    let model = model_of(&case("group_control.csv").unwrap(), &selection, true);
    assert_eq!(validation(&model).held_out_recipes, 6);
}

#[test]
fn a_drift_is_allowed_for_even_with_a_mistyped_year() {
    let text = dated(|run, y| y - 0.8 * run as f64);
    for text in [text.replace("2026-03-03", "2062-03-03"), text] {
        let [value, lower, upper] = predicted(&of_text(&text, false), CENTRE);
        assert!((value - 50.8).abs() < 1.5 && upper - lower < 8.0, "{value}");
    }
}

#[test]
fn a_drift_alone_is_no_evidence_about_the_factors() {
    let model = of_text(
        &dated(|run, _| 20.0 + 0.3 * run as f64 + 0.4 * scatter(run)),
        true,
    );
    assert!(model.findings()[0].discoveries.drift.is_some());
    assert_eq!(validation(&model).verdict, Verdict::NoEvidence);
}

#[test]
fn a_kind_that_ignores_a_drift_says_so() {
    let text = dated(|run, y| y - 0.8 * run as f64);
    let model = fitted(
        &text,
        &Selection::new(&["a", "b"], &["y"]),
        Kind::Linear,
        true,
    );
    assert!(
        sentences(&model.data().notes)
            .concat()
            .contains("a drift along date")
    );
}

#[test]
fn a_shift_in_the_last_runs_is_no_slip() {
    for shifted in [2, 3] {
        let model = of_text(
            &dated(|run, y| if run < 24 - shifted { y } else { y + 15.0 }),
            false,
        );
        let [_, lower, upper] = predicted(&model, CENTRE);
        assert!(
            (lower..upper).contains(&85.0),
            "{shifted}: {lower} to {upper}"
        );
        assert_eq!(suspects(&model), []);
    }
}

#[test]
fn a_run_with_a_large_error_of_its_own_counts_for_little() {
    let row = |run: usize| match run {
        5 => "5,65±15".to_owned(),
        _ => format!("{run},{:.2}±0.2", 50.0 + run as f64 + 0.2 * scatter(run)),
    };
    let text = csv("a,y", (0..12).map(row));
    let model = model_of(&table(&text), &Selection::new(&["a"], &["y"]), true);
    assert!((predicted(&model, "a=5")[0] - 55.0).abs() < 0.4);
    assert!(!validation(&model).held_out[5].surprising && suspects(&model).is_empty());
}

#[test]
fn no_value_is_promised_in_the_gap_of_a_step() {
    let model = of_case("step.csv", &["x0", "x1"], &["y"]);
    assert!(best_chance(&model, &["y=61+-6"]) < 0.1);
}

#[test]
fn responses_that_are_always_equal_cannot_part() {
    let model = of_case("corr.csv", &["x"], &["a", "b"]);
    assert!(best_chance(&model, &["a>=12.3", "b<=11.7"]) < 0.01);
}

#[test]
fn a_held_out_run_does_not_bound_its_own_prediction() {
    let held_out = |first: f64| {
        let row = |run: usize| match run {
            0 => format!("0,{first}"),
            1 => "3,0".to_owned(),
            _ => format!("{},{}", run + 2, 5 * run),
        };
        let text = csv("a,y", (0..12).map(row));
        let model = fitted(&text, &Selection::new(&["a"], &["y"]), Kind::Linear, true);
        validation(&model).held_out[0].value
    };
    assert!(held_out(0.0) < 0.0);
    assert_eq!(held_out(0.0), held_out(0.01));
}
