//! A ranking from seeds, with names in and names out.

use std::fmt::Display;

use gp_graph::{NodeId, Run};
use gp_tasks::{Column, Dataset, Listing, Note, Outcome, Rank, Task, TaskError};

/// A node that may belong with the seeds.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Candidate {
    /// The name of the node.
    pub node: String,
    /// The logarithm of the odds that it belongs, up to a constant.
    pub score: f64,
    /// The standard deviations by which that exceeds the scores of nodes of like degree.
    pub z_score: f64,
    /// The share of the rows down to this one that chance alone would put as high.
    pub fdr: f32,
    /// The number of edges to the nearest seeds, if a path leads to one.
    pub distance: Option<usize>,
    /// Up to three of those seeds.
    pub nearest_seeds: Vec<String>,
}

/// All nodes but the seeds, by name.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Candidates {
    /// The best come first.
    pub rows: Vec<Candidate>,
    /// The summary, with the recall to expect and any warnings.
    pub notes: Vec<Note>,
}

/// Ranks the other nodes by how likely they belong with the `seeds`. [`Rank`] has the options.
///
/// ```
/// use graphpredict::{Dataset, rank};
///
/// let edges = [("a", "b"), ("b", "c"), ("c", "a"), ("c", "d"), ("d", "e"), ("e", "f"), ("f", "d")];
/// let found = rank(&Dataset::from_edges(edges)?, ["e", "f"])?;
/// assert_eq!(found.rows[0].node, "d");
/// assert_eq!(found.rows[0].nearest_seeds, ["e", "f"]);
/// # Ok::<(), graphpredict::TaskError>(())
/// ```
///
/// # Errors
/// When no seed is in the graph, every node is one, or the job is too large.
pub fn rank(
    data: &Dataset,
    seeds: impl IntoIterator<Item = impl Display>,
) -> Result<Candidates, TaskError> {
    let task = Rank { seeds: Some(Listing::of_nodes(seeds)), ..Rank::default() };
    let Outcome { table, notes, .. } = task.run(data, &Run::default())?;
    let [
        (_, Column::Nodes(nodes)),
        (_, Column::Figures(scores, _)),
        (_, Column::Figures(z_scores, _)),
        (_, Column::Probabilities(rates)),
        _,
        (_, Column::Nearest(nearest)),
    ] = &table.columns[..]
    else {
        unreachable!("these are the columns of a ranking")
    };
    let name = |&node: &NodeId| data.names().name(node).into_owned();
    let row = |at: usize| Candidate {
        node: name(&nodes[at]),
        score: scores[at],
        z_score: z_scores[at],
        fdr: rates[at],
        distance: nearest[at].distance(),
        nearest_seeds: nearest[at].seeds().iter().map(name).collect(),
    };
    Ok(Candidates { rows: (0..nodes.len()).map(row).collect(), notes })
}
