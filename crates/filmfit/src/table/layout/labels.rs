//! What a word such as `Mean` or `max` makes of its row.

use super::body::Body;
use super::questions::Doubt;
use super::vocabulary::{Keyword, Topic, Weight};
use super::{Fate, Instructions, Line};
use crate::table::grid::Row;
use itertools::Itertools;

/// A cell with a keyword.
#[derive(Clone, Copy)]
pub(super) struct Label<'a> {
    pub text: &'a str,
    pub keyword: Keyword,
    pub column: usize,
    pub starts_row: bool,
    /// Whether another row has it too.
    pub recurs: bool,
}

/// Each line's label. A word that most runs have is none, such as `mean` in a column `statistic`.
pub(super) fn find<'a>(
    lines: &[Line<'a>],
    body: &Body,
    user: &Instructions,
) -> Vec<Option<Label<'a>>> {
    let mut labels = lines
        .iter()
        .map(|line| label_of(line.row, body, user))
        .collect_vec();
    let counts = labels.iter().flatten().counts_by(|label| label.text);
    for label in &mut labels {
        label.take_if(|label| 2 * counts[label.text] > lines.len());
        if let Some(label) = label {
            label.recurs = counts[label.text] > 1;
        }
    }
    labels
}

fn label_of<'a>(row: Row<'a>, body: &Body, user: &Instructions) -> Option<Label<'a>> {
    let mut labels = row.cells().filter_map(|(column, cell)| {
        Some(Label {
            text: cell.text,
            keyword: Keyword::of(cell.text)?,
            column,
            starts_row: column == row.first().0,
            recurs: false,
        })
    });
    let is_literal = |label: &Label| user.literal_labels.iter().any(|text| text == label.text);
    // `mean, 52.1` to the right of a run's numbers speaks of that one number.
    let is_beside_run = |label: &Label| {
        let before = row.within(&(0..=label.column - 1));
        body.number(row.get(label.column + 1)).is_some()
            && before.is_some_and(|run| body.resembles(run))
    };
    let is_telling = |label: &Label| label.keyword.weight > Weight::Slight && !is_beside_run(label);
    labels.find(|label| !is_literal(label) && (label.starts_row || is_telling(label)))
}

/// Where a row stands beside the runs that have no label.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Position {
    Above,
    Among,
    Below,
}

/// What is known of a row with a label.
pub(super) struct Evidence<'a> {
    pub label: Label<'a>,
    pub position: Position,
    /// Its numbers are the statistic that the label names.
    pub numbers_agree: bool,
    /// An earlier run has a keyword in this column, so these are its levels.
    pub is_among_levels: bool,
    /// It stands where no run has a label: among numbers, or alone in a nameless column.
    pub is_out_of_place: bool,
    /// An earlier summary has this label.
    pub is_known_summary: bool,
    pub follows_summary: bool,
    pub follows_blank_row: bool,
    pub precedes_label: bool,
    pub has_gaps: bool,
}

impl Evidence<'_> {
    pub fn fate(&self) -> Fate {
        let Keyword {
            weight,
            topic,
            is_in_phrase,
        } = self.label.keyword;
        let left_out = Fate::LeftOut(self.label.keyword.reason());
        let in_doubt = Fate::InDoubt(Doubt::Summary);
        let continues_summary = self.follows_summary && !self.is_among_levels && !is_in_phrase;
        let is_below = self.position == Position::Below;
        match weight {
            // Mean, 531, 46
            Weight::Decisive if self.label.starts_row => left_out,
            // 531, 46, mean
            Weight::Decisive if self.numbers_agree || self.follows_summary => left_out,
            Weight::Decisive => in_doubt,

            // Average, 531.25, 46.275
            _ if self.numbers_agree && !self.is_among_levels => left_out,
            Weight::Fair if self.numbers_agree => in_doubt,
            // `high` as a setting, several times, in a column that also has numbers
            Weight::Slight if self.is_out_of_place && self.label.recurs => in_doubt,

            // SD under Mean; but the next group of runs may start with a sample named Std
            _ if continues_summary && (is_below || self.is_out_of_place) => left_out,
            Weight::Slight if continues_summary && topic == Topic::Setting => Fate::Run,
            _ if continues_summary => in_doubt,
            // A note such as "average of three wafers"
            _ if !self.label.starts_row => Fate::Run,

            // start, 0.25, 80; or min over max
            Weight::Fair if self.is_out_of_place => left_out,
            _ if self.is_out_of_place && self.precedes_label => left_out,
            _ if self.is_out_of_place || self.is_known_summary => in_doubt,

            // A level: min, mid, max
            Weight::Slight => Fate::Run,
            _ if self.is_among_levels => Fate::Run,

            // Overall mean; or Total after a blank row
            _ if is_below && is_in_phrase && topic == Topic::Centre => left_out,
            _ if is_below && self.follows_blank_row && self.names_no_sample() => left_out,
            _ if is_below => in_doubt,
            // std recipe
            _ if is_in_phrase => Fate::Run,
            _ if self.has_gaps => in_doubt,
            // A standard sample is often measured first.
            _ if self.position == Position::Above && topic != Topic::Scatter => in_doubt,
            _ => Fate::Run,
        }
    }

    /// `Std` and `Target` may name samples, and `Average` and `Total` hardly do.
    fn names_no_sample(&self) -> bool {
        let Keyword {
            topic,
            is_in_phrase,
            ..
        } = self.label.keyword;
        !is_in_phrase && matches!(topic, Topic::Centre | Topic::Statistic)
    }
}
