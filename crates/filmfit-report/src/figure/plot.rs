//! A plot before it is drawn: its panels and its legend.

use super::{Axis, Mark, Style};

/// The width of a journal's column.
pub(crate) const SINGLE_COLUMN: i32 = 1700;
/// The width of a journal's page.
pub(crate) const DOUBLE_COLUMN: i32 = 3500;

/// Panels in rows, under one legend.
pub(crate) struct Plot {
    pub width: i32,
    pub columns: usize,
    /// The height inside each panel's axes. A square panel takes its own.
    pub panel_height: i32,
    pub panels: Vec<Panel>,
    pub legend: Vec<Key>,
}

impl Plot {
    /// One panel in a single column; more across the page, three to a row at most.
    pub fn new(panels: Vec<Panel>, legend: Vec<Key>) -> Self {
        let columns = match panels.len() {
            4 => 2,
            count => count.clamp(1, 3),
        };
        let width = match columns {
            1 => SINGLE_COLUMN,
            _ => DOUBLE_COLUMN,
        };
        Self {
            width,
            columns,
            panel_height: if columns == 3 { 760 } else { 980 },
            panels,
            legend,
        }
    }

    pub fn with_width(self, width: i32) -> Self {
        Self { width, ..self }
    }

    pub fn with_panel_height(self, panel_height: i32) -> Self {
        Self {
            panel_height,
            ..self
        }
    }
}

/// Marks on one pair of axes. Later marks cover earlier ones.
pub(crate) struct Panel {
    pub title: String,
    pub x: Axis,
    pub y: Axis,
    pub marks: Vec<Mark>,
    pub framing: Framing,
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
            framing: Framing::Box,
        }
    }

    pub fn with_title(self, title: String) -> Self {
        Self { title, ..self }
    }

    pub fn with_framing(self, framing: Framing) -> Self {
        Self { framing, ..self }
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
    LineAndMarker,
    Patch,
    Hatch,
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
