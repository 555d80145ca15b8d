//! The response along each factor.

use super::{list_height, name};
use crate::figure::{Axis, Figure, GREY, Key, Mark, Panel, Plot, Style, Symbol, text_width};
use filmfit::dataset::Factor;
use filmfit::numbers::{range, spaced};
use filmfit::table::Frame;
use filmfit::{DEFAULT_LEVEL, Dataset, Model, Result};
use itertools::Itertools;

const CURVE_POINTS: usize = 41;
const MOST_CURVES: usize = 6;
const MOST_PANELS: usize = 12;
const MOST_POINTS: usize = 400;

/// The factors that vary, those that matter most to a response first.
pub(super) fn ranked(model: &Model, response: usize) -> Vec<usize> {
    let (data, effects) = (model.data(), &model.findings()[response].effects);
    let rank = |&factor: &usize| {
        effects
            .iter()
            .position(|effect| effect.factor == data.factors[factor].quantity.name)
            .unwrap_or(usize::MAX)
    };
    (0..data.factors.len())
        .filter(|&factor| data.range(factor).0 < data.range(factor).1)
        .sorted_by_key(rank)
        .collect()
}

/// A category's levels in which the response was measured, without controls, the commonest first.
pub(super) fn levels(data: &Dataset, response: usize, factor: usize) -> Vec<f64> {
    let codes = measured(data, response)
        .filter(|(recipe, _)| !data.is_control(recipe))
        .map(|(recipe, _)| recipe[factor])
        .filter(|code| !code.is_nan());
    codes
        .map(|code| code as usize)
        .counts()
        .into_iter()
        .sorted_by_key(|&(code, count)| (std::cmp::Reverse(count), code))
        .map(|(code, _)| code as f64)
        .collect()
}

/// Levels as they are shown: labels that are numbers by their size, others as they came.
pub(super) fn in_order(factor: &Factor, codes: impl Iterator<Item = f64>) -> Vec<f64> {
    let key = |&code: &f64| factor.show(code).parse().unwrap_or(f64::INFINITY);
    codes
        .sorted_by(|a, b| key(a).total_cmp(&key(b)).then(a.total_cmp(b)))
        .collect()
}

pub(super) fn measured(
    data: &Dataset,
    response: usize,
) -> impl Iterator<Item = (&[f64], f64)> + Clone {
    data.recipes
        .iter()
        .zip(data.responses[response].values())
        .filter(|(_, y)| !y.is_nan())
}

/// The sentence that says where the factors that are not drawn stand.
pub(super) fn held_at(data: &Dataset, base: &[f64], drawn: &[usize]) -> String {
    let mut others = base.to_vec();
    drawn.iter().for_each(|&factor| others[factor] = f64::NAN);
    Some(data.describe(&others))
        .filter(|words| !words.is_empty())
        .map_or_else(String::new, |words| {
            format!(" Factors that are not varied stand at {words}.")
        })
}

/// One response's view through the typical recipe.
struct Slice<'a> {
    model: &'a Model,
    response: usize,
    base: Vec<f64>,
    spans: Vec<f64>,
    numbers: Frame,
}

