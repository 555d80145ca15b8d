//! One line for each thing that the model found in the runs without being told.

use super::{Fitted, rounded};
use filmfit::Model;
use filmfit::dataset::Quantity;
use filmfit::fit::{Drift, Regimes, Scatter};
use filmfit::message::{Message, Remedy, Topic};
use filmfit::numbers::{counted, plain, rows, significant};
use filmfit::table::without_unit;

/// A drift has turned back if its ends differ by less than this share of its range.
const STEADY_SHARE: f64 = 0.7;

/// The suspect rows, the groups, the drift, a jump and the bounds, as far as there are any.
pub fn of_response(fitted: Fitted) -> Vec<Message> {
    let quantity = &fitted.findings.quantity;
    let found = &fitted.findings.discoveries;
    let mut lines = fitted.model.cautions();
    lines.retain(|caution| caution.place().column.as_ref() == Some(&quantity.name));
    lines.extend(found.scatter.as_ref().map(|it| scatter(quantity, it)));
    lines.extend(found.drift.as_ref().map(|it| drift(quantity, it)));
    lines.extend(found.regimes.map(|it| jump(quantity, it)));
    lines.extend(bounds(fitted));
    lines
}

/// That the model has learned from failed runs, if it has.
pub fn failures(model: &Model) -> Option<String> {
    let data = model.data();
    model.knows_failures().then(|| {
        format!(
            "{} failed ({}). The model has learned where runs fail, \
             and gives that chance with every prediction and recipe.",
            counted(data.failed.len(), "run"),
            rows(data.failed.iter().map(|&run| data.rows[run]))
        )
    })
}

fn scatter(quantity: &Quantity, scatter: &Scatter) -> Message {
    let size = |deviation: f64| quantity.amount(significant(deviation, 2));
    let words = format!(
        "Runs with the same {} share an error: the scatter is ± {} between the {}, and ± {} within one. \
         Intervals and chances are for a new group.",
        without_unit(&scatter.name),
        size(scatter.between),
        counted(scatter.groups, "group"),
        size(scatter.within)
    );
    Message::new(Topic::Runs, words)
}

fn drift(quantity: &Quantity, drift: &Drift) -> Message {
    let change = drift.last - drift.first;
    let level = |value: f64| rounded(value, drift.swing);
    let mut course = format!(
        "from {} to {}",
        level(drift.first),
        quantity.amount(level(drift.last))
    );
    // A share of a level means nothing where the level changes sign.
    if drift.first > 0.0 && drift.last > 0.0 {
        let percent = significant(100.0 * change.abs() / drift.first, 2);
        let direction = if change < 0.0 { "down" } else { "up" };
        course += &format!(" ({direction} {percent} %)");
    }
    if change.abs() < STEADY_SHARE * drift.swing {
        let swing = quantity.amount(significant(drift.swing, 2));
        course += &format!(", and ranged over {swing} on the way");
    }
    let words = format!(
        "{} drifts along {}: the same recipes went {course}. Predictions are for the next run.",
        quantity.bare(),
        without_unit(&drift.name)
    );
    Message::new(Topic::Runs, words)
}

fn jump(quantity: &Quantity, Regimes { under, over }: Regimes) -> Message {
    let level = |value: f64| rounded(value, (over - under) / 2.0);
    let words = format!(
        "{} jumps between two regimes, with no run between {} and {}. \
         Near the jump a run may land on either side.",
        quantity.bare(),
        level(under),
        quantity.amount(level(over))
    );
    Message::new(Topic::Model, words)
}

/// Bounds that the user did not give come with the way to refuse them.
fn bounds(fitted: Fitted) -> Option<Message> {
    let quantity = &fitted.findings.quantity;
    let bounds = fitted.findings.bounds;
    let amount = |end: f64| quantity.amount(plain(end));
    let held = match (bounds.lower, bounds.upper) {
        (Some(lower), Some(upper)) => format!("between {} and {}", plain(lower), amount(upper)),
        (Some(lower), None) => format!("at or above {}", amount(lower)),
        (None, Some(upper)) => format!("at or below {}", amount(upper)),
        (None, None) => return None,
    };
    let start = Message::new(Topic::Model, format!("Predictions are held {held}"));
    if fitted.response.bounds.is_some() {
        return Some(start.then("."));
    }
    let lifted = Remedy::set("bounds", format!("{}=..", quantity.name));
    let line = start.then(", as the table suggests. If that is wrong, use ");
    Some(line.remedy(lifted).then("."))
}
