//! A column of dates, as days.

use super::Column;
use chrono::{Datelike, NaiveDate, NaiveTime, Timelike};

/// Spellings that can be read in one way only. `%B` also takes a month's first three letters.
const CERTAIN: [&str; 14] = [
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%Y.%m.%d",
    "%d.%m.%y",
    "%d.%m.%Y",
    "%d-%B-%y",
    "%d-%B-%Y",
    "%d/%B/%y",
    "%d/%B/%Y",
    "%d %B %y",
    "%d %B %Y",
    "%d. %B %Y",
    "%B %d, %Y",
    "%B %d %Y",
];
const DAY_FIRST: [&str; 3] = ["%d/%m/%y", "%d/%m/%Y", "%d-%m-%Y"];
const MONTH_FIRST: [&str; 3] = ["%m/%d/%y", "%m/%d/%Y", "%m-%d-%Y"];
const TIMES: [&str; 4] = ["%I:%M:%S %p", "%I:%M %p", "%H:%M:%S", "%H:%M"];
/// `%Y` takes any digits, so an earlier year is a day or a short year in its place.
const FIRST_YEAR: i32 = 1900;
const SECONDS_IN_DAY: f64 = 86_400.0;

/// The dates of a column.
pub(crate) struct Dates {
    /// Since 1970-01-01, with the time as a fraction. NaN for a gap.
    pub days: Vec<f64>,
    /// False if day and month could change places in every cell. The days then only tell dates apart.
    pub is_decided: bool,
}

impl Column {
    /// Its dates, or else the first run whose cell is no date.
    pub(crate) fn dates(&self) -> Result<Dates, usize> {
        let read = |doubtful: &[&str]| -> Result<Vec<f64>, usize> {
            let cell = |run| match self.is_gap(run) {
                true => Ok(f64::NAN),
                false => days(&self.text(run), doubtful).ok_or(run),
            };
            (0..self.numbers.len()).map(cell).collect()
        };
        match (read(&DAY_FIRST), read(&MONTH_FIRST)) {
            (Ok(days), Ok(other)) => Ok(Dates {
                is_decided: days.iter().zip(&other).all(|(a, b)| a.total_cmp(b).is_eq()),
                days,
            }),
            (Ok(days), Err(_)) | (Err(_), Ok(days)) => Ok(Dates {
                days,
                is_decided: true,
            }),
            // The reading that got further is the one that was meant.
            (Err(run), Err(other)) => Err(run.max(other)),
        }
    }
}

fn days(text: &str, doubtful: &[&str]) -> Option<f64> {
    CERTAIN.iter().chain(doubtful).find_map(|format| {
        let (date, rest) = NaiveDate::parse_and_remainder(text, format).ok()?;
        let day = (date.year() >= FIRST_YEAR).then(|| date.to_epoch_days())?;
        Some(f64::from(day) + share_of_day(rest)?)
    })
}

/// The time that follows a date. A zone after it is passed over.
fn share_of_day(rest: &str) -> Option<f64> {
    if rest.is_empty() {
        return Some(0.0);
    }
    let text = rest.strip_prefix([' ', 'T', ','])?.trim_start();
    let parse = |format: &&str| NaiveTime::parse_and_remainder(text, format).ok();
    let (time, _) = TIMES.iter().find_map(parse)?;
    Some(f64::from(time.num_seconds_from_midnight()) / SECONDS_IN_DAY)
}
