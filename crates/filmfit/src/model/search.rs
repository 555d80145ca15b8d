//! The paper's search over widths: train every shape, and keep the lowest training error.

use crate::error::require;
use crate::message::Remedy;
use crate::numbers::derive_seed;
use crate::progress::Meter;
use crate::spec::{SearchSettings, WidthRule};
use crate::{Message, Result};
use filmfit_lanes::network::{self, Job, MAX_DEPTH, Network, Problem, Shape, Start, Stop, Trained};
use itertools::Itertools;
use serde::Serialize;
use std::ops::RangeInclusive;
use std::sync::{Mutex, MutexGuard};

/// The widest layer of a grid.
const MOST_UNITS: usize = 30;
/// The most networks of one search.
const MOST_FITS: usize = 1_000_000;
/// The paper caps each layer by the best single width up to this one, and totals the layers above it.
const WIDEST_CAP: usize = 5;
/// A search's parts on the progress meter; the one-layer networks take a tenth.
pub(crate) const SEARCH_PARTS: usize = 100 * MOST_FITS;

impl SearchSettings {
    pub(crate) fn check(&self) -> Result<()> {
        let within = |range: &RangeInclusive<usize>, most: usize| {
            !range.is_empty() && *range.start() >= 1 && *range.end() <= most
        };
        require!(
            within(&self.depths, MAX_DEPTH),
            Message::about("depths", format!("must lie within 1..{MAX_DEPTH}"))
        );
        require!(
            self.widths
                .as_ref()
                .is_none_or(|widths| within(widths, MOST_UNITS)),
            Message::about("widths", format!("must lie within 1..{MOST_UNITS}"))
        );
        require!(
            self.widths.is_none() || self.width_rule.is_none(),
            Message::about("width_rule", "cannot be used with ").remedy(Remedy::change("widths"))
        );
        require!(
            self.restarts >= 1,
            Message::about("restarts", "must be at least 1")
        );
        require!(
            self.epochs >= 1,
            Message::about("epochs", "must be at least 1")
        );
        require!(
            self.loss_goal >= 0.0,
            Message::about(
                "loss_goal",
                "must be a mean squared error, which is not negative"
            )
        );
        require!(
            self.most_fits() <= MOST_FITS,
            Size,
            "this search may train {} networks, and the limit is {MOST_FITS}",
            self.most_fits()
        );
        Ok(())
    }

    /// The most networks that one search can train.
    pub(crate) fn most_fits(&self) -> usize {
        let widest = *width_formula(crate::limits::FACTORS).end();
        let count = |depth: usize| {
            self.shapes(depth, widest)
                .count()
                .max(self.shapes(depth, WIDEST_CAP).count())
        };
        self.depths
            .clone()
            .map(count)
            .sum::<usize>()
            .saturating_mul(self.restarts)
    }

    fn training(&self) -> network::Settings {
        network::Settings {
            epochs: self.epochs,
            loss_goal: self.loss_goal,
            patience: self.patience,
            form: None,
        }
    }

    /// The hidden widths to try at a depth, given the best single width.
    fn shapes(&self, depth: usize, single: usize) -> impl Iterator<Item = Widths> {
        let papers_rule = if single > WIDEST_CAP {
            WidthRule::Total
        } else {
            WidthRule::Cap
        };
        let rule = self.width_rule.unwrap_or(papers_rule);
        let by_total = self.widths.is_none() && rule == WidthRule::Total;
        let widths = self.widths.clone().unwrap_or(1..=single);
        let all = std::iter::repeat_n(widths, depth).multi_cartesian_product();
        all.filter(move |widths| !by_total || widths.iter().sum::<usize>() == single.max(depth))
    }
}

/// The paper's equation 1: round(√(inputs + 1)) + a, for a from 1 to 10.
fn width_formula(inputs: usize) -> RangeInclusive<usize> {
    let base = ((inputs + 1) as f64).sqrt().round() as usize;
    base + 1..=base + 10
}

/// How many networks a search trained.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct SearchCounts {
    /// All of them.
    pub fits: usize,
    /// Those that reached the loss goal.
    pub reached_goal: usize,
}

/// The width of each hidden layer.
type Widths = Vec<usize>;

/// How good a network is. The least is the best, and earlier fields decide first.
#[derive(PartialEq, PartialOrd)]
struct Rank {
    /// The mean absolute error in training, or 0 once the loss goal is reached.
    error: f64,
    /// Among networks that reached the goal, the smallest wins.
    weights: usize,
    /// Its place in the search breaks a tie.
    job: usize,
}

impl Rank {
    fn of(trained: &Trained, job: usize) -> Self {
        if trained.stop == Stop::Goal {
            Self {
                error: 0.0,
                weights: trained.network.shape.weights(),
                job,
            }
        } else {
            // `min` puts a NaN last.
            Self {
                error: trained.mae.min(f64::MAX),
                weights: usize::MAX,
                job,
            }
        }
    }
}

struct Ranked {
    rank: Rank,
    network: Network,
}

