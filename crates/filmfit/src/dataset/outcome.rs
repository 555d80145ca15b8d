//! A response of labels, such as pass and fail, and which of them is wanted.

use super::columns::place_of;
use super::{Observation, Response, quantity, quoted, syntax};
use crate::error::{input, message, require};
use crate::numbers::plain;
use crate::table::{Column, ColumnKind, Table, names};
use crate::{Result, limits};
use itertools::Itertools;
use std::cmp::Reverse;

const FAVOURABLE: &str = "pass passed ok okay good yes y true 1 success successful succeeded \
    accept accepted intact works worked desirable desired stable formed printable uniform";
const UNFAVOURABLE: &str = "fail failed failure no not n nok ng bad poor false 0 reject rejected \
    crack cracks cracked peeled delaminated broken shorted scrap";
/// So many labels, none of which repeats, are the runs' names.
const FEWEST_NAMES: usize = 6;

/// What a label says of a run, from worst to best.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Favour {
    Unfavourable,
    Neutral,
    Favourable,
}

pub(super) fn favour(label: &str) -> Favour {
    let words = syntax::number(label).map_or_else(|| names::words(label), |one| vec![plain(one)]);
    match &words[..] {
        [word] if names::is_listed(word, FAVOURABLE) => Favour::Favourable,
        // "no cracks" denies what is bad.
        [_, second, ..] if names::is_listed(second, UNFAVOURABLE) => Favour::Neutral,
        [first, ..] if names::is_listed(first, UNFAVOURABLE) => Favour::Unfavourable,
        _ => Favour::Neutral,
    }
}

/// The column as an outcome. `is_replicate` tells whether a run repeats the recipe before it.
pub(super) fn read(
    table: &Table,
    column: &Column,
    is_replicate: impl Fn(usize) -> bool,
) -> Result<Response> {
    let labels = table.labels(column)?;
    let mut levels = labels.levels;
    let mut codes = table.merged_once(column, labels.codes, is_replicate)?;
    for (run, code) in codes
        .iter_mut()
        .enumerate()
        .filter(|(_, code)| !code.is_nan())
    {
        let text = column.text(run);
        let level = &mut levels[*code as usize];
        // A dash that has a code is the opposite of `+`.
        if column.is_gap(run) && !level.starts_with('-') {
            *code = f64::NAN;
        } else if (text.len(), &*text) < (level.len(), level) {
            // Of `1` and `1.0`, the first in the table would depend on the order of rows.
            *level = text.into_owned();
        }
    }
    let observation = |code: &f64| match code.is_nan() {
        true => Observation::Missing,
        false => Observation::Label(*code as usize),
    };
    let observations = codes.iter().map(observation);
    let mut response =
        Response::from_observations(quantity(table, column), Some(levels), observations);
    response.arrange_levels();
    check_labels(&response, column.kind)?;
    Ok(response)
}

fn check_labels(response: &Response, kind: ColumnKind) -> Result<()> {
    let name = &response.quantity.name;
    let labels = response.levels.as_ref().map_or(0, Vec::len);
    let runs = response.observations().filter_map(Observation::value);
    require!(
        kind != ColumnKind::Identifier && (labels < FEWEST_NAMES || labels < runs.count()),
        message!(
            Column,
            "\"{name}\" gives every run a name of its own, so it cannot be predicted; \
             a response needs numbers, or labels that repeat"
        )
        .at(|place| place.column = Some(name.clone()))
    );
    require!(
        labels <= limits::OUTCOME_LABELS,
        message!(
            Size,
            "\"{name}\" has {labels} labels, and the limit for a response is {}",
            limits::OUTCOME_LABELS
        )
        .at(|place| place.column = Some(name.clone()))
    );
    Ok(())
}

impl Response {
    /// The place of a label among the levels. It may be spelled in another way, or in another case.
    pub fn code(&self, label: &str) -> Result<usize> {
        let name = &self.quantity.name;
        let label = label.trim();
        let Some(levels) = &self.levels else {
            return Err(input!(
                Name,
                "{name} has no labels, so it cannot be \"{label}\""
            ));
        };
        let is_respelled = |level: &String| names::is_respelling(level, label);
        place_of(label, levels)
            .or_else(|| levels.iter().positions(is_respelled).exactly_one().ok())
            .ok_or_else(|| {
                input!(
                    Name,
                    "\"{label}\" is not a label of {name}; its labels are {}",
                    levels.iter().map(|level| quoted([level])).join(", ")
                )
            })
    }

    /// Keeps the labels that some run has: the favourable one, and then the others in order.
    /// With no label left, it is a response that nothing has measured.
    pub(super) fn arrange_levels(&mut self) {
        let Some(levels) = self.levels.take() else {
            return;
        };
        let places = self.observations().filter_map(Observation::value);
        let counts = places.map(|place| place as usize).counts();
        let number = |place: usize| syntax::number(&levels[place]).unwrap_or(f64::INFINITY);
        let in_order = |&a: &usize, &b: &usize| {
            let by_size = number(a).total_cmp(&number(b));
            by_size.then_with(|| levels[a].cmp(&levels[b]))
        };
        let mut present = counts.keys().copied().sorted_by(in_order).collect_vec();
        let merit = |place: &&usize| Reverse((favour(&levels[**place]), counts[place]));
        let Some(best) = present.iter().position_min_by_key(merit) else {
            return;
        };
        present[..=best].rotate_right(1);
        for observation in self.observations_mut() {
            if let Observation::Label(place) = observation {
                *place = present.iter().position(|old| old == place).unwrap_or(0);
            }
        }
        self.levels = Some(present.iter().map(|&old| levels[old].clone()).collect());
    }
}
