//! From the working types to a file of the newest format.

use super::freeze;
use super::v1::data::{Bounds, Control, Factor, LeftOut, Recipes, Source};
use super::v1::findings::{Comparison, Effect, HeldOut, Scores, Validation, Verdict};
use super::v1::{self, Kind, Settings};
use super::v2::{Body, Data, Drift, Findings, Grouping, Order, Response, Scatter, Standing};
use crate::dataset::Side;
use crate::{dataset, explain, fit, spec, table, validate};
use itertools::Itertools;

impl From<&fit::Model> for Body {
    fn from(model: &fit::Model) -> Self {
        Self {
            product_version: model.product_version.clone(),
            settings: Settings::from(&model.settings),
            data: Data::from(&model.data),
            findings: freeze(&model.findings),
            learned: freeze(&model.learned),
            failure: model.failure.as_ref().map(Into::into),
            correlations: model.correlations.rows.clone(),
        }
    }
}

impl From<&dataset::Dataset> for Data {
    fn from(data: &dataset::Dataset) -> Self {
        Self {
            source: Source::from(&data.source),
            factors: freeze(&data.factors),
            controls: freeze(&data.controls),
            rows: data.rows.clone(),
            recipes: Recipes {
                width: data.factors.len(),
                values: without_nan(data.recipes.iter().flatten()),
            },
            responses: freeze(&data.responses),
            groupings: freeze(&data.circumstances.groupings),
            order: data.circumstances.order.as_ref().map(Into::into),
            failed: data.failed.clone(),
            left_out: data.left_out.as_deref().map(freeze),
            notes: data.notes.iter().map(ToString::to_string).collect(),
        }
    }
}

impl From<&spec::FitSettings> for Settings {
    fn from(settings: &spec::FitSettings) -> Self {
        Self {
            model: settings.model.into(),
            validate: settings.validate,
            compare_all: settings.compare_all,
            seed: settings.seed,
        }
    }
}

impl From<spec::Kind> for Kind {
    fn from(kind: spec::Kind) -> Self {
        match kind {
            spec::Kind::Gp => Self::Gp,
            spec::Kind::Network => Self::Network,
            spec::Kind::Paper => Self::Paper,
            spec::Kind::Svr => Self::Svr,
            spec::Kind::Linear => Self::Linear,
            spec::Kind::Mean => Self::Mean,
        }
    }
}

impl From<&table::Source> for Source {
    fn from(source: &table::Source) -> Self {
        Self {
            name: source.name.clone(),
            sheet: source.sheet.clone(),
            sha256: source.sha256.clone(),
            synthetic: source.synthetic,
        }
    }
}

impl From<&dataset::Factor> for Factor {
    fn from(factor: &dataset::Factor) -> Self {
        Self {
            name: factor.quantity.name.clone(),
            unit: factor.quantity.unit.clone(),
            levels: factor.levels.clone(),
        }
    }
}

impl From<&dataset::Control> for Control {
    fn from(control: &dataset::Control) -> Self {
        Self {
            category: control.category,
            level: control.level,
            factor: control.factor,
        }
    }
}

impl From<&dataset::Response> for Response {
    fn from(response: &dataset::Response) -> Self {
        let runs_on = |side: Side| {
            response
                .observations()
                .positions(|run| run.side() == side)
                .collect()
        };
        Self {
            name: response.quantity.name.clone(),
            unit: response.quantity.unit.clone(),
            levels: response.levels.clone(),
            values: without_nan(&response.values()),
            errors: without_nan(&response.errors()),
            below: runs_on(Side::Below),
            above: runs_on(Side::Above),
            bounds: response.bounds.map(Into::into),
            whole: response.whole,
        }
    }
}

impl From<&dataset::Grouping> for Grouping {
    fn from(grouping: &dataset::Grouping) -> Self {
        Self {
            name: grouping.name.clone(),
            standing: match grouping.standing {
                dataset::Standing::Stated => Standing::Stated,
                dataset::Standing::Nested => Standing::Nested,
                dataset::Standing::Crossed => Standing::Crossed,
            },
            codes: without_nan(&grouping.codes),
        }
    }
}

