//! The response along each factor: which figures there are, and their captions and legends.

mod runs;
mod sweep;

use super::standing::{Standing, describe_suspects};
use super::view::View;
use super::{MOST_PANELS, failure, file_stem, list_height};
use crate::figure::{Figure, GREY, INK, Key, Plot, Style, Symbol, text_width};
use filmfit::{Model, Result};
use itertools::Itertools;
use sweep::{Level, Orientation, Sweeps};

const MOST_CURVES: usize = 6;
/// The curves of a category that has more than [`MOST_CURVES`] levels.
const FEW_CURVES: usize = 4;
/// The room for a category's labels under a panel.
const LABELS_ROOM: i32 = 780;

/// Grids of one panel for each factor, and a list for each category whose labels need more room.
pub fn along_factors(model: &Model, response: usize) -> Result<Vec<Figure>> {
    let view = View::new(model, response);
    let mut factors = view.ranked_factors();
    let grouping = Grouping::choose(&view, &factors);
    // A category that has a curve for each of its levels needs no panel of its own.
    if !grouping.is_partial() && has_number(&view, &factors) {
        factors.retain(|&factor| Some(factor) != grouping.category);
    }
    let (listed, in_grids): (Vec<usize>, Vec<usize>) = factors
        .iter()
        .partition(|&&factor| needs_list(&view, factor));

    let mut figures = Vec::new();
    for (part, factors) in in_even_parts(&in_grids).enumerate() {
        figures.push(grid(&view, factors, &grouping, part)?);
    }
    for category in listed {
        figures.push(list(&view, category)?);
    }
    Ok(figures)
}

/// The levels that have a curve each. Without a category there is one curve.
#[derive(Default)]
struct Grouping {
    category: Option<usize>,
    /// In the order of the legend.
    shown: Vec<Level>,
    /// How many levels were measured.
    measured: usize,
}

impl Grouping {
    /// The commonest levels of the category that matters most. Many labels take the curves for themselves.
    fn choose(view: &View, ranked: &[usize]) -> Self {
        if view.has_many_labels() {
            return Self::default();
        }
        for &category in ranked.iter().filter(|&&factor| view.is_category(factor)) {
            let mut codes = view.measured_levels(category);
            let measured = codes.len();
            if measured < 2 {
                continue;
            }
            if measured > MOST_CURVES {
                codes.truncate(FEW_CURVES);
            }
            let codes = view.sort_levels(category, codes).into_iter();
            return Self {
                category: Some(category),
                shown: codes.map(|code| Level { category, code }).collect(),
                measured,
            };
        }
        Self::default()
    }

    /// Whether some levels have no curve.
    fn is_partial(&self) -> bool {
        self.shown.len() < self.measured
    }

    fn legend(&self, view: &View) -> Vec<Key> {
        let key = |(index, level): (usize, &Level)| {
            let mut label = level.label(view);
            // A number alone would not say what it is.
            if label.parse::<f64>().is_ok() {
                label = format!("{} {label}", view.factor(level.category).quantity.bare());
            }
            Key::new(label, Style::series(index), Symbol::LineAndMarker)
        };
        self.shown.iter().enumerate().map(key).collect()
    }
}

fn has_number(view: &View, factors: &[usize]) -> bool {
    factors.iter().any(|&factor| !view.is_category(factor))
}

/// Whether the factor has labels that are too wide to stand side by side.
fn needs_list(view: &View, factor: usize) -> bool {
    let labels = view.factor(factor).levels.as_deref().unwrap_or_default();
    let is_wide = |label: &String| (text_width(label) + 16) * labels.len() as i32 > LABELS_ROOM;
    labels.iter().any(is_wide)
}

/// The factors of each grid, in as few grids as can hold them.
fn in_even_parts(factors: &[usize]) -> impl Iterator<Item = &[usize]> {
    let parts = factors.len().div_ceil(MOST_PANELS).max(1);
    factors.chunks(factors.len().div_ceil(parts).max(1))
}

