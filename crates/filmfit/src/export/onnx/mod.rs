//! The networks as one ONNX graph, in double precision. A category's input is its label, as a string.

mod operators;
mod proto;

use super::{Exported, Layer};
use crate::dataset::{Dataset, Factor, Input};
use itertools::Itertools;
use prost::Message;
use proto::{DOUBLE, File, Graph, Port, STRING};

pub(super) fn write(data: &Dataset, responses: &[Exported]) -> Vec<u8> {
    let mut builder = Builder::with_inputs(data);
    let zero = builder.zero_or_nan();
    for exported in responses {
        builder.add_response(exported, &zero);
    }
    let file = File {
        ir_version: 8,
        producer_name: "filmfit".to_owned(),
        producer_version: crate::VERSION.to_owned(),
        doc_string: responses.iter().map(Exported::statement).join("\n"),
        graph: Some(builder.graph),
        opset_import: operators::operator_sets(),
    };
    file.encode_to_vec()
}

/// A graph that is being built. A `String` here is the name of a tensor with one row for each recipe.
struct Builder<'a> {
    graph: Graph,
    data: &'a Dataset,
    /// Each factor as a number or a code.
    settings: Vec<String>,
}

impl<'a> Builder<'a> {
    fn with_inputs(data: &'a Dataset) -> Self {
        let mut graph = Graph {
            name: "filmfit".to_owned(),
            ..Graph::default()
        };
        let settings = data
            .factors
            .iter()
            .map(|factor| add_input(&mut graph, factor))
            .collect();
        Self {
            graph,
            data,
            settings,
        }
    }

    /// 0 in each row, or NaN where a factor that applies has no value or an unknown label.
    /// Adding it to an output keeps such a row from getting a number.
    fn zero_or_nan(&mut self) -> String {
        let mut zeros = Vec::new();
        for factor in 0..self.settings.len() {
            let zero = self.graph.with_number("Mul", &self.settings[factor], 0.0);
            zeros.push(self.where_it_applies(factor, zero, 0.0));
        }
        zeros
            .into_iter()
            .reduce(|sum, zero| self.graph.apply("Add", &[&sum, &zero]))
            .expect("a model has a factor")
    }

    fn add_response(&mut self, exported: &Exported, zero: &str) {
        let scaling = &exported.network.scaling;
        let mut values = self.network_inputs(&scaling.inputs.inputs, zero);
        for layer in exported.layers() {
            values = self.layer(&layer, &values);
        }
        values = self.graph.with_number("Mul", &values, scaling.output.half);
        values = self.graph.add_number(&values, scaling.output.centre);
        if let Some(lower) = exported.bounds.lower {
            values = self.graph.with_number("Max", &values, lower);
        }
        if let Some(upper) = exported.bounds.upper {
            values = self.graph.with_number("Min", &values, upper);
        }
        self.graph.apply("Add", &[&values, zero]);
        self.graph.output_last_as(&exported.quantity.name);
    }

    /// A matrix cannot be empty, so a network without inputs gets the column `zero`.
    fn network_inputs(&mut self, inputs: &[Input], zero: &str) -> String {
        let columns = inputs.iter().map(|input| self.encode(input)).collect_vec();
        if columns.is_empty() {
            return self.graph.concatenate(&[zero]);
        }
        self.graph
            .concatenate(&columns.iter().map(String::as_str).collect_vec())
    }

    fn encode(&mut self, input: &Input) -> String {
        let factor = input.factor();
        let setting = &self.settings[factor];
        match *input {
            Input::Scaled { scale, absent, .. } => {
                let centred = self.graph.add_number(setting, -scale.centre);
                let scaled = self.graph.with_number("Div", &centred, scale.half);
                self.where_it_applies(factor, scaled, absent)
            }
            Input::Level { level, .. } => {
                let is_level = self.graph.with_number("Equal", setting, level as f64);
                let indicator = self.graph.cast_to_double(&is_level);
                self.where_it_applies(factor, indicator, 0.0)
            }
        }
    }

    fn layer(&mut self, layer: &Layer, inputs: &str) -> String {
        let units = layer.units.len();
        let columns = layer.inputs.max(1);
        let mut weights = layer
            .units
            .iter()
            .flat_map(|unit| unit.weights)
            .copied()
            .collect_vec();
        // The column that stands in for no inputs has weights of zero.
        weights.resize(units * columns, 0.0);
        let biases = layer.units.iter().map(|unit| unit.bias).collect();

        let weights = self.graph.constant(&[units, columns], weights);
        let biases = self.graph.constant(&[units], biases);
        let sums = self.graph.affine(inputs, &weights, &biases);
        if layer.is_output {
            sums
        } else {
            self.graph.apply("Tanh", &[&sums])
        }
    }

    /// `values`, but `otherwise` in the rows of controls to which the factor does not apply.
    fn where_it_applies(&mut self, factor: usize, mut values: String, otherwise: f64) -> String {
        let controls = self.data.controls.iter();
        for control in controls.filter(|control| control.factor == factor) {
            let category = &self.settings[control.category];
            let is_control = self
                .graph
                .with_number("Equal", category, control.level as f64);
            let otherwise = self.graph.scalar(otherwise);
            values = self
                .graph
                .apply("Where", &[&is_control, &otherwise, &values]);
        }
        values
    }
}

/// Makes the factor an input of the graph, and gives it as a number or a code.
fn add_input(graph: &mut Graph, factor: &Factor) -> String {
    let name = &factor.quantity.name;
    match &factor.levels {
        Some(levels) => {
            graph.input.push(Port::column(name, STRING));
            graph.encode_labels(name, levels)
        }
        None => {
            graph.input.push(Port::column(name, DOUBLE));
            name.clone()
        }
    }
}
