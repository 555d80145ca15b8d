//! What one cell says, as a laboratory writes it.

use super::grid::{Cell, Stored};
use super::units::is_unit;
use filmfit_lanes::process::Side;

/// Marks for "not measured", in any column.
const NO_VALUE: [&str; 14] = [
    "-",
    "--",
    "---",
    "–",
    "—",
    "−",
    "?",
    "/",
    "n/a",
    "n.a.",
    "n.m.",
    "not measured",
    "missing",
    "nan",
];
/// The same among numbers. Among labels they are labels.
const NO_NUMBER: [&str; 8] = ["na", "none", "null", ".", "*", "tbd", "pending", "\\n"];
/// The errors of spreadsheets that do not end in `!` or `?`, as `#DIV/0!` does.
const SPREADSHEET_ERRORS: [&str; 6] = ["#N/A", "#NV", "#N/D", "#N/B", "#GETTING_DATA", "#BUSY"];
/// Something was measured, but the cell does not say how much.
const NOT_DETECTED: [&str; 10] = [
    "n.d.",
    "n.d",
    "nd",
    "n/d",
    "bdl",
    "lod",
    "trace",
    "not detected",
    "inf",
    "-inf",
];

const RAISED: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";

/// A number's value with a decimal point, and with a decimal comma, where its spelling allows each.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Spelling {
    pub with_point: Option<f64>,
    pub with_comma: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Meaning<'a> {
    Empty,
    NoValue,
    NoNumber,
    Failed,
    /// `n.d.` or `<LOD`: beyond a limit that the cell does not give.
    Undetected,
    /// `<0.1` or `≥90`
    Limit {
        side: Side,
        value: Spelling,
        unit: &'a str,
    },
    Date,
    /// `10:08:34`: the time of day or a length of time, in seconds.
    Clock(f64),
    /// A length of time, in seconds.
    Duration(f64),
    /// `+` or `++`, the high level of a designed experiment. The low level looks like a gap.
    Plus,
    Uncalculated,
    Number {
        value: Spelling,
        error: Option<Spelling>,
        unit: &'a str,
    },
    Text,
}

impl Meaning<'_> {
    /// This number as a limit.
    fn beyond(self, side: Side) -> Self {
        match self {
            Self::Number { value, unit, .. } => Self::Limit { side, value, unit },
            other => other,
        }
    }

    /// It belongs in a column of numbers and in no other.
    pub fn is_numeric(&self) -> bool {
        matches!(
            self,
            Self::Number { .. }
                | Self::Limit { .. }
                | Self::Undetected
                | Self::Duration(_)
                | Self::Uncalculated
        )
    }
}

pub(super) fn meaning(cell: Cell<'_>) -> Meaning<'_> {
    let text = cell.text;
    match cell.stored {
        Stored::Text => typed_meaning(text),
        Stored::Number => match split_limit(text) {
            Some((side, digits)) => certain(digits, "").beyond(side),
            None => certain(text, ""),
        },
        Stored::Percent => certain(text.trim_end_matches('%'), "%"),
        Stored::Duration => clock(text).map_or(Meaning::Text, Meaning::Duration),
        Stored::Date => Meaning::Date,
        Stored::Uncalculated => Meaning::Uncalculated,
    }
}

/// Whether the cell is text with no other meaning.
pub(super) fn is_word(cell: Cell) -> bool {
    meaning(cell) == Meaning::Text
}

/// A number that does not depend on the user's decimal mark.
fn certain<'a>(digits: &str, unit: &'a str) -> Meaning<'a> {
    Meaning::Number {
        value: Spelling::certain(digits.parse().ok()),
        error: None,
        unit,
    }
}

/// A shortcut for the commonest cells, such as `300` and `-1.25`. It leaves `1.250`, whose point may
/// mark thousands, and all else to [`quantity`].
fn plain_number(text: &str) -> Option<Meaning<'static>> {
    let unsigned = text
        .as_bytes()
        .strip_prefix(b"-")
        .unwrap_or(text.as_bytes());
    let digits = unsigned.iter().take_while(|b| b.is_ascii_digit()).count();
    let has_point = match &unsigned[digits..] {
        [] => false,
        [b'.', fraction @ ..] if fraction.len() != 3 && fraction.iter().all(u8::is_ascii_digit) => {
            true
        }
        _ => return None,
    };
    // Adding zero turns −0 into 0.
    let value = text.parse().ok().filter(|value: &f64| value.is_finite())? + 0.0;
    Some(Meaning::Number {
        value: Spelling {
            with_point: Some(value),
            with_comma: (!has_point).then_some(value),
        },
        error: None,
        unit: "",
    })
}

