//! Standard output for results, standard error for progress and notes.

use comfy_table::{CellAlignment, ContentArrangement, Table, presets};
use filmfit::{Destination, Error, Progress, Result};
use filmfit_report::text::{Block, Listing};
use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use serde::Serialize;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// Shorter work shows no progress.
const QUIET_TIME: Duration = Duration::from_secs(1);
/// Between lines of progress in a log, where a bar cannot be redrawn.
const LOG_INTERVAL: Duration = Duration::from_secs(5);

pub struct Terminal {
    pub json: bool,
    stage: Mutex<Option<Stage>>,
    closing: Mutex<Vec<String>>,
}

struct Stage {
    name: &'static str,
    start: Instant,
    next_update: Duration,
    bar: Option<ProgressBar>,
}

impl Drop for Stage {
    fn drop(&mut self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }
}

impl Progress for Terminal {
    fn advance(&self, name: &'static str, done: u64, total: u64) {
        let Ok(mut stage) = self.stage.try_lock() else { return };
        stage.take_if(|stage| stage.name != name);
        let stage =
            stage.get_or_insert_with(|| Stage { name, start: Instant::now(), next_update: QUIET_TIME, bar: None });
        let elapsed = stage.start.elapsed();
        if elapsed < stage.next_update || done == 0 {
            return;
        }
        let share = (done as f64 / total as f64).min(1.0);
        let words = format!(
            "{name}: {:.0} %, about {} left",
            100.0 * share,
            HumanDuration(elapsed.mul_f64((1.0 / share - 1.0).min(1e6)))
        );
        if io::stderr().is_terminal() {
            let style = || ProgressStyle::with_template("{bar:24} {msg}").expect("the template is valid");
            let bar = stage.bar.get_or_insert_with(|| ProgressBar::new(total).with_style(style()));
            bar.set_message(words);
            bar.set_position(done);
            stage.next_update = elapsed + Duration::from_millis(100);
        } else {
            _ = writeln!(io::stderr(), "{words}");
            stage.next_update = elapsed + LOG_INTERVAL;
        }
    }
}

/// Users' text must not steer the terminal.
fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n', " ")
}

fn drawn(listing: &Listing) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_content_arrangement(ContentArrangement::Dynamic);
    table.set_header(listing.header.iter().map(|name| printable(name)));
    table.add_rows(listing.rows.iter().map(|row| row.iter().map(|cell| printable(cell))));
    for (_, column) in table.column_iter_mut().enumerate().filter(|(at, _)| listing.is_numeric(*at)) {
        column.set_cell_alignment(CellAlignment::Right);
    }
    table.trim_fmt()
}

impl Terminal {
    pub fn new(json: bool) -> Self {
        Self { json, stage: Mutex::default(), closing: Mutex::default() }
    }

    fn end_stage(&self) {
        _ = self.stage.lock().map(|mut stage| stage.take());
    }

    pub fn note(&self, words: &str) {
        self.end_stage();
        _ = writeln!(io::stderr(), "{}", printable(words));
    }

    /// Saves a file. That is announced after the results, where it will be seen.
    pub fn save(&self, file: &Destination, bytes: &[u8], what: &str) -> Result<()> {
        file.save(bytes)?;
        self.later(format!("Saved {what} to {}", file.path().display()));
        Ok(())
    }

    pub fn later(&self, words: String) {
        self.closing.lock().expect("nothing panics under this lock").push(words);
    }

    /// Prints what was kept for the end.
    pub fn close(&self) {
        self.closing.lock().expect("nothing panics under this lock").drain(..).for_each(|words| self.note(&words));
    }

    pub fn write(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        self.end_stage();
        let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
        write(&mut out)
            .and_then(|()| out.flush())
            .map_err(|error| Error::System(format!("cannot write to standard output: {error}")))
    }

    /// Prints the JSON, with the notes on standard error, or else the summary, which has them.
    pub fn show(&self, json: &impl Serialize, notes: &[String], summary: impl FnOnce() -> Vec<Block>) -> Result<()> {
        if self.json {
            notes.iter().for_each(|note| self.note(note));
            return self.write(|out| {
                serde_json::to_writer(&mut *out, json).map_err(io::Error::from).and_then(|()| writeln!(out))
            });
        }
        self.print(&summary())
    }

    pub fn print(&self, blocks: &[Block]) -> Result<()> {
        self.write(|out| {
            blocks.iter().enumerate().try_for_each(|(at, block)| match block {
                Block::Heading(words) => {
                    let rule = "─".repeat(words.chars().count().min(100));
                    writeln!(out, "{}{}\n{rule}", if at > 0 { "\n" } else { "" }, printable(words))
                }
                Block::Line(words) => writeln!(out, "{}", printable(words)),
                Block::Table(listing) => writeln!(out, "{}", drawn(listing)),
            })
        })
    }
}
