//! Python's words for remedies.

use filmfit::Spec;
use filmfit::message::{Remedy, Wording};
use filmfit::spec::{Form, Task};

/// `bounds="yield=0..100"`, or `reading={"treat": "n.d.=0"}`.
pub struct Keywords;

impl Wording for Keywords {
    fn remedy(&self, remedy: &Remedy) -> String {
        let keyword = match remedy.option {
            "factors" => "x",
            "responses" => "y",
            key => key,
        };
        let value = remedy.shown().map(|value| literal(remedy.option, value));
        if is_for_reading(keyword) {
            let value = value.as_deref().unwrap_or("…");
            format!("reading={{\"{keyword}\": {value}}}")
        } else {
            format!("{keyword}={}", value.unwrap_or_default())
        }
    }

    fn task(&self, task: Task) -> String {
        match task {
            Task::Inspect => "filmfit.read_table".to_owned(),
            Task::Predict | Task::Recipe => format!("Model.{}", task.name()),
            Task::Study | Task::Fit | Task::Suggest => format!("filmfit.{}", task.name()),
        }
    }
}

/// Python takes these options in one dict.
fn is_for_reading(key: &str) -> bool {
    key != "categorical" && Task::Inspect.options().any(|option| option.key == key)
}

fn literal(key: &str, value: &str) -> String {
    match Spec::declared(key).map(|option| option.form) {
        Some(Form::Switch) if value == "true" => "True".to_owned(),
        Some(Form::Switch) => "False".to_owned(),
        Some(Form::Whole | Form::Number) => value.to_owned(),
        // A JSON string is a Python string too.
        _ => serde_json::json!(value).to_string(),
    }
}
