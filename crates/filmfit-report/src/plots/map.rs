//! A contour map of the two leading factors, faded where there are no runs.

use super::curves::{held_at, in_order, levels, measured, ranked};
use super::name;
use crate::figure::{
    Axis, Colour, Figure, Framing, INK, Mark, Panel, Plot, Point, SINGLE, Style, WHITE, round_step,
};
use contour::ContourBuilder;
use filmfit::dataset::Recipes;
use filmfit::numbers::{range, spaced};
use filmfit::table::Frame;
use filmfit::{DEFAULT_LEVEL, Model, Result};
use itertools::Itertools;

const GRID: usize = 33;
/// A veil of white is laid at each of these distances from the nearest run, in ranges of the two factors.
const VEILS: [f64; 8] = [0.18, 0.21, 0.24, 0.27, 0.30, 0.33, 0.36, 0.39];

/// Viridis, which is even in lightness, so it survives grey print and colour blindness.
fn shade(share: f64) -> Colour {
    let colorous::Color { r, g, b } = colorous::VIRIDIS.eval_continuous(share);
    Colour(r, g, b)
}

/// The outline of where `values`, row by row on an even grid over `x` and `y`, reach `threshold`.
fn region(values: &[f64], (x, y): (Point, Point), threshold: f64) -> Vec<Point> {
    // The library chamfers a grid's corners, so the border is repeated and then cut off.
    let rows = values.len() / GRID;
    let padded = (0..rows + 2)
        .cartesian_product(0..GRID + 2)
        .map(|(row, column)| values[(row.clamp(1, rows) - 1) * GRID + column.clamp(1, GRID) - 1]);
    let found = ContourBuilder::new(GRID + 2, rows + 2, true)
        .contours(&padded.collect_vec(), &[threshold])
        .expect("the grid has its size");
    let along = |place: f64, count: usize, (low, high): Point| {
        low + (high - low) * ((place - 1.5) / (count - 1) as f64).clamp(0.0, 1.0)
    };
    let mut outline: Vec<Point> = Vec::new();
    for ring in found[0]
        .geometry()
        .iter()
        .flat_map(|polygon| [polygon.exterior()].into_iter().chain(polygon.interiors()))
    {
        outline.extend(
            ring.coords()
                .map(|corner| (along(corner.x, GRID, x), along(corner.y, rows, y))),
        );
        // Each ring returns to the first corner, so that one outline holds all, and holes stay holes.
        outline.push(outline[0]);
    }
    outline
}

