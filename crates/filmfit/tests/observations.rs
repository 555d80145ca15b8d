//! What each run showed of each response, in a dataset and through the model file.

mod common;

use common::*;
use filmfit::dataset::Bounds;
use filmfit::dataset::Observation::{self, Above, Below, Failed, Label, Missing};
use filmfit::message::Remedy;
use filmfit::spec::StudySettings;
use filmfit::{Dataset, Error, Model, ReadOptions, Result, Selection, Silent, Table, study};
use serde_json::{Value, json};

/// The third run lacks its factor, and is left out.
const RUNS: &str = "T,d,n,note
1,10 ± 0.5,2.0,
2,failed,2.1,
,failed,,
3,,,run failed
4,,,
5,20,,
6,30,2.4,
7,40,2.5,
";

fn columns(measurement_error: &[&str]) -> Selection {
    Selection {
        measurement_error: words(measurement_error),
        ..Selection::new(&["T"], &["d,n"])
    }
}

fn observations(data: &Dataset, response: usize) -> Vec<Observation> {
    let response = &data.responses[response];
    (0..data.rows.len())
        .map(|run| response.observation(run))
        .collect()
}

fn exact(value: f64, error: Option<f64>) -> Observation {
    Observation::Exact { value, error }
}

#[test]
fn a_failed_run_keeps_what_it_measured_and_is_not_pending() {
    let data = Dataset::new(&table(RUNS), &columns(&[])).unwrap();
    assert_eq!(
        observations(&data, 0)[..5],
        [
            exact(10.0, Some(0.5)),
            Failed,
            Failed,
            Missing,
            exact(20.0, None)
        ]
    );
    assert_eq!(
        observations(&data, 1)[..5],
        [exact(2.0, None), exact(2.1, None), Failed, Missing, Missing]
    );
    assert_eq!(data.failed, [1, 2]);
    let pending: Vec<usize> = (0..data.rows.len())
        .filter(|&run| data.is_pending(run))
        .collect();
    assert_eq!(pending, [3]);
}

#[test]
fn a_rule_gives_an_error_only_to_runs_without_their_own() {
    let errors = |rule: &str| {
        let data = Dataset::new(&table(RUNS), &columns(&[rule])).unwrap();
        json!(
            observations(&data, 0)
                .iter()
                .map(|run| run.error())
                .collect::<Vec<_>>()
        )
    };
    assert_eq!(
        errors("d=25%"),
        json!([0.5, null, null, null, 5.0, 7.5, 10.0])
    );
    assert_eq!(errors("d=2"), json!([0.5, null, null, null, 2.0, 2.0, 2.0]));
}

#[test]
fn observations_come_back_from_the_model_file() {
    let model = fit_table(&table(RUNS), &columns(&["d=2"]));
    let bytes = model.to_json();
    let opened = Model::from_json("m.json", &bytes).unwrap();
    for response in 0..2 {
        assert_eq!(
            observations(opened.data(), response),
            observations(model.data(), response)
        );
    }
    assert!(opened.to_json() == bytes);

    // Format 1 lists a rule's error beside a missing value too.
    let file: Value = serde_json::from_slice(&bytes).unwrap();
    let errors = &file["data"]["responses"][0]["errors"];
    assert_eq!(*errors, json!([0.5, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0]));
}

/// A response of this name with these cells, beside a factor `T`.
fn one_column(name: &str, cells: &[&str]) -> String {
    let rows = cells
        .iter()
        .zip(1..)
        .map(|(cell, run)| format!("{run}0;{cell}"));
    csv(&format!("T;{name}"), rows)
}

fn read_with(cells: &[&str], treat: &[&str], selection: Selection) -> Result<Dataset> {
    let options = ReadOptions {
        treat: words(treat),
        ..ReadOptions::default()
    };
    let text = one_column("y", cells);
    let table = Table::from_bytes("runs.csv", text.as_bytes(), &options)?;
    Dataset::new(&table, &selection)
}

fn y() -> Selection {
    Selection::new(&["T"], &["y"])
}

fn labelled_y() -> Selection {
    Selection {
        categorical: words(&["y"]),
        ..y()
    }
}

fn read(cells: &[&str]) -> Result<Dataset> {
    read_with(cells, &[], y())
}

fn remedies<T>(result: Result<T>) -> Vec<Remedy> {
    match result {
        Err(Error::Input(message)) => message.remedies().cloned().collect(),
        _ => panic!("expected a refusal"),
    }
}

fn levels(data: Result<Dataset>) -> Vec<String> {
    data.unwrap().responses[0].levels.clone().unwrap()
}

