//! No command destroys a measurement, and every command can be repeated.

mod common;

use common::Lab;
use std::fs;
use std::process::Stdio;

const RUNS: &str = "T,hours,d\n300,1,51.1\n350,3,51.9\n400,2,49.6\n450,1,47.2\n500,3,48.8\n550,2,45.3\n600,1,43.4\n";
const LINE: &str = "-x T,hours -y d --model linear";
const DESIGN: &str = "suggest --range T=300..600:50 --range hours=1..3:1 -y d";

/// `runs.csv`, and its model `m.json`.
fn lab() -> Lab {
    let lab = Lab::new();
    lab.write("runs.csv", RUNS);
    lab.text(&format!("fit runs.csv {LINE} -o m.json --no-report"));
    lab
}

fn bytes(lab: &Lab, name: &str) -> Vec<u8> {
    fs::read(lab.path(name)).unwrap()
}

fn cells(text: &str) -> Vec<Vec<String>> {
    let row = |line: &str| line.split(',').map(str::to_owned).collect();
    text.lines().map(row).collect()
}

fn edited(text: &str, edit: impl FnOnce(&mut Vec<Vec<String>>)) -> String {
    let mut rows = cells(text);
    edit(&mut rows);
    rows.iter().map(|row| row.join(",") + "\n").collect()
}

fn typed_in(text: &str, column: usize, value: &str) -> String {
    edited(text, |rows| rows[1][column] = value.to_owned())
}

fn with_column(text: &str, at: usize, name: &str) -> String {
    edited(text, |rows| {
        rows[0].insert(at, name.to_owned());
        rows[1..]
            .iter_mut()
            .for_each(|row| row.insert(at, "47.5".to_owned()));
    })
}

/// The sheets after the first are hidden.
fn workbook(sheets: &[&str]) -> Vec<u8> {
    let mut book = rust_xlsxwriter::Workbook::new();
    for (number, text) in sheets.iter().enumerate() {
        let sheet = book.add_worksheet().set_hidden(number > 0);
        sheet.write_row_matrix(0, 0, cells(text)).unwrap();
    }
    book.save_to_buffer().unwrap()
}

