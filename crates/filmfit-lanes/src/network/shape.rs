//! The sizes of a network's layers, and where each layer's numbers lie.

use serde::{Deserialize, Serialize};

/// The most hidden layers.
pub const MAX_DEPTH: usize = 4;

/// The number of inputs and the widths of 0 to 4 hidden layers. There is one linear output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "Vec<u16>", into = "Vec<u16>")]
pub struct Shape {
    depth: u8,
    /// Inputs, hidden widths, 1, then zeros.
    sizes: [u16; MAX_DEPTH + 2],
}

/// One layer of weights. A run's values are its inputs, then each layer's units.
#[derive(Clone, Copy)]
pub(super) struct Layer {
    pub inputs: usize,
    pub units: usize,
    /// Where its weights start: for each unit the bias, then one weight for each input.
    pub weights: usize,
    /// Where its inputs start among a run's values; its units follow them.
    pub from: usize,
    pub is_output: bool,
}

impl Layer {
    pub fn to(&self) -> usize {
        self.from + self.inputs
    }

    pub fn weight_range(&self) -> std::ops::Range<usize> {
        self.weights..self.weights + self.units * (self.inputs + 1)
    }
}

impl Shape {
    /// # Panics
    /// If there are more than [`MAX_DEPTH`] hidden layers, or a size does not fit in 16 bits.
    pub fn new(inputs: usize, hidden: &[usize]) -> Self {
        assert!(
            hidden.len() <= MAX_DEPTH,
            "at most {MAX_DEPTH} hidden layers"
        );
        let mut sizes = [0; MAX_DEPTH + 2];
        for (size, &given) in sizes
            .iter_mut()
            .zip([inputs].iter().chain(hidden).chain(&[1]))
        {
            *size = u16::try_from(given).expect("a layer has under 65,536 units");
        }
        Self {
            depth: hidden.len() as u8,
            sizes,
        }
    }

    /// The number of inputs.
    pub fn inputs(&self) -> usize {
        self.sizes[0].into()
    }

    /// The number of hidden layers.
    pub fn depth(&self) -> usize {
        self.depth.into()
    }

    /// The widths of the hidden layers.
    pub fn hidden(&self) -> impl Iterator<Item = usize> {
        self.sizes[1..=self.depth()]
            .iter()
            .map(|&width| width.into())
    }

    /// The number of weights and biases.
    pub fn weights(&self) -> usize {
        self.sizes
            .windows(2)
            .map(|pair| (usize::from(pair[0]) + 1) * usize::from(pair[1]))
            .sum()
    }

    /// The number of values in one run: inputs, hidden units and the output.
    pub(super) fn values(&self) -> usize {
        self.sizes.iter().map(|&size| usize::from(size)).sum()
    }

    pub(super) fn layers(self) -> impl Iterator<Item = Layer> + Clone {
        (0..=self.depth()).scan((0, 0), move |(weights, from), l| {
            let (inputs, units) = (self.sizes[l].into(), self.sizes[l + 1].into());
            let layer = Layer {
                inputs,
                units,
                weights: *weights,
                from: *from,
                is_output: l == self.depth(),
            };
            (*weights, *from) = (layer.weight_range().end, layer.to());
            Some(layer)
        })
    }

    /// The smallest shape that holds both, which have the same depth.
    pub(super) fn covering(self, other: Self) -> Self {
        Self {
            depth: self.depth,
            sizes: std::array::from_fn(|l| self.sizes[l].max(other.sizes[l])),
        }
    }

    /// Calls `visit(here, there, length)` for each stretch of weights that `other` has too.
    #[inline(always)]
    pub(super) fn shared_weights(self, other: Self, mut visit: impl FnMut(usize, usize, usize)) {
        for (a, b) in self.layers().zip(other.layers()) {
            for unit in 0..a.units.min(b.units) {
                visit(
                    a.weights + unit * (a.inputs + 1),
                    b.weights + unit * (b.inputs + 1),
                    a.inputs.min(b.inputs) + 1,
                );
            }
        }
    }
}

impl From<Shape> for Vec<u16> {
    fn from(shape: Shape) -> Self {
        shape.sizes[..=shape.depth()].to_vec()
    }
}

impl TryFrom<Vec<u16>> for Shape {
    type Error = &'static str;

    fn try_from(sizes: Vec<u16>) -> Result<Self, Self::Error> {
        let sizes: Vec<usize> = sizes.into_iter().map(usize::from).collect();
        match sizes.split_first() {
            Some((&inputs, hidden)) if hidden.len() <= MAX_DEPTH && !hidden.contains(&0) => {
                Ok(Self::new(inputs, hidden))
            }
            _ => Err(
                "a network needs its number of inputs and at most four layers, none of them empty",
            ),
        }
    }
}
