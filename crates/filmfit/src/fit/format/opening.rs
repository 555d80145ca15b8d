//! From a checked file of the newest format to the working types.

use super::thaw;
use super::v1::data::{Bounds, Control, Factor, LeftOut, Source};
use super::v1::findings::{Comparison, Effect, HeldOut, Scores, Validation, Verdict};
use super::v1::{Kind, Settings};
use super::v2::{Body, Data, Drift, Findings, Grouping, Order, Response, Scatter, Standing};
use crate::dataset::{Observation, Side};
use crate::fit::correlation::Correlations;
use crate::message::{Message, Topic};
use crate::{dataset, explain, fit, spec, table, validate};
use std::collections::HashMap;

impl From<Body> for fit::Model {
    fn from(body: Body) -> Self {
        Self {
            data: dataset_of(body.data, &body.product_version),
            product_version: body.product_version,
            settings: body.settings.into(),
            findings: thaw(body.findings),
            learned: thaw(body.learned),
            failure: body.failure.map(Into::into),
            correlations: Correlations {
                rows: body.correlations,
            },
            prepared: Default::default(),
        }
    }
}

/// Adds to a checked model's findings what its runs and its processes already say.
pub(super) fn complete_findings(model: &mut fit::Model) {
    for (at, findings) in model.findings.iter_mut().enumerate() {
        let sample = model.data.sample(at);
        let learned = &model.learned[at];
        findings.discoveries.suspects = learned.suspect_runs(&model.data, &sample);
        findings.discoveries.regimes = learned.process().and_then(|it| it.regimes(&sample));
        let rows = sample.runs.iter().map(|&run| model.data.rows[run]);
        let sides: HashMap<u32, Side> = rows.zip(sample.sides).collect();
        for run in findings
            .validation
            .iter_mut()
            .flat_map(|all| &mut all.held_out)
        {
            run.side = sides.get(&run.row).copied().unwrap_or(Side::Exact);
            run.is_suspect = findings
                .discoveries
                .suspects
                .iter()
                .any(|it| it.row == run.row);
        }
    }
}

fn dataset_of(data: Data, product_version: &str) -> dataset::Dataset {
    let width = data.recipes.width;
    let settings = with_nan(&data.recipes.values);
    let mut opened = dataset::Dataset {
        source: data.source.into(),
        factors: thaw(data.factors),
        controls: thaw(data.controls),
        rows: data.rows,
        recipes: dataset::Recipes::new(width, settings.chunks(width)),
        responses: thaw(data.responses),
        circumstances: dataset::Circumstances {
            groupings: thaw(data.groupings),
            order: data.order.map(Into::into),
        },
        failed: Vec::new(),
        left_out: data.left_out.map(thaw),
        notes: data.notes.into_iter().map(note).collect(),
        // filmfit 0.1 read a workbook's 20 % as 0.2, and its models expect that of new tables.
        has_shares_for_percentages: product_version.starts_with("0.1."),
    };
    opened.mark_failed(data.failed);
    opened
}

impl From<Settings> for spec::FitSettings {
    fn from(settings: Settings) -> Self {
        Self {
            model: settings.model.into(),
            validate: settings.validate,
            compare_all: settings.compare_all,
            seed: settings.seed,
        }
    }
}

impl From<Kind> for spec::Kind {
    fn from(kind: Kind) -> Self {
        match kind {
            Kind::Gp => Self::Gp,
            Kind::Network => Self::Network,
            Kind::Paper => Self::Paper,
            Kind::Svr => Self::Svr,
            Kind::Linear => Self::Linear,
            Kind::Mean => Self::Mean,
        }
    }
}

impl From<Source> for table::Source {
    fn from(source: Source) -> Self {
        Self {
            name: source.name,
            sheet: source.sheet,
            sha256: source.sha256,
            synthetic: source.synthetic,
        }
    }
}

impl From<Factor> for dataset::Factor {
    fn from(factor: Factor) -> Self {
        Self {
            quantity: dataset::Quantity {
                name: factor.name,
                unit: factor.unit,
            },
            levels: factor.levels,
        }
    }
}

impl From<Control> for dataset::Control {
    fn from(control: Control) -> Self {
        Self {
            category: control.category,
            level: control.level,
            factor: control.factor,
        }
    }
}

impl From<Response> for dataset::Response {
    fn from(response: Response) -> Self {
        let quantity = dataset::Quantity {
            name: response.name,
            unit: response.unit,
        };
        let values = with_nan(&response.values);
        let errors = with_nan(&response.errors);
        let mut opened = Self::new(quantity, &values, &errors);
        if response.levels.is_some() || response.below.len() + response.above.len() > 0 {
            let observation = |(run, plain): (usize, Observation)| match plain.value() {
                Some(place) if response.levels.is_some() => Observation::Label(place as usize),
                Some(limit) if response.below.contains(&run) => Observation::Below(limit),
                Some(limit) if response.above.contains(&run) => Observation::Above(limit),
                _ => plain,
            };
            let observations: Vec<_> = opened.observations().enumerate().map(observation).collect();
            opened = Self::from_observations(opened.quantity, response.levels, observations);
            opened.list_unused_errors(&errors);
        }
        opened.bounds = response.bounds.map(Into::into);
        opened.whole = response.whole;
        opened
    }
}

