//! What each figure shows. Each kind has a file, which gives its marks, its caption and its numbers.

pub mod curves;
pub mod diagram;
mod failure;
pub mod fit;
pub mod map;
pub mod matrix;
mod standing;
pub mod study;
mod view;
mod window;

use crate::figure::{Axis, Framing, GREY, Mark, Panel, Point, Style};
use filmfit::dataset::Quantity;

/// The most panels of one figure.
const MOST_PANELS: usize = 12;
/// Of more runs than this, an even choice is drawn.
const MOST_POINTS: usize = 400;
/// The height of two panels side by side.
const PAIR_HEIGHT: i32 = 800;

/// The stem of a figure's files, such as `runs-2-thickness`.
/// The response's number keeps names apart that differ only in symbols.
fn file_stem(kind: &str, response: usize, quantity: &Quantity) -> String {
    let words = quantity
        .bare()
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty());
    let name: String = itertools::join(words, "-").chars().take(40).collect();
    format!("{kind}-{}-{name}", response + 1)
        .trim_end_matches('-')
        .to_owned()
}

/// An axis's title, such as "Measured thickness (nm)".
fn axis_title(words: &str, quantity: &Quantity) -> String {
    format!("{words} {}", quantity.label())
}

/// A thin grey line to compare the data with.
fn guide(from: Point, to: Point) -> Mark {
    Mark::Segments(vec![[from, to]], Style::plain(GREY))
}

/// Predicted against measured, on equal axes that hold `values`, over the line of perfect prediction.
fn parity_panel(
    quantity: &Quantity,
    values: impl IntoIterator<Item = f64>,
    mut marks: Vec<Mark>,
) -> Panel {
    let x = Axis::around(axis_title("Measured", quantity), values);
    let y = Axis {
        title: axis_title("Predicted", quantity),
        ..x.clone()
    };
    marks.insert(0, guide((x.start, y.start), (x.end, y.end)));
    Panel::new(x, y, marks).with_framing(Framing::Square)
}

/// The height of a panel that lists things, one to a line.
fn list_height(count: usize) -> i32 {
    let line_height = if count > 8 { 72 } else { 110 };
    count as i32 * line_height
}
