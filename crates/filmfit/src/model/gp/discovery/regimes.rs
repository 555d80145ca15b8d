//! The sign of two regimes: a wide gap among the measured values, which no single setting accounts for.

use crate::dataset::Sample;
use crate::numbers::{range, varies};
use itertools::Itertools;

/// The fewest recipes of a regime.
const FEWEST_RECIPES: usize = 3;
/// The gap takes at least this share of the range, and this many mean steps between the other values.
const LEAST_SHARE: f64 = 0.2;
const LEAST_STEPS: f64 = 6.0;

/// The middle of that gap.
pub(super) fn split(sample: &Sample) -> Option<f64> {
    let values = sample
        .y
        .iter()
        .copied()
        .sorted_by(f64::total_cmp)
        .collect_vec();
    let inner = values.get(FEWEST_RECIPES - 1..(values.len() + 1).checked_sub(FEWEST_RECIPES)?)?;
    let pairs = inner.iter().copied().tuple_windows();
    let (under, over) = pairs.max_by(|(a, b), (c, d)| (b - a).total_cmp(&(d - c)))?;
    let gap = over - under;
    let span = values[values.len() - 1] - values[0];
    let step = (span - gap) / (values.len() - 2) as f64;
    if gap <= LEAST_SHARE * span || gap <= LEAST_STEPS * step {
        return None;
    }
    let lower = sample.subset(&sample.y.iter().positions(|&y| y <= under).collect_vec());
    let upper = sample.subset(&sample.y.iter().positions(|&y| y >= over).collect_vec());
    let is_split =
        is_learnable(&lower) && is_learnable(&upper) && !is_one_setting(sample, &lower, &upper);
    is_split.then_some(under.midpoint(over))
}

/// Whether a process can be fitted to these runs alone.
pub(super) fn is_learnable(sample: &Sample) -> bool {
    sample.replicates().len() >= FEWEST_RECIPES
        && varies(range(sample.exact_runs().map(|run| sample.y[run])))
}

/// Whether one regime is just one setting of a factor, or some of its labels. A wide step between two
/// settings makes a gap in any response, and nothing shows a jump between them.
fn is_one_setting(sample: &Sample, lower: &Sample, upper: &Sample) -> bool {
    (0..sample.categorical.len()).any(|factor| {
        let [low, high] = [lower, upper].map(|side| {
            let settings = side.recipes.column(factor).sorted_by(f64::total_cmp);
            settings.map(f64::to_bits).dedup().collect_vec()
        });
        let are_apart = !low.iter().any(|setting| high.contains(setting));
        are_apart && (sample.categorical[factor] || low.len() == 1 || high.len() == 1)
    })
}
