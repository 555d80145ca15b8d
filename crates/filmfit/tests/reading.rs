//! Text files as people save and type them.

mod common;

use common::*;
use filmfit::table::{Dialect, Frame};
use filmfit::{Dataset, Kind, ReadOptions, Result, Selection, Table};
use itertools::Itertools;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};
use std::path::Path;

fn read(bytes: impl AsRef<[u8]>, options: ReadOptions) -> Result<Table> {
    Table::from_bytes("runs.csv", bytes.as_ref(), &options)
}

fn inspected(table: &Table) -> Value {
    serde_json::to_value(table.inspect(&[]).unwrap()).unwrap()
}

fn values(text: &str, column: usize) -> Value {
    inspected(&table(text))["columns"][column]["values"].clone()
}

/// `cells` as the column `y` beside T.
fn column(cells: &[&str]) -> String {
    csv(
        "T,y",
        cells
            .iter()
            .zip(3..)
            .map(|(cell, t)| format!("{t}00,\"{cell}\"")),
    )
}

fn dataset(table: &Table) -> Result<Dataset> {
    Dataset::new(
        table,
        &Selection::new(&[&table.columns[0].name], &[&table.columns[1].name]),
    )
}

fn treating(text: &str, rules: &[&str]) -> Table {
    read(
        text,
        ReadOptions {
            treat: words(rules),
            ..ReadOptions::default()
        },
    )
    .unwrap()
}

#[test]
fn decimal_commas_are_read_and_ambiguous_ones_are_named() {
    assert_eq!(
        values("T;n\n300;1,95\n400;2,01\n;\n", 1),
        json!([1.95, 2.01])
    );
    assert_eq!(
        values("T;n\n300,5;1,234\n400;2,011\n", 1),
        json!([1.234, 2.011])
    );
    assert_eq!(
        values("T;n\n1.300;1,5\n950;1.234,5\n", 0),
        json!([1300.0, 950.0])
    );
    assert_eq!(
        values(&column(&["1,234", "950.5", "1 100", "12,345.5"]), 1),
        json!([1234.0, 950.5, 1100.0, 12345.5])
    );
    assert_eq!(
        values(&column(&["6.393", "950.5", "7100"]), 1),
        json!([6.393, 950.5, 7100.0])
    );
    let ambiguous = "T;n\n300;1,234\n400;2,011\n";
    assert_refused(
        dataset(&table(ambiguous)),
        &["B2", "\"1,234\"", "1234 or 1.234", "[decimal"],
    );
    assert_refused(
        dataset(&table(&column(&["1.95", "2,013", "2.05"]))),
        &["B3", "[decimal"],
    );
    let decided = read(
        ambiguous,
        ReadOptions {
            decimal_comma: Some(true),
            ..ReadOptions::default()
        },
    )
    .unwrap();
    assert_eq!(
        dataset(&decided).unwrap().responses[0].values(),
        [1.234, 2.011]
    );
}

#[test]
fn columns_are_found_by_their_visible_names_in_any_encoding() {
    let western = "T (°C),d (µm)\n300,49\n400,47\n";
    let chinese = "温度,厚度\n300,49\n400,47\n";
    let utf_16: Vec<u8> = [0xfeff]
        .into_iter()
        .chain(western.encode_utf16())
        .flat_map(u16::to_le_bytes)
        .collect();
    let files = [
        format!("\u{feff}{western}").into_bytes(),
        utf_16,
        encoding_rs::WINDOWS_1252.encode(western).0.to_vec(),
    ];
    for table in files.map(|bytes| read(bytes, ReadOptions::default()).unwrap()) {
        assert_eq!(
            (
                table.column("T (°C)").unwrap().unit.as_deref(),
                table.column("d (μm)").unwrap().name.as_str()
            ),
            (Some("°C"), "d (µm)")
        );
    }
    let chinese = encoding_rs::GBK.encode(chinese).0;
    let named = ReadOptions {
        encoding: Some("gbk".to_owned()),
        ..ReadOptions::default()
    };
    assert_eq!(read(&chinese, named).unwrap().columns[1].name, "厚度");
    let guessed = read(&chinese, ReadOptions::default()).unwrap();
    assert_refused(guessed.column("厚度"), &["[encoding"]);
}

