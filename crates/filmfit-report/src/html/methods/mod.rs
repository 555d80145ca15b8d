//! A methods paragraph, written from the settings and results, with its references.

mod fit;
mod references;
mod study;

pub(super) use fit::of_fit;
pub(super) use study::of_study;

use filmfit::Dataset;
use filmfit::numbers::{counted, listing};

fn subject(data: &Dataset, version: &str) -> String {
    let responses = listing(
        data.responses
            .iter()
            .map(|response| response.quantity.bare()),
    );
    let factors = listing(data.factors.iter().map(|factor| factor.quantity.bare()));
    let measured = (0..data.rows.len()).filter(|&run| data.is_measured(run));
    let noun = if data.source.synthetic {
        "synthetic run"
    } else {
        "run"
    };
    let runs = counted(measured.count(), noun);
    format!(
        "We modelled {responses} as a function of {factors}, from {runs}, with filmfit {version}."
    )
}
