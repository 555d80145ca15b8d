//! Model files of format 2, on a synthetic table that has all that the format can hold.

mod common;

use common::*;
use filmfit::dataset::{Bounds, Recipes};
use filmfit::fit::{Doubt, Limits};
use filmfit::{Error, Kind, Model, Result, Selection, Silent};
use itertools::Itertools;
use rayon::prelude::*;
use serde_json::{Value, json};
use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/files/format-2");
const POINTS: [&str; 4] = ["T=550,p=5", "T=310,p=2", "T=780,p=9", "T=1000,p=0.5"];

fn stored(name: &str) -> Vec<u8> {
    std::fs::read(format!("{FOLDER}/{name}")).unwrap()
}

fn open(bytes: &[u8]) -> Result<Model> {
    Model::from_json("m.json", bytes)
}

fn fit_logbook() -> Model {
    let responses = ["thickness", "index", "coverage", "resistance", "adhesion"];
    let selection = Selection {
        group: Some("wafer".to_owned()),
        order: Some("run".to_owned()),
        bounds: words(&["resistance=0.."]),
        measurement_error: words(&["resistance=0.2"]),
        ..Selection::new(&["T", "p"], &responses)
    };
    let text = String::from_utf8(stored("logbook.csv")).unwrap();
    fitted(&text, &selection, Kind::Gp, true)
}

fn at_least(response: usize, value: f64) -> Limits {
    let within = Bounds {
        lower: Some(value),
        upper: None,
    };
    Limits { response, within }
}

/// Each kind of number that a model gives at the points.
fn answers(model: &Model) -> Value {
    let predictions = at(model, &POINTS);
    let mut answers = serde_json::Map::new();
    for response in &predictions.responses {
        let numbers = [&response.value[..], &response.lower, &response.upper].concat();
        answers.insert(response.quantity.name.clone(), json!(numbers));
    }
    let limits = [at_least(0, 50.0), at_least(1, 1.975)];
    let forecast = model.forecast([0, 1]).unwrap();
    let chances = forecast.chances(&limits, &predictions.recipes).unwrap();
    answers.insert("failure".to_owned(), json!(predictions.failure.unwrap()));
    answers.insert("together".to_owned(), json!(chances.together));
    answers.into()
}

