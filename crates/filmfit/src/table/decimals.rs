//! Numbers such as `1,234`, whose value depends on the decimal mark.

use super::cell::Spelling;
use super::column::{Column, Fault};
use crate::numbers::range;

/// Which decimal marks have been seen where they can be nothing else.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Marks {
    point: bool,
    comma: bool,
}

impl Marks {
    pub fn note(&mut self, number: Spelling) {
        self.point |= number.with_comma.is_none();
        self.comma |= number.with_point.is_none();
    }

    /// Whether the mark is a comma, if one mark was seen and not the other.
    pub fn is_comma(self) -> Option<bool> {
        (self.point != self.comma).then_some(self.comma)
    }

    fn is_empty(self) -> bool {
        self == Self::default()
    }
}

/// Decides such numbers where the user or the file can. True if the file has decimal commas.
pub(super) fn settle(
    columns: &mut [Column],
    delimiter: Option<char>,
    stated: Option<bool>,
) -> bool {
    let seen = Marks {
        point: columns.iter().any(|column| column.marks.point),
        comma: columns.iter().any(|column| column.marks.comma),
    };
    // With nothing against it, 1.234 has a decimal point; but semicolons suggest a decimal comma.
    let is_point_usual = stated.is_none()
        && seen.is_empty()
        && delimiter != Some(';')
        && !columns.iter().any(has_thousands_points);
    for column in columns {
        let is_usual = is_point_usual && !column.texts().any(|text| text.contains(','));
        let marks = if column.marks.is_empty() {
            seen
        } else {
            column.marks
        };
        let is_comma = stated.or(marks.is_comma()).or(is_usual.then_some(false));
        settle_column(column, is_comma, stated.is_some());
    }
    let is_comma = if seen.is_empty() {
        delimiter == Some(';')
    } else {
        !seen.point
    };
    stated.unwrap_or(is_comma)
}

/// The least and greatest size of the numbers that are not in doubt, apart from zero.
fn sizes(column: &Column) -> (f64, f64) {
    let sizes = column.numbers.iter().map(|value| value.abs());
    range(sizes.filter(|&size| size > 0.0))
}

/// Whether 1.000 stands among 500 and 800, where it is more likely a thousand than one.
fn has_thousands_points(column: &Column) -> bool {
    let (low, high) = sizes(column);
    let ambiguous = column.faults.iter().filter_map(|(_, fault)| match fault {
        Fault::Ambiguous(number) => number.with_point.map(f64::abs),
        _ => None,
    });
    let (least, greatest) = range(ambiguous);
    // Each reading leaves a gap to the other numbers. A plain 1200 shows that thousands have no mark.
    let is_nearer_as_thousands = 1000.0 * least / high < low / greatest;
    least <= greatest && greatest < low && low <= high && high < 1000.0 && is_nearer_as_thousands
}

fn settle_column(column: &mut Column, is_comma: Option<bool>, is_stated: bool) {
    for (_, error) in &mut column.errors {
        // An error in thousands is never meant.
        let least = error.with_point.into_iter().chain(error.with_comma);
        let least = least.reduce(f64::min);
        error.with_point = is_comma.map_or(least, |is_comma| error.read(is_comma));
    }
    let Some(is_comma) = is_comma else { return };
    let (low, high) = sizes(column);
    let is_near = |value: f64| (low / 3.0..=high * 3.0).contains(&value.abs());
    column.faults.retain(|(run, fault)| {
        let Fault::Ambiguous(number) = fault else {
            return true;
        };
        let chosen = number.read(is_comma).unwrap_or(f64::NAN);
        let other = number.read(!is_comma).unwrap_or(f64::NAN);
        // 2,013 among 1.95 and 2.05 is more likely a slip than two thousand.
        let is_slip = chosen.abs() > other.abs() && !is_near(chosen) && is_near(other);
        let is_settled = is_stated || !is_slip;
        if is_settled {
            column.numbers[*run] = chosen;
        }
        !is_settled
    });
}
