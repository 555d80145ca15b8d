//! Every model's validation error in every split.

use super::in_unit_of;
use crate::figure::{
    Axis, DOUBLE_COLUMN, Figure, GREY, INK, Key, Mark, Panel, Pattern, Plot, Style, Symbol,
};
use crate::plots::{file_stem, list_height};
use crate::text::study::{NamedModel, models};
use filmfit::numbers::{quantile, range};
use filmfit::study::ResponseStudy;
use filmfit::table::Frame;
use itertools::Itertools;

/// Multiples of the golden ratio spread evenly, so jittered points need no random numbers.
const GOLDEN_RATIO: f64 = 0.618;

/// `None` where the study has only one split.
pub fn spread(study: &ResponseStudy, response: usize) -> Option<Figure> {
    let rows: Vec<Row> = models(study).map(Row::of).collect::<Option<_>>()?;
    let all_errors = rows.iter().flat_map(|row| row.errors.clone()).collect_vec();
    let edge = right_edge(&all_errors);
    let score = in_unit_of(study, "Validation RMSE");

    let mut marks = Vec::new();
    let mut numbers = Frame::default();
    for (index, row) in rows.iter().enumerate() {
        marks.extend(row.marks(index as f64, edge));
        numbers.numbers(score.qualified(&row.model), row.errors.iter().copied());
    }
    let x = Axis::between(score.label(), 0.0..1.03 * edge);
    let y = Axis::categorical("", rows.iter().map(|row| &row.model)).reversed();
    let legend = vec![
        Key::new("reported split", reported_style(), Symbol::Marker),
        Key::new("other splits", others_style(), Symbol::Marker),
        Key::new("median", Style::plain(INK), Symbol::Line),
    ];

    let mut caption = format!(
        "Validation error of {} in {} splits, with the whole procedure repeated for each.",
        study.quantity.bare(),
        rows[0].errors.len()
    );
    if all_errors.iter().any(|&error| error > edge) {
        caption += " Larger errors are drawn at the right edge.";
    }
    let name = file_stem("spread", response, &study.quantity);
    let plot = Plot::new(vec![Panel::new(x, y, marks)], legend)
        .with_width(DOUBLE_COLUMN)
        .with_panel_height(list_height(rows.len()));
    Some(plot.into_figure(name, caption, numbers))
}

/// The largest error, unless it is so large that it would squeeze the others together.
fn right_edge(errors: &[f64]) -> f64 {
    let (_, largest) = range(errors.iter().copied());
    let upper_quartile = quantile(errors, 0.75);
    largest.min(5.0 * upper_quartile).max(f64::MIN_POSITIVE)
}

fn reported_style() -> Style {
    Style::series(1).with_pattern(Pattern::Diamond)
}

fn others_style() -> Style {
    Style::plain(GREY).faint(0.6)
}

struct Row {
    model: String,
    /// The RMSE of each split; the first is the reported one.
    errors: Vec<f64>,
}

impl Row {
    fn of(model: NamedModel) -> Option<Self> {
        let splits = model.result.spread.as_ref()?.splits.iter();
        Some(Self {
            model: model.name,
            errors: splits
                .map(|scores| scores.rmse.unwrap_or(f64::NAN))
                .collect(),
        })
    }

    fn marks(&self, y: f64, edge: f64) -> [Mark; 3] {
        let jittered = |(split, error): (usize, &f64)| {
            let jitter = (split as f64 * GOLDEN_RATIO).fract() - 0.5;
            (error.min(edge), y + 0.4 * jitter)
        };
        let others = self.errors.iter().enumerate().skip(1).map(jittered);
        let median = quantile(&self.errors, 0.5).min(edge);
        [
            Mark::Points(others.collect(), others_style()),
            Mark::Line(
                vec![(median, y - 0.38), (median, y + 0.38)],
                Style::plain(INK),
            ),
            Mark::Points(vec![(self.errors[0].min(edge), y)], reported_style()),
        ]
    }
}
