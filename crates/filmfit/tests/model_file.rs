//! Files of format 1 whose parts do not belong together.

mod common;

use common::*;
use filmfit::{FitSettings, Model, Result};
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
        model: filmfit::Kind::Linear,
        ..FitSettings::default()
    };
    assert_eq!(*model.settings(), expected);
}
