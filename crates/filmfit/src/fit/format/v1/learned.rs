//! The `learned` part of format 1, as docs/model-file.md describes it.
//!
//! These types are frozen: their names and the order of their fields are the file's. When a working
//! type changes, only its two conversions here change with it.

use crate::dataset;
use crate::fit::format::{freeze, thaw};
use crate::model::{self, gp};
use filmfit_lanes::network::{self, MAX_DEPTH};
use filmfit_lanes::process;
use serde::{Deserialize, Serialize};

/// What the model of one response learned.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(in crate::fit::format) enum Learned {
    Process(Process),
    Ensemble(Ensemble),
    Network(Network),
    Svr(Svr),
    Constant { value: f64, error: HeldOutError },
}

#[derive(Serialize, Deserialize)]
pub(in crate::fit::format) struct Process {
    pub axes: Vec<Axis>,
    pub output: Scale,
    pub draws: Vec<Draw<Family>>,
}

#[derive(Serialize, Deserialize)]
pub(in crate::fit::format) struct Axis {
    factor: usize,
    /// `None` for a category.
    scale: Option<Scale>,
}

/// Each version of the format has its own list of families.
#[derive(Serialize, Deserialize)]
pub(in crate::fit::format) struct Draw<Family> {
    family: Family,
    amplitude: f64,
    /// The variance of the noise, and the share of it that replicates have in common.
    noise: f64,
    shared: f64,
    transform: Transform,
    factors: Vec<FactorTerms>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(in crate::fit::format) enum Family {
    Network,
    Smooth,
}

#[derive(Serialize, Deserialize)]
struct Transform {
    power: f64,
    shift: f64,
}

#[derive(Serialize, Deserialize)]
struct FactorTerms {
    bend: f64,
    trend: f64,
    relevance: f64,
    curvature: f64,
    /// The variance of the additive term, and the inverse of its length.
    own: f64,
    own_rate: f64,
}

#[derive(Serialize, Deserialize)]
pub(in crate::fit::format) struct Ensemble {
    inputs: Vec<Input>,
    output: Scale,
    members: Vec<Member>,
}

#[derive(Serialize, Deserialize)]
struct Member {
    shape: Shape,
    weights: Vec<f64>,
    penalty: f64,
    noise: f64,
}

#[derive(Serialize, Deserialize)]
pub(in crate::fit::format) struct Network {
    inputs: Vec<Input>,
    output: Scale,
    shape: Shape,
    weights: Vec<f64>,
}

/// The number of inputs, then the width of each hidden layer.
#[derive(Serialize, Deserialize)]
#[serde(try_from = "Vec<u16>")]
struct Shape(Vec<u16>);

#[derive(Serialize, Deserialize)]
pub(in crate::fit::format) struct Svr {
    inputs: Vec<Input>,
    output: Scale,
    gamma: f64,
    bias: f64,
    coefficients: Vec<f64>,
    vectors: Vec<f64>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Input {
    Scaled {
        factor: usize,
        scale: Scale,
        absent: f64,
    },
    Level {
        factor: usize,
        level: usize,
    },
}

#[derive(Serialize, Deserialize)]
pub(in crate::fit::format) struct Scale {
    centre: f64,
    half: f64,
}

#[derive(Serialize, Deserialize)]
pub(in crate::fit::format) struct HeldOutError {
    rmse: f64,
    recipes: usize,
}

fn scaling(inputs: Vec<Input>, output: Scale) -> model::Scaling {
    model::Scaling {
        inputs: dataset::Encoding {
            inputs: thaw(inputs),
        },
        output: output.into(),
    }
}

impl<Family> Draw<Family> {
    pub fn with_family<Other>(self, convert: impl Fn(Family) -> Other) -> Draw<Other> {
        Draw {
            family: convert(self.family),
            amplitude: self.amplitude,
            noise: self.noise,
            shared: self.shared,
            transform: self.transform,
            factors: self.factors,
        }
    }
}

impl From<&gp::Axis> for Axis {
    fn from(axis: &gp::Axis) -> Self {
        Self {
            factor: axis.factor,
            scale: axis.scale.as_ref().map(Scale::from),
        }
    }
}

impl From<Axis> for gp::Axis {
    fn from(axis: Axis) -> Self {
        Self {
            factor: axis.factor,
            scale: axis.scale.map(dataset::Scale::from),
        }
    }
}

impl From<&process::Draw> for Draw<process::Family> {
    fn from(draw: &process::Draw) -> Self {
        // Every field is named, so that a new one cannot be left out of the file unnoticed.
        let process::Draw {
            family,
            amplitude,
            noise,
            transform,
            factors,
        } = draw;
        let process::Noise { variance, shared } = *noise;
        let process::BoxCox { power, shift } = *transform;
        Self {
            family: *family,
            amplitude: *amplitude,
            noise: variance,
            shared,
            transform: Transform { power, shift },
            factors: freeze(factors),
        }
    }
}

impl From<Draw<process::Family>> for process::Draw {
    fn from(draw: Draw<process::Family>) -> Self {
        Self {
            family: draw.family,
            amplitude: draw.amplitude,
            noise: process::Noise {
                variance: draw.noise,
                shared: draw.shared,
            },
            transform: process::BoxCox {
                power: draw.transform.power,
                shift: draw.transform.shift,
            },
            factors: thaw(draw.factors),
        }
    }
}

impl From<&process::FactorTerms> for FactorTerms {
    fn from(terms: &process::FactorTerms) -> Self {
        let process::FactorTerms {
            bend,
            trend,
            relevance,
            curvature,
            additive,
            additive_rate,
        } = *terms;
        Self {
            bend,
            trend,
            relevance,
            curvature,
            own: additive,
            own_rate: additive_rate,
        }
    }
}

impl From<FactorTerms> for process::FactorTerms {
    fn from(terms: FactorTerms) -> Self {
        Self {
            bend: terms.bend,
            trend: terms.trend,
            relevance: terms.relevance,
            curvature: terms.curvature,
            additive: terms.own,
            additive_rate: terms.own_rate,
        }
    }
}

impl From<&model::Ensemble> for Ensemble {
    fn from(ensemble: &model::Ensemble) -> Self {
        Self {
            inputs: freeze(&ensemble.scaling.inputs.inputs),
            output: Scale::from(&ensemble.scaling.output),
            members: freeze(&ensemble.members),
        }
    }
}

impl From<Ensemble> for model::Ensemble {
    fn from(ensemble: Ensemble) -> Self {
        Self {
            scaling: scaling(ensemble.inputs, ensemble.output),
            members: thaw(ensemble.members),
        }
    }
}

impl From<&model::Member> for Member {
    fn from(member: &model::Member) -> Self {
        Self {
            shape: Shape::from(&member.network.shape),
            weights: member.network.weights.clone(),
            penalty: member.penalty,
            noise: member.noise,
        }
    }
}

impl From<Member> for model::Member {
    fn from(member: Member) -> Self {
        Self {
            network: network::Network {
                shape: member.shape.into(),
                weights: member.weights,
            },
            penalty: member.penalty,
            noise: member.noise,
        }
    }
}

impl From<&model::ScaledNetwork> for Network {
    fn from(scaled: &model::ScaledNetwork) -> Self {
        Self {
            inputs: freeze(&scaled.scaling.inputs.inputs),
            output: Scale::from(&scaled.scaling.output),
            shape: Shape::from(&scaled.network.shape),
            weights: scaled.network.weights.clone(),
        }
    }
}

impl From<Network> for model::ScaledNetwork {
    fn from(scaled: Network) -> Self {
        Self {
            scaling: scaling(scaled.inputs, scaled.output),
            network: network::Network {
                shape: scaled.shape.into(),
                weights: scaled.weights,
            },
        }
    }
}

impl From<&network::Shape> for Shape {
    fn from(shape: &network::Shape) -> Self {
        let sizes = std::iter::once(shape.inputs()).chain(shape.hidden());
        let narrow = |size| u16::try_from(size).expect("a layer has under 65,536 units");
        Self(sizes.map(narrow).collect())
    }
}

impl From<Shape> for network::Shape {
    fn from(shape: Shape) -> Self {
        let sizes: Vec<usize> = shape.0.into_iter().map(usize::from).collect();
        Self::new(sizes[0], &sizes[1..])
    }
}

impl TryFrom<Vec<u16>> for Shape {
    type Error = &'static str;

