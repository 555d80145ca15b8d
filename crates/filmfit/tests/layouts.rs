//! Every row is a run, is left out with its reason, or is asked about.

mod common;

use common::*;
use filmfit::{Dataset, ReadOptions, Result, Selection, Table};
use itertools::Itertools;

fn with_rows(text: &str, exclude: &str, include: &str) -> Result<Table> {
    let options = ReadOptions {
        exclude: exclude.parse()?,
        include: include.parse()?,
        ..ReadOptions::default()
    };
    Table::from_bytes("runs.csv", text.as_bytes(), &options)
}

fn read(text: &str) -> Result<Table> {
    with_rows(text, "", "")
}

fn base() -> String {
    String::from_utf8(case_bytes("base.csv")).unwrap()
}

fn names(table: &Table) -> Vec<&str> {
    table
        .columns
        .iter()
        .map(|column| column.name.as_str())
        .collect()
}

#[test]
fn a_row_of_minus_signs_is_a_run() {
    let columns = Selection::new(&["A,B,C"], &["d"]);
    let model = fit_table(&case("signs.csv").unwrap(), &columns);
    assert_eq!(model.data().rows.len(), 8);
    let predicted = predict_table(&model, &case("signs_new.csv").unwrap()).unwrap();
    assert_close(&predicted.responses[0].value, &[40.1, 43.1, 41.1], 0.2);
    let centred = table("A,d\n−,1\n+,2\n0,3\n0,4\n0,5\n-,6\n");
    let data = Dataset::new(&centred, &Selection::new(&["A"], &["d"])).unwrap();
    assert_eq!(data.factors[0].levels, Some(words(&["-", "+", "0"])));
}

#[test]
fn batches_under_the_header_again_are_joined_by_name() {
    assert_eq!(case("batches.xlsx").unwrap().rows.len(), 28);
    let text = "T,d\n300,49\n400,47\n\nD,note,T\n45,ok,500\n4x3,,600\n";
    let joined = table(text);
    assert_eq!(names(&joined), ["T", "d", "note"]);
    assert_eq!(column_numbers(&joined, "T"), [300.0, 400.0, 500.0, 600.0]);
    let columns = Selection::new(&["T"], &["d"]);
    assert_refused(Dataset::new(&joined, &columns), &["cell A7", "4x3"]);
    for other in ["T (K),d", "T (C),d\nK,nm"] {
        let text = format!("T (C),d\n300,49\n400,47\n{other}\n773,45\n873,43\n");
        assert_refused(read(&text), &["T is in K from row 4, and in C above"]);
    }
}

#[test]
fn a_second_table_is_asked_about_and_the_answer_is_obeyed() {
    assert_refused(
        case("second_block.csv"),
        &["[cells: A1:D7]", "[cells: A9:D15]"],
    );
    assert_refused(
        case("second_block_nohead.csv"),
        &["rows 9 to 14", "[exclude: 9..14]"],
    );
    let text = String::from_utf8(case_bytes("second_block_nohead.csv")).unwrap();
    assert_eq!(
        with_rows(&text, "9..14", "").unwrap().rows,
        [2, 3, 4, 5, 6, 7]
    );
    assert_eq!(with_rows(&text, "", "9..14").unwrap().rows.len(), 12);
    let options = ReadOptions {
        cells: Some("A1:D7".to_owned()),
        ..ReadOptions::default()
    };
    let first = Table::from_bytes("runs.csv", text.as_bytes(), &options).unwrap();
    assert_eq!(
        sentences(&first.skipped_notes()),
        ["Left out as outside the named cells: rows 9 to 14."]
    );
    assert_refused(
        read(&format!("275,2,52.0\n{}", base())),
        &["row 1", "above the header"],
    );
}

#[test]
fn groups_of_replicates_between_blank_rows_are_one_table() {
    let text = "c,d\n1,10.2\n1,10.4\n1,10.3\n\n10,98\n10,102\n10,100\n";
    assert_eq!(table(text).rows.len(), 6);
}

#[test]
fn formulas_and_values_show_a_summary() {
    let clean = case("base.csv").unwrap();
    for name in ["avg.xlsx", "avgright.csv"] {
        let read = case(name).unwrap();
        assert_eq!(read.rows, clean.rows, "{name}");
        assert!(sentences(&read.skipped_notes())[0].starts_with("Left out as a summary: rows"));
    }
    for foot in [
        "531.25,2,46.275",
        "531,2,46.3",
        "\n6375,24,555.3",
        "Total,24,555.3",
    ] {
        assert_eq!(
            table(&format!("{}{foot}\n", base())).rows,
            clean.rows,
            "{foot}"
        );
    }
    // The mean still covers a run that is excluded.
    let text = format!("{}531.25,2,46.275\n", base());
    assert_eq!(with_rows(&text, "4", "").unwrap().rows.len(), 11);
    assert_eq!(with_rows(&text, "", "14").unwrap().rows.len(), 13);
}

