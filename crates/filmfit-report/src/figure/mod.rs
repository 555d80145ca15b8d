//! A figure as panels of marks. It is drawn once, as SVG; every other form comes from that.
//!
//! A length is an `i32` in twentieths of a millimetre. A [`Point`] is in the units of its panel's axes.

mod axis;
mod draw;
mod files;
mod font;
mod hatch;
mod layout;
mod mark;
mod pen;
mod plot;
mod style;

pub(crate) use axis::{Axis, round_step};
pub(crate) use font::{TEXT, text_width};
pub(crate) use layout::label_width;
pub(crate) use mark::{Anchor, Mark, Point};
pub(crate) use plot::{DOUBLE_COLUMN, Framing, Key, Panel, Plot, SINGLE_COLUMN, Symbol};
pub(crate) use style::{Colour, GREY, INK, Pattern, Style, WHITE};

use filmfit::table::{Frame, Values};

/// A finished figure.
#[derive(Clone, Debug)]
pub struct Figure {
    /// The stem of its files' names.
    pub name: String,
    /// What it shows.
    pub caption: String,
    /// Whether it is wider than one column.
    pub is_wide: bool,
    /// The drawing, sized in millimetres.
    pub svg: String,
    /// Its numbers.
    pub data: Frame,
}

impl Plot {
    /// Draws the plot. `numbers` are those that it shows; their columns may differ in length.
    pub(crate) fn into_figure(mut self, name: String, caption: String, numbers: Frame) -> Figure {
        // One series needs no legend.
        if self.legend.len() == 1 {
            self.legend.clear();
        }
        Figure {
            name,
            caption,
            is_wide: self.width > SINGLE_COLUMN,
            svg: draw::svg(&self),
            data: padded(numbers),
        }
    }
}

/// The columns, each filled with empty cells to the length of the longest.
fn padded(mut frame: Frame) -> Frame {
    let lengths = frame.columns.iter().map(|(_, values)| values.len());
    let rows = lengths.max().unwrap_or(0);
    for (_, values) in &mut frame.columns {
        match values {
            Values::Numbers(numbers) => numbers.resize(rows, f64::NAN),
            Values::Texts(texts) => texts.resize(rows, String::new()),
        }
    }
    frame
}

/// A number's text with a true minus sign in place of the hyphen.
pub(crate) fn with_minus_sign(number: &str) -> String {
    number.replace('-', "−")
}
