//! `tree`

use gp_graph::Run;
use gp_report::counted;
use gp_trees::{Roots, TreeKind, TreeSampler};

use crate::error::Result;
use crate::input::{Dataset, LabelUse};
use crate::note::{Note, Topic};
use crate::options::options;
use crate::table::{Column, Table, each};
use crate::task::{Outcome, Task};

options! {
    /// Draw a spanning forest: one tree for each component
    ///
    /// Each row is an edge from a parent to its child, and parents come first. Weights are the graph's own.
    /// An isolated node is kept as a loop of weight 0, in the last rows. The output may also be .mtx,
    /// .graphml, .gexf or .parquet.
    ///
    /// Examples:
    ///   graphpredict tree edges.tsv --seed 7
    ///   graphpredict tree edges.tsv --kind min-resistance --output tree.tsv
    Tree {
        /// How the trees are drawn
        kind: TreeKind as "KIND" = "random",
        /// For shortest-path: try every node as the root, not a sample; the time is quadratic
        all_roots: bool
    }
}

impl Task for Tree {
    fn labels(&self) -> LabelUse {
        LabelUse::None
    }

    fn work(&self, data: &Dataset, mut notes: Vec<Note>, run: &Run) -> Result<Outcome> {
        let roots = if self.all_roots { Roots::All } else { Roots::default() };
        let forest = TreeSampler::new(data.graph(), self.kind).with_roots(roots).sample(run)?;
        let mut edges =
            Vec::from_iter(forest.order().iter().filter_map(|&v| Some((forest.parent(v)?, v))));
        let trees = counted(forest.node_count() - edges.len(), "tree");
        notes.push(
            Topic::Result.says(format!("Forest: {trees} with {}.", counted(edges.len(), "edge"))),
        );
        let mut weights = each(&edges, |edge| forest.weight(edge.1));
        edges.extend(forest.nodes().filter(|&v| data.graph().degree(v) == 0).map(|v| (v, v)));
        weights.resize(edges.len(), 0.0);
        Ok(Outcome::new(Table::of_edges(edges, ("weight", Column::Numbers(weights))), notes))
    }
}
