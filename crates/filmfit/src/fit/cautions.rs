//! What every command says of the runs that a model distrusts, and of values that no run could measure.

use super::{Model, Predicted};
use crate::dataset::Quantity;
use crate::error::message;
use crate::message::Remedy;
use crate::model::discoveries::{Discoveries, Doubt, SuspectRun};
use crate::numbers::{plain, range, rows, significant};
use crate::{Message, Result};

impl Model {
    /// One note for each run that is probably a slip or an outlier.
    pub fn cautions(&self) -> Vec<Message> {
        let of_response = self.findings.iter().flat_map(|findings| {
            let suspects = findings.discoveries.suspects.iter();
            suspects.map(|suspect| caution(&findings.quantity, suspect))
        });
        of_response.collect()
    }

    /// One note for each response that is predicted beyond a limit which no run has passed.
    pub(super) fn beyond_limits(&self, responses: &[Predicted]) -> Result<Vec<Message>> {
        let mut notes = Vec::new();
        for (at, response) in responses.iter().enumerate() {
            let blind = self.forecaster(at)?.blind;
            let limit = response
                .value
                .iter()
                .find_map(|&value| blind.limit_before(value));
            notes.extend(limit.map(|limit| beyond_limit(&response.quantity, limit)));
        }
        Ok(notes)
    }

    /// The least and greatest value of a response, in the runs that are not suspect.
    pub fn trusted_range(&self, response: usize) -> (f64, f64) {
        let sample = self.data.sample(response);
        range(sample.without(&self.learned[response].suspects()).y)
    }
}

pub(crate) fn beyond_limit(quantity: &Quantity, limit: f64) -> Message {
    message!(
        Model,
        "No run has measured {} beyond its limit of {}, so the runs cannot show how far beyond it a recipe lies.",
        quantity.bare(),
        quantity.amount(plain(limit))
    )
}

/// That the default model `found` slips or a drift, which the chosen kind does not allow for.
pub(super) fn about_ignored(quantity: &Quantity, found: &Discoveries) -> Option<Message> {
    let suspects = found.suspects.iter().map(|suspect| suspect.row);
    let slips = (suspects.len() > 0).then(|| format!("suspect values in {}", rows(suspects)));
    let drift = found
        .drift
        .iter()
        .map(|drift| format!("a drift along {}", drift.name));
    let things: Vec<String> = slips.into_iter().chain(drift).collect();
    let note = || {
        message!(
            Model,
            "{} has {}, for which this kind of model does not allow; ",
            quantity.bare(),
            things.join(", and ")
        )
        .remedy(Remedy::set("model", "gp"))
        .then(" does.")
    };
    (!things.is_empty()).then(note)
}

fn caution(quantity: &Quantity, suspect: &SuspectRun) -> Message {
    let SuspectRun {
        row,
        measured,
        expected,
        doubt,
    } = *suspect;
    let start = message!(
        Runs,
        "Row {row} has {} {}, where the other runs say about {}. ",
        quantity.bare(),
        quantity.amount(plain(measured)),
        significant(expected, 4)
    );
    let whole = match doubt {
        Doubt::DecimalPoint => start.then("It looks like a slipped decimal point, so the model sets it aside; check the cell."),
        Doubt::Outlier => start.then("The model sets it aside; check the cell, or repeat the run."),
        Doubt::Setting => message!(
            Runs,
            "Row {row} has a setting that looks like a slipped decimal point, so the model of {} sets it aside; check the row.",
            quantity.bare()
        ),
        Doubt::Record => start
            .then("It is a record that no other run confirms, so the model only keeps it as possible. Repeat that run, or use ")
            .remedy(Remedy::set("exclude", row))
            .then(" if it is wrong."),
    };
    whole.at(|place| {
        place.rows = vec![row];
        place.column = Some(quantity.name.clone());
    })
}
