//! What an attribute belongs to, and the type of its values.

/// Finds the line of a value, which takes time.
pub(super) type Line<'a> = &'a dyn Fn() -> u64;

/// What has an attribute.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Owner {
    Node,
    Edge,
    Graph,
}

impl Owner {
    pub const ALL: [Self; 3] = [Self::Node, Self::Edge, Self::Graph];

    /// What GraphML and GEXF call it.
    pub fn name(self) -> &'static str {
        ["node", "edge", "graph"][self as usize]
    }
}

/// The type of an attribute.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Type {
    Boolean,
    Integer,
    Float,
    Text,
}

impl Type {
    /// The type that GraphML or GEXF declares by this word.
    pub fn called(word: &str) -> Self {
        match word {
            "boolean" => Self::Boolean,
            "int" | "integer" | "long" | "short" | "byte" | "biginteger" => Self::Integer,
            "float" | "double" | "bigdecimal" => Self::Float,
            _ => Self::Text,
        }
    }

    /// The word for it in both.
    pub fn name(self) -> &'static str {
        ["boolean", "long", "double", "string"][self as usize]
    }

    pub fn is_number(self) -> bool {
        matches!(self, Self::Integer | Self::Float)
    }

    /// The type that holds the values of both.
    pub fn join(self, other: Self) -> Self {
        match self.is_number() && other.is_number() {
            _ if self == other => self,
            true => Self::Float,
            false => Self::Text,
        }
    }

    /// The type that a value so declared really has, and a text that equal values share.
    pub fn parse(self, text: &str) -> (Self, String) {
        // A whole number that is too long for an integer would lose digits in a float.
        let is_whole = text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-');
        match (self, &*text.to_ascii_lowercase(), text.parse::<i64>(), text.parse::<f64>()) {
            (Self::Boolean, "true" | "1", ..) => (self, "true".into()),
            (Self::Boolean, "false" | "0", ..) => (self, "false".into()),
            (Self::Integer | Self::Float, _, Ok(whole), _) => (self, whole.to_string()),
            (Self::Integer | Self::Float, .., Ok(number)) if !is_whole || self == Self::Float => {
                (Self::Float, number.to_string())
            }
            _ => (Self::Text, text.into()),
        }
    }
}
