//! What every command says of the runs that a model distrusts.

use super::Model;
use crate::Message;
use crate::dataset::Quantity;
use crate::error::message;
use crate::message::Remedy;
use crate::model::discoveries::{Doubt, SuspectRun};
use crate::numbers::{plain, range, significant};

impl Model {
    /// One note for each run that is probably a slip or an outlier.
    pub fn cautions(&self) -> Vec<Message> {
        let of_response = self.findings.iter().flat_map(|findings| {
            let suspects = findings.discoveries.suspects.iter();
            suspects.map(|suspect| caution(&findings.quantity, suspect))
        });
        of_response.collect()
    }

    /// The least and greatest value of a response, in the runs that are not suspect.
    pub fn trusted_range(&self, response: usize) -> (f64, f64) {
        let sample = self.data.sample(response);
        range(sample.without(&self.learned[response].suspects()).y)
    }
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
