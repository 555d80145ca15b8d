//! What each figure shows.

pub mod curves;
pub mod diagram;
pub mod fit;
pub mod map;
pub mod matrix;
pub mod study;
mod window;

use crate::figure::{Axis, Framing, GREY, Mark, Panel, Style};
use filmfit::dataset::Quantity;

/// A file's stem, such as `parity-2-thickness`. The response's number keeps names apart that differ only in symbols.
fn name(what: &str, response: usize, quantity: &Quantity) -> String {
    let words = quantity
        .bare()
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty());
    let stem: String = itertools::join(words, "-").chars().take(40).collect();
    format!("{what}-{}-{stem}", response + 1)
        .trim_end_matches('-')
        .to_owned()
}

/// An axis's title, such as "Measured thickness (nm)".
fn titled(words: &str, quantity: &Quantity) -> String {
    format!("{words} {}", quantity.label())
}

fn guide(from: (f64, f64), to: (f64, f64)) -> Mark {
    Mark::Segments(vec![[from, to]], Style::plain(GREY))
}

/// Predicted against measured, on equal axes that hold `values`, over the line of perfect prediction.
fn parity(quantity: &Quantity, values: impl IntoIterator<Item = f64>, marks: Vec<Mark>) -> Panel {
    let x = Axis::around(titled("Measured", quantity), values);
    let (y, (low, high)) = (
        Axis {
            title: titled("Predicted", quantity),
            ..x.clone()
        },
        x.ends,
    );
    let marks = [guide((low, low), (high, high))]
        .into_iter()
        .chain(marks)
        .collect();
    Panel {
        frame: Framing::Square,
        ..Panel::new(x, y, marks)
    }
}

/// The height of a panel that lists things, one to a line.
fn list_height(count: usize) -> i32 {
    count as i32 * if count > 8 { 72 } else { 110 }
}
