//! Files of format 1: their migration, and those whose parts do not belong together.

mod common;

use common::*;
use filmfit::{FitSettings, Kind, Model, Result};
use serde_json::{Value, json};

/// Opens a file that has a control, a failed run and two responses, with one field replaced.
fn open_with(place: &str, value: Value) -> Result<Model> {
    let mut file: Value = serde_json::from_str(include_str!("files/format-1/linear.json")).unwrap();
    *file.pointer_mut(place).expect(place) = value;
    Model::from_json("m.json", file.to_string().as_bytes())
}

#[test]
fn each_mismatch_is_named() {
    let edits = [
        ("/data/factors", json!([]), "no factors"),
        ("/data/recipes/width", json!(0), "its recipes"),
        ("/data/recipes/values", json!([0, 1]), "its recipes"),
        ("/data/recipes/values/0", json!(3), "its recipes"),
        ("/data/recipes/values/0", json!(0.5), "its recipes"),
        ("/data/failed/0", json!(10), "its recipes"),
        ("/data/responses", json!([]), "one value for each run"),
        (
            "/data/responses/0/values",
            json!([1]),
            "one value for each run",
        ),
        (
            "/data/responses/0/errors",
            json!([]),
            "one value for each run",
        ),
        ("/data/controls/0/category", json!(1), "controls or groups"),
        ("/data/controls/0/level", json!(3), "controls or groups"),
        ("/data/controls/0/factor", json!(2), "controls or groups"),
        ("/data/groups", json!([1]), "controls or groups"),
        ("/findings", json!([]), "shape"),
        ("/findings/0/recipes", json!(11), "shape"),
        ("/findings/0/validation/models/0/rmse", json!(-1), "shape"),
        ("/learned", json!([]), "shape"),
    ];
    for (place, value, cause) in edits {
        assert_refused(open_with(place, value), &["damaged model file", cause]);
    }
}

#[test]
fn settings_that_a_file_lacks_are_the_defaults() {
    let model = open_with("/settings", json!({ "model": "linear" })).unwrap();
    let expected = FitSettings {
        model: Kind::Linear,
        ..FitSettings::default()
    };
    assert_eq!(*model.settings(), expected);
}

/// The places at which `new` lacks a value of `old`, or has another.
fn losses(place: &str, old: &Value, new: &Value) -> Vec<String> {
    match old {
        Value::Object(fields) => fields
            .iter()
            .flat_map(|(name, field)| losses(&format!("{place}/{name}"), field, &new[name]))
            .collect(),
        Value::Array(items) if new.as_array().map(Vec::len) == Some(items.len()) => items
            .iter()
            .enumerate()
            .flat_map(|(at, item)| losses(&format!("{place}/{at}"), item, &new[at]))
            .collect(),
        _ if old == new => Vec::new(),
        _ => vec![place.to_owned()],
    }
}

#[test]
fn saving_again_keeps_every_value_and_prediction() {
    for kind in Kind::ALL {
        let bytes = std::fs::read(format!("tests/files/format-1/{kind}.json")).unwrap();
        let model = Model::from_json("old.json", &bytes).unwrap();
        let saved = model.to_json();
        let [old, new] = [&bytes, &saved].map(|bytes| serde_json::from_slice(bytes).unwrap());
        assert_eq!(
            losses("", &old, &new),
            ["/format_version", "/data/groups"],
            "{kind}"
        );

        let again = Model::from_json("new.json", &saved).unwrap();
        let points = ["atm=O2,T=550", "atm=N2,T=1200", "atm=as-dep"];
        assert_eq!(numbers(&at(&again, &points)), numbers(&at(&model, &points)));
        // The file has a failed run, which its model never learned from.
        assert!(!again.knows_failures());
    }
}

#[test]
fn groups_become_a_stated_grouping() {
    let codes = json!([null, 0.0, 0.0, 1.0, 1.0, 2.0, 2.0, 3.0, 3.0, 3.0]);
    let model = open_with("/data/groups", codes.clone()).unwrap();
    let grouping = model.data().circumstances.stated_grouping().unwrap();
    assert_eq!(json!(grouping.codes), codes);
}
