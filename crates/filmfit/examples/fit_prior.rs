//! Fits the constants of the Gaussian process's prior to a folder of tables, and prints them as Rust
//! source for `src/model/gp/prior/constants.rs`. docs/methods.md has the method and the folder's form.
//!
//! ```text
//! cargo run --release --example fit_prior -- FOLDER [ROUNDS]
//! ```

mod folder;

use filmfit::Silent;
use filmfit::empirical_bayes::{PriorFit, Settings};
use folder::{Result, read_folder};
use std::num::NonZeroUsize;
use std::path::Path;
use std::process::ExitCode;

const USAGE: &str =
    "usage: fit_prior FOLDER [ROUNDS], where FOLDER has an index.json and ROUNDS is at least 1";
const DEFAULT_ROUNDS: usize = 12;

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