/// The best network of each depth for one problem.
#[derive(Default)]
pub(crate) struct Found {
    pub counts: SearchCounts,
    best: [Option<Ranked>; MAX_DEPTH],
}

impl Found {
    pub fn network(&self, depth: usize) -> &Network {
        let best = self.best[depth - 1].as_ref();
        &best.expect("every searched depth has a shape").network
    }

    /// Counts a network, and keeps it if it is the best of its depth.
    fn add(&mut self, trained: Trained, job: usize) {
        self.counts.fits += 1;
        self.counts.reached_goal += usize::from(trained.stop == Stop::Goal);
        let rank = Rank::of(&trained, job);
        let network = trained.network;
        let best = &mut self.best[network.shape.depth() - 1];
        if best.as_ref().is_none_or(|best| rank < best.rank) {
            *best = Some(Ranked { rank, network });
        }
    }
}

/// Searches every problem; their networks share the lanes. Each adds [`SEARCH_PARTS`] to `meter`.
pub(crate) fn search(
    problems: &[Problem],
    settings: &SearchSettings,
    seed: u64,
    meter: &Meter,
) -> Result<Vec<Found>> {
    let search = Search {
        problems,
        settings,
        seed,
        meter,
        found: problems.iter().map(|_| Mutex::default()).collect(),
    };
    if settings.widths.is_some() {
        search.train(SEARCH_PARTS, |_| search.given_shapes())?;
    } else {
        let first_parts = SEARCH_PARTS / 10;
        search.train(first_parts, |problem| search.single_layers(problem))?;
        search.train(SEARCH_PARTS - first_parts, |problem| {
            search.deeper_shapes(problem)
        })?;
    }
    let found = search.found.into_iter().map(Mutex::into_inner);
    Ok(found
        .map(|found| found.expect("no trainer panics"))
        .collect())
}

/// A search that is under way. Its methods name a problem by its place.
struct Search<'a> {
    problems: &'a [Problem],
    settings: &'a SearchSettings,
    seed: u64,
    meter: &'a Meter<'a>,
    /// One for each problem.
    found: Vec<Mutex<Found>>,
}

impl Search<'_> {
    fn inputs(&self, problem: usize) -> usize {
        self.problems[problem].x.len() / self.problems[problem].y.len()
    }

    fn found(&self, problem: usize) -> MutexGuard<'_, Found> {
        self.found[problem].lock().expect("no trainer panics")
    }

    /// Every shape with the user's widths, in which no single width has a part.
    fn given_shapes(&self) -> Vec<Widths> {
        let depths = self.settings.depths.clone();
        depths
            .flat_map(|depth| self.settings.shapes(depth, 0))
            .collect()
    }

    fn single_layers(&self, problem: usize) -> Vec<Widths> {
        width_formula(self.inputs(problem))
            .map(|width| vec![width])
            .collect()
    }

    /// The shapes that follow from the best of the single layers.
    fn deeper_shapes(&self, problem: usize) -> Vec<Widths> {
        let single = self.found(problem).network(1).shape.hidden().sum();
        let depths = self.settings.depths.clone().filter(|&depth| depth > 1);
        depths
            .flat_map(|depth| self.settings.shapes(depth, single))
            .collect()
    }

    /// Trains the `shapes` of every problem, which adds `parts` to the meter for each problem.
    fn train(&self, parts: usize, shapes: impl Fn(usize) -> Vec<Widths>) -> Result<()> {
        let mut jobs = Vec::new();
        let mut problem_of_job = Vec::new();
        for problem in 0..self.problems.len() {
            for widths in shapes(problem) {
                for restart in 0..self.settings.restarts {
                    jobs.push(self.job(problem, &widths, restart));
                    problem_of_job.push(problem);
                }
            }
        }
        let finished = |job: usize, trained: Trained| {
            let mut found = self.found(problem_of_job[job]);
            found.add(trained, job);
            self.meter.add(parts * self.problems.len() / jobs.len());
        };
        network::train(&jobs, &self.settings.training(), &finished, &|| {
            self.meter.cancelled()
        });
        self.meter.check()
    }

    fn job(&self, problem: usize, widths: &[usize], restart: usize) -> Job<'_> {
        let seed = derive_seed(self.seed, widths.iter().copied().chain([restart]));
        Job {
            problem: &self.problems[problem],
            shape: Shape::new(self.inputs(problem), widths),
            start: Start::Seed(seed),
            penalty: 0.0,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shapes_follow_the_papers_rules() {
        let shapes = |width_rule, depth, single| {
            SearchSettings {
                width_rule,
                ..Default::default()
            }
            .shapes(depth, single)
            .collect_vec()
        };
        assert_eq!(width_formula(2), 3..=12);
        assert_eq!(shapes(None, 2, 6), [[1, 5], [2, 4], [3, 3], [4, 2], [5, 1]]);
        assert_eq!(shapes(None, 3, 5).len(), 125);
        assert_eq!(shapes(Some(WidthRule::Cap), 2, 6).len(), 36);
        assert_eq!(shapes(Some(WidthRule::Total), 4, 3), [[1, 1, 1, 1]]);
    }
}
