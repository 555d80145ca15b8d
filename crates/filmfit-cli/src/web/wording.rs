//! The page's words for remedies, and errors as it receives them.

use crate::flags::Flag;
use crate::wording::Flags;
use filmfit::Error;
use filmfit::message::{Advice, Remedy, Wording};
use filmfit::spec::Task;
use serde_json::{Value, json};

/// The options that have a field on the page, and its label there.
const LABELS: [(&str, &str); 19] = [
    ("sheet", "Sheet"),
    ("cells", "Cells"),
    ("encoding", "Encoding"),
    ("delimiter", "Delimiter"),
    ("decimal_comma", "Decimal mark"),
    ("treat", "Odd cells mean"),
    ("exclude", "Exclude rows"),
    ("include", "Include rows"),
    ("responses", "response"),
    ("categorical", "as labels"),
    ("model", "Model"),
    ("group", "Group by"),
    ("order", "Order by"),
    ("bounds", "Bounds"),
    ("goals", "Goals"),
    ("ranges", "Limits on the factors"),
    ("require", "Sums to keep"),
    ("same", "One batch shares"),
    ("count", "Runs"),
];

/// `“Odd cells mean: n.d.=0”`.
pub struct Fields;

impl Wording for Fields {
    fn remedy(&self, remedy: &Remedy) -> String {
        let Some((_, label)) = LABELS.iter().find(|(key, _)| *key == remedy.option) else {
            return format!("the command line's {}", Flags.remedy(remedy));
        };
        match remedy
            .shown()
            .and_then(|value| Flag::of(remedy.option).typed(value))
        {
            Some(value) => format!("“{label}: {value}”"),
            None => format!("“{label}”"),
        }
    }

    fn task(&self, task: Task) -> String {
        let button = match task {
            Task::Inspect => "Table",
            Task::Study => "Run the paper's study",
            Task::Fit => "Fit",
            Task::Predict => "Profiler",
            Task::Recipe => "Find recipes",
            Task::Suggest => "Suggest next runs",
        };
        format!("“{button}”")
    }
}

/// An error's words, its kind, and for a fault in the input its place and the remedies that can be applied as they are.
pub fn failure(error: &Error) -> Value {
    let words = error.worded(&Fields);
    let message = match error {
        Error::Input(message) => message,
        Error::System(_) => return json!({ "error": words, "kind": "system" }),
        Error::Cancelled => return json!({ "error": words, "kind": "cancelled" }),
    };
    let ready = |remedy: &Remedy| {
        let Advice::Value(value) = &remedy.advice else {
            return None;
        };
        let typed = Flag::of(remedy.option).typed(value);
        Some(json!({ "option": remedy.option, "value": typed, "words": Fields.remedy(remedy) }))
    };
    json!({
        "error": words,
        "kind": message.topic(),
        "place": message.place(),
        "remedies": message.remedies().filter_map(ready).collect::<Value>(),
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_label_is_an_option_and_is_on_the_page() {
        let page = concat!(
            include_str!("../../page/index.html"),
            include_str!("../../page/table.js")
        );
        for (key, label) in super::LABELS {
            assert!(filmfit::Spec::declared(key).is_some(), "{key}");
            assert!(page.contains(label), "{label}");
        }
    }
}
