//! Pearson's correlations as circles.

use crate::figure::{
    Anchor, Axis, Colour, DOUBLE, Figure, Framing, INK, Mark, Panel, Plot, SINGLE, Style, WHITE,
    text_width,
};
use filmfit::explain::Correlations;
use filmfit::table::Frame;
use itertools::Itertools;

/// The least side of a cell whose circle holds its number.
const CELL: i32 = 150;

/// From white through a pale to a deep red, or blue for a negative r.
fn colour(r: f64) -> Colour {
    let deep: [f64; 3] = if r < 0.0 {
        [24.0, 88.0, 160.0]
    } else {
        [172.0, 24.0, 43.0]
    };
    let [red, green, blue] = deep.map(|deep| (240.0 + (deep - 240.0) * r.abs().powf(1.2)) as u8);
    Colour(red, green, blue)
}

pub fn correlations(correlations: &Correlations) -> Figure {
    let (names, count) = (
        correlations
            .columns
            .iter()
            .map(|column| column.bare())
            .collect_vec(),
        correlations.columns.len() as i32,
    );
    let rows = names
        .iter()
        .enumerate()
        .map(|(at, name)| format!("{name} ({})", at + 1))
        .collect_vec();
    let side = rows
        .iter()
        .map(|row| text_width(row).min(760))
        .max()
        .unwrap_or(0)
        + 110;
    // Past about twenty columns the figure outgrows the page, so that its numbers stay legible.
    let cell = ((SINGLE - side) / count)
        .clamp(CELL, 260)
        .max(((DOUBLE - side) / count).min(if side + CELL * count > SINGLE { 230 } else { 0 }));
    let (mut marks, mut numbers) = (Vec::new(), Frame::default());
    numbers.texts("", names.iter().copied());
    for (row, values) in correlations.matrix.iter().enumerate() {
        numbers.numbers(names[row], values.iter().map(|r| r.unwrap_or(f64::NAN)));
        for (column, r) in values.iter().enumerate().take(row + 1) {
            let (place, Some(r)) = ((column as f64, row as f64), *r) else {
                continue;
            };
            let radius = 60 + (f64::from(cell / 2 - 63) * r.abs()) as i32;
            let digits = if r.abs() > 0.995 {
                format!("{r:.0}")
            } else {
                format!("{:.2}", (r * 100.0).round() / 100.0 + 0.0)
            };
            let digits = if cell < 200 {
                digits.replacen("0.", ".", 1)
            } else {
                digits
            };
            marks.push(Mark::Disc(
                place,
                if cell < 200 { radius } else { radius.max(76) },
                Style::plain(colour(r)),
            ));
            marks.push(Mark::Text(
                place,
                digits.replace('-', "−"),
                Anchor::Centre,
                if r.abs() > 0.64 { WHITE } else { INK },
            ));
        }
    }
    let fits = names.iter().all(|name| text_width(name) < cell - 8);
    let (x, y) = match fits {
        true => (
            Axis::labels("", names.iter().copied()),
            Axis::labels("", names.iter().copied()),
        ),
        false => (
            Axis::labels("", (1..=count).map(|number| format!("({number})"))),
            Axis::labels("", rows),
        ),
    };
    let panel = Panel {
        frame: Framing::Square,
        ..Panel::new(x, y.reversed(), marks)
    };
    let caption = "Pearson correlations: blue is negative, red is positive, and a larger, darker circle is stronger. Categories with more than two labels have no order and are left out.";
    Plot {
        width: side + cell * count,
        ..Plot::single(panel, 0, Vec::new())
    }
    .into_figure("correlations".to_owned(), caption.to_owned(), numbers)
}