#[test]
fn titles_units_and_summaries_leave_the_clean_tables_model() {
    let rows = b().lines().skip(1).join("\r\n");
    let messy = format!(
        "Anneal series, May\r\n\r\natm,T,d\r\n,°C,nm\r\n# oven 2\r\n{rows}\r\n\r\nMean,550,41.7\r\nStd,171,4\r\nmax,800,49\r\n* measured twice\r\n"
    );
    let read = table(&messy);
    let skipped = read
        .skipped
        .iter()
        .map(|skipped| (skipped.row, skipped.reason.words()))
        .collect_vec();
    assert_eq!(
        skipped,
        [
            (1, "above the header"),
            (5, "a comment"),
            (25, "a summary"),
            (26, "a summary"),
            (27, "a summary"),
            (28, "a remark")
        ]
    );
    assert_eq!(
        (read.header_row, read.units_row, read.rows[0]),
        (3, Some(4), 6)
    );
    let [ours, clean] = [messy, b()].map(|text| {
        at(
            &fitted(&text, &b_columns(), Kind::Gp, false),
            &["atm=O2,T=550"],
        )
    });
    assert_eq!(numbers(&ours), numbers(&clean));
    assert_eq!(
        ours.to_frame()
            .columns
            .iter()
            .map(|(name, _)| name.as_str())
            .take(3)
            .collect_vec(),
        ["atm", "T (°C)", "d predicted (nm)"]
    );
}

#[test]
fn levels_that_sound_like_summaries_or_gaps_are_levels() {
    assert_eq!(
        values("power,d\nmin,1\nmid,2\nmax,3\n", 0),
        json!(["min", "mid", "max"])
    );
    assert_eq!(
        values("atm,d\nNone,1\nNA,2\nO2,3\nn/a,4\n", 0),
        json!(["None", "NA", "O2", null])
    );
    assert_eq!(values("sign,d\n-,1\n+,2\n-,3\n", 0), json!(["-", "+", "-"]));
    assert_eq!(
        values("cut,d\n<100>,1\n<111>,2\n", 0),
        json!(["<100>", "<111>"])
    );
    assert_eq!(
        values("polytype,d\n4H,1\n6H,2\n3C,3\n", 0),
        json!(["4H", "6H", "3C"])
    );
}

#[test]
fn labels_that_differ_in_case_are_never_merged_or_split_in_silence() {
    assert_eq!(
        values("atm,d\nO2,1\nO2 ,2\n N2,3\n", 0),
        json!(["O2", "O2", "N2"])
    );
    assert_eq!(
        values("atm,d\ndry air,１．５\ndry\u{a0} air,2\n", 0),
        json!(["dry air", "dry air"])
    );
    let slip = "atm,d\nO2,1\no2,2\nN2,3\n";
    let metals = "gas,d\nCo,1\nCO,2\nN2,3\n";
    assert_refused(dataset(&table(slip)), &["A3", "A2", "[treat: o2=O2]"]);
    assert_refused(dataset(&table(metals)), &["\"CO\"", "\"Co\""]);
    let levels = |table: Table| dataset(&table).unwrap().factors[0].levels.clone().unwrap();
    assert_eq!(levels(treating(slip, &["o2=O2"])), ["O2", "N2"]);
    assert_eq!(levels(treating(metals, &["CO=CO"])), ["Co", "CO", "N2"]);
    assert!(
        dataset(&table("salt,d\ntBAI,1\nTBAI,2\n")).unwrap().notes[0]
            .to_string()
            .contains("kept as different levels")
    );
}

