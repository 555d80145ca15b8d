//! The study's report: every figure and table of the paper.

use super::{Gallery, Report, methods, provenance, reading, table};
use crate::plots::{self, diagram, matrix};
use crate::text::study::{design, scores, spread};
use filmfit::message::Wording;
use filmfit::study::Study;
use maud::{Markup, html};

/// Rows of the grid of predictions that fit one page.
const RESPONSES_AT_ONCE: usize = 3;

impl Report {
    /// The report of a study that `command` ran.
    pub fn of_study(study: &Study, command: &str, wording: &dyn Wording) -> Self {
        let mut gallery = Gallery::default();
        let responses = || study.responses.iter().enumerate();
        let networks = responses().map(|(at, _)| diagram::network(study, at));
        let depths = responses().map(|(at, response)| plots::study::depths(response, at));
        let pages = study.responses.chunks(RESPONSES_AT_ONCE).enumerate();
        let parities = pages.map(|(page, some)| plots::study::parity_grid(some, page));
        let correlations = matrix::correlations(&study.correlations);
        let runs = responses().map(|(at, response)| plots::study::runs(response, at));
        let mut sections = vec![
            ("Scores", score_tables(study)),
            ("Networks", gallery.row(networks)),
            ("Depth", gallery.row(depths)),
            ("Predicted against measured", gallery.row(parities)),
            ("Correlations", gallery.row([correlations])),
            ("Each run", gallery.row(runs)),
        ];
        if responses().any(|(_, response)| response.linear.spread.is_some()) {
            sections.push(("The luck of the split", luck(study, &mut gallery)));
        }
        sections.push(("The data", reading(&study.data, true, wording)));
        let methods = html! {
            (methods::of_study(study))
            (provenance(command, &study.data, study.settings.seed, filmfit::VERSION))
        };
        sections.push(("Methods", methods));
        gallery.into_report("Study", &study.data, html! {}, &sections)
    }
}

fn score_tables(study: &Study) -> Markup {
    html! {
        @for response in &study.responses {
            h3 { (response.quantity.label()) }
            p { (design(study, response)) }
            (table(&scores(response)))
        }
    }
}

fn luck(study: &Study, gallery: &mut Gallery) -> Markup {
    html! {
        p {
            "One split of a few runs says little. "
            "A model that is best in the reported split may not be best in the next."
        }
        @for (at, response) in study.responses.iter().enumerate() {
            @if let Some(listing) = spread(response) {
                h3 { (response.quantity.label()) }
                (table(&listing))
                (gallery.row(plots::study::spread(response, at)))
            }
        }
    }
}