/// `None` unless two factors vary and one is a number.
pub fn map(model: &Model, response: usize) -> Result<Option<Figure>> {
    let (data, ranked) = (model.data(), ranked(model, response));
    let (quantity, is_number) = (&data.responses[response].quantity, |factor: usize| {
        data.factors[factor].levels.is_none()
    });
    let Some(across) = ranked.iter().copied().find(|&factor| is_number(factor)) else {
        return Ok(None);
    };
    let Some(up) = ranked.iter().copied().find(|&factor| {
        factor != across && (is_number(factor) || levels(data, response, factor).len() > 1)
    }) else {
        return Ok(None);
    };
    let (xs, base) = (
        spaced(data.range(across), GRID).collect_vec(),
        data.typical_recipe(),
    );
    let ys = if is_number(up) {
        spaced(data.range(up), GRID).collect_vec()
    } else {
        in_order(
            &data.factors[up],
            levels(data, response, up).into_iter().take(25),
        )
    };
    let lines = ys
        .iter()
        .map(|&y| {
            data.sweep(
                data.sweep(&base, up, [y]).get(0),
                across,
                xs.iter().copied(),
            )
        })
        .collect_vec();
    let grid = Recipes::new(base.len(), lines.iter().flat_map(Recipes::iter));
    let [values, lower, upper] = model.predict_response(response, &grid, DEFAULT_LEVEL)?;
    let (low, high) = range(values.iter().copied());
    if high - low <= 1e-9 * high.abs() {
        return Ok(None);
    }
    let runs = measured(data, response)
        .map(|(recipe, _)| (recipe[across], recipe[up]))
        .filter(|(x, y)| !x.is_nan() && !y.is_nan())
        .collect_vec();
    let (wide, tall) = (
        xs[GRID - 1] - xs[0],
        if is_number(up) {
            ys[GRID - 1] - ys[0]
        } else {
            1.0
        },
    );
    let gap = |recipe: &[f64]| {
        runs.iter()
            .map(|(x, y)| ((x - recipe[across]) / wide).powi(2) + ((y - recipe[up]) / tall).powi(2))
            .fold(4.0, f64::min)
            .sqrt()
    };
    let gaps = grid.iter().map(gap).collect_vec();

    let step = round_step((high - low) / 11.0);
    let (first, count) = (
        (low / step).floor(),
        ((high / step).ceil() - (low / step).floor()) as usize,
    );
    let bands = (0..count).map(|band| {
        (
            (first + band as f64) * step,
            Style::plain(shade((band as f64 + 0.5) / count as f64)),
        )
    });
    let layers = |values: &[f64], gaps: &[f64], y: Point| {
        let ends = ((xs[0], xs[GRID - 1]), y);
        let shaded = bands
            .clone()
            .map(|(from, style)| Mark::Area(region(values, ends, from - 1e-6 * step), style));
        shaded
            .chain(VEILS.map(|distance| {
                Mark::Area(
                    region(gaps, ends, distance),
                    Style::plain(WHITE).faint(0.17),
                )
            }))
            .collect_vec()
    };
    // A category is a strip for each level.
    let strip = |row: usize| {
        layers(
            &values[row * GRID..][..GRID].repeat(2),
            &gaps[row * GRID..][..GRID].repeat(2),
            (row as f64 - 0.44, row as f64 + 0.44),
        )
    };
    let (mut marks, y) = match is_number(up) {
        true => (
            layers(&values, &gaps, data.range(up)),
            Axis::around(data.factors[up].quantity.label(), ys.iter().copied()),
        ),
        false => (
            (0..ys.len()).flat_map(strip).collect(),
            Axis::labels(
                data.factors[up].quantity.label(),
                ys.iter().map(|&code| data.factors[up].show(code)),
            )
            .reversed(),
        ),
    };
    let place = |&(x, y): &Point| {
        if is_number(up) {
            Some((x, y))
        } else {
            ys.iter()
                .position(|&code| code == y)
                .map(|row| (x, row as f64))
        }
    };
    marks.push(Mark::Points(
        runs.iter()
            .step_by(runs.len().div_ceil(400).max(1))
            .filter_map(place)
            .collect(),
        Style::plain(INK).hollow(),
    ));
    let scale = Axis::stepped(
        quantity.label(),
        (first * step, (first + count as f64) * step),
        if count > 7 { 2.0 * step } else { step },
    );
    let swatches = bands
        .clone()
        .map(|(from, style)| Mark::rectangle((0.0, 1.0), (from, scale.ends.1), style))
        .collect();
    let bar = Panel {
        frame: Framing::ColourBar,
        ..Panel::new(
            Axis {
                ticks: Vec::new(),
                ..Axis::between("", (0.0, 1.0))
            },
            scale,
            swatches,
        )
    };
    let panels = vec![
        Panel::new(
            Axis::around(data.factors[across].quantity.label(), xs.iter().copied()),
            y,
            marks,
        ),
        bar,
    ];

    let mut numbers = Frame::default();
    numbers.columns.extend([across, up].map(|at| {
        (
            data.factors[at].quantity.label(),
            data.factors[at].column(grid.column(at)),
        )
    }));
    numbers
        .numbers(quantity.qualified("predicted"), values.iter().copied())
        .numbers(quantity.qualified("lower"), lower)
        .numbers(quantity.qualified("upper"), upper);
    let caption = format!(
        "Predicted {} over the two leading factors. Circles are runs, and the map fades away from them.{}",
        quantity.bare(),
        held_at(data, &base, &[across, up])
    );
    let height = if is_number(up) {
        1000
    } else {
        (70 * ys.len() as i32).max(980)
    };
    Ok(Some(
        Plot {
            width: SINGLE,
            columns: 2,
            height,
            panels,
            legend: Vec::new(),
        }
        .into_figure(name("map", response, quantity), caption, numbers),
    ))
}
