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
    for Job {
        problem,
        shape,
        start,
        ..
    } in jobs
    {
        assert!(
            !problem.y.is_empty() && problem.x.len() == problem.y.len() * shape.inputs(),
            "runs match the shape"
        );
        assert!(
            !matches!(start, Start::Weights(w) if w.len() != shape.weights()),
            "weights match the shape"
        );
    }
    let kind = |index: usize| {
        let (shape, runs) = (jobs[index].shape, jobs[index].problem.y.len());
        (
            settings.form.unwrap_or_else(|| Form::cheaper(shape, runs)),
            runs,
            shape.inputs(),
            shape.depth(),
        )
    };
    let mut order: Vec<usize> = (0..jobs.len()).collect();
    order.sort_by_cached_key(|&index| (kind(index), place_on_path(jobs[index].shape)));
    let threads = rayon::current_num_threads();
    let pieces = if threads == 1 { 1 } else { 4 * threads };
    let queues: Vec<&[usize]> = order
        .chunk_by(|&a, &b| kind(a) == kind(b))
        .flat_map(|like| {
            like.chunks(
                like.len()
                    .div_ceil(pieces.min(like.len().div_ceil(SHORTEST_QUEUE))),
            )
        })
        .collect();
    // The widest networks go first, so that no thread is left alone with them.
    queues.into_iter().rev().par_bridge().for_each(|order| {
        let queue = Queue {
            jobs,
            order,
            form: kind(order[0]).0,
            settings,
            finished,
            cancelled,
        };
        dispatch!(*LEVEL, simd => batch::run(simd, queue));
    });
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
    let (mut cell, mut direction) = ([0; MAX_DEPTH], 1);
    for (place, width) in cell.iter_mut().zip(shape.hidden()) {
        let index = width.div_ceil(2) as i32;
        *place = direction * index;
        direction *= 1 - 2 * (index % 2);
    }
    (cell, shape)
}
