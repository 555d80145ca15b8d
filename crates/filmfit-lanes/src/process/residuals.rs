//! How each run differs from what the others say of it, with the hyperparameters fixed. For the
//! recipes' means m, whose covariance with their noise is K:
//!
//! ```text
//! error of recipe i = (K⁻¹ m)ᵢ / (K⁻¹)ᵢᵢ        its variance = 1 / (K⁻¹)ᵢᵢ
//! ```

use super::censoring::truncate_one;
use super::{Posterior, Runs, Side, replicates};

/// How well recipes are predicted from the others, in warped units.
#[derive(Clone, Debug)]
pub struct LeaveOneOut {
    /// The squared error of the process, over that of the other recipes' mean.
    pub error_ratio: f64,
    /// The number of recipes tried: those that are not limits.
    pub recipes: usize,
    /// The error of each of their runs, in deviations of its prediction from all other runs.
    pub residuals: Vec<f64>,
    /// The sum over all runs of the logarithm of the predicted density, or of a limit's chance.
    pub log_density: f64,
}

impl Posterior {
    /// `runs` are those that it has seen.
    pub fn leave_one_out(&self, runs: &Runs) -> LeaveOneOut {
        let values = self.warp.forward(&runs.y);
        let means = replicates::means(&runs.counts, &values);
        let precisions = self.cholesky.inverse_diagonal();
        let observed = self.cholesky.colour(&self.whitened);
        let mut weights = observed.clone();
        self.cholesky.solve(&mut weights);

        let recipes = runs
            .sides
            .iter()
            .filter(|&&side| side == Side::Exact)
            .count();
        let centre = means.iter().sum::<f64>() / means.len() as f64;
        let leaving_out = means.len() as f64 / (means.len() as f64 - 1.0);
        let independent = self.draw.noise.parts().independent;
        let mut log_density = 0.0;
        let mut squares = 0.0;
        let mut squares_of_mean = 0.0;
        let mut residuals = Vec::with_capacity(values.len());
        for recipe in 0..recipes {
            let error = weights[recipe] / precisions[recipe];
            squares += error * error;
            squares_of_mean += ((means[recipe] - centre) * leaving_out).powi(2);

            let count = runs.counts[recipe] as f64;
            // What the other recipes say of this one, and then what a run's own replicates add.
            let expected = means[recipe] - error;
            let variance = (1.0 / precisions[recipe] - independent / count).max(0.0);
            let gain = variance / (variance * (count - 1.0) + independent);
            let deviation = (independent * (1.0 + gain)).sqrt();
            for run in residuals.len()..residuals.len() + runs.counts[recipe] {
                let value = values[run];
                let of_replicates = count * error - (value - expected);
                let residual = (value - expected - gain * of_replicates) / deviation;
                log_density +=
                    (self.warp.slope(runs.y[run]) / deviation).ln() - 0.5 * residual * residual;
                residuals.push(residual);
            }
        }
        for (recipe, site_noise) in (recipes..).zip(&self.site_noises) {
            let expected = observed[recipe] - weights[recipe] / precisions[recipe];
            let variance = (1.0 / precisions[recipe] - site_noise).max(independent);
            let z = runs.sides[recipe].sign() * (expected - means[recipe]) / variance.sqrt();
            log_density += truncate_one(z).log_chance;
        }
        LeaveOneOut {
            log_density,
            error_ratio: squares / squares_of_mean,
            recipes,
            residuals,
        }
    }
}
