//! Adds nodes and constants to a graph. Each function returns the name of the tensor that it makes.
//!
//! These inner names start with a space, which no column's name does.

use super::proto::{Attribute, DOUBLE, Graph, Node, OperatorSet, Port, Tensor};

const STANDARD_DOMAIN: &str = "";
const ML_DOMAIN: &str = "ai.onnx.ml";

/// The versions of the operators that are used here.
pub(super) fn operator_sets() -> Vec<OperatorSet> {
    let set = |domain: &str, version: i64| OperatorSet {
        domain: domain.to_owned(),
        version,
    };
    vec![set(STANDARD_DOMAIN, 13), set(ML_DOMAIN, 2)]
}

impl Graph {
    pub fn constant(&mut self, dims: &[usize], values: Vec<f64>) -> String {
        let name = format!(" c{}", self.initializer.len());
        self.initializer.push(Tensor {
            dims: dims.iter().map(|&size| size as i64).collect(),
            data_type: DOUBLE,
            name: name.clone(),
            double_data: values,
        });
        name
    }

    pub fn scalar(&mut self, value: f64) -> String {
        self.constant(&[], vec![value])
    }

    /// A standard operator that has no attributes.
    pub fn apply(&mut self, operator: &str, inputs: &[&str]) -> String {
        self.add_node(STANDARD_DOMAIN, operator, inputs, Vec::new())
    }

    /// An operator whose second input is a number.
    pub fn with_number(&mut self, operator: &str, input: &str, number: f64) -> String {
        let number = self.scalar(number);
        self.apply(operator, &[input, &number])
    }

    pub fn add_number(&mut self, input: &str, number: f64) -> String {
        // ONNX Runtime's optimiser drops an `Add` or `Sub` of a number that is 0 in single
        // precision, such as 1e-48. It leaves a `Sum` alone.
        self.with_number("Sum", input, number)
    }

    pub fn cast_to_double(&mut self, input: &str) -> String {
        let to = Attribute::integer("to", DOUBLE.into());
        self.add_node(STANDARD_DOMAIN, "Cast", &[input], vec![to])
    }

    /// Columns side by side, as a matrix.
    pub fn concatenate(&mut self, columns: &[&str]) -> String {
        let axis = Attribute::integer("axis", 1);
        self.add_node(STANDARD_DOMAIN, "Concat", columns, vec![axis])
    }

    /// input · weightsᵀ + biases.
    pub fn affine(&mut self, input: &str, weights: &str, biases: &str) -> String {
        let transposed = Attribute::integer("transB", 1);
        self.add_node(
            STANDARD_DOMAIN,
            "Gemm",
            &[input, weights, biases],
            vec![transposed],
        )
    }

    /// Each label's place among `levels`, or NaN for an unknown one.
    pub fn encode_labels(&mut self, input: &str, levels: &[String]) -> String {
        let codes = (0..levels.len()).map(|code| code as f32).collect();
        let table = vec![
            Attribute::strings("keys_strings", levels.to_vec()),
            Attribute::floats("values_floats", codes),
            Attribute::float("default_float", f32::NAN),
        ];
        let codes = self.add_node(ML_DOMAIN, "LabelEncoder", &[input], table);
        self.cast_to_double(&codes)
    }

    /// Makes the last node's result an output of the graph, under `name`.
    pub fn output_last_as(&mut self, name: &str) {
        let last = self.node.last_mut().expect("a node was added");
        last.output = name.to_owned();
        self.output.push(Port::column(name, DOUBLE));
    }

    fn add_node(
        &mut self,
        domain: &str,
        operator: &str,
        inputs: &[&str],
        attributes: Vec<Attribute>,
    ) -> String {
        let output = format!(" n{}", self.node.len());
        self.node.push(Node {
            input: inputs.iter().map(|&name| name.to_owned()).collect(),
            output: output.clone(),
            op_type: operator.to_owned(),
            attribute: attributes,
            domain: domain.to_owned(),
        });
        output
    }
}
