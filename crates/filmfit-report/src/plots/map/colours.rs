//! The map's bands of colour, and the bar that explains them.

use crate::figure::{Axis, Colour, Framing, Mark, Panel, Style, round_step};

/// Bands of one round width that cover a range.
pub(super) struct ColourScale {
    pub step: f64,
    /// Where the lowest band starts, in steps from zero.
    first: f64,
    count: usize,
}

pub(super) struct Band {
    pub start: f64,
    pub style: Style,
}

impl ColourScale {
    pub fn covering(low: f64, high: f64) -> Self {
        let step = round_step((high - low) / 11.0);
        let first = (low / step).floor();
        let count = ((high / step).ceil() - first) as usize;
        Self { step, first, count }
    }

    /// From the lowest up. Each is painted up to the top, over those before it.
    pub fn bands(&self) -> impl Iterator<Item = Band> {
        (0..self.count).map(|band| Band {
            start: self.start_of(band),
            style: Style::plain(viridis((band as f64 + 0.5) / self.count as f64)),
        })
    }

    pub fn colour_bar(&self, title: String) -> Panel {
        let top = self.start_of(self.count);
        let bands_per_tick = if self.count > 7 { 2.0 } else { 1.0 };
        let axis = Axis::stepped(title, self.start_of(0)..top, bands_per_tick * self.step);
        let swatch = |band: Band| Mark::rectangle(0.0..1.0, band.start..top, band.style);
        let swatches = self.bands().map(swatch).collect();
        Panel::new(Axis::blank(0.0..1.0), axis, swatches).with_framing(Framing::ColourBar)
    }

    fn start_of(&self, band: usize) -> f64 {
        (self.first + band as f64) * self.step
    }
}

/// Viridis is even in lightness, so it survives grey print and colour blindness.
fn viridis(share: f64) -> Colour {
    let colorous::Color { r, g, b } = colorous::VIRIDIS.eval_continuous(share);
    Colour(r, g, b)
}
