//! Fitted models: one for each response, with their validation, their file and their predictions.

mod cautions;
mod copula;
mod correlation;
mod cross_validation;
mod format;
mod joint;
mod prediction;
mod predictor;
mod reach;
mod training;

pub use crate::model::discoveries::{Discoveries, Doubt, Drift, Regimes, Scatter, SuspectRun};
pub(crate) use cautions::beyond_limit;
pub use joint::{Chances, JointForecast, Limits};
pub use prediction::{Check, LabelChances, Predicted, Predictions};
pub use training::fit;

use crate::dataset::{Bounds, Dataset, Quantity};
use crate::explain::Effect;
use crate::model::Learned;
use crate::spec::FitSettings;
use crate::validate::{Validation, Verdict};
use filmfit_lanes::process::Family;
use serde::Serialize;

/// What fitting found of one response.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Findings {
    /// The response.
    #[serde(flatten)]
    pub quantity: Quantity,
    /// The runs in which it was measured.
    pub rows: usize,
    /// Their distinct recipes.
    pub recipes: usize,
    /// The standard deviation of replicates, where there are any.
    pub repeatability: Option<f64>,
    /// What its predictions are held within.
    #[serde(rename = "limits")]
    pub bounds: Bounds,
    /// Slips, groups, drift and regimes.
    #[serde(flatten)]
    pub discoveries: Discoveries,
    /// `None` if validation was turned off.
    pub validation: Option<Validation>,
    /// Each factor's effect, largest first; none without validation.
    pub effects: Vec<Effect>,
}

impl Findings {
    /// Whether held-out runs were predicted better than by their mean; `None` without validation.
    pub fn shows_evidence(&self) -> Option<bool> {
        let verdict = self.validation.as_ref()?.verdict;
        Some(matches!(verdict, Verdict::Usable | Verdict::TrendOnly))
    }

    /// As JSON, with the fields of the validation after the others.
    fn summary(&self) -> serde_json::Value {
        let mut summary = serde_json::json!(self);
        let fields = summary.as_object_mut().expect("findings are an object");
        let Discoveries {
            suspects,
            scatter,
            drift,
            ..
        } = &self.discoveries;
        let rows: Vec<u32> = suspects.iter().map(|suspect| suspect.row).collect();
        let by_group = self.validation.as_ref().and_then(|it| it.by_group.as_ref());
        let group = scatter.as_ref().map(|scatter| &scatter.name).or(by_group);
        fields.insert("suspect_rows".to_owned(), serde_json::json!(rows));
        fields.insert("group".to_owned(), serde_json::json!(group));
        fields.insert(
            "order".to_owned(),
            serde_json::json!(drift.as_ref().map(|drift| &drift.name)),
        );
        match fields.shift_remove("validation") {
            Some(serde_json::Value::Object(validation)) => fields.extend(validation),
            _ => {
                fields.insert("verdict".to_owned(), serde_json::Value::Null);
                fields.insert("models".to_owned(), serde_json::json!([]));
            }
        }
        summary
    }
}

/// A fitted model of each response, with the runs it learned from.
#[derive(Clone, Debug)]
pub struct Model {
    product_version: String,
    settings: FitSettings,
    data: Dataset,
    findings: Vec<Findings>,
    learned: Vec<Learned>,
    /// Of the dataset's failure sample; `None` if no run has failed.
    failure: Option<Learned>,
    correlations: correlation::Correlations,
    prepared: predictor::Prepared,
}

impl Model {
    /// The runs it learned from.
    pub fn data(&self) -> &Dataset {
        &self.data
    }

    /// The settings it was fitted with.
    pub fn settings(&self) -> &FitSettings {
        &self.settings
    }

    /// What fitting found of each response.
    pub fn findings(&self) -> &[Findings] {
        &self.findings
    }

    pub(crate) fn learned(&self, response: usize) -> &Learned {
        &self.learned[response]
    }

    /// Whether it has learned where runs fail.
    pub fn knows_failures(&self) -> bool {
        self.failure.is_some()
    }

    /// Whether the errors of some responses go together, so that their joint chance is no product.
    pub fn has_correlated_errors(&self) -> bool {
        self.correlations != correlation::Correlations::none(self.findings.len())
    }

    /// Whether some Gaussian process may have exponential terms. Those of a file of format 1 have none.
    pub fn has_rough_terms(&self) -> bool {
        let is_rough = |learned: &Learned| match learned {
            Learned::Process(process) => {
                let mut draws = process.main.draws.iter();
                draws.any(|draw| draw.family == Family::Rough)
            }
            other => matches!(other, Learned::Outcome(_)),
        };
        self.learned.iter().chain(&self.failure).any(is_rough)
    }

    /// The version of filmfit that fitted it.
    pub fn product_version(&self) -> &str {
        &self.product_version
    }

    /// The findings as every front end gives them in JSON: a response's validation stands beside its name.
    pub fn summary(&self) -> serde_json::Value {
        let responses: Vec<_> = self.findings.iter().map(Findings::summary).collect();
        serde_json::json!({
            "model": self.settings.model,
            "responses": responses,
            "factors": self.data.factors,
            "left_out": self.data.left_out,
            "notes": ([&self.data.notes[..], &self.cautions()].concat()),
        })
    }
}
