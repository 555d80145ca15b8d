//! The Levenberg-Marquardt iteration, on a queue of networks that share the lanes.
//!
//! Lanes are padded with zero weights to the smallest shape that holds them all. A unit whose
//! weights in and out are zero has no gradient, so it stays zero and adds exact zeros to every sum.

use super::passes::{self, Jacobian, Layout};
use super::step::{Form, Origin, System};
use super::{Job, Network, Settings, Shape, Start, Stop, Trained};
use crate::vector::{V, dot, kernel, splat};
use fearless_simd::prelude::*;

/// The lanes of the widest vector.
const MOST_LANES: usize = 8;
const FIRST_DAMPING: f64 = 1e-3;
const LEAST_DAMPING: f64 = 1e-20;
const MOST_DAMPING: f64 = 1e10;
const LEAST_GRADIENT: f64 = 1e-7;

/// Jobs with the same number of runs and inputs, depth and form, and where their results go.
pub(super) struct Queue<'a> {
    pub jobs: &'a [Job<'a>],
    pub order: &'a [usize],
    pub form: Form,
    pub settings: &'a Settings,
    pub finished: &'a (dyn Fn(usize, Trained) + Sync),
    pub cancelled: &'a (dyn Fn() -> bool + Sync),
}

/// One network's place in the iteration.
struct Lane {
    job: usize,
    shape: Shape,
    damping: f64,
    loss: f64,
    epochs: u32,
    /// The loss and the epoch at the last gain of 1 %.
    loss_at_gain: f64,
    epoch_at_gain: u32,
    /// It has not yet found a step from the present linearisation.
    seeking: bool,
}

impl Lane {
    fn new(job: usize, shape: Shape) -> Self {
        Self {
            job,
            shape,
            damping: FIRST_DAMPING,
            loss: 0.0,
            epochs: 0,
            loss_at_gain: 0.0,
            epoch_at_gain: 0,
            seeking: false,
        }
    }

    /// Takes or refuses a step that gives `loss`.
    fn judge(&mut self, loss: f64, settings: &Settings) -> Option<Stop> {
        if loss < self.loss {
            self.loss = loss;
            self.epochs += 1;
            self.seeking = false;
            self.damping = (self.damping * 0.1).max(LEAST_DAMPING);
            if loss < 0.99 * self.loss_at_gain {
                self.loss_at_gain = loss;
                self.epoch_at_gain = self.epochs;
            }
        } else {
            self.damping *= 10.0;
        }
        self.stop(settings)
    }

    fn stop(&self, settings: &Settings) -> Option<Stop> {
        let epochs_without_gain = self.epochs - self.epoch_at_gain;
        if !self.loss.is_finite() {
            Some(Stop::Diverged)
        } else if self.loss <= settings.loss_goal {
            Some(Stop::Goal)
        } else if self.epochs >= settings.epochs {
            Some(Stop::Epochs)
        } else if self.damping > MOST_DAMPING {
            Some(Stop::Damping)
        } else if settings.patience > 0 && epochs_without_gain >= settings.patience {
            Some(Stop::Stall)
        } else {
            None
        }
    }
}

/// Weights with the values and errors that they give.
struct State<S: Simd> {
    weights: Vec<V<S>>,
    values: Vec<V<S>>,
    errors: Vec<V<S>>,
}

impl<S: Simd> State<S> {
    /// Becomes `trial` in the lanes that are `taken`.
    #[inline(always)]
    fn accept(&mut self, trial: &Self, taken: S::mask64s) {
        for (now, trial) in [
            (&mut self.weights, &trial.weights),
            (&mut self.values, &trial.values),
            (&mut self.errors, &trial.errors),
        ] {
            for (now, &trial) in now.iter_mut().zip(trial) {
                *now = taken.select(trial, *now);
            }
        }
    }

    /// Returns the loss. Its weights are in it even with no penalty, so that infinite ones give NaN.
    #[inline(always)]
    fn evaluate(&mut self, simd: S, layout: &Layout, targets: &[V<S>], penalty: V<S>) -> V<S> {
        passes::forward(simd, layout, &self.weights, &mut self.values);
        for (run, (error, &target)) in self.errors.iter_mut().zip(targets).enumerate() {
            *error = target - self.values[(run + 1) * layout.stride - 1];
        }
        let squares = dot(simd, &self.errors, &self.errors);
        dot(simd, &self.weights, &self.weights).mul_add(penalty, squares) / targets.len() as f64
    }
}

