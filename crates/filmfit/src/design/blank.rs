//! The factors of a first design, where there is no table to take them from.

use crate::dataset::{Dataset, Factor, Quantity, quantity, syntax};
use crate::error::{message, require};
use crate::message::Remedy;
use crate::spec::{FactorRange, Goal, Selection, Spec};
use crate::table::{Column, ColumnKind, names};
use crate::{Result, Table, limits};
use itertools::Itertools;

/// A dataset with no runs, whose factors come from the candidates or the ranges.
pub(crate) fn blank(spec: &Spec, candidates: Option<&Table>) -> Result<Dataset> {
    let factors = match candidates {
        Some(table) => factors_of_candidates(table, &spec.columns)?,
        None => factors_of_ranges(spec),
    };
    let most = limits::FACTORS;
    require!(
        (1..=most).contains(&factors.len()),
        message!(
            Option,
            "give a table of runs, or ranges for 1 to {most} factors, as in "
        )
        .remedy(Remedy::like("ranges", "temperature=300..800:50"))
        .then(" and ")
        .remedy(Remedy::like("ranges", "atmosphere=O2,N2"))
    );
    let named = names::split_lists(&[], &spec.columns.responses);
    let of_goals = spec.recipes.goals.iter().map(Goal::response);
    let unnamed = of_goals.filter(|name| names::matches(&named, name).is_empty());
    let responses = named.iter().copied().chain(unnamed).unique();
    Ok(Dataset::without_runs(
        factors,
        responses.map(named_quantity),
    ))
}

fn named_quantity(name: &str) -> Quantity {
    Quantity {
        name: name.to_owned(),
        unit: names::unit_in(name).map(str::to_owned),
    }
}

/// The chosen columns, or else all that hold numbers or labels.
fn factors_of_candidates(table: &Table, selection: &Selection) -> Result<Vec<Factor>> {
    let mut columns = table.select(&selection.factors)?;
    if columns.is_empty() {
        let is_setting =
            |column: &&Column| matches!(column.kind, ColumnKind::Number | ColumnKind::Category);
        columns = table.columns.iter().filter(is_setting).collect();
    }
    let labelled = table.select(&selection.categorical)?;
    let factor = |column: &Column| {
        let is_labelled = labelled.iter().any(|other| other.name == column.name);
        Factor {
            quantity: quantity(table, column),
            levels: (is_labelled || !table.holds_numbers(column)).then(Vec::new),
        }
    };
    Ok(columns.into_iter().map(factor).collect())
}

/// A factor as a range names it.
struct Ranged<'a> {
    name: &'a str,
    has_labels: bool,
}

fn ranged(range: &FactorRange) -> Option<Ranged<'_>> {
    Some(match range {
        FactorRange::Span { factor, .. } | FactorRange::Numbers { factor, .. } => Ranged {
            name: factor,
            has_labels: false,
        },
        FactorRange::Labels { factor, .. } => Ranged {
            name: factor,
            has_labels: true,
        },
        FactorRange::Written(text) => {
            let (name, values) = text.split_once('=')?;
            let is_label = |value: &str| syntax::number(value).is_none();
            Ranged {
                name: name.trim(),
                has_labels: !values.contains("..") && values.split(',').any(is_label),
            }
        }
    })
}

/// The chosen factors, and then the others that have a range.
fn factors_of_ranges(spec: &Spec) -> Vec<Factor> {
    let ranges = spec.recipes.ranges.iter().chain(&spec.recipes.fix);
    let ranged = ranges.filter_map(ranged).collect_vec();
    let known = ranged.iter().map(|range| range.name).unique().collect_vec();
    let chosen = names::split_lists(&known, &spec.columns.factors);
    let others = known
        .iter()
        .filter(|name| names::matches(&chosen, name).is_empty());
    let all = chosen.iter().chain(others).copied().collect_vec();

    let with_labels = ranged.iter().filter(|range| range.has_labels);
    let categories = with_labels
        .map(|range| range.name)
        .chain(names::split_lists(&known, &spec.columns.categorical))
        .flat_map(|name| names::matches(&all, name))
        .collect_vec();
    let factor = |(at, name): (usize, &&str)| Factor {
        quantity: named_quantity(name),
        levels: categories.contains(&at).then(Vec::new),
    };
    all.iter().enumerate().map(factor).collect()
}
