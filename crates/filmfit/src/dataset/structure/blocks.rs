//! Blocks that no column names: some factors change together, and the others are swept in between.

use super::dialled::{Setting, name_of};
use super::partition::Partition;
use super::vocabulary::names_coordinate;
use itertools::Itertools;

const FEWEST_BLOCKS: usize = 5;
/// The different recipes of a block that was swept.
const FEWEST_RECIPES: usize = 3;
/// One block in so many may have been cut short.
const ONE_SHORT_IN: usize = 5;
/// Two factors change together if their full grid has this many times their combinations. An orthogonal
/// array fills the grid of every pair, and a central composite design fills 9 of 25.
const SPARSE: usize = 3;

/// The blocks, and the names of the factors that make them. `recipes` has the runs of each dialled recipe.
pub(super) fn find(settings: &[Setting], recipes: &Partition) -> Option<(String, Partition)> {
    let could_be_held = |setting: &&Setting| 2 * setting.levels.count() <= recipes.count();
    let blocks = settings
        .iter()
        .filter(could_be_held)
        .tuple_combinations()
        .filter_map(|(first, second)| changing_together(first, second))
        .filter(|blocks| are_swept(blocks, recipes))
        .map(|blocks| with_held_factors(blocks, settings, recipes))
        .max_by_key(Partition::count)?;
    let held = settings.iter().filter(|one| blocks.refines(&one.levels));
    Some((name_of(held), blocks))
}

/// The runs of each combination of two factors, if these are few.
fn changing_together(first: &Setting, second: &Setting) -> Option<Partition> {
    let blocks = first.levels.cross(&second.levels);
    let is_sparse = SPARSE * blocks.count() <= first.levels.count() * second.levels.count();
    // The points of a wafer map recur on every wafer, and share no error.
    let is_map = || names_coordinate(first.name) && names_coordinate(second.name);
    (is_sparse && !is_map() && !are_one_dial(first, second, &blocks)).then_some(blocks)
}

/// Whether one number only follows the other, as two flows with a fixed sum do.
fn are_one_dial(first: &Setting, second: &Setting, blocks: &Partition) -> bool {
    let point = |runs: &Vec<usize>| (first.values[runs[0]], second.values[runs[0]]);
    let points = blocks.members().iter().map(point).collect_vec();
    !first.is_category && !second.is_category && super::is_monotone(&points)
}

fn are_swept(blocks: &Partition, recipes: &Partition) -> bool {
    let variety = blocks.variety(recipes);
    let swept = variety.filter(|&count| count >= FEWEST_RECIPES).count();
    swept >= FEWEST_BLOCKS && ONE_SHORT_IN * (blocks.count() - swept) <= blocks.count()
}

/// Divides the blocks by each further factor that is held in most of them: two wafers may differ in that one alone.
fn with_held_factors(blocks: Partition, settings: &[Setting], recipes: &Partition) -> Partition {
    settings.iter().fold(blocks, |blocks, setting| {
        let variety = blocks.variety(&setting.levels);
        let is_held = 2 * variety.filter(|&count| count == 1).count() > blocks.count();
        let finer = is_held.then(|| blocks.cross(&setting.levels));
        finer
            .filter(|finer| are_swept(finer, recipes))
            .unwrap_or(blocks)
    })
}