struct Batch<'a, S: Simd> {
    simd: S,
    queue: Queue<'a>,
    lanes: Vec<Option<Lane>>,
    layout: Layout,
    inputs: Vec<V<S>>,
    targets: Vec<V<S>>,
    penalty: V<S>,
    now: State<S>,
    trial: State<S>,
    deltas: Vec<V<S>>,
    system: System<S>,
}

macro_rules! origin {
    ($batch:ident) => {
        Origin {
            jacobian: Jacobian {
                simd: $batch.simd,
                layout: &$batch.layout,
                values: &$batch.now.values,
                deltas: &$batch.deltas,
                runs: $batch.targets.len(),
            },
            weights: &$batch.now.weights,
            errors: &$batch.now.errors,
            penalty: $batch.penalty,
        }
    };
}

/// Trains every network of the queue.
pub(super) fn run<S: Simd>(simd: S, queue: Queue) {
    kernel!(simd, {
        let mut batch = Batch::new(simd, queue);
        while batch.refill() && !(batch.queue.cancelled)() {
            batch.linearise();
            loop {
                batch.try_step();
                if !batch.worth_another_try() {
                    break;
                }
            }
        }
    })
}

impl<'a, S: Simd> Batch<'a, S> {
    #[inline(always)]
    fn new(simd: S, queue: Queue<'a>) -> Self {
        let first = queue.jobs[queue.order[0]];
        let zero = splat(simd, 0.0);
        let runs = first.problem.y.len();
        let layout = Layout::new(first.shape);
        let state = || State {
            weights: vec![zero; first.shape.weights()],
            values: vec![zero; runs * layout.stride],
            errors: vec![zero; runs],
        };
        Self {
            simd,
            lanes: (0..V::<S>::LEN).map(|_| None).collect(),
            inputs: vec![zero; runs * first.shape.inputs()],
            targets: vec![zero; runs],
            penalty: zero,
            now: state(),
            trial: state(),
            deltas: state().values,
            system: System::new(simd, queue.form),
            layout,
            queue,
        }
    }

    /// Gives each free lane the next job. False when all are done.
    #[inline(always)]
    fn refill(&mut self) -> bool {
        loop {
            let fresh = self.assign_jobs();
            let shapes = self.lanes.iter().flatten().map(|lane| lane.shape);
            let Some(shape) = shapes.reduce(Shape::covering) else {
                return false;
            };
            if fresh == 0 && shape == self.layout.shape {
                return true;
            }
            self.reshape(shape);
            let fresh = (0..V::<S>::LEN).filter(|l| fresh >> l & 1 == 1);
            fresh.clone().for_each(|l| self.load(l));
            self.place_inputs();
            let loss = self
                .now
                .evaluate(self.simd, &self.layout, &self.targets, self.penalty);
            for l in fresh {
                self.begin(l, loss[l]);
            }
        }
    }

    /// Takes a job from the queue for each free lane. Returns those lanes, one bit for each.
    #[inline(always)]
    fn assign_jobs(&mut self) -> u32 {
        let mut fresh = 0;
        for (l, lane) in self.lanes.iter_mut().enumerate() {
            if lane.is_none()
                && let Some(&job) = self.queue.order.split_off_first()
            {
                *lane = Some(Lane::new(job, self.queue.jobs[job].shape));
                fresh |= 1 << l;
            }
        }
        fresh
    }

    /// Copies each run's inputs to the start of its values.
    #[inline(always)]
    fn place_inputs(&mut self) {
        let inputs = self.layout.shape.inputs();
        for run in 0..self.targets.len() {
            for state in [&mut self.now, &mut self.trial] {
                state.values[run * self.layout.stride..][..inputs]
                    .copy_from_slice(&self.inputs[run * inputs..][..inputs]);
            }
        }
    }

    /// Gives a fresh lane the loss of its start, which may already end its training.
    #[inline(always)]
    fn begin(&mut self, l: usize, loss: f64) {
        let lane = self.lanes[l].as_mut().expect("a fresh lane has a job");
        lane.loss = loss;
        lane.loss_at_gain = loss;
        if let Some(stop) = lane.stop(self.queue.settings) {
            self.retire(l, stop);
        }
    }

    /// Pads or trims the weights to `shape`.
    #[inline(always)]
    fn reshape(&mut self, shape: Shape) {
        if shape == self.layout.shape {
            return;
        }
        let zero = splat(self.simd, 0.0);
        let old = &mut self.now.weights;
        let new = &mut self.trial.weights;
        new.clear();
        new.resize(shape.weights(), zero);
        self.layout.shape.shared_weights(shape, |stretch| {
            new[stretch.there].copy_from_slice(&old[stretch.here])
        });
        old.clone_from(new);
        self.layout = Layout::new(shape);
        for values in [
            &mut self.now.values,
            &mut self.trial.values,
            &mut self.deltas,
        ] {
            values.resize(self.targets.len() * self.layout.stride, zero);
        }
    }

