//! Controls: levels to which a factor does not apply.

use super::Dataset;
use itertools::Itertools;
use serde::Serialize;

/// A level, such as "as deposited", to which a factor does not apply.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Control {
    /// The factor that has the level.
    pub category: usize,
    /// The level's code.
    pub level: usize,
    /// The factor that does not apply.
    pub factor: usize,
}

impl Control {
    /// Whether the recipe has this level.
    pub fn covers(&self, recipe: &[f64]) -> bool {
        recipe[self.category] == self.level as f64
    }
}

/// The levels of one category in all of whose runs the factor is blank, if it is blank nowhere else.
pub(super) fn controls_of(data: &Dataset, factor: usize) -> Vec<Control> {
    (0..data.factors.len())
        .filter(|&other| other != factor && data.factors[other].levels.is_some())
        .filter_map(|category| controls_in(data, category, factor))
        .min_by_key(Vec::len)
        .unwrap_or_default()
}

/// `None` unless the category's levels tell the factor's blank runs from its filled ones.
fn controls_in(data: &Dataset, category: usize, factor: usize) -> Option<Vec<Control>> {
    let levels = |is_blank: bool| {
        data.recipes
            .iter()
            .filter(|recipe| recipe[factor].is_nan() == is_blank && !recipe[category].is_nan())
            .map(|recipe| recipe[category] as usize)
            .sorted()
            .dedup()
            .collect_vec()
    };
    let blank = levels(true);
    let filled = levels(false);
    let is_clean = !blank.is_empty()
        && !filled.is_empty()
        && blank.iter().all(|level| !filled.contains(level));
    let control = |level| Control {
        category,
        level,
        factor,
    };
    is_clean.then(|| blank.into_iter().map(control).collect())
}
