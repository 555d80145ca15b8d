//! What the user says that odd cells mean.

use super::cell::split_limit;
use super::grid::{Cell, Stored, tidied};
use crate::spec::Treatment;

/// Each cell with the text `from` is read as `to`.
struct Rule {
    from: String,
    to: String,
    stored: Stored,
}

pub(super) struct Treatments(Vec<Rule>);

impl Treatments {
    pub fn new(treatments: &[Treatment]) -> Self {
        let rule = |Treatment { from, to }: &Treatment| {
            let digits = split_limit(to.trim()).map_or(to.trim(), |(_, digits)| digits);
            let is_number = digits.parse().is_ok_and(f64::is_finite);
            Rule {
                from: tidied(from).into(),
                to: tidied(to).into(),
                stored: if is_number {
                    Stored::Number
                } else {
                    Stored::Text
                },
            }
        };
        Self(treatments.iter().map(rule).collect())
    }

    pub fn apply<'a>(&'a self, cell: Cell<'a>) -> Cell<'a> {
        let rule = self.0.iter().find(|rule| rule.from == cell.text);
        rule.map_or(cell, |rule| Cell {
            text: &rule.to,
            stored: rule.stored,
            ..cell
        })
    }

    /// The labels that mean themselves, as in `Std=Std`: no other label's spelling, and no summary.
    pub fn literal_labels(&self) -> Vec<String> {
        let kept = self.0.iter().filter(|rule| rule.from == rule.to);
        kept.map(|rule| rule.from.clone()).collect()
    }
}
