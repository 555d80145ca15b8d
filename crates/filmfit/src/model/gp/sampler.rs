//! Elliptical slice sampling (Murray, Adams and MacKay, 2010), one likelihood at a time.
//!
//! A step draws a second point from the prior, which makes an ellipse with the present one. It then
//! proposes angles on the ellipse from a shrinking bracket, until one is likely enough.
//!
//! During warm-up the first bracket is narrowed until about every second proposal is accepted. A
//! step then needs half as many likelihoods as with a bracket of the whole ellipse.

use super::prior::{Constants, Prior};
use filmfit_lanes::process::{Chain, Draw};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;
use std::f64::consts::TAU;

/// The shares of the coordinates that steps move, in turn.
const MOVES: [f64; 3] = [1.0, 0.3, 0.3];
/// A step that has shrunk its bracket this often stays where it is.
const MOST_SHRINKS: u32 = 30;
/// A chain starts near the prior's centre, with this standard deviation in each coordinate.
const START_DEVIATION: f64 = 0.3;
/// The width of a step's first bracket, in radians: at the start, and at the least.
const FIRST_WIDTH: f64 = 3.0;
const LEAST_WIDTH: f64 = 0.02;
/// How fast warm-up changes the logarithm of that width.
const ADAPTATION: f64 = 0.25;

/// Whether a chain still adapts its brackets.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Phase {
    WarmUp,
    Sampling,
}

/// Where a chain stands.
#[derive(Clone)]
pub(super) struct Position {
    /// The prior's standard normal numbers.
    pub z: Vec<f64>,
    /// `None` until it is known for the present runs.
    pub log_likelihood: Option<f64>,
}

/// A coordinate that a step moves.
struct Moving {
    coordinate: usize,
    /// Its value at the ellipse's second point.
    other: f64,
}

/// The step that is under way.
#[derive(Default)]
struct Step {
    moving: Vec<Moving>,
    /// The log likelihood that a proposal must pass.
    threshold: f64,
    /// The bracket of angles. The present position is at zero.
    lowest: f64,
    highest: f64,
    shrinks: u32,
    /// The proposal's angle, and its coordinates.
    angle: f64,
    z: Vec<f64>,
}

impl Step {
    /// Makes the rejected angle an end of the bracket.
    fn shrink(&mut self) {
        if self.angle < 0.0 {
            self.lowest = self.angle;
        } else {
            self.highest = self.angle;
        }
        self.shrinks += 1;
    }
}

/// One Markov chain.
pub(super) struct SliceChain {
    prior: Prior,
    random: ChaCha8Rng,
    pub position: Position,
    /// The likelihoods that it will still ask for.
    budget: usize,
    phase: Phase,
    finished_steps: usize,
    /// The first bracket's width for each of the [`MOVES`].
    widths: [f64; MOVES.len()],
    step: Step,
    proposal: Draw,
}

impl SliceChain {
    pub fn new(prior: Prior, mut random: ChaCha8Rng) -> Self {
        let z: Vec<f64> = (0..prior.dimensions())
            .map(|_| START_DEVIATION * random.sample::<f64, _>(StandardNormal))
            .collect();
        Self {
            proposal: prior.draw(&z),
            prior,
            random,
            position: Position {
                z,
                log_likelihood: None,
            },
            budget: 0,
            phase: Phase::WarmUp,
            finished_steps: 0,
            widths: [FIRST_WIDTH; MOVES.len()],
            step: Step::default(),
        }
    }

    pub fn prior(&self) -> &Prior {
        &self.prior
    }

    /// Goes on from the same coordinates under another prior.
    pub fn set_constants(&mut self, constants: Constants) {
        self.prior.constants = constants;
        self.position.log_likelihood = None;
    }

    /// The hyperparameters at its position.
    pub fn draw(&self) -> Draw {
        self.prior.draw(&self.position.z)
    }

    /// Asks for `budget` more likelihoods, so that no lane waits for another. A step that is
    /// unfinished by then is dropped.
    pub fn plan(&mut self, budget: usize, phase: Phase) {
        self.budget = budget;
        self.phase = phase;
        match self.position.log_likelihood {
            Some(log_likelihood) => self.begin_step(log_likelihood),
            None => self.proposal = self.draw(),
        }
    }

    /// Which of the [`MOVES`] the present step is.
    fn turn(&self) -> usize {
        self.finished_steps % MOVES.len()
    }

    fn begin_step(&mut self, log_likelihood: f64) {
        let share = MOVES[self.turn()];
        let width = self.widths[self.turn()];
        self.step.moving.clear();
        for coordinate in 0..self.position.z.len() {
            if self.random.random_bool(share) {
                let other = self.random.sample(StandardNormal);
                self.step.moving.push(Moving { coordinate, other });
            }
        }
        self.step.threshold = log_likelihood + (1.0 - self.random.random::<f64>()).ln();
        self.step.highest = width * self.random.random::<f64>();
        self.step.lowest = self.step.highest - width;
        self.step.shrinks = 0;
        self.propose();
    }

    fn propose(&mut self) {
        let step = &mut self.step;
        step.angle = step.lowest + (step.highest - step.lowest) * self.random.random::<f64>();
        let (sin, cos) = step.angle.sin_cos();
        step.z.clone_from(&self.position.z);
        for &Moving { coordinate, other } in &step.moving {
            step.z[coordinate] = self.position.z[coordinate] * cos + other * sin;
        }
        self.proposal = self.prior.draw(&step.z);
    }

    fn end_step(&mut self) {
        if self.phase == Phase::WarmUp {
            let change = (ADAPTATION * (1.0 - f64::from(self.step.shrinks))).exp();
            let width = &mut self.widths[self.turn()];
            *width = (*width * change).clamp(LEAST_WIDTH, TAU);
        }
        self.finished_steps += 1;
    }

    /// Notes the likelihood of the position, and begins the next step from there.
    fn go_on(&mut self, log_likelihood: f64) {
        self.position.log_likelihood = Some(log_likelihood);
        self.begin_step(log_likelihood);
    }
}

impl Chain for SliceChain {
    fn proposal(&self) -> &Draw {
        &self.proposal
    }

    fn answer(&mut self, answer: f64) {
        self.budget -= 1;
        // A covariance that cannot be factored is an impossible draw; fitting fails if all chains end on one.
        let proposed = if answer.is_finite() {
            answer
        } else {
            f64::NEG_INFINITY
        };
        let Some(present) = self.position.log_likelihood else {
            return self.go_on(proposed);
        };
        if proposed > self.step.threshold {
            self.position.z.clone_from(&self.step.z);
            self.end_step();
            self.go_on(proposed);
        } else if self.step.shrinks == MOST_SHRINKS {
            self.end_step();
            self.go_on(present);
        } else {
            self.step.shrink();
            self.propose();
        }
    }

    fn is_done(&self) -> bool {
        self.budget == 0
    }
}
