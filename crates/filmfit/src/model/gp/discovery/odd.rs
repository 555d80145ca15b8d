//! The runs that look odd enough to be put on trial as slips: by their value, a setting or their residual.

use crate::dataset::{Distance, Order, Sample, Side};
use crate::numbers::{range, rms};
use itertools::Itertools;

/// With fewer runs, none can be told from the others.
const FEWEST_RUNS: usize = 7;
/// At most one run in this many is set aside.
const ONE_IN: usize = 6;
/// Values are far if the gap to all the others is this many times the range of those.
const FAR: f64 = 2.0;
/// The root mean square of normal numbers, without the largest sixth of them.
const TRIMMED_DEVIATION: f64 = 0.7;
/// A residual is odd at this many deviations.
const ODD: f64 = 3.7;
/// A process bends toward an extreme value and hides much of its residual, so less is enough for one
/// that stands out, or that lies this share of the others' range beyond them.
const ODD_IF_EXTREME: f64 = 1.8;
const EXTREME: f64 = 0.5;
/// What puts a decimal point right, with each one's share of such slips. A thousand is a wrong unit.
pub(super) const CORRECTIONS: [(f64, f64); 6] = [
    (0.1, 0.35),
    (10.0, 0.35),
    (0.01, 0.075),
    (100.0, 0.075),
    (1e-3, 0.075),
    (1e3, 0.075),
];

/// The most runs that may be set aside.
pub(super) fn most(sample: &Sample) -> usize {
    if sample.len() < FEWEST_RUNS {
        0
    } else {
        sample.len() / ONE_IN
    }
}

/// Measurements far beyond all others, which would set the scale of any fit. Several hide each other
/// from the residuals, so they are found by their values alone.
fn far_values(sample: &Sample) -> Vec<usize> {
    let (marks, mut runs): (Vec<usize>, Vec<usize>) =
        (0..sample.len()).partition(|&run| is_mark(sample.y[run]));
    runs.sort_by(|&a, &b| sample.y[a].total_cmp(&sample.y[b]));
    let most = most(sample);
    if most == 0 || runs.len() <= 2 * most + 1 {
        return Vec::new();
    }
    let y = |place: usize| sample.y[runs[place]];
    let mut first = most;
    let mut last = runs.len() - 1 - most;
    // The body of the values grows outwards, and stops at a gap.
    loop {
        let reach = FAR * (y(last) - y(first));
        if first > 0 && y(first) - y(first - 1) <= reach {
            first -= 1;
        } else if last + 1 < runs.len() && y(last + 1) - y(last) <= reach {
            last += 1;
        } else {
            break;
        }
    }
    let ends = [&runs[..first], &runs[last + 1..]];
    let unsupported = ends
        .into_iter()
        .flat_map(|end| end.iter().filter(|&&run| !is_supported(sample, run, end)));
    let marks = marks
        .iter()
        .filter(|&&run| !(y(first)..=y(last)).contains(&sample.y[run]));
    let far = unsupported.chain(marks).copied();
    far.filter(|&run| sample.sides[run] == Side::Exact)
        .sorted()
        .collect()
}

/// A far setting that would lie among the others if its decimal point were moved.
pub(super) struct FarSetting {
    pub run: usize,
    pub factor: usize,
    pub corrected: f64,
    /// The range of the other runs' settings.
    usual: (f64, f64),
}

pub(super) fn far_settings(sample: &Sample) -> Vec<FarSetting> {
    let of_factor = |factor: usize| {
        let run = sample.recipes.far_run(factor)?;
        let (low, high) = sample.without(&[run]).ranges()[factor];
        let slack = 0.2 * (high - low);
        let corrected = CORRECTIONS
            .iter()
            .map(|(times, _)| times * sample.recipes.get(run)[factor])
            .find(|setting| (low - slack..=high + slack).contains(setting))?;
        (sample.sides[run] == Side::Exact).then_some(FarSetting {
            run,
            factor,
            corrected,
            usual: (low, high),
        })
    };
    let numbers = sample
        .categorical
        .iter()
        .positions(|is_category| !is_category);
    numbers.filter_map(of_factor).take(most(sample)).collect()
}

/// The runs with a far measurement or a far setting.
pub(super) fn far_runs(sample: &Sample) -> Vec<usize> {
    let of_settings = far_settings(sample).into_iter().map(|far| far.run);
    of_settings
        .chain(far_values(sample))
        .sorted()
        .dedup()
        .collect()
}

/// The factors' `ranges`, without the far settings of the runs that are set `aside`.
pub(super) fn ranges_without(
    sample: &Sample,
    aside: &[usize],
    ranges: &[(f64, f64)],
) -> Vec<(f64, f64)> {
    let mut ranges = ranges.to_vec();
    for far in far_settings(sample) {
        if aside.contains(&far.run) {
            ranges[far.factor] = far.usual;
        }
    }
    ranges
}

