//! The fit's report: a scientist's questions, in their order.

use super::{Gallery, Report, methods, provenance, reading, table};
use crate::Figure;
use crate::plots::{self, curves, map};
use crate::text::{Fitted, discoveries, fit as words, verdict};
use filmfit::message::Wording;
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
        let response = |fitted| Response { fitted, wording };
        let responses: Vec<_> = Fitted::all(model).map(response).collect();
        let views = views(model)?;

        let mut gallery = Gallery::default();
        let lead = html! {
            @if let Some(failures) = discoveries::failures(model) { p .finding { (failures) } }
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
                p { (words::about_scores(model)) }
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

/// Each response's curves, map and drift.
fn views(model: &Model) -> Result<Vec<Vec<Figure>>> {
    let responses = model.findings().len();
    let is_large = model.data().rows.len() > RUNS_IN_PARALLEL;
    let views_of = |response: usize| {
        let curves = curves::along_factors(model, response)?;
        Ok(curves
            .into_iter()
            .chain(map::map(model, response)?)
            .chain(plots::fit::drift(model, response)?)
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
    fitted: Fitted<'a>,
    wording: &'a dyn Wording,
}

impl Response<'_> {
    fn heading(&self) -> Markup {
        html! { h3 { (self.fitted.findings.quantity.label()) } }
    }

    fn discoveries(&self) -> Markup {
        html! {
            @for line in discoveries::of_response(self.fitted) {
                p .finding { (line.worded(self.wording)) }
            }
        }
    }

    fn card(&self, gallery: &mut Gallery) -> Markup {
        let fitted = self.fitted;
        let Some(validation) = &fitted.findings.validation else {
            return html! {
                section .card { div {
                    (self.heading())
                    p { span .verdict { "Not validated" } }
                    p { "Nothing here says how well the model predicts." }
                    (self.discoveries())
                } }
            };
        };
        html! {
            section .card {
                div {
                    (self.heading())
                    p {
                        span .verdict
                            .usable[validation.verdict == Verdict::Usable]
                            .trend[validation.verdict == Verdict::TrendOnly] { (verdict::name(validation.verdict)) }
                        @if let Some(headline) = verdict::headline(fitted, validation) {
                            " "
                            span .headline { (headline) }
                        }
                    }
                    p { (verdict::meaning(fitted, validation).worded(self.wording)) }
                    @if let Some(errors) = verdict::errors(fitted, validation) {
                        p { (errors) }
                    }
                    (self.discoveries())
                }
                @if let Some(figure) = plots::fit::held_out(fitted, validation) {
                    (gallery.show(figure))
                }
            }
        }
    }

    fn checks(&self, gallery: &mut Gallery) -> Markup {
        let fitted = self.fitted;
        let Some(validation) = &fitted.findings.validation else {
            return html! {};
        };
        html! {
            (self.heading())
            p { (words::effects(fitted).as_deref().unwrap_or("No factor has a clear effect.")) }
            @for remark in words::remarks(fitted, validation) {
                p { (remark.worded(self.wording)) }
            }
            div .figures {
                @if !fitted.findings.effects.is_empty() {
                    (gallery.show(plots::fit::effects(fitted)))
                }
                (table(&words::comparison(fitted, validation)))
            }
            (gallery.row(plots::fit::residuals(fitted, validation)))
        }
    }
}
