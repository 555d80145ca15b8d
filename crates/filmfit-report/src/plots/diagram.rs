//! The diagram of a network.

use crate::figure::{
    Anchor, Axis, Figure, Framing, GREY, INK, Mark, Panel, Plot, Style, TEXT, text_width,
};
use filmfit::study::Study;
use filmfit::table::Frame;
use itertools::Itertools;

const RADIUS: i32 = 30;

pub fn network(study: &Study, at: usize) -> Figure {
    let (response, data) = (&study.responses[at], &study.data);
    let varied =
        (0..data.factors.len()).filter(|&factor| data.range(factor).0 < data.range(factor).1);
    let inputs = varied
        .map(|factor| data.factors[factor].quantity.bare())
        .collect_vec();
    let widths = &response.featured().widths;
    let layers = [inputs.len()]
        .into_iter()
        .chain(widths.iter().copied())
        .chain([1])
        .collect_vec();
    let room = |name: &str| f64::from(text_width(name).min(760) + 2 * RADIUS);
    let (left, right) = (
        inputs.iter().map(|name| room(name)).fold(150.0, f64::max),
        room(response.quantity.bare()).max(150.0),
    );
    let (between, tallest) = (
        230.0 * (layers.len() - 1) as f64,
        layers.iter().max().copied().unwrap_or(1).max(4),
    );
    let width = (left + between + right + 100.0).max(1700.0);
    let spacing = (width - 100.0 - left - right) / (layers.len() - 1) as f64;
    let unit = |layer: usize, unit: usize| {
        (
            left + spacing * layer as f64,
            (layers[layer] as f64 - 1.0) / 2.0 - unit as f64,
        )
    };
    let edges = (1..layers.len()).flat_map(|layer| {
        (0..layers[layer - 1])
            .cartesian_product(0..layers[layer])
            .map(move |(from, to)| [unit(layer - 1, from), unit(layer, to)])
    });
    let mut marks = vec![Mark::Segments(
        edges.collect(),
        Style::plain(GREY).faint(0.7),
    )];
    let (foot, last, beside) = (
        -(tallest as f64) / 2.0 - 0.3,
        layers.len() - 1,
        f64::from(RADIUS + TEXT / 3),
    );
    for (layer, &count) in layers.iter().enumerate() {
        let (style, words) = match layer {
            0 => (Style::series(0).hollow(), "inputs".to_owned()),
            _ if layer == last => (
                Style {
                    variant: 0,
                    ..Style::series(1)
                },
                "output".to_owned(),
            ),
            _ => (Style::series(0), format!("{count} tanh")),
        };
        marks.extend((0..count).map(|index| Mark::Disc(unit(layer, index), RADIUS, style)));
        marks.push(Mark::Text(
            (unit(layer, 0).0, foot),
            words,
            Anchor::Centre,
            INK,
        ));
    }
    marks.extend(inputs.iter().enumerate().map(|(index, name)| {
        Mark::Text(
            (left - beside, unit(0, index).1),
            (*name).to_owned(),
            Anchor::Left,
            INK,
        )
    }));
    marks.push(Mark::Text(
        (unit(last, 0).0 + beside, 0.0),
        response.quantity.bare().to_owned(),
        Anchor::Right,
        INK,
    ));
    let (x, y) = (
        Axis::between("", (0.0, width - 90.0)),
        Axis::between("", (foot - 0.4, tallest as f64 / 2.0)),
    );
    let panel = Panel {
        frame: Framing::None,
        ..Panel::new(
            Axis {
                ticks: Vec::new(),
                ..x
            },
            y,
            marks,
        )
    };
    let mut numbers = Frame::default();
    numbers
        .numbers("layer", (0..layers.len()).map(|layer| layer as f64))
        .numbers("units", layers.iter().map(|&count| count as f64));
    let caption = format!(
        "The chosen network for {}, with hidden widths {}. Adjacent layers are fully connected, and the output is linear.",
        response.quantity.bare(),
        widths.iter().join("-")
    );
    Plot {
        width: width as i32,
        ..Plot::single(panel, 100 * (tallest as i32 + 1), Vec::new())
    }
    .into_figure(
        super::name("network", at, &response.quantity),
        caption,
        numbers,
    )
}
