//! Rows of statistics or of settings, which hold numbers as runs do.
//!
//! There are three kinds of evidence: a label such as `Mean`, formulas over the row's own columns,
//! and numbers that are the statistics of the runs above. [`Scan::fate`] weighs them.

use super::body::Body;
use super::header::Header;
use super::questions::Doubt;
use super::tally::{self, MEAN, Number, OTHERS, SCATTER, SUM, Statistic, Tallies};
use super::vocabulary::{Topic, Weight, Word};
use super::{Fate, Instructions, Line};
use crate::table::Reason;
use crate::table::cell::meaning;
use crate::table::grid::{Origin, Row};
use itertools::Itertools;
use std::collections::HashSet;

/// A row with no label is a summary if a run would have its numbers by a chance under the first of
/// these, and is in doubt under the second. A mean of three digits under a balanced design has about 0.01.
const FIRM_CHANCE: f64 = 1e-4;
const DOUBTFUL_CHANCE: f64 = 0.01;
/// The weight of each hint from a row's place, such as a blank row above it or a missing label.
const PLACE_ODDS: f64 = 100.0;

/// A cell with one of the words of the vocabulary.
#[derive(Clone, Copy)]
struct Label<'a> {
    text: &'a str,
    word: Word,
    column: usize,
    starts_row: bool,
    /// Whether another row has it too.
    recurs: bool,
}

pub(super) fn mark(lines: &mut [Line], header: &Header, body: &Body, user: &Instructions) {
    let labels = labels(lines, user);
    let is_plain = |at: &usize| lines[*at].fate == Fate::Run && labels[*at].is_none();
    let plain_runs = (0..lines.len()).filter(is_plain).minmax().into_option();
    let mut scan = Scan {
        body,
        header,
        aggregated_columns: aggregated_columns(lines),
        labels,
        plain_runs,
        scopes: Scopes::default(),
        level_columns: HashSet::new(),
        summary_labels: HashSet::new(),
    };
    for at in 0..lines.len() {
        let numbers = tally::numbers(lines[at].row, body);
        if lines[at].fate == Fate::Run && !user.includes(lines[at].row) {
            lines[at].fate = scan.fate(lines, at, &numbers);
        }
        scan.pass(lines, at, &numbers);
    }
}

/// Each line's label. A word that most runs have is a level, such as `mean` in a column `statistic`.
fn labels<'a>(lines: &[Line<'a>], user: &Instructions) -> Vec<Option<Label<'a>>> {
    let label = |line: &Line<'a>| {
        let cells = line.row.cells().enumerate();
        let mut found = cells.filter_map(|(at, (column, cell))| {
            Some(Label {
                text: cell.text,
                word: Word::of(cell.text)?,
                column,
                starts_row: at == 0,
                recurs: false,
            })
        });
        let is_literal = |label: &Label| user.literal_labels.iter().any(|text| text == label.text);
        // Elsewhere than at the start, a slight word is a setting or a note.
        found.find(|label| {
            !is_literal(label) && (label.starts_row || label.word.weight > Weight::Slight)
        })
    };
    let mut labels = lines.iter().map(label).collect_vec();
    let counts = labels.iter().flatten().counts_by(|label| label.text);
    for label in &mut labels {
        label.take_if(|label| 2 * counts[label.text] > lines.len());
        if let Some(label) = label {
            label.recurs = counts[label.text] > 1;
        }
    }
    labels
}

/// The columns in which most runs have a formula over the column, such as a running total.
fn aggregated_columns(lines: &[Line]) -> HashSet<usize> {
    let cells = lines.iter().flat_map(|line| line.row.cells());
    let aggregates = cells.filter(|(_, cell)| cell.origin == Origin::Aggregate);
    let counts = aggregates.counts_by(|(column, _)| column);
    let is_common = |(column, count)| (2 * count > lines.len()).then_some(column);
    counts.into_iter().filter_map(is_common).collect()
}

fn is_summary(fate: Fate) -> bool {
    matches!(
        fate,
        Fate::LeftOut(Reason::Summary | Reason::Settings) | Fate::InDoubt(Doubt::Summary)
    )
}

fn follows_summary(lines: &[Line], at: usize) -> bool {
    at > 0 && is_summary(lines[at - 1].fate)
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
    aggregated_columns: HashSet<usize>,
    /// The first and last line that is a run with no label.
    plain_runs: Option<(usize, usize)>,
    scopes: Scopes,
    /// The columns in which a label has turned out to be a level.
    level_columns: HashSet<usize>,
    /// The labels of the summaries so far.
    summary_labels: HashSet<&'a str>,
}