pub(super) fn typed_meaning(text: &str) -> Meaning<'_> {
    if let Some(number) = plain_number(text) {
        return number;
    }
    let is_in = |marks: &[&str]| marks.iter().any(|mark| mark.eq_ignore_ascii_case(text));
    // Excel keeps a number as text behind an apostrophe, or as ="12".
    let bare = text
        .strip_prefix("=\"")
        .and_then(|rest| rest.strip_suffix('"'))
        .or(text.strip_prefix('\''))
        .unwrap_or(text);
    let number = quantity(bare).or_else(|| limit(bare));
    match number.or_else(|| clock(text).map(Meaning::Clock)) {
        Some(number) => number,
        None if text.is_empty() => Meaning::Empty,
        None if text == "+" || text == "++" => Meaning::Plus,
        None if is_in(&NO_VALUE) || is_spreadsheet_error(text) => Meaning::NoValue,
        None if is_in(&NO_NUMBER) => Meaning::NoNumber,
        None if says_failed(text) => Meaning::Failed,
        None if is_in(&NOT_DETECTED) => Meaning::Undetected,
        None if is_date(text) => Meaning::Date,
        None => Meaning::Text,
    }
}

/// `#SPILL!` and its kind in any language, or LibreOffice's `Err:502`.
fn is_spreadsheet_error(text: &str) -> bool {
    let is_shouted = text.starts_with('#')
        && text.ends_with(['!', '?'])
        && !text.contains(|c: char| c.is_lowercase() || c == ' ');
    let code = text.strip_prefix("Err:");
    is_shouted
        || code.is_some_and(|code| code.parse::<u16>().is_ok())
        || SPREADSHEET_ERRORS.contains(&text)
}

/// `failed`, `FAIL`, `run failed` or `failed: cracked`, but not `pump failed, redone` or `fail-safe`.
fn says_failed(text: &str) -> bool {
    let mut words = text
        .split(|c: char| !c.is_alphanumeric())
        .skip_while(|word| word.eq_ignore_ascii_case("run"));
    let mut next_is = |expected: &[&str]| {
        let word = words.next().unwrap_or_default();
        expected.iter().any(|one| one.eq_ignore_ascii_case(word))
    };
    next_is(&["failed", "fail"]) && !next_is(&["safe"])
}

/// The seconds of `h:mm:ss`, which may have a sign, any number of hours, and decimals.
fn clock(text: &str) -> Option<f64> {
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let (hours, rest) = unsigned.split_once(':')?;
    let (minutes, seconds) = rest.split_once(':')?;
    let whole_seconds = seconds.split('.').next()?;
    let is_well_formed = minutes.len() == 2
        && whole_seconds.len() == 2
        && unsigned
            .bytes()
            .all(|b| b.is_ascii_digit() || b":.".contains(&b));
    let size = 3600.0 * f64::from(hours.parse::<u32>().ok()?)
        + 60.0 * minutes.parse::<f64>().ok()?
        + seconds.parse::<f64>().ok()?;
    is_well_formed.then_some(if unsigned == text { size } else { -size })
}

/// The side that a sign such as `<`, `>=` or `≤` at the start of `text` gives, and the rest.
pub(super) fn split_limit(text: &str) -> Option<(Side, &str)> {
    let after = |side, signs: [char; 4]| Some((side, text.strip_prefix(signs)?));
    let (side, rest) = after(Side::Below, ['<', '≤', '⩽', '＜'])
        .or_else(|| after(Side::Above, ['>', '≥', '⩾', '＞']))?;
    Some((side, rest.trim_start_matches('=').trim_start()))
}

/// `<0.1` or `< LOD`, but not the crystal direction `<100>`.
fn limit(text: &str) -> Option<Meaning<'_>> {
    let (side, rest) = split_limit(text)?;
    let is_named = ["lod", "loq", "dl"]
        .iter()
        .any(|limit| limit.eq_ignore_ascii_case(rest));
    let number = quantity(rest).map(|number| number.beyond(side));
    number.or(is_named.then_some(Meaning::Undetected))
}

