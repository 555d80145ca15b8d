//! Tables and short cuts for the tests.
#![allow(dead_code, reason = "each test file uses some of these")]

use filmfit::{ReadOptions, Result, Selection, Table};
use std::io::Write;
use std::path::PathBuf;

pub fn table(text: &str) -> Table {
    Table::from_bytes("runs.csv", text.as_bytes(), &ReadOptions::default()).unwrap()
}

/// Table B's rows: `d` falls by 2 for each 100 of `T`, in three atmospheres.
pub fn b_rows() -> impl Iterator<Item = (&'static str, f64, f64)> {
    let atmospheres = [("O2", 0), ("N2", 2), ("vac", 5)].into_iter();
    atmospheres.flat_map(|(atm, off)| {
        (0..6).map(move |step| (atm, f64::from(300 + 100 * step), f64::from(49 - 2 * step - off)))
    })
}

pub fn csv(header: &str, rows: impl IntoIterator<Item = String>) -> String {
    [header.to_owned()].into_iter().chain(rows).map(|line| line + "\n").collect()
}

pub fn b() -> String {
    csv("atm,T,d", b_rows().map(|(atm, t, d)| format!("{atm},{t},{d}")))
}

pub fn b_columns() -> Selection {
    Selection::new(&["atm", "T"], &["d"])
}

pub fn words(words: &[&str]) -> Vec<String> {
    words.iter().map(|&word| word.to_owned()).collect()
}

#[track_caller]
pub fn assert_close(ours: &[f64], expected: &[f64], tolerance: f64) {
    let close = ours.len() == expected.len() && ours.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance);
    assert!(close, "{ours:?} is not within {tolerance} of {expected:?}");
}

#[track_caller]
pub fn assert_refused<T>(result: Result<T>, parts: &[&str]) {
    let Err(filmfit::Error::Input(message)) = result else { panic!("expected a refusal with {parts:?}") };
    assert!(parts.iter().all(|part| message.contains(part)), "\"{message}\" lacks one of {parts:?}");
}

/// A folder of real tables, which are not ours to commit. Says so where it is not given.
pub fn test_data(folder: &str) -> Option<PathBuf> {
    let root = std::env::var_os("FILMFIT_TEST_DATA");
    if root.is_none() {
        // Written past the harness, which hides what a passing test prints.
        writeln!(std::io::stderr(), "skipped: set FILMFIT_TEST_DATA to test on real {folder}").unwrap();
    }
    root.map(|root| PathBuf::from(root).join(folder))
}

/// Each real table with its columns.
pub fn real_tables() -> Vec<(Table, Selection)> {
    let Some(folder) = test_data("tables") else { return Vec::new() };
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
        let table = Table::open(folder.join(entry["file"].as_str().unwrap()), &ReadOptions::default()).unwrap();
        assert_eq!(table.rows.len() as u64, entry["rows"].as_u64().unwrap(), "{}", table.source.name);
        (table, selection)
    };
    index.iter().map(read).collect()
}