impl Slice<'_> {
    /// The measured points for a sweep of `factor` through `base`: those within a tenth of every other range, and the rest.
    fn points(
        &self,
        base: &[f64],
        factor: usize,
        keep: impl Fn(&[f64]) -> bool,
    ) -> [Vec<(f64, f64)>; 2] {
        let is_near = |recipe: &[f64]| {
            (0..base.len()).all(|at| {
                at == factor
                    || recipe[at].is_nan()
                    || (recipe[at] - base[at]).abs() <= 0.1 * self.spans[at]
            })
        };
        let runs = measured(self.model.data(), self.response).filter(|(recipe, _)| keep(recipe));
        let step = self.model.findings()[self.response]
            .rows
            .div_ceil(MOST_POINTS);
        [true, false].map(|near| {
            runs.clone()
                .filter(|(recipe, _)| is_near(recipe) == near)
                .step_by(step)
                .map(|(recipe, y)| (recipe[factor], y))
                .collect()
        })
    }

    fn predict(
        &mut self,
        base: &[f64],
        factor: usize,
        values: &[f64],
        series: &str,
    ) -> Result<[Vec<f64>; 3]> {
        let data = self.model.data();
        let columns = self.model.predict_response(
            self.response,
            &data.sweep(base, factor, values.iter().copied()),
            DEFAULT_LEVEL,
        )?;
        for (word, column) in ["predicted", "lower", "upper"].iter().zip(&columns) {
            self.numbers.numbers(
                data.responses[self.response]
                    .quantity
                    .qualified(format!("{word} {series}").trim()),
                column.iter().copied(),
            );
        }
        Ok(columns)
    }

    /// A curve along a number for each series: a level of `category`, or the base recipe alone.
    fn curves(
        &mut self,
        factor: usize,
        series: &[Option<(usize, f64)>],
        all: &mut Vec<f64>,
    ) -> Result<(Axis, Vec<Mark>)> {
        let data = self.model.data();
        let x = spaced(data.range(factor), CURVE_POINTS).collect_vec();
        self.numbers
            .numbers(data.factors[factor].quantity.label(), x.iter().copied());
        let mut layers: [Vec<Mark>; 4] = Default::default();
        for (index, level) in series.iter().enumerate() {
            let (style, mut base) = (Style::series(index), self.base.clone());
            level
                .iter()
                .for_each(|&(category, code)| base[category] = code);
            let label = level
                .map(|(category, code)| data.factors[category].show(code))
                .unwrap_or_default();
            let [value, lower, upper] = self.predict(&base, factor, &x, &label)?;
            let [near, far] = self.points(&base, factor, |recipe| {
                level.is_none_or(|(category, code)| recipe[category] == code)
            });
            all.extend(value.iter().chain(&lower).chain(&upper));
            layers[0].extend(
                lower[0]
                    .is_finite()
                    .then(|| Mark::band(&x, &lower, &upper, style)),
            );
            layers[1].push(Mark::Points(far, style.faint(0.3)));
            layers[2].push(Mark::Line(x.iter().copied().zip(value).collect(), style));
            layers[3].push(Mark::Points(near, style));
        }
        Ok((
            Axis::around(data.factors[factor].quantity.label(), x),
            layers.into_iter().flatten().collect(),
        ))
    }

    /// A prediction for each level of a category, with levels along x unless `is_list`.
    fn intervals(
        &mut self,
        factor: usize,
        is_list: bool,
        all: &mut Vec<f64>,
    ) -> Result<(Axis, Vec<Mark>)> {
        let (category, base) = (&self.model.data().factors[factor], self.base.clone());
        let codes = in_order(
            category,
            (0..category.levels.iter().flatten().count()).map(|code| code as f64),
        );
        let labels = codes.iter().map(|&code| category.show(code)).collect_vec();
        self.numbers.texts(category.quantity.label(), &labels);
        let [value, lower, upper] = self.predict(&base, factor, &codes, "")?;
        all.extend(value.iter().chain(&lower).chain(&upper));
        let place = |code: f64, aside: f64, y: f64| {
            let along = codes
                .iter()
                .position(|&other| other == code)
                .map_or(f64::NAN, |at| at as f64 + aside);
            if is_list { (y, along) } else { (along, y) }
        };
        let [near, far] = self.points(&base, factor, |_| true).map(|points| {
            points
                .into_iter()
                .map(|(code, y)| place(code, 0.2, y))
                .collect()
        });
        let (runs, predicted) = (
            Style::plain(GREY),
            Style {
                variant: 3,
                ..Style::plain(crate::figure::INK)
            },
        );
        let bars = itertools::izip!(&codes, lower, upper)
            .map(|(&code, lower, upper)| [place(code, -0.1, lower), place(code, -0.1, upper)]);
        let marks = vec![
            Mark::Points(far, runs.faint(0.4)),
            Mark::Points(near, runs),
            Mark::Segments(
                bars.collect(),
                Style {
                    variant: 0,
                    ..predicted
                },
            ),
            Mark::Points(
                codes
                    .iter()
                    .zip(value)
                    .map(|(&code, value)| place(code, -0.1, value))
                    .collect(),
                predicted,
            ),
        ];
        Ok((Axis::labels(category.quantity.label(), labels), marks))
    }

    /// The axis of the response: the runs, and predictions up to half their range beyond them.
    fn axis(&self, predicted: &[f64]) -> Axis {
        let response = &self.model.data().responses[self.response];
        let (low, high) = range(response.values());
        Axis::around(
            response.quantity.label(),
            predicted
                .iter()
                .map(|y| y.clamp(low - 0.5 * (high - low), high + 0.5 * (high - low)))
                .chain([low, high]),
        )
    }

    /// The numbers gathered so far, with the measured runs after them.
    fn take_numbers(&mut self, factors: &[usize]) -> Frame {
        let (data, mut numbers) = (self.model.data(), std::mem::take(&mut self.numbers));
        let runs = measured(data, self.response);
        for (&at, factor) in factors.iter().map(|at| (at, &data.factors[*at])) {
            numbers.columns.push((
                factor.quantity.qualified("of run"),
                factor.column(runs.clone().map(|(recipe, _)| recipe[at])),
            ));
        }
        numbers.numbers(
            data.responses[self.response].quantity.qualified("measured"),
            runs.map(|(_, y)| y),
        );
        numbers
    }
}

