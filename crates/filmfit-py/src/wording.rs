//! Python's words for remedies.

use filmfit::Spec;
use filmfit::message::{Remedy, Wording};
use filmfit::spec::{Form, Task};
use serde_json::Value;

/// `bounds="yield=0..100"`, or `reading={"treat": "n.d.=0"}`.
pub struct Keywords;

impl Wording for Keywords {
    fn remedy(&self, remedy: &Remedy) -> String {
        let keyword = keyword(remedy.option);
        let value = remedy
            .shown()
            .map(|text| literal(value(remedy.option, text)));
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

pub fn keyword(key: &str) -> &str {
    match key {
        "factors" => "x",
        "responses" => "y",
        key => key,
    }
}

/// An option's value, with the type that its keyword takes.
pub fn value(key: &str, text: &str) -> Value {
    match Spec::declared(key).map(|option| option.form) {
        Some(Form::Switch | Form::Whole | Form::Number) => {
            text.parse().unwrap_or_else(|_| text.into())
        }
        _ => text.into(),
    }
}

/// JSON's strings and numbers are Python's too.
fn literal(value: Value) -> String {
    match value {
        Value::Bool(true) => "True".to_owned(),
        Value::Bool(false) => "False".to_owned(),
        other => other.to_string(),
    }
}
