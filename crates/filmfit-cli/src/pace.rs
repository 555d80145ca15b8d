//! Progress as words, for the terminal, the page and Python.

use indicatif::HumanDuration;
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// Shorter work shows no progress.
const QUIET_TIME: Duration = Duration::from_secs(1);

/// An estimate stays finite where almost nothing is done.
const MOST_TIMES_LONGER: f64 = 1e6;

/// The latest stage of some work.
#[derive(Debug, Default)]
pub struct Pace(Mutex<Option<Stage>>);

#[derive(Clone, Copy, Debug)]
struct Stage {
    name: &'static str,
    start: Instant,
    share_done: f64,
}

impl Pace {
    /// Takes the arguments of [`filmfit::Progress::advance`]. It never waits.
    pub fn record(&self, name: &'static str, done: u64, total: u64) {
        if let Ok(mut latest) = self.0.try_lock() {
            let ongoing = latest.filter(|stage| stage.name == name && done > 0);
            *latest = Some(Stage {
                name,
                start: ongoing.map_or_else(Instant::now, |stage| stage.start),
                share_done: (done as f64 / total.max(1) as f64).min(1.0),
            });
        }
    }

    /// "Fitting: 40 %, about 6 seconds left", and that share, once the stage has run for a second.
    pub fn estimate(&self) -> Option<(String, f64)> {
        let latest = *self.0.lock().ok()?;
        let stage = latest.filter(|stage| stage.start.elapsed() >= QUIET_TIME)?;
        let mut words = format!("{}: {:.0} %", stage.name, 100.0 * stage.share_done);
        if stage.share_done > 0.0 {
            let times_longer = (1.0 / stage.share_done - 1.0).min(MOST_TIMES_LONGER);
            let left = HumanDuration(stage.start.elapsed().mul_f64(times_longer));
            words += &format!(", about {left} left");
        }
        Some((words, stage.share_done))
    }
}
