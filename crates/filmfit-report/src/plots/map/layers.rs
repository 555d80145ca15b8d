//! What is painted on a map, from the bottom up.

use super::colours::ColourScale;
use crate::figure::{Mark, Point, Style, WHITE};
use crate::plots::failure;
use crate::plots::view::Predicted;

/// A veil of white is laid at each of these distances from the nearest run, in ranges of the two factors.
const VEILS: [f64; 8] = [0.27, 0.30, 0.33, 0.36, 0.39, 0.42, 0.45, 0.48];
/// The opacity of a label's region.
const TINT: f64 = 0.3;

/// A value at each point of the grid, and what is painted where it reaches each of some thresholds.
pub(super) struct Layer {
    pub values: Vec<f64>,
    pub paints: Vec<Paint>,
}

pub(super) struct Paint {
    pub threshold: f64,
    mark: fn(Vec<Point>, Style) -> Mark,
    style: Style,
}

impl Paint {
    fn area(threshold: f64, style: Style) -> Self {
        Self {
            threshold,
            mark: Mark::Area,
            style,
        }
    }

    pub fn over(&self, region: Vec<Point>) -> Mark {
        (self.mark)(region, self.style)
    }
}

/// The prediction in bands of colour.
pub(super) fn bands(predicted: &Predicted, colours: &ColourScale) -> Layer {
    // A value on the edge of a band belongs to it, however it was rounded.
    let rounding = 1e-6 * colours.step;
    let bands = colours.bands();
    Layer {
        values: predicted.value.clone(),
        paints: bands
            .map(|band| Paint::area(band.start - rounding, band.style))
            .collect(),
    }
}

/// For each label, the region in which it is the likeliest.
pub(super) fn likeliest_labels(predicted: &Predicted) -> Vec<Layer> {
    let labels = &predicted.labels;
    let lead = |label: usize, point: usize| {
        let others = (0..labels.len()).filter(|&other| other != label);
        labels[label][point] - others.map(|other| labels[other][point]).fold(0.0, f64::max)
    };
    let layer = |label: usize| Layer {
        values: (0..predicted.value.len())
            .map(|point| lead(label, point))
            .collect(),
        paints: vec![Paint::area(0.0, Style::series(label).faint(TINT))],
    };
    (0..labels.len()).map(layer).collect()
}

/// Fades the map by each point's distance from the nearest run.
pub(super) fn veils(distances: Vec<f64>) -> Layer {
    let veil = Style::plain(WHITE).faint(0.17);
    Layer {
        values: distances,
        paints: VEILS.map(|distance| Paint::area(distance, veil)).into(),
    }
}

/// Pales and hatches the region in which runs are likely to fail, if there is one.
pub(super) fn failing(predicted: &Predicted) -> Option<Layer> {
    let chances = predicted.failure.as_ref()?;
    let hatching = Paint {
        threshold: failure::LIKELY,
        mark: Mark::Hatched,
        style: failure::hatching(),
    };
    let pale = Paint::area(failure::LIKELY, Style::plain(WHITE).faint(0.7));
    chances
        .iter()
        .any(|&chance| chance > failure::LIKELY)
        .then(|| Layer {
            values: chances.clone(),
            paints: vec![pale, hatching],
        })
}
