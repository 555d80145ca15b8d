//! The fit's report: a scientist's questions, in their order.

use super::{Gallery, Report, methods, provenance, reading, table};
use crate::Figure;
use crate::plots::{self, curves, map};
use crate::text::fit::{self as words, TRAINING_FLATTERS};
use filmfit::fit::Findings;
use filmfit::numbers::significant;
use filmfit::validate::Verdict;
use filmfit::{Kind, Model, Result};
use maud::{Markup, html};
use rayon::prelude::*;

impl Report {
    /// The report of a model that `command` fitted.
    pub fn of_fit(model: &Model, command: &str) -> Result<Self> {
        let (mut gallery, chosen, findings) =
            (Gallery::default(), model.settings().model, model.findings());
        let views = |at: usize| {
            Ok(curves::along_factors(model, at)?
                .into_iter()
                .chain(map::map(model, at)?)
                .collect())
        };
        // Large models are prepared one at a time, to bound memory.
        let at_once = if model.data().rows.len() > 1000 {
            findings.len()
        } else {
            1
        };
        let views: Vec<Vec<Figure>> = (0..findings.len())
            .into_par_iter()
            .with_min_len(at_once)
            .map(views)
            .collect::<Result<_>>()?;
        let lead = html! { div .cards { @for (at, findings) in findings.iter().enumerate() { (card(&mut gallery, findings, at, chosen)) } } };
        let mut sections = vec![(
            "Along each factor",
            html! { @for (findings, views) in findings.iter().zip(views) { h3 { (findings.quantity.label()) } (gallery.row(views)) } },
        )];
        if model.settings().validate {
            let checks = html! { p { (TRAINING_FLATTERS) } @for (at, findings) in findings.iter().enumerate() { (checks(&mut gallery, findings, at, chosen)) } };
            sections.push(("What matters, and what to check", checks));
        }
        sections.push((
            "What was read",
            reading(model.data(), chosen == Kind::Paper),
        ));
        sections.push(("Methods", html! { (methods::of_fit(model)) (provenance(command, model.data(), model.settings().seed, model.product_version())) }));
        Ok(gallery.into_report("Fit", model.data(), lead, &sections))
    }
}

fn card(gallery: &mut Gallery, findings: &Findings, at: usize, chosen: Kind) -> Markup {
    let Some(validation) = &findings.validation else {
        return html! { section .card { div { h3 { (findings.quantity.label()) } p { span .verdict { "Not validated" } } p { "Nothing here says how well the model predicts." } } } };
    };
    let error = validation
        .of(chosen)
        .and_then(|comparison| comparison.held_out.rmse);
    html! {
        section .card {
            div {
                h3 { (findings.quantity.label()) }
                p {
                    span .verdict .usable[validation.verdict == Verdict::Usable] .trend[validation.verdict == Verdict::TrendOnly] { (words::verdict_name(validation.verdict)) }
                    @if let Some(error) = error { " " span .headline { "± " (findings.quantity.amount(significant(error, 2))) } }
                }
                p { (words::verdict(findings, validation, chosen)) }
                @if let Some(errors) = words::errors(findings, validation, chosen) { p { (errors) } }
            }
            @if !validation.held_out.is_empty() { (gallery.show(plots::fit::held_out(findings, validation, at))) }
        }
    }
}

fn checks(gallery: &mut Gallery, findings: &Findings, at: usize, chosen: Kind) -> Markup {
    let Some(validation) = &findings.validation else {
        return html! {};
    };
    let effects = (!findings.effects.is_empty()).then(|| plots::fit::effects(findings, at));
    let residuals =
        (!validation.held_out.is_empty()).then(|| plots::fit::residuals(findings, validation, at));
    html! {
        h3 { (findings.quantity.label()) }
        p { (words::effects(findings).unwrap_or_else(|| "No factor has a clear effect.".to_owned())) }
        @for remark in words::remarks(findings, Some(validation)) { p { (remark) } }
        div .figures { @if let Some(effects) = effects { (gallery.show(effects)) } (table(&words::comparison(validation, chosen))) }
        (gallery.row(residuals))
    }
}
