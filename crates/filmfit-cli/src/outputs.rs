//! The flags for a report and its figures, and what the commands that save results share.

use crate::terminal::Terminal;
use filmfit::dataset::Factor;
use filmfit::message::{Message, Topic};
use filmfit::numbers::counted;
use filmfit::table::{Dialect, Table};
use filmfit::{Content, Destination, Result};
use filmfit_report::{Figure, Report};
use rayon::prelude::*;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(next_help_heading = "Report")]
pub struct Reporting {
    /// The HTML report [default: TABLE-study.html or TABLE-fit.html]
    #[arg(long, value_name = "FILE", conflicts_with = "no_report")]
    report: Option<PathBuf>,
    /// Write no report
    #[arg(long)]
    no_report: bool,
    /// Write each figure here as SVG, PDF, PNG and CSV
    #[arg(long, value_name = "DIR")]
    figures: Option<PathBuf>,
}

/// Where a report and its figures go, checked before the work starts.
pub struct Outputs<'a> {
    report: Option<Destination>,
    figures: Option<&'a Path>,
    input: &'a Path,
}

impl Reporting {
    pub fn plan<'a>(&'a self, input: &'a Path, ending: &str) -> Result<Outputs<'a>> {
        self.figures
            .iter()
            .try_for_each(|folder| filmfit::make_folder(folder))?;
        let report = (!self.no_report)
            .then(|| destination(self.report.as_deref(), input, ending)?.meant_for(Content::Report))
            .transpose()?;
        Ok(Outputs {
            report,
            figures: self.figures.as_deref(),
            input,
        })
    }
}

impl Outputs<'_> {
    pub fn check_apart_from(&self, model: &Destination) -> Result<()> {
        match &self.report {
            Some(report) if report.is_same_file(model) => {
                let path = model.path().display();
                let words = format!(
                    "the model and the report cannot be one file, {path}; give one of them another name"
                );
                Err(Message::new(Topic::File, words).into())
            }
            _ => Ok(()),
        }
    }

    pub fn write(
        &self,
        terminal: &Terminal,
        dialect: &Dialect,
        make: impl FnOnce() -> Result<Report>,
    ) -> Result<()> {
        if self.report.is_none() && self.figures.is_none() {
            return Ok(());
        }
        let report = make()?;
        self.report
            .iter()
            .try_for_each(|file| terminal.save(file, report.html.as_bytes(), "the report"))?;
        self.figures.iter().try_for_each(|folder| {
            save_figures(terminal, &report.figures, folder, dialect, &[self.input])
        })
    }
}

/// The user's path, or else the input's name with `ending` in the current folder.
pub fn destination(chosen: Option<&Path>, input: &Path, ending: &str) -> Result<Destination> {
    let stem = input.file_stem().filter(|&stem| stem != "-");
    let stem = stem.map_or("runs".into(), |stem| stem.to_string_lossy());
    match chosen {
        Some(path) => Destination::chosen(path, &[input]),
        None => Destination::default(format!("{stem}{ending}"), Some(input)),
    }
}

/// The user's path for a table of results, if one was given.
pub fn chosen_table(path: Option<&Path>, inputs: &[&Path]) -> Result<Option<Destination>> {
    path.map(|path| Destination::chosen(path, inputs)?.meant_for(Content::Table))
        .transpose()
}

pub fn save_figures(
    terminal: &Terminal,
    figures: &[Figure],
    folder: &Path,
    dialect: &Dialect,
    inputs: &[&Path],
) -> Result<()> {
    let save = |figure: &Figure| filmfit::save_figure(folder, &figure.files(dialect)?, inputs);
    let saved: Vec<Vec<PathBuf>> = figures.par_iter().map(save).collect::<Result<_>>()?;
    for (figure, paths) in figures.iter().zip(&saved) {
        let stem = paths[0].file_stem().unwrap_or_default();
        if *stem != *figure.name {
            terminal.later(format!(
                "The figure {} is saved as {}, since a file of its name may be yours.",
                figure.name,
                stem.display()
            ));
        }
    }
    terminal.later(format!(
        "Saved {} to {}",
        counted(figures.len(), "figure"),
        folder.display()
    ));
    Ok(())
}

/// The columns of a table of results that say which run it is: the factors, and the input's names and dates.
pub fn setting_columns(factors: &[Factor], input: Option<&Table>) -> Vec<String> {
    let labels = input
        .into_iter()
        .flat_map(|table| &table.columns)
        .filter(|column| column.identifies_runs())
        .map(|column| column.name.clone());
    let factors = factors.iter().map(|factor| factor.quantity.label());
    factors.chain(labels).collect()
}
