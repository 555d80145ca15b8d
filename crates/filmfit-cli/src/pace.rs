//! Progress as words, for the terminal, the page and Python.

use indicatif::HumanDuration;
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// Shorter work shows no progress.
const QUIET_TIME: Duration = Duration::from_secs(1);

/// The latest stage of some work: its name, when it began, and the share that is done.
#[derive(Debug, Default)]
pub struct Pace(Mutex<Option<(&'static str, Instant, f64)>>);

impl Pace {
    /// Takes the arguments of [`filmfit::Progress::advance`]. It never waits.
    pub fn record(&self, stage: &'static str, done: u64, total: u64) {
        if let Ok(mut latest) = self.0.try_lock() {
            let start = latest
                .filter(|(name, ..)| *name == stage && done > 0)
                .map_or_else(Instant::now, |(_, start, _)| start);
            *latest = Some((stage, start, (done as f64 / total.max(1) as f64).min(1.0)));
        }
    }

    /// "Fitting: 40 %, about 6 seconds left", and that share, once the stage has run for a second.
    pub fn estimate(&self) -> Option<(String, f64)> {
        let (stage, start, share) =
            (*self.0.lock().ok()?).filter(|(_, start, _)| start.elapsed() >= QUIET_TIME)?;
        let left = (share > 0.0).then(|| {
            format!(
                ", about {} left",
                HumanDuration(start.elapsed().mul_f64((1.0 / share - 1.0).min(1e6)))
            )
        });
        Some((
            format!(
                "{stage}: {:.0} %{}",
                100.0 * share,
                left.unwrap_or_default()
            ),
            share,
        ))
    }
}