impl Scan<'_> {
    fn fate(&self, lines: &[Line], at: usize, numbers: &[Number]) -> Fate {
        let label = self.labels[at];
        let (aggregates, others) = self.count_formulas(lines[at].row);
        if aggregates > 0 && (others == 0 || label.is_some()) {
            return Fate::LeftOut(Reason::Summary);
        }
        let by_label = label.map_or(Fate::Run, |label| self.by_label(label, lines, at, numbers));
        match (by_label, self.by_numbers(lines, at, numbers)) {
            (Fate::LeftOut(reason), _) | (_, Fate::LeftOut(reason)) => Fate::LeftOut(reason),
            (Fate::Run, Fate::Run) if aggregates == 0 => Fate::Run,
            _ => Fate::InDoubt(Doubt::Summary),
        }
    }

    /// How many cells of a row summarise their column by a formula, and how many other numbers it has.
    fn count_formulas(&self, row: Row) -> (usize, usize) {
        let (aggregates, others): (Vec<_>, Vec<_>) = match self.has_aggregate(row) {
            true => row
                .cells()
                .partition(|(_, cell)| cell.origin == Origin::Aggregate),
            false => return (0, 0),
        };
        let others = others
            .iter()
            .filter(|(_, cell)| meaning(*cell).is_numeric());
        (aggregates.len(), others.count())
    }

    fn has_aggregate(&self, row: Row) -> bool {
        row.cells().any(|(column, cell)| {
            cell.origin == Origin::Aggregate && !self.aggregated_columns.contains(&column)
        })
    }

    fn by_label(&self, label: Label, lines: &[Line], at: usize, numbers: &[Number]) -> Fate {
        let Label { word, .. } = label;
        let left_out = Fate::LeftOut(word.reason());
        let in_doubt = Fate::InDoubt(Doubt::Summary);
        let is_level = self.level_columns.contains(&label.column);
        let follows_summary = follows_summary(lines, at);

        if word.weight == Weight::Decisive {
            let is_firm = label.starts_row || follows_summary || self.is_true(word, numbers);
            return if is_firm { left_out } else { in_doubt };
        }
        if self.is_true(word, numbers) && !(is_level && word.weight == Weight::Slight) {
            return if is_level { in_doubt } else { left_out };
        }
        if word.weight == Weight::Slight && label.recurs && self.body.is_numeric(label.column) {
            return in_doubt;
        }
        if follows_summary && !is_level && !word.is_in_phrase {
            return self.after_summary(label, lines, at);
        }
        if !label.starts_row {
            return Fate::Run;
        }
        if self.is_out_of_place(label, lines) {
            let has_partner = self.labels.get(at + 1).is_some_and(Option::is_some);
            let is_firm = word.weight == Weight::Fair || has_partner;
            return if is_firm { left_out } else { in_doubt };
        }
        if self.summary_labels.contains(label.text) {
            return in_doubt;
        }
        if is_level || word.weight == Weight::Slight {
            return Fate::Run;
        }
        self.by_place(word, lines, at)
    }

    /// Whether the numbers are the statistic that the word names.
    fn is_true(&self, word: Word, numbers: &[Number]) -> bool {
        let statistics: &[Statistic] = match word.topic {
            Topic::Centre => &MEAN,
            Topic::Scatter => &SCATTER,
            Topic::Statistic => &OTHERS,
            Topic::Setting => &[],
        };
        self.scopes.coincidence(statistics, numbers, 2).is_some()
    }

    /// Summaries come together, but the next group of runs may start with one named `Std`.
    fn after_summary(&self, label: Label, lines: &[Line], at: usize) -> Fate {
        if self.is_below_runs(at) || self.is_out_of_place(label, lines) {
            Fate::LeftOut(label.word.reason())
        } else if label.word.weight == Weight::Slight && label.word.topic == Topic::Setting {
            Fate::Run
        } else {
            Fate::InDoubt(Doubt::Summary)
        }
    }

    /// Whether the label stands where no run has one: among numbers, or alone in a nameless column.
    fn is_out_of_place(&self, label: Label, lines: &[Line]) -> bool {
        let is_unused = |(first, last): (usize, usize)| {
            !lines[first].row.has(label.column) && !lines[last].row.has(label.column)
        };
        let is_nameless = !self.header.names.contains_key(&label.column);
        self.body.is_numeric(label.column)
            || (is_nameless && self.plain_runs.is_some_and(is_unused))
    }

    fn is_below_runs(&self, at: usize) -> bool {
        self.plain_runs.is_some_and(|(_, last)| at > last)
    }

    /// A fair word among the runs' labels, with numbers that do not bear it out.
    fn by_place(&self, word: Word, lines: &[Line], at: usize) -> Fate {
        let row = lines[at].row;
        let has_gaps = self.body.profile(row).filled < self.body.width();
        let is_above_runs = self.plain_runs.is_some_and(|(first, _)| at < first);
        if self.is_below_runs(at) {
            let is_apart = !row.adjoins(lines[at - 1].row);
            let is_telling = word.is_in_phrase && word.topic == Topic::Centre;
            if is_telling || (is_apart && !word.is_in_phrase) {
                return Fate::LeftOut(word.reason());
            }
        } else if !(has_gaps || (is_above_runs && word.topic != Topic::Scatter))
            || word.is_in_phrase
        {
            // A standard sample is often measured first.
            return Fate::Run;
        }
        Fate::InDoubt(Doubt::Summary)
    }

    /// By the chance that a run has these numbers, and stands in this place.
    fn by_numbers(&self, lines: &[Line], at: usize, numbers: &[Number]) -> Fate {
        let candidates: &[&[Statistic]] = if follows_summary(lines, at) {
            &[&MEAN, &SCATTER, &OTHERS]
        } else {
            &[&MEAN, &SUM, &SCATTER[..1]]
        };
        let coincidence =
            |statistics: &&[Statistic]| self.scopes.coincidence(statistics, numbers, 3);
        let chance = candidates.iter().filter_map(coincidence).reduce(f64::min);
        let Some(chance) = chance else {
            return Fate::Run;
        };
        let own_odds = if chance < 1.0 {
            self.odds_of_row(lines, at)
        } else {
            1.0
        };
        match chance * own_odds * self.odds_of_next(lines, at) {
            ..FIRM_CHANCE => Fate::LeftOut(Reason::Summary),
            ..DOUBTFUL_CHANCE => Fate::InDoubt(Doubt::Summary),
            _ => Fate::Run,
        }
    }

    /// How the row's labels and the row above change the odds of a run.
    fn odds_of_row(&self, lines: &[Line], at: usize) -> f64 {
        let row = lines[at].row;
        if self.body.lacks_a_label(row) {
            1.0 / PLACE_ODDS
        } else if self.body.has_a_shared_label(row) {
            PLACE_ODDS
        } else if follows_summary(lines, at) || !row.adjoins(lines[at - 1].row) {
            1.0 / PLACE_ODDS
        } else {
            1.0
        }
    }

    /// How the row below changes them: a scatter follows a mean, and runs seldom do.
    fn odds_of_next(&self, lines: &[Line], at: usize) -> f64 {
        let is_joined = |next: &&Line| next.fate == Fate::Run && next.row.adjoins(lines[at].row);
        let Some(next) = lines.get(at + 1).filter(is_joined) else {
            return 1.0;
        };
        let numbers = tally::numbers(next.row, self.body);
        match self.scopes.coincidence(&SCATTER, &numbers, 3) {
            Some(chance) if !self.body.has_a_shared_label(next.row) => chance,
            _ if self.labels[at + 1].is_some() || follows_summary(lines, at) => 1.0,
            _ => PLACE_ODDS * self.scopes.runs.rows as f64,
        }
    }

    /// Takes in a line whose fate is settled.
    fn pass(&mut self, lines: &[Line], at: usize, numbers: &[Number]) {
        let Line { row, fate } = lines[at];
        let scopes = &mut self.scopes;
        if is_summary(fate) {
            scopes.has_summary_passed = true;
            self.summary_labels
                .extend(self.labels[at].map(|label| label.text));
        }
        let is_withheld = |fate| matches!(fate, Fate::LeftOut(Reason::Excluded | Reason::Hidden));
        let is_run = |fate| fate == Fate::Run || is_withheld(fate);
        if !is_run(fate) || numbers.is_empty() {
            return;
        }
        if at == 0 || !is_run(lines[at - 1].fate) || !row.adjoins(lines[at - 1].row) {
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
            let level = self.labels[at].filter(|label| !label.word.is_in_phrase);
            self.level_columns.extend(level.map(|label| label.column));
        }
    }
}
