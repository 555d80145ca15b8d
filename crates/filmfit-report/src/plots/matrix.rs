//! Pearson's correlations as circles.

use crate::figure::{
    Anchor, Axis, Colour, DOUBLE_COLUMN, Figure, Framing, INK, Mark, Panel, Plot, Point,
    SINGLE_COLUMN, Style, WHITE, label_width, text_width, with_minus_sign,
};
use crate::text::study::correlation;
use filmfit::explain::Correlations;
use filmfit::table::Frame;
use itertools::Itertools;

/// The least side of a cell whose circle holds its number.
const SMALLEST_CELL: i32 = 150;
/// From this side on, the number keeps its leading zero.
const ROOMY_CELL: i32 = 200;

pub fn correlations(correlations: &Correlations) -> Figure {
    let names = correlations
        .columns
        .iter()
        .map(|column| column.bare())
        .collect_vec();
    let numbered = names
        .iter()
        .zip(1..)
        .map(|(name, number)| format!("{name} ({number})"))
        .collect_vec();
    let count = names.len() as i32;
    let label_room = numbered
        .iter()
        .map(|label| label_width(label))
        .fold(0, i32::max)
        + 110;
    let cell = cell_side(count, label_room);

    let marks = lower_triangle(correlations, cell);
    let panel = if names.iter().all(|name| text_width(name) < cell - 8) {
        let axis = Axis::categorical("", names.iter().copied());
        Panel::new(axis.clone(), axis.reversed(), marks)
    } else {
        // The names do not fit under the columns, so their numbers stand there.
        let x = Axis::categorical("", (1..=count).map(|number| format!("({number})")));
        Panel::new(x, Axis::categorical("", numbered).reversed(), marks)
    };

    let mut numbers = Frame::default();
    numbers.texts("", names.iter().copied());
    for (&name, row) in names.iter().zip(&correlations.matrix) {
        numbers.numbers(name, row.iter().map(|r| r.unwrap_or(f64::NAN)));
    }
    let caption = "Pearson correlations: blue is negative, red is positive, and a larger, darker \
                   circle is stronger. Categories with more than two labels have no order and are \
                   left out.";
    Plot::new(vec![panel.with_framing(Framing::Square)], Vec::new())
        .with_width(label_room + cell * count)
        .into_figure("correlations".to_owned(), caption.to_owned(), numbers)
}

/// The matrix fills one column if it can, and else the page.
/// Past about twenty rows it outgrows the page, so that its numbers stay legible.
fn cell_side(count: i32, label_room: i32) -> i32 {
    let in_one_column = (SINGLE_COLUMN - label_room) / count;
    if in_one_column >= SMALLEST_CELL {
        return in_one_column.min(260);
    }
    let in_two_columns = (DOUBLE_COLUMN - label_room) / count;
    in_two_columns.clamp(SMALLEST_CELL, 230)
}

fn lower_triangle(correlations: &Correlations, cell: i32) -> Vec<Mark> {
    let mut marks = Vec::new();
    for (row, values) in correlations.matrix.iter().enumerate() {
        for (column, r) in values[..=row].iter().enumerate() {
            let Some(r) = *r else { continue };
            let centre = (column as f64, row as f64);
            marks.extend([circle(centre, r, cell), number(centre, r, cell)]);
        }
    }
    marks
}

/// From just round its number at r = 0, to nearly the whole cell at |r| = 1.
fn circle(centre: Point, r: f64, cell: i32) -> Mark {
    let radius = 60 + (f64::from(cell / 2 - 63) * r.abs()) as i32;
    let least_radius = if cell < ROOMY_CELL { 60 } else { 76 };
    Mark::Marker {
        centre,
        radius: radius.max(least_radius),
        style: Style::plain(colour(r)),
    }
}

fn number(centre: Point, r: f64, cell: i32) -> Mark {
    let mut digits = if r.abs() > 0.995 {
        format!("{r:.0}")
    } else {
        correlation(r)
    };
    if cell < ROOMY_CELL {
        digits = digits.replacen("0.", ".", 1);
    }
    let colour = if r.abs() > 0.64 { WHITE } else { INK };
    Mark::text(centre, with_minus_sign(&digits), Anchor::Centre, colour)
}

/// From nearly white to a deep red, or to a deep blue for a negative r.
fn colour(r: f64) -> Colour {
    const PALE: f64 = 240.0;
    const DEEP_BLUE: Colour = Colour(24, 88, 160);
    const DEEP_RED: Colour = Colour(172, 24, 43);
    let Colour(red, green, blue) = if r < 0.0 { DEEP_BLUE } else { DEEP_RED };
    let strength = r.abs().powf(1.2);
    let blend = |deep: u8| (PALE + (f64::from(deep) - PALE) * strength) as u8;
    Colour(blend(red), blend(green), blend(blue))
}
