//! The networks as one ONNX graph, in double precision. A category's input is its label, as a string.

use super::Exported;
use crate::dataset::{Dataset, Input};
use itertools::Itertools;
use prost::Message;

const STRING: i32 = 8;
const DOUBLE: i32 = 11;
/// ONNX Runtime's optimiser drops an `Add` or `Sub` of a number that is 0 in single precision,
/// such as 1e-48. It leaves a `Sum` alone.
const ADD_NUMBER: &str = "Sum";

/// The parts of onnx.proto that are needed, under its own field numbers.
#[derive(Clone, PartialEq, Message)]
struct File {
    #[prost(int64, tag = "1")]
    ir_version: i64,
    #[prost(string, tag = "2")]
    producer_name: String,
    #[prost(string, tag = "3")]
    producer_version: String,
    #[prost(string, tag = "6")]
    doc_string: String,
    #[prost(message, optional, tag = "7")]
    graph: Option<Graph>,
    #[prost(message, repeated, tag = "8")]
    opset_import: Vec<OperatorSet>,
}

#[derive(Clone, PartialEq, Message)]
struct OperatorSet {
    #[prost(string, tag = "1")]
    domain: String,
    #[prost(int64, tag = "2")]
    version: i64,
}

#[derive(Clone, PartialEq, Message)]
struct Graph {
    #[prost(message, repeated, tag = "1")]
    node: Vec<Node>,
    #[prost(string, tag = "2")]
    name: String,
    #[prost(message, repeated, tag = "5")]
    initializer: Vec<Tensor>,
    #[prost(message, repeated, tag = "11")]
    input: Vec<Port>,
    #[prost(message, repeated, tag = "12")]
    output: Vec<Port>,
}

#[derive(Clone, PartialEq, Message)]
struct Node {
    #[prost(string, repeated, tag = "1")]
    input: Vec<String>,
    #[prost(string, tag = "2")]
    output: String,
    #[prost(string, tag = "4")]
    op_type: String,
    #[prost(message, repeated, tag = "5")]
    attribute: Vec<Attribute>,
    #[prost(string, tag = "7")]
    domain: String,
}

#[derive(Clone, PartialEq, Message)]
struct Attribute {
    #[prost(string, tag = "1")]
    name: String,
    #[prost(float, optional, tag = "2")]
    f: Option<f32>,
    #[prost(int64, optional, tag = "3")]
    i: Option<i64>,
    #[prost(float, repeated, tag = "7")]
    floats: Vec<f32>,
    #[prost(string, repeated, tag = "9")]
    strings: Vec<String>,
    /// 1 for `f`, 2 for `i`, 6 for `floats` and 8 for `strings`.
    #[prost(int32, tag = "20")]
    kind: i32,
}

#[derive(Clone, PartialEq, Message)]
struct Tensor {
    #[prost(int64, repeated, tag = "1")]
    dims: Vec<i64>,
    #[prost(int32, tag = "2")]
    data_type: i32,
    #[prost(string, tag = "8")]
    name: String,
    #[prost(double, repeated, tag = "10")]
    double_data: Vec<f64>,
}

#[derive(Clone, PartialEq, Message)]
struct Port {
    #[prost(string, tag = "1")]
    name: String,
    #[prost(message, optional, tag = "2")]
    kind: Option<Type>,
}

#[derive(Clone, PartialEq, Message)]
struct Type {
    #[prost(message, optional, tag = "1")]
    tensor_type: Option<TensorType>,
}

#[derive(Clone, PartialEq, Message)]
struct TensorType {
    #[prost(int32, tag = "1")]
    elem_type: i32,
    #[prost(message, optional, tag = "2")]
    shape: Option<Dimensions>,
}

#[derive(Clone, PartialEq, Message)]
struct Dimensions {
    #[prost(message, repeated, tag = "1")]
    dim: Vec<Dimension>,
}

