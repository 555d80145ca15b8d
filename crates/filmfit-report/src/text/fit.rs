//! What `fit` found, in the order that a scientist asks.

use super::{Block, Listing, UNDEFINED, data, rounded, score, size};
use filmfit::explain::Effect;
use filmfit::fit::Findings;
use filmfit::numbers::{counted, listing, plain, rows, significant};
use filmfit::validate::{Validation, Verdict};
use filmfit::{Kind, Model};
use itertools::Itertools;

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
pub fn verdict(findings: &Findings, validation: &Validation, chosen: Kind) -> String {
    let scores = validation
        .of(chosen)
        .map(|comparison| comparison.held_out)
        .unwrap_or_default();
    let explained = format!(
        "The model explains {} of the variation in held-out runs",
        filmfit::numbers::percent(scores.r2.unwrap_or(0.0))
    );
    let is_at_noise = findings
        .repeatability
        .zip(scores.rmse)
        .is_some_and(|(noise, error)| error < 1.3 * noise);
    match validation.verdict {
        Verdict::Usable => format!("{explained}. Use it inside the measured ranges, and confirm a chosen recipe with a run."),
        Verdict::TrendOnly if is_at_noise => format!("{explained}; most of the rest is scatter between replicates. Steady the process or the measurement."),
        Verdict::TrendOnly => format!("{explained}. Trust its directions more than its numbers; `filmfit suggest` picks runs that improve it."),
        Verdict::NoEvidence if scores.r2.is_none() => "The response is the same in every held-out run, so there is nothing to explain.".to_owned(),
        Verdict::NoEvidence => "Held-out runs are not predicted clearly better than by their mean. Add runs, widen the ranges, or look for a factor that is not in the table.".to_owned(),
        Verdict::TooFew => format!("Only {} could be held out, and a verdict needs 5. `filmfit suggest` picks more.", counted(validation.held_out_recipes, "recipe")),
    }
}

/// The typical error beside the mean's and the repeatability, and how often the intervals held.
pub fn errors(findings: &Findings, validation: &Validation, chosen: Kind) -> Option<String> {
    let amount = |error: f64| findings.quantity.amount(significant(error, 2));
    let (ours, of_mean) = (
        validation.of(chosen)?.held_out.rmse?,
        validation.of(Kind::Mean)?.held_out.rmse?,
    );
    let replicates = findings
        .repeatability
        .map(|noise| format!("; repeatability: {}", amount(noise)))
        .unwrap_or_default();
    let inside = validation
        .held_out
        .iter()
        .filter(|run| run.is_inside())
        .count();
    Some(format!(
        "Typical held-out error: {} (guessing the mean: {}{replicates}). {inside} of {} held-out runs fell inside their 90 % interval.",
        amount(ours),
        amount(of_mean),
        validation.held_out.len()
    ))
}

/// "-10.1 ± 0.6".
fn change(effect: &Effect) -> String {
    let doubt = effect.uncertainty.max(1e-3 * effect.change.abs());
    format!(
        "{}{} ± {}",
        if effect.change > 0.0 { "+" } else { "" },
        rounded(effect.change, doubt),
        rounded(effect.uncertainty, doubt)
    )
}

/// The factors whose effect is clear. A model with no evidence names none.
pub fn clear_effects(findings: &Findings) -> Vec<&Effect> {
    let has_evidence = findings.validation.as_ref().is_some_and(|validation| {
        matches!(validation.verdict, Verdict::Usable | Verdict::TrendOnly)
    });
    findings
        .effects
        .iter()
        .filter(|effect| has_evidence && effect.is_clear(&findings.effects[0]))
        .collect()
}

/// The factors that matter, in a sentence.
pub fn effects(findings: &Findings) -> Option<String> {
    let words = |effect: &Effect| {
        format!(
            "{} ({} from {} to {})",
            filmfit::table::without_unit(&effect.factor),
            findings.quantity.amount(change(effect)),
            effect.from,
            effect.to
        )
    };
    let clear = clear_effects(findings);
    (!clear.is_empty()).then(|| {
        format!(
            "Factors that matter: {}.",
            listing(clear.into_iter().map(words))
        )
    })
}

