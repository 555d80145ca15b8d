//! The constants under which some draws are likeliest. Every prior is normal, so these are the
//! draws' means and standard deviations.
//!
//! The constants of the power and the bends are kept. The likelihood favours more logarithms, and on
//! measured tables those raise the error of the predicted values by about 1 %.
//!
//! The draws are tallied as the present prior's standard normal numbers z. A z that cannot change a
//! table's likelihood is left out, since its draws would only repeat the present prior.

use super::super::prior::{Constants, FactorZ, Hierarchical, Normal, Prior, Spacing, TableZ};
use crate::numbers::{deviation, mean, rms};
use filmfit_lanes::process::Family;
use itertools::Itertools;

/// One draw of a whole table, with what decides which of its z count.
struct TableDraw {
    z: TableZ,
    family: Family,
    has_replicates: bool,
}

/// One draw of a factor, likewise.
struct FactorDraw {
    z: FactorZ,
    family: Family,
    spacing: Spacing,
}

/// Draws from a posterior.
#[derive(Default)]
pub(super) struct Tally {
    tables: Vec<TableDraw>,
    factors: Vec<FactorDraw>,
}

impl Tally {
    pub fn add(&mut self, prior: &Prior, z: &[f64], has_replicates: bool) {
        self.tables.push(TableDraw {
            z: TableZ::read(z),
            family: prior.family,
            has_replicates,
        });
        for (factor, &spacing) in prior.spacings.iter().enumerate() {
            self.factors.push(FactorDraw {
                z: FactorZ::read(z, factor),
                family: prior.family,
                spacing,
            });
        }
    }
}

/// The constants that follow `old`, under which the tallies were drawn.
pub(super) fn likeliest(old: &Constants, tallies: &[Tally]) -> Constants {
    let tables = || tallies.iter().flat_map(|tally| &tally.tables);
    let factors = || tallies.iter().flat_map(|tally| &tally.factors);
    let additive_tables = tables().filter(|draw| draw.family != Family::Network);
    let additive_factors = factors().filter(|draw| draw.family != Family::Network);
    let additive_numbers = additive_factors
        .clone()
        .filter(|draw| draw.spacing != Spacing::Labels);
    let replicated = tables().filter(|draw| draw.has_replicates);
    Constants {
        activity: about_zero(old.activity, factors().map(|draw| draw.z.activity)),
        trend: hierarchical(
            old.trend,
            tables().map(|draw| draw.z.trend),
            factors().map(|draw| draw.z.trend),
        ),
        curvature: hierarchical(
            old.curvature,
            tables().map(|draw| draw.z.curvature),
            factors().map(|draw| draw.z.curvature),
        ),
        amplitude: normal(old.amplitude, tables().map(|draw| draw.z.amplitude)),
        length: hierarchical(
            old.length,
            tables().map(|draw| draw.z.length),
            factors().map(|draw| draw.z.length),
        ),
        additive: hierarchical(
            old.additive,
            additive_tables.map(|draw| draw.z.additive),
            additive_factors.map(|draw| draw.z.additive),
        ),
        additive_length: normal(
            old.additive_length,
            additive_numbers.map(|draw| draw.z.additive_length),
        ),
        noise: normal(old.noise, tables().map(|draw| draw.z.noise)),
        shared_noise: normal(old.shared_noise, replicated.map(|draw| draw.z.shared_noise)),
        ..*old
    }
}

fn normal(old: Normal, z: impl Iterator<Item = f64>) -> Normal {
    let z = z.collect_vec();
    if z.is_empty() {
        return old;
    }
    Normal {
        mean: old.mean + old.deviation * mean(&z),
        deviation: old.deviation * deviation(&z),
    }
}

/// The standard deviation of a value whose mean is fixed at zero.
fn about_zero(old: f64, z: impl Iterator<Item = f64>) -> f64 {
    let z = z.collect_vec();
    if z.is_empty() { old } else { old * rms(z) }
}

fn hierarchical(
    old: Hierarchical,
    table_z: impl Iterator<Item = f64>,
    factor_z: impl Iterator<Item = f64>,
) -> Hierarchical {
    let old_common = Normal {
        mean: old.mean,
        deviation: old.between_tables,
    };
    let common = normal(old_common, table_z);
    Hierarchical {
        mean: common.mean,
        between_tables: common.deviation,
        between_factors: about_zero(old.between_factors, factor_z),
    }
}

#[cfg(test)]
mod tests {
    use super::super::super::prior::Sharpest;
    use super::super::super::synthetic::normals;
    use super::super::SHIPPED;
    use super::*;
    use crate::numbers::generator;

    /// The likeliest constants for draws whose z are standard normal, but for what `change` does.
    fn after(change: impl Fn(&mut Tally)) -> Constants {
        let prior = Prior {
            constants: SHIPPED,
            family: Family::Smooth,
            spacings: vec![
                Spacing::Ordinary(Sharpest::ANY),
                Spacing::Decades(7.0),
                Spacing::Labels,
            ],
            shift: Some(0.0),
        };
        let mut random = generator(1, []);
        let mut tally = Tally::default();
        for _ in 0..40_000 {
            tally.add(&prior, &normals(&mut random, prior.dimensions()), true);
        }
        change(&mut tally);
        likeliest(&SHIPPED, &[tally])
    }

    #[track_caller]
    fn assert_close(found: &Constants, expected: &Constants) {
        let numbers = |constants: &Constants| {
            let source = constants.source();
            let words = source.split([' ', ',']);
            words
                .filter_map(|word| word.parse::<f64>().ok())
                .collect_vec()
        };
        let pairs = numbers(found).into_iter().zip(numbers(expected));
        let worst = pairs.map(|(a, b)| (a - b).abs()).max_by(f64::total_cmp);
        assert!(
            worst.unwrap() < 0.035,
            "{found:.2?}\nis not\n{expected:.2?}"
        );
    }

    #[test]
    fn draws_from_the_prior_leave_it_as_it_is() {
        assert_close(&after(|_| {}), &SHIPPED);
    }

    #[test]
    fn shifted_draws_move_their_own_constants_and_no_others() {
        let found = after(|tally| {
            for table in &mut tally.tables {
                table.z.shared_noise = 1.0 + 0.5 * table.z.shared_noise;
                table.z.length = 2.0 * table.z.length - 1.0;
            }
            for factor in &mut tally.factors {
                factor.z.trend *= 2.0;
                factor.z.bend -= 0.3;
                if factor.spacing == Spacing::Labels {
                    factor.z.additive_length += 9.0;
                }
            }
        });
        let mut expected = SHIPPED;
        expected.shared_noise.mean += SHIPPED.shared_noise.deviation;
        expected.shared_noise.deviation *= 0.5;
        expected.length.mean -= SHIPPED.length.between_tables;
        expected.length.between_tables *= 2.0;
        expected.trend.between_factors *= 2.0;
        assert_close(&found, &expected);
    }
}
