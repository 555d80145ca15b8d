//! What was read.

use super::{Block, Listing};
use filmfit::Dataset;
use filmfit::dataset::{Observation, Response};
use filmfit::numbers::{counted, digits_apart, listing, plain, range, significant};
use itertools::Itertools;

pub(crate) fn span((low, high): (f64, f64)) -> String {
    let digits = digits_apart((low, high));
    match () {
        () if low > high => "no values".to_owned(),
        () if low == high => plain(low),
        () => format!(
            "{} to {}",
            significant(low, digits),
            significant(high, digits)
        ),
    }
}

/// The range of a response. An end that is a limit has its sign: "<1 to 3.4".
fn measured_span(response: &Response) -> String {
    let (low, high) = range(response.values());
    let sign = |limit: Observation, sign: &'static str| {
        if response.observations().contains(&limit) {
            sign
        } else {
            ""
        }
    };
    let before = sign(Observation::Below(low), "<");
    let after = sign(Observation::Above(high), ">");
    before.to_owned() + &span((low, high)).replace(" to ", &format!(" to {after}"))
}

/// Each column that is used, with its kind and range. With `codes`, labels show the numbers that the paper's networks take.
pub fn columns(data: &Dataset, codes: bool) -> Listing {
    let count = |values: &mut dyn Iterator<Item = f64>| {
        values.filter(|value| !value.is_nan()).count().to_string()
    };
    let factors = data.factors.iter().enumerate().map(|(at, factor)| {
        let label = |(code, level): (usize, &String)| {
            if codes {
                format!("{level} = {code}")
            } else {
                level.clone()
            }
        };
        let (kind, values) = match &factor.levels {
            Some(levels) if codes => (
                "category",
                itertools::join(levels.iter().enumerate().map(label), ", "),
            ),
            Some(levels) => ("category", listing(levels)),
            None => ("number", span(data.range(at))),
        };
        vec![
            factor.quantity.label(),
            "factor".to_owned(),
            kind.to_owned(),
            count(&mut data.recipes.column(at)),
            values,
        ]
    });
    let responses = data.responses.iter().map(|response| {
        let (kind, values) = match &response.levels {
            Some(levels) => ("outcome", listing(levels)),
            None => ("number", measured_span(response)),
        };
        vec![
            response.quantity.label(),
            "response".to_owned(),
            kind.to_owned(),
            count(&mut response.values().into_iter()),
            values,
        ]
    });
    Listing::new(
        ["Column", "Part", "Kind", "Runs", "Values"],
        factors.chain(responses),
    )
}

/// The table's name, its columns and the notes on its reading.
pub fn summary(data: &Dataset, codes: bool) -> Vec<Block> {
    let heading = Block::Heading(format!(
        "{}: {}",
        data.source.title(),
        counted(data.rows.len(), "run")
    ));
    [heading, Block::Table(columns(data, codes))]
        .into_iter()
        .chain(data.notes.iter().cloned().map(Block::Note))
        .collect()
}