/// Surprising runs, runs that were not validated, limits, and a kind that did better.
pub fn remarks(findings: &Findings, validation: Option<&Validation>) -> Vec<String> {
    let mut remarks = Vec::new();
    if let Some(validation) = validation {
        let surprising = validation
            .held_out
            .iter()
            .filter(|run| run.surprising)
            .map(|run| {
                let show = |value: f64| rounded(value, (run.upper - run.lower) / 2.0);
                format!(
                    "row {} ({}, expected {} to {})",
                    run.row,
                    significant(run.measured, 5),
                    show(run.lower),
                    show(run.upper)
                )
            });
        let surprising = surprising.collect_vec();
        remarks.extend(
            (!surprising.is_empty())
                .then(|| format!("Surprising, and worth checking: {}.", listing(surprising))),
        );
        let apart = &validation.not_validated;
        remarks.extend((!apart.is_empty()).then(|| {
            format!(
                "Not open to validation, as the only recipe with its label: {}.",
                rows(apart.iter().copied())
            )
        }));
        remarks.extend(validation.better.map(|kind| {
            format!(
                "--model {} did clearly better on these held-out runs.",
                kind.name()
            )
        }));
    }
    remarks.extend(
        match (
            findings.bounds.lower.map(plain),
            findings.bounds.upper.map(plain),
        ) {
            (Some(lower), Some(upper)) => {
                Some(format!("Predictions are held between {lower} and {upper}."))
            }
            (Some(lower), None) => Some(format!("Predictions are held at or above {lower}.")),
            (None, Some(upper)) => Some(format!("Predictions are held at or below {upper}.")),
            (None, None) => None,
        },
    );
    remarks
}

/// The kinds side by side; the chosen one is starred.
pub fn comparison(validation: &Validation, chosen: Kind) -> Listing {
    let row = |model: &filmfit::validate::Comparison| {
        let name = format!(
            "{}{}",
            kind_name(model.model),
            if model.model == chosen { " *" } else { "" }
        );
        let coverage = model.coverage.map_or(UNDEFINED.to_owned(), |share| {
            format!("{:.0} %", 100.0 * share)
        });
        vec![
            name,
            score(model.training.r2),
            score(model.held_out.r2),
            size(model.held_out.rmse),
            size(model.held_out.mae),
            coverage,
        ]
    };
    let header = [
        "Model (* saved)",
        "Training\nR²",
        "Held-out\nR²",
        "Held-out\nRMSE",
        "Held-out\nMAE",
        "Inside 90 %\ninterval",
    ];
    Listing::new(header, validation.models.iter().map(row))
}

/// Why the two columns of R² differ.
pub const TRAINING_FLATTERS: &str = "Training R² scores a model on the runs it was fitted to, and a flexible one can memorise them. Only held-out scores say how well it predicts.";

/// All that `fit` prints.
pub fn summary(model: &Model) -> Vec<Block> {
    let (mut blocks, chosen) = (
        data::summary(model.data(), model.settings().model == Kind::Paper),
        model.settings().model,
    );
    for findings in model.findings() {
        let (name, validation) = (findings.quantity.label(), findings.validation.as_ref());
        blocks.push(Block::Heading(format!(
            "{name}: {} of {}",
            counted(findings.rows, "run"),
            counted(findings.recipes, "recipe")
        )));
        let lines = match validation {
            Some(validation) => {
                let verdict = format!(
                    "{}. {}",
                    verdict_name(validation.verdict),
                    verdict(findings, validation, chosen)
                );
                [
                    Some(verdict),
                    errors(findings, validation, chosen),
                    effects(findings),
                ]
            }
            None => [
                Some(format!("{}, not validated.", kind_name(chosen))),
                None,
                None,
            ],
        };
        blocks.extend(
            lines
                .into_iter()
                .flatten()
                .chain(remarks(findings, validation))
                .map(Block::Line),
        );
        blocks.extend(validation.map(|validation| Block::Table(comparison(validation, chosen))));
    }
    blocks.extend(
        model
            .settings()
            .validate
            .then(|| Block::Line(format!("\n{TRAINING_FLATTERS}"))),
    );
    blocks
}
