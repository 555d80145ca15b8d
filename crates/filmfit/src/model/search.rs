//! The paper's search over widths: train every shape, and keep the lowest training error.

use crate::Result;
use crate::error::require;
use crate::numbers::derive_seed;
use crate::progress::Meter;
use filmfit_lanes::network::{self, Job, MAX_DEPTH, Network, Problem, Shape, Start, Stop};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;
use std::sync::Mutex;

/// The widest layer of a grid.
const MOST_UNITS: usize = 30;
/// The most networks of one search.
const MOST_FITS: usize = 1_000_000;
/// A search's parts on the progress meter; the one-layer networks take a tenth.
pub(crate) const SEARCH_PARTS: usize = 100 * MOST_FITS;

/// How the best single width L sets the shapes of deeper networks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WidthRule {
    /// Every shape whose units total L.
    Total,
    /// Every shape with at most L units a layer.
    Cap,
}

/// How networks are searched and trained. The defaults are the paper's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SearchSettings {
    /// The numbers of hidden layers to compare, within 1 to 4.
    pub depths: RangeInclusive<usize>,
    /// Try every shape with these widths, in place of the paper's rules.
    pub widths: Option<RangeInclusive<usize>>,
    /// `None` takes the cap where L ≤ 5 and the total otherwise.
    pub width_rule: Option<WidthRule>,
    /// Starts for each shape.
    pub restarts: usize,
    /// The most epochs for each network.
    pub epochs: u32,
    /// Training stops at this mean squared error, in scaled units.
    pub loss_goal: f64,
    /// Training stops after this many epochs without a gain of 1 %; 0 never does.
    pub patience: u32,
}

impl Default for SearchSettings {
    fn default() -> Self {
        let network::Settings {
            epochs,
            loss_goal,
            patience,
            ..
        } = network::Settings::default();
        Self {
            depths: 1..=MAX_DEPTH,
            widths: None,
            width_rule: None,
            restarts: 1,
            epochs,
            loss_goal,
            patience,
        }
    }
}

impl SearchSettings {
    pub(crate) fn check(&self) -> Result<()> {
        let within = |range: &RangeInclusive<usize>, most: usize| {
            !range.is_empty() && *range.start() >= 1 && *range.end() <= most
        };
        require!(
            within(&self.depths, MAX_DEPTH),
            "--depths must lie within 1..{MAX_DEPTH}"
        );
        require!(
            self.widths
                .as_ref()
                .is_none_or(|widths| within(widths, MOST_UNITS)),
            "--widths must lie within 1..{MOST_UNITS}"
        );
        require!(
            self.restarts >= 1 && self.epochs >= 1,
            "--restarts and --epochs must be at least 1"
        );
        require!(
            self.loss_goal >= 0.0,
            "--loss-goal must be a mean squared error, which is not negative"
        );
        require!(
            self.most_fits() <= MOST_FITS,
            "this search may train {} networks, and the limit is {MOST_FITS}",
            self.most_fits()
        );
        Ok(())
    }

    /// An upper limit on the networks of one search.
    pub(crate) fn most_fits(&self) -> usize {
        let widest = width_formula(crate::limits::FACTORS).end().to_owned();
        let count = |depth: usize| {
            self.shapes(depth, widest)
                .count()
                .max(self.shapes(depth, 5).count())
        };
        self.depths
            .clone()
            .map(count)
            .sum::<usize>()
            .saturating_mul(self.restarts)
    }

    /// The hidden widths to try at a depth, given the best single width.
    fn shapes(&self, depth: usize, single: usize) -> impl Iterator<Item = Vec<usize>> {
        let by_total = self.widths.is_none()
            && self
                .width_rule
                .map_or(single > 5, |rule| rule == WidthRule::Total);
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

/// The training error, or 0 and the number of weights once the goal is reached; then the place in the search.
type Rank = (f64, usize, usize);

/// The best network of each depth for one problem.
#[derive(Default)]
pub(crate) struct Found {
    pub counts: SearchCounts,
    best: [Option<(Rank, Network)>; MAX_DEPTH],
}

impl Found {
    pub fn network(&self, depth: usize) -> &Network {
        &self.best[depth - 1]
            .as_ref()
            .expect("every searched depth has a shape")
            .1
    }
}

/// Searches every problem; their networks share the lanes. Each adds [`SEARCH_PARTS`] to `meter`.
pub(crate) fn search(
    problems: &[Problem],
    settings: &SearchSettings,
    seed: u64,
    meter: &Meter,
) -> Result<Vec<Found>> {
    let found = problems
        .iter()
        .map(|_| Mutex::new(Found::default()))
        .collect_vec();
    let inputs = |problem: &Problem| problem.x.len() / problem.y.len();
    let round = |parts: usize, shapes: Vec<Vec<Vec<usize>>>| {
        let (mut jobs, mut owners) = (Vec::new(), Vec::new());
        for (at, (problem, shapes)) in problems.iter().zip(&shapes).enumerate() {
            for (widths, restart) in shapes.iter().cartesian_product(0..settings.restarts) {
                let start = Start::Seed(derive_seed(seed, widths.iter().copied().chain([restart])));
                jobs.push(Job {
                    problem,
                    shape: Shape::new(inputs(problem), widths),
                    start,
                    penalty: 0.0,
                });
                owners.push(at);
            }
        }
        let finished = |job: usize, trained: network::Trained| {
            let (reached, shape) = (trained.stop == Stop::Goal, trained.network.shape);
            let rank = if reached {
                (0.0, shape.weights(), job)
            } else {
                (trained.mae.min(f64::MAX), usize::MAX, job)
            };
            let mut found = found[owners[job]].lock().expect("no trainer panics");
            found.counts.fits += 1;
            found.counts.reached_goal += usize::from(reached);
            let best = &mut found.best[shape.depth() - 1];
            if best.as_ref().is_none_or(|(other, _)| rank < *other) {
                *best = Some((rank, trained.network));
            }
            meter.add(parts * problems.len() / jobs.len());
        };
        let SearchSettings {
            epochs,
            loss_goal,
            patience,
            ..
        } = *settings;
        network::train(
            &jobs,
            &network::Settings {
                epochs,
                loss_goal,
                patience,
                form: None,
            },
            &finished,
            &|| meter.cancelled(),
        );
        meter.check()
    };
    let by_formula = settings.widths.is_none();
    let first_parts = usize::from(by_formula) * SEARCH_PARTS / 10;
    if by_formula {
        round(
            first_parts,
            problems
                .iter()
                .map(|problem| {
                    width_formula(inputs(problem))
                        .map(|width| vec![width])
                        .collect()
                })
                .collect(),
        )?;
    }
    let deeper = found.iter().map(|found| {
        let single = if by_formula {
            found
                .lock()
                .expect("no trainer panics")
                .network(1)
                .shape
                .hidden()
                .sum()
        } else {
            0
        };
        let depths = settings
            .depths
            .clone()
            .filter(|&depth| depth > 1 || !by_formula);
        depths
            .flat_map(|depth| settings.shapes(depth, single))
            .collect()
    });
    round(SEARCH_PARTS - first_parts, deeper.collect())?;
    Ok(found
        .into_iter()
        .map(|found| found.into_inner().expect("no trainer panics"))
        .collect())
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
