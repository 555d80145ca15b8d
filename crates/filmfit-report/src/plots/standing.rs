//! What a run's value is worth, and the marker that says so in every figure.

use crate::figure::{INK, Key, Pattern, Style, Symbol};
use filmfit::dataset::Side;
use filmfit::fit::Findings;
use filmfit::numbers::{listing, plain};
use filmfit::table::Frame;
use itertools::Itertools;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Standing {
    Measured,
    BelowLimit,
    AboveLimit,
    Suspect,
    Failed,
}

impl Standing {
    pub fn of(side: Side, is_suspect: bool) -> Self {
        match side {
            _ if is_suspect => Self::Suspect,
            Side::Below => Self::BelowLimit,
            Side::Exact => Self::Measured,
            Side::Above => Self::AboveLimit,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Measured => "measured",
            Self::BelowLimit => "below a limit",
            Self::AboveLimit => "above a limit",
            Self::Suspect => "suspect",
            Self::Failed => "failed",
        }
    }

    /// The marker of such a run in a series that has the style `series`.
    pub fn style(self, series: Style) -> Style {
        match self {
            Self::Measured => series,
            Self::BelowLimit => series.with_pattern(Pattern::TriangleDown).hollow(),
            Self::AboveLimit => series.with_pattern(Pattern::TriangleUp).hollow(),
            Self::Suspect => Style::plain(INK).with_pattern(Pattern::Square).hollow(),
            Self::Failed => series.with_pattern(Pattern::Cross),
        }
    }

    pub fn key(self, series: Style) -> Key {
        Key::new(self.name(), self.style(series), Symbol::Marker)
    }

    /// Each that occurs, once and in order.
    pub fn among(all: impl IntoIterator<Item = Self>) -> Vec<Self> {
        all.into_iter().sorted().dedup().collect()
    }

    /// Adds a column with each run's standing, unless all were simply measured.
    pub fn add_column(numbers: &mut Frame, runs: impl Iterator<Item = Self> + Clone) {
        if runs.clone().any(|standing| standing != Self::Measured) {
            numbers.texts("run is", runs.map(Self::name));
        }
    }
}

/// The sentence, after a space, that gives the suspect values. It is empty if there are none.
pub(super) fn describe_suspects(findings: &Findings) -> String {
    let suspects = &findings.discoveries.suspects;
    if suspects.is_empty() {
        return String::new();
    }
    let values = suspects.iter().map(|suspect| {
        let value = findings.quantity.amount(plain(suspect.measured));
        format!("{value} in row {}", suspect.row)
    });
    format!(
        " Suspect: {}. A value beyond the axis is drawn on its edge.",
        listing(values)
    )
}
