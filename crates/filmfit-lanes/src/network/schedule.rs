//! Sorts jobs into queues of like networks, and gives the queues to threads.

use super::batch::{self, Queue};
use super::{Form, Job, MAX_DEPTH, Settings, Shape, Start, Trained};
use crate::vector::LEVEL;
use fearless_simd::dispatch;
use rayon::prelude::*;
use std::sync::OnceLock;

/// A queue ends with idle lanes, so it should not be much shorter than this.
const SHORTEST_QUEUE: usize = 64;

/// Trains every job, and hands each result to `finished` with the job's index, in any order.
/// Stops early once `cancelled` is true.
///
/// # Panics
/// If a job has no runs, or its inputs or weights do not match its shape.
pub fn train(
    jobs: &[Job],
    settings: &Settings,
    finished: &(dyn Fn(usize, Trained) + Sync),
    cancelled: &(dyn Fn() -> bool + Sync),
) {
    jobs.iter().for_each(check);
    let kind = |index: usize| Kind::of(&jobs[index], settings);
    let mut order: Vec<usize> = (0..jobs.len()).collect();
    order.sort_by_cached_key(|&index| (kind(index), place_on_path(jobs[index].shape)));
    let queues: Vec<&[usize]> = order
        .chunk_by(|&a, &b| kind(a) == kind(b))
        .flat_map(|alike| alike.chunks(queue_length(alike.len())))
        .collect();
    // The widest networks go first, so that no thread is left alone with them.
    queues.into_iter().rev().par_bridge().for_each(|order| {
        let queue = Queue {
            jobs,
            order,
            form: kind(order[0]).form,
            settings,
            finished,
            cancelled,
        };
        dispatch!(*LEVEL, simd => batch::run(simd, queue));
    });
}

fn check(job: &Job) {
    let runs = job.problem.y.len();
    assert!(
        runs > 0 && job.problem.x.len() == runs * job.shape.inputs(),
        "runs match the shape"
    );
    if let Start::Weights(weights) = job.start {
        assert_eq!(
            weights.len(),
            job.shape.weights(),
            "weights match the shape"
        );
    }
}

/// What the jobs of one queue have in common.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Kind {
    form: Form,
    runs: usize,
    inputs: usize,
    depth: usize,
}

impl Kind {
    fn of(job: &Job, settings: &Settings) -> Self {
        let runs = job.problem.y.len();
        Self {
            form: settings
                .form
                .unwrap_or_else(|| Form::cheaper(job.shape, runs)),
            runs,
            inputs: job.shape.inputs(),
            depth: job.shape.depth(),
        }
    }
}

/// Jobs of one kind are cut into a few queues for each thread, if there are enough of them.
fn queue_length(jobs: usize) -> usize {
    let threads = rayon::current_num_threads();
    let most_queues = if threads == 1 { 1 } else { 4 * threads };
    jobs.div_ceil(most_queues.min(jobs.div_ceil(SHORTEST_QUEUE)))
}

/// Trains every job, and returns the results in the jobs' order; `None` if it was cancelled.
pub fn train_all(
    jobs: &[Job],
    settings: &Settings,
    cancelled: &(dyn Fn() -> bool + Sync),
) -> Option<Vec<Trained>> {
    let results: Vec<OnceLock<Trained>> = jobs.iter().map(|_| OnceLock::new()).collect();
    train(
        jobs,
        settings,
        &|index, trained| _ = results[index].set(trained),
        cancelled,
    );
    results.into_iter().map(OnceLock::into_inner).collect()
}

/// A path that snakes through cells of two widths a side, so that neighbours need little padding.
fn place_on_path(shape: Shape) -> ([i32; MAX_DEPTH], Shape) {
    let mut cell = [0; MAX_DEPTH];
    let mut direction = 1;
    for (place, width) in cell.iter_mut().zip(shape.hidden()) {
        let index = width.div_ceil(2) as i32;
        *place = direction * index;
        direction *= 1 - 2 * (index % 2);
    }
    (cell, shape)
}
