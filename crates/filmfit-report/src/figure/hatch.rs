//! Slanting lines that fill a polygon.

use super::layout::Position;
use itertools::Itertools;

/// From one line to the next, along x.
const PITCH: i32 = 44;

/// The parts of the lines x + y = k · pitch that lie inside the polygon, by the even–odd rule.
pub(super) fn strokes(corners: &[Position]) -> Vec<[Position; 2]> {
    let Some((low, high)) = corners.iter().map(|(x, y)| x + y).minmax().into_option() else {
        return Vec::new();
    };
    let mut strokes = Vec::new();
    for line in low / PITCH..=high / PITCH {
        let edges = corners.iter().copied().circular_tuple_windows();
        let crossings = edges.filter_map(|(from, to)| crossing(from, to, line * PITCH));
        let inside = crossings.sorted().tuples().filter(|(from, to)| from != to);
        strokes.extend(inside.map(<[Position; 2]>::from));
    }
    strokes
}

/// Where an edge crosses the line x + y = `sum`. A corner on the line counts as lying before it.
fn crossing(from: Position, to: Position, sum: i32) -> Option<Position> {
    let before = from.0 + from.1 - sum;
    let after = to.0 + to.1 - sum;
    ((before > 0) != (after > 0)).then(|| {
        let share = f64::from(before) / f64::from(before - after);
        let x = (f64::from(from.0) + share * f64::from(to.0 - from.0)).round() as i32;
        (x, sum - x)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strokes_end_on_the_outline() {
        let side = 3 * PITCH / 2;
        let square = [(0, 0), (side, 0), (side, side), (0, side)];
        let expected = [
            [(0, PITCH), (PITCH, 0)],
            [(PITCH / 2, side), (side, PITCH / 2)],
        ];
        assert_eq!(strokes(&square), expected);
        assert!(strokes(&[]).is_empty());
    }
}
