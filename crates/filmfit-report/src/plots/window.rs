//! The process window of a recipe.

use super::MOST_PANELS;
use crate::figure::{Axis, Figure, GREY, INK, Key, Mark, Panel, Pattern, Plot, Style, Symbol};
use filmfit::dataset::Factor;
use filmfit::decide::{Found, Objective, Window};
use filmfit::table::Frame;
use itertools::Itertools;

const FAILING: &str = "failing";
const ALL_GOALS: &str = "all goals";

impl Figure {
    /// The chance of meeting the goals along each factor of the best recipe. `None` where no goal is a limit.
    pub fn of_window(found: &Found) -> Option<Self> {
        let windows = &found.outlooks.first()?.windows;
        if windows.is_empty() {
            return None;
        }
        let goals = separate_goals(found);
        let best_recipe = found.predictions.recipes.get(0);
        let mut panels = Vec::new();
        let mut numbers = Frame::default();
        for window in windows.iter().take(MOST_PANELS) {
            let factor = &found.predictions.factors[window.factor];
            let curves = curves(window, &goals);
            panels.push(panel(window, factor, &curves, best_recipe[window.factor]));
            add_numbers(&mut numbers, window, factor, &curves);
        }
        let can_fail = found.predictions.failure.is_some();
        let caption = if can_fail {
            "The chance that a new run meets the goals, and that it fails, as one factor moves away from \
             the best recipe. A failed run meets no goal."
        } else {
            "The chance that a new run meets the goals as one factor moves away from the best recipe."
        };
        let plot = Plot::new(panels, legend(&goals, can_fail));
        Some(plot.into_figure("window".to_owned(), caption.to_owned(), numbers))
    }
}

/// A goal that has a curve of its own.
struct SeparateGoal<'a> {
    /// Its place among all goals.
    index: usize,
    text: &'a str,
    style: Style,
}

/// The goals that are limits. The curve of a single one is that of all goals, unless runs can fail.
fn separate_goals(found: &Found) -> Vec<SeparateGoal<'_>> {
    let goals = &found.goals;
    let limits = goals.iter().positions(Objective::has_limits).collect_vec();
    if limits.len() < 2 && found.predictions.failure.is_none() {
        return Vec::new();
    }
    // The solid line is kept for all goals together.
    let dashed = &Pattern::ALL[1..];
    let separate = |(series, index): (usize, usize)| SeparateGoal {
        index,
        text: &goals[index].text,
        style: Style::series(series).with_pattern(dashed[series % dashed.len()]),
    };
    limits.into_iter().enumerate().map(separate).collect()
}

/// A chance at each of a window's settings.
struct Curve<'a> {
    name: &'a str,
    chances: Vec<f64>,
    style: Style,
}

/// One for each separate goal, one for failure, and last the one for all goals.
fn curves<'a>(window: &Window, goals: &[SeparateGoal<'a>]) -> Vec<Curve<'a>> {
    let separate = goals.iter().map(|goal| Curve {
        name: goal.text,
        chances: window.chances[goal.index].clone(),
        style: goal.style,
    });
    let failing = window.failure.clone().map(|chances| Curve {
        name: FAILING,
        chances,
        style: failing_style(),
    });
    let together = Curve {
        name: ALL_GOALS,
        chances: window.together.clone(),
        style: Style::plain(INK),
    };
    separate.chain(failing).chain([together]).collect()
}

/// `chosen` is the recipe's own setting of the factor.
fn panel(window: &Window, factor: &Factor, curves: &[Curve], chosen: f64) -> Panel {
    let settings = window.settings.iter().copied();
    let x = match factor.levels {
        Some(_) => Axis::categorical(
            factor.quantity.label(),
            settings.map(|code| factor.show(code)),
        ),
        None => Axis::around(factor.quantity.label(), settings),
    };
    let point = |setting: usize, chance: f64| {
        let along = if x.is_categorical {
            setting as f64
        } else {
            window.settings[setting]
        };
        (along, 100.0 * chance)
    };

    let y = Axis::of_chance("Chance (%)");
    let mut marks = Vec::new();
    if let (Some(from), Some(to)) = (window.from, window.to) {
        marks.push(Mark::rectangle(from..to, y.start..y.end, window_style()));
    }
    for curve in curves {
        let chances = curve.chances.iter().enumerate();
        let points = chances
            .map(|(setting, &chance)| point(setting, chance))
            .collect();
        marks.push(if x.is_categorical {
            Mark::Points(points, curve.style)
        } else {
            Mark::Line(points, curve.style)
        });
    }
    if let Some(setting) = window.settings.iter().position(|&value| value == chosen) {
        marks.push(Mark::Marker {
            centre: point(setting, window.together[setting]),
            radius: 24,
            style: recipe_style(),
        });
    }
    Panel::new(x, y, marks)
}

fn add_numbers(numbers: &mut Frame, window: &Window, factor: &Factor, curves: &[Curve]) {
    let settings = factor.column(window.settings.iter().copied());
    numbers.columns.push((factor.quantity.label(), settings));
    for curve in curves {
        let header = format!("chance of {}", curve.name);
        numbers.numbers(header, curve.chances.iter().copied());
    }
}

fn legend(goals: &[SeparateGoal], can_fail: bool) -> Vec<Key> {
    let mut legend = vec![
        Key::new("recipe", recipe_style(), Symbol::Marker),
        Key::new("window", window_style(), Symbol::Patch),
        Key::new(ALL_GOALS, Style::plain(INK), Symbol::Line),
    ];
    for goal in goals {
        legend.push(Key::new(goal.text, goal.style, Symbol::LineAndMarker));
    }
    legend.extend(can_fail.then(|| Key::new(FAILING, failing_style(), Symbol::LineAndMarker)));
    legend
}

fn failing_style() -> Style {
    Style::plain(INK).with_pattern(Pattern::Cross).faint(0.7)
}

fn recipe_style() -> Style {
    Style::plain(INK).hollow().with_pattern(Pattern::Diamond)
}

fn window_style() -> Style {
    Style::plain(GREY).faint(0.25)
}
