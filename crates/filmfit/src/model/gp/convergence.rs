//! Compares the usual chains with far longer ones. It serves those who maintain the model, through
//! the example `check_sampler`; fitting a model does not use it.

use super::{Conditioned, Effort, Job, Part, Process, Reading, Terms};
use crate::dataset::{Dataset, Sample};
use crate::model::Forecast;
use crate::numbers::{generator, mean, range, rms, varies};
use crate::{Result, Silent};
use itertools::{Itertools, izip};
use rand::seq::SliceRandom;

/// Three quarters of the recipes train, up to this many, and at most as many are predicted.
const MOST_RECIPES: usize = 40;
const FEWEST_RECIPES: usize = 8;
/// The width of a normal distribution's 90 % interval, in standard deviations.
const WIDTH: f64 = 3.29;

/// How the usual chains' predictions of held-out runs differ from those of the long chains.
#[derive(Clone, Copy, Debug)]
pub struct Difference {
    /// The root mean square difference of the medians, in the long chains' standard deviations.
    pub shift: f64,
    /// The geometric mean ratio of the intervals' widths.
    pub width: f64,
    /// The ratio of the root mean square errors.
    pub error: f64,
}

/// The long chains get `times` as many likelihoods. `None` for labels, and for too few recipes.
pub fn compare(
    data: &Dataset,
    response: usize,
    times: usize,
    seed: u64,
) -> Result<Option<Difference>> {
    let sample = data.sample(response);
    let mut recipes = sample.replicates();
    if !sample.is_plain() || recipes.len() < FEWEST_RECIPES {
        return Ok(None);
    }
    recipes.shuffle(&mut generator(seed, [response]));
    let (seen, others) = recipes.split_at((3 * recipes.len() / 4).min(MOST_RECIPES));
    let seen = sample.subset(&seen.concat());
    let new = sample.subset(
        &others
            .iter()
            .take(MOST_RECIPES)
            .map(|runs| runs[0])
            .collect_vec(),
    );
    if !varies(range(seen.y.iter().copied())) {
        return Ok(None);
    }
    let usual = Predicted::new(&forecast(&seen, &new, Effort::USUAL, seed)?);
    let long = Predicted::new(&forecast(&seen, &new, Effort(times), seed + 1)?);

    let shifts = izip!(&usual.medians, &long.medians, &long.widths);
    let log_ratios = izip!(&usual.widths, &long.widths).map(|(usual, long)| (usual / long).ln());
    let error = |it: &Predicted| rms(izip!(&it.medians, &new.y).map(|(median, y)| median - y));
    Ok(Some(Difference {
        shift: rms(shifts.map(|(usual, long, width)| WIDTH * (usual - long) / width)),
        width: mean(&log_ratios.collect_vec()).exp(),
        error: error(&usual) / error(&long),
    }))
}

/// By one plain process, so that no finding differs between the two.
fn forecast(seen: &Sample, new: &Sample, effort: Effort, seed: u64) -> Result<Forecast> {
    let job = Job {
        ranges: &seen.ranges(),
        seed,
        effort,
        progress: &Silent,
    };
    let reading = Reading::learn(seen, Terms::default());
    let process = Process {
        main: Part::fit(&reading.view(seen), Vec::new(), job)?,
        reading,
        upper: None,
        suspects: Vec::new(),
    };
    Ok(Conditioned::new(&process, seen, None)?.forecast(&new.recipes))
}

struct Predicted {
    medians: Vec<f64>,
    widths: Vec<f64>,
}

impl Predicted {
    fn new(forecast: &Forecast) -> Self {
        let ends = izip!(forecast.quantile(0.05), forecast.quantile(0.95));
        Self {
            medians: forecast.values(),
            widths: ends.map(|(lower, upper)| upper - lower).collect(),
        }
    }
}
