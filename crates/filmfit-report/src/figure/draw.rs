//! Lays a plot out from the measured sizes of its text, and draws it with plotters.

use super::font::{FAMILIES, TEXT, shortened, text_width};
use super::{Anchor, Axis, Colour, Framing, INK, Key, Mark, Panel, Plot, Style, Symbol};
use itertools::Itertools;
use plotters::coord::Shift;
use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

type Canvas<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;
type Place = (i32, i32);

const LINE: i32 = TEXT * 13 / 10;
const TICK: i32 = 14;
const MARGIN: i32 = 24;
const THIN: u32 = 4;
const THICK: u32 = 8;
const MARKER: i32 = 17;
const LONGEST_LABEL: i32 = 760;
const COLOUR_BAR: i32 = 70;

/// The plot as SVG, sized in millimetres.
pub(super) fn svg(plot: &Plot) -> String {
    let (keys, top) = place_legend(&plot.legend, plot.width);
    let (boxes, height) = place_panels(plot, top);
    let mut drawing = String::new();
    let draw = |canvas: Canvas| {
        canvas.fill(&WHITE)?;
        plot.legend
            .iter()
            .zip(keys)
            .try_for_each(|(key, at)| draw_key(&canvas, key, at))?;
        plot.panels
            .iter()
            .zip(&boxes)
            .try_for_each(|(panel, place)| draw_panel(&canvas, panel, place))?;
        canvas.present()
    };
    draw(
        SVGBackend::with_string(&mut drawing, (plot.width as u32, height as u32))
            .into_drawing_area(),
    )
    .expect("a string can be drawn on");
    let (wide, high, body) = (
        plot.width,
        height,
        drawing.split_once('>').map_or("", |(_, body)| body),
    );
    let size = format!(
        r#"width="{}mm" height="{}mm" viewBox="0 0 {wide} {high}""#,
        f64::from(wide) / 20.0,
        f64::from(high) / 20.0
    );
    format!(r#"<svg xmlns="http://www.w3.org/2000/svg" {size} stroke-linejoin="round">{body}"#)
}

/// Each key's place, in centred rows, and the height that they take.
fn place_legend(legend: &[Key], room: i32) -> (Vec<Place>, i32) {
    let mut rows: Vec<Vec<i32>> = Vec::new();
    for size in legend
        .iter()
        .map(|key| 190 + text_width(&shortened(&key.label, 2 * LONGEST_LABEL - 100)))
    {
        match rows
            .last_mut()
            .filter(|row| row.iter().sum::<i32>() + size <= room)
        {
            Some(row) => row.push(size),
            None => rows.push(vec![size]),
        }
    }
    let place = |(row, line): (&Vec<i32>, i32)| {
        let left = (room - row.iter().sum::<i32>()) / 2 + 30;
        (0..row.len())
            .map(|at| {
                (
                    left + row[..at].iter().sum::<i32>(),
                    MARGIN + LINE * line + LINE / 2,
                )
            })
            .collect_vec()
    };
    (
        rows.iter().zip(0..).flat_map(place).collect(),
        MARGIN + LINE * rows.len() as i32,
    )
}

/// The area inside a panel's axes, and the room beside it for their text.
struct Placed {
    corner: Place,
    size: Place,
    side: i32,
    below: i32,
    title: String,
}

fn side_room(panel: &Panel) -> i32 {
    let labels = panel
        .y
        .ticks
        .iter()
        .map(|(_, label)| text_width(label).min(LONGEST_LABEL))
        .max()
        .unwrap_or(0);
    if panel.frame == Framing::None {
        0
    } else {
        labels
            + 2 * TICK
            + if panel.y.title.is_empty() {
                0
            } else {
                LINE + 14
            }
    }
}

fn place_panels(plot: &Plot, mut top: i32) -> (Vec<Placed>, i32) {
    let is_bar = |panel: &&Panel| panel.frame == Framing::ColourBar;
    let bars = plot
        .panels
        .iter()
        .filter(is_bar)
        .map(|panel| side_room(panel) + COLOUR_BAR)
        .max();
    let charts = plot
        .panels
        .iter()
        .filter(|panel| !is_bar(panel))
        .collect_vec();
    let side = charts
        .iter()
        .map(|panel| side_room(panel))
        .max()
        .unwrap_or(0);
    // The last label of an axis reaches past its end.
    let overhang = charts
        .iter()
        .filter(|panel| !panel.x.is_labels)
        .filter_map(|panel| panel.x.ticks.last())
        .map(|(_, label)| text_width(label) / 2)
        .max();
    let cell = (plot.width - 2 * MARGIN - bars.unwrap_or(0))
        / (plot.columns - usize::from(bars.is_some())) as i32;
    let inner = cell
        - side
        - overhang
            .unwrap_or(0)
            .max(if charts.len() > 1 { 60 } else { 30 });
    let (mut placed, is_lettered) = (Vec::new(), charts.len() > 1);
    for row in plot.panels.chunks(plot.columns) {
        top += if is_lettered || !row[0].title.is_empty() {
            LINE + 16
        } else {
            TEXT / 2
        };
        let height = if row[0].frame == Framing::Square {
            inner
        } else {
            plot.height
        };
        let below = if row[0].frame == Framing::None {
            0
        } else {
            2 * TICK
                + LINE
                + if row.iter().all(|panel| panel.x.title.is_empty()) {
                    0
                } else {
                    LINE
                }
        };
        for (panel, column) in row.iter().zip(0..) {
            let left = MARGIN + cell * column;
            let letter = char::from(b'a' + (placed.len() % 26) as u8);
            placed.push(match panel.frame {
                Framing::ColourBar => Placed {
                    corner: (left, top),
                    size: (COLOUR_BAR, height),
                    side: side_room(panel),
                    below,
                    title: String::new(),
                },
                _ => {
                    let title = if is_lettered {
                        format!("({letter}) {}", panel.title)
                    } else {
                        panel.title.clone()
                    };
                    Placed {
                        corner: (left + side, top),
                        size: (inner, height),
                        side,
                        below,
                        title,
                    }
                }
            });
        }
        top += height + below + MARGIN;
    }
    (placed, top)
}

/// plotters divides a font's size by 1.24.
fn font(colour: &Colour) -> TextStyle<'_> {
    (FAMILIES, f64::from(TEXT) * 1.24).into_font().color(colour)
}