/// Files in which someone has recorded a measurement that no other file has.
fn files_with_measurements(lab: &Lab) -> Vec<(&'static str, Vec<u8>)> {
    lab.text(&format!("{DESIGN} --count 4 -o sheet.csv"));
    lab.text("predict m.json --at T=500,hours=2 -o predicted.csv");
    lab.text("predict m.json runs.csv -o scored.csv");
    let [sheet, predicted, scored] =
        ["sheet.csv", "predicted.csv", "scored.csv"].map(|name| lab.read(name));
    lab.text("suggest runs.csv -x T,hours --goal d<=48 -o next.csv");
    let next = lab.read("next.csv");
    let rounded = format!("{:.1}", cells(&next)[1][3].parse::<f64>().unwrap() + 0.2);
    let other = RUNS.replace("51.1", "60.4");
    let filled = typed_in(&sheet, 2, "47.5");
    let utf_16 = format!("\u{feff}{}", filled.replace(',', "\t"));
    let texts = [
        ("other.csv", other.clone()),
        ("table.html", format!("<table><tr><td>{other}</table>")),
        ("table.json", r#"{"d": [51.1, 60.4]}"#.to_owned()),
        ("labels.csv", "gas,tape\nair,pass\nargon,fail\n".to_owned()),
        ("filled.csv", filled.clone()),
        ("semicolons.csv", filled.replace(',', ";").replace('.', ",")),
        ("limit.csv", typed_in(&sheet, 2, "<1")),
        ("failed.csv", typed_in(&sheet, 2, "failed")),
        ("over-reason.csv", typed_in(&sheet, 3, "47.5")),
        ("over-prediction.csv", typed_in(&predicted, 2, "47.1")),
        ("over-next.csv", typed_in(&next, 3, &rounded)),
        (
            "over-next-in-full.csv",
            typed_in(&next, 3, &format!("{rounded}13")),
        ),
        (
            "after-reason.csv",
            sheet.replacen("fills the space", "fills the space; measured 46.6", 1),
        ),
        ("over-measured.csv", typed_in(&scored, 2, "60.4")),
        ("moved.csv", typed_in(&scored, 0, "310")),
        ("inserted.csv", with_column(&predicted, 2, "found")),
        ("appended.csv", with_column(&predicted, 6, "found")),
        (
            "unnamed.csv",
            edited(&predicted, |rows| rows[1].push("47.5".to_owned())),
        ),
        ("below.csv", format!("{predicted}\n{other}")),
    ];
    let binaries = [
        (
            "wide.csv",
            utf_16.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        ),
        ("runs.xlsx", workbook(&[&other])),
        ("filled.xlsx", workbook(&[&filled])),
        ("hidden.xlsx", workbook(&[&predicted, &other])),
        ("damaged.xlsx", workbook(&[&other])[..900].to_vec()),
        ("origin.onnx", b"CPYA 4.2673\0\x01\x02".to_vec()),
    ];
    let texts = texts.map(|(name, text)| (name, text.into_bytes()));
    texts.into_iter().chain(binaries).collect()
}

#[test]
fn no_command_lowers_the_number_of_measured_values_in_a_file_that_was_there() {
    let lab = lab();
    let commands = [
        format!("fit runs.csv {LINE} --no-report -o"),
        format!("fit runs.csv {LINE} --report"),
        format!("fit runs.csv {LINE} --figures"),
        "study runs.csv -x T,hours -y d --report".to_owned(),
        "study runs.csv -x T,hours -y d --figures".to_owned(),
        "predict m.json --at T=400,hours=2 -o".to_owned(),
        "predict m.json runs.csv -o".to_owned(),
        "recipe m.json --goal d<=48 -o".to_owned(),
        "recipe m.json --goal d<=48 --figures".to_owned(),
        format!("{DESIGN} --count 4 -o"),
        "suggest runs.csv -x T,hours --goal d<=48 -o".to_owned(),
        "export m.json -o".to_owned(),
        "demo".to_owned(),
    ];
    for (name, content) in files_with_measurements(&lab) {
        lab.write(name, &content);
        for command in &commands {
            lab.refuses(&format!("{command} {name}"), &[name]);
            assert!(bytes(&lab, name) == content, "{command} {name}");
        }
    }
}

#[test]
fn a_model_is_replaced_only_by_a_model_and_the_library_has_the_same_rule() {
    let lab = lab();
    lab.refuses(
        &format!("fit runs.csv {LINE} --report m.json"),
        &["a model"],
    );
    let model = filmfit::Model::load(lab.path("m.json")).unwrap();
    assert!(matches!(
        model.save(lab.path("runs.csv")),
        Err(filmfit::Error::Input(_))
    ));
    // The file appears while the work is being done.
    let late = filmfit::Destination::chosen(lab.path("late.json"), &[]).unwrap();
    lab.write("late.json", RUNS);
    assert!(late.save(&model.to_json()).is_err());
    assert_eq!([lab.read("runs.csv"), lab.read("late.json")], [RUNS; 2]);
}

#[test]
fn a_table_on_standard_input_is_an_input() {
    let lab = lab();
    let mut command = lab.command("suggest - -x T,hours --goal d<=48 -o runs.csv");
    let output = command
        .stdin(fs::File::open(lab.path("runs.csv")).unwrap())
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("input"));
    assert_eq!(lab.read("runs.csv"), RUNS);
}

