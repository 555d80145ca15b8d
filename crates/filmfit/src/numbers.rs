//! Small statistics, seeds, and numbers as words.

use itertools::Itertools;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use std::fmt::Display;

pub(crate) fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The root of the mean square.
pub(crate) fn rms(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |(sum, count), value| {
        (sum + value * value, count + 1.0)
    });
    (sum / count).sqrt()
}

/// The standard deviation, with N in the denominator.
pub(crate) fn deviation(values: &[f64]) -> f64 {
    let centre = mean(values);
    rms(values.iter().map(|value| value - centre))
}

/// Pearson's correlation; NaN if either list is constant.
pub(crate) fn correlation(a: &[f64], b: &[f64]) -> f64 {
    let standardised = |values: &[f64]| {
        let centre = mean(values);
        let spread = deviation(values);
        values
            .iter()
            .map(|value| (value - centre) / spread)
            .collect_vec()
    };
    let products = filmfit_dense::dot(&standardised(a), &standardised(b));
    (products / a.len() as f64).clamp(-1.0, 1.0)
}

/// The least and greatest value, passing over NaN; (∞, −∞) if there is none.
pub fn range(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    values
        .into_iter()
        .fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), value| {
            (low.min(value), high.max(value))
        })
}

/// The place of the greatest chance, and the first of equal ones. NaN is passed over.
pub(crate) fn likeliest(chances: impl Iterator<Item = f64>) -> Option<usize> {
    let known = chances.enumerate().filter(|(_, chance)| !chance.is_nan());
    known
        .min_by(|a, b| b.1.total_cmp(&a.1))
        .map(|(place, _)| place)
}

/// Whether a range is wider than the rounding of its ends.
pub(crate) fn varies((low, high): (f64, f64)) -> bool {
    high - low > 1e-13 * low.abs().max(high.abs())
}

/// Hazen's quantile, which MATLAB uses: the i-th of n sorted values stands at (i − ½) / n.
pub fn quantile(values: &[f64], share: f64) -> f64 {
    let sorted = values
        .iter()
        .copied()
        .sorted_by(f64::total_cmp)
        .collect_vec();
    let place = (share * sorted.len() as f64 - 0.5).clamp(0.0, (sorted.len() - 1) as f64);
    let below = sorted[place.floor() as usize];
    let above = sorted[place.ceil() as usize];
    below + (above - below) * place.fract()
}

/// A seed for one job, from the user's seed and the numbers that name the job (SplitMix64's finaliser).
pub(crate) fn derive_seed(seed: u64, job: impl IntoIterator<Item = usize>) -> u64 {
    job.into_iter().fold(seed, |state, part| {
        let z = state.wrapping_add((part as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        let z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ (z >> 31)
    })
}

pub(crate) fn generator(seed: u64, job: impl IntoIterator<Item = usize>) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(derive_seed(seed, job))
}

/// The value to `digits` significant digits, without trailing zeros.
pub fn significant(value: f64, digits: usize) -> String {
    let scientific = format!("{value:.*e}", digits.max(1) - 1);
    match scientific.parse::<f64>() {
        Ok(0.0) => "0".to_owned(),
        Ok(rounded)
            if (1e-4..1e7).contains(&rounded.abs())
                || (digits > 9 && (1.0..1e15).contains(&rounded.abs())) =>
        {
            rounded.to_string()
        }
        Ok(rounded) => format!("{rounded:e}"),
        Err(_) => scientific,
    }
}

/// Significant digits for the ends of a range: six, and more if it takes more to tell them apart.
pub fn digits_apart((low, high): (f64, f64)) -> usize {
    6 + (high.abs().max(low.abs()) / (high - low))
        .log10()
        .clamp(0.0, 9.0) as usize
}

/// A setting as it was typed: twelve digits hide the rounding of arithmetic.
pub fn plain(value: f64) -> String {
    significant(value, 12)
}

/// "a, b and c", or the first eight and a count.
pub fn listing<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    let items = items.into_iter().collect_vec();
    match items.as_slice() {
        [] => "none".to_owned(),
        [only] => only.to_string(),
        [first @ .., last] if items.len() <= 9 => format!("{} and {last}", first.iter().join(", ")),
        _ => format!(
            "{} and {} more",
            items[..8].iter().join(", "),
            items.len() - 8
        ),
    }
}

/// "1 run", "2 runs".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// "row 4", "rows 4, 7 and 10 to 15". A laboratory's table has every row named.
pub fn rows(rows: impl IntoIterator<Item = u32>) -> String {
    const MOST_PARTS: usize = 300;
    let rows = rows.into_iter().collect_vec();
    let parts = stretches(&rows, " to ").take(MOST_PARTS + 1).collect_vec();
    match parts.as_slice() {
        [] => "no rows".to_owned(),
        [only] if rows.len() == 1 => format!("row {only}"),
        [only] => format!("rows {only}"),
        [first @ .., last] if parts.len() <= MOST_PARTS => {
            format!("rows {} and {last}", first.join(", "))
        }
        [first @ .., _] => format!("rows {} and more, {} in all", first.join(", "), rows.len()),
    }
}

/// Each row, or the ends of four or more that follow one another.
pub(crate) fn stretches(rows: &[u32], to: &str) -> impl Iterator<Item = String> {
    let stretches = rows.chunk_by(|a, b| a.checked_add(1) == Some(*b));
    stretches.flat_map(move |stretch| match stretch {
        [first, _, _, .., last] => vec![format!("{first}{to}{last}")],
        few => few.iter().map(u32::to_string).collect(),
    })
}

/// `count` values from one end of a range to the other.
pub fn spaced((low, high): (f64, f64), count: usize) -> impl Iterator<Item = f64> + Clone {
    (0..count).map(move |step| {
        if step + 1 == count {
            high
        } else {
            tidy(
                low + (high - low) * step as f64 / (count - 1) as f64,
                high - low,
            )
        }
    })
}

/// The value as it would be typed: 0.3 for 0.1 + 0.2. What is rounding is judged against `span`.
pub(crate) fn tidy(value: f64, span: f64) -> f64 {
    let decimals = 10.0 - span.max(value.abs() * 1e-4).log10().ceil();
    match decimals {
        0.0..=300.0 => {
            format!("{value:.*}", decimals as usize)
                .parse()
                .unwrap_or(value)
                + 0.0
        }
        _ => value,
    }
}

/// A share as a whole percentage that never claims certainty.
pub fn percent(share: f64) -> String {
    match 100.0 * share {
        percent if percent < 0.5 => "<1 %".to_owned(),
        percent if percent >= 99.5 => ">99 %".to_owned(),
        percent => format!("{percent:.0} %"),
    }
}
