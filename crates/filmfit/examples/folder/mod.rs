//! A folder of tables with an `index.json`. docs/methods.md has its form.

use filmfit::{Dataset, ReadOptions, Selection, Table};
use serde::Deserialize;
use std::error::Error;
use std::path::Path;

pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// One table in `index.json`.
#[derive(Deserialize)]
struct Entry {
    file: String,
    inputs: Vec<String>,
    outputs: Vec<String>,
    #[serde(default)]
    categorical: Vec<String>,
}

pub fn read_folder(folder: &Path) -> Result<Vec<Dataset>> {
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