/// A number, perhaps with ± and a unit: `1.95`, `1,95 ± 0,02 nm`, `12%`.
fn quantity(text: &str) -> Option<Meaning<'_>> {
    let (value, rest) = number(text)?;
    let mut signs = ["±", "+/-", "+-"].into_iter().filter(|_| !rest.is_empty());
    let Some((before, after)) = signs.find_map(|sign| rest.split_once(sign)) else {
        return Some(Meaning::Number {
            value,
            error: None,
            unit: unit(rest)?,
        });
    };
    let (error, rest) = number(after.trim_start())?;
    let first = unit(before.trim_end())?;
    let second = unit(rest)?;
    // `40 nm ± 5 %` is a share of the value.
    if second == "%" && !matches!(first, "" | "%") {
        let share = |error: Option<f64>, value: Option<f64>| Some(error? * value?.abs() / 100.0);
        let with_point = share(error.with_point, value.with_point);
        let with_comma = share(error.with_comma, value.with_comma);
        return Some(Meaning::Number {
            value,
            error: Some(Spelling {
                with_point,
                with_comma,
            }),
            unit: first,
        });
    }
    (first.is_empty() || first == second).then_some(Meaning::Number {
        value,
        error: Some(error),
        unit: second,
    })
}

/// What follows a number, if it is a unit. An unknown word counts only after a space, so `2D` stays a label.
fn unit(rest: &str) -> Option<&str> {
    let unit = rest.trim_start();
    let is_word = unit.len() < rest.len() && unit.chars().all(char::is_alphabetic);
    (rest.is_empty()
        || is_word
        || (!unit.starts_with(|c: char| c.is_ascii_digit() || "-./(*".contains(c))
            && is_unit(unit)))
    .then_some(unit)
}

fn is_gap(c: char) -> bool {
    matches!(c, ' ' | '\u{a0}' | '\u{202f}' | '\u{2009}' | '\'' | '’')
}

/// The number at the start of `text`, and the rest.
fn number(text: &str) -> Option<(Spelling, &str)> {
    let (negative, unsigned) = match text.strip_prefix(['-', '−', '–']) {
        Some(rest) => (true, rest),
        None => (false, text.strip_prefix('+').unwrap_or(text)),
    };
    if !unsigned.starts_with(|c: char| c.is_ascii_digit() || c == '.' || c == ',') {
        return None;
    }
    let power_of_ten = unsigned.strip_prefix("10").and_then(raised_part);
    if let Some((power, rest)) = power_of_ten.and_then(signed_digits) {
        let size = format!("1e{power}")
            .parse()
            .ok()
            .filter(|size: &f64| size.is_finite())?;
        return Some((
            Spelling::certain(Some(if negative { -size } else { size })),
            rest,
        ));
    }
    let end = unsigned
        .find(|c: char| !(c.is_ascii_digit() || c == '.' || c == ',' || is_gap(c)))
        .unwrap_or(unsigned.len());
    let digits = unsigned[..end].trim_end_matches(is_gap);
    let (exponent, rest) =
        exponent(&unsigned[digits.len()..]).unwrap_or((0, &unsigned[digits.len()..]));
    let read = |decimal: char, thousands: char| {
        let (whole, fraction) = digits.split_once(decimal).unwrap_or((digits, ""));
        let all_digits = |part: &str| part.bytes().all(|b| b.is_ascii_digit());
        let size = if !all_digits(fraction) {
            return None;
        } else if all_digits(whole)
            && exponent == 0
            && (decimal == '.' || whole.len() == digits.len())
        {
            digits.parse::<f64>().ok()?
        } else {
            let mut groups = whole.split(|c| c == thousands || is_gap(c));
            let first = groups.next()?;
            let grouped =
                exponent == 0 && (1..=3).contains(&first.len()) && !first.starts_with('0');
            if !(all_digits(first)
                && groups.all(|group| grouped && group.len() == 3 && all_digits(group)))
            {
                return None;
            }
            format!(
                "{}.{fraction}e{exponent}",
                whole.replace(|c: char| !c.is_ascii_digit(), "")
            )
            .parse()
            .ok()?
        };
        size.is_finite()
            .then_some(if negative { 0.0 - size } else { size })
    };
    let spelling = Spelling {
        with_point: read('.', ','),
        with_comma: read(',', '.'),
    };
    spelling
        .with_point
        .or(spelling.with_comma)
        .map(|_| (spelling, rest))
}

