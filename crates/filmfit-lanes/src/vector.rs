//! The CPU's vector, chosen at run time.

use fearless_simd::{Level, prelude::*};
use std::sync::LazyLock;

/// One `f64` for each lane.
pub(crate) type V<S> = <S as Simd>::f64s;

/// The widest instruction set of this CPU, or AVX2 where `FILMFIT_SIMD=avx2` asks for it.
pub(crate) static LEVEL: LazyLock<Level> = LazyLock::new(|| {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    if std::env::var("FILMFIT_SIMD").is_ok_and(|name| name == "avx2") {
        return best.as_avx2().map_or(best, Level::Avx2);
    }
    best
});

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
    let (mut sums, length) = (start, columns[0].len());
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
