//! Opening the tables that a command names.

use crate::shell::escaped;
use filmfit::message::{Message, Remedy, Topic};
use filmfit::spec::Task;
use filmfit::{Error, Model, ReadOptions, Result, Selection, Spec, Table};
use itertools::Itertools;
use std::path::Path;

/// `wanted` are the columns that pick a workbook's sheet.
pub fn open(path: &Path, reading: &ReadOptions, wanted: Vec<String>) -> Result<Table> {
    let options = ReadOptions {
        wanted,
        ..reading.clone()
    };
    Table::open(path, &options)
}

/// A table of recipes for a model.
pub fn open_recipes(path: &Path, spec: &Spec, model: &Model) -> Result<Table> {
    let factors = model.data().factors.iter();
    let names = factors.map(|factor| factor.quantity.bare().to_owned());
    open(path, &spec.reading, names.collect())
}

/// A table of runs. Without factors and responses, the error lists the columns and a command to try.
pub fn open_runs(task: Task, path: &Path, spec: &Spec, typed: &str) -> Result<Table> {
    let named = Selection {
        responses: spec.response_names(),
        ..spec.columns.clone()
    };
    let wanted = [&named.factors[..], &named.responses].concat();
    let table = open(path, &spec.reading, wanted)?;
    // `suggest` has a message of its own, which offers a goal.
    let lacks_responses = named.responses.is_empty() && task != Task::Suggest;
    if named.factors.is_empty() || lacks_responses {
        return Err(ask_for_columns(&table, &named, typed));
    }
    Ok(table)
}

fn ask_for_columns(table: &Table, named: &Selection, typed: &str) -> Error {
    let guess = named.complete(table);
    let factors = guess.factors.iter().flat_map(|name| ["-x", name]);
    let responses = guess.responses.iter().flat_map(|name| ["-y", name]);
    let flags = factors.chain(responses).map(escaped).join(" ");
    let columns = (table.columns.iter())
        .map(|column| format!("  {} ({})", table.unique_name(column), column.kind.name()))
        .join("\n");
    Message::new(Topic::Option, "name the factors (what you set) with ")
        .remedy(Remedy::change("factors"))
        .then(" and the responses (what you measured) with ")
        .remedy(Remedy::change("responses"))
        .then(format!(
            ". The columns of {} are:\n{columns}\n",
            table.source.title()
        ))
        .then("Here is a guess; check that it takes no measured property for a factor:\n")
        .then(format!("  {typed} {flags}"))
        .into()
}