#[track_caller]
fn assert_noted(data: &Dataset, words: &str) {
    let notes = sentences(&data.notes);
    assert!(notes.iter().any(|note| note.contains(words)), "{notes:?}");
}

#[test]
fn a_limit_in_a_response_needs_no_flag() {
    let cells = ["<1", "<= 1", "≤1,5 nm", "> 500", "≥90nm", "<1,250", "2,5"];
    let table = table(&one_column("y (nm)", &cells));
    let data = Dataset::new(&table, &y()).unwrap();
    let limits = [
        Below(1.0),
        Below(1.0),
        Below(1.5),
        Above(500.0),
        Above(90.0),
        Below(1.25),
    ];
    assert_eq!(observations(&data, 0)[..6], limits);
    assert_noted(
        &data,
        "only by a limit in 6 runs, and is fitted as that: rows 2 to 7",
    );
    let inspection = table.inspect(&[]).unwrap();
    let odd = &inspection.columns[1].odd_cells;
    assert!(odd.len() == 6 && odd.iter().all(|cell| !cell.is_fault));
    assert_eq!(json!(inspection)["columns"][1]["values"][0], "<1");
}

#[test]
fn a_limit_is_refused_where_it_cannot_be_used() {
    let limited = table(&one_column("y", &["2", "<1", "3", "4"]));
    let as_factor = Dataset::new(&limited, &Selection::new(&["y"], &["T"]));
    assert_refused(as_factor, &["B3", "is a limit", "[treat"]);
    let studied = study(&limited, &y(), &StudySettings::default(), &Silent);
    assert_refused(studied, &["B3", "is a limit", "[treat", "fit"]);
    assert_refused(read(&["2 nm", "<1 µm", "3 nm"]), &["B3", "not in nm"]);
    let only_limits = ["<1", "<1", ">1"];
    assert_refused(read(&only_limits), &["no exact value", "[categorical: y]"]);
    assert_eq!(
        levels(read_with(&only_limits, &[], labelled_y())),
        ["<1", ">1"]
    );
}

#[test]
fn a_limit_that_is_not_given_can_be_stated() {
    let cells = ["2,5", "n.d.", "1,375"];
    assert_eq!(
        remedies(read(&cells))[0],
        Remedy::like("treat", "n.d.=<LIMIT")
    );
    for treatment in ["n.d.=<1.125", "n.d.=<=1.125", "n.d.=≤1,125"] {
        let data = read_with(&cells, &[treatment], y()).unwrap();
        assert_eq!(
            observations(&data, 0)[1..],
            [Below(1.125), exact(1.375, None)]
        );
    }
}

#[test]
fn a_predicted_table_keeps_its_limits() {
    let model = fit_table(&table(&one_column("y", &["1", "2", "3"])), &y());
    let new = table(&one_column("y", &["2", "<1", "3"]));
    let predictions = predict_table(&model, &new).unwrap();
    assert_eq!(
        json!(predictions.responses[0].measured),
        json!([2.0, null, 3.0])
    );
    let filmfit::table::Values::Texts(texts) = &predictions.beside(&new).columns[1].1 else {
        panic!("the limit became a number")
    };
    assert_eq!(texts[1], "<1");
}

#[test]
fn labels_make_an_outcome_in_which_fail_is_no_failed_run() {
    let data = read(&["fail", "pass", "", "fail", "pending"]).unwrap();
    assert_eq!(
        observations(&data, 0),
        [Label(1), Label(0), Missing, Label(1), Missing]
    );
    assert!(data.failed.is_empty() && data.is_pending(2));
    let response = &data.responses[0];
    assert_eq!(response.code(" FAIL").unwrap(), 1);
    assert_refused(response.code("peeled"), &["\"pass\", \"fail\""]);

    let tape = case("tape.csv").unwrap();
    let selection = Selection::new(&["T,d"], &["n,tape"]);
    let data = Dataset::new(&tape, &selection).unwrap();
    assert!(data.notes.is_empty(), "{:?}", sentences(&data.notes));
    let studied = study(&tape, &selection, &StudySettings::default(), &Silent);
    assert_refused(studied, &["tape has labels", "fit"]);
}

