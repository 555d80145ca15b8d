//! A contour map of the two leading factors, faded where there are no runs.

mod colours;
mod contours;
mod layers;
mod markers;

use super::view::{Predicted, Run, View};
use super::{failure, file_stem};
use crate::figure::{Axis, Figure, Mark, Panel, Plot, Point, SINGLE_COLUMN};
use colours::ColourScale;
use contours::Surface;
use filmfit::dataset::Recipes;
use filmfit::numbers::{range, spaced};
use filmfit::table::Frame;
use filmfit::{Model, Result};
use itertools::Itertools;
use layers::Layer;
use std::ops::Range;

/// The settings of a number at which the model is asked.
const GRID_POINTS: usize = 33;
/// A category is drawn as one strip for each level.
const MOST_STRIPS: usize = 25;
const STRIP_HALF_HEIGHT: f64 = 0.44;

/// `None` unless two factors vary, one of them is a number, and the prediction changes over them.
pub fn map(model: &Model, response: usize) -> Result<Option<Figure>> {
    let view = View::new(model, response);
    let Some(grid) = Grid::over_leading_factors(&view) else {
        return Ok(None);
    };
    let recipes = grid.recipes();
    let predicted = view.predict(&recipes)?;
    let (low, high) = range(predicted.value.iter().copied());
    if high - low <= 1e-9 * high.abs() {
        return Ok(None);
    }
    let colours = match view.labels.len() {
        0 => Some(ColourScale::covering(low, high)),
        1 | 2 => Some(ColourScale::covering(0.0, 100.0)),
        _ => None,
    };
    let mut layers = match &colours {
        Some(colours) => vec![layers::bands(&predicted, colours)],
        None => layers::likeliest_labels(&predicted),
    };
    let runs = view.runs_along(&[grid.x_factor, grid.y_factor]);
    layers.push(layers::veils(grid.distances(&recipes, &runs)));
    let failing = layers::failing(&predicted);
    let is_hatched = failing.is_some();
    layers.extend(failing);

    let mut marks = grid.paint(&layers);
    let mut legend = Vec::new();
    for markers in markers::of_runs(&view, &runs, |run| grid.place(run)) {
        marks.push(markers.mark);
        legend.push(markers.key);
    }
    legend.extend(is_hatched.then(failure::hatching_key));
    let caption = caption(&grid, legend.len() > 1, is_hatched);
    let mut panels = vec![Panel::new(grid.x_axis(), grid.y_axis(), marks)];
    panels.extend(colours.map(|colours| colours.colour_bar(view.title())));
    let plot = Plot::new(panels, legend)
        .with_width(SINGLE_COLUMN)
        .with_panel_height(grid.height());
    let name = file_stem("map", response, view.quantity);
    let numbers = grid.numbers(&recipes, &predicted);
    Ok(Some(plot.into_figure(name, caption, numbers)))
}

fn caption(grid: &Grid, has_legend: bool, is_hatched: bool) -> String {
    let view = grid.view;
    let name = view.quantity.bare();
    let subject = match view.labels.len() {
        0 => format!("Predicted {name}"),
        1 | 2 => view.subject(),
        _ => format!("The likeliest label of {name}"),
    };
    let factors = [grid.x_factor, grid.y_factor];
    format!(
        "{subject} over the two leading factors. {} are runs, and the map fades away from them.{}{}{}",
        if has_legend { "Markers" } else { "Circles" },
        view.describe_other_factors(&factors),
        if is_hatched {
            failure::ABOUT_HATCHING
        } else {
            ""
        },
        view.describe_oddities(&factors)
    )
}

/// The settings of a number along x, and of a number or a category along y.
struct Grid<'a> {
    view: &'a View<'a>,
    x_factor: usize,
    y_factor: usize,
    x: Vec<f64>,
    y: Vec<f64>,
}

impl<'a> Grid<'a> {
    fn over_leading_factors(view: &'a View<'a>) -> Option<Self> {
        let ranked = view.ranked_factors();
        let x_factor = *ranked.iter().find(|&&factor| !view.is_category(factor))?;
        let is_drawable =
            |factor| !view.is_category(factor) || view.measured_levels(factor).len() > 1;
        let y_factor = *ranked
            .iter()
            .find(|&&factor| factor != x_factor && is_drawable(factor))?;
        let settings = |factor: usize| {
            if view.is_category(factor) {
                let commonest = view.measured_levels(factor).into_iter().take(MOST_STRIPS);
                view.sort_levels(factor, commonest)
            } else {
                spaced(view.range(factor), GRID_POINTS).collect()
            }
        };
        Some(Self {
            view,
            x_factor,
            y_factor,
            x: settings(x_factor),
            y: settings(y_factor),
        })
    }

