//! The sharpest bends that a factor's settings can show.
//!
//! A bend c turns within 1 / c of one end of the range. If that is much less than the gap between the
//! two outermost settings, no run can tell how steep the end is, and a recipe just outside it would
//! get a wild prediction.

/// A bend turns within no less than this share of that gap.
const LEAST_SHARE_OF_GAP: f64 = 0.125;

/// The least and the greatest bend. A negative one is steep at the upper end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::model::gp) struct Sharpest(f64, f64);

impl Sharpest {
    pub const ANY: Self = Self(f64::NEG_INFINITY, f64::INFINITY);

    /// The `settings` are distinct, in order, and scaled to [0, 1].
    pub fn of(settings: &[f64]) -> Self {
        let (Some([_, second]), Some([last_but_one, _])) =
            (settings.first_chunk(), settings.last_chunk())
        else {
            return Self::ANY;
        };
        let within = |gap: f64| (LEAST_SHARE_OF_GAP * gap.abs()).recip();
        Self(-within(1.0 - last_but_one), within(*second))
    }

    pub fn hold(self, bend: f64) -> f64 {
        bend.clamp(self.0, self.1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn close_settings_at_an_end_allow_a_sharp_bend_there() {
        let sharpest = Sharpest::of(&[0.0, 0.01, 0.5, 1.0]);
        assert_eq!(
            [-1e4, 3.0, 1e4].map(|bend| sharpest.hold(bend)),
            [-16.0, 3.0, 800.0]
        );
    }
}
