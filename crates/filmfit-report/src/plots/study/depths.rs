//! R² and RMSE of the best network at each depth, as bars.

use super::{Set, in_unit_of};
use crate::figure::{Anchor, Axis, Figure, INK, Mark, Panel, Plot, Symbol, with_minus_sign};
use crate::plots::{PAIR_HEIGHT, file_stem, guide};
use crate::text::study::{is_validated, shape_name};
use filmfit::numbers::{range, significant};
use filmfit::study::ResponseStudy;
use filmfit::table::Frame;
use itertools::Itertools;

const BAR_WIDTH: f64 = 0.42;
/// A bar below this is cut.
const LOWEST: f64 = -1.0;

pub fn depths(study: &ResponseStudy, response: usize) -> Figure {
    let mut sets = vec![Set::Training];
    sets.extend(is_validated(study).then_some(Set::Validation));
    let depths = &study.depths;
    let shapes = depths
        .iter()
        .map(|depth| shape_name(&depth.widths))
        .collect_vec();

    let mut numbers = Frame::default();
    numbers
        .numbers(
            "hidden layers",
            depths.iter().map(|depth| depth.widths.len() as f64),
        )
        .texts("widths", &shapes);
    let mut panels = Vec::new();
    for score in [Score::R2, Score::Rmse] {
        let title = score.title(study);
        let series = sets.iter().map(|&set| score.bars(study, set)).collect_vec();
        for bars in &series {
            let header = format!("{} {title}", bars.set.name());
            numbers.numbers(header, bars.values.iter().copied());
        }
        panels.push(panel(score, title, &series, &shapes));
    }

    let legend = sets.iter().map(|set| set.key(Symbol::Patch)).collect();
    let caption = format!(
        "R² and RMSE of {} for the best network of each depth. A bar below −1 is cut there.",
        study.quantity.bare()
    );
    let name = file_stem("depths", response, &study.quantity);
    Plot::new(panels, legend)
        .with_panel_height(PAIR_HEIGHT)
        .into_figure(name, caption, numbers)
}

#[derive(Clone, Copy, PartialEq)]
enum Score {
    R2,
    Rmse,
}

/// One set's score at each depth; NaN where it is not defined.
struct Bars {
    set: Set,
    values: Vec<f64>,
}

impl Score {
    fn title(self, study: &ResponseStudy) -> String {
        match self {
            Self::R2 => "R²".to_owned(),
            Self::Rmse => in_unit_of(study, "RMSE").label(),
        }
    }

    fn bars(self, study: &ResponseStudy, set: Set) -> Bars {
        let scores = study.depths.iter().map(|depth| set.scores(&depth.result));
        let values = scores.map(|scores| match self {
            Self::R2 => scores.r2.unwrap_or(f64::NAN),
            Self::Rmse => scores.rmse.unwrap_or(f64::NAN),
        });
        Bars {
            set,
            values: values.collect(),
        }
    }

    /// The number over a bar, in few enough characters to fit. `top` is the top of the scale.
    fn label(self, value: f64, top: f64) -> String {
        let digits = match self {
            Self::R2 if value >= 0.0 => format!("{value:.2}"),
            Self::R2 if value > -9.95 => format!("{value:.1}"),
            _ if value.abs() < 1e-3 * top => "≈0".to_owned(),
            _ => significant(value, 2),
        };
        with_minus_sign(&digits)
    }
}

fn panel(score: Score, title: String, series: &[Bars], shapes: &[String]) -> Panel {
    let values = series.iter().flat_map(|bars| bars.values.iter().copied());
    let (low, high) = range(values.chain([0.0]));
    let bottom = low.max(LOWEST);
    let top = if score == Score::R2 || high == 0.0 {
        1.0
    } else {
        high
    };
    let x = Axis::categorical("Widths of the hidden layers", shapes);
    // The room at the top is for the bars' labels.
    let y = Axis::between(title, bottom * 1.05..top + 0.11 * (top - bottom));

    let mut marks = vec![guide((x.start, 0.0), (x.end, 0.0))];
    for bars in series {
        let offset = match bars.set {
            _ if series.len() == 1 => -BAR_WIDTH / 2.0,
            Set::Training => -0.43,
            Set::Validation => 0.01,
        };
        for (depth, &value) in bars.values.iter().enumerate() {
            if !value.is_finite() {
                continue;
            }
            let left = depth as f64 + offset;
            let height = value.max(bottom);
            marks.push(Mark::rectangle(
                left..left + BAR_WIDTH,
                0.0..height,
                bars.set.style(),
            ));
            let over_bar = (left + BAR_WIDTH / 2.0, value.max(0.0));
            marks.push(Mark::text(
                over_bar,
                score.label(value, top),
                Anchor::Above,
                INK,
            ));
        }
    }
    Panel::new(x, y, marks)
}
