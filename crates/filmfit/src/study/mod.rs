//! The procedure of Gao, Yin, Shao and Zhu (2024): networks of one to four hidden layers, each with
//! its search over widths, beside a line and a support vector regression.

mod correlations;
mod results;
mod splits;
mod summary;
mod trial;

pub use crate::model::search::SearchCounts;
pub use results::{DepthResult, ModelResult, ResponseStudy, Spread, Study, StudyRun};

use crate::dataset::{Dataset, Sample};
use crate::error::{message, require};
use crate::message::Remedy;
use crate::model::search::SEARCH_PARTS;
use crate::progress::Meter;
use crate::spec::{HoldOut, Selection, StudySettings, Task};
use crate::{Message, Progress, Result, Table};
use correlations::correlations;
use itertools::Itertools;
use splits::Splits;
use trial::{SplitJob, Trial};

/// Searches that share the lanes are limited to about this many networks, and runs, to bound memory.
const FITS_AT_ONCE: usize = 200_000;
const RUNS_AT_ONCE: usize = 20_000;

/// Runs the paper's procedure on each chosen response.
pub fn study(
    table: &Table,
    selection: &Selection,
    settings: &StudySettings,
    progress: &dyn Progress,
) -> Result<Study> {
    settings.search.check()?;
    let data = Dataset::new(table, selection)?;
    require!(
        !data.responses.is_empty(),
        Option,
        "name at least one response"
    );
    check_exact_numbers(table, &data)?;
    let correlations = correlations(table, &data, &settings.correlate)?;
    let samples = (0..data.responses.len())
        .map(|response| data.sample(response))
        .collect_vec();
    let splits: Vec<Splits> = samples
        .iter()
        .enumerate()
        .map(|(at, sample)| Splits::new(table, &data, at, sample, settings))
        .try_collect()?;
    let tasks = samples
        .iter()
        .zip(&splits)
        .flat_map(|(sample, splits)| tasks(sample, splits, settings))
        .collect_vec();
    let mut trials = run_in_batches(&tasks, data.rows.len(), settings, progress)?.into_iter();
    let responses = itertools::izip!(0.., &samples, &splits).map(|(response, sample, splits)| {
        let trials = trials.by_ref().take(splits.held_out.len()).collect_vec();
        ResponseStudy::new(&data, response, sample, splits, &trials, settings)
    });
    Ok(Study {
        responses: responses.collect(),
        correlations,
        settings: settings.clone(),
        data,
    })
}

/// The paper's models know neither labels nor limits.
fn check_exact_numbers(table: &Table, data: &Dataset) -> Result<()> {
    for response in &data.responses {
        let name = &response.quantity.name;
        require!(
            response.levels.is_none(),
            message!(Column, "{name} has labels, and the study needs numbers; ")
                .task(Task::Fit)
                .then(" takes such outcomes, or choose another ")
                .remedy(Remedy::change("responses"))
                .at(|place| place.column = Some(name.clone()))
        );
        if !response.limited_runs().is_empty() {
            let with_advice = |message: Message| {
                let message = message.then("; ").task(Task::Fit);
                message.then(" takes limits as they are")
            };
            let exact = table.numbers(table.column(name)?);
            exact.map_err(|error| error.amended(with_advice))?;
        }
    }
    Ok(())
}

fn tasks<'a>(
    sample: &'a Sample,
    splits: &'a Splits,
    settings: &StudySettings,
) -> Vec<SplitJob<'a>> {
    let task = |(split, held_out): (usize, &'a Vec<usize>)| SplitJob {
        sample,
        held_out,
        keeps_every_prediction: split == 0 && settings.validation != HoldOut::LeaveOneOut,
    };
    splits.held_out.iter().enumerate().map(task).collect()
}

/// One trial for each task, on a table of so many `runs`.
fn run_in_batches(
    tasks: &[SplitJob],
    runs: usize,
    settings: &StudySettings,
    progress: &dyn Progress,
) -> Result<Vec<Trial>> {
    let meter = Meter::new(progress, "Training networks", tasks.len() * SEARCH_PARTS);
    let at_once = (FITS_AT_ONCE / settings.search.most_fits())
        .min(RUNS_AT_ONCE / runs)
        .max(1);
    tasks
        .chunks(at_once)
        .map(|batch| trial::run(batch, settings, &meter))
        .flatten_ok()
        .try_collect()
}
