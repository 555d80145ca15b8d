//! The parts of onnx.proto that are needed, under its own field numbers.

use prost::Message;

/// The types of a tensor's elements, from `TensorProto.DataType`.
pub(super) const STRING: i32 = 8;
pub(super) const DOUBLE: i32 = 11;

/// From `AttributeProto.AttributeType`.
enum AttributeKind {
    Float = 1,
    Integer = 2,
    Floats = 6,
    Strings = 8,
}

#[derive(Clone, PartialEq, Message)]
pub(super) struct File {
    #[prost(int64, tag = "1")]
    pub ir_version: i64,
    #[prost(string, tag = "2")]
    pub producer_name: String,
    #[prost(string, tag = "3")]
    pub producer_version: String,
    #[prost(string, tag = "6")]
    pub doc_string: String,
    #[prost(message, optional, tag = "7")]
    pub graph: Option<Graph>,
    #[prost(message, repeated, tag = "8")]
    pub opset_import: Vec<OperatorSet>,
}

#[derive(Clone, PartialEq, Message)]
pub(super) struct OperatorSet {
    #[prost(string, tag = "1")]
    pub domain: String,
    #[prost(int64, tag = "2")]
    pub version: i64,
}

#[derive(Clone, PartialEq, Message)]
pub(super) struct Graph {
    #[prost(message, repeated, tag = "1")]
    pub node: Vec<Node>,
    #[prost(string, tag = "2")]
    pub name: String,
    #[prost(message, repeated, tag = "5")]
    pub initializer: Vec<Tensor>,
    #[prost(message, repeated, tag = "11")]
    pub input: Vec<Port>,
    #[prost(message, repeated, tag = "12")]
    pub output: Vec<Port>,
}

#[derive(Clone, PartialEq, Message)]
pub(super) struct Node {
    #[prost(string, repeated, tag = "1")]
    pub input: Vec<String>,
    #[prost(string, tag = "2")]
    pub output: String,
    #[prost(string, tag = "4")]
    pub op_type: String,
    #[prost(message, repeated, tag = "5")]
    pub attribute: Vec<Attribute>,
    #[prost(string, tag = "7")]
    pub domain: String,
}

#[derive(Clone, PartialEq, Message)]
pub(super) struct Attribute {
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
    /// Which of the fields above has the value.
    #[prost(int32, tag = "20")]
    kind: i32,
}

#[derive(Clone, PartialEq, Message)]
pub(super) struct Tensor {
    #[prost(int64, repeated, tag = "1")]
    pub dims: Vec<i64>,
    #[prost(int32, tag = "2")]
    pub data_type: i32,
    #[prost(string, tag = "8")]
    pub name: String,
    #[prost(double, repeated, tag = "10")]
    pub double_data: Vec<f64>,
}

#[derive(Clone, PartialEq, Message)]
pub(super) struct Port {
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

impl Port {
    /// An input or output of N rows and one column.
    pub fn column(name: &str, elem_type: i32) -> Self {
        let rows = Dimension {
            dim_value: None,
            dim_param: Some("N".to_owned()),
        };
        let columns = Dimension {
            dim_value: Some(1),
            dim_param: None,
        };
        let dim = vec![rows, columns];
        let shape = Some(Dimensions { dim });
        let tensor_type = Some(TensorType { elem_type, shape });
        Self {
            name: name.to_owned(),
            kind: Some(Type { tensor_type }),
        }
    }
}

impl Attribute {
    pub fn float(name: &str, value: f32) -> Self {
        Self {
            f: Some(value),
            ..Self::empty(name, AttributeKind::Float)
        }
    }

    pub fn integer(name: &str, value: i64) -> Self {
        Self {
            i: Some(value),
            ..Self::empty(name, AttributeKind::Integer)
        }
    }

    pub fn floats(name: &str, floats: Vec<f32>) -> Self {
        Self {
            floats,
            ..Self::empty(name, AttributeKind::Floats)
        }
    }

    pub fn strings(name: &str, strings: Vec<String>) -> Self {
        Self {
            strings,
            ..Self::empty(name, AttributeKind::Strings)
        }
    }

    fn empty(name: &str, kind: AttributeKind) -> Self {
        Self {
            name: name.to_owned(),
            kind: kind as i32,
            ..Self::default()
        }
    }
}
