//! Models as a workbook with live formulas, or as ONNX. Both hold one tanh network for each response.

mod copy;
mod onnx;
mod recipes;
mod training;
mod workbook;

use crate::dataset::{Bounds, Dataset, Quantity, Recipes};
use crate::error::input;
use crate::fit::{Model, Predicted, Predictions};
use crate::model::ScaledNetwork;
use crate::numbers::significant;
use crate::progress::Meter;
use crate::{DEFAULT_LEVEL, Progress, Result};
use itertools::Itertools;
use rayon::prelude::*;
use recipes::{Purpose, RandomRecipes};
use serde::Serialize;
use std::path::Path;

/// A kind of exported file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// An XLSX workbook.
    Workbook,
    /// An ONNX graph.
    Onnx,
}

impl Format {
    /// The format that a file's extension names.
    pub fn of(path: &Path) -> Result<Self> {
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        match extension.to_lowercase().as_str() {
            "xlsx" => Ok(Self::Workbook),
            "onnx" => Ok(Self::Onnx),
            _ => Err(input!(
                File,
                "cannot export to {}: the name must end in .xlsx or .onnx",
                path.display()
            )),
        }
    }
}

/// One response's exported network, and how true it is to the model.
#[derive(Clone, Debug, Serialize)]
pub struct Exported {
    /// The response.
    #[serde(flatten)]
    pub quantity: Quantity,
    /// Whether the network is a copy, trained on the model's predictions, and not the model itself.
    pub is_copy: bool,
    /// Between the network and the model, on fresh points of the measured space.
    pub largest_difference: f64,
    /// The model's held-out RMSE, if it was validated.
    pub held_out_error: Option<f64>,
    #[serde(rename = "limits")]
    bounds: Bounds,
    network: ScaledNetwork,
}

impl Exported {
    /// How true it is, in a sentence.
    pub fn statement(&self) -> String {
        let name = self.quantity.bare();
        let error = match self.held_out_error {
            Some(error) => format!("The model's own held-out error is {}.", self.amount(error)),
            None => "The model was not validated.".to_owned(),
        };
        if !self.is_copy {
            return format!("{name}: the model itself. {error}");
        }
        let widths = self.network.network.shape.hidden().join("-");
        format!(
            "{name}: a copy in a {widths} network, \
             which differs from the model by at most {} on {} fresh points. {error}",
            self.amount(self.largest_difference),
            copy::FRESH_POINTS
        )
    }

    /// An error or a difference, with its unit.
    fn amount(&self, size: f64) -> String {
        self.quantity.amount(significant(size, 2))
    }

    fn predict(&self, recipes: &Recipes) -> Vec<f64> {
        self.network
            .predict(recipes)
            .into_iter()
            .map(|value| self.bounds.hold(value))
            .collect()
    }

    /// The network's layers, from the first hidden one to the output.
    fn layers(&self) -> Vec<Layer<'_>> {
        let network = &self.network.network;
        let count = network.layers().count();
        let mut layers = Vec::new();
        for (inputs, parameters) in network.layers() {
            let units = parameters.chunks(1 + inputs).map(|unit| Unit {
                bias: unit[0],
                weights: &unit[1..],
            });
            layers.push(Layer {
                inputs,
                units: units.collect(),
                is_output: layers.len() + 1 == count,
            });
        }
        layers
    }
}

struct Layer<'a> {
    /// How many values each unit takes. The network of a constant response takes none.
    inputs: usize,
    units: Vec<Unit<'a>>,
    /// The output is linear; every other layer ends with tanh.
    is_output: bool,
}

struct Unit<'a> {
    bias: f64,
    weights: &'a [f64],
}

/// The result of [`Model::export`].
#[derive(Clone, Debug, Serialize)]
pub struct Export {
    /// The file.
    #[serde(skip)]
    pub bytes: Vec<u8>,
    /// One for each response.
    pub responses: Vec<Exported>,
    /// What the file gives for some recipes, to check another program by.
    pub check: Predictions,
}

impl Model {
    /// The model as a file that needs no filmfit. It takes and gives raw units, and has no intervals.
    /// A model that no network copies closely enough is refused.
    pub fn export(&self, format: Format, progress: &dyn Progress) -> Result<Export> {
        let data = self.data();
        let count = self.findings().len();
        let meter = Meter::new(progress, "Copying into networks", count * training::PARTS);
        let responses: Vec<Exported> = (0..count)
            .into_par_iter()
            .map(|response| copy::network(self, response, &meter.part(training::PARTS)))
            .collect::<Result<_>>()?;
        let bytes = match format {
            Format::Workbook => workbook::write(data, &responses)
                .map_err(|error| input!(File, "the workbook cannot be written: {error}"))?,
            Format::Onnx => onnx::write(data, &responses),
        };
        let check = example_predictions(data, &responses);
        Ok(Export {
            bytes,
            responses,
            check,
        })
    }
}

/// What the networks give for as many random recipes as the workbook has room for.
fn example_predictions(data: &Dataset, responses: &[Exported]) -> Predictions {
    let count = workbook::RECIPES as usize;
    let recipes = RandomRecipes::new(data, &data.sample(0), Purpose::Examples).take(count);
    let predicted = |exported: &Exported| Predicted {
        labels: None,
        quantity: exported.quantity.clone(),
        value: exported.predict(&recipes),
        lower: vec![f64::NAN; count],
        upper: vec![f64::NAN; count],
        measured: None,
    };
    Predictions {
        failure: None,
        notes: Vec::new(),
        factors: data.factors.clone(),
        responses: responses.iter().map(predicted).collect(),
        recipes,
        extrapolation: vec![None; count],
        level: DEFAULT_LEVEL,
        left_out: Vec::new(),
    }
}
