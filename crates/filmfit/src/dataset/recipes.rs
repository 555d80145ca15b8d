//! A list of recipes.

use rayon::prelude::*;
use serde::Serialize;

/// Factor values, recipe after recipe. A label is its code, and NaN means "does not apply".
#[derive(Clone, Debug, Serialize)]
pub struct Recipes {
    width: usize,
    values: Vec<f64>,
}

impl Recipes {
    /// Recipes of `width` factors, which is at least 1.
    pub fn new<R: AsRef<[f64]>>(width: usize, recipes: impl IntoIterator<Item = R>) -> Self {
        let mut values = Vec::new();
        for recipe in recipes {
            values.extend_from_slice(recipe.as_ref());
        }
        Self { width, values }
    }

    pub(crate) fn from_columns<C: AsRef<[f64]>>(columns: &[C]) -> Self {
        let count = columns[0].as_ref().len();
        let values = (0..count)
            .flat_map(|run| columns.iter().map(move |column| column.as_ref()[run]))
            .collect();
        Self {
            width: columns.len(),
            values,
        }
    }

    /// Whether these are whole recipes of `width` factors.
    pub(super) fn has_width(&self, width: usize) -> bool {
        self.width == width && self.values.len().is_multiple_of(width)
    }

    /// The number of recipes.
    pub fn len(&self) -> usize {
        self.values.len() / self.width
    }

    /// Whether there is none.
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// One recipe.
    pub fn get(&self, index: usize) -> &[f64] {
        &self.values[index * self.width..][..self.width]
    }

    /// Each recipe in turn.
    pub fn iter(&self) -> std::slice::ChunksExact<'_, f64> {
        self.values.chunks_exact(self.width)
    }

    pub(crate) fn iter_mut(&mut self) -> std::slice::ChunksExactMut<'_, f64> {
        self.values.chunks_exact_mut(self.width)
    }

    /// One factor's value in each recipe.
    pub fn column(&self, factor: usize) -> impl Iterator<Item = f64> + Clone {
        self.iter().map(move |recipe| recipe[factor])
    }

    /// The work's result for each stretch of `size` recipes, in order, from all threads.
    pub(crate) fn in_chunks<T: Send>(
        &self,
        size: usize,
        work: impl Fn(&Self) -> T + Sync,
    ) -> Vec<T> {
        self.values
            .par_chunks(size * self.width)
            .map(|values| {
                work(&Self {
                    width: self.width,
                    values: values.to_vec(),
                })
            })
            .collect()
    }

    pub(crate) fn subset(&self, indices: impl IntoIterator<Item = usize>) -> Self {
        Self::new(self.width, indices.into_iter().map(|index| self.get(index)))
    }
}