    /// Writes the runs and the first weights of a lane's job into it.
    fn load(&mut self, l: usize) {
        let job = self.queue.jobs[self.lanes[l].as_ref().expect("a loaded lane has a job").job];
        let set = |vectors: &mut [V<S>], numbers: &[f64]| {
            vectors.iter_mut().zip(numbers).for_each(|(v, &n)| v[l] = n)
        };
        set(&mut self.inputs, &job.problem.x);
        set(&mut self.targets, &job.problem.y);
        self.penalty[l] = job.penalty;
        let start = match job.start {
            Start::Seed(seed) => Network::start(job.shape, seed).weights,
            Start::Weights(weights) => weights.to_vec(),
        };
        let weights = &mut self.now.weights;
        weights.iter_mut().for_each(|weight| weight[l] = 0.0);
        job.shape.shared_weights(self.layout.shape, |stretch| {
            set(&mut weights[stretch.there], &start[stretch.here])
        });
    }

    #[inline(always)]
    fn linearise(&mut self) {
        passes::backward(
            self.simd,
            &self.layout,
            &self.now.weights,
            &self.now.values,
            &mut self.deltas,
        );
        let squared_gradient = self.system.linearise(&origin!(self));
        let least = (LEAST_GRADIENT * self.targets.len() as f64 / 2.0).powi(2);
        for l in 0..V::<S>::LEN {
            match &mut self.lanes[l] {
                Some(_) if squared_gradient[l] < least => self.retire(l, Stop::Gradient),
                Some(lane) => lane.seeking = true,
                None => {}
            }
        }
    }

    /// Tries a step in each lane that still seeks one, and keeps those that lower the loss.
    #[inline(always)]
    fn try_step(&mut self) {
        let mut damping = splat(self.simd, 1.0);
        for (l, lane) in self.lanes.iter().enumerate() {
            damping[l] = lane.as_ref().map_or(1.0, |lane| lane.damping) * self.targets.len() as f64;
        }
        self.system
            .step(&origin!(self), damping, &mut self.trial.weights);
        let loss = self
            .trial
            .evaluate(self.simd, &self.layout, &self.targets, self.penalty);
        let mut taken = 0;
        let mut stops = [None; MOST_LANES];
        for (l, lane) in self.lanes.iter_mut().enumerate() {
            if let Some(lane) = lane.as_mut().filter(|lane| lane.seeking) {
                stops[l] = lane.judge(loss[l], self.queue.settings);
                taken |= u64::from(!lane.seeking) << l;
            }
        }
        if taken != 0 {
            let taken = S::mask64s::from_bitmask(self.simd, taken);
            self.now.accept(&self.trial, taken);
        }
        for (l, stop) in stops.into_iter().enumerate() {
            if let Some(stop) = stop {
                self.retire(l, stop);
            }
        }
    }

    /// Another try serves only the seeking lanes; a new linearisation costs more and serves all.
    /// Either way each lane takes the same steps.
    fn worth_another_try(&self) -> bool {
        let seeking = self
            .lanes
            .iter()
            .flatten()
            .filter(|lane| lane.seeking)
            .count();
        let served = if self.queue.order.is_empty() {
            self.lanes.iter().flatten().count()
        } else {
            self.lanes.len()
        };
        let costs = self
            .system
            .form
            .costs(self.layout.shape, self.targets.len());
        seeking as f64 * (costs.linearising + costs.attempt) > served as f64 * costs.attempt
    }

    /// Hands a lane's network over, and frees the lane.
    fn retire(&mut self, l: usize, stop: Stop) {
        let Lane {
            job,
            shape,
            loss,
            epochs,
            ..
        } = self.lanes[l].take().expect("a retired lane had a job");
        let mut weights = Vec::with_capacity(shape.weights());
        shape.shared_weights(self.layout.shape, |stretch| {
            weights.extend(self.now.weights[stretch.there].iter().map(|w| w[l]))
        });
        let mae = self
            .now
            .errors
            .iter()
            .map(|error| error[l].abs())
            .sum::<f64>()
            / self.targets.len() as f64;
        (self.queue.finished)(
            job,
            Trained {
                network: Network { shape, weights },
                loss,
                mae,
                epochs,
                stop,
            },
        );
    }
}
