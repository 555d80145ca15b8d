//! What the user can change, and how a front end says so.

use crate::spec::Task;

/// A change of one option.
#[derive(Clone, Debug, PartialEq)]
pub struct Remedy {
    /// The option's key in a [`Spec`](crate::Spec), or the name of another argument, such as `at`.
    pub option: &'static str,
    /// What to set it to.
    pub advice: Advice,
}

/// What is known of the value that would help.
#[derive(Clone, Debug, PartialEq)]
pub enum Advice {
    /// Only the user knows it.
    Open,
    /// It looks like this.
    Example(String),
    /// This one can be applied as it is.
    Value(String),
}

impl Remedy {
    fn new(option: &'static str, advice: Advice) -> Self {
        Self { option, advice }
    }

    /// Change this option.
    pub fn change(option: &'static str) -> Self {
        Self::new(option, Advice::Open)
    }

    /// Give it a value of this form.
    pub fn like(option: &'static str, example: impl ToString) -> Self {
        Self::new(option, Advice::Example(example.to_string()))
    }

    /// Give it this value.
    pub fn set(option: &'static str, value: impl ToString) -> Self {
        Self::new(option, Advice::Value(value.to_string()))
    }

    /// The value or the example.
    pub fn shown(&self) -> Option<&str> {
        match &self.advice {
            Advice::Open => None,
            Advice::Example(text) | Advice::Value(text) => Some(text),
        }
    }
}

/// A front end's names for options and tasks.
pub trait Wording {
    /// An option, with its value if the remedy shows one.
    fn remedy(&self, remedy: &Remedy) -> String;
    /// A task, as the user would start it.
    fn task(&self, task: Task) -> String;
}

/// Words that suit every front end, for reports and model files: `[bounds: yield=0..100]`.
#[derive(Clone, Copy, Debug)]
pub struct Neutral;

impl Wording for Neutral {
    fn remedy(&self, remedy: &Remedy) -> String {
        match remedy.shown() {
            Some(value) => format!("[{}: {value}]", remedy.option),
            None => format!("[{}]", remedy.option),
        }
    }

    fn task(&self, task: Task) -> String {
        format!("filmfit's “{}”", task.name())
    }
}