#[test]
fn codes_are_numbers_with_a_note_or_labels_on_request() {
    let table = table("atm,d\n0,1\n1,2\n2,3\n3.0,4\n3,5\n");
    assert!(
        dataset(&table).unwrap().factors[0].levels.is_none()
            && dataset(&table).unwrap().notes[0]
                .to_string()
                .contains("[categorical")
    );
    let labelled = Dataset::new(
        &table,
        &Selection {
            categorical: words(&["atm"]),
            ..Selection::new(&["atm"], &["d"])
        },
    )
    .unwrap();
    assert_eq!(
        labelled.factors[0].levels,
        Some(words(&["0", "1", "2", "3.0"]))
    );
}

#[test]
fn marks_for_not_measured_are_gaps_and_are_named() {
    let text = column(&["1", "n/a", "-", "#DIV/0!", "NA", "2"]);
    assert_eq!(values(&text, 1), json!([1.0, null, null, null, null, 2.0]));
    assert!(
        dataset(&table(&text)).unwrap().notes[0]
            .to_string()
            .contains("B3 \"n/a\", B4 \"-\", B5 \"#DIV/0!\" and B6 \"NA\"")
    );
}

#[test]
fn a_cell_with_no_clear_value_is_an_error_only_where_it_is_used() {
    for odd in ["<LOD", "n.d.", "19.5.1", "inf", "3-4"] {
        let text = column(&["1", odd, "2"]);
        assert_refused(dataset(&table(&text)), &["B3", odd, "[treat"]);
        assert!(Dataset::new(&table(&text), &Selection::new(&["T"], &[])).is_ok());
        assert_eq!(
            dataset(&treating(&text, &[&format!("{odd}=0.05")]))
                .unwrap()
                .responses[0]
                .values()[1],
            0.05
        );
        assert!(
            dataset(&treating(&text, &[&format!("{odd}=missing")]))
                .unwrap()
                .responses[0]
                .values()[1]
                .is_nan()
        );
    }
    assert_refused(
        dataset(&table(&column(&["1", "2024-05-01", "2"]))),
        &["B3", "date"],
    );
}

#[test]
fn numbers_may_carry_errors_units_and_odd_signs() {
    let response =
        |cells: &[&str]| dataset(&table(&column(cells))).map(|mut data| data.responses.remove(0));
    let with_errors = response(&["1.95±0.02", "2.01 +/- 0.03"]).unwrap();
    assert_eq!(
        (with_errors.values(), with_errors.errors()),
        (vec![1.95, 2.01], vec![0.02, 0.03])
    );
    assert_eq!(
        response(&["49.7e-009", "−3", "'12", "1.5×10⁻³", "+.5"])
            .unwrap()
            .values(),
        [49.7e-9, -3.0, 12.0, 0.0015, 0.5]
    );
    for (cells, unit) in [(["300 °C", "12°C"], "°C"), (["300%", "12 %"], "%")] {
        let response = response(&cells).unwrap();
        assert_eq!(
            (response.values(), response.quantity.unit.as_deref()),
            (vec![300.0, 12.0], Some(unit))
        );
    }
    for mixed in [["300 nm", "1.2 µm"], ["12%", "0.15"], ["950", "1.2 µm"]] {
        assert_refused(response(&mixed), &["B3", "unit"]);
    }
    assert_refused(
        dataset(&table("T,d (nm)\n300,950\n400,1.2 µm\n")),
        &["B3", "not in nm"],
    );
}

