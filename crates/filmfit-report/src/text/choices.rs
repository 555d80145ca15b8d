//! Recipes and suggested runs.

use super::{Block, Listing, predictions};
use filmfit::numbers::{percent, plain};
use filmfit::suggest::{Aim, Found, Suggestions, Window};
use itertools::Itertools;

fn flags(flags: &[Option<String>], noun: &str) -> Vec<Block> {
    flags
        .iter()
        .zip(1..)
        .filter_map(|(flag, number)| {
            Some(Block::Line(format!(
                "{noun} {number} is an extrapolation: {}.",
                flag.as_ref()?
            )))
        })
        .collect()
}

/// With a first column that numbers the rows.
fn numbered(mut listing: Listing) -> Listing {
    listing.header.insert(0, String::new());
    listing
        .rows
        .iter_mut()
        .zip(1..)
        .for_each(|(row, number)| row.insert(0, format!("{number}")));
    listing
}

/// All that `recipe` prints.
pub fn recipes(found: &Found) -> Vec<Block> {
    let mut blocks = vec![Block::Heading(format!(
        "Recipes for {}",
        found.goals.iter().map(|goal| &goal.text).join(", ")
    ))];
    blocks.extend(found.notes.iter().cloned().map(Block::Line));
    let (mut listing, has_limits) = (
        numbered(predictions::table(&found.predictions, usize::MAX)),
        found
            .goals
            .iter()
            .any(|goal| matches!(goal.aim, Aim::Within(_))),
    );
    if has_limits {
        listing.header.insert(1, "Chance".to_owned());
        listing
            .rows
            .iter_mut()
            .zip(&found.outlooks)
            .for_each(|(row, outlook)| row.insert(1, percent(outlook.chance)));
    }
    blocks.extend(
        [Block::Table(listing)]
            .into_iter()
            .chain(predictions::intervals(&found.predictions))
            .chain(flags(&found.predictions.extrapolation, "Recipe")),
    );
    if has_limits {
        blocks.push(Block::Line(
            "The chance is that of one new run meeting every limit, with the responses taken as independent."
                .to_owned(),
        ));
    }
    let window = |window: &Window| {
        let quantity = &found.predictions.factors[window.factor].quantity;
        let span = |(from, to): (f64, f64)| {
            quantity.amount(if from < to {
                format!("{} to {}", plain(from), plain(to))
            } else {
                format!("only {}", plain(from))
            })
        };
        format!(
            "{} {}",
            quantity.bare(),
            window
                .from
                .zip(window.to)
                .map_or_else(|| window.levels.join(" or "), span)
        )
    };
    let windows = found
        .outlooks
        .iter()
        .zip(1..)
        .filter(|(outlook, _)| outlook.chance >= 0.2 && !outlook.windows.is_empty());
    let lines = windows
        .map(|(outlook, number)| {
            Block::Line(format!(
                "{number}: {}",
                outlook.windows.iter().map(window).join("; ")
            ))
        })
        .collect_vec();
    if !lines.is_empty() {
        blocks.extend([
            Block::Heading("Process windows".to_owned()),
            Block::Line(
                "Moving one factor at a time, the chance stays above four fifths of the recipe's for:".to_owned(),
            ),
        ]);
    }
    blocks.into_iter().chain(lines).collect()
}

/// All that `suggest` prints.
pub fn suggestions(suggestions: &Suggestions) -> Vec<Block> {
    let read = if suggestions.data.rows.is_empty() {
        Vec::new()
    } else {
        super::data::summary(&suggestions.data, false)
    };
    [read, next_runs(suggestions)].concat()
}

/// The suggested runs, with the notes on their choice.
pub fn next_runs(suggestions: &Suggestions) -> Vec<Block> {
    let mut blocks = vec![Block::Heading("Runs to do next".to_owned())];
    blocks.extend(suggestions.notes.iter().cloned().map(Block::Line));
    let mut listing = numbered(predictions::table(&suggestions.predictions, usize::MAX));
    listing.header.push("Why".to_owned());
    listing
        .rows
        .iter_mut()
        .zip(&suggestions.reasons)
        .for_each(|(row, reason)| row.push(reason.clone()));
    blocks.extend((!listing.rows.is_empty()).then_some(Block::Table(listing)));
    blocks
        .into_iter()
        .chain(predictions::intervals(&suggestions.predictions))
        .chain(flags(&suggestions.predictions.extrapolation, "Run"))
        .collect()
}
