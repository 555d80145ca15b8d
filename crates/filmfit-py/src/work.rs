//! Long work without the GIL, with progress and Ctrl-C.

use crate::wording::{Keywords, keyword, value};
use filmfit::message::{Advice, Remedy};
use filmfit::{Error, Message, Progress};
use filmfit_cli::Pace;
use pyo3::exceptions::{PyKeyboardInterrupt, PyOSError, PyValueError};
use pyo3::prelude::*;
use serde_json::json;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

pyo3::create_exception!(
    filmfit,
    InputError,
    PyValueError,
    "A fault in the table, the settings or a model file."
);

pub fn exception(error: Error) -> PyErr {
    match error {
        Error::Input(message) => {
            Python::attach(|py| input_error(py, &message)).unwrap_or_else(|error| error)
        }
        Error::System(message) => PyOSError::new_err(message),
        Error::Cancelled => PyKeyboardInterrupt::new_err(()),
    }
}

/// An `InputError` with the message's kind, place and remedies as attributes.
fn input_error(py: Python, message: &Message) -> PyResult<PyErr> {
    let remedy = |remedy: &Remedy| {
        let ready = match &remedy.advice {
            Advice::Value(text) => Some(value(remedy.option, text)),
            _ => None,
        };
        json!({ "option": keyword(remedy.option), "value": ready })
    };
    let attributes = [
        ("kind", json!(message.topic())),
        ("place", json!(message.place())),
        ("remedies", message.remedies().map(remedy).collect()),
    ];
    let error = InputError::new_err(message.worded(&Keywords));
    let parser = py.import("json")?;
    for (name, value) in attributes {
        let value = parser.call_method1("loads", (value.to_string(),))?;
        error.value(py).setattr(name, value)?;
    }
    Ok(error)
}

#[derive(Default)]
struct Watch {
    pace: Pace,
    stop: AtomicBool,
}

impl Progress for Watch {
    fn advance(&self, stage: &'static str, done: u64, total: u64) {
        self.pace.record(stage, done, total);
    }

    fn cancelled(&self) -> bool {
        self.stop.load(Relaxed)
    }
}

/// Runs `work` on `threads` threads, or on all cores for 0. The pool is new for each call, because
/// one that outlived a `fork` would have no threads.
pub fn run<T: Send>(
    py: Python,
    threads: usize,
    work: impl FnOnce(&dyn Progress) -> filmfit::Result<T> + Send,
) -> PyResult<T> {
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()
        .map_err(|error| PyOSError::new_err(error.to_string()))?;
    let watch = &Watch::default();
    let mut shown = String::new();
    let show = |py: Python, words: &str| {
        py.import("sys")?
            .getattr("stderr")?
            .call_method1("write", (format!("\r{words:60}\r"),))
            .map(drop)
    };
    let result = py.detach(|| {
        pool.in_place_scope(|scope| {
            let (sender, receiver) = channel();
            scope.spawn(move |_| _ = sender.send(work(watch)));
            loop {
                match receiver.recv_timeout(Duration::from_millis(50)) {
                    Err(RecvTimeoutError::Timeout) => {}
                    result => return result.unwrap_or(Err(Error::Cancelled)).map_err(exception),
                }
                let words = watch
                    .pace
                    .estimate()
                    .map(|(words, _)| words)
                    .filter(|words| *words != shown);
                let check = |py: Python| {
                    py.check_signals()
                        .map(|()| words.iter().for_each(|words| _ = show(py, words)))
                };
                Python::attach(check).inspect_err(|_| watch.stop.store(true, Relaxed))?;
                shown = words.unwrap_or(std::mem::take(&mut shown));
            }
        })
    });
    if !shown.is_empty() {
        _ = show(py, "");
    }
    result
}
