//! Rows of statistics or of settings, which hold numbers as runs do.
//!
//! There are three kinds of evidence: formulas over the row's own columns, a label such as `Mean`,
//! and numbers that are the statistics of the runs above. [`Scan::fate`] weighs them.

use super::body::Body;
use super::header::Header;
use super::labels::{self, Evidence, Label, Position};
use super::questions::Doubt;
use super::tally::{self, MEAN, Number, OTHERS, SCATTER, SUM, Statistic, Tallies};
use super::vocabulary::Topic;
use super::{Fate, Instructions, Line};
use crate::table::Reason;
use crate::table::cell::meaning;
use crate::table::grid::{Cell, Origin, Row};
use itertools::Itertools;
use std::collections::HashSet;
use std::ops::RangeInclusive;

/// A row with no label is a summary if a run would have its numbers by a chance under the first of
/// these, and is in doubt under the second. A mean of three digits under a balanced design has about 0.01.
const FIRM_CHANCE: f64 = 1e-4;
const DOUBTFUL_CHANCE: f64 = 0.01;
/// The factor by which one hint, such as a blank row above or a missing label, changes that chance.
const HINT: f64 = 100.0;
/// The most rows of statistics that follow a mean.
const TAIL: usize = 3;

pub(super) fn mark(lines: &mut [Line], header: &Header, body: &Body, user: &Instructions) {
    let mut scan = Scan::new(lines, header, body, user);
    for at in 0..lines.len() {
        let numbers = tally::numbers(lines[at].row, body);
        if lines[at].fate == Fate::Run && !user.includes(lines[at].row) {
            lines[at].fate = scan.fate(Cursor { lines, at }, &numbers);
        }
        scan.record(Cursor { lines, at }, &numbers);
    }
}

fn is_summary(fate: Fate) -> bool {
    matches!(
        fate,
        Fate::LeftOut(Reason::Summary | Reason::Settings) | Fate::InDoubt(Doubt::Summary)
    )
}

/// One line among the others. Those above it have their fates.
#[derive(Clone, Copy)]
struct Cursor<'a> {
    lines: &'a [Line<'a>],
    at: usize,
}

impl<'a> Cursor<'a> {
    fn row(self) -> Row<'a> {
        self.lines[self.at].row
    }

    fn previous(self) -> Option<&'a Line<'a>> {
        self.lines[..self.at].last()
    }

    fn follows_summary(self) -> bool {
        self.previous().is_some_and(|line| is_summary(line.fate))
    }

    fn follows_blank_row(self) -> bool {
        self.previous()
            .is_some_and(|line| !self.row().adjoins(line.row))
    }

    /// The next row, if it adjoins this one and may be a run.
    fn next_run(self) -> Option<Row<'a>> {
        let next = self.lines.get(self.at + 1)?;
        (next.fate == Fate::Run && next.row.adjoins(self.row())).then_some(next.row)
    }
}

/// The sets of runs that a summary may cover.
#[derive(Default)]
struct Scopes {
    /// Since the last row that is no run, or blank row.
    block: Tallies,
    /// Since the last summary.
    section: Tallies,
    /// All runs so far.
    runs: Tallies,
    /// The same with those that are left out, which a spreadsheet's mean still covers.
    sheet: Tallies,
    has_summary_passed: bool,
}

impl Scopes {
    /// [`Tallies::coincidence`] in the best of the scopes that have at least `fewest` rows.
    fn coincidence(
        &self,
        statistics: &[Statistic],
        numbers: &[Number],
        fewest: usize,
    ) -> Option<f64> {
        let scopes = [&self.block, &self.section, &self.runs, &self.sheet].into_iter();
        let large = scopes.filter(|scope| scope.rows >= fewest);
        let chances = large.filter_map(|scope| scope.coincidence(statistics, numbers));
        chances.reduce(f64::min)
    }
}

/// A pass down the lines.
struct Scan<'a> {
    body: &'a Body<'a>,
    header: &'a Header<'a>,
    labels: Vec<Option<Label<'a>>>,
    /// The columns in which most runs have a formula over the column, such as a running total.
    cumulative_columns: HashSet<usize>,
    /// From the first to the last line that is a run with no label.
    plain_runs: Option<RangeInclusive<usize>>,
    scopes: Scopes,
    /// The columns in which a label has turned out to be a level.
    level_columns: HashSet<usize>,
    /// The labels of the summaries so far.
    summary_labels: HashSet<&'a str>,
}

