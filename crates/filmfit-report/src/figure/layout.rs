//! Where each part of a plot stands, from the measured sizes of its text.

use super::font::{TEXT, shortened, text_width};
use super::{Axis, Framing, Key, Panel, Plot};
use itertools::Itertools;

/// (x, y) as lengths from the figure's top left corner.
pub(super) type Position = (i32, i32);

pub(super) const TICK_LENGTH: i32 = 14;
pub(super) const LONGEST_LABEL: i32 = 760;
const LONGEST_KEY_LABEL: i32 = 2 * LONGEST_LABEL - 100;
/// The room for a key's symbol, and the gap to the next key.
const KEY_PADDING: i32 = 190;
const LINE_HEIGHT: i32 = TEXT * 13 / 10;
const MARGIN: i32 = 24;
const COLOUR_BAR_WIDTH: i32 = 70;

/// The length that a label takes, once it is shortened.
pub(crate) fn label_width(label: &str) -> i32 {
    text_width(label).min(LONGEST_LABEL)
}

pub(super) struct Layout {
    /// One for each of the legend's keys.
    pub keys: Vec<KeyLayout>,
    /// One for each panel.
    pub panels: Vec<PanelLayout>,
    pub height: i32,
}

pub(super) struct KeyLayout {
    /// The left end of its symbol.
    pub position: Position,
    pub label: String,
}

/// The box inside a panel's axes, and the text round it, shortened to fit.
pub(super) struct PanelLayout {
    pub left: i32,
    pub top: i32,
    pub width: i32,
    pub height: i32,
    /// The room beside the box for the text of the y axis.
    pub y_axis_room: i32,
    /// The room under the box for the text of the x axis.
    pub x_axis_room: i32,
    pub x: Axis,
    pub y: Axis,
    pub title: String,
}

impl Layout {
    pub fn of(plot: &Plot) -> Self {
        let mut layout = Self {
            keys: Vec::new(),
            panels: Vec::new(),
            height: MARGIN,
        };
        for labels in legend_rows(&plot.legend, plot.width) {
            layout.add_keys(labels, plot.width);
        }
        let columns = Columns::of(plot);
        for row in plot.panels.chunks(plot.columns) {
            layout.add_panels(row, &columns, plot.panel_height);
        }
        layout
    }

    /// Adds a centred row of keys at the bottom.
    fn add_keys(&mut self, labels: Vec<String>, width: i32) {
        let mut left = (width - keys_width(&labels)) / 2 + 30;
        for label in labels {
            let position = (left, self.height + LINE_HEIGHT / 2);
            left += key_width(&label);
            self.keys.push(KeyLayout { position, label });
        }
        self.height += LINE_HEIGHT;
    }

    /// Adds a row of panels at the bottom.
    fn add_panels(&mut self, row: &[Panel], columns: &Columns, panel_height: i32) {
        let has_titles = columns.are_lettered || !row[0].title.is_empty();
        let title_room = if has_titles {
            LINE_HEIGHT + 16
        } else {
            TEXT / 2
        };
        let top = self.height + title_room;
        let height = match row[0].framing {
            Framing::Square => columns.box_width,
            _ => panel_height,
        };
        let x_axis_room = x_axis_room(row);
        for (panel, column) in row.iter().zip(0..) {
            let mut left = MARGIN + columns.pitch * column;
            let mut width = COLOUR_BAR_WIDTH;
            let mut y_axis_room = y_axis_room(panel);
            let mut title = String::new();
            if panel.framing != Framing::ColourBar {
                left += columns.y_axis_room;
                width = columns.box_width;
                y_axis_room = columns.y_axis_room;
                title = columns.title(panel, self.panels.len());
            }
            self.panels.push(PanelLayout {
                left,
                top,
                width,
                height,
                y_axis_room,
                x_axis_room,
                x: fit_x_axis(&panel.x, width),
                y: fit_y_axis(&panel.y, height),
                title: shortened(&title, width + 30),
            });
        }
        self.height = top + height + x_axis_room + MARGIN;
    }
}

fn key_width(label: &str) -> i32 {
    KEY_PADDING + text_width(label)
}

fn keys_width(labels: &[String]) -> i32 {
    labels.iter().map(|label| key_width(label)).sum()
}

/// The keys' labels, wrapped like the words of a paragraph.
fn legend_rows(legend: &[Key], width: i32) -> Vec<Vec<String>> {
    let mut rows: Vec<Vec<String>> = Vec::new();
    for key in legend {
        let label = shortened(&key.label, LONGEST_KEY_LABEL);
        match rows.last_mut() {
            Some(row) if keys_width(row) + key_width(&label) <= width => row.push(label),
            _ => rows.push(vec![label]),
        }
    }
    rows
}