/// The axis with its text cut to the room there is. Numbers that would touch are thinned evenly.
fn fitted_axis(axis: &Axis, length: i32, is_across: bool) -> Axis {
    let mut axis = Axis {
        title: shortened(
            &axis.title,
            length + if is_across { 2 * TEXT } else { 4 * TEXT },
        ),
        ..axis.clone()
    };
    let spacing = match &axis.ticks[..] {
        [(first, _), (second, _), ..] => {
            ((axis.share(*second) - axis.share(*first)).abs() * f64::from(length)) as i32
        }
        _ => length,
    };
    if axis.is_labels {
        axis.ticks.iter_mut().for_each(|(_, label)| {
            *label = shortened(
                label,
                if is_across {
                    spacing - 8
                } else {
                    LONGEST_LABEL
                },
            )
        });
    } else {
        let needed = axis
            .ticks
            .iter()
            .map(|(_, label)| {
                if is_across {
                    text_width(label) + TEXT / 2
                } else {
                    LINE
                }
            })
            .max()
            .unwrap_or(1);
        axis.ticks = axis
            .ticks
            .into_iter()
            .step_by((needed as usize).div_ceil(spacing.max(1) as usize))
            .collect();
    }
    axis
}

fn draw_panel(canvas: &Canvas, panel: &Panel, placed: &Placed) -> Drawn {
    let Placed {
        corner: (left, top),
        size: (wide, high),
        side,
        below,
        ..
    } = *placed;
    let (x, y) = (
        fitted_axis(&panel.x, wide, true),
        fitted_axis(&panel.y, high, false),
    );
    let (before, after) = if panel.frame == Framing::ColourBar {
        (0, side)
    } else {
        (side, 0)
    };
    let area = canvas
        .clone()
        .shrink((left - before, top), (wide + side, high + below));
    let mut builder = ChartBuilder::on(&area);
    builder
        .x_label_area_size(below)
        .y_label_area_size(before)
        .right_y_label_area_size(after);
    let mut chart = builder.build_cartesian_2d(x.clone(), y.clone())?;
    for mark in &panel.marks {
        draw_mark(canvas, mark, &|point| chart.backend_coord(point), wide)?;
    }
    if panel.frame != Framing::None {
        let ink = INK.stroke_width(THIN);
        let mut mesh = chart.configure_mesh();
        mesh.disable_mesh()
            .set_all_tick_mark_size(TICK)
            .axis_style(ink)
            .label_style(font(&INK))
            .axis_desc_style(font(&INK));
        mesh.x_desc(&x.title).y_desc(&y.title).draw()?;
        let corners = [
            (left - 1, top),
            (left + wide, top),
            (left + wide, top + high),
            (left - 1, top + high),
        ];
        canvas.draw(&PathElement::new(corners.repeat(2)[..6].to_vec(), ink))?;
    }
    if !placed.title.is_empty() {
        canvas.draw_text(
            &shortened(&placed.title, wide + 30),
            &font(&INK).pos(Pos::new(HPos::Left, VPos::Bottom)),
            (left, top - 10),
        )?;
    }
    Ok(())
}

