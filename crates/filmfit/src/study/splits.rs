//! Which runs the study holds out.

use super::{HoldOut, StudySettings};
use crate::dataset::{Dataset, Sample};
use crate::error::{input, require};
use crate::numbers::chance;
use crate::{Result, Table};
use itertools::Itertools;
use rand::seq::SliceRandom;

const FEWEST_TRAINING_RUNS: usize = 3;

/// The held-out runs of each split, by their places in the sample.
pub(super) struct Splits {
    pub held_out: Vec<Vec<usize>>,
    /// How many of them make up the reported result: all folds of leave-one-out, or else the first split.
    pub reported: usize,
}

/// 30 on a table of the paper's size, fewer as each costs more and luck matters less.
fn default_repeats(runs: usize) -> usize {
    if runs > 1000 {
        1
    } else {
        (900 / runs).clamp(3, 30)
    }
}

impl Splits {
    pub fn new(
        table: &Table,
        data: &Dataset,
        response: usize,
        sample: &Sample,
        settings: &StudySettings,
    ) -> Result<Self> {
        let (name, runs) = (&data.responses[response].quantity.name, sample.len());
        let needed = FEWEST_TRAINING_RUNS + usize::from(settings.validation != HoldOut::None);
        require!(
            runs >= needed,
            "{name} was measured in {runs} runs, and this study needs at least {needed}"
        );
        let free = (0..runs)
            .filter(|&at| !data.is_control(sample.recipes.get(at)))
            .collect_vec();
        let is_random = matches!(settings.validation, HoldOut::Share | HoldOut::Runs(_));
        require!(
            settings.split_column.is_none() || settings.validation == HoldOut::Share,
            "--split-column and --validation cannot both choose the held-out runs"
        );
        require!(
            settings.stratify.is_none() || is_random,
            "--stratify applies only to a random split"
        );
        let in_table = |at: usize| {
            table
                .rows
                .binary_search(&data.rows[sample.runs[at]])
                .expect("a run comes from a row")
        };
        let given = settings
            .split_column
            .as_deref()
            .map(|name| named_split(table, name, (0..runs).map(in_table)))
            .transpose()?;
        let count = match (settings.validation, &given) {
            (HoldOut::None, _) => {
                return Ok(Self {
                    held_out: vec![Vec::new()],
                    reported: 1,
                });
            }
            (HoldOut::LeaveOneOut, _) => {
                require!(
                    !free.is_empty(),
                    "{name} was measured only in controls, which are never held out"
                );
                return Ok(Self {
                    reported: free.len(),
                    held_out: free.into_iter().map(|at| vec![at]).collect(),
                });
            }
            (_, Some(given)) => given.len(),
            (HoldOut::Runs(count), _) => count,
            (HoldOut::Share, _) => {
                ((0.3 * runs as f64).round() as usize).min(runs - FEWEST_TRAINING_RUNS)
            }
        };
        let most = free.len().min(runs - FEWEST_TRAINING_RUNS);
        require!(
            (1..=most).contains(&count),
            "{name} was measured in {runs} runs, so from 1 to {most} can be held out, not {count}"
        );
        let strata = match &settings.stratify {
            Some(name) => {
                let codes = table.labels(table.column(name)?)?.codes;
                free.into_iter()
                    .into_group_map_by(|&at| codes[in_table(at)].to_bits())
                    .into_values()
                    .sorted()
                    .collect()
            }
            None => vec![free],
        };
        let repeats = settings
            .repeats
            .unwrap_or_else(|| default_repeats(runs))
            .max(1);
        require!(
            repeats <= 1000,
            "--repeats is {repeats}, and the limit is 1000"
        );
        let mut held_out: Vec<_> = (0..repeats)
            .map(|repeat| draw(strata.clone(), count, settings.seed, repeat))
            .try_collect()?;
        if let Some(given) = given {
            held_out[0] = given;
        }
        Ok(Self {
            held_out,
            reported: 1,
        })
    }
}

/// Takes runs from the strata in turn, so that six from two materials are 3 + 3. Each stratum keeps a run for training.
fn draw(mut strata: Vec<Vec<usize>>, count: usize, seed: u64, repeat: usize) -> Result<Vec<usize>> {
    let mut chance = chance(seed, [repeat]);
    strata.shuffle(&mut chance);
    strata
        .iter_mut()
        .for_each(|stratum| stratum.shuffle(&mut chance));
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
        _ => Err(input!(
            "{} should say training or validation",
            table.quote(column, run)
        )),
    };
    runs.map(is_held_out)
        .process_results(|flags| flags.positions(|held_out| held_out).collect())
}
