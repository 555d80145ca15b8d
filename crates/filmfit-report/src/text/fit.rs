//! What `fit` found, in the order that a scientist asks.

use super::{
    Block, Fitted, Listing, data, discoveries, outcome, rounded, score, share, size, verdict,
};
use filmfit::dataset::Side;
use filmfit::explain::Effect;
use filmfit::fit::Findings;
use filmfit::message::{Message, Remedy, Topic};
use filmfit::numbers::{counted, listing, rows, significant};
use filmfit::table::without_unit;
use filmfit::validate::{Comparison, HeldOut, Validation};
use filmfit::{Kind, Model};
use itertools::Itertools;

/// Why the two columns of R² differ.
const TRAINING_FLATTERS: &str = "Training R² scores a model on the runs it was fitted to, \
    and a flexible one can memorise them. Only held-out scores say how well it predicts.";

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

/// The same in one response's comparison. Where the model knows a drift, so does the guess that it must beat.
pub(super) fn compared_name(fitted: Fitted, kind: Kind) -> &'static str {
    match (kind, &fitted.findings.discoveries.drift) {
        (Kind::Mean, Some(_)) => "Guessing from the drift alone",
        _ => kind_name(kind),
    }
}

/// How to read the tables of scores: a sentence for numbers and one for outcomes, as far as the model has them.
pub fn about_scores(model: &Model) -> String {
    let about = |fitted: Fitted| match fitted.labels() {
        Some(_) => outcome::ABOUT_SKILL,
        None => TRAINING_FLATTERS,
    };
    Fitted::all(model).map(about).unique().join(" ")
}

/// "-10.1 ± 0.6 nm", or for an outcome "+40 ± 12 points".
fn change(fitted: Fitted, effect: &Effect) -> String {
    let sign = if effect.change > 0.0 { "+" } else { "" };
    if fitted.labels().is_some() {
        let change = 100.0 * effect.change;
        let uncertainty = (100.0 * effect.uncertainty).round().max(1.0);
        return format!("{sign}{change:.0} ± {uncertainty} points");
    }
    let precision = effect.uncertainty.max(1e-3 * effect.change.abs());
    let change = rounded(effect.change, precision);
    let uncertainty = rounded(effect.uncertainty, precision);
    let quantity = &fitted.findings.quantity;
    quantity.amount(format!("{sign}{change} ± {uncertainty}"))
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
pub fn effects(fitted: Fitted) -> Option<String> {
    let clear = clear_effects(fitted.findings);
    if clear.is_empty() {
        return None;
    }
    let describe = |effect: &Effect| {
        format!(
            "{} ({} from {} to {})",
            without_unit(&effect.factor),
            change(fitted, effect),
            effect.from,
            effect.to
        )
    };
    let factors = listing(clear.into_iter().map(describe));
    Some(match fitted.labels() {
        Some(labels) => format!(
            "Factors that matter to the chance of \"{}\": {factors}.",
            labels[0]
        ),
        None => format!("Factors that matter: {factors}."),
    })
}

/// Surprising runs, runs that were not validated, and a kind that did better.
pub fn remarks(fitted: Fitted, validation: &Validation) -> Vec<Message> {
    let on_runs = |words| Message::new(Topic::Runs, words);
    let remarks = [
        surprising_runs(fitted, validation).map(on_runs),
        runs_not_validated(validation).map(on_runs),
        better_kind(validation),
    ];
    remarks.into_iter().flatten().collect()
}

/// A suspect run has a line of its own, and is not named again.
fn surprising_runs(fitted: Fitted, validation: &Validation) -> Option<String> {
    let surprising = (validation.held_out.iter()).filter(|run| run.surprising && !run.is_suspect);
    let runs = surprising
        .map(|run| format!("row {} ({})", run.row, surprise(fitted, run)))
        .collect_vec();
    if runs.is_empty() {
        return None;
    }
    Some(format!(
        "Surprising, and worth checking: {}.",
        listing(runs)
    ))
}

/// What was measured, and what was expected.
fn surprise(fitted: Fitted, run: &HeldOut) -> String {
    if let Some((labels, likeliest)) = fitted.labels().zip(run.label) {
        let measured = &labels[run.measured as usize];
        return format!("{measured}, expected {}", labels[likeliest]);
    }
    let half_width = (run.upper - run.lower) / 2.0;
    let sign = match run.side {
        Side::Below => "<",
        Side::Exact => "",
        Side::Above => ">",
    };
    format!(
        "{sign}{}, expected {} to {}",
        significant(run.measured, 5),
        rounded(run.lower, half_width),
        rounded(run.upper, half_width)
    )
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

/// The kinds side by side; the chosen one is starred.
pub fn comparison(fitted: Fitted, validation: &Validation) -> Listing {
    let chosen = fitted.chosen;
    if fitted.labels().is_some() {
        return outcome::comparison(validation, chosen);
    }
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
        vec![
            format!("{}{star}", compared_name(fitted, comparison.model)),
            score(comparison.training.r2),
            score(comparison.held_out.r2),
            size(comparison.held_out.rmse),
            size(comparison.held_out.mae),
            share(comparison.coverage),
        ]
    };
    Listing::new(header, validation.models.iter().map(row))
}

/// All that `fit` prints.
pub fn summary(model: &Model) -> Vec<Block> {
    let chosen = model.settings().model;
    let mut blocks = data::summary(model.data(), chosen == Kind::Paper);
    for fitted in Fitted::all(model) {
        blocks.extend(response_summary(fitted));
    }
    if model.settings().validate {
        blocks.push(Block::Line(format!("\n{}", about_scores(model))));
    }
    blocks
}

fn response_summary(fitted: Fitted) -> Vec<Block> {
    let findings = fitted.findings;
    let heading = Block::Heading(format!(
        "{}: {} of {}",
        findings.quantity.label(),
        counted(findings.rows, "run"),
        counted(findings.recipes, "recipe")
    ));
    let found = discoveries::of_response(fitted).into_iter();
    let found = found.map(Block::Note);
    let Some(validation) = &findings.validation else {
        let kind = Block::Line(format!("{}, not validated.", kind_name(fitted.chosen)));
        return [heading, kind].into_iter().chain(found).collect();
    };
    let name = verdict::name(validation.verdict);
    let meaning = verdict::meaning(fitted, validation).after(format!("{name}. "));
    let mut blocks = vec![heading, Block::Note(meaning)];
    blocks.extend(verdict::errors(fitted, validation).map(Block::Line));
    blocks.extend(effects(fitted).map(Block::Line));
    blocks.extend(found);
    blocks.extend(remarks(fitted, validation).into_iter().map(Block::Note));
    blocks.push(Block::Table(comparison(fitted, validation)));
    blocks
}