#[test]
fn a_result_that_holds_no_measurement_of_its_own_is_replaced() {
    let lab = lab();
    lab.text("fit runs.csv -x T,hours -y d --bounds d=43..60 --no-validate --no-report -o gp.json");
    lab.write("more.csv", format!("{RUNS}650,2,42.7\n"));
    lab.write("a.csv", "run;T;hours\n1;310,5;1\n2;900;2\n3;400;\n");
    lab.write("b.csv", "run;T;hours\n4;320,5;1\n5;330;2\n6;340;3\n");
    let suggest = "suggest runs.csv -x T,hours";
    let series = [
        vec![
            "predict m.json --at T=900,hours=2".to_owned(),
            "predict gp.json --grid".to_owned(),
            "recipe gp.json --goal d<=48".to_owned(),
            "recipe m.json --goal d>=50".to_owned(),
            "predict m.json a.csv".to_owned(),
            "predict m.json b.csv".to_owned(),
        ],
        vec![
            "predict m.json runs.csv".to_owned(),
            "predict gp.json runs.csv".to_owned(),
            "predict m.json more.csv".to_owned(),
        ],
        vec![
            format!("{DESIGN} --count 4"),
            format!("{suggest} --goal 'min d' --goal d>=40 --count 3"),
            format!("{suggest} -y d --count 2"),
            format!("{DESIGN} --count 5"),
        ],
    ];
    for (number, commands) in series.iter().enumerate() {
        for name in [format!("{number}.csv"), format!("{number}.xlsx")] {
            lab.write(&name, "");
            for command in commands {
                let earlier = bytes(&lab, &name);
                lab.text(&format!("{command} -o {name}"));
                assert!(bytes(&lab, &name) != earlier, "{command} -o {name}");
            }
        }
    }
    for name in ["m.xlsx", "m.onnx"] {
        lab.text(&format!("export m.json -o {name}"));
        let earlier = bytes(&lab, name);
        lab.text(&format!("fit more.csv {LINE} -o more.json --report r.html"));
        lab.text(&format!("export more.json -o {name}"));
        assert!(bytes(&lab, name) != earlier);
    }
}

#[test]
fn tables_of_one_name_keep_their_own_default_files_through_any_edit() {
    let lab = lab();
    let tables = ["a/runs.csv", "runs.csv", "b/runs.csv", "runs.txt"];
    let endings = ["", "-2", "-3", "-4"];
    for round in [100, 200] {
        for (table, value) in tables.iter().zip(round..) {
            fs::create_dir_all(lab.path(table).parent().unwrap()).unwrap();
            lab.write(table, RUNS.replace("51.1", &format!("{value}.125")));
            lab.text(&format!("fit {table} {LINE}"));
        }
        for (ending, value) in endings.iter().zip(round..) {
            let name = format!("runs-model{ending}.json");
            assert!(lab.read(&name).contains(&format!("{value}.125")), "{name}");
            let model = filmfit::Model::load(lab.path(&name)).unwrap();
            let hash = model.data().source.sha256.as_ref().unwrap();
            assert!(lab.read(&format!("runs-fit{ending}.html")).contains(hash));
        }
    }
    assert!(!lab.path("runs-model-5.json").exists());
}

#[test]
fn commands_at_once_each_get_a_default_name() {
    let lab = lab();
    let start = |count| {
        let mut command = lab.command(&format!("{DESIGN} --count {count}"));
        command
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap()
    };
    for mut child in [4, 5, 6, 7].map(start) {
        assert!(child.wait().unwrap().success());
    }
    let rows = |ending| lab.read(&format!("runs-next{ending}.csv")).lines().count() - 1;
    let mut counts = ["", "-2", "-3", "-4"].map(rows);
    counts.sort_unstable();
    assert_eq!(counts, [4, 5, 6, 7]);
}

#[test]
fn two_outputs_cannot_be_one_file() {
    let lab = lab();
    fs::create_dir(lab.path("sub")).unwrap();
    lab.refuses(
        &format!("fit runs.csv {LINE} -o out.x --report sub/../out.x"),
        &["one file"],
    );
    lab.refuses(
        &format!("fit runs.csv {LINE} -o out --figures out"),
        &["folder"],
    );
    lab.text(&format!(
        "fit runs.csv {LINE} -o f/held-out-1-d.csv --figures f"
    ));
    lab.text("predict f/held-out-1-d.csv --grid");
    assert!(lab.path("f/held-out-1-d-2.csv").exists());
}

#[test]
fn figures_replace_only_unchanged_figures() {
    let lab = lab();
    fs::create_dir(lab.path("f")).unwrap();
    lab.write("f/curves-1-d.png", "my photograph");
    let fit = format!("fit runs.csv {LINE} --figures f");
    lab.text(&fit);
    let earlier = lab.read("f/held-out-1-d.csv");
    let extended = lab.read("f/residuals-1-d.csv") + "9,47.5\n";
    lab.write("f/residuals-1-d.csv", &extended);
    lab.write("runs.csv", format!("{RUNS}650,2,42.7\n"));
    lab.text(&fit);
    assert_eq!(lab.read("f/curves-1-d.png"), "my photograph");
    assert_eq!(lab.read("f/residuals-1-d.csv"), extended);
    assert_ne!(lab.read("f/held-out-1-d.csv"), earlier);
    let exists = |name| lab.path(&format!("f/{name}.png")).exists();
    assert!(exists("curves-1-d-2") && exists("residuals-1-d-2"));
    assert!(!exists("curves-1-d-3") && !exists("held-out-1-d-2"));
}

