//! The few dense factorisations that filmfit needs, on row-major slices.
//!
//! They are a crate of their own so that faer's generic code is compiled once. All run on the
//! calling thread, so a result never depends on the thread count.
#![warn(missing_docs)]

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::llt::factor::{cholesky_in_place, cholesky_in_place_scratch};
use faer::linalg::matmul::matmul;
use faer::linalg::triangular_inverse::invert_lower_triangular;
use faer::{Accum, Mat, MatMut, MatRef, Par};

/// The lower factor L of a symmetric positive definite matrix A = L Lᵀ.
#[derive(Clone, Debug)]
pub struct Cholesky {
    order: usize,
    /// Row i holds its i + 1 entries, starting at i (i + 1) / 2.
    packed: Vec<f64>,
}

impl Cholesky {
    /// Factors the square `matrix`, whose upper triangle is read and overwritten. `None` if it is not positive definite.
    pub fn new(matrix: &mut [f64], order: usize) -> Option<Self> {
        let mut lower = MatMut::from_column_major_slice_mut(matrix, order, order);
        let scratch = cholesky_in_place_scratch::<f64>(order, Par::Seq, Default::default());
        let mut memory = MemBuffer::new(scratch);
        let stack = MemStack::new(&mut memory);
        cholesky_in_place(
            lower.as_mut(),
            Default::default(),
            Par::Seq,
            stack,
            Default::default(),
        )
        .ok()?;
        let mut packed = Vec::with_capacity(order * (order + 1) / 2);
        for i in 0..order {
            packed.extend((0..=i).map(|j| lower[(i, j)]));
        }
        Some(Self { order, packed })
    }

    /// Row i of L, through the diagonal.
    #[inline]
    pub fn row(&self, i: usize) -> &[f64] {
        &self.packed[i * (i + 1) / 2..][..=i]
    }

    /// b ← L⁻¹ b. A shorter b gives the leading entries.
    pub fn whiten(&self, b: &mut [f64]) {
        for i in 0..b.len() {
            let row = self.row(i);
            b[i] = (b[i] - dot(&row[..i], &b[..i])) / row[i];
        }
    }

    /// L b, which undoes [`whiten`](Self::whiten).
    pub fn colour(&self, b: &[f64]) -> Vec<f64> {
        (0..b.len()).map(|i| dot(self.row(i), &b[..=i])).collect()
    }

    /// The diagonal of A⁻¹: the squared length of each column of L⁻¹.
    pub fn inverse_diagonal(&self) -> Vec<f64> {
        let entry = |i: usize, j: usize| self.row(i).get(j).copied().unwrap_or(0.0);
        let lower = Mat::from_fn(self.order, self.order, entry);
        let mut inverse = Mat::zeros(self.order, self.order);
        invert_lower_triangular(inverse.as_mut(), lower.as_ref(), Par::Seq);
        let squares = |j: usize| dot(inverse.col_as_slice(j), inverse.col_as_slice(j));
        (0..self.order).map(squares).collect()
    }

    /// b ← A⁻¹ b.
    pub fn solve(&self, b: &mut [f64]) {
        self.whiten(b);
        for i in (0..self.order).rev() {
            let row = self.row(i);
            let solved = b[i] / row[i];
            b[i] = solved;
            for (earlier, entry) in b[..i].iter_mut().zip(row) {
                *earlier -= entry * solved;
            }
        }
    }
}

/// Σ aᵢ bᵢ, in eight running sums so that it vectorises.
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    let (a, a_rest) = a.as_chunks::<8>();
    let (b, b_rest) = b.as_chunks::<8>();
    let mut sums = [0.0; 8];
    for (a, b) in a.iter().zip(b) {
        for k in 0..8 {
            sums[k] += a[k] * b[k];
        }
    }
    sums.iter().sum::<f64>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f64>()
}

/// A Aᵀ: the product of each row with each.
pub fn row_products(matrix: &[f64], columns: usize) -> Vec<f64> {
    gram(MatRef::from_row_major_slice(
        matrix,
        matrix.len() / columns,
        columns,
    ))
}

/// Aᵀ A: the product of each column with each.
pub fn column_products(matrix: &[f64], columns: usize) -> Vec<f64> {
    gram(MatRef::from_row_major_slice(matrix, matrix.len() / columns, columns).transpose())
}

fn gram(a: MatRef<f64>) -> Vec<f64> {
    let mut product = vec![0.0; a.nrows() * a.nrows()];
    let target = MatMut::from_column_major_slice_mut(&mut product, a.nrows(), a.nrows());
    matmul(target, Accum::Replace, a, a.transpose(), 1.0, Par::Seq);
    product
}

/// The shortest x that minimises ‖A x − b‖. Singular values under 1e-10 of the largest count as zero.
pub fn least_squares(matrix: &[f64], columns: usize, b: &[f64]) -> Option<Vec<f64>> {
    let svd = MatRef::from_row_major_slice(matrix, b.len(), columns)
        .thin_svd()
        .ok()?;
    let u = svd.U();
    let s = svd.S().column_vector();
    let v = svd.V();
    let mut x = vec![0.0; columns];
    for k in (0..s.nrows()).filter(|&k| s[k] > 1e-10 * s[0]) {
        let along = u.col(k).iter().zip(b).map(|(u, b)| u * b).sum::<f64>() / s[k];
        for (x, v) in x.iter_mut().zip(v.col(k).iter()) {
            *x += along * v;
        }
    }
    Some(x)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn solves_a_positive_definite_system_and_refuses_another() {
        let mut b = [8.0, 8.0];
        Cholesky::new(&mut [4.0, 2.0, f64::NAN, 3.0], 2)
            .unwrap()
            .solve(&mut b);
        assert!((b[0] - 1.0).abs() < 1e-14 && (b[1] - 2.0).abs() < 1e-14);
        assert!(Cholesky::new(&mut [1.0, 2.0, 2.0, 1.0], 2).is_none());
    }

    #[test]
    fn equal_columns_share_their_coefficient() {
        let x = least_squares(&[1.0, 1.0, 2.0, 2.0], 2, &[2.0, 4.0]).unwrap();
        assert!(x.iter().all(|x| (x - 1.0).abs() < 1e-14));
    }

    #[test]
    fn colouring_multiplies_by_the_factor() {
        let cholesky = Cholesky::new(&mut [4.0, 2.0, 2.0, 10.0], 2).unwrap();
        assert_eq!(cholesky.colour(&[1.0, 2.0]), [2.0, 7.0]);
    }

    #[test]
    fn the_inverse_of_second_differences_has_its_known_diagonal() {
        for order in [1_usize, 5, 70] {
            let entry = |at: usize| match (at / order).abs_diff(at % order) {
                0 => 2.0,
                1 => -1.0,
                _ => 0.0,
            };
            let mut matrix: Vec<f64> = (0..order * order).map(entry).collect();
            let diagonal = Cholesky::new(&mut matrix, order)
                .unwrap()
                .inverse_diagonal();
            assert_eq!(diagonal.len(), order);
            for (i, ours) in (1..).zip(diagonal) {
                let expected = (i * (order + 1 - i)) as f64 / (order + 1) as f64;
                assert!((ours - expected).abs() < 1e-11, "{i} of {order}");
            }
        }
    }

    #[test]
    fn products_are_of_rows_or_of_columns() {
        assert_eq!(row_products(&[1.0, 2.0], 2), [5.0]);
        assert_eq!(column_products(&[1.0, 2.0], 2), [1.0, 2.0, 2.0, 4.0]);
    }
}