    fn try_from(sizes: Vec<u16>) -> Result<Self, Self::Error> {
        match sizes.as_slice() {
            [_inputs, hidden @ ..] if hidden.len() <= MAX_DEPTH && !hidden.contains(&0) => {
                Ok(Self(sizes))
            }
            _ => Err(
                "a network needs its number of inputs and at most four layers, none of them empty",
            ),
        }
    }
}

impl From<&model::Svr> for Svr {
    fn from(svr: &model::Svr) -> Self {
        Self {
            inputs: freeze(&svr.scaling.inputs.inputs),
            output: Scale::from(&svr.scaling.output),
            gamma: svr.gamma,
            bias: svr.bias,
            coefficients: svr.coefficients.clone(),
            vectors: svr.vectors.clone(),
        }
    }
}

impl From<Svr> for model::Svr {
    fn from(svr: Svr) -> Self {
        Self {
            scaling: scaling(svr.inputs, svr.output),
            gamma: svr.gamma,
            bias: svr.bias,
            coefficients: svr.coefficients,
            vectors: svr.vectors,
        }
    }
}

impl From<&dataset::Input> for Input {
    fn from(input: &dataset::Input) -> Self {
        match *input {
            dataset::Input::Scaled {
                factor,
                scale,
                absent,
            } => Self::Scaled {
                factor,
                scale: Scale::from(&scale),
                absent,
            },
            dataset::Input::Level { factor, level } => Self::Level { factor, level },
        }
    }
}

impl From<Input> for dataset::Input {
    fn from(input: Input) -> Self {
        match input {
            Input::Scaled {
                factor,
                scale,
                absent,
            } => Self::Scaled {
                factor,
                scale: scale.into(),
                absent,
            },
            Input::Level { factor, level } => Self::Level { factor, level },
        }
    }
}

impl From<&dataset::Scale> for Scale {
    fn from(scale: &dataset::Scale) -> Self {
        Self {
            centre: scale.centre,
            half: scale.half,
        }
    }
}

impl From<Scale> for dataset::Scale {
    fn from(scale: Scale) -> Self {
        Self {
            centre: scale.centre,
            half: scale.half,
        }
    }
}

impl From<&model::HeldOutError> for HeldOutError {
    fn from(error: &model::HeldOutError) -> Self {
        Self {
            rmse: error.rmse,
            recipes: error.recipes,
        }
    }
}

impl From<HeldOutError> for model::HeldOutError {
    fn from(error: HeldOutError) -> Self {
        Self {
            rmse: error.rmse,
            recipes: error.recipes,
        }
    }
}
