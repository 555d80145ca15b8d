//! The process window of a recipe.

use crate::figure::{Axis, Figure, GREY, INK, Key, Mark, Panel, Plot, Style, Symbol};
use filmfit::suggest::{Aim, Found, Window};
use filmfit::table::Frame;
use itertools::Itertools;

const MOST_PANELS: usize = 12;

impl Figure {
    /// The chance of meeting the goals along each factor of the best recipe. `None` where no goal is a limit.
    pub fn of_window(found: &Found) -> Option<Self> {
        let windows =
            Some(&found.outlooks.first()?.windows).filter(|windows| !windows.is_empty())?;
        let limits = found
            .goals
            .iter()
            .positions(|goal| matches!(goal.aim, Aim::Within(_)))
            .collect_vec();
        let singles = if limits.len() > 1 { &limits[..] } else { &[] };
        let (all, shade, chosen) = (
            Style::plain(INK),
            Style::plain(GREY).faint(0.25),
            Style {
                variant: 3,
                ..Style::plain(INK).hollow()
            },
        );
        let single = |index: usize| Style {
            variant: index % 5 + 1,
            ..Style::series(index)
        };
        let mut numbers = Frame::default();
        let panel = |window: &Window| {
            let (factor, own) = (
                &found.predictions.factors[window.factor],
                found.predictions.recipes.get(0)[window.factor],
            );
            let is_labels = factor.levels.is_some();
            let x = window
                .settings
                .iter()
                .zip(0..)
                .map(|(&setting, place)| if is_labels { f64::from(place) } else { setting })
                .collect_vec();
            let together = (0..x.len())
                .map(|at| {
                    window
                        .chances
                        .iter()
                        .map(|chances| chances[at])
                        .product::<f64>()
                })
                .collect_vec();
            let series = singles
                .iter()
                .enumerate()
                .map(|(index, &at)| {
                    (
                        found.goals[at].text.as_str(),
                        &window.chances[at],
                        single(index),
                    )
                })
                .chain([("all goals", &together, all)]);
            let mut marks = Vec::from_iter(
                window
                    .from
                    .zip(window.to)
                    .map(|ends| Mark::rectangle(ends, (-4.0, 104.0), shade)),
            );
            numbers.columns.push((
                factor.quantity.label(),
                factor.column(window.settings.iter().copied()),
            ));
            for (name, chances, style) in series {
                numbers.numbers(format!("chance of {name}"), chances.iter().copied());
                let points = x
                    .iter()
                    .zip(chances)
                    .map(|(&x, chance)| (x, 100.0 * chance))
                    .collect();
                marks.push(if is_labels {
                    Mark::Points(points, style)
                } else {
                    Mark::Line(points, style)
                });
            }
            marks.extend(
                window
                    .settings
                    .iter()
                    .position(|&setting| setting == own)
                    .map(|at| Mark::Disc((x[at], 100.0 * together[at]), 24, chosen)),
            );
            let x = if is_labels {
                Axis::labels(
                    factor.quantity.label(),
                    window.settings.iter().map(|&code| factor.show(code)),
                )
            } else {
                Axis::around(factor.quantity.label(), x)
            };
            Panel::new(x, Axis::between("Chance (%)", (-4.0, 104.0)), marks)
        };
        let panels = windows.iter().take(MOST_PANELS).map(panel).collect();
        let mut legend = vec![
            Key::new("recipe", chosen, Symbol::Marker),
            Key::new("window", shade, Symbol::Patch),
            Key::new("all goals", all, Symbol::Line),
        ];
        legend.extend(
            singles
                .iter()
                .enumerate()
                .map(|(index, &at)| Key::new(&found.goals[at].text, single(index), Symbol::Both)),
        );
        let caption =
            "The chance that a new run meets the goals as one factor moves away from the best recipe.".to_owned();
        Some(Plot::grid(panels, legend).into_figure("window".to_owned(), caption, numbers))
    }
}
