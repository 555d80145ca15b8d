//! Standard output for results, standard error for progress and notes.

use crate::Pace;
use crate::wording::Flags;
use comfy_table::{CellAlignment, ContentArrangement, Table, presets};
use filmfit::message::Wording;
use filmfit::{Destination, Error, Message, Progress, Result};
use filmfit_report::text::{Block, Listing};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// Between redrawings of the bar, and between lines of progress in a log, where nothing can be redrawn.
const BAR_INTERVAL: Duration = Duration::from_millis(100);
const LOG_INTERVAL: Duration = Duration::from_secs(5);

pub struct Terminal {
    pub json: bool,
    pace: Pace,
    display: Mutex<Display>,
    closing: Mutex<Vec<String>>,
}

struct Display {
    /// When progress may next be shown.
    due: Instant,
    bar: Option<ProgressBar>,
}

impl Progress for Terminal {
    fn advance(&self, stage: &'static str, done: u64, total: u64) {
        self.pace.record(stage, done, total);
        let Some(mut display) = self
            .display
            .try_lock()
            .ok()
            .filter(|display| display.due <= Instant::now())
        else {
            return;
        };
        let Some((words, share)) = self.pace.estimate() else {
            return;
        };
        if io::stderr().is_terminal() {
            let style =
                || ProgressStyle::with_template("{bar:24} {msg}").expect("the template is valid");
            let bar = display
                .bar
                .get_or_insert_with(|| ProgressBar::new(1000).with_style(style()));
            bar.set_message(words);
            bar.set_position((1000.0 * share) as u64);
            display.due = Instant::now() + BAR_INTERVAL;
        } else {
            _ = writeln!(io::stderr(), "{words}");
            display.due = Instant::now() + LOG_INTERVAL;
        }
    }
}

/// Users' text must not steer the terminal.
fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n', " ")
}

fn drawn(listing: &Listing) -> String {
    let mut table = Table::new();
    table
        .load_style(presets::NOTHING)
        .set_content_arrangement(ContentArrangement::Dynamic);
    table.set_header(listing.header.iter().map(|name| printable(name)));
    table.add_rows(
        listing
            .rows
            .iter()
            .map(|row| row.iter().map(|cell| printable(cell))),
    );
    for (_, column) in table
        .column_iter_mut()
        .enumerate()
        .filter(|(at, _)| listing.is_numeric(*at))
    {
        column.set_cell_alignment(CellAlignment::Right);
    }
    table.trim_fmt()
}

impl Terminal {
    pub fn new(json: bool) -> Self {
        Self {
            json,
            pace: Pace::default(),
            display: Mutex::new(Display {
                due: Instant::now(),
                bar: None,
            }),
            closing: Mutex::default(),
        }
    }

    fn end_stage(&self) {
        _ = self
            .display
            .lock()
            .map(|mut display| display.bar.take().map(|bar| bar.finish_and_clear()));
    }

    pub fn note(&self, words: &str) {
        self.end_stage();
        _ = writeln!(io::stderr(), "{}", printable(words));
    }

    pub fn tell(&self, notes: &[Message]) {
        for note in notes {
            self.note(&note.worded(&Flags));
        }
    }

    /// Saves a file. That is announced after the results, where it will be seen.
    pub fn save(&self, file: &Destination, bytes: &[u8], what: &str) -> Result<()> {
        self.saved(what, &file.place(bytes)?);
        Ok(())
    }

    pub fn saved(&self, what: &str, path: &Path) {
        self.later(format!("Saved {what} to {}", path.display()));
    }

    pub fn later(&self, words: String) {
        self.closing
            .lock()
            .expect("nothing panics under this lock")
            .push(words);
    }

    /// Prints what was kept for the end.
    pub fn close(&self) {
        self.closing
            .lock()
            .expect("nothing panics under this lock")
            .drain(..)
            .for_each(|words| self.note(&words));
    }

    pub fn write(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        self.end_stage();
        let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
        write(&mut out)
            .and_then(|()| out.flush())
            .map_err(|error| Error::System(format!("cannot write to standard output: {error}")))
    }

    /// Prints the JSON, with the notes on standard error, or else the summary, which has them.
    pub fn show(
        &self,
        json: &impl Serialize,
        notes: &[Message],
        summary: impl FnOnce() -> Vec<Block>,
    ) -> Result<()> {
        if self.json {
            self.tell(notes);
            return self.write(|out| {
                serde_json::to_writer(&mut *out, json)
                    .map_err(io::Error::from)
                    .and_then(|()| writeln!(out))
            });
        }
        self.write(|out| out.write_all(plain_text(&summary(), &Flags).as_bytes()))
    }
}

/// A summary as the terminal shows it.
pub fn plain_text(blocks: &[Block], wording: &dyn Wording) -> String {
    let line = |(at, block): (usize, &Block)| match block {
        Block::Heading(words) => format!(
            "{}{}\n{}\n",
            if at > 0 { "\n" } else { "" },
            printable(words),
            "─".repeat(words.chars().count().min(100))
        ),
        Block::Line(words) => printable(words) + "\n",
        Block::Note(note) => printable(&note.worded(wording)) + "\n",
        Block::Table(listing) => drawn(listing) + "\n",
    };
    blocks.iter().enumerate().map(line).collect()
}
