//! The fit's report: a scientist's questions, in their order.

use super::{Gallery, Report, methods, provenance, reading, table};
use crate::Figure;
use crate::plots::{self, curves, map};
use crate::text::fit::{self as words, TRAINING_FLATTERS};
use filmfit::fit::Findings;
use filmfit::message::Wording;
use filmfit::numbers::significant;
use filmfit::validate::Verdict;
use filmfit::{Kind, Model, Result};
use maud::{Markup, html};
use rayon::prelude::*;

/// Above this many runs, the responses' models are prepared one at a time, to bound memory.
const RUNS_IN_PARALLEL: usize = 1000;

impl Report {
    /// The report of a model that `command` fitted, in the terms of the front end that ran it.
    pub fn of_fit(model: &Model, command: &str, wording: &dyn Wording) -> Result<Self> {
        let data = model.data();
        let settings = model.settings();
        let response = |(at, findings)| Response {
            at,
            findings,
            chosen: settings.model,
            wording,
        };
        let responses: Vec<_> = model.findings().iter().enumerate().map(response).collect();
        let views = views(model)?;

        let mut gallery = Gallery::default();
        let lead = html! {
            div .cards { @for response in &responses { (response.card(&mut gallery)) } }
        };
        let along_factors = html! {
            @for (response, views) in responses.iter().zip(views) {
                (response.heading())
                (gallery.row(views))
            }
        };
        let mut sections = vec![("Along each factor", along_factors)];
        if settings.validate {
            let checks = html! {
                p { (TRAINING_FLATTERS) }
                @for response in &responses { (response.checks(&mut gallery)) }
            };
            sections.push(("What matters, and what to check", checks));
        }
        let shows_codes = settings.model == Kind::Paper;
        sections.push(("What was read", reading(data, shows_codes, wording)));
        let methods = html! {
            (methods::of_fit(model))
            (provenance(command, data, settings.seed, model.product_version()))
        };
        sections.push(("Methods", methods));
        Ok(gallery.into_report("Fit", data, lead, &sections))
    }
}

/// Each response's curves and map.
fn views(model: &Model) -> Result<Vec<Vec<Figure>>> {
    let responses = model.findings().len();
    let is_large = model.data().rows.len() > RUNS_IN_PARALLEL;
    let views_of = |response: usize| {
        let curves = curves::along_factors(model, response)?;
        Ok(curves
            .into_iter()
            .chain(map::map(model, response)?)
            .collect())
    };
    (0..responses)
        .into_par_iter()
        .with_min_len(if is_large { responses } else { 1 })
        .map(views_of)
        .collect()
}

/// One response's part of the report.
struct Response<'a> {
    at: usize,
    findings: &'a Findings,
    chosen: Kind,
    wording: &'a dyn Wording,
}

impl Response<'_> {
    fn heading(&self) -> Markup {
        html! { h3 { (self.findings.quantity.label()) } }
    }

    fn card(&self, gallery: &mut Gallery) -> Markup {
        let findings = self.findings;
        let Some(validation) = &findings.validation else {
            return html! {
                section .card { div {
                    (self.heading())
                    p { span .verdict { "Not validated" } }
                    p { "Nothing here says how well the model predicts." }
                } }
            };
        };
        let verdict = validation.verdict;
        let comparison = validation.of(self.chosen);
        let error = comparison.and_then(|comparison| comparison.held_out.rmse);
        html! {
            section .card {
                div {
                    (self.heading())
                    p {
                        span .verdict
                            .usable[verdict == Verdict::Usable]
                            .trend[verdict == Verdict::TrendOnly] { (words::verdict_name(verdict)) }
                        @if let Some(error) = error {
                            " "
                            span .headline { "± " (findings.quantity.amount(significant(error, 2))) }
                        }
                    }
                    p { (words::verdict(findings, validation, self.chosen).worded(self.wording)) }
                    @if let Some(errors) = words::errors(findings, validation, self.chosen) {
                        p { (errors) }
                    }
                }
                @if !validation.held_out.is_empty() {
                    (gallery.show(plots::fit::held_out(findings, validation, self.at)))
                }
            }
        }
    }

    fn checks(&self, gallery: &mut Gallery) -> Markup {
        let findings = self.findings;
        let Some(validation) = &findings.validation else {
            return html! {};
        };
        let has_held_out = !validation.held_out.is_empty();
        let residuals = has_held_out.then(|| plots::fit::residuals(findings, validation, self.at));
        html! {
            (self.heading())
            p { (words::effects(findings).as_deref().unwrap_or("No factor has a clear effect.")) }
            @for remark in words::remarks(findings, Some(validation)) {
                p { (remark.worded(self.wording)) }
            }
            div .figures {
                @if !findings.effects.is_empty() {
                    (gallery.show(plots::fit::effects(findings, self.at)))
                }
                (table(&words::comparison(validation, self.chosen)))
            }
            (gallery.row(residuals))
        }
    }
}
