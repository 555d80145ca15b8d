//! The diagram of a network. Its x axis is in lengths, and its y axis counts units.

use super::file_stem;
use super::view::varied_factors;
use crate::figure::{
    Anchor, Axis, Figure, Framing, GREY, INK, Mark, Panel, Pattern, Plot, Point, SINGLE_COLUMN,
    Style, TEXT, label_width,
};
use crate::text::study::shape_name;
use filmfit::study::Study;
use filmfit::table::Frame;
use itertools::{Itertools, chain};

const UNIT_RADIUS: i32 = 30;
const UNIT_SPACING: i32 = 100;
const LEAST_LAYER_SPACING: f64 = 230.0;
const LEAST_NAME_ROOM: f64 = 150.0;
/// The part of the figure's width that lies outside the diagram.
const MARGINS: f64 = 100.0;

pub fn network(study: &Study, response: usize) -> Figure {
    let quantity = &study.responses[response].quantity;
    let hidden = &study.responses[response].featured().widths;
    let inputs = varied_factors(&study.data)
        .map(|factor| study.data.factors[factor].quantity.bare())
        .collect_vec();
    let diagram = Diagram::new(&inputs, hidden, quantity.bare());

    let mut marks = vec![diagram.edges()];
    marks.extend((0..diagram.layers.len()).flat_map(|layer| diagram.layer(layer)));
    marks.extend(diagram.names(&inputs, quantity.bare()));

    let mut numbers = Frame::default();
    numbers
        .numbers("layer", (0..diagram.layers.len()).map(|layer| layer as f64))
        .numbers("units", diagram.layers.iter().map(|&units| units as f64));
    let caption = format!(
        "The chosen network for {}, with hidden widths {}. \
         Adjacent layers are fully connected, and the output is linear.",
        quantity.bare(),
        shape_name(hidden)
    );
    let name = file_stem("network", response, quantity);
    diagram.plot(marks).into_figure(name, caption, numbers)
}

/// Where the units stand.
struct Diagram {
    /// The units of each layer, from the inputs to the output.
    layers: Vec<usize>,
    /// The x of the inputs.
    left: f64,
    layer_spacing: f64,
    width: f64,
    /// In units.
    height: usize,
}

impl Diagram {
    fn new(inputs: &[&str], hidden: &[usize], output: &str) -> Self {
        let layers = chain!([inputs.len()], hidden.iter().copied(), [1]).collect_vec();
        let left = name_room(inputs);
        let right = name_room(&[output]);
        let gaps = (layers.len() - 1) as f64;
        let least_width = left + LEAST_LAYER_SPACING * gaps + right + MARGINS;
        let width = least_width.max(f64::from(SINGLE_COLUMN));
        Self {
            left,
            layer_spacing: (width - MARGINS - left - right) / gaps,
            width,
            height: layers.iter().copied().fold(4, usize::max),
            layers,
        }
    }

    fn x(&self, layer: usize) -> f64 {
        self.left + self.layer_spacing * layer as f64
    }

    /// The centres of a layer's units, from the top.
    fn units(&self, layer: usize) -> impl Iterator<Item = Point> + Clone {
        let x = self.x(layer);
        let top = (self.layers[layer] as f64 - 1.0) / 2.0;
        (0..self.layers[layer]).map(move |unit| (x, top - unit as f64))
    }

    /// The y of the words under the layers.
    fn foot(&self) -> f64 {
        -(self.height as f64) / 2.0 - 0.3
    }

    fn edges(&self) -> Mark {
        let edges = (1..self.layers.len())
            .flat_map(|layer| self.units(layer - 1).cartesian_product(self.units(layer)))
            .map(|(from, to)| [from, to]);
        Mark::Segments(edges.collect(), Style::plain(GREY).faint(0.7))
    }

    /// A layer's units, and the words under them.
    fn layer(&self, layer: usize) -> Vec<Mark> {
        let is_output = layer + 1 == self.layers.len();
        let style = match layer {
            0 => Style::series(0).hollow(),
            _ if is_output => Style::series(1).with_pattern(Pattern::Circle),
            _ => Style::series(0),
        };
        let words = match layer {
            0 => "inputs".to_owned(),
            _ if is_output => "output".to_owned(),
            _ => format!("{} tanh", self.layers[layer]),
        };
        let unit = |centre| Mark::Marker {
            centre,
            radius: UNIT_RADIUS,
            style,
        };
        let words = Mark::text((self.x(layer), self.foot()), words, Anchor::Centre, INK);
        self.units(layer).map(unit).chain([words]).collect()
    }

    /// The names beside the inputs and the output.
    fn names(&self, inputs: &[&str], output: &str) -> Vec<Mark> {
        let gap = f64::from(UNIT_RADIUS + TEXT / 3);
        let mut marks = Vec::new();
        for ((x, y), &name) in self.units(0).zip(inputs) {
            marks.push(Mark::text((x - gap, y), name, Anchor::Left, INK));
        }
        let output_x = self.x(self.layers.len() - 1);
        marks.push(Mark::text(
            (output_x + gap, 0.0),
            output,
            Anchor::Right,
            INK,
        ));
        marks
    }

    fn plot(&self, marks: Vec<Mark>) -> Plot {
        let x = Axis::blank(0.0..self.width - 90.0);
        let y = Axis::blank(self.foot() - 0.4..self.height as f64 / 2.0);
        let panel = Panel::new(x, y, marks).with_framing(Framing::None);
        Plot::new(vec![panel], Vec::new())
            .with_width(self.width as i32)
            .with_panel_height(UNIT_SPACING * (self.height as i32 + 1))
    }
}

/// The room that the longest of some names takes beside its unit.
fn name_room(names: &[&str]) -> f64 {
    let room = |name: &&str| f64::from(label_width(name) + 2 * UNIT_RADIUS);
    names.iter().map(room).fold(LEAST_NAME_ROOM, f64::max)
}
