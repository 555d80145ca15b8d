//! The lane trainer against a plain scalar one, finite differences and its own invariants.

use filmfit_dense::{Cholesky, column_products, dot};
use filmfit_lanes::network::{
    Form, Job, Network, Problem, Settings, Shape, Start, Stop, Trained, train_all,
};
use rand::{RngExt, SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;

fn problem(runs: usize, inputs: usize, seed: u64) -> Problem {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let x: Vec<f64> = (0..runs * inputs)
        .map(|_| random.random_range(-1.0..1.0))
        .collect();
    let y = x
        .chunks(inputs)
        .map(|x| (2.0 * x[0]).sin() * x[inputs - 1] + random.random_range(-0.05..0.05))
        .collect();
    Problem { x, y }
}

fn job<'a>(problem: &'a Problem, hidden: &[usize], seed: u64) -> Job<'a> {
    let shape = Shape::new(problem.x.len() / problem.y.len(), hidden);
    Job {
        problem,
        shape,
        start: Start::Seed(seed),
        penalty: 0.0,
    }
}

fn train(jobs: &[Job], settings: Settings) -> Vec<Trained> {
    train_all(jobs, &settings, &|| false).unwrap()
}

/// One run through a network, computed one number at a time.
struct Pass {
    output: f64,
    /// The output's derivative by each weight.
    gradient: Vec<f64>,
}

fn scalar_pass(network: &Network, x: &[f64]) -> Pass {
    let values = scalar_values(network, x);
    let layers: Vec<_> = network.layers().collect();
    let mut deltas = vec![1.0];
    let mut gradient = Vec::new();
    for (&(inputs, weights), below) in layers.iter().zip(&values).rev() {
        let of_unit = |&delta: &f64| [1.0].iter().chain(below).map(move |value| delta * value);
        gradient.splice(0..0, deltas.iter().flat_map(of_unit));
        let delta_below = |input: usize| {
            let units = weights.chunks(inputs + 1).zip(&deltas);
            let sum: f64 = units.map(|(unit, delta)| unit[input + 1] * delta).sum();
            sum * (1.0 - below[input] * below[input])
        };
        deltas = (0..inputs).map(delta_below).collect();
    }
    Pass {
        output: values[layers.len()][0],
        gradient,
    }
}

/// The inputs, and then the outputs of each layer.
fn scalar_values(network: &Network, x: &[f64]) -> Vec<Vec<f64>> {
    let mut values = vec![x.to_vec()];
    for (layer, (inputs, weights)) in network.layers().enumerate() {
        let is_hidden = layer < network.shape.depth();
        let output = |unit: &[f64]| {
            let sum = unit[0] + dot(&unit[1..], &values[layer]);
            if is_hidden { sum.tanh() } else { sum }
        };
        values.push(weights.chunks(inputs + 1).map(output).collect());
    }
    values
}

/// Levenberg-Marquardt as the textbook has it.
struct ScalarTrainer<'a> {
    problem: &'a Problem,
    penalty: f64,
}

impl ScalarTrainer<'_> {
    fn train(&self, mut network: Network, epochs: u32) -> Network {
        let mut damping = 1e-3;
        for _ in 0..epochs {
            let mut trial = self.step(&network, damping);
            while self.loss(&trial) >= self.loss(&network) {
                damping *= 10.0;
                trial = self.step(&network, damping);
            }
            network = trial;
            damping *= 0.1;
        }
        network
    }

    fn passes(&self, network: &Network) -> Vec<Pass> {
        let runs = self.problem.x.chunks(network.shape.inputs());
        runs.map(|x| scalar_pass(network, x)).collect()
    }

    fn errors(&self, network: &Network) -> Vec<f64> {
        let pairs = self.problem.y.iter().zip(self.passes(network));
        pairs.map(|(y, pass)| y - pass.output).collect()
    }

    fn loss(&self, network: &Network) -> f64 {
        let errors = self.errors(network);
        dot(&errors, &errors) + self.penalty * dot(&network.weights, &network.weights)
    }

    /// w + (JᵀJ + (Nμ + λ) I)⁻¹ (Jᵀe − λw).
    fn step(&self, network: &Network, damping: f64) -> Network {
        let count = network.weights.len();
        let errors = self.errors(network);
        let passes = self.passes(network).into_iter();
        let jacobian: Vec<f64> = passes.flat_map(|pass| pass.gradient).collect();
        let mut matrix = column_products(&jacobian, count);
        let mut step = Vec::new();
        for k in 0..count {
            matrix[k * count + k] += errors.len() as f64 * damping + self.penalty;
            step.push(
                dot(&column(&jacobian, count, k), &errors) - self.penalty * network.weights[k],
            );
        }
        Cholesky::new(&mut matrix, count).unwrap().solve(&mut step);
        let mut moved = network.clone();
        for (weight, change) in moved.weights.iter_mut().zip(step) {
            *weight += change;
        }
        moved
    }
}

fn column(matrix: &[f64], columns: usize, at: usize) -> Vec<f64> {
    matrix.iter().skip(at).step_by(columns).copied().collect()
}

fn largest_difference(a: &[f64], b: &[f64]) -> f64 {
    assert_eq!(a.len(), b.len());
    a.iter()
        .zip(b)
        .map(|(a, b)| (a - b).abs())
        .max_by(f64::total_cmp)
        .unwrap()
}