impl From<Grouping> for dataset::Grouping {
    fn from(grouping: Grouping) -> Self {
        Self {
            name: grouping.name,
            standing: match grouping.standing {
                Standing::Stated => dataset::Standing::Stated,
                Standing::Nested => dataset::Standing::Nested,
                Standing::Crossed => dataset::Standing::Crossed,
            },
            codes: with_nan(&grouping.codes),
        }
    }
}

impl From<Order> for dataset::Order {
    fn from(order: Order) -> Self {
        Self {
            name: order.name,
            is_stated: order.stated,
            times: order.times,
        }
    }
}

impl From<Bounds> for dataset::Bounds {
    fn from(bounds: Bounds) -> Self {
        Self {
            lower: bounds.lower,
            upper: bounds.upper,
        }
    }
}

impl From<LeftOut> for table::LeftOut {
    fn from(left_out: LeftOut) -> Self {
        Self {
            reason: left_out.reason,
            rows: left_out.rows,
        }
    }
}

impl From<Findings> for fit::Findings {
    fn from(all: Findings) -> Self {
        let findings = all.basic;
        let mut validation = findings.validation.map(validate::Validation::from);
        if let Some(validation) = &mut validation {
            validation.by_group = all.by_group;
            validation.by_order = all.by_order;
            for (run, label) in validation.held_out.iter_mut().zip(all.likeliest) {
                run.label = Some(label);
            }
        }
        let scatter = |Scatter {
                           name,
                           groups,
                           between,
                           within,
                       }| fit::Scatter {
            name,
            groups,
            between,
            within,
        };
        let drift = |Drift {
                         name,
                         first,
                         last,
                         swing,
                     }| fit::Drift {
            name,
            first,
            last,
            swing,
        };
        Self {
            quantity: dataset::Quantity {
                name: findings.name,
                unit: findings.unit,
            },
            rows: findings.rows,
            recipes: findings.recipes,
            repeatability: findings.repeatability,
            bounds: findings.limits.into(),
            discoveries: fit::Discoveries {
                scatter: all.scatter.map(scatter),
                drift: all.drift.map(drift),
                ..Default::default()
            },
            validation,
            effects: thaw(findings.effects),
        }
    }
}

impl From<Validation> for validate::Validation {
    fn from(validation: Validation) -> Self {
        Self {
            verdict: validation.verdict.into(),
            models: thaw(validation.models),
            better: validation.better.map(Into::into),
            folds: validation.folds,
            held_out_recipes: validation.held_out_recipes,
            by_group: None,
            by_order: None,
            held_out: thaw(validation.held_out),
            not_validated: validation.not_validated,
        }
    }
}

impl From<Verdict> for validate::Verdict {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Usable => Self::Usable,
            Verdict::TrendOnly => Self::TrendOnly,
            Verdict::NoEvidence => Self::NoEvidence,
            Verdict::TooFew => Self::TooFew,
        }
    }
}

impl From<Comparison> for validate::Comparison {
    fn from(comparison: Comparison) -> Self {
        Self {
            model: comparison.model.into(),
            held_out: comparison.held_out.into(),
            coverage: comparison.coverage,
            training: comparison.training.into(),
        }
    }
}

impl From<Scores> for validate::Scores {
    fn from(scores: Scores) -> Self {
        Self {
            r2: scores.r2,
            rmse: scores.rmse,
            mae: scores.mae,
            aa: scores.aa,
        }
    }
}

impl From<HeldOut> for validate::HeldOut {
    fn from(run: HeldOut) -> Self {
        Self {
            row: run.row,
            measured: run.measured,
            value: run.value,
            lower: run.lower,
            upper: run.upper,
            surprising: run.surprising,
            side: Side::Exact,
            is_suspect: false,
            label: None,
        }
    }
}

impl From<Effect> for explain::Effect {
    fn from(effect: Effect) -> Self {
        Self {
            factor: effect.factor,
            from: effect.from,
            to: effect.to,
            change: effect.change,
            uncertainty: effect.uncertainty,
            swing: effect.swing,
        }
    }
}

/// The file keeps only the sentence of a note.
fn note(sentence: String) -> Message {
    Message::new(Topic::Unknown, sentence)
}

fn with_nan(values: &[Option<f64>]) -> Vec<f64> {
    values
        .iter()
        .map(|value| value.unwrap_or(f64::NAN))
        .collect()
}
