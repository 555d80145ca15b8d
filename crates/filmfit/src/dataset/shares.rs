//! Whether a name or unit says that a quantity is a share of a whole, or may change sign.

use super::Quantity;
use crate::table::names::{mentions, words};

/// How the words start that name a percentage which may pass 100 or change sign.
const UNBOUNDED: &str = "strain elongat change gain increas decreas swell shrink relative enhanc \
    deviat error retention recover improv expan growth uptake excess mismatch misfit delta δ \
    difference drift shift offset bias overshoot variation rsd sensitiv respons magnetoresist normali tmr gmr";
/// How the words start that name a quantity which may have either sign.
const SIGNED: &str = "stress strain bow warp curvature shift offset bias volt potential vth vfb charge \
    change delta δ difference temp seebeck birefring skew db log";

impl Quantity {
    pub(super) fn is_percent(&self) -> bool {
        self.label().contains('%')
            || self.name.to_lowercase().ends_with("pct")
            || mentions(&self.name, "pct percent percentage")
    }

    fn has_word_starting(&self, starts: &str) -> bool {
        let is_listed = |word: &String| {
            starts
                .split_whitespace()
                .any(|start| word.starts_with(start))
        };
        words(&self.name).iter().any(is_listed)
    }

    pub(super) fn is_signed(&self) -> bool {
        self.has_word_starting(SIGNED)
    }

    /// 100 for a percentage and 1 for a fraction, unless its name says that it may pass that or change sign.
    pub(super) fn whole(&self) -> Option<f64> {
        let is_rate = self.label().replace(' ', "").contains("%/");
        if is_rate || self.has_word_starting(UNBOUNDED) {
            None
        } else if self.is_percent() {
            Some(100.0)
        } else {
            (self.unit.is_none() && mentions(&self.name, "fraction frac share")).then_some(1.0)
        }
    }
}
