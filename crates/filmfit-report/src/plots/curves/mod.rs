//! The response along each factor: which figures there are, and their captions and legends.

mod sweep;

use super::view::View;
use super::{MOST_PANELS, file_stem, list_height};
use crate::figure::{Figure, Key, Panel, Plot, Style, Symbol, text_width};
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
    /// The commonest levels of the category that matters most.
    fn choose(view: &View, ranked: &[usize]) -> Self {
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
    let y = sweeps.response_axis();
    let panels = drawn
        .into_iter()
        .map(|sweep| Panel::new(sweep.factor_axis, y.clone(), sweep.marks))
        .collect();
    let legend = if has_number(view, factors) {
        grouping.legend(view)
    } else {
        Vec::new()
    };
    let kind = match part {
        0 => "curves".to_owned(),
        _ => format!("curves{}", part + 1),
    };
    let name = file_stem(&kind, view.response, view.quantity);
    let caption = grid_caption(view, factors, grouping, &sweeps);
    let numbers = sweeps.into_numbers(factors.iter().copied().chain(grouping.category).unique());
    Ok(Plot::new(panels, legend).into_figure(name, caption, numbers))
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

    let interval = if sweeps.has_intervals() {
        "the 90 % interval of a new run and "
    } else {
        ""
    };
    let mut caption = format!(
        "{} along each factor, with {interval}the measured points.",
        view.quantity.bare()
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
    let panel = Panel::new(
        sweeps.response_axis(),
        sweep.factor_axis.reversed(),
        sweep.marks,
    );
    let name = file_stem(
        &format!("levels{}", category + 1),
        view.response,
        view.quantity,
    );
    let interval = if sweeps.has_intervals() {
        " with its 90 % interval"
    } else {
        ""
    };
    let caption = format!(
        "{} for each {}: the prediction{interval} in black, \
         and the measured runs in grey.{}",
        view.quantity.bare(),
        view.factor(category).quantity.bare(),
        view.describe_other_factors(&[category])
    );
    let plot = Plot::new(vec![panel], Vec::new()).with_panel_height(height);
    Ok(plot.into_figure(name, caption, sweeps.into_numbers([category])))
}
