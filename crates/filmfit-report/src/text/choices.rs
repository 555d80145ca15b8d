//! Recipes and suggested runs.

use super::{Block, Listing, predictions};
use filmfit::decide::{Found, Objective, Suggestions, Window};
use filmfit::fit::Predictions;
use filmfit::numbers::{percent, plain};
use itertools::Itertools;

/// Under this chance, a recipe's window is not worth showing.
const LEAST_CHANCE_OF_A_WINDOW: f64 = 0.2;
const ABOUT_WINDOWS: &str =
    "Moving one factor at a time, the chance stays above four fifths of the recipe's for:";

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

/// The recipes with their predictions, and a first column that numbers them.
fn numbered(recipes: &Predictions) -> Listing {
    let mut listing = predictions::table(recipes, usize::MAX);
    listing.insert_column(0, "", (1..).map(|number: usize| number.to_string()));
    listing
}

/// All that `recipe` prints.
pub fn recipes(found: &Found) -> Vec<Block> {
    let goals = found.goals.iter().map(|goal| &goal.text).join(", ");
    let has_limits = found.goals.iter().any(Objective::has_limits);
    let mut listing = numbered(&found.predictions);
    if has_limits {
        let chances = found.outlooks.iter().map(|outlook| percent(outlook.chance));
        listing.insert_column(1, "Chance", chances);
    }
    let mut blocks = vec![Block::Heading(format!("Recipes for {goals}"))];
    blocks.extend(found.notes.iter().cloned().map(Block::Note));
    blocks.push(Block::Table(listing));
    blocks.extend(predictions::intervals(&found.predictions));
    blocks.extend(flags(&found.predictions.extrapolation, "Recipe"));
    if has_limits {
        blocks.push(Block::Line(about_the_chance(found)));
    }
    blocks.extend(windows(found));
    blocks
}

fn about_the_chance(found: &Found) -> String {
    let unfailed = match found.predictions.failure {
        Some(_) => "does not fail, and ",
        None => "",
    };
    format!("The chance is that one new run {unfailed}meets every limit at once.")
}

fn windows(found: &Found) -> Vec<Block> {
    let mut lines = Vec::new();
    for (outlook, number) in found.outlooks.iter().zip(1..) {
        if outlook.chance >= LEAST_CHANCE_OF_A_WINDOW && !outlook.windows.is_empty() {
            let mut windows = outlook.windows.iter().map(|one| window(found, one));
            lines.push(Block::Line(format!("{number}: {}", windows.join("; "))));
        }
    }
    if lines.is_empty() {
        return lines;
    }
    let heading = Block::Heading("Process windows".to_owned());
    [vec![heading, Block::Line(ABOUT_WINDOWS.to_owned())], lines].concat()
}

fn window(found: &Found, window: &Window) -> String {
    let quantity = &found.predictions.factors[window.factor].quantity;
    let settings = match window.from.zip(window.to) {
        Some((from, to)) if from < to => {
            quantity.amount(format!("{} to {}", plain(from), plain(to)))
        }
        Some((only, _)) => quantity.amount(format!("only {}", plain(only))),
        None => window.levels.join(" or "),
    };
    format!("{} {settings}", quantity.bare())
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
    blocks.extend(suggestions.notes.iter().cloned().map(Block::Note));
    let mut listing = numbered(&suggestions.predictions);
    listing.insert_column(
        listing.header.len(),
        "Why",
        suggestions.reasons.iter().cloned(),
    );
    blocks.extend((!listing.rows.is_empty()).then_some(Block::Table(listing)));
    blocks.extend(predictions::intervals(&suggestions.predictions));
    blocks.extend(flags(&suggestions.predictions.extrapolation, "Run"));
    blocks
}
