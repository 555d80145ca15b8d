//! The paper's figures of scores and predictions.

use super::{guide, list_height, name, parity};
use crate::figure::{
    Anchor, Axis, DOUBLE, Figure, GREY, INK, Key, Mark, Panel, Plot, Style, Symbol, round_step,
};
use crate::text::study::models;
use filmfit::numbers::{counted, quantile, range, significant};
use filmfit::study::{ModelResult, ResponseStudy, StudyRun};
use filmfit::table::Frame;
use filmfit::validate::Scores;
use itertools::Itertools;

type Part = fn(&ModelResult) -> Scores;

/// The sets that have runs: their name, whether they are held out, and their look.
fn sets(response: &ResponseStudy) -> Vec<(&'static str, bool, Style)> {
    let both = [
        ("training", false, Style::series(0).hollow()),
        ("validation", true, Style::series(1)),
    ];
    both.into_iter()
        .filter(|(_, held_out, _)| response.runs.iter().any(|run| run.held_out == *held_out))
        .collect()
}

fn add_runs(numbers: &mut Frame, response: &ResponseStudy) {
    numbers.numbers("row", response.runs.iter().map(|run| f64::from(run.row)));
    numbers.texts(
        "set",
        response.runs.iter().map(|run| {
            if run.held_out {
                "validation"
            } else {
                "training"
            }
        }),
    );
    numbers.numbers(
        response.quantity.qualified("measured"),
        response.runs.iter().map(|run| run.measured),
    );
}

/// R² and RMSE at each depth.
pub fn depths(response: &ResponseStudy, at: usize) -> Figure {
    let labels = response
        .depths
        .iter()
        .map(|depth| depth.widths.iter().join("-"))
        .collect_vec();
    let mut numbers = Frame::default();
    numbers
        .numbers(
            "hidden layers",
            response
                .depths
                .iter()
                .map(|depth| depth.widths.len() as f64),
        )
        .texts("widths", &labels);
    let parts: [(&str, Part, Style); 2] = [
        ("training", |r| r.training, Style::series(0).hollow()),
        ("validation", |r| r.validation, Style::series(1)),
    ];
    let parts = &parts[..1 + usize::from(response.runs.iter().any(|run| run.held_out))];
    let mut panel = |title: String, score: fn(Scores) -> Option<f64>, is_r2: bool| {
        let series = parts
            .iter()
            .map(|(_, part, _)| {
                response
                    .depths
                    .iter()
                    .map(|depth| score(part(&depth.result)).unwrap_or(f64::NAN))
                    .collect_vec()
            })
            .collect_vec();
        let (low, high) = range(series.iter().flatten().copied().chain([0.0]));
        let (floor, top) = (low.max(-1.0), if is_r2 || high == 0.0 { 1.0 } else { high });
        let mut marks = vec![guide((-0.5, 0.0), (labels.len() as f64 - 0.5, 0.0))];
        for (((part, _, style), values), side) in parts.iter().zip(&series).zip([-0.43, 0.01]) {
            numbers.numbers(format!("{part} {title}"), values.iter().copied());
            for (depth, &value) in values
                .iter()
                .enumerate()
                .filter(|(_, value)| value.is_finite())
            {
                let left = depth as f64 + if parts.len() == 1 { -0.21 } else { side };
                let words = match () {
                    () if is_r2 && value > -9.95 => {
                        format!("{value:.*}", if value < 0.0 { 1 } else { 2 })
                    }
                    () if value.abs() < 1e-3 * top => "≈0".to_owned(),
                    () => significant(value, 2),
                };
                marks.push(Mark::rectangle(
                    (left, left + 0.42),
                    (0.0, value.max(floor)),
                    *style,
                ));
                marks.push(Mark::Text(
                    (left + 0.21, value.max(0.0)),
                    words.replace('-', "−"),
                    Anchor::Above,
                    INK,
                ));
            }
        }
        Panel::new(
            Axis::labels("Widths of the hidden layers", &labels),
            Axis::between(title, (floor * 1.05, top + 0.11 * (top - floor))),
            marks,
        )
    };
    let rmse = filmfit::dataset::Quantity {
        name: "RMSE".to_owned(),
        unit: response.quantity.unit.clone(),
    }
    .label();
    let panels = vec![
        panel("R²".to_owned(), |scores| scores.r2, true),
        panel(rmse, |scores| scores.rmse, false),
    ];
    let legend = parts
        .iter()
        .map(|(part, _, style)| Key::new(*part, *style, Symbol::Patch))
        .collect();
    let caption = format!(
        "R² and RMSE of {} for the best network of each depth. A bar below −1 is cut there.",
        response.quantity.bare()
    );
    Plot {
        height: 800,
        ..Plot::grid(panels, legend)
    }
    .into_figure(name("depths", at, &response.quantity), caption, numbers)
}

