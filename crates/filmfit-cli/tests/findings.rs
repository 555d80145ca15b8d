//! Failures, outcomes, limits, slips, groups and drift, as the commands and the report show them.

mod common;

use common::{ANNEALING, Lab};
use itertools::Itertools;
use serde_json::{Value, json};

/// Words that appear only where a table shows what they describe.
const FINDINGS: [&str; 9] = [
    "share an error",
    "drifts",
    "regimes",
    "sets it aside",
    "are held",
    "likely to fail",
    "probit",
    "Tobit",
    "copula",
];

/// A repeatable error between −1 and 1.
fn noise(run: usize) -> f64 {
    (run * run * 37 % 101) as f64 / 50.0 - 1.0
}

/// 20 runs on a grid of `heat` from 1 to 5 and `load` from 1 to 4, both in hundreds, with these cells under `y`.
fn grid(y: impl Fn(f64, f64, usize) -> String) -> String {
    let settings = (1..=5).cartesian_product(1..=4).enumerate();
    let mut rows = settings.map(|(run, (heat, load))| {
        let cell = y(f64::from(heat), f64::from(load), run);
        format!("{heat}00,{load}00,{cell}")
    });
    format!("heat,load,y\n{}\n", rows.join("\n"))
}

fn smooth(heat: f64, load: f64, run: usize) -> f64 {
    40.0 + 3.0 * heat + load + 0.2 * noise(run)
}

fn is_harsh(heat: f64, load: f64) -> bool {
    heat >= 3.0 && load >= 3.0
}

/// A fit of `y`, with its report and figures.
struct Fitted {
    lab: Lab,
    text: String,
    report: String,
}

fn fit(table: &str, flags: &str) -> Fitted {
    let lab = Lab::new();
    lab.write("runs.csv", table);
    let text = lab.text(&format!(
        "fit runs.csv -x heat,load -y y -o model.json --report report.html --figures out {flags}"
    ));
    let report = lab.read("report.html");
    assert!(!text.contains("NaN") && !report.contains("NaN"));
    Fitted { lab, text, report }
}

impl Fitted {
    /// Both the terminal and the report have these words.
    #[track_caller]
    fn says(&self, parts: &[&str]) {
        has(&self.text, parts);
        has(&self.report.replace("&quot;", "\""), parts);
    }

    fn figure(&self, kind: &str) -> String {
        self.lab.read(&format!("out/{kind}-1-y.svg"))
    }

    fn predict(&self, at: &str) -> Value {
        self.lab.json(&format!("predict model.json --at {at}"))["predictions"][0].take()
    }
}

#[track_caller]
fn has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(
            text.contains(part),
            "\"{part}\" is not in\n{}",
            text.chars().take(4000).join("")
        );
    }
}

/// The numbers on a figure's axes.
fn ticks(svg: &str) -> Vec<f64> {
    let drawing = roxmltree::Document::parse(svg).unwrap();
    let texts = drawing.descendants().filter(|node| node.is_text());
    texts
        .filter_map(|node| node.text()?.trim().parse().ok())
        .collect()
}

#[test]
fn a_clean_table_has_no_finding() {
    let lab = Lab::new();
    let text = lab.text(&format!(
        "fit {ANNEALING} -o model.json --report report.html"
    ));
    let predicted = lab.text("predict model.json --at atmosphere=O2,temperature=550");
    let all = text + &lab.read("report.html") + &predicted;
    for words in FINDINGS.iter().chain(&["failing"]) {
        assert!(!all.contains(words), "{words}");
    }
}

#[test]
fn failed_runs_give_every_recipe_its_chance_of_failing() {
    let fitted = fit(
        &grid(|heat, load, run| match is_harsh(heat, load) {
            true => "failed".to_owned(),
            false => format!("{:.2}", smooth(heat, load, run)),
        }),
        "",
    );
    let lab = &fitted.lab;
    has(&fitted.text, &["learn where the process fails"]);
    has(&fitted.report, &["6 runs failed", "probit"]);
    has(&fitted.figure("map"), &["failed", "likely to fail"]);
    has(
        &lab.read("out/curves-1-y.csv"),
        &["chance of failure", ",failed"],
    );

    let failure = |at| fitted.predict(at)["failure"].as_f64().unwrap();
    assert!(failure("heat=500,load=400") > 0.7 && failure("heat=100,load=100") < 0.3);
    for command in [
        "predict model.json --at heat=500,load=400",
        "recipe model.json --goal y>=54 --figures out",
        "suggest runs.csv -x heat,load --goal 'max y'",
    ] {
        has(&lab.text(command), &["failing", "that do not fail"]);
    }
    has(
        &lab.text("export model.json -o model.onnx"),
        &["where runs fail"],
    );

    // With one goal, the curve of all goals is that goal's, less the runs that fail.
    let window = lab.read("out/window.csv");
    for line in window.lines().skip(1).filter(|line| !line.starts_with(',')) {
        let cells: Vec<f64> = line
            .split(',')
            .take(4)
            .map(|cell| cell.parse().unwrap())
            .collect();
        assert!(
            (cells[1] * (1.0 - cells[2]) - cells[3]).abs() < 1e-9,
            "{line}"
        );
    }
}

