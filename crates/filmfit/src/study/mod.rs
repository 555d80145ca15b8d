//! The procedure of Gao, Yin, Shao and Zhu (2024): networks of one to four hidden layers, each with
//! its search over widths, beside a line and a support vector regression.

mod results;
mod splits;

pub use crate::model::search::SearchCounts;
pub use results::{DepthResult, ModelResult, ResponseStudy, Spread, Study, StudyRun};

use crate::dataset::{Categories, Dataset, Sample, Selection, quantity};
use crate::error::{input, require};
use crate::explain::Correlations;
use crate::model::search::{SEARCH_PARTS, search};
use crate::model::{ScaledNetwork, Scaling, SearchSettings, Svr};
use crate::numbers::mean;
use crate::progress::Meter;
use crate::validate::Scores;
use crate::{Error, Progress, Result, Table};
use itertools::Itertools;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use splits::Splits;

/// Searches that share the lanes are limited to about this many networks, and runs, to bound memory.
const FITS_AT_ONCE: usize = 200_000;
const RUNS_AT_ONCE: usize = 20_000;

/// Which runs are held out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum HoldOut {
    /// A random 30 %.
    #[default]
    Share,
    /// This many, at random.
    Runs(usize),
    /// Each in turn.
    LeaveOneOut,
    /// None.
    None,
}

impl std::str::FromStr for HoldOut {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text {
            "loo" => Ok(Self::LeaveOneOut),
            "none" | "0" => Ok(Self::None),
            _ => text
                .parse()
                .map(Self::Runs)
                .map_err(|_| input!("validation is a number of runs, loo or none, not \"{text}\"")),
        }
    }
}

/// The settings of [`study`]. The defaults are the paper's.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct StudySettings {
    /// The networks to try.
    pub search: SearchSettings,
    /// Which runs are held out.
    pub validation: HoldOut,
    /// A column from each of whose labels equally many runs are held out.
    pub stratify: Option<String>,
    /// A column that says `training` or `validation`.
    pub split_column: Option<String>,
    /// The number of splits, the reported one included; `None` follows the table's size.
    pub repeats: Option<usize>,
    /// More columns for the matrix of correlations.
    pub correlate: Vec<String>,
    /// The seed of the splits and the starting weights.
    pub seed: u64,
}

impl Default for StudySettings {
    fn default() -> Self {
        let (search, validation, seed) = (
            SearchSettings::default(),
            HoldOut::default(),
            crate::DEFAULT_SEED,
        );
        Self {
            search,
            validation,
            stratify: None,
            split_column: None,
            repeats: None,
            correlate: Vec::new(),
            seed,
        }
    }
}

/// One model on one split.
struct Outcome {
    training: Scores,
    validation: Scores,
    /// For the held-out runs, or for every run if this is the single reported split.
    predicted: Vec<f64>,
    widths: Vec<usize>,
}

/// Every model on one split: the depths, then the line, the SVR and the mean.
struct Trial {
    counts: SearchCounts,
    outcomes: Vec<Outcome>,
}

/// Runs the paper's procedure on each chosen response.
pub fn study(
    table: &Table,
    selection: &Selection,
    settings: &StudySettings,
    progress: &dyn Progress,
) -> Result<Study> {
    settings.search.check()?;
    let data = Dataset::new(table, selection)?;
    require!(!data.responses.is_empty(), "name at least one response");
    let correlations = correlations(table, &data, &settings.correlate)?;
    let samples = (0..data.responses.len())
        .map(|response| data.sample(response))
        .collect_vec();
    let splits: Vec<Splits> = samples
        .iter()
        .enumerate()
        .map(|(at, sample)| Splits::new(table, &data, at, sample, settings))
        .try_collect()?;
    let tasks = samples.iter().zip(&splits).flat_map(|(sample, splits)| {
        let in_full = |at: usize| at == 0 && settings.validation != HoldOut::LeaveOneOut;
        splits
            .held_out
            .iter()
            .enumerate()
            .map(move |(at, held_out)| (sample, held_out.as_slice(), in_full(at)))
    });
    let tasks = tasks.collect_vec();
    let meter = Meter::new(progress, "Training networks", tasks.len() * SEARCH_PARTS);
    let at_once = (FITS_AT_ONCE / settings.search.most_fits())
        .min(RUNS_AT_ONCE / data.rows.len())
        .max(1);
    let trials: Vec<Vec<Trial>> = tasks
        .chunks(at_once)
        .map(|tasks| run(tasks, settings, &meter))
        .try_collect()?;
    let mut trials = trials.into_iter().flatten();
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

fn run(
    tasks: &[(&Sample, &[usize], bool)],
    settings: &StudySettings,
    meter: &Meter,
) -> Result<Vec<Trial>> {
    let training = tasks
        .iter()
        .map(|(sample, held_out, _)| sample.without(held_out))
        .collect_vec();
    let (scalings, problems): (Vec<_>, Vec<_>) = training
        .iter()
        .map(|runs| Scaling::learn(runs, Categories::Codes))
        .unzip();
    let found = search(&problems, &settings.search, settings.seed, meter)?;
    let trial = |(&(sample, held_out, in_full), training, scaling, found): (
        &(&Sample, &[usize], bool),
        Sample,
        Scaling,
        _,
    )| {
        let found: crate::model::search::Found = found;
        let outcome = |all: Vec<f64>, widths: Vec<usize>| {
            let held = held_out.iter().map(|&at| all[at]).collect_vec();
            let mut trained = all.clone();
            held_out.iter().for_each(|&at| trained[at] = f64::NAN);
            let (training, validation) = (
                Scores::new(&sample.y, &trained),
                Scores::new(&sample.subset(held_out).y, &held),
            );
            Outcome {
                training,
                validation,
                predicted: if in_full { all } else { held },
                widths,
            }
        };
        let networks = settings.search.depths.clone().map(|depth| {
            let model = ScaledNetwork {
                scaling: scaling.clone(),
                network: found.network(depth).clone(),
            };
            outcome(
                model.predict(&sample.recipes),
                model.network.shape.hidden().collect(),
            )
        });
        let baselines = [
            ScaledNetwork::line(&training, Categories::Codes)?.predict(&sample.recipes),
            Svr::untuned(&training).predict(&sample.recipes),
            vec![mean(&training.y); sample.len()],
        ];
        Ok(Trial {
            counts: found.counts,
            outcomes: networks
                .chain(baselines.map(|all| outcome(all, Vec::new())))
                .collect(),
        })
    };
    (tasks, training, scalings, found)
        .into_par_iter()
        .map(trial)
        .collect()
}

/// Codes of three or more labels have no order, so such categories are left out.
fn correlations(table: &Table, data: &Dataset, further: &[String]) -> Result<Correlations> {
    let ordered = data.factors.iter().enumerate().filter(|(_, factor)| {
        factor
            .levels
            .as_ref()
            .is_none_or(|levels| levels.len() == 2)
    });
    let mut columns = ordered
        .map(|(at, factor)| {
            (
                factor.quantity.clone(),
                data.recipes.column(at).collect_vec(),
            )
        })
        .collect_vec();
    for column in table.select(further)? {
        let values = table.numbers(column)?;
        columns.push((
            quantity(table, column),
            data.rows
                .iter()
                .filter_map(|row| Some(values[table.rows.binary_search(row).ok()?]))
                .collect(),
        ));
    }
    columns.extend(
        data.responses
            .iter()
            .map(|response| (response.quantity.clone(), response.values())),
    );
    Ok(Correlations::new(
        columns
            .into_iter()
            .unique_by(|(quantity, _)| quantity.name.clone())
            .collect(),
    ))
}