#[test]
fn a_report_names_files_and_no_folders() {
    let lab = Lab::new();
    fs::create_dir(lab.path("private")).unwrap();
    lab.write("private/a.csv", filmfit::examples::ANNEALING.csv);
    let folder = lab.path("private").display().to_string();
    let columns = "-x atmosphere,temperature -y O/Hf";
    lab.text(&format!(
        "fit '{folder}/a.csv' {columns} --model linear '-o{folder}/m.json' '--report={folder}/r.html' --figures private/"
    ));
    let report = lab.read("private/r.html");
    let shown =
        format!("fit a.csv {columns} --model linear -om.json --report=r.html --figures figures");
    assert!(report.contains(&shown));
    assert!(!report.contains("private") && !lab.read("private/m.json").contains("private"));
    lab.text(&format!(
        r"study private/a.csv {columns} --repeats 2 --report 'private\s.html'"
    ));
    assert!(!lab.read(r"private\s.html").contains("private"));
}

#[test]
fn results_of_an_ascii_table_get_the_mark_that_excel_needs() {
    let lab = Lab::new();
    lab.write("runs.csv", RUNS.replace(",d", ",d (µm)"));
    lab.text(&format!("fit runs.csv {LINE} -o m.json --no-report"));
    lab.write("new.csv", "T,hours\n400,2\n500,1\n");
    lab.text("predict m.json new.csv -o marked.csv");
    assert!(
        lab.read("marked.csv")
            .starts_with("\u{feff}T,hours,d predicted (µm)")
    );
    lab.text("predict m.json runs.csv -o as-input.csv");
    assert!(lab.read("as-input.csv").starts_with("T,hours,d (µm)"));
}

#[cfg(unix)]
#[test]
fn links_are_followed_and_modes_are_the_usual_ones() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let lab = lab();
    let permissions = |name| fs::metadata(lab.path(name)).unwrap().permissions();
    symlink("runs.csv", lab.path("soft.csv")).unwrap();
    fs::hard_link(lab.path("runs.csv"), lab.path("hard.csv")).unwrap();
    lab.refuses("predict m.json --grid -o soft.csv", &["measurements"]);
    lab.refuses("predict m.json --grid -o hard.csv", &["measurements"]);
    symlink("target.csv", lab.path("dangling.csv")).unwrap();
    lab.refuses(
        &format!("fit runs.csv {LINE} -o dangling.csv --report target.csv"),
        &["one file"],
    );
    lab.text("predict m.json --grid -o dangling.csv");
    assert!(lab.path("dangling.csv").is_symlink());
    assert_eq!(permissions("target.csv"), permissions("runs.csv"));
    fs::set_permissions(lab.path("target.csv"), PermissionsExt::from_mode(0o600)).unwrap();
    lab.text("predict m.json --grid -o dangling.csv");
    assert_eq!(permissions("target.csv").mode() & 0o777, 0o600);
}

#[test]
fn an_absurd_number_in_a_model_file_is_a_plain_error() {
    let lab = lab();
    let model: serde_json::Value = serde_json::from_str(&lab.read("m.json")).unwrap();
    let edits = [
        ("/learned/0/network/weights/1", 1e308),
        ("/learned/0/network/weights/0", -1e90),
        ("/learned/0/network/output/half", 1e308),
        ("/learned/0/network/inputs/0/scaled/scale/half", 1e-320),
        ("/data/responses/0/values/0", 1e308),
    ];
    let count = (
        "/findings/0/validation/held_out_recipes",
        serde_json::Value::from(u64::MAX),
    );
    let edits = edits.map(|(place, number)| (place, number.into()));
    for (place, number) in edits.into_iter().chain([count]) {
        let mut model = model.clone();
        *model.pointer_mut(place).expect(place) = number;
        lab.write("bad.json", model.to_string());
        for command in [
            "recipe bad.json --goal d<=48",
            "predict bad.json --grid",
            "export bad.json -o x.onnx",
        ] {
            lab.refuses(command, &["damaged model file", "no fit gives"]);
        }
    }
}
