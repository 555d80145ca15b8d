//! The prior's constants, as a table of data. docs/methods.md says where the shipped ones come from.

/// A normal distribution.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Normal {
    /// Its mean.
    pub mean: f64,
    /// Its standard deviation.
    pub deviation: f64,
}

impl Normal {
    /// The value for the standard normal number `z`.
    pub(super) fn at(self, z: f64) -> f64 {
        self.mean + self.deviation * z
    }
}

/// A normal distribution of a value that every factor has. One part of the deviation from the mean
/// is common to the factors of a table, and another is each factor's own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hierarchical {
    /// Its mean.
    pub mean: f64,
    /// The standard deviation of the common part.
    pub between_tables: f64,
    /// The standard deviation of a factor's own part.
    pub between_factors: f64,
}

impl Hierarchical {
    /// The value for the table's and the factor's standard normal numbers, added to `offset`.
    pub(super) fn at(self, offset: f64, table_z: f64, factor_z: f64) -> f64 {
        offset + self.mean + self.between_tables * table_z + self.between_factors * factor_z
    }
}

/// The prior of the Gaussian process. The symbols are those of docs/methods.md, where d is the
/// number of factors and w = −½ ln d + activity is a factor's weight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Constants {
    /// The standard deviation of a factor's activity, whose mean is zero.
    pub activity: f64,
    /// ln s − w, for the size s of a factor's trend.
    pub trend: Hierarchical,
    /// ln q − w + ½ ln d, for a factor's weight q in the quadratic term.
    pub curvature: Hierarchical,
    /// ln a, for the size a of the family's term.
    pub amplitude: Normal,
    /// ln ℓ + w, for a factor's length ℓ in the family's term.
    pub length: Hierarchical,
    /// ln b − w, for the size b of a factor's additive term.
    pub additive: Hierarchical,
    /// ln m, for that term's length m.
    pub additive_length: Normal,
    /// ln σ, for the noise's standard deviation σ.
    pub noise: Normal,
    /// logit ρ, for the share ρ of the noise that replicates have in common.
    pub shared_noise: Normal,
    /// The Box–Cox power λ, before it is held within [0, 1].
    pub power: Normal,
    /// The value v that sets a factor's bend, where λ = 1.
    pub bend: Normal,
    /// How much v rises as λ falls from 1 to 0.
    pub bend_with_power: f64,
    /// For settings that span decades, the share of the way to even spacing, before it is held within [0, 1].
    pub even_spacing: Normal,
}

/// The constants with which every model is fitted.
pub const SHIPPED: Constants = Constants {
    activity: 0.15,
    trend: Hierarchical {
        mean: -0.34,
        between_tables: 0.36,
        between_factors: 0.42,
    },
    curvature: Hierarchical {
        mean: -1.85,
        between_tables: 1.20,
        between_factors: 0.51,
    },
    amplitude: Normal {
        mean: -0.54,
        deviation: 0.49,
    },
    length: Hierarchical {
        mean: -0.86,
        between_tables: 0.73,
        between_factors: 1.41,
    },
    additive: Hierarchical {
        mean: -1.96,
        between_tables: 0.57,
        between_factors: 0.74,
    },
    additive_length: Normal {
        mean: -0.40,
        deviation: 0.52,
    },
    noise: Normal {
        mean: -1.44,
        deviation: 0.98,
    },
    shared_noise: Normal {
        mean: -0.88,
        deviation: 1.87,
    },
    power: Normal {
        mean: 0.70,
        deviation: 0.80,
    },
    bend: Normal {
        mean: 0.50,
        deviation: 1.00,
    },
    bend_with_power: 0.45,
    even_spacing: Normal {
        mean: 0.70,
        deviation: 1.00,
    },
};

/// The constants from which the fit of [`SHIPPED`] starts.
pub const START: Constants = Constants {
    activity: 0.15,
    trend: Hierarchical {
        mean: -0.20,
        between_tables: 0.70,
        between_factors: 0.45,
    },
    curvature: Hierarchical {
        mean: -2.50,
        between_tables: 1.20,
        between_factors: 0.50,
    },
    amplitude: Normal {
        mean: -0.30,
        deviation: 1.00,
    },
    length: Hierarchical {
        mean: -0.20,
        between_tables: 0.50,
        between_factors: 0.90,
    },
    additive: Hierarchical {
        mean: -1.00,
        between_tables: 0.80,
        between_factors: 0.75,
    },
    additive_length: Normal {
        mean: -0.40,
        deviation: 0.50,
    },
    noise: Normal {
        mean: -1.60,
        deviation: 1.00,
    },
    shared_noise: Normal {
        mean: 0.00,
        deviation: 1.70,
    },
    power: Normal {
        mean: 0.70,
        deviation: 0.80,
    },
    bend: Normal {
        mean: 0.50,
        deviation: 1.00,
    },
    bend_with_power: 0.45,
    even_spacing: Normal {
        mean: 0.70,
        deviation: 1.00,
    },
};

impl Constants {
    /// An outcome's process has no measured scale, and one or two factors often decide it outright.
    /// So its trends are larger and differ more, and its noise is less. These steps are chosen, not fitted.
    pub(super) fn for_outcome(mut self) -> Self {
        self.trend.mean += 0.5;
        self.trend.between_tables += 0.4;
        self.trend.between_factors += 0.6;
        self.amplitude.deviation += 0.5;
        self.noise.mean -= 0.5;
        self
    }

    /// The constants as Rust source, which can replace the definition of [`SHIPPED`].
    pub fn source(&self) -> String {
        format!("pub const SHIPPED: Constants = {self:#.2?};")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn printed_constants_have_the_form_of_this_file() {
        let file = include_str!("constants.rs").replace("\r\n", "\n");
        assert!(file.contains(&SHIPPED.source()), "{}", SHIPPED.source());
    }
}