#[derive(Clone, PartialEq, Message)]
struct Dimension {
    #[prost(int64, optional, tag = "1")]
    dim_value: Option<i64>,
    #[prost(string, optional, tag = "2")]
    dim_param: Option<String>,
}

/// An N × 1 input or output.
fn port(name: &str, elem_type: i32) -> Port {
    let dim = vec![
        Dimension {
            dim_param: Some("N".to_owned()),
            dim_value: None,
        },
        Dimension {
            dim_value: Some(1),
            dim_param: None,
        },
    ];
    Port {
        name: name.to_owned(),
        kind: Some(Type {
            tensor_type: Some(TensorType {
                elem_type,
                shape: Some(Dimensions { dim }),
            }),
        }),
    }
}

fn attribute(name: &str, kind: i32) -> Attribute {
    Attribute {
        name: name.to_owned(),
        kind,
        ..Attribute::default()
    }
}

impl Graph {
    /// Inner names start with a space, which no column's does.
    fn constant(&mut self, dims: &[usize], double_data: Vec<f64>) -> String {
        let name = format!(" c{}", self.initializer.len());
        self.initializer.push(Tensor {
            dims: dims.iter().map(|&size| size as i64).collect(),
            data_type: DOUBLE,
            name: name.clone(),
            double_data,
        });
        name
    }

    fn apply(&mut self, op_type: &str, inputs: &[&str], attribute: Vec<Attribute>) -> String {
        let (output, domain) = (
            format!(" n{}", self.node.len()),
            if op_type == "LabelEncoder" {
                "ai.onnx.ml"
            } else {
                ""
            },
        );
        let input = inputs.iter().map(|&name| name.to_owned()).collect();
        self.node.push(Node {
            input,
            output: output.clone(),
            op_type: op_type.to_owned(),
            attribute,
            domain: domain.to_owned(),
        });
        output
    }

    fn with_number(&mut self, op_type: &str, input: &str, number: f64) -> String {
        let number = self.constant(&[], vec![number]);
        self.apply(op_type, &[input, &number], Vec::new())
    }

    fn as_double(&mut self, input: &str) -> String {
        self.apply(
            "Cast",
            &[input],
            vec![Attribute {
                i: Some(DOUBLE.into()),
                ..attribute("to", 2)
            }],
        )
    }

    /// `input`, or `otherwise` in the rows to which the factor does not apply.
    fn unless_control(
        &mut self,
        data: &Dataset,
        values: &[String],
        factor: usize,
        input: String,
        otherwise: f64,
    ) -> String {
        data.controls
            .iter()
            .filter(|control| control.factor == factor)
            .fold(input, |input, control| {
                let (is_control, otherwise) = (
                    self.with_number("Equal", &values[control.category], control.level as f64),
                    self.constant(&[], vec![otherwise]),
                );
                self.apply("Where", &[&is_control, &otherwise, &input], Vec::new())
            })
    }

    /// Each factor as a number or a code. An unknown label gives NaN.
    fn factors(&mut self, data: &Dataset) -> Vec<String> {
        let value = |factor: &crate::dataset::Factor| {
            self.input.push(port(
                &factor.quantity.name,
                if factor.levels.is_some() {
                    STRING
                } else {
                    DOUBLE
                },
            ));
            let Some(levels) = &factor.levels else {
                return factor.quantity.name.clone();
            };
            let table = vec![
                Attribute {
                    strings: levels.clone(),
                    ..attribute("keys_strings", 8)
                },
                Attribute {
                    floats: (0..levels.len()).map(|code| code as f32).collect(),
                    ..attribute("values_floats", 6)
                },
                Attribute {
                    f: Some(f32::NAN),
                    ..attribute("default_float", 1)
                },
            ];
            let code = self.apply("LabelEncoder", &[&factor.quantity.name], table);
            self.as_double(&code)
        };
        data.factors.iter().map(value).collect()
    }

