//! The small pieces that typed values are made of.

use crate::error::message;
use crate::{Error, Message};
use std::fmt;

/// A finite number, whose minus may be the typographic one.
pub(crate) fn number(text: &str) -> Option<f64> {
    let value: f64 = text.trim().replace('−', "-").parse().ok()?;
    value.is_finite().then_some(value)
}

/// How two sides compare.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    /// `>=`
    AtLeast,
    /// `<=`
    AtMost,
    /// `=`
    Equal,
}

impl fmt::Display for Relation {
    fn fmt(&self, to: &mut fmt::Formatter) -> fmt::Result {
        to.write_str(match self {
            Self::AtLeast => ">=",
            Self::AtMost => "<=",
            Self::Equal => "=",
        })
    }
}

/// Longer signs stand before the shorter ones that they start with.
const SIGNS: [(&str, Relation); 10] = [
    (">=", Relation::AtLeast),
    ("=>", Relation::AtLeast),
    ("<=", Relation::AtMost),
    ("=<", Relation::AtMost),
    ("==", Relation::Equal),
    ("≥", Relation::AtLeast),
    ("≤", Relation::AtMost),
    (">", Relation::AtLeast),
    ("<", Relation::AtMost),
    ("=", Relation::Equal),
];

/// A text, divided at one sign.
#[derive(Clone, Copy)]
pub(crate) struct Comparison<'a> {
    pub left: &'a str,
    pub relation: Relation,
    pub right: &'a str,
}

/// The text divided at each of its signs in turn, from left to right.
pub(crate) fn comparisons(text: &str) -> impl Iterator<Item = Comparison<'_>> {
    let mut read_to = 0;
    text.char_indices().filter_map(move |(at, _)| {
        let is_here = |(sign, _): &&(&str, Relation)| at >= read_to && text[at..].starts_with(sign);
        let &(sign, relation) = SIGNS.iter().find(is_here)?;
        read_to = at + sign.len();
        Some(Comparison {
            left: &text[..at],
            relation,
            right: &text[read_to..],
        })
    })
}

/// The `fault`, over the `text` with its slice `part` underlined, and the start of a correct form.
pub(crate) fn underlined(fault: Message, text: &str, part: &str) -> Message {
    let part = part.trim();
    let start = part.as_ptr().addr().saturating_sub(text.as_ptr().addr());
    let indent = " ".repeat(text.get(..start).unwrap_or(text).chars().count());
    let line = "^".repeat(part.chars().count().max(1));
    fault.then(format!("\n  {text}\n  {indent}{line}\nA correct one: "))
}

/// An error for a text that is not `NAME=VALUE`.
pub(crate) fn no_assignment(text: &str, example: crate::message::Remedy) -> Error {
    let fault = message!(Option, "\"{text}\" should look like ");
    fault.remedy(example).into()
}

/// Adds advice to the error for an unknown name, if the name looks like several values run together.
pub(crate) fn with_hint_for_several(error: Error, name: &str) -> Error {
    match comparisons(name).next() {
        Some(_) => {
            error.amended(|message| message.then(". If these are several, give each on its own"))
        }
        None => error,
    }
}
