//! Elliptical slice sampling (Murray, Adams and MacKay, 2010), one likelihood at a time.
//!
//! A step's first bracket is narrowed, during warm-up, to where about every second proposal is
//! taken. That halves the likelihoods of a step beside a bracket of the whole ellipse.

use super::prior::Prior;
use filmfit_lanes::process::{Chain, Draw};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;
use std::f64::consts::TAU;

/// The shares of the coordinates that steps move, in turn.
const MOVES: [f64; 3] = [1.0, 0.3, 0.3];
/// A step that has shrunk its bracket this often stays where it is.
const MOST_SHRINKS: u32 = 30;

/// One chain over the prior's standard normal numbers.
pub(super) struct Slice<'a> {
    prior: &'a Prior,
    chance: ChaCha8Rng,
    pub z: Vec<f64>,
    /// The log likelihood at `z`; `None` until it is known for the present runs.
    pub likelihood: Option<f64>,
    /// The likelihoods that it will still ask for.
    budget: usize,
    warming: bool,
    steps: usize,
    /// The first bracket's width for each kind of move.
    widths: [f64; MOVES.len()],
    /// The coordinates that this step moves, each with the other axis of its ellipse.
    moving: Vec<(usize, f64)>,
    threshold: f64,
    bracket: (f64, f64),
    angle: f64,
    shrinks: u32,
    proposed: Vec<f64>,
    proposal: Draw,
}

impl<'a> Slice<'a> {
    pub fn new(prior: &'a Prior, mut chance: ChaCha8Rng) -> Self {
        let z: Vec<f64> = (0..prior.dimensions())
            .map(|_| 0.3 * chance.sample::<f64, _>(StandardNormal))
            .collect();
        Self {
            prior,
            chance,
            likelihood: None,
            budget: 0,
            steps: 0,
            warming: true,
            widths: [3.0; MOVES.len()],
            moving: Vec::new(),
            threshold: 0.0,
            bracket: (0.0, 0.0),
            angle: 0.0,
            shrinks: 0,
            proposed: z.clone(),
            proposal: prior.draw(&z),
            z,
        }
    }

    /// Asks for `budget` more likelihoods, so that no lane waits for another. A step that is
    /// unfinished by then is dropped.
    pub fn plan(&mut self, budget: usize, warming: bool) {
        (self.budget, self.warming) = (budget, warming);
        match self.likelihood {
            Some(likelihood) => self.begin_step(likelihood),
            None => self.proposal = self.prior.draw(&self.z),
        }
    }

    fn begin_step(&mut self, likelihood: f64) {
        let kind = self.steps % MOVES.len();
        self.moving.clear();
        for at in 0..self.z.len() {
            if self.chance.random_bool(MOVES[kind]) {
                self.moving.push((at, self.chance.sample(StandardNormal)));
            }
        }
        self.threshold = likelihood + (1.0 - self.chance.random::<f64>()).ln();
        let upper = self.widths[kind] * self.chance.random::<f64>();
        (self.bracket, self.shrinks) = ((upper - self.widths[kind], upper), 0);
        self.propose();
    }

    fn propose(&mut self) {
        self.angle =
            self.bracket.0 + (self.bracket.1 - self.bracket.0) * self.chance.random::<f64>();
        let (sin, cos) = self.angle.sin_cos();
        self.proposed.clone_from(&self.z);
        self.moving
            .iter()
            .for_each(|&(at, other)| self.proposed[at] = self.z[at] * cos + other * sin);
        self.proposal = self.prior.draw(&self.proposed);
    }

    fn end_step(&mut self) {
        if self.warming {
            let width = &mut self.widths[self.steps % MOVES.len()];
            *width = (*width * (0.25 * (1.0 - f64::from(self.shrinks))).exp()).clamp(0.02, TAU);
        }
        self.steps += 1;
    }
}

impl Chain for Slice<'_> {
    fn proposal(&self) -> &Draw {
        &self.proposal
    }

    fn answer(&mut self, answer: f64) {
        self.budget -= 1;
        // A covariance that cannot be factored is an impossible draw; fitting fails if all chains end on one.
        let answer = if answer.is_finite() {
            answer
        } else {
            f64::NEG_INFINITY
        };
        let likelihood = match self.likelihood {
            None => answer,
            Some(_) if answer > self.threshold => {
                self.z.clone_from(&self.proposed);
                self.end_step();
                answer
            }
            Some(likelihood) if self.shrinks == MOST_SHRINKS => {
                self.end_step();
                likelihood
            }
            Some(_) => {
                *(if self.angle < 0.0 {
                    &mut self.bracket.0
                } else {
                    &mut self.bracket.1
                }) = self.angle;
                self.shrinks += 1;
                return self.propose();
            }
        };
        self.likelihood = Some(likelihood);
        self.begin_step(likelihood);
    }

    fn is_done(&self) -> bool {
        self.budget == 0
    }
}
