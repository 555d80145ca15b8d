//! Each factor's effect as a bar, with its uncertainty.

use crate::figure::{Axis, Figure, GREY, INK, Key, Mark, Panel, Plot, Style, Symbol};
use crate::plots::{axis_title, file_stem, guide, list_height};
use crate::text::Fitted;
use crate::text::fit::clear_effects;
use filmfit::dataset::Quantity;
use filmfit::explain::Effect;
use filmfit::table::{Frame, without_unit};

pub fn effects(fitted: Fitted) -> Figure {
    let findings = fitted.findings;
    let (quantity, scale) = &shown_quantity(fitted);
    let effects = &findings.effects;
    let clear = clear_effects(findings);

    let mut marks = Vec::new();
    let mut extent = Vec::new();
    for (row, effect) in effects.iter().enumerate() {
        let y = row as f64;
        let change = scale * effect.change;
        let lower = change - scale * effect.uncertainty;
        let upper = change + scale * effect.uncertainty;
        let style = if clear.contains(&effect) {
            clear_style()
        } else {
            unclear_style()
        };
        marks.push(Mark::rectangle(0.0..change, y - 0.3..y + 0.3, style));
        marks.push(Mark::Segments(
            vec![[(lower, y), (upper, y)]],
            Style::plain(INK),
        ));
        extent.extend([0.0, lower, upper]);
    }
    let x = Axis::around(axis_title("Change in", quantity), extent);
    let y = Axis::categorical(
        "",
        effects.iter().map(|effect| without_unit(&effect.factor)),
    );
    marks.push(guide((0.0, y.start), (0.0, y.end)));

    let mut legend = Vec::new();
    if !clear.is_empty() {
        legend.push(Key::new("clear", clear_style(), Symbol::Patch));
    }
    if clear.len() < effects.len() {
        legend.push(Key::new("not clear", unclear_style(), Symbol::Patch));
    }
    let caption = format!(
        "The largest change of {} along each factor, averaged over measured recipes, \
         with its 90 % interval. Filled bars are clear effects.",
        quantity.bare()
    );
    let name = file_stem("effects", fitted.at, &findings.quantity);
    Plot::new(vec![Panel::new(x, y.reversed(), marks)], legend)
        .with_panel_height(list_height(effects.len()).max(300))
        .into_figure(name, caption, numbers(quantity, *scale, effects))
}

/// What changes, and the factor to its unit. For an outcome it is the first label's chance, in points.
fn shown_quantity(fitted: Fitted) -> (Quantity, f64) {
    let Some(labels) = fitted.labels() else {
        return (fitted.findings.quantity.clone(), 1.0);
    };
    let chance = Quantity {
        name: format!("chance of {}", labels[0]),
        unit: Some("points".to_owned()),
    };
    (chance, 100.0)
}

fn clear_style() -> Style {
    Style::series(0).faint(0.75)
}

fn unclear_style() -> Style {
    Style::plain(GREY).hollow().faint(0.75)
}

fn numbers(quantity: &Quantity, scale: f64, effects: &[Effect]) -> Frame {
    let changes = effects.iter().map(|effect| scale * effect.change);
    let uncertainties = effects.iter().map(|effect| scale * effect.uncertainty);
    let mut numbers = Frame::default();
    numbers
        .texts("factor", effects.iter().map(|effect| &effect.factor))
        .texts("from", effects.iter().map(|effect| &effect.from))
        .texts("to", effects.iter().map(|effect| &effect.to))
        .numbers(quantity.qualified("change"), changes)
        .numbers(quantity.qualified("uncertainty"), uncertainties);
    numbers
}
