//! Draws a plot as SVG: its legend, and each panel's marks, axes and title.

use super::font::shortened;
use super::layout::{KeyLayout, LONGEST_LABEL, Layout, PanelLayout, Position, TICK_LENGTH};
use super::pen::{self, Canvas, Drawn, THICK, THIN};
use super::{Anchor, Axis, Framing, INK, Key, Mark, Panel, Plot, Point, Symbol, WHITE};
use itertools::Itertools;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

type Chart<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<Axis, Axis>>;

const PER_MILLIMETRE: f64 = 20.0;
const MARKER_RADIUS: i32 = 17;
/// A panel has smaller markers if one of its series has more points than this.
const CROWD: usize = 80;

/// The plot as SVG, sized in millimetres.
pub(super) fn svg(plot: &Plot) -> String {
    let layout = Layout::of(plot);
    let mut drawing = String::new();
    let backend = SVGBackend::with_string(&mut drawing, (plot.width as u32, layout.height as u32));
    draw_plot(&backend.into_drawing_area(), plot, &layout).expect("a string can be drawn on");
    sized_in_millimetres(&drawing, plot.width, layout.height)
}

/// Replaces plotters' opening tag, which gives the size in pixels.
fn sized_in_millimetres(drawing: &str, width: i32, height: i32) -> String {
    let body = drawing.split_once('>').map_or("", |(_, body)| body);
    let size = format!(
        r#"width="{}mm" height="{}mm" viewBox="0 0 {width} {height}""#,
        f64::from(width) / PER_MILLIMETRE,
        f64::from(height) / PER_MILLIMETRE
    );
    format!(r#"<svg xmlns="http://www.w3.org/2000/svg" {size} stroke-linejoin="round">{body}"#)
}

fn draw_plot(canvas: &Canvas, plot: &Plot, layout: &Layout) -> Drawn {
    canvas.fill(&WHITE)?;
    for (key, layout) in plot.legend.iter().zip(&layout.keys) {
        draw_key(canvas, key, layout)?;
    }
    for (panel, layout) in plot.panels.iter().zip(&layout.panels) {
        draw_panel(canvas, panel, layout)?;
    }
    canvas.present()
}

fn draw_key(canvas: &Canvas, key: &Key, layout: &KeyLayout) -> Drawn {
    let (x, y) = layout.position;
    let style = &key.style;
    let line = || pen::line(canvas, vec![(x, y), (x + 110, y)], style, THICK);
    match key.symbol {
        Symbol::Marker => pen::marker(canvas, (x + 90, y), MARKER_RADIUS, style)?,
        Symbol::Line => line()?,
        Symbol::LineAndMarker => {
            line()?;
            pen::marker(canvas, (x + 55, y), MARKER_RADIUS, style)?;
        }
        Symbol::Patch => {
            let corners = rectangle((x + 40, y - 20), (x + 110, y + 20));
            pen::polygon(canvas, corners, style)?;
        }
        Symbol::Hatch => {
            let corners = rectangle((x + 10, y - 22), (x + 110, y + 22));
            pen::hatched(canvas, corners, style)?;
        }
    }
    let font = pen::font(&INK).pos(alignment(Anchor::Right));
    canvas.draw_text(&layout.label, &font, (x + 130, y))
}

fn draw_panel(canvas: &Canvas, panel: &Panel, layout: &PanelLayout) -> Drawn {
    let left_room = match panel.framing {
        Framing::ColourBar => 0,
        _ => layout.y_axis_room,
    };
    let corner = (layout.left - left_room, layout.top);
    let size = (
        layout.width + layout.y_axis_room,
        layout.height + layout.x_axis_room,
    );
    let area = canvas.clone().shrink(corner, size);
    let mut chart = ChartBuilder::on(&area)
        .x_label_area_size(layout.x_axis_room)
        .y_label_area_size(left_room)
        .right_y_label_area_size(layout.y_axis_room - left_room)
        .build_cartesian_2d(layout.x.clone(), layout.y.clone())?;
    let is_crowd = |mark: &Mark| matches!(mark, Mark::Points(points, _) if points.len() > CROWD);
    let radius = match panel.marks.iter().any(is_crowd) {
        true => MARKER_RADIUS * 2 / 3,
        false => MARKER_RADIUS,
    };
    for mark in &panel.marks {
        draw_mark(
            canvas,
            &chart,
            mark,
            radius,
            layout.width.min(LONGEST_LABEL),
        )?;
    }
    if panel.framing != Framing::None {
        draw_axes(canvas, &mut chart, layout)?;
    }
    if !layout.title.is_empty() {
        let font = pen::font(&INK).pos(Pos::new(HPos::Left, VPos::Bottom));
        canvas.draw_text(&layout.title, &font, (layout.left, layout.top - 10))?;
    }
    Ok(())
}

fn draw_axes(canvas: &Canvas, chart: &mut Chart, layout: &PanelLayout) -> Drawn {
    let stroke = INK.stroke_width(THIN);
    chart
        .configure_mesh()
        .disable_mesh()
        .set_all_tick_mark_size(TICK_LENGTH)
        .axis_style(stroke)
        .label_style(pen::font(&INK))
        .axis_desc_style(pen::font(&INK))
        .x_desc(&layout.x.title)
        .y_desc(&layout.y.title)
        .draw()?;
    // plotters draws the y axis just left of the box.
    let top_left = (layout.left - 1, layout.top);
    let bottom_right = (layout.left + layout.width, layout.top + layout.height);
    pen::outline(canvas, rectangle(top_left, bottom_right), stroke)
}

fn draw_mark(canvas: &Canvas, chart: &Chart, mark: &Mark, radius: i32, text_room: i32) -> Drawn {
    let positions = |points: &[Point]| {
        points
            .iter()
            .filter(|(x, y)| x.is_finite() && y.is_finite())
            .map(|point| chart.backend_coord(point))
            .collect_vec()
    };
    match mark {
        Mark::Line(points, style) => pen::line(canvas, positions(points), style, THICK),
        Mark::Segments(segments, style) => segments
            .iter()
            .try_for_each(|ends| pen::line(canvas, positions(ends), style, THIN)),
        Mark::Points(points, style) => {
            let mut centres = positions(points).into_iter().unique();
            centres.try_for_each(|centre| pen::marker(canvas, centre, radius, style))
        }
        Mark::Area(points, style) => {
            let mut corners = positions(points);
            corners.dedup();
            pen::polygon(canvas, corners, style)
        }
        Mark::Hatched(points, style) => pen::hatched(canvas, positions(points), style),
        Mark::Marker {
            centre,
            radius,
            style,
        } => pen::marker(canvas, chart.backend_coord(centre), *radius, style),
        Mark::Text {
            point,
            text,
            anchor,
            colour,
        } => {
            let font = pen::font(colour).pos(alignment(*anchor));
            let text = shortened(text, text_room);
            canvas.draw_text(&text, &font, chart.backend_coord(point))
        }
    }
}

/// The part of a text that touches its point.
fn alignment(anchor: Anchor) -> Pos {
    match anchor {
        Anchor::Centre => Pos::new(HPos::Center, VPos::Center),
        Anchor::Left => Pos::new(HPos::Right, VPos::Center),
        Anchor::Right => Pos::new(HPos::Left, VPos::Center),
        Anchor::Above => Pos::new(HPos::Center, VPos::Bottom),
    }
}

fn rectangle((left, top): Position, (right, bottom): Position) -> Vec<Position> {
    vec![(left, top), (right, top), (right, bottom), (left, bottom)]
}