#[test]
fn a_centre_point_is_a_run_unless_it_could_be_the_mean() {
    let design = "T,t,d\n300,1,51.1\n500,1,47.0\n300,3,52.6\n500,3,40.5\n";
    assert_eq!(table(&format!("{design}400,2,47.9\n")).rows.len(), 5);
    assert_refused(
        read(&format!("{design}400,2,47.8\n")),
        &["row 6", "[include: 6]"],
    );
}

#[test]
fn a_label_alone_marks_a_summary_only_if_no_run_would_have_it() {
    let log = |labels: &[&str]| {
        let rows = labels.iter().zip(3..);
        csv(
            "s,T,d",
            rows.map(|(label, t)| format!("{label},{t}00,4{t}")),
        )
    };
    for foot in [
        "Mean",
        "Mean value",
        "Overall mean",
        "Average of all",
        "St. dev.",
    ] {
        assert_eq!(
            table(&log(&["A", "B", "C", foot])).rows,
            [2, 3, 4],
            "{foot}"
        );
    }
    for foot in ["Std", "Target", "average"] {
        assert_refused(
            read(&log(&["A", "B", "C", foot])),
            &["row 5", "[exclude: 5]"],
        );
    }
    for labels in [
        ["std", "fast", "fast", "std"],
        ["min", "max", "std", "min"],
        ["Std", "A", "B", "C"],
        ["S", "Te", "O", "Se"],
    ] {
        assert_eq!(table(&log(&labels)).rows.len(), 4, "{labels:?}");
    }
    let groups = "s,T,d\nA,300,41\nA,300,43\nMean,300,42\nStd,0,1.41\nB,400,45\nB,400,49\nMean,400,47\nStd,0,2.83\n";
    assert_eq!(table(groups).rows, [2, 3, 6, 7]);
    let options = ReadOptions {
        treat: words(&["Std=Std"]),
        ..ReadOptions::default()
    };
    let kept = Table::from_bytes("runs.csv", log(&["A", "B", "Std"]).as_bytes(), &options);
    assert_eq!(kept.unwrap().rows.len(), 3);
}

#[test]
fn a_line_that_lacks_a_middle_field_is_named() {
    assert_refused(case("short.csv"), &["row 6", "slipped"]);
    let text = String::from_utf8(case_bytes("short.csv")).unwrap();
    let lacks_last = table(&text.replace("500,10,48.2,2.04", "500,2,10,48.2"));
    assert_eq!(column_numbers(&lacks_last, "d")[4], 48.2);
    let gained = "T,n,d,note\n300,1.95,49,\n400,2.01,47,\n500,2,03,45,\n600,2.05,43,\n";
    assert_refused(read(gained), &["row 4", "slipped"]);
}

#[test]
fn stray_quotation_marks_are_named_and_notes_of_two_lines_are_read() {
    for name in ["ditto.tsv", "stray.csv"] {
        assert_refused(case(name), &["quotation mark in row 3"]);
    }
    let text = "T,d,note\n300,49,\"hazy, cracked\nflows 10, 20\"\n400,47,\n";
    assert_eq!(table(text).rows, [2, 3]);
}

#[test]
fn names_come_from_the_rows_that_have_them() {
    let two = case("two_tier.csv").unwrap();
    assert_eq!(
        names(&two)[1..4],
        ["mass (g)", "trial 1 turns", "trial 1 time"]
    );
    assert_eq!(two.rows, [3, 4, 5, 6, 7]);
    let minitab = case("minitab_like.csv").unwrap();
    assert_eq!(names(&minitab)[3..], ["Temp", "Pressure", "Thickness"]);
    let grouped = table("Run,Inputs,,d (nm),\n,T,p,centre,edge\n1,300,1,49,48\n2,400,2,47,46\n");
    assert_eq!(
        names(&grouped),
        ["Run", "T", "p", "d centre (nm)", "d edge (nm)"]
    );
}

#[test]
fn a_sheet_with_one_run_to_a_column_is_told_how_to_turn() {
    for text in [
        "Run,1,2,3\nT (°C),300,400,500\nd (nm),49,47,45\n",
        "T,300,400,500\nd,49,47,45\n",
        "gas,O2,N2,Ar\nT (°C),300,400,500\nd (nm),49,47,45\n",
        ",Sample 1,Sample 2,Sample 3,Sample 4\nT,300,400,500,600\nd,49,47,45,43\n",
    ] {
        assert_refused(read(text), &["Transpose"]);
    }
    let options = ReadOptions {
        wanted: words(&["T", "d"]),
        ..ReadOptions::default()
    };
    let text = b"id,a,b,c\nT,300,400,500\nd,49,47,45\n";
    assert_refused(
        Table::from_bytes("runs.csv", text, &options),
        &["Transpose"],
    );
}