const SHAPES: [&[usize]; 5] = [&[], &[5], &[3, 4], &[4, 1, 3], &[2, 5, 3, 2]];

#[test]
fn gradients_agree_with_finite_differences() {
    let problem = problem(37, 3, 1);
    for hidden in SHAPES {
        let network = Network::start(Shape::new(3, hidden), 2);
        let linear = network.linearise(&problem.x, 37);
        let scalar: Vec<f64> = problem
            .x
            .chunks(3)
            .map(|x| scalar_pass(&network, x).output)
            .collect();
        assert!(largest_difference(&linear.outputs, &scalar) < 1e-13);
        for k in 0..network.weights.len() {
            let moved = |by: f64| {
                let mut network = network.clone();
                network.weights[k] += by;
                network.predict(&problem.x, 37)
            };
            let slopes: Vec<f64> = moved(1e-6)
                .iter()
                .zip(moved(-1e-6))
                .map(|(up, down)| (up - down) / 2e-6)
                .collect();
            let column = column(&linear.jacobian, network.weights.len(), k);
            assert!(
                largest_difference(&slopes, &column) < 1e-7,
                "{hidden:?}, weight {k}"
            );
        }
    }
}

#[test]
fn both_forms_follow_the_scalar_trainer() {
    for (runs, penalty) in [(13, 0.0), (13, 0.05), (70, 0.0), (70, 0.3)] {
        let problem = problem(runs, 3, 3);
        for hidden in &SHAPES[1..] {
            let job = Job {
                penalty,
                ..job(&problem, hidden, 4)
            };
            let trainer = ScalarTrainer {
                problem: &problem,
                penalty,
            };
            let oracle = trainer.train(Network::start(job.shape, 4), 4);
            let [by_runs, by_weights] = [Form::Runs, Form::Weights].map(|form| {
                train(
                    &[job],
                    Settings {
                        epochs: 4,
                        form: Some(form),
                        ..Settings::default()
                    },
                )
                .remove(0)
            });
            assert_eq!((by_runs.epochs, by_runs.stop), (4, Stop::Epochs));
            assert!(
                largest_difference(&by_runs.network.weights, &by_weights.network.weights) < 1e-7,
                "{hidden:?}"
            );
            assert!(
                largest_difference(&by_runs.network.weights, &oracle.weights) < 1e-7,
                "{hidden:?}"
            );
        }
    }
}

#[test]
fn a_result_is_the_same_in_any_lane_company_or_thread_count() {
    let problems = [problem(13, 2, 5), problem(13, 2, 6), problem(45, 2, 7)];
    let mut random = ChaCha8Rng::seed_from_u64(8);
    let mut jobs: Vec<Job> = (0..500)
        .map(|seed| {
            let hidden: Vec<usize> = (0..random.random_range(2..=3))
                .map(|_| random.random_range(1..8))
                .collect();
            Job {
                penalty: [0.0, 0.01][seed % 2],
                ..job(&problems[seed % 3], &hidden, seed as u64)
            }
        })
        .collect();
    let settings = Settings {
        epochs: 60,
        ..Settings::default()
    };
    for threads in [1, 3] {
        jobs.shuffle(&mut random);
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        for (job, together) in jobs.iter().zip(pool.install(|| train(&jobs, settings))) {
            assert_eq!(together, train(&[*job], settings)[0]);
        }
    }
}

#[test]
fn a_diverging_lane_harms_no_other() {
    let good = problem(13, 2, 9);
    let mut bad = problem(13, 2, 9);
    bad.y[3] = f64::NAN;
    let huge = vec![1e200; Shape::new(2, &[4, 4]).weights()];
    for form in [Form::Runs, Form::Weights] {
        let settings = Settings {
            form: Some(form),
            ..Settings::default()
        };
        let healthy: Vec<Job> = (0..12).map(|seed| job(&good, &[3, 5], seed)).collect();
        let sick = [
            job(&bad, &[3, 5], 0),
            Job {
                start: Start::Weights(&huge),
                ..job(&good, &[4, 4], 0)
            },
        ];
        let mixed = train(&[&sick[..], &healthy, &sick].concat(), settings);
        assert_eq!(mixed[2..14], train(&healthy, settings));
        assert!(
            mixed[..2]
                .iter()
                .chain(&mixed[14..])
                .all(|trained| trained.stop == Stop::Diverged)
        );
    }
}

#[test]
fn each_rule_stops_training() {
    let few = problem(8, 2, 10);
    let many = problem(60, 2, 10);
    let stop = |job: Job, settings: Settings| train(&[job], settings)[0].stop;
    assert_eq!(
        stop(
            job(&few, &[8, 8], 1),
            Settings {
                loss_goal: 1e-9,
                ..Settings::default()
            }
        ),
        Stop::Goal
    );
    assert_eq!(
        stop(
            job(&many, &[4], 1),
            Settings {
                patience: 3,
                ..Settings::default()
            }
        ),
        Stop::Stall
    );
    assert_eq!(
        stop(job(&many, &[], 1), Settings::default()),
        Stop::Gradient
    );
    assert!(train_all(&[job(&many, &[4], 1)], &Settings::default(), &|| true).is_none());
}
