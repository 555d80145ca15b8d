//! The allowed recipe with the highest score.

use crate::Result;
use crate::dataset::{Dataset, Recipes};
use crate::space::Space;
use crate::validate::MANY_RECIPES;
use itertools::Itertools;

/// Recipes of the pool from which a search climbs.
const STARTS: usize = 4;
/// The most moves of a climb.
const MOVES: usize = 12;
/// Few enough that one recipe's neighbours are shared among threads.
const CHUNK: usize = 32;

/// Gives each recipe a number; higher is better.
pub(super) type Score<'a> = dyn Fn(&Recipes) -> Result<Vec<f64>> + Sync + 'a;

#[derive(Clone)]
pub(super) struct Scored {
    pub recipe: Vec<f64>,
    pub score: f64,
}

pub(super) struct Search<'a> {
    pub space: &'a Space,
    pub data: &'a Dataset,
    pub score: &'a Score<'a>,
    /// Whether a recipe may be chosen.
    pub is_open: &'a dyn Fn(&[f64]) -> bool,
}

impl Search<'_> {
    /// Scores the pool and, unless that is all there is, climbs from its best few. `None` if no recipe is open.
    pub fn best(&self) -> Result<Option<Scored>> {
        // A score costs runs², so a large table has one start.
        let starts = if self.data.rows.len() > MANY_RECIPES {
            1
        } else {
            STARTS
        };
        let mut found = self.leading(&self.space.pool, starts)?;
        if !self.space.is_complete {
            found = found
                .into_iter()
                .map(|start| self.climb(start))
                .try_collect()?;
        }
        Ok(found.into_iter().min_by(|a, b| b.score.total_cmp(&a.score)))
    }

    fn climb(&self, mut here: Scored) -> Result<Scored> {
        for _ in 0..MOVES {
            match self.leading(&self.space.neighbours(&here.recipe), 1)?.pop() {
                Some(next) if next.score > here.score => here = next,
                _ => break,
            }
        }
        Ok(here)
    }

    /// The `count` best of those recipes that are open, best first.
    fn leading(&self, recipes: &[Vec<f64>], count: usize) -> Result<Vec<Scored>> {
        let open = recipes
            .iter()
            .filter(|recipe| (self.is_open)(recipe))
            .collect_vec();
        let parts = self.space.recipes(&open).in_chunks(CHUNK, self.score);
        // NaN counts as the lowest score.
        let scores = parts
            .into_iter()
            .flatten_ok()
            .map_ok(|score| score.max(f64::MIN));
        let scores: Vec<f64> = scores.try_collect()?;
        let order = (0..open.len()).sorted_by(|&a, &b| scores[b].total_cmp(&scores[a]));
        let scored = |at: usize| Scored {
            recipe: open[at].clone(),
            score: scores[at],
        };
        Ok(order.take(count).map(scored).collect())
    }
}
