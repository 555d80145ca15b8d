//! The session as the page needs it.

use super::session::{Outcome, Work};
use filmfit::validate::Verdict;
use filmfit::{Model, ReadOptions, Result, Table};
use filmfit_report::text::{fit, inspection};
use itertools::Itertools;
use serde_json::{Value, json};

/// The most of a table that is sent to be shown.
const SHOWN_ROWS: usize = 300;
const SHOWN_COLUMNS: usize = 200;

pub fn table(table: &Table, options: &ReadOptions) -> Result<Value> {
    let (read, rows) = (table.inspect(&[])?, table.rows.len().min(SHOWN_ROWS));
    let column = |(seen, column): (&filmfit::table::ColumnInspection, _)| {
        let cells = (0..rows)
            .map(|run| filmfit::table::Column::text(column, run))
            .collect_vec();
        json!({ "name": table.unique_name(column), "unit": seen.unit, "kind": seen.kind, "odd": seen.odd_cells, "cells": cells })
    };
    let more = (rows < table.rows.len() || table.columns.len() > SHOWN_COLUMNS)
        .then(|| format!("At most {SHOWN_ROWS} runs and {SHOWN_COLUMNS} columns are shown."));
    Ok(json!({
        "name": table.source.name, "sheet": read.sheet, "sheets": read.sheets, "options": options, "layout": inspection::layout(&read),
        "key": format!("{:?}", (&table.source, table.header_row)), "rows": table.rows[..rows],
        "columns": read.columns.iter().zip(&table.columns).take(SHOWN_COLUMNS).map(column).collect_vec(),
        "notes": table.skipped_notes().into_iter().chain(inspection::faults(&read)).chain(more).collect_vec(),
    }))
}

pub fn model(model: &Model, id: u64) -> Value {
    let data = model.data();
    let shown = (0..data.rows.len()).step_by(data.rows.len().div_ceil(SHOWN_ROWS));
    let factor = |((at, factor), start): ((usize, &filmfit::dataset::Factor), f64)| {
        let (range, runs) = (
            data.range(at),
            shown
                .clone()
                .map(|run| data.recipes.get(run)[at])
                .collect_vec(),
        );
        let start = if start.is_nan() { range.0 } else { start };
        json!({ "name": factor.quantity.name, "label": factor.quantity.label(), "levels": factor.levels, "range": range, "start": start, "runs": runs })
    };
    let response = |(response, findings): (
        &filmfit::dataset::Response,
        &filmfit::fit::Findings,
    )| {
        let (quantity, verdict) = (
            &response.quantity,
            findings
                .validation
                .as_ref()
                .map(|validation| validation.verdict),
        );
        json!({
            "name": quantity.name, "label": quantity.label(), "runs": shown.clone().map(|run| response.value(run)).collect_vec(),
            "verdict": verdict.map_or("Not validated", fit::verdict_name), "usable": verdict == Some(Verdict::Usable),
        })
    };
    json!({
        "id": id, "source": data.source.title() + if data.source.synthetic { " (synthetic)" } else { "" },
        "factors": data.factors.iter().enumerate().zip(data.typical_recipe()).map(factor).collect_vec(),
        "responses": data.responses.iter().zip(model.findings()).map(response).collect_vec(),
    })
}

pub fn job(work: &Work) -> Value {
    let estimate = work.job.as_ref().and_then(|job| job.pace.estimate());
    json!({ "revision": work.revision, "job": work.job.as_ref().map(|job| job.name), "estimate": estimate })
}

pub fn state(work: &Work) -> Value {
    let result = |(name, outcome): (&&str, &Outcome)| {
        let Outcome {
            command,
            summary,
            recipes,
            revision,
            ..
        } = outcome;
        (
            name.to_string(),
            json!({ "command": command, "summary": summary, "recipes": recipes, "revision": revision }),
        )
    };
    let example = |example: &filmfit::examples::Example| json!({ "file": example.file, "about": example.about });
    json!({
        "status": job(work), "failure": work.failure, "version": filmfit::VERSION, "limit": filmfit::limits::FILE_BYTES,
        "examples": filmfit::examples::ALL.iter().map(example).collect_vec(), "file": work.file.as_ref().map(|(name, _)| name),
        "table": work.table.as_ref().map(|loaded| &loaded.view), "model": work.model.as_ref().map(|fitted| &fitted.view),
        "results": Value::from_iter(work.results.iter().map(result)),
    })
}
