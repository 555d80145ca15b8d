//! What `fit` found, in the order that a scientist asks.

use super::{Block, Listing, UNDEFINED, data, rounded, score, size};
use filmfit::dataset::Bounds;
use filmfit::explain::Effect;
use filmfit::fit::Findings;
use filmfit::message::{Message, Remedy, Topic};
use filmfit::numbers::{counted, listing, percent, plain, rows, significant};
use filmfit::spec::Task;
use filmfit::table::without_unit;
use filmfit::validate::{Comparison, HeldOut, Validation, Verdict};
use filmfit::{Kind, Model};
use itertools::Itertools;

/// Why the two columns of R² differ.
pub const TRAINING_FLATTERS: &str = "Training R² scores a model on the runs it was fitted to, \
    and a flexible one can memorise them. Only held-out scores say how well it predicts.";
/// An error under this multiple of the repeatability is mostly scatter between replicates.
const NEAR_NOISE: f64 = 1.3;

/// A kind's name in a table or a sentence.
pub fn kind_name(kind: Kind) -> &'static str {
    match kind {
        Kind::Gp => "Gaussian process (gp)",
        Kind::Network => "Regularised networks (network)",
        Kind::Paper => "Paper's network (paper)",
        Kind::Svr => "Support vectors (svr)",
        Kind::Linear => "Straight line (linear)",
        Kind::Mean => "Guessing the mean",
    }
}

/// The verdict in a word or two.
pub fn verdict_name(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Usable => "Usable",
        Verdict::TrendOnly => "Trend only",
        Verdict::NoEvidence => "No evidence",
        Verdict::TooFew => "Too few recipes",
    }
}

/// What the verdict means, and what to do next.
pub fn verdict(findings: &Findings, validation: &Validation, chosen: Kind) -> Message {
    let scores = validation
        .of(chosen)
        .map(|comparison| comparison.held_out)
        .unwrap_or_default();
    let explained = format!(
        "The model explains {} of the variation in held-out runs",
        percent(scores.r2.unwrap_or(0.0))
    );
    let is_near_noise = findings
        .repeatability
        .zip(scores.rmse)
        .is_some_and(|(noise, error)| error < NEAR_NOISE * noise);
    let says = |words: &str| Message::new(Topic::Model, words);
    match validation.verdict {
        Verdict::Usable => says(&explained)
            .then(". Use it inside the measured ranges, and confirm a chosen recipe with a run."),
        Verdict::TrendOnly if is_near_noise => says(&explained)
            .then("; most of the rest is scatter between replicates. ")
            .then("Steady the process or the measurement."),
        Verdict::TrendOnly => says(&explained)
            .then(". Trust its directions more than its numbers; ")
            .task(Task::Suggest)
            .then(" picks runs that improve it."),
        Verdict::NoEvidence if scores.r2.is_none() => {
            says("The response is the same in every held-out run, so there is nothing to explain.")
        }
        Verdict::NoEvidence => {
            says("Held-out runs are not predicted clearly better than by their mean. ")
                .then("Add runs, widen the ranges, or look for a factor that is not in the table.")
        }
        Verdict::TooFew => {
            let recipes = counted(validation.held_out_recipes, "recipe");
            says(&format!(
                "Only {recipes} could be held out, and a verdict needs 5. "
            ))
            .task(Task::Suggest)
            .then(" picks more.")
        }
    }
}

/// The typical error beside the mean's and the repeatability, and how often the intervals held.
pub fn errors(findings: &Findings, validation: &Validation, chosen: Kind) -> Option<String> {
    let amount = |error: f64| findings.quantity.amount(significant(error, 2));
    let error = amount(validation.of(chosen)?.held_out.rmse?);
    let error_of_mean = amount(validation.of(Kind::Mean)?.held_out.rmse?);
    let repeatability = match findings.repeatability {
        Some(noise) => format!("; repeatability: {}", amount(noise)),
        None => String::new(),
    };
    let runs = &validation.held_out;
    let inside = runs.iter().filter(|run| run.is_inside()).count();
    Some(format!(
        "Typical held-out error: {error} (guessing the mean: {error_of_mean}{repeatability}). \
         {inside} of {} held-out runs fell inside their 90 % interval.",
        runs.len()
    ))
}

/// "-10.1 ± 0.6".
fn change(effect: &Effect) -> String {
    let precision = effect.uncertainty.max(1e-3 * effect.change.abs());
    let sign = if effect.change > 0.0 { "+" } else { "" };
    let change = rounded(effect.change, precision);
    let uncertainty = rounded(effect.uncertainty, precision);
    format!("{sign}{change} ± {uncertainty}")
}

/// The factors whose effect is clear. A model with no evidence names none.
pub fn clear_effects(findings: &Findings) -> Vec<&Effect> {
    let has_evidence = findings.shows_evidence() == Some(true);
    findings
        .effects
        .iter()
        .filter(|effect| has_evidence && effect.is_clear(&findings.effects[0]))
        .collect()
}

