//! The figures of a fit's validation, and of what it found.

mod drift;
mod effects;
mod errors;
mod labels;

pub use drift::drift;
pub use effects::effects;

use crate::Figure;
use crate::text::Fitted;
use filmfit::table::without_unit;
use filmfit::validate::Validation;

/// The held-out runs against their predictions, if any was held out.
pub fn held_out(fitted: Fitted, validation: &Validation) -> Option<Figure> {
    (!validation.held_out.is_empty()).then(|| match fitted.labels() {
        Some(labels) => labels::held_out(fitted, labels, validation),
        None => errors::held_out(fitted.findings, validation, fitted.at),
    })
}

/// The errors of the held-out runs. Labels have none.
pub fn residuals(fitted: Fitted, validation: &Validation) -> Option<Figure> {
    let has_residuals = fitted.labels().is_none() && !validation.held_out.is_empty();
    has_residuals.then(|| errors::residuals(fitted.findings, validation, fitted.at))
}

/// What follows "a model that" in a caption.
fn what_it_saw(validation: &Validation) -> String {
    match (&validation.by_order, &validation.by_group) {
        (Some(order), _) => format!("saw only runs earlier by {}", without_unit(order)),
        (None, Some(group)) => format!("saw no run of its {}", without_unit(group)),
        (None, None) => "never saw its recipe".to_owned(),
    }
}