fn draw_mark(
    canvas: &Canvas,
    mark: &Mark,
    place: &dyn Fn(&(f64, f64)) -> Place,
    room: i32,
) -> Drawn {
    let places = |points: &[(f64, f64)]| {
        points
            .iter()
            .filter(|(x, y)| x.is_finite() && y.is_finite())
            .map(place)
            .collect_vec()
    };
    match mark {
        Mark::Line(points, style) => draw_line(canvas, places(points), style, THICK),
        Mark::Segments(segments, style) => segments
            .iter()
            .try_for_each(|ends| draw_line(canvas, places(ends), style, THIN)),
        Mark::Points(points, style) => {
            let radius = if points.len() > 80 {
                MARKER * 2 / 3
            } else {
                MARKER
            };
            places(points)
                .into_iter()
                .unique()
                .try_for_each(|at| draw_marker(canvas, at, style, radius))
        }
        Mark::Area(points, style) => {
            draw_shape(canvas, places(points).into_iter().dedup().collect(), style)
        }
        Mark::Disc(centre, radius, style) => draw_marker(canvas, place(centre), style, *radius),
        Mark::Text(point, text, anchor, colour) => {
            let position = match anchor {
                Anchor::Centre => Pos::new(HPos::Center, VPos::Center),
                Anchor::Left => Pos::new(HPos::Right, VPos::Center),
                Anchor::Right => Pos::new(HPos::Left, VPos::Center),
                Anchor::Above => Pos::new(HPos::Center, VPos::Bottom),
            };
            canvas.draw_text(
                &shortened(text, room.min(LONGEST_LABEL)),
                &font(colour).pos(position),
                place(point),
            )
        }
    }
}

fn draw_line(canvas: &Canvas, places: Vec<Place>, style: &Style, thickness: u32) -> Drawn {
    let stroke = style.colour.mix(style.opacity).stroke_width(thickness);
    match [
        None,
        Some((44, 18)),
        Some((12, 14)),
        Some((80, 22)),
        Some((26, 26)),
        Some((110, 14)),
    ][style.variant % 6]
    {
        Some((dash, gap)) => canvas.draw(&DashedPathElement::new(places, dash, gap, stroke)),
        None => canvas.draw(&PathElement::new(places, stroke)),
    }
}

fn draw_shape(canvas: &Canvas, mut corners: Vec<Place>, style: &Style) -> Drawn {
    let colour = style.colour.mix(style.opacity);
    if !style.hollow {
        return canvas.draw(&Polygon::new(corners, colour.filled()));
    }
    canvas.draw(&Polygon::new(
        corners.clone(),
        WHITE.mix(0.85 * style.opacity).filled(),
    ))?;
    corners.extend_from_within(..corners.len().min(2));
    canvas.draw(&PathElement::new(corners, colour.stroke_width(THIN + 2)))
}

fn draw_marker(canvas: &Canvas, (x, y): Place, style: &Style, radius: i32) -> Drawn {
    // In tenths of the radius, with about equal areas.
    let corners: &[Place] = match style.variant % 6 {
        0 if style.hollow => {
            canvas.draw(&Circle::new(
                (x, y),
                radius,
                WHITE.mix(0.85 * style.opacity).filled(),
            ))?;
            return canvas.draw(&Circle::new(
                (x, y),
                radius,
                style.colour.mix(style.opacity).stroke_width(THIN + 2),
            ));
        }
        0 => {
            return canvas.draw(&Circle::new(
                (x, y),
                radius,
                style.colour.mix(style.opacity).filled(),
            ));
        }
        1 => &[(-9, -9), (9, -9), (9, 9), (-9, 9)],
        2 => &[(0, -14), (12, 8), (-12, 8)],
        3 => &[(0, -13), (12, 0), (0, 13), (-12, 0)],
        4 => &[(0, 14), (12, -8), (-12, -8)],
        _ => &[(14, 0), (-8, 12), (-8, -12)],
    };
    draw_shape(
        canvas,
        corners
            .iter()
            .map(|(dx, dy)| (x + dx * radius / 10, y + dy * radius / 10))
            .collect(),
        style,
    )
}

fn draw_key(canvas: &Canvas, key: &Key, (x, y): Place) -> Drawn {
    if matches!(key.symbol, Symbol::Line | Symbol::Both) {
        draw_line(canvas, vec![(x, y), (x + 110, y)], &key.style, THICK)?;
    }
    match key.symbol {
        Symbol::Marker => draw_marker(canvas, (x + 90, y), &key.style, MARKER)?,
        Symbol::Both => draw_marker(canvas, (x + 55, y), &key.style, MARKER)?,
        Symbol::Patch => draw_shape(
            canvas,
            vec![
                (x + 40, y - 20),
                (x + 110, y - 20),
                (x + 110, y + 20),
                (x + 40, y + 20),
            ],
            &key.style,
        )?,
        Symbol::Line => {}
    }
    canvas.draw_text(
        &shortened(&key.label, 2 * LONGEST_LABEL - 100),
        &font(&INK).pos(Pos::new(HPos::Left, VPos::Center)),
        (x + 130, y),
    )
}
