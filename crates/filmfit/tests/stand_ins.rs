//! Synthetic tables with the awkward traits of real ones, so that these are tested without the real files.

mod common;

use common::*;
use filmfit::{
    Dataset, ReadOptions, SearchSettings, Selection, Silent, StudySettings, Table, study,
};
use itertools::Itertools;
use rust_xlsxwriter::{Format, Workbook};

#[test]
fn rows_of_start_stop_and_step_are_settings_and_not_runs() {
    let text = ",speed,flow,,yield
units,m/min,uL/min,,
start,0.2,50,,
stop,2,300,,
step,0.1,5,,
,,,,
,0.5,120,,11.5
,1.7,85,,9.1
,0.9,240,,14.2
,1.2,160,,12.8
";
    let read = table(text);
    assert_eq!(read.units_row, Some(2));
    let data = Dataset::new(&read, &Selection::new(&["speed"], &["yield"])).unwrap();
    assert_eq!(data.rows, [7, 8, 9, 10]);
    assert_eq!(data.factors[0].quantity.unit.as_deref(), Some("m/min"));
    assert!(
        data.notes[0]
            .to_string()
            .contains("settings, not a run: rows 3, 4 and 5")
    );
}

#[test]
fn an_instruments_log_with_titles_and_quoted_decimal_commas_is_read() {
    let text = "\u{feff}\"Test machine\"
\"Operator: A\"
\"\"
\"Force \";\"Time \";\"1\";\"2\"
\"kN\";\"s\";\"mm\";\"mm\"
\"-0,52\";\"0,1\";\"0,0012\";\"0,0015\"
\"-1,75\";\"0,2\";\"0,0031\";\"0,0036\"
\"-3,1\";\"0,3\";\"0,0054\";\"0,0049\"
";
    let read = table(text);
    assert_eq!(read.header_row, 4);
    assert_eq!(read.units_row, Some(5));
    assert_eq!(column_numbers(&read, "Force"), [-0.52, -1.75, -3.1]);
    assert_eq!(column_numbers(&read, "2"), [0.0015, 0.0036, 0.0049]);
}

#[test]
fn merged_groups_above_the_names_are_not_the_header() {
    let mut book = Workbook::new();
    let sheet = book.add_worksheet();
    sheet
        .merge_range(0, 0, 0, 1, "Inputs", &Format::new())
        .unwrap();
    sheet
        .merge_range(0, 2, 0, 3, "Results", &Format::new())
        .unwrap();
    sheet
        .write_row(1, 0, ["Temp /°C", "dose (µL)", "size", "loading"])
        .unwrap();
    let runs = [
        [40.0, 5.0, 110.0, 0.3],
        [60.0, 9.0, 95.0, 0.7],
        [80.0, 2.0, 140.0, 0.4],
    ];
    sheet.write_row_matrix(2, 0, runs).unwrap();
    let bytes = book.save_to_buffer().unwrap();

    let read = Table::from_bytes("runs.xlsx", &bytes, &ReadOptions::default()).unwrap();
    assert_eq!(read.header_row, 2);
    assert_eq!(read.rows, [3, 4, 5]);
    assert_eq!(column_numbers(&read, "Temp /°C"), [40.0, 60.0, 80.0]);
    assert_eq!(column_numbers(&read, "size"), [110.0, 95.0, 140.0]);
}

/// Factors of five settings, the first `categories` of them labels, and a response that follows the last.
fn designed(runs: usize, factors: usize, categories: usize) -> (Table, Selection) {
    let names = (0..factors)
        .map(|factor| format!("x{factor}"))
        .collect_vec();
    let row = |run: usize| {
        let setting = |factor: usize| (run * (factor + 2) + run * run / (factor + 3)) % 5;
        let response = 10.0 * setting(factors - 1) as f64 + (run as f64).sin();
        format!("{},{response:.3}", (0..factors).map(setting).join(","))
    };
    let text = csv(&format!("{},y", names.join(",")), (0..runs).map(row));
    let selection = Selection {
        categorical: names[..categories].to_vec(),
        ..Selection::new(&[&names.join(",")], &["y"])
    };
    (table(&text), selection)
}

#[test]
fn tiny_wide_and_long_tables_are_studied() {
    let settings = StudySettings {
        search: SearchSettings {
            epochs: 10,
            ..SearchSettings::default()
        },
        repeats: Some(1),
        ..StudySettings::default()
    };
    for (runs, factors, categories) in [(11, 2, 0), (21, 15, 5), (280, 6, 1)] {
        let (table, selection) = designed(runs, factors, categories);
        let found = study(&table, &selection, &settings, &Silent).unwrap();
        let response = &found.responses[0];
        assert_eq!(response.runs.len(), runs);
        assert_eq!(response.depths.len(), 4);
        for depth in &response.depths {
            assert!(depth.result.validation.rmse.is_some(), "{runs} runs");
            assert!(
                depth.result.training.rmse < response.mean.training.rmse,
                "{runs} runs"
            );
        }
    }
}
