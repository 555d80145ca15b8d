//! Self-contained HTML reports. They hold no script and fetch nothing.

mod fit;
mod methods;
mod study;

use crate::Figure;
use crate::text::{Block, Listing, data};
use filmfit::Dataset;
use filmfit::message::Wording;
use maud::{DOCTYPE, Markup, PreEscaped, html};

/// A report and the figures in it.
#[derive(Clone, Debug)]
pub struct Report {
    /// The whole page.
    pub html: String,
    /// Its figures, in order.
    pub figures: Vec<Figure>,
}

/// Numbers the figures as they are placed.
#[derive(Default)]
struct Gallery(Vec<Figure>);

impl Gallery {
    fn show(&mut self, figure: Figure) -> Markup {
        let markup = html! {
            figure .wide[figure.is_wide] {
                div .scroll role="img" aria-label=(figure.caption) { (PreEscaped(&figure.svg)) }
                figcaption { b { "Figure " (self.0.len() + 1) ". " } (figure.caption) }
            }
        };
        self.0.push(figure);
        markup
    }

    fn row(&mut self, figures: impl IntoIterator<Item = Figure>) -> Markup {
        html! { div .figures { @for figure in figures { (self.show(figure)) } } }
    }

    /// `lead` stands under the title, and each section gets a heading and a link.
    fn into_report(
        self,
        title: &str,
        data: &Dataset,
        lead: Markup,
        sections: &[(&str, Markup)],
    ) -> Report {
        let title = format!("{title}: {}", data.source.title());
        let runs = filmfit::numbers::counted(data.rows.len(), "run");
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="generator" content={ "filmfit " (filmfit::VERSION) };
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:";
                    link rel="icon" href="data:,";
                    title { (title) }
                    style { (PreEscaped(include_str!("style.css"))) }
                }
                body { main {
                    header {
                        h1 { (title) }
                        p { (runs) @if data.source.synthetic { " of synthetic data: none of these numbers was measured" } "." }
                        nav { @for (at, (heading, _)) in sections.iter().enumerate() { a href={ "#part" (at) } { (heading) } } }
                    }
                    (lead)
                    @for (at, (heading, content)) in sections.iter().enumerate() { h2 id={ "part" (at) } { (heading) } (content) }
                } }
            }
        };
        Report {
            html: page.into_string(),
            figures: self.0,
        }
    }
}

/// A summary, and a figure under it, as HTML for a page of the caller's.
pub fn fragment(blocks: &[Block], figure: Option<Figure>, wording: &dyn Wording) -> String {
    let markup = html! {
        @for block in blocks {
            @match block {
                Block::Heading(words) => h3 { (words) },
                Block::Line(words) => p { (words) },
                Block::Note(note) => p { (note.worded(wording)) },
                Block::Table(listing) => (table(listing)),
            }
        }
        (Gallery::default().row(figure))
    };
    markup.into_string()
}

fn table(listing: &Listing) -> Markup {
    let numeric: Vec<bool> = (0..listing.header.len())
        .map(|column| listing.is_numeric(column))
        .collect();
    html! {
        div .scroll { table {
            thead { tr { @for (name, &numeric) in listing.header.iter().zip(&numeric) { th .number[numeric] scope="col" { (name) } } } }
            tbody { @for row in &listing.rows { tr { @for (cell, &numeric) in row.iter().zip(&numeric) { td .number[numeric] { (cell) } } } } }
        } }
    }
}

fn reading(data: &Dataset, codes: bool, wording: &dyn Wording) -> Markup {
    html! {
        (table(&data::columns(data, codes)))
        @if data.uses_every_row() { p { "No run was left out." } }
        @if !data.notes.is_empty() {
            ul { @for note in &data.notes { li { (note.worded(wording)) } } }
        }
    }
}

/// All that is needed to run it again.
fn provenance(command: &str, data: &Dataset, seed: u64, version: &str) -> Markup {
    html! {
        pre { (command) }
        p .aside {
            "filmfit " (version) ", seed " (seed) "."
            @if let Some(hash) = &data.source.sha256 { " SHA-256 of " (data.source.name) ": " code { (hash) } }
        }
    }
}