fn grid(view: &View, factors: &[usize], grouping: &Grouping, part: usize) -> Result<Figure> {
    let mut sweeps = Sweeps::new(view);
    let mut drawn = Vec::new();
    for &factor in factors {
        drawn.push(if view.is_category(factor) {
            sweeps.along_category(factor, Orientation::Upright)?
        } else {
            sweeps.along_number(factor, &grouping.shown)?
        });
    }
    let is_hatched = drawn.iter().any(|sweep| !sweep.failing.is_empty());
    let y = sweeps.response_axis();
    let panels = drawn
        .into_iter()
        .map(|sweep| sweep.into_panel(view, y.clone()));
    let legend = if has_number(view, factors) {
        legend(view, grouping.legend(view), Style::series(0), is_hatched)
    } else {
        legend(view, Vec::new(), Style::plain(GREY), is_hatched)
    };
    let kind = match part {
        0 => "curves".to_owned(),
        _ => format!("curves{}", part + 1),
    };
    let name = file_stem(&kind, view.response, view.quantity);
    let caption =
        grid_caption(view, factors, grouping, &sweeps) + &describe_marks(view, factors, is_hatched);
    let numbers = sweeps.into_numbers(factors.iter().copied().chain(grouping.category).unique());
    Ok(Plot::new(panels.collect(), legend).into_figure(name, caption, numbers))
}

/// The keys of the `series`, or of many labels, and after them those of special runs and of hatching.
fn legend(view: &View, mut series: Vec<Key>, runs: Style, is_hatched: bool) -> Vec<Key> {
    if view.has_many_labels() {
        let key = |(place, label)| Key::new(label, Style::series(place), Symbol::LineAndMarker);
        series.extend(view.labels.iter().enumerate().map(key));
    }
    // Among several series, such a key is for all of them.
    let runs = if series.is_empty() {
        runs
    } else {
        Style::plain(INK)
    };
    let mut standings = Standing::among(view.runs.iter().map(|run| run.standing));
    standings.retain(|&standing| standing != Standing::Measured || series.is_empty());
    series.extend(standings.into_iter().map(|standing| standing.key(runs)));
    series.extend(is_hatched.then(failure::hatching_key));
    series
}

/// The sentences, after a space, on what a reader could not tell from the legend.
fn describe_marks(view: &View, factors: &[usize], is_hatched: bool) -> String {
    let mut words = match view.labels {
        [_, _, _, ..] => " Runs stand in a row for each label, beyond 100 %.".to_owned(),
        [first, other] => format!(" Runs stand at 100 % for {first} and at 0 for {other}."),
        _ => describe_suspects(view.findings),
    };
    if view.has_failed_runs() {
        words += " Failed runs have no value, and stand in a strip of their own.";
    }
    if is_hatched {
        words += failure::ABOUT_HATCHING;
    }
    words + &view.describe_oddities(factors)
}

fn grid_caption(view: &View, factors: &[usize], grouping: &Grouping, sweeps: &Sweeps) -> String {
    // A factor with one of several panels still stands at its typical value in the others.
    let mut varied_everywhere = match factors {
        [only] => vec![*only],
        _ => Vec::new(),
    };
    varied_everywhere.extend(
        grouping
            .category
            .filter(|category| !factors.contains(category)),
    );

    let interval = match sweeps.has_intervals() {
        true if view.is_outcome() => "the 90 % interval of that chance and ",
        true => "the 90 % interval of a new run and ",
        false => "",
    };
    let mut caption = format!(
        "{} along each factor, with {interval}the measured points.",
        view.subject()
    );
    if grouping.is_partial() {
        caption += &format!(
            " Curves are for the {} commonest of {} labels.",
            grouping.shown.len(),
            grouping.measured
        );
    }
    caption += &view.describe_other_factors(&varied_everywhere);
    if varied_everywhere.len() < view.data.factors.len() {
        caption += " Faint points were run at other settings of those factors.";
    }
    caption
}

/// One category, with a line for each level.
fn list(view: &View, category: usize) -> Result<Figure> {
    let mut sweeps = Sweeps::new(view);
    let sweep = sweeps.along_category(category, Orientation::Sideways)?;
    let height = list_height(sweep.factor_axis.ticks.len()).max(400);
    let is_hatched = !sweep.failing.is_empty();
    let panel = sweep.into_panel(view, sweeps.response_axis());
    let name = file_stem(
        &format!("levels{}", category + 1),
        view.response,
        view.quantity,
    );
    let colours = match sweeps.has_intervals() {
        _ if view.has_many_labels() => "",
        true => ": the prediction with its 90 % interval in black, and the measured runs in grey",
        false => ": the prediction in black, and the measured runs in grey",
    };
    let caption = format!(
        "{} for each {}{colours}.{}{}",
        view.subject(),
        view.factor(category).quantity.bare(),
        view.describe_other_factors(&[category]),
        describe_marks(view, &[category], is_hatched)
    );
    let legend = legend(view, Vec::new(), Style::plain(GREY), is_hatched);
    let plot = Plot::new(vec![panel], legend).with_panel_height(height);
    Ok(plot.into_figure(name, caption, sweeps.into_numbers([category])))
}