/// Grids of one panel for each factor, and a list for each category whose labels need more room.
pub fn along_factors(model: &Model, response: usize) -> Result<Vec<Figure>> {
    let (data, ranked) = (model.data(), ranked(model, response));
    let (quantity, is_category) = (&data.responses[response].quantity, |factor: usize| {
        data.factors[factor].levels.is_some()
    });
    let spans = (0..data.factors.len())
        .map(|at| {
            if is_category(at) {
                0.0
            } else {
                data.range(at).1 - data.range(at).0
            }
        })
        .collect();
    let mut slice = Slice {
        model,
        response,
        base: data.typical_recipe(),
        spans,
        numbers: Frame::default(),
    };
    let leading = ranked
        .iter()
        .copied()
        .find(|&factor| is_category(factor) && levels(data, response, factor).len() > 1);
    let codes = leading
        .map(|category| levels(data, response, category))
        .unwrap_or_default();
    let shown = if codes.len() > MOST_CURVES {
        4
    } else {
        MOST_CURVES
    };
    let series = leading.map_or(vec![None], |category| {
        in_order(&data.factors[category], codes.iter().copied().take(shown))
            .into_iter()
            .map(|code| Some((category, code)))
            .collect()
    });
    let needs_list = |&factor: &usize| {
        data.factors[factor].levels.as_ref().is_some_and(|levels| {
            levels
                .iter()
                .any(|level| (text_width(level) + 16) * levels.len() as i32 > 780)
        })
    };
    let has_curves = ranked.iter().any(|&factor| !is_category(factor));
    // A category that has a curve for each of its levels needs no panel of its own.
    let (lists, grid): (Vec<usize>, Vec<usize>) = ranked
        .into_iter()
        .filter(|&factor| !(has_curves && Some(factor) == leading && codes.len() <= shown))
        .partition(needs_list);
    let mut figures = Vec::new();
    for (part, factors) in grid
        .chunks(
            grid.len()
                .div_ceil(grid.len().div_ceil(MOST_PANELS).max(1))
                .max(1),
        )
        .enumerate()
    {
        let mut all = Vec::new();
        let drawn = factors.iter().map(|&factor| {
            if is_category(factor) {
                slice.intervals(factor, false, &mut all)
            } else {
                slice.curves(factor, &series, &mut all)
            }
        });
        let drawn: Vec<(Axis, Vec<Mark>)> = drawn.try_collect()?;
        let panels = drawn
            .into_iter()
            .map(|(x, marks)| Panel::new(x, slice.axis(&all), marks))
            .collect();
        let key = |(index, &(category, code)): (usize, &(usize, f64))| {
            let (factor, label) = (&data.factors[category], data.factors[category].show(code));
            Key::new(
                if label.parse::<f64>().is_ok() {
                    format!("{} {label}", factor.quantity.bare())
                } else {
                    label
                },
                Style::series(index),
                Symbol::Both,
            )
        };
        let legend = series
            .iter()
            .flatten()
            .filter(|_| factors.iter().any(|&factor| !is_category(factor)))
            .enumerate()
            .map(key)
            .collect();
        let varied = factors
            .iter()
            .copied()
            .filter(|_| factors.len() == 1)
            .chain(leading.filter(|leading| !factors.contains(leading)))
            .collect_vec();
        let some = if codes.len() > shown {
            format!(
                " Curves are for the {shown} commonest of {} labels.",
                codes.len()
            )
        } else {
            String::new()
        };
        let faint = if varied.len() < data.factors.len() {
            " Faint points were run at other settings of those factors."
        } else {
            ""
        };
        let caption = format!(
            "{} along each factor, with the 90 % interval of a new run and the measured points.{some}{}{faint}",
            quantity.bare(),
            held_at(data, &slice.base, &varied)
        );
        let what = if part == 0 {
            "curves".to_owned()
        } else {
            format!("curves{}", part + 1)
        };
        figures.push(
            Plot::grid(panels, legend).into_figure(
                name(&what, response, quantity),
                caption,
                slice.take_numbers(
                    &factors
                        .iter()
                        .copied()
                        .chain(leading)
                        .unique()
                        .collect_vec(),
                ),
            ),
        );
    }
    for factor in lists {
        let mut all = Vec::new();
        let (y, marks) = slice.intervals(factor, true, &mut all)?;
        let (height, category) = (
            list_height(y.ticks.len()).max(400),
            data.factors[factor].quantity.bare(),
        );
        let caption = format!(
            "{} for each {category}: the prediction with its 90 % interval in black, and the measured runs in grey.{}",
            quantity.bare(),
            held_at(data, &slice.base, &[factor])
        );
        let plot = Plot::single(
            Panel::new(slice.axis(&all), y.reversed(), marks),
            height,
            Vec::new(),
        );
        figures.push(plot.into_figure(
            name(&format!("levels{}", factor + 1), response, quantity),
            caption,
            slice.take_numbers(&[factor]),
        ));
    }
    Ok(figures)
}
