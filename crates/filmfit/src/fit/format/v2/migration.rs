//! From format 1. What that format lacks is switched off, so the model predicts as it did.

use super::learned::{Family, Learned, Part, Process};
use super::{Body, Data, Findings, Grouping, Response, Standing, v1};
use crate::fit::correlation::Correlations;

/// Format 1 does not keep the name of the group column.
const GROUP: &str = "group";

impl From<v1::Body> for Body {
    fn from(old: v1::Body) -> Self {
        let by_group = (!old.data.groups.is_empty()).then(|| GROUP.to_owned());
        let findings = |basic| Findings {
            basic,
            scatter: None,
            drift: None,
            by_group: by_group.clone(),
            by_order: None,
            likeliest: Vec::new(),
        };
        Self {
            product_version: old.product_version,
            settings: old.settings,
            correlations: Correlations::none(
                old.data.responses.len().min(crate::limits::RESPONSES),
            )
            .rows,
            data: data(old.data),
            findings: old.findings.into_iter().map(findings).collect(),
            learned: old.learned.into_iter().map(learned).collect(),
            failure: None,
        }
    }
}

fn data(old: v1::data::Data) -> Data {
    let grouping = (!old.groups.is_empty()).then(|| Grouping {
        name: GROUP.to_owned(),
        standing: Standing::Stated,
        codes: old.groups,
    });
    Data {
        source: old.source,
        factors: old.factors,
        controls: old.controls,
        rows: old.rows,
        recipes: old.recipes,
        responses: old.responses.into_iter().map(response).collect(),
        groupings: grouping.into_iter().collect(),
        order: None,
        failed: old.failed,
        left_out: old.left_out,
        notes: old.notes,
    }
}

fn response(old: v1::data::Response) -> Response {
    Response {
        name: old.name,
        unit: old.unit,
        levels: None,
        values: old.values,
        errors: old.errors,
        below: Vec::new(),
        above: Vec::new(),
        bounds: old.bounds.lower.or(old.bounds.upper).map(|_| old.bounds),
        whole: None,
    }
}

fn learned(old: v1::learned::Learned) -> Learned {
    use v1::learned::Learned as Old;
    match old {
        Old::Process(old) => Learned::Process(Box::new(process(old))),
        Old::Ensemble(ensemble) => Learned::Ensemble(ensemble),
        Old::Network(network) => Learned::Network(network),
        Old::Svr(svr) => Learned::Svr(svr),
        Old::Constant { value, error } => Learned::Constant { value, error },
    }
}

fn process(old: v1::learned::Process) -> Process {
    let family = |old| match old {
        v1::learned::Family::Network => Family::Network,
        v1::learned::Family::Smooth => Family::Smooth,
    };
    Process {
        main: Part {
            axes: old.axes,
            draws: old
                .draws
                .into_iter()
                .map(|draw| draw.with_family(family))
                .collect(),
            unseen: Vec::new(),
        },
        output: old.output,
        ceiling: None,
        bounds: v1::data::Bounds {
            lower: None,
            upper: None,
        },
        uses_errors: false,
        grouping: None,
        drifts: false,
        upper: None,
        suspects: Vec::new(),
    }
}
