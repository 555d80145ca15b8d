//! Lines, polygons, markers and text in a [`Style`], as plotters' elements.

use super::font::{FAMILIES, TEXT};
use super::layout::Position;
use super::{Colour, Pattern, Style, WHITE, hatch};
use plotters::coord::Shift;
use plotters::element::DashedPathElement;
use plotters::prelude::*;

pub(super) type Canvas<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub(super) type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

pub(super) const THIN: u32 = 4;
pub(super) const THICK: u32 = 8;
const OUTLINE: u32 = 6;

pub(super) fn font(colour: &Colour) -> TextStyle<'_> {
    // plotters divides a font's size by 1.24.
    (FAMILIES, f64::from(TEXT) * 1.24).into_font().color(colour)
}

pub(super) fn line(canvas: &Canvas, path: Vec<Position>, style: &Style, thickness: u32) -> Drawn {
    let stroke = colour(style).stroke_width(thickness);
    let element = |dash: i32, gap: i32| DashedPathElement::new(path.clone(), dash, gap, stroke);
    match style.pattern {
        Pattern::Circle => canvas.draw(&PathElement::new(path, stroke)),
        Pattern::Square => canvas.draw(&element(44, 18)),
        Pattern::TriangleUp => canvas.draw(&element(12, 14)),
        Pattern::Diamond => canvas.draw(&element(80, 22)),
        Pattern::TriangleDown => canvas.draw(&element(26, 26)),
        Pattern::TriangleRight => canvas.draw(&element(110, 14)),
        Pattern::Cross => canvas.draw(&element(20, 20)),
    }
}

pub(super) fn polygon(canvas: &Canvas, corners: Vec<Position>, style: &Style) -> Drawn {
    canvas.draw(&Polygon::new(corners.clone(), fill(style)))?;
    if style.is_hollow {
        outline(canvas, corners, colour(style).stroke_width(OUTLINE))?;
    }
    Ok(())
}

pub(super) fn outline(canvas: &Canvas, mut corners: Vec<Position>, stroke: ShapeStyle) -> Drawn {
    // The first side is drawn twice, so that the first corner is joined like the others.
    corners.extend_from_within(..corners.len().min(2));
    canvas.draw(&PathElement::new(corners, stroke))
}

pub(super) fn marker(canvas: &Canvas, centre: Position, radius: i32, style: &Style) -> Drawn {
    // In tenths of the radius, with about equal areas.
    let offsets: &[Position] = match style.pattern {
        Pattern::Circle => return circle(canvas, centre, radius, style),
        Pattern::Cross => return cross(canvas, centre, radius, style),
        Pattern::Square => &[(-9, -9), (9, -9), (9, 9), (-9, 9)],
        Pattern::TriangleUp => &[(0, -14), (12, 8), (-12, 8)],
        Pattern::Diamond => &[(0, -13), (12, 0), (0, 13), (-12, 0)],
        Pattern::TriangleDown => &[(0, 14), (12, -8), (-12, -8)],
        Pattern::TriangleRight => &[(14, 0), (-8, 12), (-8, -12)],
    };
    let (x, y) = centre;
    let corner = |(dx, dy): &Position| (x + dx * radius / 10, y + dy * radius / 10);
    polygon(canvas, offsets.iter().map(corner).collect(), style)
}

fn circle(canvas: &Canvas, centre: Position, radius: i32, style: &Style) -> Drawn {
    canvas.draw(&Circle::new(centre, radius, fill(style)))?;
    if style.is_hollow {
        let stroke = colour(style).stroke_width(OUTLINE);
        canvas.draw(&Circle::new(centre, radius, stroke))?;
    }
    Ok(())
}

/// Over a white rim, so that it shows on any ground.
fn cross(canvas: &Canvas, (x, y): Position, radius: i32, style: &Style) -> Drawn {
    let rim = WHITE.mix(style.opacity).stroke_width(2 * THICK);
    for (stroke, arm) in [
        (rim, radius + 3),
        (colour(style).stroke_width(THICK), radius),
    ] {
        for rise in [arm, -arm] {
            canvas.draw(&PathElement::new(
                [(x - arm, y - rise), (x + arm, y + rise)],
                stroke,
            ))?;
        }
    }
    Ok(())
}

pub(super) fn hatched(canvas: &Canvas, corners: Vec<Position>, style: &Style) -> Drawn {
    let stroke = colour(style).stroke_width(THIN);
    let mut strokes = hatch::strokes(&corners).into_iter();
    strokes.try_for_each(|ends| canvas.draw(&PathElement::new(ends, stroke)))
}

fn colour(style: &Style) -> RGBAColor {
    style.colour.mix(style.opacity)
}

/// A hollow shape is nearly white inside, so that its outline stands clear of what it covers.
fn fill(style: &Style) -> ShapeStyle {
    if style.is_hollow {
        WHITE.mix(0.85 * style.opacity).filled()
    } else {
        colour(style).filled()
    }
}
