//! `filmfit export`.

use crate::terminal::Terminal;
use crate::wording::{Flags, with_notes};
use filmfit::export::Format;
use filmfit::{Content, Destination, Model, Result};
use filmfit_report::text;
use serde_json::json;
use std::path::PathBuf;

/// Write a model as a workbook with live formulas, or as ONNX
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  filmfit export model.json -o model.xlsx\n  filmfit export model.json -o model.onnx"
)]
pub struct Export {
    /// The model file that `fit` saved
    model: PathBuf,
    /// A name that ends in .xlsx or .onnx
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

impl Export {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        let file = Destination::chosen(self.output, &[&self.model])?.meant_for(Content::Export)?;
        let model = Model::load(&self.model)?;
        let export = model.export(Format::of(file.path())?, terminal)?;
        terminal.save(&file, &export.bytes, "the export")?;
        let notes = text::export::notes(&model);
        let result = with_notes(json!(export), &notes, &Flags);
        terminal.show(&result, &notes, || text::export::summary(&model, &export))
    }
}
