//! Predictions as a table.

use super::{Block, Listing, rounded, score, size};
use filmfit::fit::Predictions;
use filmfit::numbers::{counted, plain};
use itertools::Itertools;

/// The first `most` recipes, each response with its interval.
pub fn table(predictions: &Predictions, most: usize) -> Listing {
    let mut header = predictions
        .factors
        .iter()
        .map(|factor| factor.quantity.label())
        .collect_vec();
    for response in &predictions.responses {
        header.extend(
            response
                .measured
                .as_ref()
                .map(|_| response.quantity.qualified("measured")),
        );
        header.push(response.quantity.label());
    }
    let row = |(row, recipe): (usize, &[f64])| {
        let mut cells = predictions
            .factors
            .iter()
            .zip(recipe)
            .map(|(factor, &value)| factor.show(value))
            .collect_vec();
        for response in &predictions.responses {
            let (lower, upper) = (response.lower[row], response.upper[row]);
            let show = |value: f64| rounded(value, (upper - lower) / 2.0);
            cells.extend(response.measured.as_ref().map(|measured| {
                if measured[row].is_nan() {
                    String::new()
                } else {
                    plain(measured[row])
                }
            }));
            let interval = if lower < upper {
                format!(" ({} to {})", show(lower), show(upper))
            } else {
                String::new()
            };
            cells.push(show(response.value[row]) + &interval);
        }
        cells
    };
    Listing::new(
        header,
        predictions.recipes.iter().enumerate().take(most).map(row),
    )
}

/// What the brackets mean, if there are any.
pub fn intervals(predictions: &Predictions) -> Option<Block> {
    let has_interval = predictions.responses.iter().any(|response| {
        response
            .lower
            .iter()
            .zip(&response.upper)
            .any(|(l, u)| l < u)
    });
    has_interval.then(|| {
        Block::Line(format!(
            "In brackets: the range that should hold {} % of new runs.",
            plain(100.0 * predictions.level)
        ))
    })
}

/// The count of flagged recipes and the scores against new measurements.
pub fn findings(predictions: &Predictions) -> Vec<Block> {
    let flagged = predictions.extrapolation.iter().flatten().count();
    let mut blocks = Vec::from_iter((flagged > 0).then(|| {
        Block::Line(format!(
            "Flagged as extrapolation: {flagged} of {}.",
            counted(predictions.recipes.len(), "point")
        ))
    }));
    let checks = predictions.checks();
    if !checks.is_empty() {
        let rows = checks.iter().map(|check| {
            let inside = check.inside.map_or(String::new(), |inside| {
                format!("{inside} of {}", check.rows)
            });
            vec![
                check.quantity.label(),
                check.rows.to_string(),
                score(check.scores.r2),
                size(check.scores.rmse),
                size(check.scores.mae),
                inside,
            ]
        });
        blocks.push(Block::Heading(
            "Against the table's measurements".to_owned(),
        ));
        blocks.push(Block::Table(Listing::new(
            [
                "Response",
                "Runs",
                "R²",
                "RMSE",
                "MAE",
                "Inside the interval",
            ],
            rows,
        )));
        blocks.push(Block::Line(
            "These scores flatter the model if it was fitted to these runs.".to_owned(),
        ));
    }
    blocks
}

/// All that `predict` prints.
pub fn summary(predictions: &Predictions) -> Vec<Block> {
    const MOST_ROWS: usize = 200;
    let mut listing = table(predictions, MOST_ROWS);
    if predictions
        .extrapolation
        .iter()
        .take(MOST_ROWS)
        .any(Option::is_some)
    {
        listing.header.push("Extrapolation".to_owned());
        listing
            .rows
            .iter_mut()
            .zip(&predictions.extrapolation)
            .for_each(|(row, flag)| row.push(flag.clone().unwrap_or_default()));
    }
    let count = predictions.recipes.len();
    let more = (count > MOST_ROWS).then(|| {
        Block::Line(format!(
            "These are the first {MOST_ROWS} of {count}; -o FILE writes them all."
        ))
    });
    [Block::Table(listing)]
        .into_iter()
        .chain(more)
        .chain(intervals(predictions))
        .chain(findings(predictions))
        .collect()
}
