//! Which runs were made together: by a column, or else by their settings.

use super::dialled::{Setting, name_of};
use super::partition::Partition;
use super::vocabulary::{
    labels_no_group, names_batch, names_group, names_group_number, names_no_group,
};
use super::{Log, blocks};
use crate::Result;
use crate::dataset::select::is_among;
use crate::dataset::{Grouping, Standing};
use crate::error::require;
use crate::table::{Column, ColumnKind};
use itertools::Itertools;
use std::cmp::Reverse;

const MOST_CANDIDATES: usize = 3;
/// Two groups cannot show how groups scatter.
const FEWEST_GROUPS: usize = 3;
/// The least mean number of runs in a group.
const SMALLEST_GROUP: usize = 2;
/// One run in so many may have no group.
const ONE_BLANK_IN: usize = 5;

/// The grouping by the named column.
pub(super) fn stated(log: &Log, name: &str) -> Result<Grouping> {
    let column = log.table.column(name)?;
    let has_labels = log.chosen.is_labelled(column) || !log.table.holds_numbers(column);
    require!(
        !(has_labels && is_among(column, &log.chosen.factors)),
        Column,
        "\"{}\" cannot be both a category and the group: no fold would know the label that it holds out",
        column.name
    );
    let keys = match days(column) {
        Some(days) => days,
        None => log.table.labels(column)?.codes,
    };
    Ok(Grouping {
        name: column.name.clone(),
        standing: Standing::Stated,
        codes: Partition::by_value(&log.of_runs(&keys)).codes(),
    })
}

/// The groupings that the table suggests, the likeliest first.
pub(super) fn found(log: &Log) -> Vec<Grouping> {
    let Some(design) = Design::new(log) else {
        return Vec::new();
    };
    let by_column = |column: &Column| {
        let codes = Partition::by_value(&log.of_runs(&group_keys(log, column)?)).codes();
        let groups = design.groups_of(&codes);
        let grouping = Grouping {
            name: log.table.unique_name(column),
            standing: design.standing(&groups, names_batch(&column.name))?,
            codes,
        };
        Some((grouping, groups))
    };
    let unlikelihood = |(grouping, groups): &(Grouping, Partition)| {
        let is_crossed = grouping.standing == Standing::Crossed;
        (
            is_crossed,
            !names_group(&grouping.name),
            Reverse(groups.count()),
        )
    };
    let by_columns = log.unused_columns().filter_map(by_column);
    let by_columns = by_columns.sorted_by_key(unlikelihood).collect_vec();
    let is_nested = |(grouping, _): &(Grouping, _)| grouping.standing == Standing::Nested;
    let by_settings = match by_columns.iter().any(is_nested) {
        true => Vec::new(),
        false => design.groupings(log.kept.len()),
    };
    by_settings
        .into_iter()
        .chain(by_columns)
        .unique_by(|(_, groups)| groups.clone())
        .map(|(grouping, _)| grouping)
        .take(MOST_CANDIDATES)
        .collect()
}

/// Each row's day, in a column of dates.
fn days(column: &Column) -> Option<Vec<f64>> {
    let dates = column.dates().ok()?;
    Some(dates.days.into_iter().map(f64::floor).collect())
}

/// A number for each row's group, if the column could name groups.
fn group_keys(log: &Log, column: &Column) -> Option<Vec<f64>> {
    if names_no_group(&column.name) {
        return None;
    }
    if let Some(days) = days(column) {
        return Some(days);
    }
    let is_numbered = names_group_number(&column.name) && column.holds_whole_numbers();
    let has_labels = column.kind == ColumnKind::Category && column.holds_only_labels();
    if !(is_numbered || has_labels || log.chosen.is_labelled(column)) {
        return None;
    }
    let mut labels = log.table.labels(column).ok()?;
    for (row, code) in labels.codes.iter_mut().enumerate() {
        if column.is_gap(row) {
            *code = f64::NAN;
        }
    }
    let is_other = labels.levels.iter().any(|label| labels_no_group(label));
    (!is_other).then_some(labels.codes)
}

/// The settings of the runs that were made. A pending run has no wafer yet, and no reading.
struct Design<'a> {
    made: Vec<usize>,
    settings: Vec<Setting<'a>>,
    /// The runs of each recipe, as the table has it.
    exact: Partition,
    /// The same, as it was dialled.
    dialled: Partition,
}

impl<'a> Design<'a> {
    /// `None` if no factor varies.
    fn new(log: &Log<'a>) -> Option<Self> {
        let made = (0..log.kept.len()).filter(|&run| !log.data.is_pending(run));
        let made = made.collect_vec();
        let settings = Setting::all(log.data, &made);
        let exact = |setting: &Setting| Partition::by_setting(setting.values.iter().copied());
        Some(Self {
            exact: Partition::crossing(&settings.iter().map(exact).collect_vec())?,
            dialled: Partition::crossing(settings.iter().map(|setting| &setting.levels))?,
            made,
            settings,
        })
    }

    /// The groups of the runs that were made, from a code for every run.
    fn groups_of(&self, codes: &[f64]) -> Partition {
        Partition::by_value(&self.made.iter().map(|&run| codes[run]).collect_vec())
    }

    /// `None` if the groups are too few or too small, or say nothing that the factors do not. Batches
    /// that each have one recipe do say something: their runs are no independent repeats.
    fn standing(&self, groups: &Partition, are_batches: bool) -> Option<Standing> {
        let (runs, placed) = (self.made.len(), groups.placed());
        let is_sizeable = groups.count() >= FEWEST_GROUPS
            && placed >= SMALLEST_GROUP * groups.count()
            && ONE_BLANK_IN * (runs - placed) <= runs;
        let categories = self.settings.iter().filter(|setting| setting.is_category);
        let mut known = categories.map(|setting| &setting.levels);
        if !is_sizeable || known.any(|other| groups.repeats(other)) {
            return None;
        }
        if groups.repeats(&self.exact) {
            return are_batches.then_some(Standing::Nested);
        }
        let is_nested = !groups.refines(&self.exact)
            && self.settings.iter().any(|one| one.is_set_once_in(groups));
        Some(if is_nested {
            Standing::Nested
        } else {
            Standing::Crossed
        })
    }

    /// The groupings that the settings alone show, with codes for so many `runs`.
    fn groupings(&self, runs: usize) -> Vec<(Grouping, Partition)> {
        let readings = (name_of(&self.settings), self.dialled.clone());
        let grouping = |(name, groups): (String, Partition)| {
            let standing = self.standing(&groups, false)?;
            let mut codes = vec![f64::NAN; runs];
            for (&run, code) in self.made.iter().zip(groups.codes()) {
                codes[run] = code;
            }
            Some((
                Grouping {
                    name,
                    standing,
                    codes,
                },
                groups,
            ))
        };
        let blocks = blocks::find(&self.settings, &self.dialled);
        blocks
            .into_iter()
            .chain([readings])
            .filter_map(grouping)
            .collect()
    }
}
