//! All that the server holds: one file, one model, the latest of each result, and one job.

use crate::Pace;
use axum::body::Bytes;
use filmfit::message::{Message, Topic};
use filmfit::{Error, Model, Progress, ReadOptions, Result, Table};
use filmfit_report::Report;
use serde_json::Value;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub struct Session {
    work: Mutex<Work>,
    /// Jobs have threads of their own, so that the profiler never waits behind one.
    pub pool: rayon::ThreadPool,
}

#[derive(Default)]
pub struct Work {
    /// Counts the changes, so that the page can tell what is new.
    pub revision: u64,
    /// The latest file, even if it could not be read, since other options may read it.
    pub file: Option<(String, Bytes)>,
    pub table: Option<Arc<Loaded>>,
    pub model: Option<Arc<Fitted>>,
    pub results: BTreeMap<&'static str, Outcome>,
    pub job: Option<Arc<Job>>,
    /// Why the last job failed.
    pub failure: Option<Error>,
}

pub struct Loaded {
    pub table: Table,
    pub options: ReadOptions,
    pub view: Value,
}

pub struct Fitted {
    pub id: u64,
    pub model: Model,
    pub view: Value,
}

/// What a command left: its summary, its report, and its files by name.
#[derive(Clone, Default)]
pub struct Outcome {
    pub command: String,
    pub summary: String,
    pub report: Option<Arc<Report>>,
    pub files: Vec<(&'static str, Bytes)>,
    /// Recipes that the profiler can show.
    pub recipes: Vec<Vec<f64>>,
    pub revision: u64,
}

#[derive(Default)]
pub struct Job {
    pub name: &'static str,
    pub pace: Pace,
    pub stop: AtomicBool,
}

impl Progress for Job {
    fn advance(&self, stage: &'static str, done: u64, total: u64) {
        self.pace.record(stage, done, total);
    }

    fn cancelled(&self) -> bool {
        self.stop.load(Relaxed)
    }
}

/// The error for a request that does not suit the session as it is.
pub fn refusal(words: &str) -> Error {
    Message::new(Topic::Option, words).into()
}

impl Session {
    pub fn new(pool: rayon::ThreadPool) -> Self {
        Self {
            work: Mutex::default(),
            pool,
        }
    }

    pub fn work(&self) -> MutexGuard<'_, Work> {
        self.work.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The work, for a change.
    pub fn change(&self) -> MutexGuard<'_, Work> {
        let mut work = self.work();
        work.revision += 1;
        work
    }

    pub fn table(&self) -> Result<Arc<Loaded>> {
        self.work()
            .table
            .clone()
            .ok_or_else(|| refusal("open a table first"))
    }

    /// The model, if it is the one that the page means.
    pub fn model(&self, id: u64) -> Result<Arc<Fitted>> {
        self.work()
            .model
            .clone()
            .filter(|fitted| fitted.id == id)
            .ok_or_else(|| refusal("the model has changed; reload the page"))
    }
}
