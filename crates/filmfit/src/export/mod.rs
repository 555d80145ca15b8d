//! Models as a workbook with live formulas, or as ONNX. Both hold one tanh network for each response.

mod copy;
mod onnx;
mod workbook;

use crate::dataset::{Bounds, Quantity, Recipes};
use crate::error::input;
use crate::fit::{Model, Predicted, Predictions};
use crate::model::ScaledNetwork;
use crate::numbers::significant;
use crate::progress::Meter;
use crate::{DEFAULT_LEVEL, Progress, Result};
use itertools::Itertools;
use rayon::prelude::*;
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
        match path
            .extension()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase()
            .as_str()
        {
            "xlsx" => Ok(Self::Workbook),
            "onnx" => Ok(Self::Onnx),
            _ => Err(input!(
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
    limits: Bounds,
    network: ScaledNetwork,
}

impl Exported {
    /// How true it is, in a sentence.
    pub fn statement(&self) -> String {
        let (name, amount) = (self.quantity.bare(), |size: f64| {
            self.quantity.amount(significant(size, 2))
        });
        let error = self
            .held_out_error
            .map_or("The model was not validated.".to_owned(), |error| {
                format!("The model's own held-out error is {}.", amount(error))
            });
        if !self.is_copy {
            return format!("{name}: the model itself. {error}");
        }
        let widths = self.network.network.shape.hidden().join("-");
        format!(
            "{name}: a copy in a {widths} network, which differs from the model by at most {} on {} fresh points. {error}",
            amount(self.largest_difference),
            copy::FRESH_POINTS
        )
    }

    fn predict(&self, recipes: &Recipes) -> Vec<f64> {
        self.network
            .predict(recipes)
            .into_iter()
            .map(|value| self.limits.hold(value))
            .collect()
    }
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
        let (data, count) = (self.data(), self.findings().len());
        let meter = Meter::new(progress, "Copying into networks", count * copy::PARTS);
        let responses: Vec<Exported> = (0..count)
            .into_par_iter()
            .map(|response| copy::network(self, response, &meter.part(copy::PARTS)))
            .collect::<Result<_>>()?;
        let bytes = match format {
            Format::Workbook => workbook::write(data, &responses)
                .map_err(|error| input!("the workbook cannot be written: {error}"))?,
            Format::Onnx => onnx::write(data, &responses),
        };
        let recipes = copy::Points::new(data, &data.sample(0), 0).take(workbook::ROWS as usize);
        let none = vec![f64::NAN; recipes.len()];
        let predicted = |exported: &Exported| Predicted {
            quantity: exported.quantity.clone(),
            value: exported.predict(&recipes),
            lower: none.clone(),
            upper: none.clone(),
            measured: None,
        };
        let (values, extrapolation) = (
            responses.iter().map(predicted).collect(),
            vec![None; recipes.len()],
        );
        Ok(Export {
            bytes,
            responses,
            check: Predictions {
                factors: data.factors.clone(),
                recipes,
                responses: values,
                extrapolation,
                level: DEFAULT_LEVEL,
                left_out: Vec::new(),
            },
        })
    }
}