impl<'a> Scan<'a> {
    fn new(lines: &[Line<'a>], header: &'a Header, body: &'a Body, user: &Instructions) -> Self {
        let labels = labels::find(lines, body, user);
        let is_plain = |at: &usize| lines[*at].fate == Fate::Run && labels[*at].is_none();
        let ends = (0..lines.len()).filter(is_plain).minmax().into_option();
        let cells = lines.iter().flat_map(|line| line.row.cells());
        let aggregates = cells.filter(|(_, cell)| cell.origin == Origin::Aggregate);
        let counts = aggregates.counts_by(|(column, _)| column).into_iter();
        let is_common = |(column, count)| (2 * count > lines.len()).then_some(column);
        Self {
            body,
            header,
            cumulative_columns: counts.filter_map(is_common).collect(),
            plain_runs: ends.map(|(first, last)| first..=last),
            labels,
            scopes: Scopes::default(),
            level_columns: HashSet::new(),
            summary_labels: HashSet::new(),
        }
    }

    /// Any firm evidence leaves the row out; otherwise any doubt stands.
    fn fate(&self, here: Cursor, numbers: &[Number]) -> Fate {
        let label = self.labels[here.at];
        let fates = [
            self.by_formulas(here.row(), label.is_some()),
            label.map_or(Fate::Run, |label| {
                self.evidence(label, here, numbers).fate()
            }),
            self.by_numbers(here, numbers),
            self.by_neighbours(here, numbers),
        ];
        let firm = fates.iter().find(|fate| matches!(fate, Fate::LeftOut(_)));
        let doubt = fates.iter().find(|fate| matches!(fate, Fate::InDoubt(_)));
        *firm.or(doubt).unwrap_or(&Fate::Run)
    }

    fn by_formulas(&self, row: Row, has_label: bool) -> Fate {
        let is_aggregate = |(column, cell): (usize, Cell)| {
            cell.origin == Origin::Aggregate
                && self.body.is_mostly_filled(column)
                && !self.cumulative_columns.contains(&column)
        };
        let is_typed = |(_, cell): (usize, Cell)| {
            cell.origin != Origin::Aggregate && meaning(cell).is_numeric()
        };
        if !row.cells().any(is_aggregate) {
            Fate::Run
        } else if has_label || !row.cells().any(is_typed) {
            Fate::LeftOut(Reason::Summary)
        } else {
            Fate::InDoubt(Doubt::Summary)
        }
    }

    fn evidence(&self, label: Label<'a>, here: Cursor, numbers: &[Number]) -> Evidence<'a> {
        let statistics: &[Statistic] = match label.keyword.topic {
            Topic::Centre => &MEAN,
            Topic::Scatter => &SCATTER,
            Topic::Statistic => &OTHERS,
            Topic::Setting => &[],
        };
        let is_unused = |runs: &RangeInclusive<usize>| {
            [*runs.start(), *runs.end()]
                .iter()
                .all(|&at| !here.lines[at].row.has(label.column))
        };
        let is_alone = !self.header.names.contains_key(&label.column)
            && self.plain_runs.as_ref().is_some_and(is_unused);
        Evidence {
            label,
            position: match &self.plain_runs {
                Some(runs) if here.at < *runs.start() => Position::Above,
                Some(runs) if here.at > *runs.end() => Position::Below,
                _ => Position::Among,
            },
            numbers_agree: self.scopes.coincidence(statistics, numbers, 2).is_some(),
            is_among_levels: self.level_columns.contains(&label.column),
            is_out_of_place: self.body.is_numeric(label.column) || is_alone,
            is_known_summary: self.summary_labels.contains(label.text),
            follows_summary: here.follows_summary(),
            follows_blank_row: here.follows_blank_row(),
            precedes_label: self.has_label(here.at + 1),
            has_gaps: self.body.profile(here.row()).filled < self.body.width(),
        }
    }

    fn has_label(&self, at: usize) -> bool {
        self.labels.get(at).is_some_and(Option::is_some)
    }

    /// By the chance that a run has these numbers, times the hints of its own place and of the next row.
    fn by_numbers(&self, here: Cursor, numbers: &[Number]) -> Fate {
        let candidates: &[&[Statistic]] = if here.follows_summary() {
            &[&MEAN, &SCATTER, &OTHERS]
        } else {
            &[&MEAN, &SUM, &SCATTER[..1]]
        };
        let coincidence =
            |statistics: &&[Statistic]| self.scopes.coincidence(statistics, numbers, 3);
        let Some(chance) = candidates.iter().filter_map(coincidence).reduce(f64::min) else {
            return Fate::Run;
        };
        let own_hint = if chance < 1.0 {
            self.hint_of_row(here)
        } else {
            1.0
        };
        let hints = own_hint * self.hint_of_next(here);
        match chance * hints {
            ..FIRM_CHANCE if hints < 1.0 || !self.repeats_a_recipe(here) => {
                Fate::LeftOut(Reason::Summary)
            }
            ..DOUBTFUL_CHANCE => Fate::InDoubt(Doubt::Summary),
            _ => Fate::Run,
        }
    }

    fn hint_of_row(&self, here: Cursor) -> f64 {
        if self.body.lacks_a_label(here.row()) {
            1.0 / HINT
        } else if self.body.has_a_shared_label(here.row()) {
            HINT
        } else if here.follows_summary() || here.follows_blank_row() {
            1.0 / HINT
        } else {
            1.0
        }
    }

    /// A scatter that follows a mean has a small chance of its own. Runs seldom follow one, and any
    /// of them could have met the mean by luck, so their number counts too.
    fn hint_of_next(&self, here: Cursor) -> f64 {
        let Some(next) = here.next_run() else {
            return 1.0;
        };
        let numbers = tally::numbers(next, self.body);
        match self.scopes.coincidence(&SCATTER, &numbers, 3) {
            Some(chance) if !self.body.has_a_shared_label(next) => chance,
            _ if self.has_label(here.at + 1) || here.follows_summary() => 1.0,
            _ => HINT * self.scopes.runs.rows as f64,
        }
    }

    /// Whether an earlier row starts with the same cells, up to half of them.
    fn repeats_a_recipe(&self, here: Cursor) -> bool {
        let start = here
            .row()
            .cells()
            .take(here.row().cells().len().div_ceil(2));
        let is_repeated = |line: &Line| {
            start
                .clone()
                .all(|(column, cell)| line.row.get(column) == cell)
        };
        here.lines[..here.at].iter().any(is_repeated)
    }

    /// Under a summary, `95 % CI` or `σ` is no keyword, but closes the table or is as small as a scatter.
    fn by_neighbours(&self, here: Cursor, numbers: &[Number]) -> Fate {
        let is_under_summary = here.follows_summary() && !here.follows_blank_row();
        if !is_under_summary
            || self.scopes.runs.rows < 2
            || self.body.has_a_shared_label(here.row())
        {
            return Fate::Run;
        }
        let closes_table = self
            .plain_runs
            .as_ref()
            .is_some_and(|runs| *runs.end() < here.at + TAIL)
            && !(1..=TAIL).any(|step| self.has_label(here.at + step));
        let is_small = |number: &&Number| {
            let tally = self.scopes.runs.columns.get(&number.column);
            tally.is_some_and(|tally| number.value < tally.low / 2.0)
        };
        if closes_table || 2 * numbers.iter().filter(is_small).count() > numbers.len() {
            Fate::InDoubt(Doubt::Summary)
        } else {
            Fate::Run
        }
    }

    /// Takes in a line whose fate is settled.
    fn record(&mut self, here: Cursor, numbers: &[Number]) {
        let fate = here.lines[here.at].fate;
        let label = self.labels[here.at];
        let scopes = &mut self.scopes;
        if is_summary(fate) {
            scopes.has_summary_passed = true;
            self.summary_labels.extend(label.map(|label| label.text));
        }
        let is_data = |fate| {
            matches!(
                fate,
                Fate::Run | Fate::LeftOut(Reason::Excluded | Reason::Hidden)
            )
        };
        if !is_data(fate) || numbers.is_empty() {
            return;
        }
        if here.follows_blank_row() || !here.previous().is_some_and(|line| is_data(line.fate)) {
            scopes.block = Tallies::default();
        }
        if std::mem::take(&mut scopes.has_summary_passed) {
            scopes.section = Tallies::default();
        }
        scopes.block.add(numbers);
        scopes.section.add(numbers);
        scopes.sheet.add(numbers);
        if fate == Fate::Run {
            scopes.runs.add(numbers);
            let level = label.filter(|label| !label.keyword.is_in_phrase);
            self.level_columns.extend(level.map(|label| label.column));
        }
    }
}
