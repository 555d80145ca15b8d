//! The study's report: every figure and table of the paper.

use super::{Gallery, Report, methods, provenance, reading, table};
use crate::plots::{self, diagram, matrix};
use crate::text::study::{design, scores, spread};
use filmfit::study::Study;
use maud::html;

/// Rows of the grid of predictions that fit one page.
const RESPONSES_AT_ONCE: usize = 3;

impl Report {
    /// The report of a study that `command` ran.
    pub fn of_study(study: &Study, command: &str) -> Self {
        let (mut gallery, responses) = (Gallery::default(), || study.responses.iter().enumerate());
        let tables = html! { @for response in &study.responses { h3 { (response.quantity.label()) } p { (design(study, response)) } (table(&scores(response))) } };
        let mut sections = vec![
            ("Scores", tables),
            (
                "Networks",
                gallery.row(responses().map(|(at, _)| diagram::network(study, at))),
            ),
            (
                "Depth",
                gallery.row(responses().map(|(at, response)| plots::study::depths(response, at))),
            ),
            (
                "Predicted against measured",
                gallery.row(
                    study
                        .responses
                        .chunks(RESPONSES_AT_ONCE)
                        .enumerate()
                        .map(|(part, some)| plots::study::parity_grid(some, part)),
                ),
            ),
            (
                "Correlations",
                gallery.row([matrix::correlations(&study.correlations)]),
            ),
            (
                "Each run",
                gallery.row(responses().map(|(at, response)| plots::study::runs(response, at))),
            ),
        ];
        if study
            .responses
            .iter()
            .any(|response| response.linear.spread.is_some())
        {
            let luck = html! {
                p { "One split of a few runs says little. A model that is best in the reported split may not be best in the next." }
                @for (at, response) in responses() {
                    @if let Some(listing) = spread(response) { h3 { (response.quantity.label()) } (table(&listing)) (gallery.row(plots::study::spread(response, at))) }
                }
            };
            sections.push(("The luck of the split", luck));
        }
        sections.push(("The data", reading(&study.data, true)));
        sections.push(("Methods", html! { (methods::of_study(study)) (provenance(command, &study.data, study.settings.seed, filmfit::VERSION)) }));
        gallery.into_report("Study", &study.data, html! {}, &sections)
    }
}
