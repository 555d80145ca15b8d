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

fn ods_b(stray: bool) -> Vec<u8> {
    let mut sheet = spreadsheet_ods::Sheet::new("runs");
    ["atm", "T", "d"]
        .into_iter()
        .zip(1..)
        .for_each(|(name, column)| sheet.set_value(1, column, name));
    for ((atm, t, d), row) in b_rows().zip(2..) {
        if t == 300.0 {
            sheet.set_value(row, 1, atm);
            sheet.set_row_span(row, 1, 6);
        }
        sheet.set_value(row, 2, t);
        sheet.set_value(row, 3, d);
    }
    if stray {
        sheet.set_value(1_048_575, 16_383, "stray");
    }
    let mut book = spreadsheet_ods::WorkBook::new_empty();
    book.push_sheet(sheet);
    spreadsheet_ods::write_ods_buf(&mut book, Vec::new()).unwrap()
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
        &["\"May\" and \"June\"", "--sheet"],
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
fn numbers_are_read_as_stored_and_dates_as_dates() {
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
        ("yield".to_owned(), Values::Numbers(vec![0.07, 0.125, 0.29]))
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
        let (path, answer) = (
            folder.join(entry["file"].as_str().unwrap()),
            &entry["answer"],
        );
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
            assert_eq!(
                column["values"][0],
                number.map_or(expected.clone(), Value::from),
                "{path:?}"
            );
        }
        if path.ends_with("slot_die_perovskite.csv") {
            let data = Dataset::new(&table, &Selection::new(&["speed_org"], &["PCE"])).unwrap();
            assert!(data.notes[0].contains("settings, not a run: rows 3, 4 and 5"));
        }
    }
}