#[test]
fn the_dataset_records_every_row_that_it_lacks() {
    let text = format!("Lot 7,12\n\n{}900,,38\nMean,2,46\n", base());
    let read = with_rows(&text, "5..6", "").unwrap();
    let data = Dataset::new(&read, &Selection::new(&["T,hours"], &["d"])).unwrap();
    let record = data.left_out.iter().flatten().map(ToString::to_string);
    assert_eq!(
        record.collect_vec(),
        [
            "Left out on request: rows 5 and 6.",
            "Left out as above the header: row 1.",
            "Left out as a summary: row 17.",
            "Left out for lack of hours: row 16."
        ]
    );
    assert!(!data.uses_every_row());
    assert_refused(with_rows(&text, "18", ""), &["no row 18"]);
    assert_refused(with_rows(&text, "5", "5"), &["both"]);
    let options = ReadOptions {
        exclude: "3".parse().unwrap(),
        ..ReadOptions::default()
    };
    let frame = Table::from_frame("frame", table(&base()).to_frame(), &options).unwrap();
    assert_eq!(column_numbers(&frame, "T")[..2], [300.0, 400.0]);
}

#[test]
fn a_measured_value_is_used_whatever_another_cell_says() {
    let columns = Selection::new(&["T,hours"], &["d"]);
    for name in ["okfail.csv", "failone.csv", "failnote.csv"] {
        let data = Dataset::new(&case(name).unwrap(), &columns).unwrap();
        assert!(data.failed.is_empty() && data.uses_every_row(), "{name}");
    }
    let text = "T,d,n,note\n1,,,run failed\n2,failed,2.0,\n3,,,fail-safe tripped\n4,5,2.1,FAIL\n5,6,2.2,\n";
    let data = Dataset::new(&table(text), &Selection::new(&["T"], &["d,n"])).unwrap();
    assert_eq!(data.failed, [0, 1]);
    assert_eq!(data.responses[1].values()[1], 2.0);
}

#[test]
fn what_may_be_statistics_under_the_runs_is_asked_about() {
    let means = "\nhours,d (nm)\n1,45.3\n2,47.3\n3,46.3\n";
    assert_refused(read(&(base() + means)), &["more than one table"]);
    for block in [
        "Summary\n380,2.2,48.0\n580,2.6,44.9",
        "Calibration\n400,2.1,0.01\n500,2,0.005",
    ] {
        assert_refused(read(&format!("{}\n{block}\n", base())), &["rows 16 and 17"]);
    }
    let log = "id,T,d\na,300,49\nb,400,47\nc,500,42\n";
    assert_refused(
        read(&format!("{log}Mean,400,46\n95% CI,86,3.8\n")),
        &["row 6"],
    );
    assert_refused(read(&format!("{log}\nTarget,400,44\n")), &["row 6"]);
    // The last run happens to be the mean, and repeats a recipe.
    let runs =
        "T,p,d\n300,1.5,40.1\n320,3,43.0\n350,2,45.2\n400,2.5,50.3\n480,4,57.4\n550,2,58.0\n";
    assert_refused(read(&format!("{runs}400,2.5,49.0\n")), &["row 8"]);
}

#[test]
fn what_stands_beside_or_above_the_runs_leaves_them_runs() {
    let side = "T,d,,stat,value\n300,49,,mean,46\n400,47,,sd,3.6\n500,42,,,\n";
    assert_eq!(table(side).rows, [2, 3, 4]);
    let noted = "T,h,d,note\n300,1,49,\"XRD done\npeaks at 25.3, 37.8, 48.0\"\n400,2,47,\n";
    assert_eq!(table(noted).rows, [2, 3]);
    assert_eq!(table(&format!("Anneals,May,Ana\n{}", base())).header_row, 2);
    assert_eq!(table("gas,T,d\n,-,-\nO2,300,49\nN2,400,47\n").rows, [3, 4]);
    assert_eq!(
        table("name,a,b,d\nA,1,1,(broke)\nB,2,1,5\nC,3,2,6\n").rows,
        [2, 3, 4]
    );
    assert_eq!(
        column_numbers(&table("T,N (wt%)\n1,60.7%\n2,55%\n"), "N"),
        [60.7, 55.0]
    );
}
