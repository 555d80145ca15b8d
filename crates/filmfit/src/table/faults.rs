//! What is wrong with a cell that gives no number, and the remedy.

use super::cell::split_limit;
use super::column::Fault;
use super::{Column, ColumnKind};
use crate::error::message;
use crate::message::{Message, Remedy};
use crate::numbers::plain;
use filmfit_lanes::process::Side;

pub(super) const RECALCULATE: &str = "open the workbook in Excel or LibreOffice, let it calculate (Ctrl+Shift+F9 in LibreOffice), and save it";

/// What a column's numbers are for. Only a measurement can fail, or lie beyond a limit.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Setting,
    Measurement,
}

/// The words that follow the cell's address and text.
pub(super) fn explain(column: &Column, run: usize, fault: &Fault, role: Role) -> Message {
    let text = column.text(run);
    let is_measurement = role == Role::Measurement;
    let offering_to_treat = |start: Message, likeliest: Option<Remedy>| {
        let mut message = start.then("say what it means with ");
        if let Some(remedy) = likeliest.filter(|_| is_measurement) {
            message = message.remedy(remedy).then(", ");
        }
        message
            .remedy(Remedy::set("treat", format!("{text}=missing")))
            .then(" or ")
            .remedy(Remedy::like("treat", format!("{text}=NUMBER")))
    };
    match fault {
        Fault::NotANumber if column.kind != ColumnKind::Number && !is_measurement => {
            message!(Cell, "is a label, and numbers are needed here")
        }
        Fault::NotANumber => {
            let is_word = text.starts_with(char::is_alphabetic);
            let failed = is_word.then(|| Remedy::set("treat", format!("{text}=failed")));
            offering_to_treat(message!(Cell, "is not a number; mend it, or "), failed)
                .then("; a column of labels needs ")
                .remedy(Remedy::change("categorical"))
        }
        Fault::Undetected => {
            let is_above = text.eq_ignore_ascii_case("inf")
                || matches!(split_limit(&text), Some((Side::Above, _)));
            let sign = if is_above { '>' } else { '<' };
            let limit = Remedy::like("treat", format!("{text}={sign}LIMIT"));
            offering_to_treat(message!(Cell, "gives no value; "), Some(limit))
        }
        Fault::Limit => offering_to_treat(
            message!(Cell, "is a limit, and an exact number is needed here; "),
            None,
        ),
        Fault::Date => message!(
            Cell,
            "is a date or time, not a number; a spreadsheet may have converted what was typed"
        ),
        Fault::Uncalculated => message!(
            Cell,
            "is a formula that was never calculated; {RECALCULATE}"
        ),
        Fault::OtherUnit(unit) if unit.is_empty() => message!(
            Cell,
            "has a unit and the cells above it have none; put the unit in the header, and give every cell in it"
        ),
        Fault::OtherUnit(unit) => message!(Cell, "is not in {unit} like the rest of its column; ")
            .then("give every cell in one unit, or add ")
            .remedy(Remedy::change("categorical"))
            .then(" if they are labels"),
        Fault::ShareOrPercent(value) => message!(
            Cell,
            "stands among percentages, and could be {} % or {} %; give every cell its unit",
            plain(*value),
            plain(100.0 * value)
        ),
        Fault::Ambiguous(spelling) => {
            let [point, comma] = [spelling.with_point, spelling.with_comma]
                .map(|value| plain(value.unwrap_or(f64::NAN)));
            message!(Cell, "could be {point} or {comma}; add ")
                .remedy(Remedy::set("decimal_comma", false))
                .then(" for the first or ")
                .remedy(Remedy::set("decimal_comma", true))
                .then(" for the second")
        }
    }
}
