//! Running statistics of the columns, and whether a row's numbers are those statistics.

use super::body::Body;
use crate::table::grid::Row;
use std::collections::BTreeMap;

/// One number of a row.
#[derive(Clone, Copy)]
pub(super) struct Number<'a> {
    pub column: usize,
    pub value: f64,
    text: &'a str,
}

pub(super) fn numbers<'a>(row: Row<'a>, body: &Body) -> Vec<Number<'a>> {
    let numbers = row.cells().filter_map(|(column, cell)| {
        Some(Number {
            column,
            value: body.number(cell)?,
            text: cell.text,
        })
    });
    numbers.collect()
}

impl Number<'_> {
    /// The size of its last digit: 0.01 for 46.28.
    fn last_digit(&self) -> f64 {
        let is_mantissa = |c: &char| c.is_ascii_digit() || "+-−.,".contains(*c);
        let mantissa = self.text.chars().take_while(is_mantissa);
        let digits = mantissa
            .filter(char::is_ascii_digit)
            .skip_while(|&c| c == '0');
        match digits.count() as i32 {
            0 => 0.0,
            count => 10f64.powi(self.value.abs().log10().floor() as i32 + 1 - count),
        }
    }
}

/// Of one column. The mean and the squares about it are updated by Welford's method.
#[derive(Clone, Copy)]
pub(super) struct Tally {
    pub count: f64,
    mean: f64,
    squares: f64,
    pub low: f64,
    pub high: f64,
}

/// What a summary row may hold for each column.
pub(super) type Statistic = fn(&Tally) -> f64;

pub(super) const MEAN: [Statistic; 1] = [|tally| tally.mean];
pub(super) const SUM: [Statistic; 1] = [|tally| tally.mean * tally.count];
pub(super) const SCATTER: [Statistic; 6] = [
    |tally| tally.deviation(),
    |tally| tally.deviation().powi(2),
    |tally| (tally.squares / tally.count).sqrt(),
    |tally| tally.deviation() / tally.count.sqrt(),
    |tally| 100.0 * tally.deviation() / tally.mean.abs(),
    |tally| tally.high - tally.low,
];
pub(super) const OTHERS: [Statistic; 4] = [
    SUM[0],
    |tally| tally.low,
    |tally| tally.high,
    |tally| tally.count,
];

impl Tally {
    const EMPTY: Self = Self {
        count: 0.0,
        mean: 0.0,
        squares: 0.0,
        low: f64::INFINITY,
        high: f64::NEG_INFINITY,
    };

    fn add(&mut self, value: f64) {
        self.count += 1.0;
        let step = value - self.mean;
        self.mean += step / self.count;
        self.squares += step * (value - self.mean);
        self.low = self.low.min(value);
        self.high = self.high.max(value);
    }

    fn deviation(&self) -> f64 {
        (self.squares / (self.count - 1.0)).sqrt()
    }

    /// If the number is the statistic, as far as its digits go: the chance that a run's is so too.
    fn coincidence(&self, statistic: Statistic, number: &Number) -> Option<f64> {
        let span = self.high - self.low;
        // A summary of replicates repeats their settings.
        if span == 0.0 && number.value == self.low {
            return Some(1.0);
        }
        let expected = statistic(self);
        let rounding = 1e-12 * self.low.abs().max(self.high.abs());
        let miss = (number.value - expected).abs();
        // No last digit is larger than the number, which rules out most rows cheaply.
        if miss > 0.5 * number.value.abs().min(span + 1.0) + rounding {
            return None;
        }
        let digit = number.last_digit() + 2.0 * rounding;
        // A centre point is put at the middle on purpose.
        let is_middle = (expected - self.low.midpoint(self.high)).abs() <= rounding;
        let chance = if is_middle { 1.0 } else { digit / span };
        (miss <= digit / 2.0).then_some(chance.min(1.0))
    }
}

/// Of some rows, by column.
#[derive(Clone, Default)]
pub(super) struct Tallies {
    pub rows: usize,
    pub columns: BTreeMap<usize, Tally>,
}

impl Tallies {
    pub fn add(&mut self, numbers: &[Number]) {
        self.rows += 1;
        for number in numbers {
            let tally = self.columns.entry(number.column).or_insert(Tally::EMPTY);
            tally.add(number.value);
        }
    }

    /// If all the numbers are one of these statistics: the chance that a run's are so too.
    pub fn coincidence(&self, statistics: &[Statistic], numbers: &[Number]) -> Option<f64> {
        let chance = |&statistic: &Statistic| {
            let of_column = |number: &Number| {
                let tally = self.columns.get(&number.column)?;
                tally.coincidence(statistic, number)
            };
            numbers.iter().map(of_column).product::<Option<f64>>()
        };
        let chances = statistics.iter().filter_map(chance);
        chances.reduce(f64::min).filter(|_| !numbers.is_empty())
    }
}
