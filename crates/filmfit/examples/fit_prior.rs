//! Fits the constants of the Gaussian process's prior to a folder of tables, and prints them as Rust
//! source for `src/model/gp/prior/constants.rs`. docs/methods.md has the method and the folder's form.
//!
//! ```text
//! cargo run --release --example fit_prior -- FOLDER [ROUNDS]
//! ```

use filmfit::empirical_bayes::{PriorFit, Settings};
use filmfit::{Dataset, ReadOptions, Selection, Silent, Table};
use serde::Deserialize;
use std::error::Error;
use std::num::NonZeroUsize;
use std::path::Path;
use std::process::ExitCode;

const USAGE: &str =
    "usage: fit_prior FOLDER [ROUNDS], where FOLDER has an index.json and ROUNDS is at least 1";
const DEFAULT_ROUNDS: usize = 30;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// One table in `index.json`.
#[derive(Deserialize)]
struct Entry {
    file: String,
    inputs: Vec<String>,
    outputs: Vec<String>,
    #[serde(default)]
    categorical: Vec<String>,
}

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let rounds = match arguments.as_slice() {
        [_] => DEFAULT_ROUNDS,
        [_, rounds] => rounds.parse::<NonZeroUsize>().map_err(|_| USAGE)?.get(),
        _ => return Err(USAGE.into()),
    };
    let datasets = read_folder(Path::new(&arguments[0]))?;

    let settings = Settings::default();
    let mut fit = PriorFit::new(&datasets, &settings, &Silent);
    if fit.responses() == 0 {
        return Err("no response in these tables varies over five recipes or more".into());
    }
    eprintln!(
        "Fitting to {} responses of {} tables.",
        fit.responses(),
        datasets.len()
    );
    let mut constants = settings.start;
    for round in 1..=rounds {
        constants = fit.round(&Silent)?;
        eprintln!("Round {round}: {constants:.2?}");
    }
    println!("{}", constants.source());
    Ok(())
}

fn read_folder(folder: &Path) -> Result<Vec<Dataset>> {
    let index = folder.join("index.json");
    let entries = read_index(&index).map_err(|error| format!("{}: {error}", index.display()))?;
    let mut datasets = Vec::new();
    for entry in entries {
        let path = folder.join(&entry.file);
        let dataset =
            read_table(&path, entry).map_err(|error| format!("{}: {error}", path.display()))?;
        datasets.push(dataset);
    }
    Ok(datasets)
}

fn read_index(path: &Path) -> Result<Vec<Entry>> {
    Ok(serde_json::from_slice(&std::fs::read(path)?)?)
}

fn read_table(path: &Path, entry: Entry) -> filmfit::Result<Dataset> {
    let table = Table::open(path, &ReadOptions::default())?;
    let selection = Selection {
        factors: entry.inputs,
        responses: entry.outputs,
        categorical: entry.categorical,
        ..Selection::default()
    };
    Dataset::new(&table, &selection)
}
