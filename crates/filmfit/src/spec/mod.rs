//! What the user asked for, as typed values.
//!
//! Each option of a task is declared once, as a field of one section of the [`Spec`]. The command line's
//! flags, Python's keywords, the page's requests and the command that repeats them are all made
//! from those declarations.

mod amount;
mod columns;
mod declare;
mod fitting;
mod goal;
mod json;
mod reading;
mod recipes;
mod rows;
mod study;
pub(crate) mod syntax;
mod value;

pub use amount::Amount;
pub use columns::{MeasurementError, ResponseBounds, Selection};
pub use declare::Declared;
pub use fitting::{FitSettings, Kind};
pub use goal::{Goal, Want};
pub use reading::{ReadOptions, Treatment};
pub use recipes::{Constraint, FactorRange, RecipeSettings};
pub use rows::RowSet;
pub use study::{HoldOut, SearchSettings, StudySettings, WidthRule};
pub use syntax::Relation;
pub use value::Form;

use crate::Result;
use crate::error::{input, of_option};
use crate::numbers::listing;
use declare::Section;
use itertools::Itertools;

/// Something that filmfit can be asked to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    /// Show how a table is read.
    Inspect,
    /// Run the paper's procedure.
    Study,
    /// Fit a model.
    Fit,
    /// Predict with a model.
    Predict,
    /// Find recipes with a model.
    Recipe,
    /// Choose the next runs.
    Suggest,
}

impl Task {
    /// All of them, in the order of their declaration.
    pub const ALL: [Self; 6] = [
        Self::Inspect,
        Self::Study,
        Self::Fit,
        Self::Predict,
        Self::Recipe,
        Self::Suggest,
    ];

    /// Its name in every front end.
    pub fn name(self) -> &'static str {
        match self {
            Self::Inspect => "inspect",
            Self::Study => "study",
            Self::Fit => "fit",
            Self::Predict => "predict",
            Self::Recipe => "recipe",
            Self::Suggest => "suggest",
        }
    }

    /// The options that it takes.
    pub fn options(self) -> impl Iterator<Item = &'static Declared> {
        Spec::declarations().filter(move |option| option.tasks.contains(&self))
    }

    fn option(self, key: &str) -> Result<&'static Declared> {
        let found = self.options().find(|option| option.key == key);
        found.ok_or_else(|| {
            let keys = self.options().map(|option| option.key).join(", ");
            let takers = Self::ALL
                .into_iter()
                .filter(|task| task.options().any(|option| option.key == key))
                .map(Self::name)
                .collect_vec();
            let name = self.name();
            if takers.is_empty() {
                input!(Option, "{name} has no option \"{key}\"; it has {keys}")
            } else {
                let takers = listing(takers);
                input!(Option, "\"{key}\" is an option of {takers}, not of {name}")
            }
        })
    }
}

/// Every option of every task. A task reads the sections that it needs.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Spec {
    /// Which columns play which part.
    pub columns: Selection,
    /// The model.
    pub fit: FitSettings,
    /// The paper's procedure.
    pub study: StudySettings,
    /// The recipes or runs that are wanted.
    pub recipes: RecipeSettings,
    /// How the table is read.
    pub reading: ReadOptions,
}

impl Spec {
    fn sections(&self) -> [&dyn Section; 6] {
        [
            &self.columns,
            &self.fit,
            &self.study,
            &self.study.search,
            &self.recipes,
            &self.reading,
        ]
    }

    fn change_sections(
        &mut self,
        mut change: impl FnMut(&mut dyn Section) -> Result<()>,
    ) -> Result<()> {
        change(&mut self.columns)?;
        change(&mut self.fit)?;
        change(&mut self.study)?;
        change(&mut self.study.search)?;
        change(&mut self.recipes)?;
        change(&mut self.reading)
    }

    fn declarations() -> impl Iterator<Item = &'static Declared> {
        let options = Self::default().sections().map(Section::options);
        options.into_iter().flatten()
    }

    /// The option with this key, if any task has one.
    pub fn declared(key: &str) -> Option<&'static Declared> {
        Self::declarations().find(|option| option.key == key)
    }

    /// Sets one option of a task from text: one word for each item of a list.
    /// An option that the task does not take is refused.
    pub fn set(&mut self, task: Task, key: &str, words: &[String]) -> Result<()> {
        let key = task.option(key)?.key;
        let set = |section: &mut dyn Section| {
            if section.has(task, key) {
                section.set(key, words)?;
            }
            Ok(())
        };
        self.change_sections(set).map_err(of_option(key))
    }

    /// One option's value, as [`Self::set`] takes it.
    pub fn words(&self, task: Task, key: &str) -> Vec<String> {
        let mut sections = self.sections().into_iter();
        let section = sections.find(|section| section.has(task, key));
        section.map_or_else(Vec::new, |section| section.words(key))
    }

    /// The task's options that differ from their defaults, with their values.
    pub fn given(&self, task: Task) -> Vec<(&'static Declared, Vec<String>)> {
        let defaults = Self::default();
        task.options()
            .map(|option| (option, self.words(task, option.key)))
            .filter(|(option, words)| *words != defaults.words(task, option.key))
            .collect()
    }

    /// The responses that are named: in the goals, and then on their own.
    pub fn response_names(&self) -> Vec<String> {
        let of_goals = self.recipes.goals.iter().map(Goal::response);
        let others = self.columns.responses.iter().map(String::as_str);
        of_goals.chain(others).map(str::to_owned).collect()
    }
}
