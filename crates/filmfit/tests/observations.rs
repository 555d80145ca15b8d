//! What each run showed of each response, in a dataset and through the model file.

mod common;

use common::*;
use filmfit::dataset::Observation::{self, Failed, Missing};
use filmfit::{Dataset, Model, Selection};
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