    /// `zero` is 0 in each row, or NaN where a factor that applies has no value.
    fn response(&mut self, data: &Dataset, values: &[String], zero: &str, exported: &Exported) {
        let scaling = &exported.network.scaling;
        let encode = |input: &Input| match *input {
            Input::Scaled {
                factor,
                scale,
                absent,
            } => {
                let centred = self.with_number(ADD_NUMBER, &values[factor], -scale.centre);
                let scaled = self.with_number("Div", &centred, scale.half);
                self.unless_control(data, values, factor, scaled, absent)
            }
            Input::Level { factor, level } => {
                let is_level = self.with_number("Equal", &values[factor], level as f64);
                let indicator = self.as_double(&is_level);
                self.unless_control(data, values, factor, indicator, 0.0)
            }
        };
        let columns = scaling.inputs.inputs.iter().map(encode).collect_vec();
        let columns = if columns.is_empty() {
            vec![zero]
        } else {
            columns.iter().map(String::as_str).collect()
        };
        let mut x = self.apply(
            "Concat",
            &columns,
            vec![Attribute {
                i: Some(1),
                ..attribute("axis", 2)
            }],
        );
        for (layer, (inputs, weights)) in exported.network.network.layers().enumerate() {
            let units = weights.chunks(inputs + 1);
            let matrix = units
                .clone()
                .flat_map(|unit| if inputs == 0 { &[0.0][..] } else { &unit[1..] })
                .copied()
                .collect();
            let (matrix, biases) = (
                self.constant(&[units.len(), inputs.max(1)], matrix),
                self.constant(&[units.len()], units.map(|unit| unit[0]).collect()),
            );
            x = if layer > 0 {
                self.apply("Tanh", &[&x], Vec::new())
            } else {
                x
            };
            x = self.apply(
                "Gemm",
                &[&x, &matrix, &biases],
                vec![Attribute {
                    i: Some(1),
                    ..attribute("transB", 2)
                }],
            );
        }
        let steps = [
            ("Mul", Some(scaling.output.half)),
            (ADD_NUMBER, Some(scaling.output.centre)),
            ("Max", exported.limits.lower),
            ("Min", exported.limits.upper),
        ];
        let held = steps
            .into_iter()
            .filter_map(|(op_type, number)| Some((op_type, number?)))
            .fold(x, |x, (op_type, number)| {
                self.with_number(op_type, &x, number)
            });
        self.apply("Add", &[&held, zero], Vec::new());
        self.node
            .last_mut()
            .expect("a node was just added")
            .output
            .clone_from(&exported.quantity.name);
        self.output.push(port(&exported.quantity.name, DOUBLE));
    }
}

pub(super) fn write(data: &Dataset, responses: &[Exported]) -> Vec<u8> {
    let mut graph = Graph {
        name: "filmfit".to_owned(),
        ..Graph::default()
    };
    let values = graph.factors(data);
    let zero_of = |(factor, value): (usize, &String)| {
        let zero = graph.with_number("Mul", value, 0.0);
        graph.unless_control(data, &values, factor, zero, 0.0)
    };
    let zeros = values.iter().enumerate().map(zero_of).collect_vec();
    let zero = zeros
        .into_iter()
        .reduce(|a, b| graph.apply("Add", &[&a, &b], Vec::new()))
        .expect("a model has a factor");
    responses
        .iter()
        .for_each(|exported| graph.response(data, &values, &zero, exported));
    let file = File {
        ir_version: 8,
        producer_name: "filmfit".to_owned(),
        producer_version: crate::VERSION.to_owned(),
        doc_string: responses.iter().map(Exported::statement).join("\n"),
        graph: Some(graph),
        opset_import: [("", 13), ("ai.onnx.ml", 2)]
            .map(|(domain, version)| OperatorSet {
                domain: domain.to_owned(),
                version,
            })
            .to_vec(),
    };
    file.encode_to_vec()
}
