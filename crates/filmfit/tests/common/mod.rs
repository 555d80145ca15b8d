//! Tables and short cuts for the tests.
#![allow(dead_code, reason = "each test file uses some of these")]

use filmfit::fit::Predictions;
use filmfit::validate::Validation;
use filmfit::{
    FitSettings, Kind, Model, Points, ReadOptions, Result, Selection, Silent, Table, fit,
};
use std::io::Write;
use std::path::PathBuf;

pub fn table(text: &str) -> Table {
    Table::from_bytes("runs.csv", text.as_bytes(), &ReadOptions::default()).unwrap()
}

/// A synthetic file of `tests/cases`.
pub fn case_bytes(name: &str) -> Vec<u8> {
    let folder = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/cases");
    std::fs::read(folder.join(name)).unwrap()
}

pub fn case(name: &str) -> Result<Table> {
    Table::from_bytes(name, &case_bytes(name), &ReadOptions::default())
}

/// A column's numbers, with NaN for a cell that has none.
pub fn column_numbers(table: &Table, name: &str) -> Vec<f64> {
    let inspection = serde_json::json!(table.inspect(&[]).unwrap());
    let name = &table.column(name).unwrap().name;
    let mut columns = inspection["columns"].as_array().unwrap().iter();
    let column = columns.find(|column| column["name"] == *name).unwrap();
    let values = column["values"].as_array().unwrap().iter();
    values
        .map(|value| value.as_f64().unwrap_or(f64::NAN))
        .collect()
}

/// A straight line, without validation.
pub fn fit_table(table: &Table, selection: &Selection) -> Model {
    let settings = FitSettings {
        model: Kind::Linear,
        validate: false,
        ..FitSettings::default()
    };
    fit(table, selection, &settings, &Silent).unwrap()
}

pub fn predict_table(model: &Model, table: &Table) -> Result<Predictions> {
    model.predict(Points::Table(table), 0.9, &Silent)
}

/// Table B's rows: `d` falls by 2 for each 100 of `T`, in three atmospheres.
pub fn b_rows() -> impl Iterator<Item = (&'static str, f64, f64)> {
    let atmospheres = [("O2", 0), ("N2", 2), ("vac", 5)].into_iter();
    atmospheres.flat_map(|(atm, off)| {
        (0..6).map(move |step| {
            (
                atm,
                f64::from(300 + 100 * step),
                f64::from(49 - 2 * step - off),
            )
        })
    })
}

pub fn csv(header: &str, rows: impl IntoIterator<Item = String>) -> String {
    [header.to_owned()]
        .into_iter()
        .chain(rows)
        .map(|line| line + "\n")
        .collect()
}

pub fn b() -> String {
    csv(
        "atm,T,d",
        b_rows().map(|(atm, t, d)| format!("{atm},{t},{d}")),
    )
}

pub fn b_columns() -> Selection {
    Selection::new(&["atm", "T"], &["d"])
}

/// Texts, or the typed values that they spell.
pub fn words<T: std::str::FromStr<Err: std::fmt::Debug>>(words: &[&str]) -> Vec<T> {
    words.iter().map(|word| word.parse().unwrap()).collect()
}

#[track_caller]
pub fn assert_close(ours: &[f64], expected: &[f64], tolerance: f64) {
    let close = ours.len() == expected.len()
        && ours
            .iter()
            .zip(expected)
            .all(|(a, b)| (a - b).abs() <= tolerance);
    assert!(close, "{ours:?} is not within {tolerance} of {expected:?}");
}

pub fn sentences(notes: &[filmfit::Message]) -> Vec<String> {
    notes.iter().map(ToString::to_string).collect()
}

#[track_caller]
pub fn assert_refused<T>(result: Result<T>, parts: &[&str]) {
    let Err(filmfit::Error::Input(message)) = result else {
        panic!("expected a refusal with {parts:?}")
    };
    assert!(
        parts.iter().all(|part| message.to_string().contains(part)),
        "\"{message}\" lacks one of {parts:?}"
    );
}

/// A folder of real tables, which are not ours to commit. Says so where it is not given.
pub fn test_data(folder: &str) -> Option<PathBuf> {
    let root = std::env::var_os("FILMFIT_TEST_DATA");
    if root.is_none() {
        // Written past the harness, which hides what a passing test prints.
        _ = writeln!(
            std::io::stderr(),
            "skipped: set FILMFIT_TEST_DATA to test on real {folder}"
        );
    }
    root.map(|root| PathBuf::from(root).join(folder))
}

/// Each real table with its columns.
pub fn real_tables() -> Vec<(Table, Selection)> {
    let Some(folder) = test_data("tables") else {
        return Vec::new();
    };
    let index: Vec<serde_json::Value> =
        serde_json::from_slice(&std::fs::read(folder.join("index.json")).unwrap()).unwrap();
    let read = |entry: &serde_json::Value| {
        let names = |key: &str| serde_json::from_value(entry[key].clone()).unwrap();
        let selection = Selection {
            factors: names("inputs"),
            responses: names("outputs"),
            categorical: names("categorical"),
            ..Selection::default()
        };
        let table = Table::open(
            folder.join(entry["file"].as_str().unwrap()),
            &ReadOptions::default(),
        )
        .unwrap();
        assert_eq!(
            table.rows.len() as u64,
            entry["rows"].as_u64().unwrap(),
            "{}",
            table.source.name
        );
        (table, selection)
    };
    index.iter().map(read).collect()
}

pub fn fitted(text: &str, selection: &Selection, model: Kind, validate: bool) -> Model {
    fit(
        &table(text),
        selection,
        &FitSettings {
            model,
            validate,
            ..FitSettings::default()
        },
        &Silent,
    )
    .unwrap()
}

/// Predictions at typed points, such as `atm=O2,T=550`.
pub fn at(model: &Model, points: &[&str]) -> Predictions {
    model
        .predict(Points::At(&words(points)), 0.9, &Silent)
        .unwrap()
}

/// The first response's values, then its lower ends, then its upper ends.
pub fn numbers(predictions: &Predictions) -> Vec<f64> {
    let response = &predictions.responses[0];
    [&response.value[..], &response.lower, &response.upper].concat()
}

pub fn validation(model: &Model) -> &Validation {
    model.findings()[0].validation.as_ref().unwrap()
}

/// Table B with a repeatable scatter of about 0.3.
pub fn noisy_b_rows() -> impl Iterator<Item = (&'static str, f64, f64)> {
    b_rows().zip(1..).map(|((atm, t, d), run)| {
        (
            atm,
            t,
            d + (400.0 * f64::from(run * run).sin()).round() / 1000.0,
        )
    })
}

pub fn noisy_b() -> String {
    csv(
        "atm,T,d",
        noisy_b_rows().map(|(atm, t, d)| format!("{atm},{t},{d}")),
    )
}
