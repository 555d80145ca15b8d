//! The response as a model takes it: opened at a ceiling that it never reaches, then scaled.

use crate::dataset::Scale;

/// A map of the values under `top` onto an open range. With the span s = top − floor:
///
/// ```text
/// u = floor − s ln((top − y) / s)
/// ```
///
/// Near the floor u is y. With a logarithm after it, this is the complementary log-log link.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Ceiling {
    pub floor: f64,
    pub top: f64,
}

impl Ceiling {
    pub fn span(self) -> f64 {
        self.top - self.floor
    }

    /// Infinite from the top on.
    pub fn open(self, y: f64) -> f64 {
        let share = ((y - self.floor) / self.span()).min(1.0);
        self.floor - self.span() * (-share).ln_1p()
    }

    fn close(self, u: f64) -> f64 {
        self.floor - self.span() * ((self.floor - u) / self.span()).exp_m1()
    }
}

/// From the response's own unit to a model's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Output {
    pub ceiling: Option<Ceiling>,
    pub scale: Scale,
}

impl From<Scale> for Output {
    fn from(scale: Scale) -> Self {
        Self {
            ceiling: None,
            scale,
        }
    }
}

impl Output {
    pub fn apply(&self, y: f64) -> f64 {
        let opened = self.ceiling.map_or(y, |ceiling| ceiling.open(y));
        self.scale.apply(opened)
    }

    pub fn undo(&self, scaled: f64) -> f64 {
        let opened = self.scale.undo(scaled);
        self.ceiling.map_or(opened, |ceiling| ceiling.close(opened))
    }

    /// The derivative of [`Self::apply`].
    pub fn slope(&self, y: f64) -> f64 {
        let of_ceiling = |ceiling: Ceiling| ceiling.span() / (ceiling.top - y);
        self.ceiling.map_or(1.0, of_ceiling) / self.scale.half
    }
}
