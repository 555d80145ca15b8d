//! A contour map of the two leading factors, faded where there are no runs.

mod colours;
mod contours;

use super::view::{Predicted, View};
use super::{MOST_POINTS, file_stem};
use crate::figure::{Axis, Figure, INK, Mark, Panel, Plot, Point, SINGLE_COLUMN, Style, WHITE};
use colours::ColourScale;
use contours::Surface;
use filmfit::dataset::Recipes;
use filmfit::numbers::{range, spaced};
use filmfit::table::Frame;
use filmfit::{Model, Result};
use itertools::Itertools;
use std::ops::Range;

/// The settings of a number at which the model is asked.
const GRID_POINTS: usize = 33;
/// A category is drawn as one strip for each level.
const MOST_STRIPS: usize = 25;
const STRIP_HALF_HEIGHT: f64 = 0.44;
/// A veil of white is laid at each of these distances from the nearest run, in ranges of the two factors.
const VEILS: [f64; 8] = [0.18, 0.21, 0.24, 0.27, 0.30, 0.33, 0.36, 0.39];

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
    let colours = ColourScale::covering(low, high);
    let panels = vec![
        grid.panel(&recipes, &predicted.value, &colours),
        colours.colour_bar(view.quantity.label()),
    ];
    let plot = Plot::new(panels, Vec::new())
        .with_width(SINGLE_COLUMN)
        .with_panel_height(grid.height());
    let name = file_stem("map", response, view.quantity);
    let caption = format!(
        "Predicted {} over the two leading factors. \
         Circles are runs, and the map fades away from them.{}",
        view.quantity.bare(),
        view.describe_other_factors(&[grid.x_factor, grid.y_factor])
    );
    let numbers = grid.numbers(&recipes, &predicted);
    Ok(Some(plot.into_figure(name, caption, numbers)))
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
                spaced(view.data.range(factor), GRID_POINTS).collect()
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

    fn panel(&self, recipes: &Recipes, values: &[f64], colours: &ColourScale) -> Panel {
        let runs = self.runs();
        let distance = |recipe| self.distance_to_nearest(self.settings_of(recipe), &runs);
        let distances = recipes.iter().map(distance).collect_vec();
        let mut marks = if self.has_strips() {
            self.strips(values, &distances, colours)
        } else {
            self.shading(values, &distances, self.ends(self.y_factor), colours)
        };
        marks.push(self.circles(&runs));
        let x_title = self.view.factor(self.x_factor).quantity.label();
        Panel::new(
            Axis::around(x_title, self.x.iter().copied()),
            self.y_axis(),
            marks,
        )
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

    fn ends(&self, factor: usize) -> Range<f64> {
        let (low, high) = self.view.data.range(factor);
        low..high
    }

    fn settings_of(&self, recipe: &[f64]) -> Point {
        (recipe[self.x_factor], recipe[self.y_factor])
    }

    /// The settings of the runs to which both factors apply.
    fn runs(&self) -> Vec<Point> {
        let settings = self
            .view
            .runs
            .iter()
            .map(|run| self.settings_of(run.recipe));
        settings
            .filter(|(x, y)| !x.is_nan() && !y.is_nan())
            .collect()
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

    /// The bands of colour over a stretch of y, and the veils over them.
    fn shading(
        &self,
        values: &[f64],
        distances: &[f64],
        y: Range<f64>,
        colours: &ColourScale,
    ) -> Vec<Mark> {
        let x = self.x[0]..self.x[GRID_POINTS - 1];
        let values = Surface::new(values, GRID_POINTS, x.clone(), y.clone());
        let distances = Surface::new(distances, GRID_POINTS, x, y);
        // A value on the edge of a band belongs to it, however it was rounded.
        let rounding = 1e-6 * colours.step;
        let bands = colours
            .bands()
            .map(|band| Mark::Area(values.region_above(band.start - rounding), band.style));
        let veil = Style::plain(WHITE).faint(0.17);
        let veils = VEILS.map(|distance| Mark::Area(distances.region_above(distance), veil));
        bands.chain(veils).collect()
    }

    /// Each row of the grid as a surface of two equal rows.
    fn strips(&self, values: &[f64], distances: &[f64], colours: &ColourScale) -> Vec<Mark> {
        let rows = values
            .chunks(GRID_POINTS)
            .zip(distances.chunks(GRID_POINTS));
        let mut marks = Vec::new();
        for (row, (values, distances)) in rows.enumerate() {
            let y = row as f64 - STRIP_HALF_HEIGHT..row as f64 + STRIP_HALF_HEIGHT;
            marks.extend(self.shading(&values.repeat(2), &distances.repeat(2), y, colours));
        }
        marks
    }

    fn circles(&self, runs: &[Point]) -> Mark {
        let place = |&(x, y): &Point| {
            if !self.has_strips() {
                return Some((x, y));
            }
            let strip = self.y.iter().position(|&code| code == y)?;
            Some((x, strip as f64))
        };
        let step = runs.len().div_ceil(MOST_POINTS).max(1);
        let points = runs.iter().step_by(step).filter_map(place).collect();
        Mark::Points(points, Style::plain(INK).hollow())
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