/// Measured against predicted for the line, the SVR and the network; one row of panels for each response.
pub fn parity_grid(responses: &[ResponseStudy], part: usize) -> Figure {
    let (mut panels, mut numbers) = (Vec::new(), Frame::default());
    for response in responses {
        let network = format!("{}-layer network", response.featured().widths.len());
        let models = [
            ("Linear", &response.linear),
            ("SVR", &response.svr),
            (&network, &response.featured().result),
        ];
        add_runs(&mut numbers, response);
        let all = response.runs.iter().map(|run| run.measured).chain(
            models
                .iter()
                .flat_map(|(_, result)| result.predicted.iter().copied()),
        );
        for (title, result) in models {
            numbers.numbers(
                response.quantity.qualified(title),
                result.predicted.iter().copied(),
            );
            let points = |held_out: bool| {
                response
                    .runs
                    .iter()
                    .zip(&result.predicted)
                    .filter(move |(run, _)| run.held_out == held_out)
                    .map(|(run, &value)| (run.measured, value))
            };
            let marks = sets(response)
                .into_iter()
                .map(|(_, held_out, style)| Mark::Points(points(held_out).collect(), style))
                .collect();
            panels.push(Panel {
                title: title.to_owned(),
                ..parity(&response.quantity, all.clone(), marks)
            });
        }
    }
    let legend = sets(&responses[0])
        .into_iter()
        .map(|(set, _, style)| Key::new(set, style, Symbol::Marker))
        .collect();
    let caption =
        "Predicted against measured values. Points on the grey line are predicted perfectly."
            .to_owned();
    Plot::grid(panels, legend).into_figure(format!("parity-{}", part + 1), caption, numbers)
}

/// Each run, measured and predicted.
pub fn runs(response: &ResponseStudy, at: usize) -> Figure {
    let network = response.featured();
    let pairs = response.runs.iter().zip(&network.result.predicted);
    let bar = |run: &StudyRun| {
        run.error.map(|error| {
            [run.measured - error, run.measured + error].map(|y| (f64::from(run.row), y))
        })
    };
    let values = pairs.clone().flat_map(|(run, &value)| {
        [
            value,
            run.measured - run.error.unwrap_or(0.0),
            run.measured + run.error.unwrap_or(0.0),
        ]
    });
    let y = Axis::around(response.quantity.label(), values);
    let (first, last) = range(response.runs.iter().map(|run| f64::from(run.row)));
    let margin = (0.03 * (last - first)).max(0.7);
    let x = Axis::stepped(
        "Row of the table",
        (first - margin, last + margin),
        round_step((last - first) / 10.0).max(1.0),
    );
    let (measured, predicted) = (
        Style::plain(INK).hollow(),
        Style {
            variant: 3,
            ..Style::series(1)
        },
    );
    let panel = |(set, held_out, _): (&str, bool, Style)| {
        let pairs = pairs.clone().filter(|(run, _)| run.held_out == held_out);
        let marks = vec![
            Mark::Segments(
                pairs.clone().filter_map(|(run, _)| bar(run)).collect(),
                Style::plain(INK),
            ),
            Mark::Points(
                pairs
                    .clone()
                    .map(|(run, _)| (f64::from(run.row), run.measured))
                    .collect(),
                measured,
            ),
            Mark::Points(
                pairs
                    .map(|(run, &value)| (f64::from(run.row), value))
                    .collect(),
                predicted.faint(0.85),
            ),
        ];
        Panel {
            title: format!("{}{} runs", set[..1].to_uppercase(), &set[1..]),
            ..Panel::new(x.clone(), y.clone(), marks)
        }
    };
    let mut numbers = Frame::default();
    add_runs(&mut numbers, response);
    numbers.numbers(
        response.quantity.qualified("error"),
        response
            .runs
            .iter()
            .map(|run| run.error.unwrap_or(f64::NAN)),
    );
    numbers.numbers(
        response.quantity.qualified("predicted"),
        network.result.predicted.iter().copied(),
    );
    let bars = if response.runs.iter().any(|run| run.error.is_some()) {
        " Bars are the stated errors of measurement."
    } else {
        ""
    };
    let caption = format!(
        "{} of each run, as measured and as the network with {} predicts it.{bars}",
        response.quantity.bare(),
        counted(network.widths.len(), "hidden layer")
    );
    let legend = vec![
        Key::new("measured", measured, Symbol::Marker),
        Key::new("predicted", predicted, Symbol::Marker),
    ];
    Plot {
        height: 800,
        ..Plot::grid(sets(response).into_iter().map(panel).collect(), legend)
    }
    .into_figure(name("runs", at, &response.quantity), caption, numbers)
}

