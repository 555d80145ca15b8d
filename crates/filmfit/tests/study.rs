//! The paper's procedure.

mod common;

use common::*;
use filmfit::examples::{ANNEALING, LIDT, SIO2};
use filmfit::spec::HoldOut;
use filmfit::study::{ResponseStudy, Study};
use filmfit::{
    FitSettings, Kind, Points, SearchSettings, Selection, Silent, StudySettings, Table, fit, study,
};

fn once() -> StudySettings {
    StudySettings {
        repeats: Some(1),
        ..StudySettings::default()
    }
}

fn run(table: &Table, selection: &Selection, settings: StudySettings) -> Study {
    study(table, selection, &settings, &Silent).unwrap()
}

fn held_out(response: &ResponseStudy) -> Vec<u32> {
    response
        .runs
        .iter()
        .filter(|run| run.held_out)
        .map(|run| run.row)
        .collect()
}

#[test]
fn baselines_and_correlations_agree_with_scikit_learn() {
    let expected: serde_json::Value =
        serde_json::from_str(include_str!("oracle/expected.json")).unwrap();
    let table = ANNEALING.table();
    let selection = ANNEALING.selection();
    let ours = run(
        &table,
        &selection,
        StudySettings {
            validation: HoldOut::None,
            ..once()
        },
    );
    let line = fit(
        &table,
        &selection,
        &FitSettings {
            model: Kind::Linear,
            ..FitSettings::default()
        },
        &Silent,
    )
    .unwrap();
    let line = line.predict(Points::Table(&table), 0.9, &Silent).unwrap();
    for (at, response) in ours.responses.iter().enumerate() {
        let expected = &expected[&response.quantity.name];
        let numbers =
            |key: &str| serde_json::from_value::<Vec<f64>>(expected[key].clone()).unwrap();
        assert_close(&response.linear.predicted, &numbers("linear"), 1e-10);
        assert_close(&line.responses[at].value, &numbers("one_hot"), 1e-10);
        assert_close(&response.svr.predicted, &numbers("svr"), 1e-6);
        assert_close(
            &[ours.correlations.matrix[0][at + 1].unwrap()],
            &[expected["pearson"].as_f64().unwrap()],
            1e-12,
        );
    }
}

#[test]
fn a_validation_runs_response_changes_no_model() {
    let before = run(&table(&b()), &b_columns(), once()).responses.remove(0);
    for row in held_out(&before) {
        let rows = b_rows()
            .zip(2..)
            .map(|((atm, t, d), at)| format!("{atm},{t},{}", if at == row { 1000.0 } else { d }));
        let after = run(&table(&csv("atm,T,d", rows)), &b_columns(), once())
            .responses
            .remove(0);
        for (before, after) in before.depths.iter().zip(&after.depths) {
            assert_eq!(
                (&before.widths, &before.result.predicted),
                (&after.widths, &after.result.predicted)
            );
            assert_ne!(before.result.validation, after.result.validation);
        }
        assert_eq!(
            (&before.linear.predicted, &before.svr.predicted),
            (&after.linear.predicted, &after.svr.predicted)
        );
    }
}

#[test]
fn the_annealing_design_holds_out_six_and_never_the_control() {
    for seed in 0..20 {
        let search = SearchSettings {
            depths: 1..=1,
            ..SearchSettings::default()
        };
        let result = run(
            &ANNEALING.table(),
            &ANNEALING.selection(),
            StudySettings {
                seed,
                search,
                ..once()
            },
        );
        let rows = held_out(&result.responses[0]);
        assert!(rows.len() == 6 && !rows.contains(&3) && rows == held_out(&result.responses[2]));
        assert_eq!(result.responses[0].search.fits, 10);
    }
}

#[test]
fn deeper_networks_follow_the_best_single_width() {
    let result = run(
        &LIDT.table(),
        &LIDT.selection(),
        StudySettings {
            repeats: Some(4),
            ..once()
        },
    )
    .responses
    .remove(0);
    let single = result.depths[0].widths[0];
    for (depth, found) in (1..=4).zip(&result.depths) {
        assert_eq!(found.widths.len(), depth);
        assert!(if single > 5 {
            found.widths.iter().sum::<usize>() == single
        } else {
            found.widths.iter().all(|&width| width <= single)
        });
        let spread = found.result.spread.as_ref().unwrap();
        assert_eq!(
            (spread.splits.len(), spread.splits[0]),
            (4, found.result.validation)
        );
    }
}

#[test]
fn the_lidt_design_holds_out_three_of_each_material() {
    let settings = StudySettings {
        validation: HoldOut::Runs(6),
        stratify: Some("material".to_owned()),
        correlate: words(&["C,N"]),
        ..once()
    };
    let result = run(&LIDT.table(), &LIDT.selection(), settings);
    let rows = held_out(&result.responses[0]);
    assert_eq!(
        (rows.len(), rows.iter().filter(|&&row| row <= 14).count()),
        (6, 3)
    );
    assert_eq!(
        result
            .correlations
            .columns
            .iter()
            .map(|column| column.bare())
            .collect::<Vec<_>>(),
        [
            "material",
            "impurity",
            "absorption",
            "ratio",
            "C",
            "N",
            "LIDT"
        ]
    );
}

#[test]
fn leave_one_out_pools_predictions_and_then_scores_them() {
    let settings = StudySettings {
        validation: HoldOut::LeaveOneOut,
        ..StudySettings::default()
    };
    let thickness = run(&SIO2.table(), &SIO2.selection(), settings)
        .responses
        .remove(1);
    let measured: Vec<f64> = thickness.runs.iter().map(|run| run.measured).collect();
    assert_eq!(
        thickness.linear.validation,
        filmfit::validate::Scores::new(&measured, &thickness.linear.predicted)
    );
    let others = (measured.iter().sum::<f64>() - measured[0]) / 9.0;
    assert_close(&thickness.mean.predicted[..1], &[others], 1e-12);
    assert_eq!(
        (thickness.runs[0].error, thickness.replicated_in_training),
        (Some(1.5), 2)
    );
}

#[test]
fn a_split_column_and_a_grid_are_followed() {
    let rows = |last: &'static str| {
        b_rows().zip(2..).map(move |((atm, t, d), row)| {
            format!(
                "{atm},{t},{d},{}",
                if row % 5 == 0 { last } else { "training" }
            )
        })
    };
    let search = SearchSettings {
        depths: 3..=3,
        widths: Some(3..=5),
        restarts: 2,
        ..SearchSettings::default()
    };
    let settings = StudySettings {
        split_column: Some("set".to_owned()),
        search,
        ..once()
    };
    let result = run(
        &table(&csv("atm,T,d,set", rows("Validation"))),
        &b_columns(),
        settings.clone(),
    )
    .responses
    .remove(0);
    assert_eq!(
        (held_out(&result), result.search.fits),
        (vec![5, 10, 15], 54)
    );
    // All of them fit exactly, so the fewest weights win.
    assert_eq!(result.depths[0].widths, [3, 3, 3]);
    assert_refused(
        study(
            &table(&csv("atm,T,d,set", rows("maybe"))),
            &b_columns(),
            &settings,
            &Silent,
        ),
        &["D5", "maybe"],
    );
}

#[test]
fn every_real_table_is_studied() {
    for (table, selection) in real_tables() {
        let search = SearchSettings {
            epochs: 10,
            ..SearchSettings::default()
        };
        for response in run(&table, &selection, StudySettings { search, ..once() }).responses {
            assert!(
                response
                    .depths
                    .iter()
                    .all(|depth| depth.result.validation.rmse.is_some()),
                "{}",
                table.source.name
            );
        }
    }
}
