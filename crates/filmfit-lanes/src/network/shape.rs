//! The sizes of a network's layers, and where each layer's numbers lie.

use std::ops::Range;

/// The most hidden layers.
pub const MAX_DEPTH: usize = 4;

/// The number of inputs and the widths of 0 to 4 hidden layers. There is one linear output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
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

/// A stretch of weights that two shapes have in common.
pub(super) struct Stretch {
    /// Where it lies among the weights of the one shape, and of the other.
    pub here: Range<usize>,
    pub there: Range<usize>,
}

impl Layer {
    /// Where its units start among a run's values.
    pub fn to(&self) -> usize {
        self.from + self.inputs
    }

    pub fn weight_range(&self) -> Range<usize> {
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
        let mut weights = 0;
        let mut from = 0;
        (0..=self.depth()).map(move |index| {
            let layer = Layer {
                inputs: self.sizes[index].into(),
                units: self.sizes[index + 1].into(),
                weights,
                from,
                is_output: index == self.depth(),
            };
            weights = layer.weight_range().end;
            from = layer.to();
            layer
        })
    }

    /// The smallest shape that holds both, which have the same depth.
    pub(super) fn covering(self, other: Self) -> Self {
        Self {
            depth: self.depth,
            sizes: std::array::from_fn(|l| self.sizes[l].max(other.sizes[l])),
        }
    }

    /// Calls `visit` for each stretch of weights that `other` has too.
    #[inline(always)]
    pub(super) fn shared_weights(self, other: Self, mut visit: impl FnMut(Stretch)) {
        for (a, b) in self.layers().zip(other.layers()) {
            let length = a.inputs.min(b.inputs) + 1;
            for unit in 0..a.units.min(b.units) {
                let here = a.weights + unit * (a.inputs + 1);
                let there = b.weights + unit * (b.inputs + 1);
                visit(Stretch {
                    here: here..here + length,
                    there: there..there + length,
                });
            }
        }
    }
}