/// Every model's validation error in every split.
pub fn spread(response: &ResponseStudy, at: usize) -> Option<Figure> {
    let errors = |(name, result): (String, &ModelResult)| {
        Some((
            name,
            result
                .spread
                .as_ref()?
                .splits
                .iter()
                .map(|scores| scores.rmse.unwrap_or(f64::NAN))
                .collect_vec(),
        ))
    };
    let all: Vec<(String, Vec<f64>)> = models(response).map(errors).collect::<Option<_>>()?;
    let pooled = all
        .iter()
        .flat_map(|(_, errors)| errors.iter().copied())
        .collect_vec();
    let most = range(pooled.iter().copied())
        .1
        .min(5.0 * quantile(&pooled, 0.75))
        .max(f64::MIN_POSITIVE);
    let (others, reported) = (
        Style::plain(GREY).faint(0.6),
        Style {
            variant: 3,
            ..Style::series(1)
        },
    );
    let (mut marks, mut numbers) = (Vec::new(), Frame::default());
    let title = filmfit::dataset::Quantity {
        name: "Validation RMSE".to_owned(),
        unit: response.quantity.unit.clone(),
    };
    for ((name, errors), row) in all.iter().zip((0..).map(f64::from)) {
        numbers.numbers(title.qualified(name), errors.iter().copied());
        let scattered = errors.iter().zip(0..).skip(1).map(|(&error, split)| {
            (
                error.min(most),
                row + 0.4 * ((f64::from(split) * 0.618).fract() - 0.5),
            )
        });
        let median = quantile(errors, 0.5).min(most);
        marks.extend([
            Mark::Points(scattered.collect(), others),
            Mark::Line(
                vec![(median, row - 0.38), (median, row + 0.38)],
                Style::plain(INK),
            ),
        ]);
        marks.push(Mark::Points(vec![(errors[0].min(most), row)], reported));
    }
    let panel = Panel::new(
        Axis::between(title.label(), (0.0, 1.03 * most)),
        Axis::labels("", all.iter().map(|(name, _)| name)).reversed(),
        marks,
    );
    let legend = vec![
        Key::new("reported split", reported, Symbol::Marker),
        Key::new("other splits", others, Symbol::Marker),
        Key::new("median", Style::plain(INK), Symbol::Line),
    ];
    let cut = if pooled.iter().any(|&error| error > most) {
        " Larger errors are drawn at the right edge."
    } else {
        ""
    };
    let caption = format!(
        "Validation error of {} in {} splits, with the whole procedure repeated for each.{cut}",
        response.quantity.bare(),
        all[0].1.len()
    );
    Some(
        Plot {
            width: DOUBLE,
            ..Plot::single(panel, list_height(all.len()), legend)
        }
        .into_figure(name("spread", at, &response.quantity), caption, numbers),
    )
}
