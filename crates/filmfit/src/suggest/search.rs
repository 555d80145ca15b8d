//! The allowed recipe with the highest score.

use super::space::Space;
use crate::dataset::Recipes;
use itertools::Itertools;

/// The most moves of a climb.
const MOVES: usize = 12;
/// Few enough that one recipe's neighbours are shared among threads.
const CHUNK: usize = 32;

/// Scores the pool and, unless that is all there is, climbs from its best few. `None` if no recipe `is_open`.
pub(super) fn best(
    space: &Space,
    score: &(dyn Fn(&Recipes) -> Vec<f64> + Sync),
    is_open: &dyn Fn(&[f64]) -> bool,
) -> Option<(Vec<f64>, f64)> {
    let ranked = |recipes: Vec<&Vec<f64>>, count: usize| {
        let recipes = recipes
            .into_iter()
            .filter(|recipe| is_open(recipe))
            .collect_vec();
        let scores = space
            .recipes(&recipes)
            .in_chunks(CHUNK, score)
            .into_iter()
            .flatten()
            .map(|score| score.max(f64::MIN));
        let order = recipes
            .into_iter()
            .zip(scores)
            .sorted_by(|a, b| b.1.total_cmp(&a.1));
        order
            .take(count)
            .map(|(recipe, score)| (recipe.clone(), score))
            .collect_vec()
    };
    let climb = |mut here: (Vec<f64>, f64)| {
        for _ in 0..if space.is_complete { 0 } else { MOVES } {
            match ranked(space.neighbours(&here.0).iter().collect(), 1)
                .pop()
                .filter(|next| next.1 > here.1)
            {
                Some(next) => here = next,
                None => break,
            }
        }
        here
    };
    ranked(space.pool.iter().collect(), space.starts)
        .into_iter()
        .map(climb)
        .min_by(|a, b| b.1.total_cmp(&a.1))
}
