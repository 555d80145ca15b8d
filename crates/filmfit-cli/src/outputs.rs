//! The flags for a report and its figures.

use crate::flags::destination;
use crate::terminal::Terminal;
use filmfit::numbers::counted;
use filmfit::table::Dialect;
use filmfit::{Destination, Result};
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
    pub report: Option<Destination>,
    figures: Option<&'a Path>,
    input: &'a Path,
}

impl Reporting {
    pub fn plan<'a>(&'a self, input: &'a Path, ending: &str) -> Result<Outputs<'a>> {
        self.figures
            .iter()
            .try_for_each(|folder| filmfit::make_folder(folder))?;
        let report = (!self.no_report)
            .then(|| destination(self.report.as_deref(), input, ending))
            .transpose()?;
        Ok(Outputs {
            report,
            figures: self.figures.as_deref(),
            input,
        })
    }
}

impl Outputs<'_> {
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

pub fn save_figures(
    terminal: &Terminal,
    figures: &[Figure],
    folder: &Path,
    dialect: &Dialect,
    inputs: &[&Path],
) -> Result<()> {
    let save = |figure: &Figure| {
        figure.files(dialect)?.iter().try_for_each(|(name, bytes)| {
            Destination::chosen(folder.join(name), inputs)?.save(bytes)
        })
    };
    figures.par_iter().try_for_each(save)?;
    terminal.later(format!(
        "Saved {} to {}",
        counted(figures.len(), "figure"),
        folder.display()
    ));
    Ok(())
}
