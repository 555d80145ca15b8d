//! A spec as a JSON object with one key for each option.

use super::{Declared, Form, Spec, Task};
use crate::error::input;
use crate::{Message, Result};
use serde_json::Value;

impl Spec {
    /// Reads a task's options. A key that the task does not take is refused, and null means the default.
    pub fn from_json(task: Task, json: &Value) -> Result<Self> {
        let Value::Object(fields) = json else {
            return Err(input!(Option, "the options should be a JSON object"));
        };
        let mut spec = Self::default();
        for (key, value) in fields {
            let option = task.option(key)?;
            let words = match value {
                Value::Null => continue,
                Value::Array(items) => items.iter().map(|item| word(option, item)).collect(),
                one => word(option, one).map(|word| vec![word]),
            };
            spec.set(task, key, &words?)?;
        }
        Ok(spec)
    }

    /// The task's options that differ from their defaults, as [`Self::from_json`] reads them.
    pub fn to_json(&self, task: Task) -> Value {
        let field = |(option, words): (&Declared, Vec<String>)| {
            let mut values = words.into_iter().map(|word| value(option, word));
            let value = if option.is_list {
                values.collect()
            } else {
                values.next().unwrap_or_default()
            };
            (option.key, value)
        };
        self.given(task).into_iter().map(field).collect()
    }
}

fn word(option: &Declared, value: &Value) -> Result<String> {
    match value {
        Value::String(text) => Ok(text.clone()),
        Value::Bool(_) | Value::Number(_) => Ok(value.to_string()),
        _ => Err(Message::about(option.key, format!("cannot be {value}")).into()),
    }
}

fn value(option: &Declared, word: String) -> Value {
    match option.form {
        Form::Switch | Form::Whole | Form::Number => word.parse().unwrap_or(Value::String(word)),
        _ => Value::String(word),
    }
}
