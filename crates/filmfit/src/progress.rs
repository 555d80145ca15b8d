//! Progress of long work, and the way to stop it.

use crate::{Error, Result};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Watches long work. It is called from the worker threads, often, and must return quickly.
pub trait Progress: Sync {
    /// `done` of `total` parts of `stage` are finished.
    fn advance(&self, _stage: &'static str, _done: u64, _total: u64) {}

    /// Once this is true, the work ends with [`Error::Cancelled`].
    fn cancelled(&self) -> bool {
        false
    }
}

/// A [`Progress`] that shows nothing and never cancels.
#[derive(Clone, Copy, Debug)]
pub struct Silent;

impl Progress for Silent {}

/// Counts the parts of one stage.
pub(crate) struct Meter<'a> {
    progress: &'a dyn Progress,
    stage: &'static str,
    done: AtomicU64,
    total: u64,
}

impl<'a> Meter<'a> {
    pub fn new(progress: &'a dyn Progress, stage: &'static str, total: usize) -> Self {
        progress.advance(stage, 0, total as u64);
        Self {
            progress,
            stage,
            done: AtomicU64::new(0),
            total: total as u64,
        }
    }

    pub fn add(&self, parts: usize) {
        self.progress.advance(
            self.stage,
            self.done.fetch_add(parts as u64, Relaxed) + parts as u64,
            self.total,
        );
    }

    pub fn cancelled(&self) -> bool {
        self.progress.cancelled()
    }

    pub fn check(&self) -> Result<()> {
        if self.cancelled() {
            Err(Error::Cancelled)
        } else {
            Ok(())
        }
    }

    /// A watcher for work that is worth `parts` of this stage.
    pub fn part(&self, parts: usize) -> Part<'_> {
        Part {
            meter: self,
            parts: parts as u64,
            counted: AtomicU64::new(0),
        }
    }
}

/// Passes the progress of inner work on to its meter, and counts in full when it is dropped.
pub(crate) struct Part<'a> {
    meter: &'a Meter<'a>,
    parts: u64,
    counted: AtomicU64,
}

impl Progress for Part<'_> {
    fn advance(&self, _stage: &'static str, done: u64, total: u64) {
        let due = self.parts * done.min(total) / total.max(1);
        let before = self.counted.fetch_max(due, Relaxed);
        if due > before {
            self.meter.add((due - before) as usize);
        }
    }

    fn cancelled(&self) -> bool {
        self.meter.cancelled()
    }
}

impl Drop for Part<'_> {
    fn drop(&mut self) {
        self.advance("", 1, 1);
    }
}
