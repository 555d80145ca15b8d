//! Workbooks, ours and real ones.

mod common;

use common::*;
use filmfit::table::Values;
use filmfit::{Dataset, ReadOptions, Result, Selection, Table};
use itertools::Itertools;
use rust_xlsxwriter::{Format, Workbook, Worksheet};
use serde_json::Value;

fn read(bytes: &[u8], wanted: &[&str]) -> Result<Table> {
    Table::from_bytes(
        "book",
        bytes,
        &ReadOptions {
            wanted: words(wanted),
            ..ReadOptions::default()
        },
    )
}

/// Table B from cell B2, with each atmosphere written once in merged cells.
fn add_b<'a>(book: &'a mut Workbook, name: &str) -> &'a mut Worksheet {
    let sheet = book
        .add_worksheet()
        .set_name(name)
        .unwrap()
        .write_row(1, 1, ["atm", "T", "d"])
        .unwrap();
    for ((atm, t, d), row) in b_rows().zip(2..) {
        if t == 300.0 {
            sheet
                .merge_range(row, 1, row + 5, 1, atm, &Format::new())
                .unwrap();
        }
        sheet.write_row(row, 2, [t, d]).unwrap();
    }
    sheet
}

/// The same as ODS, perhaps with a stray cell in the last corner.
fn ods_b(stray: bool) -> Vec<u8> {
    let text = |text: &str, more: &str| format!("<table-cell {more}><p>{text}</p></table-cell>");
    let number = |value: f64| format!(r#"<table-cell value-type="float" value="{value}"/>"#);
    let row = |cells: &[String]| format!("<table-row><table-cell/>{}</table-row>", cells.concat());
    let mut rows = vec![row(&[]), row(&["atm", "T", "d"].map(|name| text(name, "")))];
    for (atm, t, d) in b_rows() {
        let first = match t {
            300.0 => text(atm, r#"number-rows-spanned="6""#),
            _ => "<covered-table-cell/>".to_owned(),
        };
        rows.push(row(&[first, number(t), number(d)]));
    }
    if stray {
        rows.push(r#"<table-row number-rows-repeated="1048555"/>"#.to_owned());
        let gap = r#"<table-cell number-columns-repeated="16382"/>"#.to_owned();
        rows.push(row(&[gap, text("stray", "")]));
    }
    let content = format!(r#"<table name="runs">{}</table>"#, rows.concat());
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    let options = zip::write::SimpleFileOptions::default();
    archive.start_file("content.xml", options).unwrap();
    std::io::Write::write_all(&mut archive, content.as_bytes()).unwrap();
    archive.finish().unwrap().into_inner()
}

#[test]
fn a_merged_category_applies_to_each_of_its_rows_in_every_format() {
    let mut book = Workbook::new();
    add_b(&mut book, "runs");
    for bytes in [
        book.save_to_buffer().unwrap(),
        include_bytes!("files/merged.xls").to_vec(),
        ods_b(false),
    ] {
        let read = read(&bytes, &[]).unwrap();
        assert_eq!(
            (
                read.to_frame(),
                read.header_row,
                read.source.sheet.as_deref()
            ),
            (table(&b()).to_frame(), 2, Some("runs"))
        );
        assert_refused(self::read(&bytes[..bytes.len() / 2], &[]), &["cut short"]);
    }
}

#[test]
fn a_stray_cell_in_the_last_corner_is_passed_over() {
    let mut book = Workbook::new();
    add_b(&mut book, "runs")
        .write(1_048_575, 16_383, "stray")
        .unwrap();
    for bytes in [book.save_to_buffer().unwrap(), ods_b(true)] {
        let read = read(&bytes, &[]).unwrap();
        assert_eq!(
            (read.to_frame(), read.skipped[0].row),
            (table(&b()).to_frame(), 1_048_576)
        );
    }
}

#[test]
fn the_only_sheet_with_the_columns_is_used_and_several_are_listed() {
    let mut book = Workbook::new();
    book.add_worksheet()
        .set_name("notes")
        .unwrap()
        .write_column(0, 0, ["Read me", "Furnace 2 was used", "Ask before 5"])
        .unwrap();
    add_b(&mut book, "May");
    book.add_worksheet()
        .set_name("prices")
        .unwrap()
        .write_row(0, 0, ["T", "cost"])
        .unwrap()
        .write_row_matrix(1, 0, [[1, 2], [3, 4]])
        .unwrap();
    for wanted in [&["atm,T", "d"][..], &[]] {
        assert_eq!(
            read(&book.save_to_buffer().unwrap(), wanted)
                .unwrap()
                .source
                .sheet
                .unwrap(),
            "May"
        );
    }
    add_b(&mut book, "June");
    let bytes = book.save_to_buffer().unwrap();
    assert_refused(
        read(&bytes, &["atm,T", "d"]),
        &["\"May\" and \"June\"", "[sheet"],
    );
    let named = |sheet: &str| {
        Table::from_bytes(
            "book",
            &bytes,
            &ReadOptions {
                sheet: Some(sheet.to_owned()),
                ..ReadOptions::default()
            },
        )
    };
    assert_eq!(
        [named("june"), named("4")].map(|table| table.unwrap().source.sheet.unwrap()),
        ["June", "June"]
    );
    assert_refused(named("July"), &["no sheet \"July\""]);
}

#[test]
fn numbers_are_read_as_shown_and_dates_as_dates() {
    let mut book = Workbook::new();
    let sheet = book
        .add_worksheet()
        .write_row(0, 0, ["yield", "text", "day", "n"])
        .unwrap();
    for (row, (share, text)) in (1..).zip([(0.07, "1,5"), (0.125, "2,5"), (0.29, "3")]) {
        sheet
            .write_with_format(row, 0, share, &Format::new().set_num_format("0.0%"))
            .unwrap()
            .write(row, 1, text)
            .unwrap();
        sheet
            .write_with_format(row, 2, 45_413, &Format::new().set_num_format("yyyy-mm-dd"))
            .unwrap()
            .write(row, 3, 1.234)
            .unwrap();
    }
    let columns = read(&book.save_to_buffer().unwrap(), &[])
        .unwrap()
        .to_frame()
        .columns;
    assert_eq!(
        columns[0],
        (
            "yield (%)".to_owned(),
            Values::Numbers(vec![7.0, 12.5, 29.0])
        )
    );
    let expected = [
        Values::Numbers(vec![1.5, 2.5, 3.0]),
        Values::Texts(words(&["2024-05-01"; 3])),
        Values::Numbers(vec![1.234; 3]),
    ];
    assert_eq!(
        columns[1..]
            .iter()
            .map(|(_, values)| values.clone())
            .collect_vec(),
        expected
    );
}

/// One synthetic workbook, written by XlsxWriter, and converted to XLS and ODS by LibreOffice. The
/// XLSB has only its sheet `Runs`. The long notes of its first sheet fill several records of an XLS.
fn shown(format: &str, sheet: &str, include: &str) -> Result<Table> {
    let options = ReadOptions {
        sheet: Some(sheet.to_owned()),
        include: include.parse()?,
        ..ReadOptions::default()
    };
    let folder = env!("CARGO_MANIFEST_DIR");
    Table::open(format!("{folder}/tests/files/shown.{format}"), &options)
}

#[test]
fn every_format_is_read_as_the_sheet_shows_it() {
    for format in ["xlsx", "xlsb", "xls", "ods"] {
        let read = shown(format, "Runs", "").unwrap();
        assert_eq!(read.rows, [2, 3, 4, 5, 7], "{format}");
        assert_eq!(
            sentences(&read.skipped_notes())[0],
            "Left out as hidden in the sheet: row 6."
        );
        let expected = [
            ("O2 (%)", [7.0, 12.5, 29.0, 50.7, 75.0]),
            ("load", [10.0, 20.0, 30.0, 40.0, 60.0]),
            ("time (min)", [15.0, 30.0, 45.0, 60.0, 1500.0]),
            ("p", [0.01, 0.1, 1.0, 10.0, 1000.0]),
        ];
        let expected =
            expected.map(|(name, values)| (name.to_owned(), Values::Numbers(values.into())));
        assert_eq!(read.to_frame().columns[1..5], expected, "{format}");
        assert_eq!(shown(format, "Runs", "6").unwrap().rows.len(), 6);
    }
}

#[test]
fn rows_behind_a_filter_are_asked_about() {
    for format in ["xlsx", "xls", "ods"] {
        assert_refused(
            shown(format, "Filtered", ""),
            &["rows 3, 5 and 7", "filter"],
        );
        assert_eq!(shown(format, "Filtered", "3,5,7").unwrap().rows.len(), 6);
    }
}

#[test]
fn percentages_are_read_as_shown_and_a_bare_share_among_them_is_asked_about() {
    let thickness = column_numbers(&case("base.csv").unwrap(), "d");
    assert_eq!(
        column_numbers(&case("pct.xlsx").unwrap(), "Haze"),
        thickness
    );
    assert_eq!(
        column_numbers(&case("pctmix.xlsx").unwrap(), "Yield"),
        thickness
    );
    let yields = |text: &str| Dataset::new(&table(text), &Selection::new(&["T"], &["y"]));
    assert_refused(
        yields("T,y (%)\n1,51.5%\n2,0.42\n"),
        &["B3", "0.42 % or 42 %"],
    );
    assert_eq!(
        yields("T,y\n1,51.5%\n2,42\n").unwrap().responses[0].values(),
        [51.5, 42.0]
    );
}

#[test]
fn a_model_that_learned_shares_of_one_predicts_percentages_as_it_did() {
    let old = include_bytes!("files/format-1/percentages.json");
    let old = filmfit::Model::from_json("percentages.json", old).unwrap();
    let workbook = case("pct.xlsx").unwrap();
    let new = fit_table(&workbook, &Selection::new(&["T,O2"], &["Haze"]));
    let [old, new] = [old, new].map(|model| predict_table(&model, &workbook).unwrap());
    assert_eq!(old.recipes.get(0), [300.0, 0.1]);
    assert_eq!(new.recipes.get(0), [300.0, 10.0]);
    assert_eq!(old.responses[0].measured.as_ref().unwrap()[0], 0.511);
    let scaled = old.responses[0].value.iter().map(|share| 100.0 * share);
    assert_close(&scaled.collect_vec(), &new.responses[0].value, 1e-9);
}

#[test]
fn formulas_without_results_and_merged_measurements_are_named() {
    let dataset =
        |name, response| Dataset::new(&case(name)?, &Selection::new(&["T,hours"], &[response]));
    for name in ["uncalc.xlsx", "uncalc0.xlsx"] {
        assert_refused(
            dataset(name, "d"),
            &["D10, D11, D12 and D13", "open the workbook"],
        );
        assert!(dataset(name, "raw").is_ok());
    }
    assert_refused(dataset("merged.xlsx", "d"), &["C2", "merged with C3"]);
    let mut book = Workbook::new();
    let sheet = book.add_worksheet().write_row(0, 0, ["T", "d"]).unwrap();
    sheet
        .write_column(1, 0, [300, 300, 400])
        .unwrap()
        .write(3, 1, 47)
        .unwrap();
    sheet.merge_range(1, 1, 2, 1, "49", &Format::new()).unwrap();
    let replicates = read(&book.save_to_buffer().unwrap(), &[]).unwrap();
    let data = Dataset::new(&replicates, &Selection::new(&["T"], &["d"])).unwrap();
    assert_eq!(
        serde_json::json!(data.responses[0].values()),
        serde_json::json!([49.0, null, 47.0])
    );
}

#[test]
fn hidden_rows_raised_text_and_drawings_are_read_as_shown() {
    assert_eq!(
        case("hidden.xlsx").unwrap().to_frame(),
        case("base.csv").unwrap().to_frame()
    );
    let [xlsx, ods] = ["superscript.xlsx", "superscript.ods"].map(|name| case(name).unwrap());
    assert_eq!(xlsx.to_frame(), ods.to_frame());
    assert_eq!(column_numbers(&xlsx, "n (cm-3)")[0], 1e19);
    assert_eq!(column_numbers(&xlsx, "p")[0], 100.0);
    assert_refused(
        Dataset::new(&xlsx, &Selection::new(&["temp"], &["d"])),
        &["F4", "42¹"],
    );
    assert_eq!(
        case("hiddenfirst.ods").unwrap().source.sheet.unwrap(),
        "Runs"
    );
    let with_boxes = case("textbox.ods").unwrap();
    assert_eq!(with_boxes.columns[1].name, "temp");
    assert_eq!(with_boxes.columns[0].text(1), "N2");
    assert_eq!(
        column_numbers(&case("negdur.ods").unwrap(), "drift")[0],
        -30.0
    );
    assert_eq!(
        column_numbers(&case("duration.xlsx").unwrap(), "anneal time")[0],
        15.0
    );
}

#[test]
fn an_archive_that_unpacks_past_the_limit_is_refused() {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    archive
        .start_file(
            "xl/sharedStrings.xml",
            zip::write::SimpleFileOptions::default().compression_level(Some(1)),
        )
        .unwrap();
    std::io::Write::write_all(&mut archive, &vec![b' '; 100_000_001]).unwrap();
    assert_refused(
        read(&archive.finish().unwrap().into_inner(), &[]),
        &["100 MB, unpacked"],
    );
}

#[test]
fn real_files_are_read_as_their_answers_say() {
    let Some(folder) = test_data("workbooks") else {
        return;
    };
    let answers: Vec<Value> =
        serde_json::from_slice(&std::fs::read(folder.join("answers.json")).unwrap()).unwrap();
    for entry in answers {
        let path = folder.join(entry["file"].as_str().unwrap());
        let answer = &entry["answer"];
        let table = Table::open(&path, &ReadOptions::default()).unwrap();
        let ours = serde_json::to_value(table.inspect(&[]).unwrap()).unwrap();
        let of_columns = |key: &str| {
            Value::from_iter(
                ours["columns"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .map(|column| column[key].clone()),
            )
        };
        let expected = [
            "sheet",
            "header_row",
            "units_row",
            "rows",
            "columns",
            "column_letters",
            "first_data_row",
            "last_data_row",
        ]
        .map(|key| answer[key].clone());
        let own = ["sheet", "header_row", "units_row", "rows"].map(|key| ours[key].clone());
        let rest = [
            of_columns("name"),
            of_columns("letter"),
            table.rows[0].into(),
            table.rows[table.rows.len() - 1].into(),
        ];
        assert_eq!([own, rest].concat(), expected, "{path:?}");
        for (column, expected) in ours["columns"]
            .as_array()
            .unwrap()
            .iter()
            .zip(answer["first_row"].as_array().unwrap())
        {
            let number = expected
                .as_str()
                .unwrap()
                .replace(',', ".")
                .split(" ±")
                .next()
                .unwrap()
                .parse::<f64>();
            // The answers give a percentage as the workbook stores it.
            let shown = column["values"][0]
                .as_f64()
                .filter(|_| column["unit"] == "%");
            if shown
                .zip(number.clone().ok())
                .is_some_and(|(shown, stored)| (shown / stored - 100.0).abs() < 1e-10)
            {
                continue;
            }
            assert_eq!(
                column["values"][0],
                number.map_or(expected.clone(), Value::from),
                "{path:?}"
            );
        }
        if path.ends_with("slot_die_perovskite.csv") {
            let data = Dataset::new(&table, &Selection::new(&["speed_org"], &["PCE"])).unwrap();
            assert!(
                data.notes[0]
                    .to_string()
                    .contains("settings, not a run: rows 3, 4 and 5")
            );
        }
    }
}