/// −999, 9999 and the like, which instruments write for "no value".
pub(super) fn is_mark(y: f64) -> bool {
    let digits = y.abs().to_string().replace('.', "");
    digits.bytes().all(|digit| digit == b'9') && y.abs() >= if y < 0.0 { 99.0 } else { 999.0 }
}

/// Whether a run with the nearest recipe is one of those that measured `alike`, or the last two runs are.
fn is_supported(sample: &Sample, run: usize, alike: &[usize]) -> bool {
    let sequence = sample.circumstances.order.iter().flat_map(Order::sequence);
    let last_two = sequence.rev().take(2).collect_vec();
    if last_two.contains(&run)
        && last_two
            .iter()
            .all(|last| *last == run || alike.contains(last))
        && !is_copy(sample, last_two[0], last_two[1])
    {
        return true;
    }
    let distance = Distance::new(sample);
    let gap = |other: usize| distance.squared(sample.recipes.get(run), sample.recipes.get(other));
    let nearest = others(sample, run).map(gap).fold(f64::INFINITY, f64::min);
    others(sample, run).any(|other| alike.contains(&other) && gap(other) <= 1.001 * nearest)
}

/// Whether two runs have the same recipe and value, as a row that was pasted twice has.
fn is_copy(sample: &Sample, run: usize, other: usize) -> bool {
    let bits = |run: usize| {
        sample
            .recipes
            .get(run)
            .iter()
            .map(|setting| setting.to_bits())
    };
    sample.y[run] == sample.y[other] && bits(run).eq(bits(other))
}

/// The runs other than this one and its copies.
fn others(sample: &Sample, run: usize) -> impl Iterator<Item = usize> + Clone {
    (0..sample.len()).filter(move |&other| !is_copy(sample, run, other))
}

/// The runs with odd residuals, at most `room` of them, with their copies.
/// A run whose neighbour measured the same is not odd.
pub(super) fn by_residual(sample: &Sample, residuals: &[(usize, f64)], room: usize) -> Vec<usize> {
    let sizes = residuals
        .iter()
        .map(|&(run, residual)| (run, residual.abs()));
    let sizes = sizes.sorted_by(|a, b| b.1.total_cmp(&a.1)).collect_vec();
    // The largest would hide each other if they counted in the deviation.
    let (largest, rest) = sizes.split_at(sizes.len().div_ceil(ONE_IN));
    let deviation = rms(rest.iter().rev().map(|&(_, size)| size)) / TRIMMED_DEVIATION;
    let is_odd = |&&(run, size): &&(usize, f64)| {
        let least = if stands_out(sample, run) || is_extreme(sample, run) {
            ODD_IF_EXTREME
        } else {
            ODD
        };
        size > least * deviation && !has_twin(sample, run)
    };
    let odd = largest.iter().filter(is_odd).take(room);
    let with_copies = odd
        .flat_map(|&(run, _)| (0..sample.len()).filter(move |&other| is_copy(sample, run, other)));
    with_copies.sorted().dedup().collect()
}

fn is_extreme(sample: &Sample, run: usize) -> bool {
    let (low, high) = range(others(sample, run).map(|other| sample.y[other]));
    (low - sample.y[run]).max(sample.y[run] - high) > EXTREME * (high - low)
}

/// Whether one other run measured nearly the same, at the nearest recipe.
fn has_twin(sample: &Sample, run: usize) -> bool {
    let gap = |other: usize| (sample.y[other] - sample.y[run]).abs();
    let closest = others(sample, run)
        .sorted_by(|&a, &b| gap(a).total_cmp(&gap(b)))
        .next_tuple();
    closest.is_some_and(|(closest, next)| {
        gap(closest) < gap(next) / 3.0 && is_supported(sample, run, &[closest])
    })
}

/// Whether its value is over twice all others or under half of them, as after a slipped decimal point.
pub(super) fn stands_out(sample: &Sample, run: usize) -> bool {
    let size = sample.y[run].abs();
    let mut sizes = others(sample, run).map(|other| sample.y[other].abs());
    sizes.clone().all(|other| size > 2.0 * other) || sizes.all(|other| 2.0 * size < other)
}

/// Whether one of its settings lies beyond those of all other runs, where nothing says that the response goes on as before.
pub(super) fn is_at_an_edge(sample: &Sample, run: usize) -> bool {
    let ranges = sample.subset(&others(sample, run).collect_vec()).ranges();
    let mut settings = itertools::izip!(sample.recipes.get(run), ranges, &sample.categorical);
    settings.any(|(&setting, (low, high), is_category)| {
        !is_category && (setting < low || setting > high)
    })
}