#[test]
fn names_match_loosely_but_never_by_guess() {
    let table =
        table("T (°C),t (h),Film Thickness [nm],\"n, 355 nm\",d,d\n1,2,3,4,5,6\n2,3,4,5,6,7\n");
    let chosen = |x: &str, y: &str| Dataset::new(&table, &Selection::new(&[x], &[y]));
    let data = chosen("t,filmthickness,n, 355 nm", "d@F").unwrap();
    assert_eq!(
        data.factors
            .iter()
            .map(|factor| factor.quantity.name.as_str())
            .collect_vec(),
        ["t (h)", "Film Thickness [nm]", "n, 355 nm"]
    );
    assert_eq!(data.responses[0].values(), [6.0, 7.0]);
    assert_refused(chosen("T", "d"), &["\"d@E\" and \"d@F\""]);
    assert_refused(chosen("T", "T"), &["both"]);
}

#[test]
fn dates_and_identifiers_are_not_factors() {
    let table = table(
        "Run,Sample,Date,T,d\n1,a1,2024-05-01,300,4\n2,a2,2024-05-01,400,5\n3,b1,2 May 2024,500,7\n",
    );
    assert_eq!(
        table
            .columns
            .iter()
            .map(|column| column.kind.name())
            .collect_vec(),
        ["identifier", "identifier", "date", "number", "number"]
    );
    let guess = Selection::default().complete(&table);
    assert_eq!(
        (guess.factors, guess.responses),
        (words(&["T"]), words(&["d"]))
    );
    assert_refused(
        Dataset::new(&table, &Selection::new(&["Date"], &["d"])),
        &["dates", "[group"],
    );
    assert_refused(
        Dataset::new(&table, &Selection::new(&["Sample"], &["d"])),
        &["name of its own"],
    );
}

#[test]
fn what_is_no_table_or_might_slip_gets_one_line() {
    let files: [(&[u8], &str); 9] = [
        (b"", "empty"),
        (b"%PDF-1.7\n1 0 obj\n", "PDF"),
        (b"T,d\n", "no rows"),
        (b"1,2\n3,4\n", "no row names the columns"),
        (b"\x89PNG\r\n\x1a\n\0\0\0", "not a table"),
        (b"T,n\n300,1,95\n400,2,01\n", "row 2 has more cells"),
        (
            b"T,n,note\n300,1,\"open\n400,2,x\n500,3,y\n",
            "row 2 is never closed",
        ),
        (b"T  n  d\n300  1  2\n400     3\n", "row 3 has 2 cells"),
        (b"T,d\n1,2\n2,3\n3,4\n\nn,k\n5,6\n6,7\n", "[cells: A1:B4]"),
    ];
    for (bytes, cause) in files {
        let error = read(bytes, ReadOptions::default()).unwrap_err().to_string();
        assert!(error.contains(cause) && !error.contains('\n'), "{error}");
    }
}

#[test]
fn a_factor_that_no_kept_run_has_is_refused() {
    let table = table("atm,gas,T,d\nas-dep,,1,4\nas-dep,,2,5\nO2,dry,,6\nO2,wet,,7\nas-dep,,,7\n");
    assert_refused(
        Dataset::new(&table, &Selection::new(&["atm,gas,T"], &["d"])),
        &["no run has all its factors"],
    );
}

#[test]
fn a_first_run_with_units_is_a_run() {
    assert_eq!(
        values("T,d\n300 °C,49 nm\n400 °C,47 nm\n500 °C,45 nm\n", 0),
        json!([300.0, 400.0, 500.0])
    );
    assert_eq!(
        values(&column(&["1.2x10-3", "10^10"]), 1),
        json!([1.2e-3, 1e10])
    );
}

#[test]
fn a_point_among_hundreds_may_mark_thousands() {
    let columns = Selection::new(&["rpm,c"], &["d"]);
    assert_refused(
        Dataset::new(&case("de1000.csv").unwrap(), &columns),
        &["A4", "1 or 1000", "[decimal"],
    );
    let options = ReadOptions {
        decimal_comma: Some(true),
        ..ReadOptions::default()
    };
    let decided = read(case_bytes("de1000.csv"), options).unwrap();
    assert_eq!(
        column_numbers(&decided, "rpm")[1..4],
        [800.0, 1000.0, 1500.0]
    );
    assert_eq!(
        values(&column(&["2", "1.952", "2.013"]), 1),
        json!([2.0, 1.952, 2.013])
    );
}

