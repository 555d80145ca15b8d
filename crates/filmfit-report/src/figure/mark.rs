//! What can be drawn in a panel.

use super::{Colour, Style};
use std::ops::Range;

/// (x, y) in the units of a panel's axes.
pub(crate) type Point = (f64, f64);

pub(crate) enum Mark {
    Line(Vec<Point>, Style),
    /// Thin straight lines: error bars, guides and edges.
    Segments(Vec<[Point; 2]>, Style),
    Points(Vec<Point>, Style),
    Area(Vec<Point>, Style),
    /// An area under slanting lines.
    Hatched(Vec<Point>, Style),
    /// One marker of a chosen size.
    Marker {
        centre: Point,
        radius: i32,
        style: Style,
    },
    Text {
        point: Point,
        text: String,
        anchor: Anchor,
        colour: Colour,
    },
}

/// Where text stands beside its point.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Anchor {
    Centre,
    Left,
    Right,
    Above,
}

impl Mark {
    pub fn rectangle(x: Range<f64>, y: Range<f64>, style: Style) -> Self {
        Self::Area(corners(x, y), style)
    }

    pub fn hatched_rectangle(x: Range<f64>, y: Range<f64>, style: Style) -> Self {
        Self::Hatched(corners(x, y), style)
    }

    /// The area between two curves.
    pub fn band(x: &[f64], lower: &[f64], upper: &[f64], style: Style) -> Self {
        let outline = x.iter().zip(lower).chain(x.iter().zip(upper).rev());
        Self::Area(outline.map(|(&x, &y)| (x, y)).collect(), style.faint(0.16))
    }

    pub fn text(point: Point, text: impl Into<String>, anchor: Anchor, colour: Colour) -> Self {
        Self::Text {
            point,
            text: text.into(),
            anchor,
            colour,
        }
    }
}

fn corners(x: Range<f64>, y: Range<f64>) -> Vec<Point> {
    vec![
        (x.start, y.start),
        (x.end, y.start),
        (x.end, y.end),
        (x.start, y.end),
    ]
}
