//! The CPU's vector, chosen at run time.

use fearless_simd::{Level, prelude::*};
use std::sync::LazyLock;

/// One `f64` for each lane.
pub(crate) type V<S> = <S as Simd>::f64s;

/// The instruction set of every kernel: the widest of this CPU, unless `FILMFIT_SIMD` names another.
pub(crate) static LEVEL: LazyLock<Level> = LazyLock::new(|| {
    let name = std::env::var("FILMFIT_SIMD").unwrap_or_default();
    level_named(&name).unwrap_or_else(Level::new)
});

/// `avx2` has four lanes and `sse2` has two. `None` for another name, or if the CPU lacks the set.
fn level_named(name: &str) -> Option<Level> {
    match name {
        #[cfg(target_arch = "x86_64")]
        "avx2" => Level::new().as_avx2().map(Level::Avx2),
        #[cfg(target_arch = "x86_64")]
        "sse2" => Level::new().as_sse2().map(Level::Sse2),
        _ => None,
    }
}

#[inline(always)]
pub(crate) fn splat<S: Simd>(simd: S, value: f64) -> V<S> {
    V::<S>::splat(simd, value)
}

/// start[c][r] + Σₖ rows[r][k] · columns[c][k], for R rows and C columns at once.
#[inline(always)]
pub(crate) fn cross_dots<S: Simd, const R: usize, const C: usize>(
    start: [[V<S>; R]; C],
    mut rows: [&[V<S>]; R],
    mut columns: [&[V<S>]; C],
) -> [[V<S>; R]; C] {
    let mut sums = start;
    let length = columns[0].len();
    for r in 0..R {
        rows[r] = &rows[r][..length];
    }
    for c in 0..C {
        columns[c] = &columns[c][..length];
    }
    for k in 0..length {
        for c in 0..C {
            for r in 0..R {
                sums[c][r] = rows[r][k].mul_add(columns[c][k], sums[c][r]);
            }
        }
    }
    sums
}

/// The same with one column.
#[inline(always)]
pub(crate) fn dots<S: Simd, const R: usize>(
    start: [V<S>; R],
    rows: [&[V<S>]; R],
    column: &[V<S>],
) -> [V<S>; R] {
    cross_dots::<S, R, 1>([start], rows, [column])[0]
}

/// Σₖ a[k] · b[k].
#[inline(always)]
pub(crate) fn dot<S: Simd>(simd: S, a: &[V<S>], b: &[V<S>]) -> V<S> {
    dots::<S, 1>([splat(simd, 0.0)], [a], b)[0]
}

/// Compiles `body` as a function of its own, with the instruction set of `simd`.
macro_rules! kernel {
    ($simd:expr, $body:expr) => {
        $simd.vectorize(
            #[inline(always)]
            || $body,
        )
    };
}
pub(crate) use kernel;

/// The lanes filled from `values`; those past its end repeat the last.
#[inline(always)]
pub(crate) fn load<S: Simd>(simd: S, values: &[f64]) -> V<S> {
    if values.len() >= V::<S>::LEN {
        V::<S>::from_slice(simd, &values[..V::<S>::LEN])
    } else {
        gather(simd, values, |&value| value)
    }
}

/// One number from each item; lanes past the end repeat the last.
#[inline(always)]
pub(crate) fn gather<S: Simd, T>(simd: S, items: &[T], number: impl Fn(&T) -> f64) -> V<S> {
    V::<S>::from_fn(simd, |lane| number(&items[lane.min(items.len() - 1)]))
}

#[cfg(all(test, target_arch = "x86_64"))]
mod tests {
    use super::*;
    use fearless_simd::dispatch;

    fn lanes(name: &str) -> Option<usize> {
        level_named(name).map(|level| dispatch!(level, simd => splat(simd, 0.0).as_slice().len()))
    }

    #[test]
    fn a_name_selects_its_width() {
        assert_eq!(lanes("sse2"), Some(2));
        assert_eq!(lanes("avx2"), Level::new().as_avx2().map(|_| 4));
        assert_eq!(lanes(""), None);
    }
}