#[test]
fn an_outcome_is_told_in_labels_and_chances() {
    let label = |heat, load, _| if is_harsh(heat, load) { "fail" } else { "pass" }.to_owned();
    let fitted = fit(&grid(label), "");
    let lab = &fitted.lab;
    fitted.says(&[
        "of 20 held-out runs (always guessing \"pass\": 14)",
        "Skill",
        " points from ",
    ]);
    for words in ["R²", "RMSE", "Typical held-out error"] {
        assert!(
            !fitted.text.contains(words) && !fitted.report.contains(words),
            "{words}"
        );
    }
    for kind in ["curves", "map", "held-out"] {
        let figure = fitted.figure(kind);
        has(&figure, &["Chance of y = pass (%)"]);
        assert!(ticks(&figure).contains(&0.0) && ticks(&figure).contains(&100.0));
    }

    assert_eq!(
        fitted.predict("heat=500,load=400")["responses"]["y"]["value"],
        "fail"
    );
    let checked = lab.text("predict model.json runs.csv");
    has(
        &checked,
        &["y measured", "%, fail ", "Labels right", " of 20"],
    );
    assert!(!checked.contains("In brackets") && !checked.contains("RMSE"));
    has(
        &lab.text("recipe model.json --goal y=pass --figures out"),
        &["pass ", "Process windows"],
    );
    has(
        &lab.text("suggest runs.csv -x heat,load --goal y=pass"),
        &["pass "],
    );
}

#[test]
fn many_labels_are_all_drawn_and_stay_text() {
    let labels = ["<b>thin", "=good", "a&b"];
    let fitted = fit(&grid(|heat, _, _| labels[heat as usize / 2].to_owned()), "");
    assert!(!fitted.report.contains("<b>thin"));
    for kind in ["curves", "map", "held-out"] {
        has(&fitted.figure(kind), &["&lt;b&gt;thin", "=good", "a&amp;b"]);
    }
    has(&fitted.lab.read("out/held-out-1-y.csv"), &["'=good"]);
}

#[test]
fn limits_are_marked_and_natural_bounds_can_be_refused() {
    let table = grid(|heat, load, run| match smooth(heat, load, run) - 46.0 {
        value if value < 2.0 => "<2".to_owned(),
        value => format!("{value:.2}"),
    });
    let fitted = fit(&table, "");
    fitted.says(&["held at or above 0", "--bounds \"y=..\""]);
    has(&fitted.report, &["Tobit", "expectation propagation"]);
    for kind in ["curves", "map", "held-out", "residuals"] {
        has(&fitted.figure(kind), &["below a limit"]);
    }
    assert!(
        !fit(&table, "--bounds y=.. --no-validate")
            .text
            .contains("held at")
    );
    has(
        &fit(&table, "--bounds y=0.. --no-validate").text,
        &["held at or above 0.\n"],
    );
}

#[test]
fn every_command_names_a_slip_and_no_axis_follows_it() {
    let slipped = |heat, load, run| {
        let slip = if run == 9 { 100.0 } else { 1.0 };
        format!("{:.2}", slip * smooth(heat, load, run))
    };
    let fitted = fit(&grid(slipped), "");
    let lab = &fitted.lab;
    fitted.says(&["Row 11 has y", "slipped decimal point"]);
    assert!(!fitted.text.contains("Add runs") && !fitted.text.contains("row 11 ("));
    for kind in ["curves", "held-out", "residuals"] {
        let figure = fitted.figure(kind);
        has(&figure, &["suspect"]);
        assert!(ticks(&figure).iter().all(|&tick| tick < 600.0), "{kind}");
    }
    for command in [
        "predict model.json --at heat=300,load=200",
        "predict model.json runs.csv -o predicted.csv",
        "recipe model.json --goal y>=54",
        "suggest runs.csv -x heat,load --goal 'max y'",
        "export model.json -o model.onnx",
    ] {
        has(&lab.text(command), &["Row 11 has y"]);
        has(&lab.json(command)["notes"].to_string(), &["Row 11 has y"]);
    }
    let summary = lab.json("fit runs.csv -x heat,load -y y --no-validate --no-report");
    assert_eq!(summary["responses"][0]["suspect_rows"], json!([11]));
    has(&summary["notes"].to_string(), &["Row 11 has y"]);
}