/// The factors that matter, in a sentence.
pub fn effects(findings: &Findings) -> Option<String> {
    let clear = clear_effects(findings);
    if clear.is_empty() {
        return None;
    }
    let describe = |effect: &Effect| {
        format!(
            "{} ({} from {} to {})",
            without_unit(&effect.factor),
            findings.quantity.amount(change(effect)),
            effect.from,
            effect.to
        )
    };
    let factors = listing(clear.into_iter().map(describe));
    Some(format!("Factors that matter: {factors}."))
}

/// Surprising runs, runs that were not validated, a kind that did better, and the response's bounds.
pub fn remarks(findings: &Findings, validation: Option<&Validation>) -> Vec<Message> {
    let on_runs = |words| Message::new(Topic::Runs, words);
    let remarks = [
        validation.and_then(surprising_runs).map(on_runs),
        validation.and_then(runs_not_validated).map(on_runs),
        validation.and_then(better_kind),
        bounds(findings.bounds).map(|words| Message::new(Topic::Model, words)),
    ];
    remarks.into_iter().flatten().collect()
}

fn surprising_runs(validation: &Validation) -> Option<String> {
    let describe = |run: &HeldOut| {
        let half_width = (run.upper - run.lower) / 2.0;
        format!(
            "row {} ({}, expected {} to {})",
            run.row,
            significant(run.measured, 5),
            rounded(run.lower, half_width),
            rounded(run.upper, half_width)
        )
    };
    let surprising = validation.held_out.iter().filter(|run| run.surprising);
    let runs = surprising.map(describe).collect_vec();
    if runs.is_empty() {
        return None;
    }
    Some(format!(
        "Surprising, and worth checking: {}.",
        listing(runs)
    ))
}

fn runs_not_validated(validation: &Validation) -> Option<String> {
    if validation.not_validated.is_empty() {
        return None;
    }
    Some(format!(
        "Not open to validation, as the only recipe with its label: {}.",
        rows(validation.not_validated.iter().copied())
    ))
}

fn better_kind(validation: &Validation) -> Option<Message> {
    let remedy = Remedy::set("model", validation.better?);
    let note = Message::new(Topic::Model, "").remedy(remedy);
    Some(note.then(" did clearly better on these held-out runs."))
}

fn bounds(bounds: Bounds) -> Option<String> {
    let held = match (bounds.lower.map(plain), bounds.upper.map(plain)) {
        (Some(lower), Some(upper)) => format!("between {lower} and {upper}"),
        (Some(lower), None) => format!("at or above {lower}"),
        (None, Some(upper)) => format!("at or below {upper}"),
        (None, None) => return None,
    };
    Some(format!("Predictions are held {held}."))
}

/// The kinds side by side; the chosen one is starred.
pub fn comparison(validation: &Validation, chosen: Kind) -> Listing {
    let header = [
        "Model (* saved)",
        "Training\nR²",
        "Held-out\nR²",
        "Held-out\nRMSE",
        "Held-out\nMAE",
        "Inside 90 %\ninterval",
    ];
    let row = |comparison: &Comparison| {
        let star = if comparison.model == chosen { " *" } else { "" };
        let coverage = match comparison.coverage {
            Some(share) => format!("{:.0} %", 100.0 * share),
            None => UNDEFINED.to_owned(),
        };
        vec![
            format!("{}{star}", kind_name(comparison.model)),
            score(comparison.training.r2),
            score(comparison.held_out.r2),
            size(comparison.held_out.rmse),
            size(comparison.held_out.mae),
            coverage,
        ]
    };
    Listing::new(header, validation.models.iter().map(row))
}

/// All that `fit` prints.
pub fn summary(model: &Model) -> Vec<Block> {
    let chosen = model.settings().model;
    let mut blocks = data::summary(model.data(), chosen == Kind::Paper);
    for findings in model.findings() {
        blocks.extend(response_summary(findings, chosen));
    }
    if model.settings().validate {
        blocks.push(Block::Line(format!("\n{TRAINING_FLATTERS}")));
    }
    blocks
}

fn response_summary(findings: &Findings, chosen: Kind) -> Vec<Block> {
    let heading = format!(
        "{}: {} of {}",
        findings.quantity.label(),
        counted(findings.rows, "run"),
        counted(findings.recipes, "recipe")
    );
    let validation = findings.validation.as_ref();
    let mut blocks = vec![Block::Heading(heading)];
    if let Some(validation) = validation {
        let name = verdict_name(validation.verdict);
        blocks.push(Block::Note(
            verdict(findings, validation, chosen).after(format!("{name}. ")),
        ));
        blocks.extend(errors(findings, validation, chosen).map(Block::Line));
        blocks.extend(effects(findings).map(Block::Line));
    } else {
        blocks.push(Block::Line(format!(
            "{}, not validated.",
            kind_name(chosen)
        )));
    }
    blocks.extend(remarks(findings, validation).into_iter().map(Block::Note));
    blocks.extend(validation.map(|validation| Block::Table(comparison(validation, chosen))));
    blocks
}
