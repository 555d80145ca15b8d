//! Errors and notes as data: what they are about, where, and what the user can do.
//!
//! A sentence never spells an option. It holds a [`Remedy`], which each front end words in its
//! own terms: as a flag, a Python keyword or a field of the page.

mod remedy;

pub use remedy::{Advice, Neutral, Remedy, Wording};

use crate::spec::Task;
use serde::{Serialize, Serializer};
use std::fmt;

/// What a message is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Topic {
    /// A file that cannot be read, or must not be written.
    File,
    /// Which rows and columns of a sheet are the table.
    Layout,
    /// What a cell says.
    Cell,
    /// A name that matches nothing, or several things.
    Name,
    /// What a whole column holds, or the part that it was given.
    Column,
    /// The value of an option.
    Option,
    /// A size past one of the [`limits`](crate::limits).
    Size,
    /// The runs: which are used, and whether they suffice.
    Runs,
    /// What a model can and cannot do.
    Model,
    /// The recipes that are allowed, or that were found.
    Recipes,
    /// Not known: a model file keeps only the sentence of a note.
    Unknown,
}

/// Where the matter is, as far as that is known.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Place {
    /// The file's name.
    pub file: Option<String>,
    /// The workbook's sheet.
    pub sheet: Option<String>,
    /// The column's name.
    pub column: Option<String>,
    /// Rows by their numbers in the sheet.
    pub rows: Vec<u32>,
    /// A cell's address, such as `C5`.
    pub cell: Option<String>,
    /// The key of the option whose value is at fault.
    pub option: Option<&'static str>,
}

#[derive(Clone, Debug, PartialEq)]
enum Piece {
    Words(String),
    Remedy(Remedy),
    Task(Task),
}

/// An error or a note. It is displayed and serialised as a sentence in [`Neutral`] words.
#[derive(Clone, Debug, PartialEq)]
pub struct Message {
    topic: Topic,
    place: Box<Place>,
    pieces: Vec<Piece>,
}

impl Message {
    /// A message that starts with these words.
    pub fn new(topic: Topic, words: impl Into<String>) -> Self {
        Self {
            topic,
            place: Box::default(),
            pieces: vec![Piece::Words(words.into())],
        }
    }

    /// A message that starts with the option whose value is at fault.
    pub(crate) fn about(option: &'static str, words: impl fmt::Display) -> Self {
        Self::new(Topic::Option, "")
            .remedy(Remedy::change(option))
            .then(format!(" {words}"))
            .at(|place| place.option = Some(option))
    }

    /// Continues with words.
    pub fn then(mut self, words: impl Into<String>) -> Self {
        self.pieces.push(Piece::Words(words.into()));
        self
    }

    /// Continues with a remedy.
    pub fn remedy(mut self, remedy: Remedy) -> Self {
        self.pieces.push(Piece::Remedy(remedy));
        self
    }

    /// Continues with the name of a task.
    pub fn task(mut self, task: Task) -> Self {
        self.pieces.push(Piece::Task(task));
        self
    }

    /// Continues with the words and remedies of another message.
    pub fn followed_by(mut self, other: Self) -> Self {
        self.pieces.extend(other.pieces);
        self
    }

    /// Puts words in front.
    pub fn after(mut self, words: impl Into<String>) -> Self {
        self.pieces.insert(0, Piece::Words(words.into()));
        self
    }

    /// Says more of where the matter is.
    pub(crate) fn at(mut self, locate: impl FnOnce(&mut Place)) -> Self {
        locate(&mut self.place);
        self
    }

    /// What it is about.
    pub fn topic(&self) -> Topic {
        self.topic
    }

    /// Where the matter is.
    pub fn place(&self) -> &Place {
        &self.place
    }

    /// The options that it proposes to change, in the order of the sentence.
    pub fn remedies(&self) -> impl Iterator<Item = &Remedy> {
        self.pieces.iter().filter_map(|piece| match piece {
            Piece::Remedy(remedy) => Some(remedy),
            _ => None,
        })
    }

    /// The sentence, in a front end's terms.
    pub fn worded(&self, wording: &dyn Wording) -> String {
        let word = |piece: &Piece| match piece {
            Piece::Words(words) => words.clone(),
            Piece::Remedy(remedy) => wording.remedy(remedy),
            Piece::Task(task) => wording.task(*task),
        };
        self.pieces.iter().map(word).collect()
    }
}

impl fmt::Display for Message {
    fn fmt(&self, to: &mut fmt::Formatter) -> fmt::Result {
        to.write_str(&self.worded(&Neutral))
    }
}

impl Serialize for Message {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(self)
    }
}
