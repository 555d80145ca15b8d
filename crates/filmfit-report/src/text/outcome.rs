//! The scores and chances of a response that is labels.

use super::{Listing, share};
use filmfit::Kind;
use filmfit::fit::{Check, LabelChances};
use filmfit::numbers::percent;
use filmfit::validate::{Comparison, HeldOut, Scores, Validation};
use itertools::Itertools;
use std::cmp::Reverse;

/// What the skill of chances is.
pub const ABOUT_SKILL: &str = "Skill is 0 % for chances that only say how common each label is, \
    and 100 % for chances that are certain and right (the Brier skill score).";
/// A cell lists at most this many labels, the likeliest first.
const MOST_LABELS: usize = 3;

/// An axis's title: "Chance of tape = pass (%)".
pub(crate) fn chance_title(name: &str, label: &str) -> String {
    format!("Chance of {name} = {label} (%)")
}

pub(crate) fn is_right(run: &HeldOut) -> bool {
    run.label == Some(run.measured as usize)
}

/// How often the likeliest label was right, beside always guessing the commonest, and the skill.
pub(super) fn record(labels: &[String], validation: &Validation, scores: Scores) -> Option<String> {
    let runs = &validation.held_out;
    let counts = runs.iter().counts_by(|run| run.measured as usize);
    let (commonest, count) = counts
        .into_iter()
        .min_by_key(|&(place, count)| (Reverse(count), place))?;
    let skill = match scores.r2 {
        Some(skill) => format!(" Skill of the chances: {}.", share(Some(skill))),
        None => String::new(),
    };
    Some(format!(
        "The likeliest label was right in {} of {} held-out runs (always guessing \"{}\": {count}).{skill}",
        runs.iter().filter(|run| is_right(run)).count(),
        runs.len(),
        labels[commonest]
    ))
}

/// The saved model's scores. No other kind learns labels.
pub(super) fn comparison(validation: &Validation, chosen: Kind) -> Listing {
    let header = [
        "Model (* saved)",
        "Training\nskill",
        "Held-out\nskill",
        "Held-out\nlabels right",
    ];
    let row = |comparison: &Comparison| {
        vec![
            format!("{} *", super::fit::kind_name(comparison.model)),
            share(comparison.training.r2),
            share(comparison.held_out.r2),
            share(comparison.held_out.aa),
        ]
    };
    Listing::new(header, validation.of(chosen).map(row))
}

/// "pass 93 %, fail 7 %" at one recipe; `None` where it was not predicted.
pub(super) fn chances_cell(labels: &LabelChances, row: usize) -> Option<String> {
    labels.likeliest(row)?;
    let chances = labels.chances.iter().map(|chances| chances[row]);
    let ranked = (labels.levels.iter().zip(chances)).sorted_by(|a, b| b.1.total_cmp(&a.1));
    let mut shown = ranked
        .take(MOST_LABELS)
        .map(|(label, chance)| format!("{label} {}", percent(chance)));
    Some(shown.join(", "))
}

/// Outcomes against new measurements.
pub(super) fn checks(checks: &[Check]) -> Listing {
    let row = |check: &Check| {
        let right = check.scores.aa.unwrap_or(0.0) * check.rows as f64;
        vec![
            check.quantity.label(),
            check.rows.to_string(),
            format!("{right:.0} of {}", check.rows),
            share(check.scores.r2),
        ]
    };
    let header = ["Outcome", "Runs", "Labels right", "Skill of the chances"];
    Listing::new(header, checks.iter().map(row))
}
