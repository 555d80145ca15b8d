//! Small tanh networks, trained by Levenberg-Marquardt, one in each lane.

mod batch;
mod passes;
mod schedule;
mod shape;
mod step;
mod weights;

pub use schedule::{train, train_all};
pub use shape::{MAX_DEPTH, Shape};
pub use step::Form;
pub use weights::{Linearisation, Network};

/// The runs that a network learns from.
#[derive(Clone, Debug)]
pub struct Problem {
    /// The inputs, run after run.
    pub x: Vec<f64>,
    /// One target for each run.
    pub y: Vec<f64>,
}

/// Where training starts.
#[derive(Clone, Copy, Debug)]
pub enum Start<'a> {
    /// Nguyen-Widrow weights from this seed.
    Seed(u64),
    /// These weights, laid out as in [`Network`].
    Weights(&'a [f64]),
}

/// One network to train: minimise (Σ e² + penalty · Σ w²) / runs.
#[derive(Clone, Copy, Debug)]
pub struct Job<'a> {
    /// Its runs.
    pub problem: &'a Problem,
    /// Its layers.
    pub shape: Shape,
    /// Its first weights.
    pub start: Start<'a>,
    /// The weight penalty, 0 for plain least squares.
    pub penalty: f64,
}

/// When training stops.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// The most steps that lower the loss.
    pub epochs: u32,
    /// Stop at this mean squared error.
    pub loss_goal: f64,
    /// Stop after this many epochs without a gain of 1 %; 0 never does.
    pub patience: u32,
    /// The system to solve; `None` takes the cheaper one for each network.
    pub form: Option<Form>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            epochs: 1000,
            loss_goal: 1e-12,
            patience: 25,
            form: None,
        }
    }
}

/// Why training stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The loss goal was reached.
    Goal,
    /// The last epoch was reached.
    Epochs,
    /// The damping passed 1e10: no step lowers the loss.
    Damping,
    /// The gradient fell under 1e-7.
    Gradient,
    /// The loss stopped falling.
    Stall,
    /// The start gave no finite loss.
    Diverged,
}

/// A network after training.
#[derive(Clone, Debug, PartialEq)]
pub struct Trained {
    /// The weights with the lowest loss.
    pub network: Network,
    /// Its mean squared error, with the penalty.
    pub loss: f64,
    /// Its mean absolute error.
    pub mae: f64,
    /// The steps that lowered the loss.
    pub epochs: u32,
    /// Why there were no more.
    pub stop: Stop,
}
