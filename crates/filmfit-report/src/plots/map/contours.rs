//! The outline of the part of a grid in which values reach a threshold.

use crate::figure::Point;
use contour::ContourBuilder;
use itertools::Itertools;
use std::ops::Range;

/// Values on an even grid that covers a rectangle.
pub(super) struct Surface {
    /// Row by row, with the border repeated once all round.
    /// The library chamfers a grid's corners, and this border is what gets cut.
    padded: Vec<f64>,
    columns: usize,
    rows: usize,
    x: Range<f64>,
    y: Range<f64>,
}

impl Surface {
    /// `values` are in rows of `columns`, and there are at least two rows.
    pub fn new(values: &[f64], columns: usize, x: Range<f64>, y: Range<f64>) -> Self {
        let rows = values.len() / columns;
        let nearest = |(row, column): (usize, usize)| {
            let row = row.clamp(1, rows) - 1;
            let column = column.clamp(1, columns) - 1;
            values[row * columns + column]
        };
        let cells = (0..rows + 2).cartesian_product(0..columns + 2);
        Self {
            padded: cells.map(nearest).collect(),
            columns,
            rows,
            x,
            y,
        }
    }

    /// One polygon that covers where the values reach `threshold`.
    pub fn region_above(&self, threshold: f64) -> Vec<Point> {
        let is_smoothed = true;
        let contours = ContourBuilder::new(self.columns + 2, self.rows + 2, is_smoothed)
            .contours(&self.padded, &[threshold])
            .expect("the grid has its size");
        let polygons = contours[0].geometry().iter();
        let rings = polygons
            .flat_map(|polygon| std::iter::once(polygon.exterior()).chain(polygon.interiors()));
        let mut outline: Vec<Point> = Vec::new();
        for ring in rings {
            for corner in ring.coords() {
                let x = coordinate(corner.x, self.columns, &self.x);
                let y = coordinate(corner.y, self.rows, &self.y);
                outline.push((x, y));
            }
            // Each ring returns to the first corner, so that one outline holds all, and holes stay holes.
            outline.push(outline[0]);
        }
        outline
    }
}

/// A position in cells of the padded grid, whose first true value stands at 1.5, in the units of `ends`.
fn coordinate(cells: f64, count: usize, ends: &Range<f64>) -> f64 {
    let share = (cells - 1.5) / (count - 1) as f64;
    ends.start + (ends.end - ends.start) * share.clamp(0.0, 1.0)
}
