//! A figure as panels of marks. It is drawn once, as SVG; every other form comes from that.

mod axis;
mod draw;
mod files;
mod font;

pub(crate) use axis::{Axis, round_step};
pub(crate) use font::{TEXT, text_width};

use filmfit::table::{Frame, Values};
pub(crate) use plotters::style::RGBColor as Colour;

/// Lengths are in twentieths of a millimetre. These are a journal's single and double column.
pub(crate) const SINGLE: i32 = 1700;
pub(crate) const DOUBLE: i32 = 3500;

/// Okabe and Ito's colours, which colour-blind readers can tell apart. Shapes and dashes repeat the difference for print.
pub(crate) const COLOURS: [Colour; 6] = [
    Colour(0, 114, 178),
    Colour(213, 94, 0),
    Colour(0, 158, 115),
    Colour(204, 121, 167),
    Colour(230, 159, 0),
    Colour(86, 180, 233),
];
pub(crate) const INK: Colour = Colour(30, 30, 30);
pub(crate) const GREY: Colour = Colour(140, 140, 140);
pub(crate) const WHITE: Colour = Colour(255, 255, 255);

pub(crate) type Point = (f64, f64);

/// How a series looks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Style {
    pub colour: Colour,
    /// Picks the marker's shape and the line's dashes.
    pub variant: usize,
    pub hollow: bool,
    pub opacity: f64,
}

impl Style {
    pub fn series(index: usize) -> Self {
        Self {
            variant: index,
            ..Self::plain(COLOURS[index % COLOURS.len()])
        }
    }

    pub fn plain(colour: Colour) -> Self {
        Self {
            colour,
            variant: 0,
            hollow: false,
            opacity: 1.0,
        }
    }

    pub fn hollow(self) -> Self {
        Self {
            hollow: true,
            ..self
        }
    }

    pub fn faint(self, opacity: f64) -> Self {
        Self { opacity, ..self }
    }
}

/// Something drawn in a panel's own units.
pub(crate) enum Mark {
    Line(Vec<Point>, Style),
    /// Thin straight lines: error bars, guides and edges.
    Segments(Vec<[Point; 2]>, Style),
    Points(Vec<Point>, Style),
    Area(Vec<Point>, Style),
    /// With its radius as a length.
    Disc(Point, i32, Style),
    Text(Point, String, Anchor, Colour),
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
    pub fn rectangle((left, right): Point, (bottom, top): Point, style: Style) -> Self {
        Self::Area(
            vec![(left, bottom), (right, bottom), (right, top), (left, top)],
            style,
        )
    }

    /// The area between two curves.
    pub fn band(x: &[f64], lower: &[f64], upper: &[f64], style: Style) -> Self {
        let outline = x.iter().zip(lower).chain(x.iter().zip(upper).rev());
        Self::Area(outline.map(|(&x, &y)| (x, y)).collect(), style.faint(0.16))
    }
}

pub(crate) struct Panel {
    pub title: String,
    pub x: Axis,
    pub y: Axis,
    pub marks: Vec<Mark>,
    pub frame: Framing,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Framing {
    Box,
    /// A box with equal sides.
    Square,
    /// A narrow box with its scale on the right.
    ColourBar,
    /// No axes.
    None,
}

impl Panel {
    pub fn new(x: Axis, y: Axis, marks: Vec<Mark>) -> Self {
        Self {
            title: String::new(),
            x,
            y,
            marks,
            frame: Framing::Box,
        }
    }
}

/// An entry of the legend.
pub(crate) struct Key {
    pub label: String,
    pub style: Style,
    pub symbol: Symbol,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Symbol {
    Marker,
    Line,
    Both,
    Patch,
}

impl Key {
    pub fn new(label: impl Into<String>, style: Style, symbol: Symbol) -> Self {
        Self {
            label: label.into(),
            style,
            symbol,
        }
    }
}

/// Panels in rows, under one legend.
pub(crate) struct Plot {
    pub width: i32,
    pub columns: usize,
    /// Of the area inside each panel's axes, unless it is square.
    pub height: i32,
    pub panels: Vec<Panel>,
    pub legend: Vec<Key>,
}

impl Plot {
    pub fn single(panel: Panel, height: i32, legend: Vec<Key>) -> Self {
        Self {
            width: SINGLE,
            columns: 1,
            height,
            panels: vec![panel],
            legend,
        }
    }

    /// One panel in a single column; more across the page, three to a row at most.
    pub fn grid(panels: Vec<Panel>, legend: Vec<Key>) -> Self {
        let columns = if panels.len() == 4 {
            2
        } else {
            panels.len().clamp(1, 3)
        };
        Self {
            width: if columns == 1 { SINGLE } else { DOUBLE },
            columns,
            height: if columns == 3 { 760 } else { 980 },
            panels,
            legend,
        }
    }

    /// `data` are the numbers that it shows; its columns may differ in length.
    pub fn into_figure(mut self, name: String, caption: String, mut data: Frame) -> Figure {
        // One series needs no legend.
        self.legend
            .truncate(if self.legend.len() > 1 { usize::MAX } else { 0 });
        let rows = data
            .columns
            .iter()
            .map(|(_, values)| values.len())
            .max()
            .unwrap_or(0);
        for (_, values) in &mut data.columns {
            match values {
                Values::Numbers(numbers) => numbers.resize(rows, f64::NAN),
                Values::Texts(texts) => texts.resize(rows, String::new()),
            }
        }
        Figure {
            name,
            caption,
            is_wide: self.width > SINGLE,
            svg: draw::svg(&self),
            data,
        }
    }
}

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
