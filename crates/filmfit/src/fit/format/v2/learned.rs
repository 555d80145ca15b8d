//! The `learned` part of format 2, as docs/model-file.md describes it.
//!
//! These types are frozen. When a working type changes, only its two conversions here change with it.

use crate::fit::format::v1::data::Bounds;
use crate::fit::format::v1::learned::{Axis, Draw, Ensemble, HeldOutError, Network, Scale, Svr};
use crate::fit::format::{freeze, thaw};
use crate::model::{self, gp};
use filmfit_lanes::process;
use serde::{Deserialize, Serialize};

/// What the model of one response learned.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(in crate::fit::format) enum Learned {
    Process(Box<Process>),
    Outcome(Vec<Process>),
    Shares(Vec<f64>),
    Ensemble(Ensemble),
    Network(Network),
    Svr(Svr),
    Constant { value: f64, error: HeldOutError },
}

#[derive(Serialize, Deserialize)]
pub(in crate::fit::format) struct Process {
    #[serde(flatten)]
    pub(super) main: Part,
    pub(super) output: Scale,
    pub(super) ceiling: Option<Ceiling>,
    pub(super) bounds: Bounds,
    pub(super) uses_errors: bool,
    pub(super) grouping: Option<usize>,
    pub(super) drifts: bool,
    pub(super) upper: Option<UpperRegime>,
    pub(super) suspects: Vec<Suspect>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Part {
    pub axes: Vec<Axis>,
    pub draws: Vec<Draw<Family>>,
    /// By their places among the runs that measured the response.
    pub unseen: Vec<usize>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Family {
    Network,
    Smooth,
    Rough,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Ceiling {
    floor: f64,
    top: f64,
}

#[derive(Serialize, Deserialize)]
pub(super) struct UpperRegime {
    part: Part,
    gate: Part,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Suspect {
    run: usize,
    expected: f64,
    doubt: Doubt,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Doubt {
    DecimalPoint,
    Outlier,
    Record,
    Setting,
}

impl From<&model::Learned> for Learned {
    fn from(learned: &model::Learned) -> Self {
        match learned {
            model::Learned::Process(process) => Self::Process(Box::new(process.as_ref().into())),
            model::Learned::Outcome(model::Outcome::Processes(each)) => Self::Outcome(freeze(each)),
            model::Learned::Outcome(model::Outcome::Shares(shares)) => Self::Shares(shares.clone()),
            model::Learned::Ensemble(ensemble) => Self::Ensemble(ensemble.into()),
            model::Learned::Network(network) => Self::Network(network.into()),
            model::Learned::Svr(svr) => Self::Svr(svr.into()),
            model::Learned::Constant { value, error } => Self::Constant {
                value: *value,
                error: error.into(),
            },
        }
    }
}

impl From<Learned> for model::Learned {
    fn from(learned: Learned) -> Self {
        match learned {
            Learned::Process(process) => Self::Process(Box::new((*process).into())),
            Learned::Outcome(each) => Self::Outcome(model::Outcome::Processes(thaw(each))),
            Learned::Shares(shares) => Self::Outcome(model::Outcome::Shares(shares)),
            Learned::Ensemble(ensemble) => Self::Ensemble(ensemble.into()),
            Learned::Network(network) => Self::Network(network.into()),
            Learned::Svr(svr) => Self::Svr(svr.into()),
            Learned::Constant { value, error } => Self::Constant {
                value,
                error: error.into(),
            },
        }
    }
}

impl From<&gp::Process> for Process {
    fn from(process: &gp::Process) -> Self {
        // Every field is named, so that a new one cannot be left out of the file unnoticed.
        let gp::Process {
            reading,
            main,
            upper,
            suspects,
        } = process;
        let gp::Reading {
            output,
            bounds,
            uses_errors,
            terms,
        } = *reading;
        let gp::Terms { grouping, drifts } = terms;
        Self {
            main: main.into(),
            output: Scale::from(&output.scale),
            ceiling: output
                .ceiling
                .map(|model::Ceiling { floor, top }| Ceiling { floor, top }),
            bounds: bounds.into(),
            uses_errors,
            grouping,
            drifts,
            upper: upper
                .as_ref()
                .map(|gp::UpperRegime { part, gate }| UpperRegime {
                    part: part.into(),
                    gate: gate.into(),
                }),
            suspects: freeze(suspects),
        }
    }
}

impl From<Process> for gp::Process {
    fn from(process: Process) -> Self {
        let ceiling = process
            .ceiling
            .map(|Ceiling { floor, top }| model::Ceiling { floor, top });
        Self {
            reading: gp::Reading {
                output: model::Output {
                    ceiling,
                    scale: process.output.into(),
                },
                bounds: process.bounds.into(),
                uses_errors: process.uses_errors,
                terms: gp::Terms {
                    grouping: process.grouping,
                    drifts: process.drifts,
                },
            },
            main: process.main.into(),
            upper: process
                .upper
                .map(|UpperRegime { part, gate }| gp::UpperRegime {
                    part: part.into(),
                    gate: gate.into(),
                }),
            suspects: thaw(process.suspects),
        }
    }
}

impl From<&gp::Part> for Part {
    fn from(
        gp::Part {
            axes,
            draws,
            unseen,
        }: &gp::Part,
    ) -> Self {
        let family = |family| match family {
            process::Family::Network => Family::Network,
            process::Family::Smooth => Family::Smooth,
            process::Family::Rough => Family::Rough,
        };
        Self {
            axes: freeze(axes),
            draws: draws
                .iter()
                .map(|draw| Draw::from(draw).with_family(family))
                .collect(),
            unseen: unseen.clone(),
        }
    }
}

impl From<Part> for gp::Part {
    fn from(part: Part) -> Self {
        let family = |family| match family {
            Family::Network => process::Family::Network,
            Family::Smooth => process::Family::Smooth,
            Family::Rough => process::Family::Rough,
        };
        Self {
            axes: thaw(part.axes),
            draws: part
                .draws
                .into_iter()
                .map(|draw| draw.with_family(family).into())
                .collect(),
            unseen: part.unseen,
        }
    }
}

impl From<&gp::Suspect> for Suspect {
    fn from(
        &gp::Suspect {
            run,
            expected,
            doubt,
        }: &gp::Suspect,
    ) -> Self {
        let doubt = match doubt {
            gp::Doubt::DecimalPoint => Doubt::DecimalPoint,
            gp::Doubt::Outlier => Doubt::Outlier,
            gp::Doubt::Record => Doubt::Record,
            gp::Doubt::Setting => Doubt::Setting,
        };
        Self {
            run,
            expected,
            doubt,
        }
    }
}

impl From<Suspect> for gp::Suspect {
    fn from(
        Suspect {
            run,
            expected,
            doubt,
        }: Suspect,
    ) -> Self {
        let doubt = match doubt {
            Doubt::DecimalPoint => gp::Doubt::DecimalPoint,
            Doubt::Outlier => gp::Doubt::Outlier,
            Doubt::Record => gp::Doubt::Record,
            Doubt::Setting => gp::Doubt::Setting,
        };
        Self {
            run,
            expected,
            doubt,
        }
    }
}
