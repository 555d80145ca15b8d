//! Dropping runs from a dataset, and the levels that only they had.

use super::Dataset;
use itertools::Itertools;

impl Dataset {
    /// Keeps these runs, which are in order, and only the levels that they have.
    pub(super) fn keep_runs(&mut self, runs: &[usize]) {
        for response in &mut self.responses {
            response.keep_runs(runs);
        }
        self.circumstances = self.circumstances.subset(runs);
        self.rows = runs.iter().map(|&run| self.rows[run]).collect();
        let new_place = |run| runs.binary_search(run).ok();
        self.failed = self.failed.iter().filter_map(new_place).collect();
        self.recipes = self.recipes.subset(runs.iter().copied());
        for factor in 0..self.factors.len() {
            self.drop_unused_levels(factor);
        }
    }

    /// Codes the levels that remain in order of first appearance.
    fn drop_unused_levels(&mut self, factor: usize) {
        let Some(levels) = &mut self.factors[factor].levels else {
            return;
        };
        let present = self
            .recipes
            .column(factor)
            .filter(|code| !code.is_nan())
            .map(|code| code as usize)
            .unique()
            .collect_vec();
        *levels = present.iter().map(|&code| levels[code].clone()).collect();

        let new_code = |code: usize| present.iter().position(|&old| old == code);
        for recipe in self.recipes.iter_mut() {
            let code = &mut recipe[factor];
            if !code.is_nan() {
                *code = new_code(*code as usize).map_or(f64::NAN, |new| new as f64);
            }
        }
        self.controls.retain_mut(|control| {
            if control.category != factor {
                return true;
            }
            let Some(level) = new_code(control.level) else {
                return false;
            };
            control.level = level;
            true
        });
    }
}