#[track_caller]
fn assert_has_everything(model: &Model) {
    let found = |response: usize| &model.findings()[response].discoveries;
    let suspects = found(0).suspects.iter().map(|it| (it.row, it.doubt));
    assert_eq!(suspects.collect_vec(), [(17, Doubt::DecimalPoint)]);
    assert!(found(0).scatter.is_some() && found(0).drift.is_some());
    assert!(found(3).regimes.is_some());
    let file: Value = serde_json::from_slice(&model.to_json()).unwrap();
    for place in [
        "/data/responses/1/errors/0",
        "/data/responses/2/below/0",
        "/data/responses/3/above/0",
        "/findings/4/likeliest/0",
        "/learned/2/process/ceiling/top",
        "/learned/4/outcome/0",
        "/failure/outcome/0",
    ] {
        assert!(
            file.pointer(place).is_some_and(|it| !it.is_null()),
            "{place}"
        );
    }
    assert!(file["correlations"][0][1].as_f64().unwrap() > 0.2);
    assert!(file.to_string().contains(r#""family":"rough""#));
}

#[test]
fn a_model_is_the_same_after_saving_and_opening() {
    let model = fit_logbook();
    assert_has_everything(&model);
    let opened = open(&model.to_json()).unwrap();
    assert_eq!(answers(&opened), answers(&model));
    assert_eq!(opened.findings(), model.findings());
    assert_eq!(opened.data().circumstances, model.data().circumstances);
    assert_eq!(sentences(&opened.cautions()), sentences(&model.cautions()));
    assert!(opened.to_json() == model.to_json());
}

#[test]
#[ignore = "makes the stored files, and replaces none"]
fn make_the_stored_files() {
    let model = fit_logbook();
    assert_has_everything(&model);
    let predictions = answers(&model).to_string().into_bytes();
    for (name, bytes) in [
        ("gp.json", model.to_json()),
        ("predictions.json", predictions),
    ] {
        let mut file = std::fs::File::create_new(format!("{FOLDER}/{name}")).unwrap();
        file.write_all(&bytes).unwrap();
    }
}

/// Once released, the files are never made again: a later release must open these very bytes.
#[test]
fn the_stored_file_opens_whole_and_predicts_the_same() {
    let model = open(&stored("gp.json")).unwrap();
    assert_has_everything(&model);
    let expected: Value = serde_json::from_slice(&stored("predictions.json")).unwrap();
    let numbers = |list: &Value| serde_json::from_value::<Vec<f64>>(list.clone()).unwrap();
    for (name, ours) in answers(&model).as_object().unwrap() {
        assert_close(&numbers(ours), &numbers(&expected[name]), 1e-7);
    }
}

/// It is about the format that is written, so it moves on when a new format is added.
#[test]
fn a_file_of_the_newest_format_is_saved_as_it_was_opened() {
    let bytes = stored("gp.json");
    assert!(open(&bytes).unwrap().to_json() == bytes);
}

/// Two normal numbers are both above their medians with the chance ¼ + asin r / 2π.
#[test]
fn a_joint_chance_follows_the_files_correlation_and_its_failures() {
    for r in [-0.8, 0.0, 0.6_f64] {
        let mut file = small_file();
        let entry = |a: usize, b: usize| if a + b == 1 { r } else { f64::from(a == b) };
        let row = |a| (0..5).map(|b| entry(a, b)).collect_vec();
        file["correlations"] = json!((0..5).map(row).collect_vec());
        let model = open(file.to_string().as_bytes()).unwrap();
        let point = at(&model, &["T=660,p=8"]);
        let limits = [0, 1].map(|at| at_least(at, point.responses[at].value[0]));
        let forecast = model.forecast([0, 1]).unwrap();
        let chances = forecast.chances(&limits, &point.recipes).unwrap();
        let working = 1.0 - point.failure.unwrap()[0];
        assert!((0.1..0.9).contains(&working), "{working}");
        let expected = working * (0.25 + r.asin() / std::f64::consts::TAU);
        assert_close(&chances.together, &[expected], 0.002);
    }
}

/// The stored file with one draw of each process, so that it opens quickly.
fn small_file() -> Value {
    fn thin(value: &mut Value) {
        if let Some(Value::Array(draws)) = value.get_mut("draws") {
            draws.truncate(1);
        }
        match value {
            Value::Array(items) => items.iter_mut().for_each(thin),
            Value::Object(fields) => fields.values_mut().for_each(thin),
            _ => {}
        }
    }
    let mut file = serde_json::from_slice(&stored("gp.json")).unwrap();
    thin(&mut file);
    file
}

/// Opens the file with the text of one field replaced.
fn open_with(file: &Value, place: &str, text: &str) -> Result<Model> {
    let mut file = file.clone();
    *file.pointer_mut(place).expect(place) = json!("@");
    open(file.to_string().replacen("\"@\"", text, 1).as_bytes())
}

#[track_caller]
fn assert_each_is_refused(edits: &[(&str, &str)], cause: &str) {
    let file = small_file();
    let outcome = |&(place, text): &(&str, &str)| match open_with(&file, place, text) {
        Ok(_) => Some(format!("{place} = {text} opens")),
        Err(error) => {
            let message = error.to_string();
            let is_named = message.contains("damaged model file") && message.contains(cause);
            (!is_named).then(|| format!("{place} = {text}: {message}"))
        }
    };
    let wrong = edits.iter().filter_map(outcome).collect_vec();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn runs_that_do_not_belong_together_are_refused() {
    let responses = [
        ("/data/responses/2/below/0", "40"),
        // A run that failed, and has no value.
        ("/data/responses/3/above/0", "3"),
        ("/data/responses/2/above", "[16]"),
        ("/data/responses/4/below", "[0]"),
        ("/data/responses/4/values/0", "2"),
        ("/data/responses/4/values/0", "0.5"),
        ("/data/responses/4/levels", "[]"),
        ("/data/responses/0/levels", r#"["a","b"]"#),
    ];
    assert_each_is_refused(&responses, "one value for each run");
    let circumstances = [
        ("/data/groupings/0/codes", "[0]"),
        ("/data/order/times", "[]"),
    ];
    assert_each_is_refused(&circumstances, "controls or groups");
}

#[test]
fn models_that_do_not_match_their_runs_are_refused() {
    let every_run = json!((0..34).collect_vec()).to_string();
    let edits = [
        ("/data/groupings", "[]"),
        ("/data/order", "null"),
        ("/data/responses/4/levels", "null"),
        ("/data/responses/4/levels", r#"["pass","fail","other"]"#),
        ("/findings/0/likeliest", "[0]"),
        ("/findings/4/likeliest", "[]"),
        ("/findings/4/likeliest/0", "2"),
        ("/findings/4/validation/held_out/0/measured", "2"),
        ("/learned/0/process/grouping", "1"),
        ("/learned/0/process/grouping", "null"),
        ("/learned/0/process/drifts", "false"),
        ("/learned/0/process/suspects/0/run", "40"),
        ("/learned/0/process/suspects/0/run", "0"),
        ("/learned/1/process/unseen", "[40]"),
        ("/learned/1/process/unseen", "[2,1]"),
        ("/learned/1/process/unseen", &every_run),
        ("/learned/2/process/ceiling/top", "50"),
        ("/learned/2/process/ceiling/floor", "100"),
        ("/learned/3/process/upper/part/unseen", "[40]"),
        ("/learned/3/process/upper/part/axes/0/factor", "4"),
        ("/learned/3/process/upper/gate/draws", "[]"),
        ("/learned/4/outcome", "[]"),
        ("/learned/4", r#"{"shares":[1]}"#),
        ("/learned/4", r#"{"shares":[2,-1]}"#),
        ("/learned/0", r#"{"shares":[0.5,0.5]}"#),
        ("/failure/outcome", "[]"),
        ("/failure/outcome/0/grouping", "1"),
        ("/failure/outcome/0/drifts", "true"),
        ("/correlations", "[[1]]"),
        ("/correlations/4", "[]"),
        ("/correlations/0/0", "2"),
        ("/correlations/0/4", "0.1"),
    ];
    assert_each_is_refused(&edits, "shape");
}

#[test]
fn huge_numbers_and_those_that_are_not_finite_are_refused() {
    let places = [
        "/data/responses/2/whole",
        "/data/groupings/0/codes/0",
        "/data/order/times/0",
        "/findings/0/scatter/between",
        "/findings/0/scatter/within",
        "/findings/0/drift/first",
        "/findings/0/drift/last",
        "/findings/0/drift/swing",
        "/learned/0/process/suspects/0/expected",
        "/learned/3/process/upper/part/draws/0/amplitude",
        "/learned/3/process/upper/gate/draws/0/noise",
        "/learned/4/outcome/0/draws/0/amplitude",
        "/failure/outcome/0/draws/0/amplitude",
        "/correlations/0/1",
    ];
    assert_each_is_refused(&places.map(|place| (place, "-1e200")), "no fit gives");
    // These are as large as the user's bounds.
    let ends = [
        "/learned/2/process/ceiling/floor",
        "/learned/2/process/ceiling/top",
        "/learned/2/process/bounds/upper",
    ];
    for text in ["1e999", "NaN", "\"inf\""] {
        let edits = places.iter().chain(&ends).map(|&place| (place, text));
        assert_each_is_refused(&edits.collect_vec(), "");
    }
}

/// Each place in the parts that format 2 added, with what damage could leave there.
fn damages(place: &str, value: &Value, found: &mut Vec<(String, String)>) {
    const OF_FORMAT_1: [&str; 7] = [
        "settings",
        "source",
        "factors",
        "recipes",
        "validation",
        "effects",
        "draws",
    ];
    let mut texts = Vec::new();
    match value {
        Value::Object(fields) => {
            for (name, field) in fields {
                if !OF_FORMAT_1.contains(&name.as_str()) {
                    damages(&format!("{place}/{name}"), field, found);
                }
            }
            texts.push(Value::Null);
        }
        Value::Array(items) => {
            let is_by_response = ["/data/responses", "/findings", "/learned"].contains(&place);
            let count = if is_by_response { items.len() } else { 1 };
            for (at, item) in items.iter().enumerate().take(count) {
                damages(&format!("{place}/{at}"), item, found);
            }
            let twice = [&items[..], items].concat();
            texts.extend([json!([]), json!([0]), json!(items.get(1..)), json!(twice)]);
        }
        Value::Bool(flag) => texts.push(json!(!flag)),
        Value::String(_) => {}
        Value::Number(number) if number.is_u64() => texts.extend([0, u64::MAX].map(Value::from)),
        _ => texts.extend([0.0, -1e140, 1e308].map(Value::from)),
    }
    found.extend(
        texts
            .iter()
            .map(|text| (place.to_owned(), text.to_string())),
    );
}

fn put_to_use(model: &Model) -> Result<()> {
    _ = (model.summary(), model.to_json());
    let recipes = Recipes::new(2, [[550.0, 5.0]]);
    let predictions = model.predict_recipes(recipes.clone(), 0.9, &Silent)?;
    _ = (json!(predictions), predictions.to_frame());
    let forecast = model.forecast(0..model.findings().len())?;
    forecast.chances(&[at_least(0, 50.0), at_least(1, 1.975)], &recipes)?;
    forecast.sample(&recipes, 1).map(drop)
}

#[test]
fn no_damage_to_one_field_causes_a_panic() {
    let file = small_file();
    put_to_use(&open(file.to_string().as_bytes()).unwrap()).unwrap();
    let mut edits = Vec::new();
    damages("", &file, &mut edits);
    let is_plain = |(place, text): &&(String, String)| {
        let trial = || put_to_use(&open_with(&file, place, text)?);
        matches!(
            catch_unwind(AssertUnwindSafe(trial)),
            Ok(Ok(()) | Err(Error::Input(_)))
        )
    };
    let wrong: Vec<_> = edits.par_iter().filter(|edit| !is_plain(edit)).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}
