//! How far a response's model can be trusted, and what to do about it.

use super::{Fitted, outcome};
use filmfit::Kind;
use filmfit::message::{Message, Topic};
use filmfit::numbers::{counted, percent, rows, significant};
use filmfit::spec::Task;
use filmfit::table::without_unit;
use filmfit::validate::{HeldOut, Scores, Validation, Verdict};
use itertools::Itertools;

/// An error under this multiple of the repeatability is mostly scatter between replicates.
const NEAR_NOISE: f64 = 1.3;

/// The verdict in a word or two.
pub fn name(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Usable => "Usable",
        Verdict::TrendOnly => "Trend only",
        Verdict::NoEvidence => "No evidence",
        Verdict::TooFew => "Too few recipes",
    }
}

/// What the verdict means, and what to do next.
pub fn meaning(fitted: Fitted, validation: &Validation) -> Message {
    let scores = scores(fitted, validation);
    if validation.verdict == Verdict::TooFew {
        return too_few(validation);
    }
    if scores.r2.is_none() {
        let words =
            "The response is the same in every held-out run, so there is nothing to explain.";
        return Message::new(Topic::Model, words);
    }
    let has_evidence = validation.verdict != Verdict::NoEvidence;
    let finding = match (fitted.labels(), has_evidence) {
        (None, true) => format!(
            "The model explains {} of the variation in held-out runs",
            percent(scores.r2.unwrap_or(0.0))
        ),
        (None, false) if fitted.findings.discoveries.drift.is_some() => {
            "Held-out runs are not predicted clearly better than by the drift alone".into()
        }
        (None, false) => "Held-out runs are not predicted clearly better than by their mean".into(),
        (Some(_), true) if validation.verdict == Verdict::Usable => {
            "The model predicts held-out labels well".into()
        }
        (Some(_), true) => "The model predicts held-out labels better than guessing does".into(),
        (Some(_), false) => {
            "Held-out labels are not predicted clearly better than by how common each is".into()
        }
    };
    let finding = format!("{finding}{}. ", what_was_held_out(validation));
    advice(fitted, validation).after(finding)
}

fn scores(fitted: Fitted, validation: &Validation) -> Scores {
    let comparison = validation.of(fitted.chosen);
    comparison.map(|it| it.held_out).unwrap_or_default()
}

/// The end of the verdict's first sentence. It is empty where recipes were held out at random.
fn what_was_held_out(validation: &Validation) -> String {
    let groups = (validation.by_group.as_deref())
        .map(|name| format!("whole groups by {} held out", without_unit(name)));
    let order = (validation.by_order.as_deref()).map(|name| {
        format!(
            "each predicted only from runs earlier by {}",
            without_unit(name)
        )
    });
    match groups.into_iter().chain(order).join(" and ").as_str() {
        "" => String::new(),
        ways => format!(", with {ways}"),
    }
}

fn too_few(validation: &Validation) -> Message {
    let count = validation.held_out_recipes;
    let sets = match &validation.by_group {
        Some(name) => format!("{} by {}", counted(count, "group"), without_unit(name)),
        None => counted(count, "recipe"),
    };
    let words = format!("Only {sets} could be held out, and a verdict needs 5. ");
    Message::new(Topic::Model, words)
        .task(Task::Suggest)
        .then(" picks more.")
}

fn advice(fitted: Fitted, validation: &Validation) -> Message {
    let says = |words: &str| Message::new(Topic::Model, words);
    let error = scores(fitted, validation).rmse;
    let is_near_noise = (fitted.findings.repeatability.zip(error))
        .is_some_and(|(noise, error)| error < NEAR_NOISE * noise);
    let odd_rows = odd_rows(fitted, validation);
    match validation.verdict {
        Verdict::Usable => {
            says("Use it inside the measured ranges, and confirm a chosen recipe with a run.")
        }
        Verdict::TrendOnly if !odd_rows.is_empty() => says(&format!(
            "Trust its directions more than its numbers, and check {} for a slip.",
            rows(odd_rows)
        )),
        _ if !odd_rows.is_empty() => says(&format!(
            "Check {} for a slip before you add runs.",
            rows(odd_rows)
        )),
        Verdict::TrendOnly if is_near_noise => says(
            "Most of the rest is scatter between replicates: steady the process or the measurement.",
        ),
        Verdict::TrendOnly => says("Trust its directions more than its numbers; ")
            .task(Task::Suggest)
            .then(" picks runs that improve it."),
        _ if validation.by_group.is_some() => {
            says("Add groups, widen the ranges, or look for a factor that is not in the table.")
        }
        _ => says("Add runs, widen the ranges, or look for a factor that is not in the table."),
    }
}

/// The rows that may be slips: a far setting, or a number that is suspect or surprising.
fn odd_rows(fitted: Fitted, validation: &Validation) -> Vec<u32> {
    let data = fitted.model.data();
    let far = data.far_settings().into_iter().map(|(run, _)| run);
    let far = far.filter(|&run| fitted.response.value(run).is_some());
    let is_odd = |run: &&HeldOut| run.is_suspect || (run.surprising && run.label.is_none());
    let surprising = validation.held_out.iter().filter(is_odd).map(|run| run.row);
    far.map(|run| data.rows[run])
        .chain(surprising)
        .sorted()
        .dedup()
        .collect()
}

/// The one figure that stands beside the verdict: the typical error, or how often the label was right.
pub fn headline(fitted: Fitted, validation: &Validation) -> Option<String> {
    let scores = scores(fitted, validation);
    Some(match fitted.labels() {
        Some(_) => format!("{} right", super::share(Some(scores.aa?))),
        None => {
            let error = significant(scores.rmse?, 2);
            format!("± {}", fitted.findings.quantity.amount(error))
        }
    })
}

/// The typical error beside the mean's and the repeatability, and how often the intervals held.
pub fn errors(fitted: Fitted, validation: &Validation) -> Option<String> {
    if let Some(labels) = fitted.labels() {
        return outcome::record(labels, validation, scores(fitted, validation));
    }
    let findings = fitted.findings;
    let amount = |error: f64| findings.quantity.amount(significant(error, 2));
    let error = amount(scores(fitted, validation).rmse?);
    let error_of_mean = amount(validation.of(Kind::Mean)?.held_out.rmse?);
    let guess = super::fit::compared_name(fitted, Kind::Mean).to_lowercase();
    let repeatability = match findings.repeatability {
        Some(noise) => format!("; repeatability: {}", amount(noise)),
        None => String::new(),
    };
    let runs = validation.held_out.iter().filter(|run| !run.is_suspect);
    let inside = runs.clone().filter(|run| run.is_inside()).count();
    Some(format!(
        "Typical held-out error: {error} ({guess}: {error_of_mean}{repeatability}). \
         {inside} of {} held-out runs fell inside their 90 % interval.",
        runs.count()
    ))
}
