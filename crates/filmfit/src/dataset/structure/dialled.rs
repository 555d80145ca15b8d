//! The settings that were dialled, where a log holds what the tool read back: 398, 399 and 402 for 400.

use super::partition::Partition;
use crate::dataset::Dataset;
use crate::numbers::{listing, range, varies};
use itertools::Itertools;

/// Every gap between clusters is at least this many times the widest cluster.
const APART: f64 = 5.0;
/// A reading strays by less than this share of its size. Settings by decades do not.
const STRAY: f64 = 0.15;
/// Readings of one setting differ by at most this share of the factor's range, even if no gap divides them from the next.
const JITTER: f64 = 0.05;

/// One varying factor, in the runs that were made.
pub(super) struct Setting<'a> {
    pub name: &'a str,
    pub is_category: bool,
    /// As the table has them.
    pub values: Vec<f64>,
    /// The runs of each dialled value.
    pub levels: Partition,
    span: f64,
}

impl<'a> Setting<'a> {
    /// The factors that vary among these runs.
    pub fn all(data: &'a Dataset, runs: &[usize]) -> Vec<Self> {
        let recipes = data.recipes.subset(runs.iter().copied());
        let setting = |at: usize| {
            let values = recipes.column(at).collect_vec();
            let is_category = data.factors[at].levels.is_some();
            let clusters = (!is_category).then(|| clusters(&values)).flatten();
            let (low, high) = data.usual_range(at);
            Self {
                name: data.factors[at].quantity.bare(),
                is_category,
                levels: clusters.unwrap_or_else(|| Partition::by_setting(values.iter().copied())),
                values,
                span: if is_category { 0.0 } else { high - low },
            }
        };
        (0..data.factors.len())
            .filter(|&at| varies(range(recipes.column(at))))
            .map(setting)
            .collect()
    }

    /// Whether it was set once for each group, and not alike for all.
    pub fn is_set_once_in(&self, groups: &Partition) -> bool {
        let is_steady = |runs: &[usize]| {
            let values = runs.iter().map(|&run| self.values[run]);
            let (low, high) = range(values.clone());
            values.map(f64::is_nan).all_equal() && high - low <= JITTER * self.span
        };
        let members = groups.members();
        let mut variety = members.iter().zip(groups.variety(&self.levels));
        variety.all(|(runs, levels)| levels == 1 || is_steady(runs))
            && !is_steady(&members.concat())
    }
}

/// "T and p".
pub(super) fn name_of<'a>(settings: impl IntoIterator<Item = &'a Setting<'a>>) -> String {
    listing(settings.into_iter().map(|setting| setting.name))
}

/// The finest division of the values into tight clusters, other than into equal values.
fn clusters(values: &[f64]) -> Option<Partition> {
    let set = values.iter().copied().filter(|value| !value.is_nan());
    let distinct = set.sorted_by(f64::total_cmp).dedup().collect_vec();
    let gaps = distinct.windows(2).map(|pair| pair[1] - pair[0]);
    // The least gap between clusters is far larger than the next, which lies within one.
    let jumps = gaps.sorted_by(f64::total_cmp).tuple_windows();
    let mut least_gaps = jumps.filter_map(|(within, gap)| (gap >= APART * within).then_some(gap));
    let starts = least_gaps.find_map(|gap| {
        let clusters = distinct.chunk_by(|a, b| b - a < gap);
        let ends = clusters.map(|cluster| range(cluster.iter().copied()));
        let ends = ends.collect_vec();
        are_readings(&ends, gap).then(|| ends.iter().map(|ends| ends.0).collect_vec())
    })?;
    let cluster = |value: &f64| Some(starts.partition_point(|start| start <= value));
    Some(Partition::new(values.iter().map(cluster)))
}

/// Whether clusters with these ends, at least `gap` apart, are readings of one setting each.
fn are_readings(clusters: &[(f64, f64)], gap: f64) -> bool {
    let width = |&(low, high): &(f64, f64)| high - low;
    let is_tight = |ends: &&(f64, f64)| width(ends) <= STRAY * ends.0.abs().max(ends.1.abs());
    let straying = clusters.iter().filter(is_tight).map(width);
    let straying = straying.filter(|&width| width > 0.0).collect_vec();
    // Near zero no reading is tight for its size, but it strays no more than the others do.
    let allowed = (gap / APART).min(2.0 * range(straying.iter().copied()).1);
    straying.len() >= (clusters.len() / 2).max(2)
        && clusters.iter().all(|ends| width(ends) <= allowed)
}