impl From<&dataset::Order> for Order {
    fn from(order: &dataset::Order) -> Self {
        Self {
            name: order.name.clone(),
            stated: order.is_stated,
            times: order.times.clone(),
        }
    }
}

impl From<dataset::Bounds> for Bounds {
    fn from(bounds: dataset::Bounds) -> Self {
        Self {
            lower: bounds.lower,
            upper: bounds.upper,
        }
    }
}

impl From<&table::LeftOut> for LeftOut {
    fn from(left_out: &table::LeftOut) -> Self {
        Self {
            reason: left_out.reason.clone(),
            rows: left_out.rows.clone(),
        }
    }
}

impl From<&fit::Findings> for Findings {
    fn from(findings: &fit::Findings) -> Self {
        let validation = findings.validation.as_ref();
        let held_out = validation.into_iter().flat_map(|all| &all.held_out);
        let scatter = |fit::Scatter {
                           name,
                           groups,
                           between,
                           within,
                       }| Scatter {
            name,
            groups,
            between,
            within,
        };
        let drift = |fit::Drift {
                         name,
                         first,
                         last,
                         swing,
                     }| Drift {
            name,
            first,
            last,
            swing,
        };
        Self {
            basic: findings.into(),
            scatter: findings.discoveries.scatter.clone().map(scatter),
            drift: findings.discoveries.drift.clone().map(drift),
            by_group: validation.and_then(|all| all.by_group.clone()),
            by_order: validation.and_then(|all| all.by_order.clone()),
            likeliest: held_out.filter_map(|run| run.label).collect(),
        }
    }
}

impl From<&fit::Findings> for v1::findings::Findings {
    fn from(findings: &fit::Findings) -> Self {
        Self {
            name: findings.quantity.name.clone(),
            unit: findings.quantity.unit.clone(),
            rows: findings.rows,
            recipes: findings.recipes,
            repeatability: findings.repeatability,
            limits: findings.bounds.into(),
            validation: findings.validation.as_ref().map(Into::into),
            effects: freeze(&findings.effects),
        }
    }
}

impl From<&validate::Validation> for Validation {
    fn from(validation: &validate::Validation) -> Self {
        Self {
            verdict: validation.verdict.into(),
            models: freeze(&validation.models),
            better: validation.better.map(Into::into),
            folds: validation.folds,
            held_out_recipes: validation.held_out_recipes,
            held_out: freeze(&validation.held_out),
            not_validated: validation.not_validated.clone(),
        }
    }
}

impl From<validate::Verdict> for Verdict {
    fn from(verdict: validate::Verdict) -> Self {
        match verdict {
            validate::Verdict::Usable => Self::Usable,
            validate::Verdict::TrendOnly => Self::TrendOnly,
            validate::Verdict::NoEvidence => Self::NoEvidence,
            validate::Verdict::TooFew => Self::TooFew,
        }
    }
}

impl From<&validate::Comparison> for Comparison {
    fn from(comparison: &validate::Comparison) -> Self {
        Self {
            model: comparison.model.into(),
            held_out: comparison.held_out.into(),
            coverage: comparison.coverage,
            training: comparison.training.into(),
        }
    }
}

impl From<validate::Scores> for Scores {
    fn from(scores: validate::Scores) -> Self {
        Self {
            r2: scores.r2,
            rmse: scores.rmse,
            mae: scores.mae,
            aa: scores.aa,
        }
    }
}

impl From<&validate::HeldOut> for HeldOut {
    fn from(run: &validate::HeldOut) -> Self {
        Self {
            row: run.row,
            measured: run.measured,
            value: run.value,
            lower: run.lower,
            upper: run.upper,
            surprising: run.surprising,
        }
    }
}

impl From<&explain::Effect> for Effect {
    fn from(effect: &explain::Effect) -> Self {
        Self {
            factor: effect.factor.clone(),
            from: effect.from.clone(),
            to: effect.to.clone(),
            change: effect.change,
            uncertainty: effect.uncertainty,
            swing: effect.swing,
        }
    }
}

fn without_nan<'a>(values: impl IntoIterator<Item = &'a f64>) -> Vec<Option<f64>> {
    let number = |&value: &f64| (!value.is_nan()).then_some(value);
    values.into_iter().map(number).collect()
}
