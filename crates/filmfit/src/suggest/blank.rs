//! The factors of a first design, where there is no table to take them from.

use super::SuggestSettings;
use super::goals::typed_name;
use crate::dataset::{Dataset, Factor, Quantity, Selection};
use crate::error::input;
use crate::table::names;
use crate::{Result, Table};
use itertools::Itertools;

/// A dataset with no runs, whose factors come from the candidates or the ranges.
pub(super) fn blank(
    selection: &Selection,
    candidates: Option<&Table>,
    settings: &SuggestSettings,
) -> Result<Dataset> {
    let quantity = |name: &str| Quantity {
        name: name.to_owned(),
        unit: names::unit_in(name).map(str::to_owned),
    };
    let given = settings
        .space
        .ranges
        .iter()
        .chain(&settings.space.fix)
        .filter_map(|text| text.split_once('='))
        .map(|(name, values)| (name.trim(), values))
        .collect_vec();
    let known = given.iter().map(|(name, _)| *name).unique().collect_vec();
    let factors: Vec<Factor> = match candidates {
        Some(table) => {
            let all = table
                .columns
                .iter()
                .filter(|column| matches!(column.kind.name(), "number" | "category"))
                .collect_vec();
            let (chosen, labelled) = (
                table.select(&selection.factors)?,
                table.select(&selection.categorical)?,
            );
            let is_labels = |column: &crate::table::Column| {
                !table.holds_numbers(column)
                    || labelled.iter().any(|other| other.name == column.name)
            };
            (if chosen.is_empty() { all } else { chosen })
                .into_iter()
                .map(|column| Factor {
                    quantity: crate::dataset::quantity(table, column),
                    levels: is_labels(column).then(Vec::new),
                })
                .collect()
        }
        None => {
            let (named, labelled) = (
                names::split_lists(&known, &selection.factors),
                names::split_lists(&known, &selection.categorical),
            );
            let unnamed = known
                .iter()
                .copied()
                .filter(|name| names::matches(&named, name).is_empty());
            let factor = |name: &str| {
                let mut values = given
                    .iter()
                    .filter(|(other, _)| !names::matches(&[name], other).is_empty())
                    .map(|(_, values)| values);
                let has_labels = values.any(|values| {
                    !values.contains("..")
                        && values
                            .split(',')
                            .any(|value| crate::dataset::syntax::number(value).is_none())
                });
                Factor {
                    quantity: quantity(name),
                    levels: (has_labels
                        || labelled
                            .iter()
                            .any(|other| !names::matches(&[name], other).is_empty()))
                    .then(Vec::new),
                }
            };
            named.iter().copied().chain(unnamed).map(factor).collect()
        }
    };
    if factors.is_empty() || factors.len() > crate::limits::FACTORS {
        return Err(input!(
            "give a table of runs, or ranges for 1 to {} factors, as in --range temperature=300..800:50 --range atmosphere=O2,N2",
            crate::limits::FACTORS
        ));
    }
    let named = names::split_lists(&[], &selection.responses);
    let of_goals = settings
        .goals
        .iter()
        .map(|goal| typed_name(goal))
        .filter(|name| names::matches(&named, name).is_empty());
    Ok(Dataset::without_runs(
        factors,
        named.iter().copied().chain(of_goals).unique().map(quantity),
    ))
}
