//! Predictions as a table.

use super::{Block, Listing, UNDEFINED, outcome, rounded, score, size};
use filmfit::fit::{Check, Predicted, Predictions};
use filmfit::message::{Message, Remedy, Topic};
use filmfit::numbers::{counted, percent, plain};
use itertools::Itertools;

/// The most recipes that `predict` prints.
const MOST_ROWS: usize = 200;

/// The first `most` recipes, each response with its interval or its chances, and the chance of failing.
pub fn table(predictions: &Predictions, most: usize) -> Listing {
    let factors = &predictions.factors;
    let mut header = factors
        .iter()
        .map(|factor| factor.quantity.label())
        .collect_vec();
    for response in &predictions.responses {
        if response.measured.is_some() {
            header.push(response.quantity.qualified("measured"));
        }
        header.push(response.quantity.label());
    }
    if predictions.failure.is_some() {
        header.push("Chance of\nfailing".to_owned());
    }
    let cells = |(row, recipe): (usize, &[f64])| {
        let settings = factors.iter().zip(recipe);
        let mut cells = settings
            .map(|(factor, &value)| factor.show(value))
            .collect_vec();
        for response in &predictions.responses {
            cells.extend(measured_cell(response, row));
            cells.push(predicted_cell(response, row));
        }
        cells.extend(failure_cell(predictions, row));
        cells
    };
    let rows = predictions.recipes.iter().enumerate().take(most).map(cells);
    Listing::new(header, rows)
}

/// `None` where the table has no such column.
fn measured_cell(response: &Predicted, row: usize) -> Option<String> {
    let measured = response.measured.as_ref()?[row];
    Some(match &response.labels {
        _ if measured.is_nan() => String::new(),
        Some(labels) => labels.levels[measured as usize].clone(),
        None => plain(measured),
    })
}

/// `None` if no run has ever failed.
fn failure_cell(predictions: &Predictions, row: usize) -> Option<String> {
    let chance = predictions.failure.as_ref()?[row];
    Some(if chance.is_nan() {
        UNDEFINED.to_owned()
    } else {
        percent(chance)
    })
}

/// "44.1 (42.9 to 45.3)", or the value alone where there is no interval.
fn predicted_cell(response: &Predicted, row: usize) -> String {
    if let Some(labels) = &response.labels {
        return outcome::chances_cell(labels, row).unwrap_or(UNDEFINED.to_owned());
    }
    let lower = response.lower[row];
    let upper = response.upper[row];
    let show = |value: f64| rounded(value, (upper - lower) / 2.0);
    let value = show(response.value[row]);
    if lower < upper {
        format!("{value} ({} to {})", show(lower), show(upper))
    } else {
        value
    }
}

/// What the brackets mean, if there are any.
pub fn intervals(predictions: &Predictions) -> Option<Block> {
    let has_interval = |response: &Predicted| {
        let mut ends = response.lower.iter().zip(&response.upper);
        response.labels.is_none() && ends.any(|(lower, upper)| lower < upper)
    };
    let which = match predictions.failure {
        Some(_) => " that do not fail",
        None => "",
    };
    predictions.responses.iter().any(has_interval).then(|| {
        Block::Line(format!(
            "In brackets: the range that should hold {} % of new runs{which}.",
            plain(100.0 * predictions.level)
        ))
    })
}

/// The suspect runs, the count of flagged recipes and the scores against new measurements.
pub fn findings(predictions: &Predictions) -> Vec<Block> {
    let notes = predictions.notes.iter().cloned();
    let mut blocks = notes.map(Block::Note).collect_vec();
    let flagged = predictions.extrapolation.iter().flatten().count();
    if flagged > 0 {
        let points = counted(predictions.recipes.len(), "point");
        blocks.push(Block::Line(format!(
            "Flagged as extrapolation: {flagged} of {points}."
        )));
    }
    blocks.extend(checks(predictions));
    blocks
}

/// A table for the numbers and one for the outcomes, as far as they were measured.
fn checks(predictions: &Predictions) -> Vec<Block> {
    let is_outcome = |check: &Check| {
        let mut responses = predictions.responses.iter();
        responses.any(|response| response.quantity == check.quantity && response.labels.is_some())
    };
    let (outcomes, numbers): (Vec<_>, Vec<_>) =
        predictions.checks().into_iter().partition(is_outcome);
    if outcomes.is_empty() && numbers.is_empty() {
        return Vec::new();
    }
    let mut blocks = vec![Block::Heading(
        "Against the table's measurements".to_owned(),
    )];
    if !numbers.is_empty() {
        let header = [
            "Response",
            "Runs",
            "R²",
            "RMSE",
            "MAE",
            "Inside the interval",
        ];
        blocks.push(Block::Table(Listing::new(
            header,
            numbers.iter().map(check_row),
        )));
    }
    if !outcomes.is_empty() {
        blocks.push(Block::Table(outcome::checks(&outcomes)));
        blocks.push(Block::Line(outcome::ABOUT_SKILL.to_owned()));
    }
    let caveat = "These scores flatter the model if it was fitted to these runs.";
    blocks.push(Block::Line(caveat.to_owned()));
    blocks
}

fn check_row(check: &Check) -> Vec<String> {
    let inside = match check.inside {
        Some(inside) => format!("{inside} of {}", check.rows),
        None => String::new(),
    };
    vec![
        check.quantity.label(),
        check.rows.to_string(),
        score(check.scores.r2),
        size(check.scores.rmse),
        size(check.scores.mae),
        inside,
    ]
}

/// All that `predict` prints.
pub fn summary(predictions: &Predictions) -> Vec<Block> {
    let mut blocks = vec![Block::Table(flagged_table(predictions))];
    let count = predictions.recipes.len();
    if count > MOST_ROWS {
        let words = format!("These are the first {MOST_ROWS} of {count}; ");
        let note = Message::new(Topic::Size, words).remedy(Remedy::like("output", "FILE"));
        blocks.push(Block::Note(note.then(" writes them all.")));
    }
    blocks.extend(intervals(predictions));
    blocks.extend(findings(predictions));
    blocks
}

/// The table, with a column on extrapolation if any of its rows is flagged.
fn flagged_table(predictions: &Predictions) -> Listing {
    let mut listing = table(predictions, MOST_ROWS);
    let flags = &predictions.extrapolation[..listing.rows.len()];
    if flags.iter().any(Option::is_some) {
        listing.header.push("Extrapolation".to_owned());
        for (row, flag) in listing.rows.iter_mut().zip(flags) {
            row.push(flag.clone().unwrap_or_default());
        }
    }
    listing
}