/// The widths that all panels but a colour bar share, so that their boxes line up.
struct Columns {
    /// From one column to the next.
    pitch: i32,
    y_axis_room: i32,
    box_width: i32,
    /// Whether the panels are marked (a), (b), ….
    are_lettered: bool,
}

impl Columns {
    fn of(plot: &Plot) -> Self {
        let is_bar = |panel: &&Panel| panel.framing == Framing::ColourBar;
        let bar = plot.panels.iter().find(is_bar);
        let charts = plot
            .panels
            .iter()
            .filter(|panel| !is_bar(panel))
            .collect_vec();

        let bar_room = bar.map_or(0, |bar| COLOUR_BAR_WIDTH + y_axis_room(bar));
        let count = plot.columns - usize::from(bar.is_some());
        let pitch = (plot.width - 2 * MARGIN - bar_room) / count as i32;

        let y_axis_room = charts
            .iter()
            .map(|panel| y_axis_room(panel))
            .fold(0, i32::max);
        let least_gap = if charts.len() > 1 { 60 } else { 30 };
        let gap = charts
            .iter()
            .map(|panel| overhang(&panel.x))
            .fold(least_gap, i32::max);
        Self {
            pitch,
            y_axis_room,
            box_width: pitch - y_axis_room - gap,
            are_lettered: charts.len() > 1,
        }
    }

    fn title(&self, panel: &Panel, index: usize) -> String {
        if !self.are_lettered {
            return panel.title.clone();
        }
        let letter = char::from(b'a' + (index % 26) as u8);
        format!("({letter}) {}", panel.title)
    }
}

/// How far the last number of an x axis may reach past its end.
fn overhang(axis: &Axis) -> i32 {
    match axis.ticks.last() {
        Some(tick) if !axis.is_categorical => text_width(&tick.label) / 2,
        _ => 0,
    }
}

fn y_axis_room(panel: &Panel) -> i32 {
    if panel.framing == Framing::None {
        return 0;
    }
    let labels = panel.y.ticks.iter().map(|tick| label_width(&tick.label));
    let title_room = if panel.y.title.is_empty() {
        0
    } else {
        LINE_HEIGHT + 14
    };
    2 * TICK_LENGTH + labels.fold(0, i32::max) + title_room
}

fn x_axis_room(row: &[Panel]) -> i32 {
    if row[0].framing == Framing::None {
        return 0;
    }
    let has_title = row.iter().any(|panel| !panel.x.title.is_empty());
    let title_room = if has_title { LINE_HEIGHT } else { 0 };
    2 * TICK_LENGTH + LINE_HEIGHT + title_room
}

fn fit_x_axis(axis: &Axis, length: i32) -> Axis {
    let mut axis = axis.clone();
    let spacing = tick_spacing(&axis, length);
    axis.title = shortened(&axis.title, length + 2 * TEXT);
    if axis.is_categorical {
        shorten_labels(&mut axis, spacing - 8);
    } else {
        let widths = axis.ticks.iter().map(|tick| text_width(&tick.label));
        let needed = widths.fold(0, i32::max) + TEXT / 2;
        thin_ticks(&mut axis, spacing, needed);
    }
    axis
}

fn fit_y_axis(axis: &Axis, length: i32) -> Axis {
    let mut axis = axis.clone();
    let spacing = tick_spacing(&axis, length);
    axis.title = shortened(&axis.title, length + 4 * TEXT);
    if axis.is_categorical {
        shorten_labels(&mut axis, LONGEST_LABEL);
    } else {
        thin_ticks(&mut axis, spacing, LINE_HEIGHT);
    }
    axis
}

/// The distance from one tick to the next, on an axis of this length.
fn tick_spacing(axis: &Axis, length: i32) -> i32 {
    let [first, second, ..] = &axis.ticks[..] else {
        return length;
    };
    let share = axis.share(second.value) - axis.share(first.value);
    (share.abs() * f64::from(length)) as i32
}

fn shorten_labels(axis: &mut Axis, room: i32) {
    for tick in &mut axis.ticks {
        tick.label = shortened(&tick.label, room);
    }
}

/// Leaves ticks out evenly, until those that remain are `needed` apart.
fn thin_ticks(axis: &mut Axis, spacing: i32, needed: i32) {
    let step = (needed as usize).div_ceil(spacing.max(1) as usize);
    axis.ticks = axis.ticks.drain(..).step_by(step).collect();
}
