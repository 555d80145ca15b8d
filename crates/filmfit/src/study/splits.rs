//! Which runs the study holds out.

use super::{HoldOut, StudySettings};
use crate::dataset::{Dataset, Sample};
use crate::error::require;
use crate::message::{Message, Remedy};
use crate::numbers::generator;
use crate::{Result, Table};
use itertools::Itertools;
use rand::seq::SliceRandom;

const FEWEST_TRAINING_RUNS: usize = 3;
/// The share of the runs that the paper holds out.
const HELD_OUT_SHARE: f64 = 0.3;
const MOST_REPEATS: usize = 1000;

/// The held-out runs of each split, by their places in the sample.
pub(super) struct Splits {
    pub held_out: Vec<Vec<usize>>,
    /// How many of them make up the reported result: all folds of leave-one-out, or else the first split.
    pub reported: usize,
}

impl Splits {
    pub fn new(
        table: &Table,
        data: &Dataset,
        response: usize,
        sample: &Sample,
        settings: &StudySettings,
    ) -> Result<Self> {
        let splitter = Splitter::new(table, data, response, sample, settings);
        splitter.check_settings()?;
        match settings.validation {
            HoldOut::None => Ok(Self {
                held_out: vec![Vec::new()],
                reported: 1,
            }),
            HoldOut::LeaveOneOut => splitter.leave_one_out(),
            HoldOut::Runs(count) => splitter.repeated(count),
            HoldOut::Share => match &settings.split_column {
                Some(column) => splitter.starting_from_column(column),
                None => splitter.repeated(usual_count(sample.len())),
            },
        }
    }
}

fn usual_count(runs: usize) -> usize {
    let share = (HELD_OUT_SHARE * runs as f64).round() as usize;
    share.min(runs - FEWEST_TRAINING_RUNS)
}

/// 30 on a table of the paper's size, fewer as each costs more and luck matters less.
fn default_repeats(runs: usize) -> usize {
    const RUNS_IN_ALL_SPLITS: usize = 900;
    const MOST_RUNS_TO_REPEAT: usize = 1000;
    if runs > MOST_RUNS_TO_REPEAT {
        1
    } else {
        (RUNS_IN_ALL_SPLITS / runs).clamp(3, 30)
    }
}

/// One response's runs, by their places in its sample.
struct Splitter<'a> {
    table: &'a Table,
    settings: &'a StudySettings,
    name: &'a str,
    /// Each run's place in the table.
    in_table: Vec<usize>,
    /// The runs that may be held out: all but the controls.
    free: Vec<usize>,
}

impl<'a> Splitter<'a> {
    fn new(
        table: &'a Table,
        data: &'a Dataset,
        response: usize,
        sample: &Sample,
        settings: &'a StudySettings,
    ) -> Self {
        let in_table = |&run: &usize| {
            let place = table.rows.binary_search(&data.rows[run]);
            place.expect("a run comes from a row")
        };
        Self {
            table,
            settings,
            name: &data.responses[response].quantity.name,
            in_table: sample.runs.iter().map(in_table).collect(),
            free: sample
                .recipes
                .iter()
                .positions(|recipe| !data.is_control(recipe))
                .collect(),
        }
    }

    fn check_settings(&self) -> Result<()> {
        let Self { name, settings, .. } = self;
        let runs = self.in_table.len();
        let needed = FEWEST_TRAINING_RUNS + usize::from(settings.validation != HoldOut::None);
        require!(
            runs >= needed,
            Runs,
            "{name} was measured in {runs} runs, and this study needs at least {needed}"
        );
        let is_random = matches!(settings.validation, HoldOut::Share | HoldOut::Runs(_));
        require!(
            settings.split_column.is_none() || settings.validation == HoldOut::Share,
            Message::about("split_column", "and ")
                .remedy(Remedy::change("validation"))
                .then(" cannot both choose the held-out runs")
        );
        require!(
            settings.stratify.is_none() || is_random,
            Message::about("stratify", "applies only to a random split")
        );
        Ok(())
    }

    fn leave_one_out(&self) -> Result<Splits> {
        let Self { name, free, .. } = self;
        require!(
            !free.is_empty(),
            Runs,
            "{name} was measured only in controls, which are never held out"
        );
        Ok(Splits {
            held_out: free.iter().map(|&run| vec![run]).collect(),
            reported: free.len(),
        })
    }

    /// The split that a column gives, and then random ones of its size.
    fn starting_from_column(&self, column: &str) -> Result<Splits> {
        let given = named_split(self.table, column, self.in_table.iter().copied())?;
        let mut splits = self.repeated(given.len())?;
        splits.held_out[0] = given;
        Ok(splits)
    }

    /// Random splits that each hold out `count` runs.
    fn repeated(&self, count: usize) -> Result<Splits> {
        let Self { name, settings, .. } = self;
        let runs = self.in_table.len();
        let most = self.free.len().min(runs - FEWEST_TRAINING_RUNS);
        require!(
            (1..=most).contains(&count),
            Runs,
            "{name} was measured in {runs} runs, so from 1 to {most} can be held out, not {count}"
        );
        let strata = self.strata()?;
        let repeats = settings
            .repeats
            .unwrap_or_else(|| default_repeats(runs))
            .max(1);
        require!(
            repeats <= MOST_REPEATS,
            Message::about(
                "repeats",
                format!("is {repeats}, and the limit is {MOST_REPEATS}")
            )
        );
        let split = |repeat| draw(strata.clone(), count, settings.seed, repeat);
        Ok(Splits {
            held_out: (0..repeats).map(split).try_collect()?,
            reported: 1,
        })
    }

    /// The free runs of each label of the stratifying column, or all of them as one.
    fn strata(&self) -> Result<Vec<Vec<usize>>> {
        let Some(column) = &self.settings.stratify else {
            return Ok(vec![self.free.clone()]);
        };
        let codes = self.table.labels(self.table.column(column)?)?.codes;
        let free = self.free.iter().copied();
        let by_label = free.into_group_map_by(|&run| codes[self.in_table[run]].to_bits());
        Ok(by_label.into_values().sorted().collect())
    }
}

/// Takes runs from the strata in turn, so that six from two materials are 3 + 3. Each stratum keeps a run for training.
fn draw(mut strata: Vec<Vec<usize>>, count: usize, seed: u64, repeat: usize) -> Result<Vec<usize>> {
    let mut random = generator(seed, [repeat]);
    strata.shuffle(&mut random);
    for stratum in &mut strata {
        stratum.shuffle(&mut random);
    }
    let kept = usize::from(strata.len() > 1);
    let turns = strata
        .iter()
        .flat_map(|stratum| stratum.iter().skip(kept).enumerate())
        .sorted_by_key(|(turn, _)| *turn);
    let drawn = turns
        .take(count)
        .map(|(_, &run)| run)
        .sorted()
        .collect_vec();
    require!(
        drawn.len() == count,
        Runs,
        "each stratum keeps a run for training, so only {} can be held out, not {count}",
        drawn.len()
    );
    Ok(drawn)
}

fn named_split(table: &Table, name: &str, runs: impl Iterator<Item = usize>) -> Result<Vec<usize>> {
    let column = table.column(name)?;
    let is_held_out = |run: usize| match column.text(run).to_lowercase().as_str() {
        "training" | "train" => Ok(false),
        "validation" | "test" => Ok(true),
        _ => Err(table
            .about_cell(column, run)
            .then("should say training or validation")
            .into()),
    };
    runs.map(is_held_out)
        .process_results(|flags| flags.positions(|held_out| held_out).collect())
}