#[test]
fn the_favourable_label_comes_first_in_any_order_of_rows() {
    let cases: [(&[&str], &[&str]); 6] = [
        (&["no", "no", "yes"], &["yes", "no"]),
        (&["FALSE", "false", "TRUE"], &["TRUE", "FALSE"]),
        (
            &["cracked", "cracked", "no cracks"],
            &["no cracks", "cracked"],
        ),
        (
            &["rutile", "mixed", "mixed", "anatase"],
            &["mixed", "anatase", "rutile"],
        ),
        (&["0", "0", "1.0", "1"], &["1", "0"]),
        (&["10", "2", "3", "3"], &["3", "2", "10"]),
    ];
    for (cells, expected) in cases {
        let reversed: Vec<&str> = cells.iter().rev().copied().collect();
        for cells in [cells, &reversed] {
            assert_eq!(levels(read_with(cells, &[], labelled_y())), expected);
        }
    }
}

#[test]
fn a_label_leaves_with_its_last_run() {
    let text = "T,y\n,good\n1,rutile\n2,mixed\n3,rutile\n";
    let data = Dataset::new(&table(text), &y()).unwrap();
    assert_eq!(observations(&data, 0), [Label(0), Label(1), Label(0)]);
    assert_eq!(levels(Ok(data)), ["rutile", "mixed"]);
}

#[test]
fn one_number_among_failures_makes_a_response_of_numbers() {
    let mut cells = ["failed"; 10];
    for failures in [10, 9] {
        let data = read(&cells).unwrap();
        assert!(data.responses[0].levels.is_none() && data.failed.len() == failures);
        assert_noted(&data, "Failed, and used to learn where the process fails");
        cells[4] = "2.5";
    }
    assert_noted(&read(&["pass"; 3]).unwrap(), "\"pass\" in every run");
    assert_noted(&read(&["0", "1", "1"]).unwrap(), "[categorical: y]");
    let unmeasured = read_with(&["", "", ""], &[], labelled_y()).unwrap();
    assert!(unmeasured.responses[0].levels.is_none());
}

#[test]
fn a_run_with_a_label_fails_if_a_number_says_so() {
    let text = "T,d,tape\n1,2,pass\n2,failed,fail\n3,,fail\n";
    let data = Dataset::new(&table(text), &Selection::new(&["T"], &["d,tape"])).unwrap();
    assert_eq!(data.failed, [1]);
    assert_eq!(observations(&data, 0)[1..], [Failed, Missing]);
    assert_eq!(observations(&data, 1)[1..], [Label(1), Label(1)]);
}

#[test]
fn an_outcome_that_cannot_be_used_is_refused() {
    let names: Vec<String> = ('a'..='m').map(|letter| format!("kind {letter}")).collect();
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    assert_refused(read(&names[..8]), &["a name of its own"]);
    assert_refused(read(&names.repeat(2)), &["13 labels", "12"]);
    assert_refused(read(&["Pass", "fail", "pass"]), &["[treat: pass=Pass]"]);
    let bounded = Selection {
        bounds: words(&["y=0..1"]),
        ..y()
    };
    let noisy = Selection {
        measurement_error: words(&["y=1"]),
        ..y()
    };
    for selection in [bounded, noisy] {
        assert_refused(
            read_with(&["pass", "fail", "pass"], &[], selection),
            &["y has labels"],
        );
    }
}

#[test]
fn a_word_among_numbers_is_first_taken_for_a_failure() {
    let offered = ["cracked=failed", "cracked=missing"].map(|value| Remedy::set("treat", value));
    let cracked = case("cracked.csv").unwrap();
    let few = Dataset::new(&cracked, &Selection::new(&["T,d"], &["n"]));
    let most = ["cracked", "2.1", "cracked", "cracked"];
    assert_eq!(remedies(few)[..2], offered);
    assert_eq!(remedies(read(&most))[..2], offered);
    assert_eq!(
        read_with(&most, &["cracked=failed"], y()).unwrap().failed,
        [0, 2, 3]
    );
}

#[test]
fn a_share_is_told_by_its_name_and_unit_alone() {
    let whole = |name: &str| {
        let table = table(&one_column(name, &["5", "150", "-3"]));
        let data = Dataset::new(&table, &Selection::new(&["T"], &[name])).unwrap();
        data.responses[0].whole
    };
    for name in ["yield (%)", "O (at.%)", "N_pct", "wt% C", "fine grains (%)"] {
        assert_eq!(whole(name), Some(100.0), "{name}");
    }
    assert_eq!(whole("rutile_fraction"), Some(1.0));
    for name in [
        "strain (%)",
        "MassGain (%)",
        "loss (%/h)",
        "refraction",
        "d (nm)",
    ] {
        assert_eq!(whole(name), None, "{name}");
    }
    let open = Selection {
        bounds: words(&["y=.."]),
        ..y()
    };
    let data = read_with(&["1", "2", "3"], &[], open).unwrap();
    assert_eq!(data.responses[0].bounds, Some(Bounds::default()));
}
