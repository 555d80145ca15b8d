//! The session as the page needs it.

use super::session::{Outcome, Work};
use super::wording::{Fields, failure};
use crate::flags::Flag;
use crate::wording::{reword, sentences};
use filmfit::dataset::{Dataset, Side};
use filmfit::examples::{self, Example};
use filmfit::spec::{Declared, Task};
use filmfit::table::{Column, ColumnInspection};
use filmfit::validate::Verdict;
use filmfit::{Model, ReadOptions, Result, Spec, Table};
use filmfit_report::text::{Fitted, discoveries, inspection, verdict};
use itertools::Itertools;
use serde_json::{Value, json};

/// The most of a table that is sent to be shown.
const SHOWN_ROWS: usize = 300;
const SHOWN_COLUMNS: usize = 200;

pub fn table(table: &Table, options: &ReadOptions) -> Result<Value> {
    let mut read = table.inspect(&[])?;
    reword(&mut read, &Fields);
    let rows = table.rows.len().min(SHOWN_ROWS);
    let column = |(seen, column): (&ColumnInspection, &Column)| {
        json!({
            "name": table.unique_name(column),
            "unit": seen.unit,
            "kind": seen.kind,
            "odd": seen.odd_cells,
            "cells": (0..rows).map(|run| column.text(run)).collect_vec(),
        })
    };
    let columns = read.columns.iter().zip(&table.columns);
    let mut notes = sentences(
        &[table.skipped_notes(), inspection::faults(&read)].concat(),
        &Fields,
    );
    if rows < table.rows.len() || table.columns.len() > SHOWN_COLUMNS {
        notes.push(format!(
            "At most {SHOWN_ROWS} runs and {SHOWN_COLUMNS} columns are shown."
        ));
    }
    Ok(json!({
        "name": table.source.name,
        "sheet": read.sheet,
        "sheets": read.sheets,
        "options": fields(options),
        "layout": inspection::layout(&read),
        "key": format!("{:?}", (&table.source, table.header_row)),
        "rows": table.rows[..rows],
        "columns": columns.take(SHOWN_COLUMNS).map(column).collect_vec(),
        "notes": notes,
    }))
}

/// What the fields for reading should show.
fn fields(options: &ReadOptions) -> Value {
    let spec = Spec {
        reading: options.clone(),
        ..Spec::default()
    };
    let field = |(option, values): (&Declared, Vec<String>)| {
        let flag = Flag::of(option.key);
        (
            option.key,
            values
                .iter()
                .filter_map(|value| flag.typed(value))
                .join("; "),
        )
    };
    spec.given(Task::Inspect).into_iter().map(field).collect()
}

pub fn model(model: &Model, id: u64) -> Value {
    let data = model.data();
    let runs = data.rows.len();
    let shown = (0..runs).step_by(runs.div_ceil(SHOWN_ROWS)).collect_vec();
    let starts = data.typical_recipe().into_iter().enumerate();
    let has_failed = |&run: &usize| (!data.is_pending(run)).then(|| data.failed.contains(&run));
    let failed = model
        .knows_failures()
        .then(|| shown.iter().map(has_failed).collect_vec());
    json!({
        "id": id,
        "kind": model.settings().model,
        "source": data.source.title() + if data.source.synthetic { " (synthetic)" } else { "" },
        "factors": starts.map(|(at, start)| factor(data, at, start, &shown)).collect_vec(),
        "responses": Fitted::all(model).map(|fitted| response(fitted, &shown)).collect_vec(),
        "failed": failed,
    })
}

fn factor(data: &Dataset, at: usize, start: f64, shown: &[usize]) -> Value {
    let factor = &data.factors[at];
    let (low, high) = data.range(at);
    json!({
        "name": factor.quantity.name,
        "label": factor.quantity.label(),
        "levels": factor.levels,
        "range": [low, high],
        "start": if start.is_nan() { low } else { start },
        "runs": shown.iter().map(|&run| data.recipes.get(run)[at]).collect_vec(),
    })
}

fn response(fitted: Fitted, shown: &[usize]) -> Value {
    let Fitted {
        model,
        response,
        findings,
        ..
    } = fitted;
    let verdict = findings.validation.as_ref().map(|all| all.verdict);
    let mark = |&run: &usize| {
        let mut suspects = findings.discoveries.suspects.iter();
        match response.observation(run).side() {
            _ if suspects.any(|suspect| suspect.row == model.data().rows[run]) => Some("suspect"),
            Side::Below => Some("below"),
            Side::Above => Some("above"),
            Side::Exact => None,
        }
    };
    json!({
        "name": response.quantity.name,
        "label": response.quantity.label(),
        "levels": response.levels,
        "range": model.trusted_range(fitted.at),
        "runs": shown.iter().map(|&run| response.value(run)).collect_vec(),
        "marks": shown.iter().map(mark).collect_vec(),
        "verdict": verdict.map_or("Not validated", verdict::name),
        "usable": verdict == Some(Verdict::Usable),
        "findings": sentences(&discoveries::of_response(fitted), &Fields),
    })
}

pub fn job(work: &Work) -> Value {
    let job = work.job.as_ref();
    json!({
        "revision": work.revision,
        "job": job.map(|job| job.name),
        "estimate": job.and_then(|job| job.pace.estimate()),
    })
}

fn outcome(outcome: &Outcome) -> Value {
    json!({
        "command": outcome.command,
        "summary": outcome.summary,
        "recipes": outcome.recipes,
        "revision": outcome.revision,
    })
}

pub fn state(work: &Work) -> Value {
    let example = |example: &Example| json!({ "file": example.file, "about": example.about });
    let results = work
        .results
        .iter()
        .map(|(&name, result)| (name, outcome(result)));
    json!({
        "status": job(work),
        "failure": work.failure.as_ref().map(failure),
        "version": filmfit::VERSION,
        "limit": filmfit::limits::FILE_BYTES,
        "examples": examples::ALL.iter().map(example).collect_vec(),
        "file": work.file.as_ref().map(|(name, _)| name),
        "table": work.table.as_ref().map(|loaded| &loaded.view),
        "model": work.model.as_ref().map(|fitted| &fitted.view),
        "results": results.collect::<Value>(),
    })
}