#[test]
fn a_slipped_setting_is_left_off_the_axes_and_is_not_cured_by_more_runs() {
    let row = |run: usize| {
        let heat = if run == 6 { 6000 } else { 300 + 50 * run };
        format!("{heat},{},{:.2}", 10 + 7 * (run % 3), 50.0 + noise(run))
    };
    let fitted = fit(
        &format!("heat,load,y\n{}\n", (0..12).map(row).join("\n")),
        "",
    );
    fitted.says(&["row 8", "for a slip"]);
    has(&fitted.report, &["Beyond the axes: heat 6000 in row 8"]);
    assert!(
        ticks(&fitted.figure("curves"))
            .iter()
            .all(|&tick| tick < 1000.0)
    );
}

#[test]
fn groups_divide_the_scatter_and_are_held_out_whole() {
    let row = |run: usize| {
        let wafer = run / 3;
        let heat = 100 + 30 * wafer;
        let y = 0.1 * heat as f64 + 2.0 * noise(wafer + 3) + 0.1 * noise(run);
        format!("W{wafer},{heat},{},{y:.3}", 10 * (run % 3))
    };
    let table = format!("wafer,heat,load,y\n{}\n", (0..27).map(row).join("\n"));
    let fitted = fit(&table, "");
    fitted.says(&[
        "same wafer share an error",
        "between the 9 groups",
        "whole groups by wafer",
    ]);
    assert!(
        !fit(&table, "--group none --no-validate")
            .text
            .contains("share an error")
    );
}

#[test]
fn a_drift_is_named_sized_and_drawn() {
    let row = |run: usize| {
        let heat = 1 + run * 2 % 5;
        let load = 1 + run % 3;
        let y = smooth(heat as f64, load as f64, run) * (1.0 - 0.01 * run as f64);
        format!("2026-03-{:02},{heat}00,{load}00,{y:.2}", run + 1)
    };
    let table = format!("date,heat,load,y\n{}\n", (0..24).map(row).join("\n"));
    let fitted = fit(&table, "");
    fitted.says(&[
        "y drifts along date",
        "(down 2",
        "for the next run",
        "only from runs earlier by date",
    ]);
    has(&fitted.figure("drift"), &["in order of date"]);
    let refused = fit(&table, "--order none --no-validate");
    assert!(!refused.text.contains("drifts") && !refused.lab.path("out/drift-1-y.svg").exists());
}

#[test]
fn a_jump_is_named() {
    let row = |run: usize| {
        let heat = 100 + 20 * run;
        let y = if run < 12 { 50.0 } else { 70.0 } + 0.5 * noise(run);
        format!("{heat},{},{y:.2}", 10 * (run * 7 % 11))
    };
    let fitted = fit(
        &format!("heat,load,y\n{}\n", (0..24).map(row).join("\n")),
        "",
    );
    fitted.says(&["y jumps between two regimes, with no run between 50."]);
}

#[test]
fn predictions_of_labels_and_failure_replace_their_own_file_but_no_typed_label() {
    let lab = Lab::new();
    let table = grid(|heat, load, run| match is_harsh(heat, load) {
        true => "failed,peeled".to_owned(),
        false => format!("{:.2},pass", smooth(heat, load, run)),
    });
    lab.write("runs.csv", table.replacen(",y", ",y,tape", 1));
    lab.text("fit runs.csv -x heat,load -y y,tape --no-validate --no-report -o model.json");
    lab.text("predict model.json --at heat=500,load=400 -o out.csv");
    lab.text("predict model.json --at heat=100,load=100 -o out.csv");
    lab.write("out.csv", lab.read("out.csv").replace(",pass,", ",peeled,"));
    lab.refuses(
        "predict model.json --at heat=200,load=100 -o out.csv",
        &["peeled"],
    );
}
