//! The names of the sampler's coordinates. It moves a list of standard normal numbers: first those of
//! the whole table, then those of each factor. Each is named after the constant that it goes with.

/// The standard normal numbers of the whole table.
#[derive(Clone, Copy)]
pub(in crate::model::gp) struct TableZ {
    pub trend: f64,
    pub length: f64,
    pub additive: f64,
    pub curvature: f64,
    pub amplitude: f64,
    pub noise: f64,
    pub shared_noise: f64,
    pub power: f64,
}

/// The standard normal numbers of one factor.
#[derive(Clone, Copy)]
pub(in crate::model::gp) struct FactorZ {
    pub trend: f64,
    pub length: f64,
    pub additive: f64,
    pub additive_length: f64,
    pub curvature: f64,
    /// Serves `even_spacing` instead, if the factor's settings span decades.
    pub bend: f64,
    pub activity: f64,
}

const OF_TABLE: usize = size_of::<TableZ>() / size_of::<f64>();
const OF_FACTOR: usize = size_of::<FactorZ>() / size_of::<f64>();

/// The length of the list.
pub(super) fn count(factors: usize) -> usize {
    OF_TABLE + OF_FACTOR * factors
}

/// A function that gives the numbers one after another.
fn in_turn(z: &[f64]) -> impl FnMut() -> f64 {
    let mut numbers = z.iter();
    move || *numbers.next().expect("the list has all its coordinates")
}

impl TableZ {
    pub fn read(z: &[f64]) -> Self {
        let mut next = in_turn(z);
        Self {
            trend: next(),
            length: next(),
            additive: next(),
            curvature: next(),
            amplitude: next(),
            noise: next(),
            shared_noise: next(),
            power: next(),
        }
    }
}

impl FactorZ {
    pub fn read(z: &[f64], factor: usize) -> Self {
        let mut next = in_turn(&z[count(factor)..]);
        Self {
            trend: next(),
            length: next(),
            additive: next(),
            additive_length: next(),
            curvature: next(),
            bend: next(),
            activity: next(),
        }
    }
}
