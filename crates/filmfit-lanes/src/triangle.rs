//! A symmetric matrix in every lane, and its Cholesky factor.
//!
//! Rows are stored four to a panel, column after column, so that a 4 × 4 tile stays in registers
//! while two panels stream past. Each entry is summed in column order whatever the tiling, so rows
//! of zeros, wherever they stand, change no bit of the others.

use crate::vector::{V, kernel, splat};
use fearless_simd::prelude::*;

/// One column of a panel.
pub(crate) type Quad<S> = [V<S>; 4];
/// Four columns of a panel: `tile[column][row]`.
pub(crate) type Tile<S> = [Quad<S>; 4];

/// Panels factored together, so that each earlier panel is fetched once for all of them.
const PANEL_GROUP: usize = 4;

pub(crate) struct Triangle<S: Simd> {
    simd: S,
    panels: usize,
    quads: Vec<Quad<S>>,
}

const fn panel_start(panel: usize) -> usize {
    2 * panel * (panel + 1)
}

/// tile ± Σₖ rows[k] columns[k]ᵀ.
#[inline(always)]
pub(crate) fn add_products<S: Simd, const SUBTRACT: bool>(
    tile: &mut Tile<S>,
    rows: &[Quad<S>],
    columns: &[Quad<S>],
) {
    // Narrower vectors come with 16 registers, which hold half a tile.
    let span = if V::<S>::LEN >= 8 { 4 } else { 2 };
    for half in 0..4 / span {
        let mut sums = *tile;
        for (row, column) in rows.iter().zip(columns) {
            for c in half * span..(half + 1) * span {
                let multiplier = if SUBTRACT { -column[c] } else { column[c] };
                for r in 0..4 {
                    sums[c][r] = row[r].mul_add(multiplier, sums[c][r]);
                }
            }
        }
        *tile = sums;
    }
}

impl<S: Simd> Triangle<S> {
    pub fn new(simd: S) -> Self {
        Self {
            simd,
            panels: 0,
            quads: Vec::new(),
        }
    }

    /// Makes room for `order` rows. Entries are left as they were.
    #[inline(always)]
    pub fn resize(&mut self, order: usize) {
        self.panels = order.div_ceil(4);
        if self.quads.len() < panel_start(self.panels) {
            self.quads
                .resize(panel_start(self.panels), [splat(self.simd, 0.0); 4]);
        }
    }

    /// Rows 4p to 4p + 3, through the diagonal tile.
    #[inline(always)]
    pub fn panel(&self, p: usize) -> &[Quad<S>] {
        &self.quads[panel_start(p)..panel_start(p + 1)]
    }

    #[inline(always)]
    pub fn panel_mut(&mut self, p: usize) -> &mut [Quad<S>] {
        &mut self.quads[panel_start(p)..panel_start(p + 1)]
    }

    #[inline(always)]
    pub fn tile(&self, i: usize, j: usize) -> &Tile<S> {
        &self.panel(i).as_chunks().0[j]
    }

    #[inline(always)]
    pub fn tile_mut(&mut self, i: usize, j: usize) -> &mut Tile<S> {
        &mut self.panel_mut(i).as_chunks_mut().0[j]
    }

    /// Becomes the Cholesky factor of the matrix whose tiles `source` gives, with 1 / Lᵢᵢ on the
    /// diagonal. A lane that is not positive definite gets NaN.
    #[inline(always)]
    pub fn factor(&mut self, order: usize, source: impl FnMut(usize, usize) -> Tile<S>) {
        let one = splat(self.simd, 1.0);
        self.factor_with(
            order,
            source,
            #[inline(always)]
            |_, tile| {
                for c in 0..4 {
                    eliminate::<S>(tile, c, one);
                }
            },
        );
    }

    /// The same, where `finish` factors each diagonal tile. It also gets the finished columns to its left.
    #[inline(always)]
    pub fn factor_with(
        &mut self,
        order: usize,
        mut source: impl FnMut(usize, usize) -> Tile<S>,
        mut finish: impl FnMut(&[Quad<S>], &mut Tile<S>),
    ) {
        self.resize(order);
        for first in (0..self.panels).step_by(PANEL_GROUP) {
            let end = self.panels.min(first + PANEL_GROUP);
            for j in 0..end {
                for i in first.max(j)..end {
                    let mut tile = source(i, j);
                    add_products::<S, true>(
                        &mut tile,
                        &self.panel(i)[..4 * j],
                        &self.panel(j)[..4 * j],
                    );
                    if i == j {
                        finish(&self.panel(j)[..4 * j], &mut tile);
                    } else {
                        divide_tile::<S>(&mut tile, self.tile(j, j));
                    }
                    *self.tile_mut(i, j) = tile;
                }
            }
        }
    }

    /// b ← L⁻¹ b, for a factor. `b` is padded to whole panels.
    #[inline(always)]
    pub fn whiten(&self, b: &mut [V<S>]) {
        for p in 0..self.panels {
            let (solved, rest) = b.split_at_mut(4 * p);
            let mut sums = rest.as_chunks::<4>().0[0];
            for (column, x) in self.panel(p).iter().zip(&*solved) {
                for r in 0..4 {
                    sums[r] = column[r].mul_add(-*x, sums[r]);
                }
            }
            let diagonal = self.tile(p, p);
            for c in 0..4 {
                sums[c] *= diagonal[c][c];
                for r in c + 1..4 {
                    sums[r] = diagonal[c][r].mul_add(-sums[c], sums[r]);
                }
            }
            rest[..4].copy_from_slice(&sums);
        }
    }

    /// b ← (L Lᵀ)⁻¹ b, for a factor. `b` is padded to whole panels.
    pub fn solve(&self, b: &mut [V<S>]) {
        kernel!(self.simd, {
            self.whiten(b);
            for p in (0..self.panels).rev() {
                let (open, rest) = b.split_at_mut(4 * p);
                let mut x = rest.as_chunks::<4>().0[0];
                let diagonal = self.tile(p, p);
                for r in (0..4).rev() {
                    x[r] *= diagonal[r][r];
                    for c in 0..r {
                        x[c] = diagonal[c][r].mul_add(-x[r], x[c]);
                    }
                }
                rest[..4].copy_from_slice(&x);
                for (b, column) in open.iter_mut().zip(self.panel(p)) {
                    for r in (0..4).rev() {
                        *b = column[r].mul_add(-x[r], *b);
                    }
                }
            }
        })
    }
}

/// One step of the Cholesky factor of a diagonal tile: finishes column c.
#[inline(always)]
pub(crate) fn eliminate<S: Simd>(tile: &mut Tile<S>, c: usize, one: V<S>) {
    let reciprocal = one / tile[c][c].sqrt();
    tile[c][c] = reciprocal;
    for r in c + 1..4 {
        tile[c][r] *= reciprocal;
    }
    for later in c + 1..4 {
        for r in later..4 {
            tile[later][r] = tile[c][r].mul_add(-tile[c][later], tile[later][r]);
        }
    }
}

/// tile ← tile · L⁻ᵀ, for the factored tile L on the diagonal above it.
#[inline(always)]
fn divide_tile<S: Simd>(tile: &mut Tile<S>, diagonal: &Tile<S>) {
    for c in 0..4 {
        for r in 0..4 {
            tile[c][r] *= diagonal[c][c];
            for later in c + 1..4 {
                tile[later][r] = tile[c][r].mul_add(-diagonal[c][later], tile[later][r]);
            }
        }
    }
}