/// `e-9`, `D+03`, `×10^5` or `×10⁻³` at the start of `text`, and the rest.
fn exponent(text: &str) -> Option<(i32, &str)> {
    let times_ten = || {
        text.trim_start()
            .strip_prefix(['×', 'x', '*', '·'])?
            .trim_start()
            .strip_prefix("10")
    };
    let fortran = || {
        text.strip_prefix('D')
            .filter(|rest| rest.starts_with(['+', '-']))
    };
    let raised = || {
        // After "×10", a minus that has lost its raising still starts the power.
        let rest = times_ten()?;
        raised_part(rest).or(rest.starts_with(['-', '−']).then_some(rest))
    };
    signed_digits(
        text.strip_prefix(['e', 'E'])
            .or_else(fortran)
            .or_else(raised)?,
    )
}

/// The text from its power on, if it starts with one: `^5` or `⁻³`.
fn raised_part(text: &str) -> Option<&str> {
    let is_raised = text.starts_with(|c| RAISED.contains(c) || c == '⁻');
    text.strip_prefix('^').or(is_raised.then_some(text))
}

/// A whole number, which may be raised, and the rest.
fn signed_digits(rest: &str) -> Option<(i32, &str)> {
    let (sign, rest) = rest
        .strip_prefix(['-', '−', '⁻'])
        .map_or((1, rest.strip_prefix('+').unwrap_or(rest)), |rest| {
            (-1, rest)
        });
    let digit = |c: char| {
        c.to_digit(10)
            .map(|d| d as usize)
            .or_else(|| RAISED.chars().position(|raised| raised == c))
    };
    let end = rest.find(|c| digit(c).is_none()).unwrap_or(rest.len());
    let size = rest[..end]
        .chars()
        .filter_map(digit)
        .fold(0, |size, digit| (size * 10 + digit).min(9999));
    (end > 0).then(|| (sign * size as i32, &rest[end..]))
}

/// `2024-03-19`, `19.03.2024`, `3/19/24`, `19-Mar-24`, `19 March 2024` or `10:08:34`, perhaps with more after it.
fn is_date(text: &str) -> bool {
    let head = text.split([' ', 'T']).next().unwrap_or(text);
    let digits = |part: &str, lengths: &[usize]| {
        lengths.contains(&part.len()) && part.bytes().all(|b| b.is_ascii_digit())
    };
    let month = |part: &str| {
        digits(part, &[1, 2])
            || (part.len() == 3
                && "jan feb mar apr may jun jul aug sep oct nov dec".contains(&part.to_lowercase()))
    };
    let is_year = |part: &&str| digits(part, &[4]);
    let names_month = |part: &&str| !digits(part, &[1, 2]) && part.get(..3).is_some_and(month);
    let words: Vec<&str> = text
        .split([' ', ',', '.'])
        .filter(|word| !word.is_empty())
        .take(4)
        .collect();
    if words.len() == 3
        && is_year(&words[2])
        && words.iter().any(names_month)
        && words.iter().any(|word| digits(word, &[1, 2]))
    {
        return true;
    }
    match head.split(['-', '/', '.']).collect::<Vec<_>>()[..] {
        [a, b, c] => {
            month(b)
                && ((digits(a, &[4]) && digits(c, &[1, 2]))
                    || (digits(a, &[1, 2]) && digits(c, &[2, 4])))
        }
        _ => {
            matches!(head.split(':').collect::<Vec<_>>()[..], [h, m, s] if digits(h, &[1, 2]) && digits(m, &[2]) && digits(s, &[2]))
        }
    }
}

impl Spelling {
    fn certain(value: Option<f64>) -> Self {
        Self {
            with_point: value,
            with_comma: value,
        }
    }

    /// The value, by the given decimal mark where it could be either.
    pub fn read(self, decimal_comma: bool) -> Option<f64> {
        if decimal_comma {
            self.with_comma.or(self.with_point)
        } else {
            self.with_point.or(self.with_comma)
        }
    }

    /// The value, unless it depends on the decimal mark.
    pub fn unambiguous(self) -> Option<f64> {
        match (self.with_point, self.with_comma) {
            (Some(point), Some(comma)) => (point == comma).then_some(point),
            (point, comma) => point.or(comma),
        }
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    #[test]
    fn the_shortcut_reads_what_the_full_reader_does() {
        let spellings = (0..=7).flat_map(|length| {
            std::iter::repeat_n("-.019".chars(), length).multi_cartesian_product()
        });
        let mut shortcuts = 0;
        for text in spellings.map(String::from_iter) {
            if let Some(number) = super::plain_number(&text) {
                // Debug tells 0 from −0.
                assert_eq!(
                    format!("{:?}", Some(number)),
                    format!("{:?}", super::quantity(&text)),
                    "{text}"
                );
                shortcuts += 1;
            }
        }
        assert!(shortcuts > 5000);
    }
}
