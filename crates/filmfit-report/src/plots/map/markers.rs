//! The runs on a map.

use crate::figure::{INK, Key, Mark, Pattern, Point, Style, Symbol};
use crate::plots::MOST_POINTS;
use crate::plots::standing::Standing;
use crate::plots::view::{Run, View};
use itertools::Itertools;

/// The runs that are drawn alike, with their key.
pub(super) struct Markers {
    pub key: Key,
    pub mark: Mark,
}

/// One for each label of an outcome, and for each standing. `place` is `None` for a run that is off the map.
pub(super) fn of_runs(
    view: &View,
    runs: &[&Run],
    place: impl Fn(&Run) -> Option<Point>,
) -> Vec<Markers> {
    let label =
        |run: &Run| (view.is_outcome() && !run.measured.is_nan()).then_some(run.measured as usize);
    let kind = |run: &Run| (run.standing, label(run));
    let step = runs.len().div_ceil(MOST_POINTS).max(1);
    let markers = |(standing, label): (Standing, Option<usize>)| {
        let alike = runs.iter().filter(|run| kind(run) == (standing, label));
        let points = alike.step_by(step).filter_map(|run| place(run));
        let key = match label {
            Some(label) => Key::new(
                &view.labels[label],
                label_style(view, label),
                Symbol::Marker,
            ),
            None => standing.key(Style::plain(INK).hollow()),
        };
        Markers {
            mark: Mark::Points(points.collect(), key.style),
            key,
        }
    };
    runs.iter()
        .map(|run| kind(run))
        .sorted()
        .dedup()
        .map(markers)
        .collect()
}

/// Two labels lie on bands of colour, and many on their own tints.
fn label_style(view: &View, label: usize) -> Style {
    match label {
        _ if view.has_many_labels() => Style::series(label),
        0 => Style::plain(INK).hollow(),
        _ => Style::series(1).with_pattern(Pattern::Diamond),
    }
}
