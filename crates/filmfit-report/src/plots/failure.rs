//! The hatching by which every figure shows where runs are likely to fail.

use crate::figure::{GREY, Key, Style, Symbol};
use itertools::Itertools;
use std::ops::Range;

/// Runs are likely to fail above this chance.
pub(super) const LIKELY: f64 = 0.5;
pub(super) const ABOUT_HATCHING: &str =
    " Hatching shows where over half of the runs are expected to fail.";

pub(super) fn hatching() -> Style {
    Style::plain(GREY)
}

pub(super) fn hatching_key() -> Key {
    Key::new("likely to fail", hatching(), Symbol::Hatch)
}

/// The stretches of `x` over which the chance, joined by straight lines, is above [`LIKELY`].
pub(super) fn stretches(x: &[f64], chances: &[f64]) -> Vec<Range<f64>> {
    let is_likely = |at: usize| chances[at] > LIKELY;
    let crossing = |(at, next): (usize, usize)| {
        let share = (LIKELY - chances[at]) / (chances[next] - chances[at]);
        (is_likely(at) != is_likely(next)).then(|| x[at] + share * (x[next] - x[at]))
    };
    let end = |at: usize| is_likely(at).then_some(x[at]);
    let crossings = (0..x.len()).tuple_windows().filter_map(crossing);
    let ends = end(0).into_iter().chain(crossings).chain(end(x.len() - 1));
    ends.tuples().map(|(from, to)| from..to).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn stretches_end_where_the_chance_passes_a_half() {
        let found = super::stretches(&[0.0, 1.0, 2.0, 3.0], &[1.0, 0.0, 0.0, 1.0]);
        assert_eq!(found, [0.0..0.5, 2.5..3.0]);
    }
}