#[test]
fn a_unit_has_one_reading_and_any_other_text_is_another_unit() {
    let units = |name| {
        case(name)
            .unwrap()
            .columns
            .into_iter()
            .map(|column| column.unit)
            .collect_vec()
    };
    assert_eq!(
        units("unit_comma.csv"),
        [Some("°C".to_owned()), Some("нм".to_owned())]
    );
    assert_eq!(
        column_numbers(&case("unit_dot.csv").unwrap(), "t"),
        [10.0, 20.0, 30.0, 40.0, 50.0]
    );
    let model = fit_table(
        &case("base.csv").unwrap(),
        &Selection::new(&["T,hours"], &["d"]),
    );
    assert_refused(
        predict_table(&model, &case("kelvin.csv").unwrap()),
        &["is in Kelvin", "in C"],
    );
    let predicted =
        |name: &str| predict_table(&model, &table(&format!("\"{name}\",hours\n500,2\n")));
    for other in ["T (Rankine)", "T, K", "T [F]"] {
        assert_refused(predicted(other), &["the model's is in C"]);
    }
    for same in ["T", "T (Celsius)", "T, °C", "T [degC]"] {
        assert!(predicted(same).is_ok(), "{same}");
    }
}

#[test]
fn a_time_is_a_number_where_it_is_used_as_one() {
    let factor = |text: &str| {
        let data = dataset(&table(text)).unwrap();
        (data.factors[0].quantity.label(), data.range(0))
    };
    assert_eq!(
        factor("t,d\n0:15:00,1\n26:00:30,2\n"),
        ("t (min)".to_owned(), (15.0, 1560.5))
    );
    assert_eq!(
        factor("t (h),d\n0:15:00,1\n2:00:00,2\n"),
        ("t (h)".to_owned(), (0.25, 2.0))
    );
}

#[test]
fn one_label_has_one_level_and_a_near_miss_is_asked_about() {
    assert_eq!(
        values("gas,d\nozon\u{e9},1\nozone\u{301},2\n", 0),
        json!(["ozoné", "ozoné"])
    );
    assert_eq!(
        values("on,d\nTrue,1\nTRUE,2\nfalse,3\n", 0),
        json!(["True", "True", "false"])
    );
    assert_refused(
        dataset(&table("gas,d\noxygen,1\noxygen.,2\n")),
        &["A3", "[treat: oxygen.=oxygen]"],
    );
}

#[test]
fn a_declared_delimiter_is_obeyed_and_markup_is_named() {
    assert_eq!(
        column_numbers(&case("sepcaret.csv").unwrap(), "temp").len(),
        12
    );
    assert_refused(case("html.xls"), &["HTML", "save the table as"]);
    assert_refused(case("xml2003.xls"), &["XML Spreadsheet 2003"]);
    assert_eq!(
        values(&column(&["1", "#SPILL!", "#NAME?", "Err:502"]), 1),
        json!([1.0, null, null, null])
    );
}

#[test]
fn limits_are_named() {
    let long = table(&csv("T,d", (0..5001).map(|run| format!("{run},1"))));
    assert_refused(dataset(&long), &["5001 runs", "limit is 5000"]);
    let levels = table(&csv(
        "atm,d",
        (0..202).map(|run| format!("gas{},1", run / 2)),
    ));
    assert_refused(dataset(&levels), &["101 levels", "limit is 100"]);
    let names = (0..52).map(|column| format!("x{column}")).collect_vec();
    let wide = table(&csv(&names.join(","), [(0..52).join(",")]));
    assert_refused(
        Dataset::new(&wide, &Selection::new(&[&names[1..].join(",")], &["x0"])),
        &["51 factors"],
    );
    assert_refused(
        Dataset::new(&wide, &Selection::new(&["x0"], &[&names[1..].join(",")])),
        &["51 responses"],
    );
    assert_refused(
        read(vec![b'1'; 100_000_001], ReadOptions::default()),
        &["100 MB"],
    );
}

