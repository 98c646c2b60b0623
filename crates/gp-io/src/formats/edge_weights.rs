//! Finds the weights among the attributes of edges.

use gp_graph::Repeats;

use super::attribute::Line;
use crate::columns::{Column, Heading, Layout, find_name, plain_name, unused};
use crate::edges::choose_weight;
use crate::error::{Cause, Fault, malformed};
use crate::graph::GraphSummary;
use crate::options::GraphOptions;
use crate::weights::Weighting;

/// The values of an edge attribute, for as long as they could be weights.
#[derive(Default)]
pub(super) struct Numbers {
    /// Edges with their numbers.
    listed: Vec<(usize, f64)>,
    default: Option<f64>,
    /// The first value that cannot be a weight, and its line.
    fault: Option<(Cause, u64)>,
    has_text: bool,
}

/// Chooses among attributes with these `names`, and says in a summary how.
pub(super) fn choose(
    names: &[&str],
    all: &[Numbers],
    edges: usize,
    options: &GraphOptions,
) -> Result<GraphSummary, Cause> {
    // Programs export years, speeds and the like, so an unknown name is no weight unless the user
    // says that there are weights, and every edge has one.
    let headings = names.iter().zip(all).map(|(name, numbers)| {
        let is_full = numbers.default.is_some() || numbers.listed.len() >= edges;
        let may_weigh = plain_name(name) == "value" || is_full && options.weights_are.is_some();
        Heading::new(name, may_weigh && !numbers.has_text)
    });
    let is_used =
        |&at: &usize| all[at].has_text || all[at].default.is_some() || !all[at].listed.is_empty();
    let used = Vec::from_iter((0..names.len()).filter(is_used));
    let given = options.weight.as_ref().map(|name| find_name(names, name, "edge attribute"));
    let key = choose_weight(&Vec::from_iter(headings), &used, given.transpose()?, options)?;
    let mut ignored = unused(names, key.as_slice());
    ignored.retain(|column| is_used(&column.index));
    Ok(GraphSummary {
        layout: Layout { ignored, ..Layout::default() },
        weight: key.map(|key| Column::new(key, names[key])),
        weighting: Weighting::of_plain(options, key.is_some())?,
        ..GraphSummary::default()
    })
}

impl Numbers {
    /// Gives an edge a value or, without an edge, sets the default. `line` is only asked when the
    /// value cannot be a weight.
    #[inline]
    pub fn set(&mut self, edge: Option<usize>, text: &str, is_signed: bool, line: Line) {
        let number = fast_float2::parse(text).unwrap_or_else(|_| {
            self.has_text = true;
            f64::NAN
        });
        let weighting = if is_signed { Weighting::Signed } else { Weighting::Similarities };
        if self.fault.is_none()
            && let Err(cause) = weighting.weight_in(text.as_bytes(), number, false)
        {
            self.fault = Some((cause, line()));
        }
        match edge {
            Some(_) if self.has_text => {}
            Some(edge) => self.listed.push((edge, number)),
            None => self.default = Some(number),
        }
    }

    /// The default, unless the file has set one.
    pub fn or_default(self, default: Option<f64>) -> Self {
        Self { default: self.default.or(default), ..self }
    }

    /// The weight of each of the edges, of which `are_loops` tells. Those that an edge has at
    /// different times are joined by `repeats`, if the format has times.
    pub fn weights(
        mut self,
        are_loops: impl Iterator<Item = bool>,
        repeats: Option<Repeats>,
        summary: &mut GraphSummary,
        edge_name: impl Fn(usize) -> String,
    ) -> Result<Vec<f64>, Fault> {
        if let Some((cause, line)) = self.fault {
            return Err(cause.at(line));
        }
        self.listed.sort_by_key(|listed| listed.0);
        let mut by_edge = self.listed.chunk_by(|a, b| a.0 == b.0).peekable();
        let weighting = summary.weighting;
        let mut weight = |edge, is_loop| {
            let Some(own) = by_edge.next_if(|own| own[0].0 == edge) else {
                summary.default_weights += usize::from(self.default.is_none());
                let default = self.default.map(|number| weighting.weight(number, is_loop));
                return default.unwrap_or_else(|| weighting.default_weight());
            };
            let mut weights = own.iter().map(|&(_, number)| weighting.weight(number, is_loop));
            match repeats {
                None if own.iter().any(|other| other.1 != own[0].1) => {
                    Err(malformed!("it has several weights; keep one, or pass --unweighted"))
                }
                None | Some(Repeats::Max) => {
                    weights.try_fold(f64::MIN, |most, it| Ok(it?.max(most)))
                }
                Some(Repeats::Sum) => weights.sum(),
                Some(Repeats::Mean) => weights.map(|it| Ok(it? / own.len() as f64)).sum(),
            }
        };
        let named =
            |(edge, is_loop)| weight(edge, is_loop).map_err(|it| it.within(edge_name(edge)));
        Ok(are_loops.enumerate().map(named).collect::<Result<_, Cause>>()?)
    }
}
