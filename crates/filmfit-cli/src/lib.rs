//! The `filmfit` command, as a library so that the Python package can offer it too.
#![warn(missing_docs)]

mod commands;
mod flags;
mod inputs;
mod outputs;
mod pace;
mod shell;
mod terminal;
mod typed;
mod web;
mod wording;

pub use pace::Pace;
pub use terminal::plain_text;
pub use wording::{fit_json, sentences, study_json};

use clap::Parser;
use commands::Command;
use filmfit::Error;
use std::ffi::OsString;
use terminal::Terminal;
use typed::Typed;

/// Learns how a process sets a material's properties from a table of runs, says how far to trust
/// that, and finds the recipe and the next experiment.
#[derive(Parser)]
#[command(
    name = "filmfit",
    bin_name = "filmfit",
    version,
    after_help = "Start with:\n  filmfit demo"
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON document, and nothing else, on standard output
    #[arg(long, global = true, display_order = 100)]
    json: bool,
    /// Threads to use; results do not depend on it [default: all cores]
    #[arg(long, global = true, value_name = "N", display_order = 101, value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

/// Runs a command line, of which the first word is the program's name, and returns the exit status:
/// 0 for success, 2 for a fault in the input or flags, 1 for any other.
pub fn run(words: impl IntoIterator<Item = OsString>) -> u8 {
    let words: Vec<OsString> = words.into_iter().collect();
    let arguments = match Arguments::try_parse_from(&words) {
        Ok(arguments) => arguments,
        Err(error) => {
            _ = error.print();
            return if error.use_stderr() { 2 } else { 0 };
        }
    };
    if let Some(threads) = arguments.threads {
        // The server's own thread waits for requests, so it cannot be the one that works.
        let may_work_here = !matches!(arguments.command, Command::Serve(_));
        start_threads(threads.into(), may_work_here);
    }
    let terminal = Terminal::new(arguments.json);
    let typed = Typed::new(words.get(1..).unwrap_or_default());
    let result = arguments.command.run(&terminal, &typed);
    terminal.close();
    match result {
        Ok(()) => 0,
        Err(error) => {
            terminal.note(&format!("error: {}", error.worded(&wording::Flags)));
            if matches!(error, Error::Input(_)) {
                2
            } else {
                1
            }
        }
    }
}

fn start_threads(threads: usize, may_work_here: bool) {
    let mut pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
    if threads == 1 && may_work_here {
        pool = pool.use_current_thread();
    }
    // This fails only where the host program already has its pool.
    _ = pool.build_global();
}