#[test]
fn results_answer_in_the_dialect_of_their_input_and_text_stays_text() {
    let input = encoding_rs::WINDOWS_1252
        .encode("T (°C);=1+1\n300,5;@cmd\n-4;-x\n")
        .0;
    let table = read(&input, ReadOptions::default()).unwrap();
    let written = table
        .to_frame()
        .to_bytes(Path::new("out.csv"), &table.dialect)
        .unwrap();
    assert_eq!(
        written,
        encoding_rs::WINDOWS_1252
            .encode("T (°C);'=1+1\n300,5;'@cmd\n-4;'-x\n")
            .0
            .to_vec()
    );
    assert_eq!(
        read(written, ReadOptions::default()).unwrap().to_frame(),
        table.to_frame()
    );
    let workbook = table
        .to_frame()
        .to_bytes(Path::new("out.xlsx"), &table.dialect)
        .unwrap();
    assert_eq!(
        read(workbook, ReadOptions::default()).unwrap().to_frame(),
        table.to_frame()
    );
    assert_refused(
        table
            .to_frame()
            .to_bytes(Path::new("out.pdf"), &table.dialect),
        &[".xlsx"],
    );
}

fn frames() -> impl Strategy<Value = Frame> {
    let labels = [
        "O2",
        "dry air",
        "N2, 5 % H2",
        "a;b",
        "4\" wafer",
        "Ar+",
        "真空",
        "=A1",
    ];
    let names = Just(vec![
        "T (°C)",
        "n",
        "O/Hf",
        "flow, total",
        "d [nm]",
        "wait time",
        "厚度",
    ])
    .prop_shuffle();
    let number = prop_oneof![
        (-9999..99_999).prop_map(|n| f64::from(n) / 100.0),
        (0..2000).prop_map(f64::from),
        -1e-6..1e-6
    ];
    let row = (
        proptest::sample::select(labels.to_vec()),
        proptest::collection::vec(number, 5),
    );
    (
        names,
        proptest::collection::vec(row, 3..25),
        2..=5_usize,
        proptest::option::of(0..2_usize),
    )
        .prop_map(|(names, rows, width, label_at)| {
            let mut frame = Frame::default();
            for (column, name) in names.into_iter().enumerate().take(width) {
                match label_at == Some(column) {
                    true => frame.texts(name, rows.iter().map(|row| row.0)),
                    false => frame.numbers(name, rows.iter().map(|row| row.1[column])),
                };
            }
            frame
        })
}

proptest! {
    #![proptest_config(Config { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_table_in_any_dialect_reads_back(
        frame in frames(),
        delimiter in proptest::sample::select(vec![',', ';', '\t', '|']),
        decimal_comma: bool,
        newline in proptest::sample::select(vec!["\n", "\r\n", "\r"]),
        title in proptest::sample::select(vec!["", "Series 7, May\n\n", "# logged by hand; see book 2\n", "\n\n"]),
        encoding in proptest::sample::select(vec!["UTF-8", "UTF-16LE", "UTF-16BE"]),
    ) {
        let dialect = Dialect { delimiter: Some(delimiter), decimal_comma, encoding: Some("UTF-8"), byte_order_mark: false };
        let text = format!("{title}{}", String::from_utf8(frame.to_csv(&dialect).unwrap()).unwrap()).replace('\n', newline);
        prop_assert_eq!(&table(&text).to_frame(), &frame, "{}", text);
        let encoded = frame.to_csv(&Dialect { encoding: Some(encoding), byte_order_mark: true, ..dialect }).unwrap();
        prop_assert_eq!(read(encoded, ReadOptions::default()).unwrap().to_frame(), frame);
    }
}