    fn has_strips(&self) -> bool {
        self.view.is_category(self.y_factor)
    }

    fn height(&self) -> i32 {
        if self.has_strips() {
            (70 * self.y.len() as i32).max(980)
        } else {
            1000
        }
    }

    /// The typical recipe at each point of the grid, row by row.
    fn recipes(&self) -> Recipes {
        let data = self.view.data;
        let bases = data.sweep(
            &self.view.typical_recipe,
            self.y_factor,
            self.y.iter().copied(),
        );
        let row = |base| data.sweep(base, self.x_factor, self.x.iter().copied());
        let rows = bases.iter().map(row).collect_vec();
        Recipes::new(data.factors.len(), rows.iter().flat_map(Recipes::iter))
    }

    fn x_axis(&self) -> Axis {
        let title = self.view.factor(self.x_factor).quantity.label();
        Axis::around(title, self.x.iter().copied())
    }

    fn y_axis(&self) -> Axis {
        let factor = self.view.factor(self.y_factor);
        let settings = self.y.iter().copied();
        if self.has_strips() {
            let labels = settings.map(|code| factor.show(code));
            Axis::categorical(factor.quantity.label(), labels).reversed()
        } else {
            Axis::around(factor.quantity.label(), settings)
        }
    }

    fn settings_of(&self, recipe: &[f64]) -> Point {
        (recipe[self.x_factor], recipe[self.y_factor])
    }

    /// Each point's distance from the nearest run.
    fn distances(&self, recipes: &Recipes, runs: &[&Run]) -> Vec<f64> {
        let runs = runs
            .iter()
            .map(|run| self.settings_of(run.recipe))
            .collect_vec();
        let distance = |recipe| self.distance_to_nearest(self.settings_of(recipe), &runs);
        recipes.iter().map(distance).collect()
    }

    /// In ranges of the two factors, and 2 at most. Two levels are at least 1 apart.
    fn distance_to_nearest(&self, (x, y): Point, runs: &[Point]) -> f64 {
        let span = |settings: &[f64]| settings[GRID_POINTS - 1] - settings[0];
        let x_span = span(&self.x);
        let y_span = if self.has_strips() {
            1.0
        } else {
            span(&self.y)
        };
        let squared = |(run_x, run_y): &Point| {
            ((run_x - x) / x_span).powi(2) + ((run_y - y) / y_span).powi(2)
        };
        runs.iter().map(squared).fold(4.0, f64::min).sqrt()
    }

    /// The layers over the whole grid, or over each strip as a surface of two equal rows.
    fn paint(&self, layers: &[Layer]) -> Vec<Mark> {
        let ends = |settings: &[f64]| settings[0]..settings[GRID_POINTS - 1];
        let over = |layer: &Layer, values: &[f64], y: Range<f64>| {
            let surface = Surface::new(values, GRID_POINTS, ends(&self.x), y);
            let paints = layer.paints.iter();
            paints
                .map(|paint| paint.over(surface.region_above(paint.threshold)))
                .collect_vec()
        };
        if !self.has_strips() {
            let whole = |layer: &Layer| over(layer, &layer.values, ends(&self.y));
            return layers.iter().flat_map(whole).collect();
        }
        let strip = |(row, layer): (usize, &Layer)| {
            let values = &layer.values[row * GRID_POINTS..][..GRID_POINTS];
            let y = row as f64 - STRIP_HALF_HEIGHT..row as f64 + STRIP_HALF_HEIGHT;
            over(layer, &values.repeat(2), y)
        };
        (0..self.y.len())
            .cartesian_product(layers)
            .flat_map(strip)
            .collect()
    }

    /// `None` if its level has no strip.
    fn place(&self, run: &Run) -> Option<Point> {
        let (x, y) = self.settings_of(run.recipe);
        if !self.has_strips() {
            return Some((x, y));
        }
        let strip = self.y.iter().position(|&code| code == y)?;
        Some((x, strip as f64))
    }

    fn numbers(&self, recipes: &Recipes, predicted: &Predicted) -> Frame {
        let mut numbers = Frame::default();
        for index in [self.x_factor, self.y_factor] {
            let factor = self.view.factor(index);
            let settings = factor.column(recipes.column(index));
            numbers.columns.push((factor.quantity.label(), settings));
        }
        self.view.add_predicted(&mut numbers, predicted, "");
        numbers
    }
}
